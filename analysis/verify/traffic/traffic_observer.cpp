#include "analysis/verify/traffic/traffic_observer.h"

#include "analysis/verify/traffic/access_tally.h"
#include "analysis/verify/traffic/arithmetic.h"

namespace gpuls::verify {
namespace {

/// Both sides of a branch on unknown data are run, and each is taken to run half the time.
constexpr double uncertainShare = 0.5;

gpu::MemorySystem systemOf(const std::string& target) { return gpu::memorySystemOf(gpu::targetNamed(target)); }

std::vector<gpu::MemorySystem> distinctSystems(llvm::ArrayRef<std::string> targets) {
  std::vector<gpu::MemorySystem> systems;
  for (const std::string& target : targets)
    if (!llvm::is_contained(systems, systemOf(target)))
      systems.push_back(systemOf(target));
  return systems;
}

/// How the rows of a block share a warp hangs on their length. If that was only chosen, each row counts by itself.
unsigned lanesTogether(unsigned lanes, const runs::Launch& launch, const runs::Scenario& scenario) {
  const int64_t row = scenario.values[launch.block[0]].number.value_or(lanes);
  const bool isChosen = launch.kind == runs::Launch::Kind::Implied || !launch.terms.constantOf(launch.block[0]);
  return isChosen && row > 0 && row < lanes ? row : lanes;
}

class TrafficObserver : public Observer {
public:
  TrafficObserver(const runs::Question& question, const runs::Launch& launch, const runs::Scenario& scenario)
      : targets_(question.targets),
        accesses_(distinctSystems(targets_), lanesTogether(question.lanes, launch, scenario)) {
    common_.totals.threads = 1;
    for (const runs::Term extent : llvm::concat<const runs::Term>(launch.grid, launch.block))
      common_.totals.threads *= static_cast<double>(scenario.values[extent].number.value_or(1));
    for (const auto [node, value] : llvm::zip_equal(launch.terms.nodes, scenario.values))
      if (node.operation == runs::Operator::Input && value.number)
        common_.sizes.push_back({node.name, *value.number, value.isStandIn});
  }

  void beginBlock(double weight) override { accesses_.beginBlock(weight); }
  void endBlock() override { accesses_.endBlock(); }

  void access(const AccessEvent& event) override {
    if (event.lanes.empty() || event.bytes == 0 || event.weight <= 0)
      return;
    const bool isCertain = event.lanes.front().isCertain;
    common_.isGuessed |= event.isWeightGuessed || !isCertain;
    accesses_.add(event, event.weight * static_cast<double>(event.lanes.size()) * (isCertain ? 1 : uncertainShare));
  }

  void arithmetic(const ArithmeticEvent& event) override {
    common_.isGuessed |= event.isWeightGuessed || event.uncertainThreads > 0;
    arithmetic_.add(event, event.weight * (event.certainThreads + (uncertainShare * event.uncertainThreads)));
  }

  std::vector<runs::Traffic> finish(double scale) override {
    arithmetic_.addFlopsTo(common_.totals, scale);
    common_.promotions = arithmetic_.promotions(scale);
    std::vector<runs::Traffic> all(targets_.size(), common_);
    for (auto [traffic, target] : llvm::zip_equal(all, targets_)) {
      traffic.target = target;
      accesses_.addTo(traffic, systemOf(target), scale);
    }
    return all;
  }

private:
  std::vector<std::string> targets_;
  /// What is the same on all targets.
  runs::Traffic common_;
  AccessTally accesses_;
  ArithmeticTally arithmetic_;
};

} // namespace

std::unique_ptr<Observer> observeTraffic(const runs::Question& question, const runs::Launch& launch,
                                         const runs::Scenario& scenario) {
  return std::make_unique<TrafficObserver>(question, launch, scenario);
}

} // namespace gpuls::verify
