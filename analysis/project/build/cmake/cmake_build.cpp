#include "analysis/project/build/cmake/cmake_build.h"

#include "analysis/project/build/cmake/planner.h"
#include "analysis/project/build/cmake/setups.h"
#include "analysis/project/files/paths.h"

namespace gpuls::build {
namespace cmake {
namespace {

bool choosesCompiler(const Choice& choice) { return choice.name == compilerSetting; }

bool compilesCudaFortran(const Plan& plan) {
  const auto isCuda = [](const Word& word) { return word.text == "-cuda" || word.text.starts_with("-Mcuda"); };
  llvm::DenseSet<const Command*> seen;
  for (const auto& commands : llvm::make_second_range(plan.sources))
    if (seen.insert(commands.front().get()).second && llvm::any_of(commands.front()->words, isCuda))
      return true;
  return false;
}

class CMakeBuild : public Build {
public:
  CMakeBuild(llvm::StringRef folder, FileStore& files)
      : path_(resolvePath(folder, "CMakeLists.txt")), disk_(folderOf(path_), files) {}

  const std::string& path() const override { return path_; }
  bool isProject() { return disk_.script(path_).callsProject; }

  Plan plan(llvm::ArrayRef<Choice> choices) override {
    if (!setups_)
      setups_ = findSetups(disk_);
    const auto found =
        llvm::find_if(setups_->all, [&](const Setup& each) { return llvm::is_contained(choices, each.choice); });
    const Setup* setup = found == setups_->all.end() ? nullptr : &*found;

    Run run(disk_, variablesOf(setup, choices));
    run.configure();
    // What a toolchain file sets is not for the user to set alone.
    for (const Setup& each : setups_->all)
      if (each.choice.kind == Choice::Kind::Variable)
        run.offers.leaveOutVariablesOf(disk_.script(resolvePath(disk_.top(), each.choice.value)));
    Plan plan = planOf(run);

    // CMake may let another compiler through once CUDA Fortran has been chosen, but nobody builds that.
    if ((setup && setup->compiler) || (!choices.empty() && compilesCudaFortran(plan)))
      std::erase_if(plan.furtherChoices, choosesCompiler);
    if (!run.plan.isPastLimit && llvm::none_of(choices, choosesCompiler))
      for (const Setup& other : setups_->all)
        if (&other != setup && (!setup || other.choice.kind == setup->choice.kind))
          plan.furtherChoices.push_back(other.choice);
    if (setups_->problem) {
      plan.problems.push_back(*setups_->problem);
      plan.listsAllSources = false;
    }
    plan.buildFiles.insert(setups_->buildFiles.begin(), setups_->buildFiles.end());
    return plan;
  }

private:
  static std::map<std::string, std::string> variablesOf(const Setup* setup, llvm::ArrayRef<Choice> choices) {
    std::map<std::string, std::string> variables;
    if (setup)
      variables = setup->variables;
    if (setup && setup->compiler)
      variables[compilerSetting.str()] = setup->compiler->id;
    for (const Choice& choice : choices)
      if (choice.kind == Choice::Kind::Variable)
        variables[choice.name] = choice.value;
    return variables;
  }

  std::string path_;
  Disk disk_;
  std::optional<Setups> setups_;
};

} // namespace
} // namespace cmake

Builds findCMakeBuilds(llvm::StringRef folder, FileStore& files) {
  Builds builds;
  if (auto build = std::make_unique<cmake::CMakeBuild>(folder, files); build->isProject())
    builds.push_back(std::move(build));
  return builds;
}

bool isCMakeFileName(llvm::StringRef name) {
  return name == "CMakeLists.txt" || name.ends_with(".cmake") || name == cmake::presetsFileName;
}

} // namespace gpuls::build
