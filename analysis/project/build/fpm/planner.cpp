#include "analysis/project/build/fpm/planner.h"

#include "analysis/project/build/budget.h"
#include "analysis/project/build/compiler_words.h"
#include "analysis/project/build/fpm/fpm_build.h"
#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <deque>

namespace gpuls::build::fpm {
namespace {

using llvm::StringRef;

constexpr size_t maxSteps = 200'000;
/// fpm takes its compiler from this variable of the environment.
constexpr StringRef compilerVariable = "FPM_FC";
constexpr StringRef defaultCompiler = "nvfortran";

/// A package, with the sections that hold under the choices.
struct Package {
  std::string folder;
  const Manifest* manifest = nullptr;
  /// The place that stands for what the manifest leaves to fpm.
  Location start;
  std::vector<const Section*> sections;
  /// With what the package that needs this one adds.
  Preprocessing preprocessing;

  /// A feature overrides the package.
  template <typename Value>
  const Value* last(std::optional<Value> Section::* field) const {
    for (const Section* section : llvm::reverse(sections))
      if (section->*field)
        return &*(section->*field);
    return nullptr;
  }

  Library library() const {
    const Library* stated = last(&Section::library);
    return stated ? *stated : Library{.includeFolders = {{"include", start}}};
  }

  bool takesAsFortran(StringRef name) const {
    return isFortranName(name) && (name.ends_with_insensitive(".f90") || name.ends_with_insensitive(".f") ||
                                   llvm::any_of(preprocessing.suffixes, [&](const Word& suffix) {
                                     return name.ends_with_insensitive(suffix.text);
                                   }));
  }
};

class Planner {
public:
  Planner(Disk& disk, StringRef folder) : disk_(disk), folder_(folder) {}

  Plan plan(llvm::ArrayRef<Choice> choices) {
    std::string goal;
    for (const Choice& choice : choices) {
      if (choice.kind == Choice::Kind::Goal)
        goal = choice.value;
      else if (choice.name == compilerVariable)
        compiler_ = choice.value;
    }
    try {
      addPackages(goal);
      for (const Package& package : packages_)
        addSources(package);
    } catch (const LimitReached& limit) {
      report(unreadableManifest(disk_.startOf(resolvePath(folder_, fpmManifestName)), limit.reason));
      plan_.isPastLimit = true;
    }
    std::erase_if(plan_.furtherChoices, [&](const Choice& choice) { return llvm::is_contained(choices, choice); });
    plan_.listsAllSources &= plan_.problems.empty() && !plan_.isRefused;
    return std::move(plan_);
  }

private:
  struct Commands {
    std::shared_ptr<const Command> fortran;
    std::shared_ptr<const Command> c;
    std::shared_ptr<const Command> cxx;
  };

  void report(const Diagnostic& problem) {
    if (llvm::none_of(plan_.problems,
                      [&](const Diagnostic& old) { return old.location.file == problem.location.file; }))
      plan_.problems.push_back(problem);
  }

  void offer(Choice choice) {
    if (offered_.insert(choice).second)
      plan_.furtherChoices.push_back(std::move(choice));
  }

  void append(std::vector<Word>& words, llvm::ArrayRef<Word> more) {
    for (const Word& word : more)
      budget_.spend(sizeof(Word) + word.text.size());
    llvm::append_range(words, more);
  }

  void addPreprocessing(Package& package, const Preprocessing& more) {
    append(package.preprocessing.macros, more.macros);
    append(package.preprocessing.suffixes, more.suffixes);
  }

  void addSections(Package& package, llvm::ArrayRef<Section> sections, std::deque<StringRef>& features) {
    for (const Section& section : sections) {
      budget_.step(1 + section.requiredFeatures.size());
      if (!section.compiler.empty() && section.compiler != compiler_) {
        offer({Choice::Kind::Variable, compilerVariable.str(), section.compiler});
        continue;
      }
      package.sections.push_back(&section);
      addPreprocessing(package, section.preprocessing);
      for (const Word& required : section.requiredFeatures)
        features.emplace_back(required.text);
    }
  }

