#include "analysis/configuration/build_search.h"

#include "analysis/base/stable_sort.h"

#include <llvm/Support/Regex.h>

namespace gpuls::configuration {
namespace {

using build::Choice;

/// A try costs one for each source that it compiles, and no less than `leastWork`. So a small build gets 200 tries for
/// each search, and one of 2,000 sources gets 10.
constexpr int64_t workOfSearch = 20'000;
constexpr int64_t leastWork = 100;

/// How strongly the words suggest a GPU; 0 for not at all.
unsigned hintOf(const Choice& choice) {
  static const llvm::Regex cuda("cuda|cuf", llvm::Regex::IgnoreCase);
  static const llvm::Regex gpu("gpu|acc|offload|device|nv|pg[if]", llvm::Regex::IgnoreCase);
  const std::string text = choice.spelling();
  return cuda.match(text) ? 2 : gpu.match(text) ? 1 : 0;
}

std::vector<Choice> choicesOf(const Outcome& outcome, bool hinted) {
  std::vector<std::pair<unsigned, Choice>> ranked;
  for (const Choice& choice : outcome.plan.furtherChoices)
    if (const unsigned hint = hintOf(choice); (hint > 0) == hinted)
      ranked.emplace_back(hint, choice);
  stableSort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  const auto choices = llvm::make_second_range(ranked);
  return {choices.begin(), choices.end()};
}

/// Those that are on offer only since the step from `before`.
std::vector<Choice> newChoices(const Outcome& before, const Outcome& after) {
  std::set<std::pair<Choice::Kind, llvm::StringRef>> old;
  for (const Choice& choice : before.plan.furtherChoices)
    old.emplace(choice.kind, choice.name);
  std::vector<Choice> choices;
  llvm::copy_if(after.plan.furtherChoices, std::back_inserter(choices),
                [&](const Choice& choice) { return !old.contains({choice.kind, choice.name}); });
  return choices;
}

} // namespace

const Outcome& BuildSearch::tryOut(const Invocation& invocation) {
  const Outcome& outcome = builds_.tryOut(invocation);
  workLeft_ -=
      outcome.plan.isPastLimit ? workOfSearch / 2 : std::max<int64_t>(leastWork, std::ssize(outcome.plan.sources));
  return outcome;
}

BuildSearch::Candidate BuildSearch::judge(const Invocation& invocation) {
  Candidate best{.outcome = &tryOut(invocation)};
  for (const ConfigurationPtr& each : best.outcome->configurations) {
    const Candidate next{.outcome = best.outcome,
                         .configuration = each,
                         .unmetWishes = wishes_.unmetBy(*each),
                         .isCuda = coverage_.isCuda(*each),
                         .isForGpu = coverage_.isForGpu(*each),
                         .gpuLines = coverage_.gpuLines(*each),
                         .usesCuda = !coverage_.isForGpu(*each) && coverage_.liveShareOfCuda(*each) > 0.5,
                         .isWhole = each->isWhole(),
                         .isNvidia = each->anySource(
                             [](const Flags& flags) { return flags.settings.compiler == FortranCompiler::Nvidia; })};
    if (next.rank() > best.rank())
      best = next;
  }
  return best;
}

bool BuildSearch::isEnough(const Candidate& candidate) {
  return candidate.configuration && candidate.unmetWishes == 0 && candidate.isCuda &&
         3 * candidate.gpuLines >= 2 * coverage_.possibleGpuLines(*candidate.configuration);
}

BuildSearch::Candidate BuildSearch::bestStep(const Candidate& from, bool hinted) {
  // Options that each add a little are not piled up, since nobody may ever have built them together.
  const auto isWorthIt = [&](Candidate next) {
    const bool onlySeemsForGpu = !hinted && !next.isForGpu;
    if (onlySeemsForGpu || (from.isForGpu && 2 * next.gpuLines <= 3 * from.gpuLines))
      next.gpuLines = std::min(next.gpuLines, from.gpuLines);
    return next.rank() > from.rank();
  };
  Candidate best = from;
  const auto consider = [&](const Invocation& invocation) {
    const Candidate next = judge(invocation);
    if (isWorthIt(next) && next.rank() > best.rank())
      best = next;
    return next.outcome;
  };
  const auto isDone = [&] { return workLeft_ <= 0 || (best.outcome != from.outcome && isEnough(best)); };
  std::vector<const Outcome*> steps;
  const std::vector<Choice> choices = choicesOf(*from.outcome, hinted);
  for (const Choice& choice : choices)
    if (!isDone())
      steps.push_back(consider(from.outcome->invocation.with(choice)));
  if (hinted && best.outcome == from.outcome)
    for (const Outcome* step : steps)
      for (const Choice& choice : newChoices(*from.outcome, *step))
        if (!isDone())
          consider(step->invocation.with(choice));
  // As where `GPU=1` does nothing without `COMPILER=nvidia`.
  if (hinted && !best.isForGpu)
    for (const auto [index, step] : llvm::enumerate(steps))
      for (const Choice& choice : llvm::drop_begin(choices, index + 1))
        if (!isDone())
          consider(step->invocation.with(choice));
  return best;
}

BuildSearch::Candidate BuildSearch::climb(size_t build) {
  Candidate current = judge({build});
  while (workLeft_ > 0 && !isEnough(current)) {
    Candidate next = bestStep(current, /*hinted=*/true);
    const bool mayGain = !current.configuration || current.unmetWishes > 0 || !current.isWhole ||
                         3 * current.gpuLines < 2 * coverage_.possibleGpuLines(*current.configuration);
    if (next.outcome == current.outcome && mayGain)
      next = bestStep(current, /*hinted=*/false);
    if (next.outcome == current.outcome)
      break;
    current = next;
  }
  return current;
}

/// `make test` after `make` is the same build, unless it compiles a source in another way.
ConfigurationPtr BuildSearch::withOtherGoals(const Candidate& main) {
  Configuration joined = *main.configuration;
  const auto join = [&](const Configuration& other) {
    auto listed = llvm::make_filter_range(other.sources,
                                          [&](const auto& source) { return !other.assumed.contains(source.first); });
    const auto isNew = [&](FileId file) { return !joined.sources.contains(file) || joined.assumed.contains(file); };
    if (llvm::any_of(listed, [&](const auto& source) {
          return !isNew(source.first) && joined.flavourOf(source.first) != source.second->flavour;
        }))
      return;
    for (const auto& [file, flags] : listed)
      if (isNew(file)) {
        joined.sources[file] = flags;
        joined.assumed.erase(file);
      }
    joined.nearby.insert(other.nearby.begin(), other.nearby.end());
  };
  for (const Choice& choice : main.outcome->plan.furtherChoices)
    if (choice.kind == Choice::Kind::Goal && workLeft_ > 0)
      for (const ConfigurationPtr& other : tryOut(main.outcome->invocation.with(choice)).configurations)
        join(*other);
  return std::make_shared<const Configuration>(std::move(joined));
}

ConfigurationPtr BuildSearch::findMain() {
  workLeft_ = workOfSearch;
  for (size_t build = 0; build < builds_.buildCount() && !isEnough(main_) && workLeft_ > 0; ++build) {
    const Candidate summit = climb(build);
    summits_.push_back(summit.outcome->invocation);
    if (summit.rank() > main_.rank())
      main_ = summit;
  }
  workLeft_ = workOfSearch;
  return main_.configuration ? withOtherGoals(main_) : nullptr;
}

void BuildSearch::addAgreeing(const Outcome& outcome, std::vector<ConfigurationPtr>& found) const {
  // One that lacks options which the main one has is not known to be what anybody builds.
  for (const ConfigurationPtr& each : outcome.configurations)
    if (wishes_.unmetBy(*each) <= main_.unmetWishes && (each->isWhole() || !main_.isWhole) &&
        (each->assumed.empty() || !main_.configuration->assumed.empty()) && !llvm::is_contained(found, each))
      found.push_back(each);
}

std::vector<ConfigurationPtr> BuildSearch::findDefaults() {
  std::vector<ConfigurationPtr> found;
  addAgreeing(builds_.tryOut({main_.outcome->invocation.build}), found);
  return found;
}

std::vector<ConfigurationPtr> BuildSearch::findNeighbours() {
  workLeft_ = workOfSearch;
  std::vector<ConfigurationPtr> found;
  std::vector<const Outcome*> centres{main_.outcome};
  std::vector<Invocation> starts = summits_;
  for (size_t build = 0; build < builds_.buildCount(); ++build)
    starts.push_back({build});
  for (const Invocation& start : starts)
    if (const Outcome* outcome = workLeft_ > 0 ? &tryOut(start) : main_.outcome; !llvm::is_contained(centres, outcome))
      centres.push_back(outcome);
  std::vector<std::pair<const Outcome*, const Outcome*>> steps;
  for (const Outcome* centre : centres)
    addAgreeing(*centre, found);
  for (const Outcome* centre : centres)
    for (const Choice& choice : centre->plan.furtherChoices)
      if (workLeft_ > 0)
        addAgreeing(*steps.emplace_back(centre, &tryOut(centre->invocation.with(choice))).second, found);
  for (const auto& [centre, step] : steps)
    for (const Choice& choice : newChoices(*centre, *step))
      if (workLeft_ > 0)
        addAgreeing(tryOut(step->invocation.with(choice)), found);
  return found;
}

std::vector<ConfigurationPtr> BuildSearch::findBeyond(llvm::ArrayRef<ConfigurationPtr> chosen) {
  workLeft_ = workOfSearch / 2;
  std::vector<const Outcome*> centres;
  for (const ConfigurationPtr& each : chosen)
    for (const Outcome& outcome : llvm::make_second_range(builds_.outcomes()))
      if (llvm::is_contained(outcome.configurations, each))
        centres.push_back(&outcome);
  std::vector<ConfigurationPtr> found;
  for (const Outcome* centre : centres)
    for (const Choice& choice : centre->plan.furtherChoices)
      if (workLeft_ > 0)
        addAgreeing(tryOut(centre->invocation.with(choice)), found);
  return found;
}

ConfigurationPtr BuildSearch::named(llvm::StringRef name) { return builds_.named(name); }

} // namespace gpuls::configuration
