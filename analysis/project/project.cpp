#include "analysis/project/project.h"

#include "analysis/base/text_search.h"
#include "analysis/project/files/hip_includes.h"
#include "analysis/project/files/paths.h"
#include "analysis/project/settings/style_files.h"

#include <llvm/Support/Path.h>

namespace gpuls {

namespace paths = llvm::sys::path;

static bool hasDirectives(llvm::StringRef path, FileStore& files) {
  const auto file = files.read(files.idOf(path));
  const llvm::StringRef text = file ? (*file)->text() : "";
  return containsInAnyCase(text, "$acc") || containsInAnyCase(text, "$omp");
}

Project::Project(FileStore& files, Observers observers)
    : files_(files), store_(files, std::move(observers.settingsFolder)), hipBuilds_(files),
      onSourceFolder_(std::move(observers.sourceFolder)) {}

void Project::reloadSettings() {
  store_.reload();
  hipBuilds_.reload();
}

std::shared_ptr<const FolderSettings> Project::around(llvm::StringRef path) {
  return store_.of(paths::parent_path(path));
}

Project::Sections Project::sectionsOf(llvm::StringRef path, const FolderSettings& folder) const {
  Sections sections;
  for (const Settings* settings : {folder.settings.get(), &user_})
    if (settings)
      for (const SettingsSection& section : *settings)
        if (section.covers(path))
          sections.push_back(&section);
  return sections;
}

FileSettings Project::settingsOf(llvm::StringRef path, FileSettings settings) {
  if (path.starts_with(FileStore::builtinFolder))
    return settings;
  const Language byName = languageOfPath(path);
  const Language language = byName == Language::None ? Language::Fortran : byName;
  const auto folder = around(path);
  const Sections sections = sectionsOf(path, *folder);
  const size_t macrosOfBuild = settings.macros.size();

  if (folder->fortls && language == Language::Fortran)
    folder->fortls->layer.applyTo(settings);

  const auto named =
      llvm::find_if(llvm::reverse(sections), [](const auto* section) { return !section->buildDir.empty(); });
  std::optional<SettingsLayer> options;
  if (const auto database = named == sections.rend() ? folder->database : store_.databaseIn((*named)->buildDir)) {
    options = database->optionsOf(path, language, files_);
    settings.hasCompileCommand = options.has_value();
    if (!options && language != Language::Fortran)
      options = database->nearestHipOptions(path, files_);
    // Another file's command does not tell this one's language.
    if (options && !settings.hasCompileCommand)
      options->hip.reset();
  }
  if (language != Language::Fortran)
    settings.projectFolder = projectFolderOf(paths::parent_path(path));
  if (!options && (language == Language::Hip || language == Language::Cxx))
    options = hipBuilds_.optionsOf(path, settings.projectFolder);
  if (options)
    options->applyTo(settings);

  for (const SettingsSection* section : sections)
    section->applyTo(settings, language);
  settings.mayLackMacros &= !settings.hasCompileCommand;
  // The user's macros are taken to be complete. They do not tell whether `_OPENACC` or `_OPENMP` is on, though.
  if (settings.mayLackMacros && settings.macros.size() > macrosOfBuild) {
    const auto switchesDirectives = [](const SettingsSection* section) {
      return section->fortranFlags.openAcc.has_value() || section->fortranFlags.openMp.has_value();
    };
    settings.mayLackMacros = language == Language::Fortran && !settings.openAcc && !settings.openMp &&
                             llvm::none_of(sections, switchesDirectives) && hasDirectives(path, files_);
  }
  return settings;
}

bool Project::namesTargets(llvm::StringRef path) {
  const auto folder = around(path);
  return llvm::any_of(sectionsOf(path, *folder), [](const auto* section) { return !section->keys.targets.empty(); });
}

Severities Project::severitiesOf(llvm::StringRef path) {
  const auto folder = around(path);
  Severities severities;
  for (const SettingsSection* section : sectionsOf(path, *folder))
    for (const auto& [code, severity] : section->severities)
      severities[code] = severity;
  return severities;
}

CodeStyle Project::styleOf(llvm::StringRef path) {
  const auto folder = around(path);
  CodeStyle style = readStyleFiles(path, files_);
  for (const SettingsSection* section : sectionsOf(path, *folder))
    style.overlay(section->style);
  return style;
}

Language Project::languageOf(llvm::StringRef path) {
  const Language byName = languageOfPath(path);
  if (byName == Language::Fortran || byName == Language::Hip)
    return byName;
  if (byName == Language::None) {
    const auto fortls = around(path)->fortls;
    return fortls && fortls->addsSource(path) ? Language::Fortran : Language::None;
  }
  const auto file = files_.read(files_.idOf(path));
  if (file && includesHipRuntime(**file))
    return Language::Hip;
  const FileSettings settings = settingsOf(path);
  return settings.hip ||
                 (file && !settings.hasCompileCommand && alwaysReachesHipRuntime(*file, settings.includeDirs, files_))
             ? Language::Hip
             : Language::None;
}

bool Project::isExcluded(llvm::StringRef path) {
  const auto folder = around(path);
  return llvm::any_of(sectionsOf(path, *folder),
                      [&](const auto* section) { return matchesAny(section->exclude, path); });
}

bool Project::isFortranSource(llvm::StringRef path) {
  const Language byName = languageOfPath(path);
  if ((byName != Language::Fortran && byName != Language::None) || languageOf(path) != Language::Fortran)
    return false;
  const auto fortls = around(path)->fortls;
  return !fortls || !fortls->excludesSource(path);
}

bool Project::enter(llvm::StringRef folder) {
  if (isExcluded(folder))
    return false;
  if (onSourceFolder_)
    onSourceFolder_(folder);
  return true;
}

FoundFiles Project::findSources(llvm::ArrayRef<std::string> folders) {
  const auto isSource = [&](const std::string& path) {
    const Language byName = languageOfPath(path);
    if (byName == Language::Hip || byName == Language::Cxx)
      return !isExcluded(path) && languageOf(path) == Language::Hip;
    return isFortranSource(path) && !isExcluded(path);
  };
  return findFiles(folders, [&](const std::string& folder) { return enter(folder); }, isSource);
}

std::string Project::projectFolderOf(llvm::StringRef folder) {
  std::string marked = store_.of(folder)->projectFolder;
  if (!marked.empty() && !holdsUnrelatedFiles(marked))
    return marked;
  for (const std::string& working : workingFolders_)
    if (isWithin(working, folder) && !holdsUnrelatedFiles(working))
      return working;
  return folder.str();
}

bool Project::search(const std::string& folder) {
  return !searched_.contains(folder) && searched_.emplace(folder, realPath(folder)).second;
}

bool Project::searchProjectOf(llvm::StringRef folder) {
  bool added = search(projectFolderOf(folder));
  if (const auto fortls = store_.of(folder)->fortls)
    for (const std::string& outside : fortls->outsideDirs)
      added |= search(outside);
  return added;
}

bool Project::contains(llvm::StringRef path) const {
  const std::string real = realPath(path);
  return llvm::any_of(searched_, [&](const auto& folder) { return isWithin(folder.second, real); });
}

/// A compiler takes the language from a link's own name, and looks for included files beside the link.
bool Project::dependsOnItsName(llvm::StringRef link, llvm::StringRef target) {
  const auto file = files_.read(files_.idOf(target));
  return paths::extension(link) != paths::extension(target) ||
         (paths::parent_path(link) != paths::parent_path(target) && file &&
          (*file)->text().contains_insensitive("include"));
}

std::string Project::knownPathOf(llvm::StringRef path) {
  std::string real = resolvePath(realPath(paths::parent_path(path)), paths::filename(path));
  if (std::string target = realPath(real); target != real && !dependsOnItsName(real, target))
    real = std::move(target);
  for (const auto& [folder, realFolder] : searched_) {
    if (!isWithin(realFolder, real))
      continue;
    const llvm::StringRef below = pathBelow(realFolder, real);
    std::string known = resolvePath(folder, below);
    if (known == path || (!below.starts_with(".") && !below.contains("/.") && !isExcluded(known)))
      return known;
  }
  return path.str();
}

std::vector<std::string> Project::findIn(llvm::ArrayRef<std::string> tops,
                                         llvm::function_ref<bool(llvm::StringRef)> wants) {
  const auto entersFolder = [&](const std::string& folder) {
    return (llvm::is_contained(tops, folder) || !holdsUnrelatedFiles(paths::parent_path(folder))) && enter(folder);
  };
  const auto isSource = [&](const std::string& path) { return wants(path) && !isExcluded(path); };
  return findFiles(tops, entersFolder, isSource).paths;
}

std::vector<std::string> Project::findModuleSources() {
  return findSearchedFiles([this](llvm::StringRef path) { return isFortranSource(path); });
}

std::vector<std::string> Project::findFortranSources(const std::string& projectFolder) {
  return findIn(projectFolder, [this](llvm::StringRef path) { return isFortranSource(path); });
}

std::vector<std::string> Project::findCSources() { return findSearchedFiles(isCSource); }

std::vector<std::string> Project::findSearchedFiles(llvm::function_ref<bool(llvm::StringRef)> wants) {
  return findIn(llvm::to_vector(llvm::make_first_range(searched_)), wants);
}

std::string Project::settingsPathOf(llvm::StringRef path) {
  const std::string existing = around(path)->settingsPath;
  return existing.empty() ? resolvePath(projectFolderOf(paths::parent_path(path)), settingsFileName) : existing;
}

} // namespace gpuls