  /// The profile `default` lies under `debug` and `release`, but under no other, and under no list of features.
  static std::deque<StringRef> featuresOf(const Manifest& manifest, const Dependency& request) {
    std::deque<StringRef> features;
    const auto add = [&](llvm::ArrayRef<Word> names) {
      for (const Word& name : names)
        features.emplace_back(name.text);
    };
    const auto addProfile = [&](const std::string& name) {
      if (const auto profile = manifest.profiles.find(name); profile != manifest.profiles.end())
        add(profile->second);
    };
    if (request.features.empty() && llvm::is_contained<StringRef>({"", "debug", "release"}, request.profile))
      addProfile("default");
    addProfile(request.profile);
    add(request.features);
    return features;
  }

  void addPackage(const std::string& folder, const Dependency& request) {
    const std::string path = resolvePath(folder, fpmManifestName);
    plan_.buildFiles.insert(path);
    const Manifest* manifest = disk_.manifestAt(path);
    if (!manifest || !packageFolders_.insert(realPath(folder)).second)
      return;
    if (manifest->problem)
      report(*manifest->problem);
    Package& package = packages_.emplace_back(Package{folder, manifest, disk_.startOf(path)});
    std::deque<StringRef> features = featuresOf(*manifest, request);
    addSections(package, manifest->package, features);
    for (llvm::StringSet<> added; !features.empty(); features.pop_front()) {
      const auto feature = manifest->features.find(features.front().str());
      if (feature != manifest->features.end() && added.insert(feature->first).second)
        addSections(package, feature->second, features);
    }
    addPreprocessing(package, request.preprocessing);
  }

  void addDependencies(const Package& package, llvm::ArrayRef<Dependency> dependencies) {
    constexpr size_t stepsOfPackage = 100;
    for (const Dependency& dependency : dependencies) {
      budget_.step(stepsOfPackage);
      if (!dependency.path.empty())
        addPackage(resolvePath(package.folder, dependency.path), dependency);
      else if (dependency.name.text == "openmp")
        openMp_ = dependency.name.origin;
      else
        addPackage(resolvePath(folder_, "build/dependencies/" + dependency.name.text), dependency);
    }
  }

  void addPackages(const std::string& goal) {
    const Manifest& manifest = *disk_.manifestAt(resolvePath(folder_, fpmManifestName));
    for (const std::string& name : llvm::concat<const std::string>(llvm::make_first_range(manifest.profiles),
                                                                   llvm::make_first_range(manifest.features)))
      if (name != "default")
        offer({Choice::Kind::Goal, "", name});
    Dependency request;
    if (manifest.profiles.contains(goal))
      request.profile = goal;
    else if (manifest.features.contains(goal))
      request.features = {{goal}};
    else
      plan_.isRefused = !goal.empty();
    addPackage(folder_, request);
    // More are added on the way.
    for (size_t index = 0; index < packages_.size(); ++index)
      for (const Section* section : packages_[index].sections) {
        addDependencies(packages_[index], section->dependencies);
        if (index == 0)
          addDependencies(packages_[index], section->programDependencies);
      }
    for (const Package& package : packages_)
      for (const Word& folder : package.library().includeFolders)
        if (const std::string path = resolvePath(package.folder, folder.text);
            disk_.entryAt(path) == Disk::Entry::Folder)
          append(includeOptions_, Word{"-I" + (path == folder_ ? "." : relativePath(folder_, path)), folder.origin});
  }

  std::string versionOf(const Package& package) {
    const std::string& version = package.manifest->version;
    if (StringRef(version).find_first_not_of("0123456789.") == StringRef::npos)
      return version;
    const std::string path = resolvePath(package.folder, version);
    plan_.buildFiles.insert(path);
    const SourceFilePtr& file = disk_.contentOf(path).source;
    return file ? llvm::getToken(file->text().substr(file->contentBegin())).first.str() : version;
  }

  /// The flags are those of the top package, and the macros each package's own.
  Command commandOf(const Package& package, std::vector<Word> Section::* flags, std::vector<Word> words = {}) {
    const Package& top = packages_.front();
    // A manifest without flags leaves them to fpm's command line.
    Command command{folder_, std::move(words),
                    top.manifest->hasFlags && !top.manifest->problem && !package.manifest->problem};
    for (const Section* section : top.sections)
      append(command.words, section->*flags);
    for (const Word& macro : package.preprocessing.macros) {
      StringRef text = macro.text;
      const std::string version = text.ends_with("={version}") ? versionOf(package) : "";
      if (!version.empty())
        text.consume_back("{version}");
      append(command.words, Word{("-D" + text + version).str(), macro.origin});
    }
    append(command.words, includeOptions_);
    return command;
  }

