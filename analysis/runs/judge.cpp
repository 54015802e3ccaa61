#include "analysis/runs/judge.h"

#include "analysis/runs/scenarios.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::runs {
namespace {

bool leavesItsMemory(const Fault& fault) {
  return fault.kind == Fault::Kind::Subscript || fault.kind == Fault::Kind::Overrun;
}

/// With other numbers, a race may be found from its other side, and an overrun by the other check.
bool isSame(const Fault& first, const Fault& second) {
  if (leavesItsMemory(first) && leavesItsMemory(second))
    return first.step.site == second.step.site;
  if (first.kind != second.kind)
    return false;
  if (first.kind == Fault::Kind::Race)
    return std::minmax(first.step.site, first.other.site) == std::minmax(second.step.site, second.other.site);
  return first.step.site == second.step.site;
}

/// Two threads work out the same element for one store. A smaller size may be just what keeps them apart.
bool isCollisionOfSubscripts(const Fault& race) {
  return race.step.site == race.other.site && race.step.kind == race.other.kind &&
         (!race.step.subscripts.empty() || race.step.offset != 0);
}

/// A run that does not come to the fault's places says nothing about it, nor of a race if it overruns there.
bool refutes(const Challenge& challenge, const RunResult& run, const Fault& fault) {
  if (challenge.hidesRaces && fault.kind == Fault::Kind::Race && !isCollisionOfSubscripts(fault))
    return false;
  const auto comesTo = [&](Site site) {
    const auto hidesRace = [&](const Fault& other) {
      return fault.kind == Fault::Kind::Race && run.shortfall.empty() && leavesItsMemory(other) &&
             other.step.site == site;
    };
    return site == 0 || (std::ranges::binary_search(run.reached, site) && llvm::none_of(run.faults, hidesRace));
  };
  return comesTo(fault.step.site) && comesTo(fault.other.site) &&
         llvm::none_of(run.faults, [&](const Fault& again) { return isSame(fault, again); });
}

/// Nothing shows that a kernel with no launch, launch bounds or shared arrays is meant for more.
bool mayBeForOneThread(const Launch& launch, const Fault& fault) {
  return launch.kind == Launch::Kind::Implied && !launch.terms.constantOf(launch.block[0]) &&
         fault.kind == Fault::Kind::Race && fault.space == Space::Global;
}

std::vector<Fault> confirmed(std::vector<Fault> faults, const Launch& launch, const Scenarios& scenarios, Runner run) {
  for (const Challenge& challenge : scenarios.challenges()) {
    if (faults.empty())
      break;
    const RunResult result = run(launch, challenge.scenario, Purpose::Challenge);
    std::erase_if(faults, [&](const Fault& fault) { return refutes(challenge, result, fault); });
  }
  return faults;
}

/// Runs it, or a narrower form of it, and adds what that shows to the verdict.
void judgeLaunch(const Question& question, uint32_t index, const Launch& launch, const Scenarios& scenarios,
                 Scenario scenario, Runner run, Verdict& verdict) {
  RunResult result = run(launch, scenario, Purpose::Record);
  if (!result.shortfall.empty())
    verdict.reason = std::move(result.shortfall);
  else if (launch.kind == Launch::Kind::Implied)
    verdict.reason = "no launch of it is in sight, so one block was run";
  if (verdict.traffic.empty())
    verdict.traffic = std::move(result.traffic);
  std::erase_if(result.faults, [&](const Fault& fault) {
    return mayBeForOneThread(launch, fault) ||
           llvm::any_of(verdict.witnesses, [&](const Witness& known) { return isSame(known.fault, fault); });
  });
  scenario.values.resize(question.launches[index].terms.nodes.size());
  if (!result.faults.empty())
    for (Fault& fault : confirmed(std::move(result.faults), launch, scenarios, run))
      verdict.witnesses.push_back({std::move(fault), index, scenario});
}

} // namespace

Verdict judge(const Question& question, Runner run) {
  Verdict verdict;
  bool ranAny = false;
  for (const auto [index, launch] : llvm::enumerate(question.launches)) {
    const Scenarios scenarios(launch);
    const std::optional<Scenario> scenario = scenarios.first();
    if (!scenario) {
      verdict.reason = "no sizes were found with which its launch can start";
      continue;
    }
    ranAny = true;
    judgeLaunch(question, index, launch, scenarios, *scenario, run, verdict);
    if (const std::optional<Launch> halved = withHalfTile(launch, *scenario))
      if (const Scenarios smaller(*halved); const std::optional<Scenario> first = smaller.first())
        judgeLaunch(question, index, *halved, smaller, *first, run, verdict);
  }
  if (ranAny)
    verdict.verified = verdict.reason.empty() ? gpu::Verified::Run : gpu::Verified::Partly;
  return verdict;
}

} // namespace gpuls::runs
