#include "analysis/fortran/ide/rename_search.h"

#include "analysis/fortran/sema/file_queue.h"

namespace gpuls::fortran {

using Named = NameSurvey::Entity;
using Uses = ProjectText::Uses;

RenameSearch::RenameSearch(const Query& query, Span start, NamePair names, llvm::StringRef spelling)
    : query_(query), start_{query.view.analysis.file, start}, names_(names), spelling_(spelling),
      text_(query.workspace, names) {
  Reading& own = readings_.emplace_back();
  own.files = {start_.file};
  survey(own, own.files);
  regroup();
  // Each step may tie the name to further entities, which more files can reach.
  llvm::DenseSet<std::pair<FileId, Uses>> planned;
  while (!query.cancellation.cancelled()) {
    std::vector<FileId> files = filesInReach();
    const llvm::DenseSet<FileId> known(own.files.begin(), own.files.end());
    std::vector<FileId> fresh;
    llvm::copy_if(files, std::back_inserter(fresh), [&](FileId file) { return !known.contains(file); });
    llvm::append_range(own.files, fresh);
    if (!fresh.empty()) {
      survey(own, fresh);
    } else {
      const Uses uses = usesToFollow();
      std::erase_if(files, [&](FileId file) { return !planned.insert({file, uses}).second; });
      if (files.empty())
        break;
      surveyOtherConfigurations(files);
    }
    regroup();
  }
}

void RenameSearch::regroup() {
  std::vector<const NameSurvey*> all;
  for (const Reading& reading : readings_)
    llvm::append_range(all, llvm::make_pointer_range(reading.surveys));
  group_ = std::make_unique<NameGroup>(all, start_);
}

Uses RenameSearch::usesToFollow() const {
  return group_->has(&Named::isMember) || group_->has(&Named::isKeyword) ? Uses::All : Uses::PassingName;
}

/// Those that have either name, and in some configuration can see an entity of the group.
std::vector<FileId> RenameSearch::filesInReach() {
  const FileId main = query_.view.syntax.mainFile().id();
  FileSet files;
  files.insert(main);
  text_.of(main);
  if (!group_->entities.empty() && !group_->has(&Named::leavesFile))
    return files.takeVector();
  text_.scanAll(query_.cancellation);
  FileSet homes;
  for (const Named* entity : group_->entities)
    homes.insert(entity->home);
  for (const Name module : group_->tiedModules)
    homes.insert_range(text_.filesOfModule(module));
  // Each file that includes a place may give it another meaning.
  std::vector<FileId> edited{start_.file};
  for (const Location& place : group_->places)
    if (edited.back() != place.file)
      edited.push_back(place.file);
  for (const FileId file : edited)
    homes.insert_range(text_.includersOf(file));
  const bool isMember = group_->has(&Named::isMember);
  const bool isKeyword = llvm::all_of(group_->entities, [](const Named* entity) { return entity->isKeyword; });
  const std::vector<FileId> reach = group_->has(&Named::isGlobal)
                                        ? text_.files().vec()
                                        : text_.withUsers(homes.getArrayRef(), usesToFollow()).takeVector();
  const llvm::DenseSet<FileId> listed(llvm::from_range, query_.workspace.projectFiles());
  for (const FileId file : reach) {
    const BranchScan& scan = text_.of(file);
    const bool matters = isKeyword && !homes.contains(file)
                             ? scan.mayShareDummy
                             : scan.hasFrom || scan.hasTo || (isMember && scan.hasNamelist);
    if (matters && !text_.isFragment(file) && listed.contains(file))
      files.insert(file);
  }
  for (const FileId file : text_.withUsed(group_->looseEnds, Uses::All))
    if (text_.of(file).hasFrom)
      files.insert(file);
  if (text_.isFragment(main))
    files.remove(main);
  return files.takeVector();
}

void RenameSearch::forEachFile(const Reading& reading, llvm::ArrayRef<FileId> files,
                               llvm::function_ref<void(size_t, const Query&)> visit) const {
  std::optional<Workspace> other;
  Workspace& workspace = reading.project ? other.emplace(query_.workspace.files(), *reading.project) : query_.workspace;
  llvm::DenseMap<FileId, size_t> indices;
  for (const auto [index, file] : llvm::enumerate(files))
    indices[file] = index;
  const llvm::SmallVector<Name, 2> names{names_.from, names_.to ? names_.to : names_.from};
  const auto visitFile = [&](FileId file) {
    if (const FileAnalysisPtr analysis = workspace.analyse(file, query_.cancellation)) {
      FileView view(*analysis);
      narrowOccurrences(view, names);
      visit(indices.lookup(file), {workspace, view});
    }
  };
  FileQueue(workspace, files).visitAll(visitFile, query_.cancellation);
}

void RenameSearch::survey(Reading& reading, llvm::ArrayRef<FileId> files) {
  std::vector<NameSurvey> surveys(files.size());
  forEachFile(reading, files, [&](size_t index, const Query& query) {
    surveys[index] = surveyName(query.workspace, query.view, names_, spelling_);
  });
  for (auto [file, made] : llvm::zip_equal(files, surveys)) {
    if (made.file == FileId::None)
      unreadable_ = file;
    else
      reading.surveys.push_back(std::move(made));
  }
}

void RenameSearch::surveyOtherConfigurations(llvm::ArrayRef<FileId> files) {
  Workspace& own = query_.workspace;
  const auto takenIn = [&](FileId file) {
    for (const NameSurvey& made : readings_.front().surveys)
      if (made.texts.front()->id() == file)
        return made.taken;
    const ParsedFilePtr syntax = own.syntaxOf(file);
    return syntax ? TakenBranches(*syntax, own.settingsOf(file)) : TakenBranches();
  };
  const Uses uses = usesToFollow();
  for (Configuration& configuration : planConfigurations(text_, files, uses, takenIn)) {
    // A module that cannot supply either name is left out, which makes the workspace small.
    FileSet listed = text_.withUsed(configuration.files, uses);
    if (group_->has(&Named::isGlobal))
      listed.insert_range(llvm::make_filter_range(files, [&](FileId file) { return text_.of(file).hasHeader; }));
    llvm::DenseMap<FileId, std::vector<std::string>> folders;
    for (const FileId file : listed)
      for (const BranchScan::GuessedFolder& folder : text_.of(file).guessedFolders)
        if (configuration.assumptions.decide(folder.condition, [](llvm::StringRef) { return false; }))
          folders[file].push_back(folder.path);
    const auto settingsOf = [&own, folders, assumptions = configuration.assumptions](FileId file) {
      FileSettings settings = own.settingsOf(file);
      assumptions.applyTo(settings);
      llvm::append_range(settings.includeDirs, folders.lookup(file));
      return settings;
    };
    Reading& reading = readings_.emplace_back();
    reading.project = Workspace::Project{.settingsOf = settingsOf,
                                         .listFiles = [listed = listed.takeVector()] { return listed; },
                                         .threads = own.threads()};
    reading.isImpossible = configuration.assumptions.isImpossible();
    reading.files = std::move(configuration.files);
    survey(reading, reading.files);
  }
}

} // namespace gpuls::fortran