  Commands commandsOf(const Package& package) {
    Command fortran = commandOf(package, &Section::fortranFlags, {{compiler_, packages_.front().start}});
    const bool isNvidia = compiler_ == "nvfortran" || compiler_ == "pgfortran";
    if (openMp_.valid())
      fortran.words.push_back({isNvidia ? "-mp" : "-fopenmp", openMp_});
    // If none is stated, new versions of fpm take free form and old ones go by the name. The text will tell.
    if (const Word* form = package.last(&Section::sourceForm); form && (form->text == "free" || form->text == "fixed"))
      fortran.words.push_back({isNvidia ? "-M" + form->text : "-f" + form->text + "-form", form->origin});
    return {std::make_shared<const Command>(std::move(fortran)),
            std::make_shared<const Command>(commandOf(package, &Section::cFlags)),
            std::make_shared<const Command>(commandOf(package, &Section::cxxFlags))};
  }

  void addSource(const std::string& path, const Package& package, const Commands& commands) {
    budget_.step(package.preprocessing.suffixes.size() / 8);
    const StringRef name = path;
    const auto command = package.takesAsFortran(name)         ? commands.fortran
                         : name.ends_with_insensitive(".c")   ? commands.c
                         : name.ends_with_insensitive(".cpp") ? commands.cxx
                                                              : nullptr;
    if (command && disk_.isFile(path))
      plan_.sources.try_emplace(path, std::vector{command});
  }

  void addFolder(const std::string& top, bool withSubfolders, const Package& package, const Commands& commands) {
    if (top != package.folder && holdsUnrelatedFiles(top)) {
      plan_.listsAllSources = false;
      return;
    }
    // fpm follows links, which may lead in a circle.
    llvm::StringSet<> seen{realPath(top)};
    for (std::vector<std::string> folders{top}; !folders.empty();) {
      const std::string folder = std::move(folders.back());
      folders.pop_back();
      for (const std::string& name : disk_.namesIn(folder)) {
        budget_.step();
        if (name.starts_with('.'))
          continue;
        std::string path = resolvePath(folder, name);
        if (disk_.entryAt(path) != Disk::Entry::Folder)
          addSource(path, package, commands);
        else if (withSubfolders && seen.insert(realPath(path)).second)
          folders.push_back(std::move(path));
      }
    }
  }

  void addSources(const Package& package) {
    const Commands commands = commandsOf(package);
    addFolder(resolvePath(package.folder, package.library().sourceFolder), /*withSubfolders=*/true, package, commands);
    if (&package != &packages_.front())
      return;
    plan_.usualCommand = commands.fortran;
    for (const StringRef folder : {"app", "example", "test"})
      if (llvm::none_of(package.sections,
                        [&](const Section* section) { return llvm::is_contained(section->unsearchedFolders, folder); }))
        addFolder(resolvePath(folder_, folder), /*withSubfolders=*/true, package, commands);
    std::set<std::string> programFolders;
    for (const Section* section : package.sections)
      for (const std::string& folder : section->programFolders)
        programFolders.insert(resolvePath(folder_, folder));
    for (const std::string& folder : programFolders)
      addFolder(folder, /*withSubfolders=*/false, package, commands);
  }

  Disk& disk_;
  std::string folder_;
  std::string compiler_ = defaultCompiler.str();
  Budget budget_{maxSteps};
  Plan plan_{.listsAllSources = true};
  std::set<Choice> offered_;
  /// The top one comes first.
  std::deque<Package> packages_;
  llvm::StringSet<> packageFolders_;
  /// Every package sees the include folders of all.
  std::vector<Word> includeOptions_;
  /// Where a package asks for OpenMP, which all then get.
  Location openMp_;
};

} // namespace

const Manifest* Disk::manifestAt(StringRef path) {
  if (const Content& content = contentOf(path); !content.source && content.whyUnreadable.empty())
    return nullptr;
  const auto [manifest, isNew] = manifests_.try_emplace(path);
  if (isNew)
    manifest->second = readManifest(path, *this);
  return &manifest->second;
}

Plan planPackage(Disk& disk, StringRef folder, llvm::ArrayRef<Choice> choices) {
  return Planner(disk, folder).plan(choices);
}

} // namespace gpuls::build::fpm
