#include "analysis/project/build/cmake/planner.h"

#include "analysis/project/build/cmake/command_line.h"
#include "analysis/project/files/language.h"

#include <llvm/ADT/MapVector.h>

namespace gpuls::build::cmake {
namespace {

using CommandPtr = std::shared_ptr<const Command>;

class Planner {
public:
  explicit Planner(Run& run) : run_(run), plan_(run.plan) {}

  void addTargets() {
    Location place;
    try {
      for (const Target& target : run_.model.targets) {
        place = target.place;
        if (target.isCompiled)
          addTarget(target);
      }
      addPossibleSources();
      chooseUsualCommand();
    } catch (const LimitReached& limit) {
      run_.reportLimit(limit, place);
    }
  }

private:
  std::optional<Lang> languageOf(llvm::StringRef path, const Properties& properties) const {
    if (const Text* named = properties.find("LANGUAGE"))
      return langNamed(*named);
    switch (languageOfPath(path)) {
    case Language::Fortran:
      if (path.ends_with_insensitive(".cuf") && !run_.model.toolchain->isNvidia() && run_.model.toolchain->id != "XL")
        return std::nullopt;
      return Lang::Fortran;
    case Language::Hip: return Lang::Hip;
    case Language::Cxx: return path.ends_with(".cu") ? Lang::Cuda : Lang::Cxx;
    default: return path.ends_with(".c") ? Lang::C : path.ends_with(".C") ? std::optional(Lang::Cxx) : std::nullopt;
    }
  }

  CommandPtr share(Command command) {
    std::string key = command.folder + (command.isWhole ? "+" : "-");
    for (const Word& word : command.words)
      key.append(word.text).push_back('\0');
    CommandPtr& shared = commands_[key];
    if (!shared)
      shared = std::make_shared<const Command>(std::move(command));
    return shared;
  }

  Texts sourcesOf(const Target& target, llvm::ArrayRef<const Target*> linked) {
    Texts sources;
    const auto add = [&](const Text& list) {
      if (list.isGuess && list.str().contains("$<"))
        run_.loseSources();
      const Text evaluated = evaluateExpressions(run_, list, {target});
      run_.budget.spend(evaluated.str().count(';') * sizeof(Text));
      splitList(evaluated, sources);
    };
    add(target.properties.get("SOURCES"));
    for (const Target* other : linked)
      if (const Text* list = other->properties.find("INTERFACE_SOURCES"))
        add(*list);
    return sources;
  }

  void addTarget(const Target& target) {
    static const Properties none;
    const std::vector<const Target*> linked = linkedTargets(run_, {target});
    llvm::StringMap<CommandPtr> byProperties;
    for (const Text& name : sourcesOf(target, linked)) {
      if (!isKnown(name)) {
        if (!run_.isGenerated(name))
          run_.loseSources();
        continue;
      }
      std::string path = absolutePath(target.directory->source, name);
      run_.budget.spend(path.size());
      const auto found = target.directory->sourceProperties.find(path);
      const Properties& properties = found == target.directory->sourceProperties.end() ? none : found->second;
      const std::optional<Lang> lang = languageOf(path, properties);
      if (const auto copied = run_.model.originals.find(path); copied != run_.model.originals.end())
        path = copied->second;
      if (!lang || !run_.model.isEnabled(*lang) || isOn(properties.get("HEADER_FILE_ONLY")) || !run_.disk.isFile(path))
        continue;
      std::string key = spellingOf(*lang).str();
      if (&properties != &none)
        for (const llvm::StringRef property : sourceCommandProperties)
          key.append(1, '\0').append(properties.get(property).str());
      run_.budget.spend(key.size());
      CommandPtr& command = byProperties[key];
      if (!command)
        command = share(commandFor(run_, target, *lang, linked, properties));
      std::vector<CommandPtr>& commands = plan_.sources[std::move(path)];
      run_.budget.spend(commands.size());
      if (!llvm::is_contained(commands, command))
        commands.push_back(command);
      if (lang == Lang::Fortran)
        ++fortranUses_[command.get()];
    }
  }

  /// The commonest one; or, if no Fortran is compiled, that of the top folder.
  void chooseUsualCommand() {
    if (!fortranUses_.empty()) {
      const Command* commonest = llvm::max_element(fortranUses_, llvm::less_second())->first;
      for (const auto& entry : commands_)
        if (entry.second.get() == commonest)
          plan_.usualCommand = entry.second;
    } else if (run_.model.isEnabled(Lang::Fortran)) {
      Directory& top = run_.model.directories.front();
      Target target{"", &top, *run_.model.languages[static_cast<size_t>(Lang::Fortran)]};
      for (const llvm::StringRef name : {"COMPILE_OPTIONS", "INCLUDE_DIRECTORIES"})
        target.properties[name] = top.properties.get(name);
      Command command = commandFor(run_, target, Lang::Fortran, {}, {});
      // Whatever hid the sources also hid the options of their targets.
      command.isWhole &= plan_.listsAllSources;
      plan_.usualCommand = share(std::move(command));
    }
  }

  /// A branch that was passed over is harmless if its sources are spelled out, compiled anyway, or not there.
  void addPossibleSources() {
    for (const auto& entry : run_.model.possibleSources) {
      const llvm::StringRef name = entry.first();
      if (!isKnown(name) || name.find_first_of("*?$") != llvm::StringRef::npos)
        return run_.loseSources();
      if (run_.disk.isInBuildFiles(nameOf(name), run_.budget))
        continue;
      bool isFound = false;
      for (const Directory& directory : run_.model.directories) {
        run_.budget.step();
        const std::string path = absolutePath(directory.source, name);
        if (plan_.sources.contains(path))
          isFound = true;
        else if (run_.disk.isFile(path))
          return run_.loseSources();
      }
      if (!isFound && !run_.disk.isInAbsentSubmodule(run_.sourcePath(name)))
        return run_.loseSources();
    }
  }

  Run& run_;
  Plan& plan_;
  llvm::StringMap<CommandPtr> commands_;
  llvm::MapVector<const Command*, size_t> fortranUses_;
};

} // namespace

Plan planOf(Run& run) {
  run.budget = Budget(maxSteps);
  Planner(run).addTargets();
  Plan& plan = run.plan;
  for (const llvm::StringRef path : run.model.templates.keys())
    plan.generatorInputs.emplace(path);
  // A source that a tool reads may also be in a list that could not be read.
  for (const llvm::StringRef path : run.model.toolInputs.keys())
    if (plan.listsAllSources || !isSourceName(path) || path.ends_with(".fpp"))
      plan.generatorInputs.emplace(path);
  std::erase_if(plan.generatorInputs, [&](const std::string& path) { return plan.sources.contains(path); });
  // Each further try would run up to the limit again.
  if (!run.plan.isPastLimit)
    plan.furtherChoices = run.offers.choices();
  plan.buildFiles = run.disk.takeUsedFiles();
  return std::move(plan);
}

} // namespace gpuls::build::cmake
