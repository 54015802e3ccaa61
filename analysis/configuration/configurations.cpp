#include "analysis/configuration/configurations.h"

#include "analysis/configuration/left_out.h"
#include "analysis/project/files/paths.h"

#include <llvm/Support/Path.h>

namespace gpuls::configuration {

class Configurations::State {
public:
  State(FileStore& files, Project& project) : ownership(files, project), files_(files), project_(project) {}

  struct Place {
    /// Null if the file takes nothing from a build.
    Selection* selection = nullptr;
    /// What the user has named.
    std::string chosen;
    Wishes wishes;

    ConfigurationPtr inForce() const {
      const ConfigurationPtr named = chosen.empty() ? nullptr : selection->named(chosen);
      return named ? named : selection->main();
    }
    ConfigurationPtr namedOrInForce(llvm::StringRef name) const {
      const ConfigurationPtr named = name.empty() ? nullptr : selection->named(name);
      return named ? named : inForce();
    }
    bool isChosen() const { return !chosen.empty() && selection->named(chosen); }
  };

  const Place& placeOf(FileId file) {
    const auto [known, isNew] = places_.try_emplace(file);
    const std::string& path = files_.pathOf(file);
    if (!isNew || path.starts_with(FileStore::builtinFolder))
      return known->second;
    FileSettings own = project_.settingsOf(path);
    if (Wishes wishes{std::move(own.macros), own.cuda}; !own.hasCompileCommand)
      known->second = {&ownership.selectionOf(file, wishes), std::move(own.configuration), std::move(wishes)};
    return known->second;
  }

  Selection* knownSelectionOf(FileId file) const {
    const auto known = places_.find(file);
    return known == places_.end() ? nullptr : known->second.selection;
  }

  /// Both are null if the file takes nothing from a build.
  std::pair<Selection*, ConfigurationPtr> resolve(FileId file, llvm::StringRef key) {
    const Place& place = placeOf(file);
    if (!place.selection)
      return {};
    const auto [name, folder] = key.split(keySeparator);
    if (Selection* borrower =
            folder.empty() ? nullptr : ownership.selectionOf(ownership.buildsIn(folder.str()), place.wishes))
      if (const ConfigurationPtr named = borrower->named(name); named && named->sources.contains(file))
        return {borrower, named};
    return {place.selection, place.namedOrInForce(folder.empty() ? name : "")};
  }

  /// Builds share a key, and with it the work of reading the project. One that compiles another's source in a way of
  /// its own cannot.
  Use useOf(const ConfigurationPtr& configuration, const std::string& sharedKey) {
    const auto [known, isNew] = keys_.try_emplace({configuration.get(), sharedKey}, sharedKey);
    const llvm::StringRef folder = llvm::sys::path::parent_path(configuration->buildFile);
    const auto isBorrowed = [&](FileId file) {
      const ConfigurationPtr shared = resolve(file, sharedKey).second;
      return shared && llvm::sys::path::parent_path(shared->buildFile) != folder &&
             !configuration->assumed.contains(file) &&
             (!shared->sources.contains(file) || shared->flavourOf(file) != configuration->flavourOf(file));
    };
    if (isNew && !folder.empty() && llvm::any_of(llvm::make_first_range(configuration->sources), isBorrowed))
      known->second = configuration->name + keySeparator + folder.str();
    return {known->second, configuration};
  }

  /// The project lists a file once, however many links lead to it.
  bool compiles(const ConfigurationPtr& configuration, FileId file) {
    if (configuration->sources.contains(file))
      return true;
    const auto nameOf = [&](FileId each) { return llvm::sys::path::filename(files_.pathOf(each)); };
    const auto [byName, isNew] = sourcesByName_.try_emplace(configuration.get());
    if (isNew)
      for (const FileId source : llvm::make_first_range(configuration->sources))
        byName->second[nameOf(source)].push_back(source);
    return llvm::any_of(byName->second.lookup(nameOf(file)),
                        [&](FileId source) { return realPathOf(source) == realPathOf(file); });
  }

  template <typename Visit>
  void forEachPlan(Visit visit) const {
    for (const BuildFolder& builds : llvm::make_second_range(ownership.folders()))
      for (const Outcome& outcome : llvm::make_second_range(builds.outcomes()))
        visit(outcome.plan);
  }

  Ownership ownership;

private:
  static constexpr char keySeparator = '\n';

  const std::string& realPathOf(FileId file) {
    const auto [known, isNew] = realPaths_.try_emplace(file);
    return isNew ? known->second = realPath(files_.pathOf(file)) : known->second;
  }

  FileStore& files_;
  Project& project_;
  std::map<FileId, Place> places_;
  std::map<std::pair<const Configuration*, std::string>, std::string> keys_;
  std::map<FileId, std::string> realPaths_;
  std::map<const Configuration*, llvm::StringMap<llvm::SmallVector<FileId, 1>>> sourcesByName_;
};

Configurations::Configurations(FileStore& files, Project& project) : files_(files), project_(project) { reload(); }

Configurations::~Configurations() = default;

FileSettings Configurations::settingsOf(FileId file, llvm::StringRef key) {
  FileSettings settings;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto [selection, configuration] = state_->resolve(file, key); selection)
      settings = selection->settingsOf(file, *configuration);
  }
  return project_.settingsOf(files_.pathOf(file), std::move(settings));
}

bool Configurations::areBuiltTogether(FileId user, FileId other, llvm::StringRef key) {
  const std::scoped_lock lock(mutex_);
  const ConfigurationPtr configuration = state_->resolve(user, key).second;
  return configuration && !configuration->buildFile.empty() && configuration->sources.contains(user) &&
         state_->compiles(configuration, other);
}

