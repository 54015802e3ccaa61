#include "analysis/verify/runner.h"

#include "analysis/verify/coverage.h"
#include "analysis/verify/launch_setup.h"

namespace gpuls::verify {
namespace {

using runs::Fault;

/// For one run, for the first runs of all a kernel's launches, and for all its challenges.
constexpr uint64_t mostRunSteps = 150'000'000;
constexpr uint64_t mostRecordSteps = 400'000'000;
constexpr uint64_t mostChallengeSteps = 600'000'000;
/// The first and the last block are always run. Another is started only if the run is then likely to stay below this.
constexpr uint64_t amplySampledSteps = 16'000'000;
constexpr size_t essentialSamples = 2;

/// One run of a launch.
class Run {
public:
  Run(const Program& program, const runs::Question& question, const runs::Launch& launch,
      const runs::Scenario& scenario, Budget budget)
      : budget_(budget), machine_(program, shapeOf(launch, scenario, question.lanes),
                                  !question.targets.empty() && question.targets.front().starts_with("gfx"), budget_),
        scheduler_(machine_), samples_(samplesOf(machine_.shape)),
        hasRealGrid_(launch.kind == runs::Launch::Kind::Written) {
    setUp(machine_, launch, scenario);
  }

  /// Gives the share of the grid that the blocks which were run stand for.
  double record(Observer* observer) {
    const double share = runSamples(observer, [] { return false; });
    lookPastGrid();
    return share;
  }

  void portray(llvm::MutableArrayRef<Sighting> sightings) {
    machine_.portraits = sightings;
    record(nullptr);
  }

  /// Stops as soon as it has seen all the faults again.
  void seek(llvm::ArrayRef<Fault> faults) {
    const auto isMissing = [&](const Fault& fault) { return !machine_.sightings.has(fault); };
    const auto isUncovered = [](const Fault& fault) { return fault.kind == Fault::Kind::NotCovered; };
    if (samples_.size() > 1 && faults.front().step.thread.block != Extents{})
      std::swap(samples_[0], samples_[1]);
    runSamples(nullptr, [&] { return llvm::none_of(faults, isMissing); });
    if (llvm::any_of(faults, isUncovered))
      lookPastGrid();
  }

  uint64_t steps() const { return budget_.steps(); }
  bool isSpent() const { return isSpent_; }
  std::string shortfall() const { return isSpent_ ? budget_.shortfall() : machine_.shortfall; }

  /// A read that races may come before the write here, and after it on a GPU. The race says it all.
  std::vector<Sighting> sightings() {
    std::vector<Sighting>& all = machine_.sightings.all();
    llvm::DenseSet<runs::Site> racing;
    for (const Sighting& sighting : all)
      if (sighting.fault.kind == Fault::Kind::Race)
        racing.insert_range(std::array{sighting.fault.step.site, sighting.fault.other.site});
    std::erase_if(all, [&](const Sighting& sighting) {
      return sighting.fault.kind == Fault::Kind::UnsetRead && racing.contains(sighting.fault.step.site) &&
             machine_.timeline.opAt(sighting.step).code != Op::Code::ReadMark;
    });
    return all;
  }

  std::vector<runs::Site> reached() const {
    std::set<runs::Site> sites;
    for (const auto [id, block] : llvm::enumerate(machine_.program.blocks))
      if (machine_.reachedBlocks[id])
        for (const Op& op : block.ops)
          if (!machine_.unjudgedSites.contains(op.site))
            sites.insert(op.site);
    return {sites.begin(), sites.end()};
  }

private:
  double runSamples(Observer* observer, llvm::function_ref<bool()> isDone) {
    double blocks = 0;
    uint64_t costliest = 0;
    machine_.observer = observer;
    for (const auto [index, sample] : llvm::enumerate(samples_)) {
      const uint64_t start = budget_.steps();
      const uint64_t ample = sample.isSpare ? amplySampledSteps / 2 : amplySampledSteps;
      if (budget_.isSpent() || isDone() || (index >= essentialSamples && start + costliest > ample))
        break;
      if (observer)
        observer->beginBlock(sample.weight);
      scheduler_.runBlock(sample);
      if (observer)
        observer->endBlock();
      costliest = std::max(costliest, budget_.steps() - start);
      ++samplesRun_;
      blocks += sample.blocks;
    }
    machine_.observer = nullptr;
    isSpent_ = budget_.isSpent();
    return blocks / machine_.shape.blocks();
  }

  /// A block that was left out of the sample might have written what a ghost does.
  void lookPastGrid() {
    if (hasRealGrid_ && !isSpent_ && (samplesRun_ == samples_.size() || samples_[samplesRun_].isSpare))
      findUncovered(scheduler_);
  }

  Budget budget_;
  Machine machine_;
  Scheduler scheduler_;
  std::vector<Sample> samples_;
  bool hasRealGrid_;
  size_t samplesRun_ = 0;
  bool isSpent_ = false;
};

uint64_t stepsLeft(uint64_t most, uint64_t spent) { return std::min(mostRunSteps, most - std::min(most, spent)); }

std::vector<Fault> faultsOf(llvm::ArrayRef<Sighting> sightings) {
  std::vector<Fault> faults;
  llvm::append_range(faults, llvm::map_range(sightings, std::mem_fn(&Sighting::fault)));
  return faults;
}

} // namespace

runs::RunResult KernelRunner::operator()(const runs::Launch& launch, const runs::Scenario& scenario,
                                         runs::Purpose purpose) {
  return purpose == runs::Purpose::Record ? record(launch, scenario) : challenge(launch, scenario);
}

runs::RunResult KernelRunner::record(const runs::Launch& launch, const runs::Scenario& scenario) {
  const Budget budget(stepsLeft(mostRecordSteps, recordSteps_), cancellation_);
  const std::unique_ptr<Observer> observer = makeObserver_ ? makeObserver_(launch, scenario) : nullptr;
  std::optional<Run> run(std::in_place, program_, question_, launch, scenario, budget);
  const double share = run->record(observer.get());
  recordSteps_ += run->steps();
  runs::RunResult result{.reached = run->reached(), .shortfall = run->shortfall()};
  if (observer && !run->isSpent())
    result.traffic = observer->finish(1 / share);
  std::vector<Sighting> sightings = run->sightings();
  if (!sightings.empty())
    run.emplace(program_, question_, launch, scenario, budget).portray(sightings);
  if (!cancellation_.cancelled())
    result.faults = faults_ = faultsOf(sightings);
  return result;
}

runs::RunResult KernelRunner::challenge(const runs::Launch& launch, const runs::Scenario& scenario) {
  Run run(program_, question_, launch, scenario, Budget(stepsLeft(mostChallengeSteps, challengeSteps_), cancellation_));
  run.seek(faults_);
  challengeSteps_ += run.steps();
  runs::RunResult result{faultsOf(run.sightings()), run.reached(), run.shortfall()};
  // A run that was cut short might have taken the faults away, so it counts as having come to their places.
  if (run.isSpent()) {
    for (const Fault& fault : faults_)
      llvm::append_values(result.reached, fault.step.site, fault.other.site);
    llvm::sort(result.reached);
  }
  return result;
}

} // namespace gpuls::verify
