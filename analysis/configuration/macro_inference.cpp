#include "analysis/configuration/macro_inference.h"

#include "analysis/base/stable_sort.h"
#include "analysis/configuration/trial.h"
#include "analysis/fortran/source/predefined_macros.h"
#include "analysis/fortran/syntax/name.h"

#include <llvm/ADT/SetOperations.h>

namespace gpuls::configuration {
namespace {

constexpr size_t bytesForTrials = 24U << 20U;
constexpr size_t mostTrials = 48;
/// Different conditions that are tried in one step.
constexpr size_t mostSteps = 32;

llvm::StringRef nameIn(llvm::StringRef definition) { return definition.split('=').first; }

/// Empty for a macro that only a compiler can define.
std::string optionFor(llvm::StringRef definition) {
  for (const auto& [macro, option] : {std::pair("_CUDA", "-cuda"), {"_OPENACC", "-acc"}, {"_OPENMP", "-mp"}})
    if (nameIn(definition) == macro)
      return option;
  return fortran::isCompilerMacro(nameIn(definition)) ? "" : "-D" + definition.str();
}

std::vector<build::Word> optionsFor(const std::map<std::string, Location>& macros) {
  std::vector<build::Word> options;
  options.reserve(macros.size());
  for (const auto& [definition, place] : macros)
    options.push_back({optionFor(definition), place});
  return options;
}

/// In lower case.
void addKernels(llvm::StringRef text, llvm::StringSet<>& kernels) {
  if (!text.contains("global") && !text.contains("GLOBAL"))
    return;
  std::array<llvm::StringRef, 3> before;
  fortran::forEachWord(text, [&](llvm::StringRef word) {
    if (before[0].equals_insensitive("attributes") && before[1].ends_with_insensitive("global") &&
        before[2].equals_insensitive("subroutine"))
      kernels.insert(word.lower());
    before = {before[1], before[2], word};
  });
}

} // namespace

MacroInference::MacroInference(ConfigurationPtr base, Coverage& coverage)
    : base_(std::move(base)), coverage_(coverage),
      trialsLeft_(std::min(mostTrials, bytesForTrials / (coverage.bytes(*base_) + 1))) {
  for (const auto& [file, flags] : base_->sources)
    hasCudaLines_ |= llvm::any_of(coverage.of(file, *flags).inactive, [](const Region* r) { return r->cudaLines > 0; });
  llvm::append_range(inOrderOfPath_, llvm::make_first_range(base_->sources));
  std::ranges::sort(inOrderOfPath_, {}, [&](FileId file) { return llvm::StringRef(coverage.files().pathOf(file)); });
}

MacroInference::Guess MacroInference::guess(Macros macros) {
  if (macros.empty())
    return {.configuration = *base_};
  std::vector<build::Word> options = optionsFor(macros);
  if (hasCudaLines_ && !macros.contains("_CUDA"))
    options.push_back({"-cuda", options.front().origin});
  Configuration configuration = withOptions(*base_, options, coverage_.files(), [&](FileId file) {
    const Survey& survey = coverage_.surveyOf(file);
    return survey.skeleton || survey.hasCufLines;
  });
  configuration.name =
      (base_->name == defaultName ? "" : base_->name + " ") + llvm::join(llvm::make_first_range(macros), " ");
  return {std::move(macros), std::move(configuration)};
}

/// A name that no inactive branch declares is the user's own mistake, and says nothing about the macros.
void MacroInference::tryOut(Guess& guess) {
  --trialsLeft_;
  const Trial trial = resolveNames(guess.configuration, coverage_.files());
  std::set<std::string>& unsettled = guess.configuration.unsettledNames;
  if (!trial.unresolvedNames.empty())
    unsettled = llvm::set_intersection(trial.unresolvedNames, coverage_.inactiveNames(guess.configuration));
  guess.faults = trial.clashes + unsettled.size();
}

std::optional<MacroInference::Macros> MacroInference::enable(const Guess& from, FileId file, const Region& region) {
  std::vector<std::string> tested;
  llvm::copy_if(region.tested, std::back_inserter(tested), [](const auto& each) { return !optionFor(each).empty(); });
  constexpr int mostChanges = 3;
  std::vector<unsigned> subsets;
  for (unsigned subset = 1; subset < 1U << tested.size(); ++subset)
    if (std::popcount(subset) <= mostChanges)
      subsets.push_back(subset);
  stableSort(subsets, {}, std::popcount<unsigned>);
  for (const unsigned subset : subsets) {
    Macros macros = from.macros;
    for (const auto [index, definition] : llvm::enumerate(tested))
      if ((subset >> index & 1U) != 0 && macros.erase(definition) == 0) {
        std::erase_if(macros, [&](const auto& other) { return nameIn(other.first) == nameIn(definition); });
        macros[definition] = region.directive;
      }
    Configuration alone{.sources = {{file, base_->sources.at(file)}}};
    alone = withOptions(std::move(alone), optionsFor(macros), coverage_.files(), [](FileId) { return true; });
    if (llvm::is_contained(coverage_.of(file, *alone.sources.at(file)).regions, &region))
      return macros;
  }
  return std::nullopt;
}

std::vector<MacroInference::Guess> MacroInference::stepsFrom(const Guess& from,
                                                             llvm::function_ref<bool(const Region&)> isWanted) {
  struct Condition {
    FileId file;
    const Region* region;
    size_t weight = 0;
  };
  std::map<std::vector<std::string>, Condition> byTests;
  for (const FileId file : inOrderOfPath_)
    for (const Region* region : coverage_.of(file, *from.configuration.sources.at(file)).inactive)
      if (isWanted(*region))
        byTests.try_emplace(region->tested, file, region).first->second.weight += 1 + region->cudaLines;
  auto conditions = llvm::to_vector(llvm::make_second_range(byTests));
  stableSort(conditions, std::greater(), &Condition::weight);
  std::vector<Guess> steps;
  for (const Condition& condition : llvm::ArrayRef(conditions).take_front(mostSteps))
    if (std::optional<Macros> macros = enable(from, condition.file, *condition.region);
        macros && llvm::none_of(steps, [&](const Guess& step) {
          return llvm::equal(llvm::make_first_range(step.macros), llvm::make_first_range(*macros));
        }))
      steps.push_back(guess(std::move(*macros)));
  return steps;
}

void MacroInference::repair(Guess& guess) {
  if (trialsLeft_ == 0)
    return;
  tryOut(guess);
  const size_t gpuLines = coverage_.gpuLines(guess.configuration);
  for (bool isBetter = true; isBetter && guess.faults > 0;) {
    isBetter = false;
    const std::set<std::string>& names = guess.configuration.unsettledNames;
    const auto mayHelp = [&](const Region& region) {
      return names.empty() ||
             llvm::any_of(region.declaredNames(), [&](const std::string& name) { return names.contains(name); });
    };
    for (Guess& step : stepsFrom(guess, mayHelp)) {
      if (trialsLeft_ == 0 || coverage_.gpuLines(step.configuration) < gpuLines)
        continue;
      tryOut(step);
      if (step.faults < guess.faults) {
        guess = std::move(step);
        isBetter = true;
        break;
      }
    }
  }
}

bool MacroInference::isForGpu(const Region& region) const {
  bool namesKernel = false;
  for (const llvm::StringRef text : kernels_.empty() ? llvm::ArrayRef<llvm::StringRef>() : llvm::ArrayRef(region.texts))
    fortran::forEachWord(text, [&](llvm::StringRef word) { namesKernel |= kernels_.contains(word.lower()); });
  return namesKernel || (hasCudaLines_ ? region.cudaLines > 0 : region.directiveLines > 0);
}

ConfigurationPtr MacroInference::findMain() {
  main_ = guess({});
  std::vector<Guess> steps = stepsFrom(main_, [&](const Region& region) { return isForGpu(region); });
  const auto linesOf = [&](const Guess& step) { return coverage_.gpuLines(step.configuration); };
  if (steps.empty())
    return base_;
  Guess& best = *std::ranges::max_element(steps, {}, linesOf);
  if (linesOf(best) <= linesOf(main_))
    return base_;
  main_ = std::move(best);
  repair(main_);
  return std::make_shared<const Configuration>(main_.configuration);
}

std::vector<ConfigurationPtr> MacroInference::findOthers(size_t most) {
  // A call of a kernel that has lost its chevrons has no other sign of being GPU code.
  for (const FileId file : inOrderOfPath_)
    addKernels(coverage_.surveyOf(file).text->text(), kernels_);
  std::vector<ConfigurationPtr> others;
  Regions covered = coverage_.of(main_.configuration);
  const auto accept = [&](Guess next, bool mayRepair) {
    if (trialsLeft_ == 0)
      return false;
    mayRepair ? repair(next) : tryOut(next);
    if (next.faults > main_.faults)
      return false;
    covered.insert_range(coverage_.of(next.configuration));
    others.push_back(std::make_shared<const Configuration>(std::move(next.configuration)));
    return true;
  };
  const Guess plain = guess({});
  if (!main_.macros.empty())
    accept(plain, /*mayRepair=*/false);
  const auto isNew = [&](const Region& region) { return isForGpu(region) && !covered.contains(&region); };
  for (const Guess* from : {&std::as_const(main_), &plain})
    for (Guess& step : stepsFrom(*from, isNew))
      if (others.size() < most &&
          llvm::any_of(coverage_.of(step.configuration), [&](const Region* region) { return isNew(*region); }))
        accept(std::move(step), /*mayRepair=*/true);
  return others;
}

} // namespace gpuls::configuration