bool Configurations::mayBeDeclaredElsewhere(FileId file, const Configuration& configuration, const std::string& name,
                                            bool isInOwnCode) {
  const std::scoped_lock lock(mutex_);
  Selection& selection = *state_->placeOf(file).selection;
  const bool isBuilt = configuration.sources.contains(file) && !configuration.assumed.contains(file);
  // One option may need another, as NCCL needs MPI, though the build does not say so.
  if (!isBuilt || (isInOwnCode && selection.isSpeculative(configuration)))
    return selection.inactiveNamesOf(configuration).contains(name);
  return configuration.unsettledNames.contains(name);
}

void Configurations::sourceSaved(FileId file) {
  const std::scoped_lock lock(mutex_);
  if (Selection* selection = state_->knownSelectionOf(file))
    selection->forgetTrials();
}

bool Configurations::isPlausible(FileId file, const Configuration& other) {
  const std::scoped_lock lock(mutex_);
  Selection* selection = state_->placeOf(file).selection;
  return !selection || selection->isPlausible(other);
}

Configurations::Use Configurations::homeOf(FileId file) {
  const std::scoped_lock lock(mutex_);
  const State::Place& place = state_->placeOf(file);
  if (!place.selection)
    return {};
  const ConfigurationPtr inForce = place.inForce();
  if (!inForce->sources.contains(file) && !place.isChosen())
    for (const Selection::Other& other : place.selection->others())
      if (other.configuration->sources.contains(file) && place.selection->isPlausible(*other.configuration))
        return state_->useOf(other.configuration, other.configuration->name);
  return state_->useOf(inForce, "");
}

std::vector<Configurations::Use> Configurations::othersOf(FileId file) {
  const ConfigurationPtr home = homeOf(file).configuration;
  const std::scoped_lock lock(mutex_);
  const State::Place& place = state_->placeOf(file);
  std::vector<Use> uses;
  if (place.selection && !place.isChosen())
    for (const Selection::Other& other : place.selection->others())
      if (other.configuration != home && other.files.contains(file))
        uses.push_back(state_->useOf(other.configuration, other.configuration->name));
  return uses;
}

std::vector<Configurations::Use> Configurations::allOf(FileId file) {
  const std::scoped_lock lock(mutex_);
  Selection* selection = state_->placeOf(file).selection;
  if (!selection)
    return {};
  const ConfigurationPtr& main = selection->main();
  std::vector<Use> all{state_->useOf(main, state_->placeOf(file).isChosen() ? main->name : "")};
  for (const Selection::Other& other : selection->others())
    all.push_back(state_->useOf(other.configuration, other.configuration->name));
  return all;
}

bool Configurations::hasChosen(FileId file) {
  const std::scoped_lock lock(mutex_);
  const State::Place& place = state_->placeOf(file);
  return place.selection && place.isChosen();
}

std::string Configurations::whyNotChosen(FileId file) {
  std::unique_lock lock(mutex_);
  const State::Place place = state_->placeOf(file);
  if (place.chosen.empty() || place.isChosen())
    return "";
  lock.unlock();
  const std::vector<Use> all = allOf(file);
  const auto names = llvm::map_range(all, [](const Use& each) { return "'" + each.configuration->name + "'"; });
  return "unknown configuration '" + place.chosen + "'; the build has " + llvm::join(names, ", ");
}

bool Configurations::isLarge(FileId file) {
  const std::scoped_lock lock(mutex_);
  const Selection* selection = state_->placeOf(file).selection;
  return selection && selection->isLarge();
}

std::string Configurations::buildWithout(FileId file) {
  const ConfigurationPtr home = homeOf(file).configuration;
  const std::scoped_lock lock(mutex_);
  return home && !home->sources.contains(file) ? findBuildWithout(file, state_->ownership, files_) : "";
}

bool Configurations::isGeneratorInput(FileId file) {
  const std::scoped_lock lock(mutex_);
  const State::Place& place = state_->placeOf(file);
  return place.selection && place.selection->main()->generatorInputs.contains(file);
}

std::vector<Diagnostic> Configurations::problems() {
  const std::scoped_lock lock(mutex_);
  std::map<llvm::StringRef, Diagnostic> byFile;
  state_->forEachPlan([&](const build::Plan& plan) {
    for (const Diagnostic& problem : plan.problems)
      if (problem.location.valid())
        byFile.try_emplace(files_.pathOf(problem.location.file), problem);
  });
  const auto problems = llvm::make_second_range(byFile);
  return {problems.begin(), problems.end()};
}

bool Configurations::restOn(FileId file) {
  const std::scoped_lock lock(mutex_);
  const std::string& path = files_.pathOf(file);
  bool found = BuildFolder::isBuildFileName(llvm::sys::path::filename(path)) &&
               state_->ownership.folders().contains(llvm::sys::path::parent_path(path).str());
  state_->forEachPlan([&](const build::Plan& plan) { found |= plan.buildFiles.contains(path); });
  return found || project_.hipBuildsRestOn(path) || state_->ownership.coverage().isOutdated(file) ||
         (languageOfPath(path) == Language::Fortran && state_->ownership.isNew(file));
}

void Configurations::reload() {
  if (state_)
    state_->forEachPlan([&](const build::Plan& plan) {
      for (const std::string& path : plan.buildFiles)
        files_.forgetDiskText(files_.idOf(path));
    });
  state_ = std::make_unique<State>(files_, project_);
}

} // namespace gpuls::configuration
