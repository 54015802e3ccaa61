#include "analysis/fortran/launch/trial.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/launch/launch_builder.h"
#include "analysis/fortran/launch/sites.h"
#include "analysis/runs/scenarios.h"

namespace gpuls::fortran {
namespace {

using namespace launching;

/// Each is a run.
constexpr size_t mostLaunches = 6;
constexpr size_t mostLaunchesRead = 32;
constexpr size_t mostCallers = 3;

/// Two launches with the same numbers would show the same. Empty if no numbers reach the launch.
std::vector<int64_t> numbersOf(const runs::Launch& launch) {
  const std::optional<runs::Scenario> scenario = runs::Scenarios(launch).first();
  if (!scenario)
    return {};
  std::vector<int64_t> numbers;
  const auto add = [&](std::optional<runs::Term> term) {
    numbers.push_back(term ? scenario->values[*term].number.value_or(0) : -1);
  };
  const auto addDatum = [&](const runs::Datum& datum) {
    add(datum.kind == runs::Datum::Kind::Integer ? std::optional(datum.term) : std::nullopt);
    numbers.push_back(datum.buffer);
  };
  llvm::for_each(llvm::concat<const runs::Term>(launch.grid, launch.block), add);
  add(launch.dynamicBytes);
  llvm::for_each(launch.parameters, addDatum);
  for (const runs::Buffer& buffer : launch.buffers) {
    add(buffer.bytes);
    for (const runs::Buffer::Field& field : buffer.fields)
      addDatum(field.datum);
  }
  return numbers;
}

} // namespace

Trial TrialMaker::make(const KernelSite& site, const gpu::Kernel& kernel) {
  Trial trial{site, sliceKernel(site, bodies_, SliceForm::Marked), {.kernel = kernel}};
  if (!trial.slice.obstacle.empty())
    return trial;
  trial.subject.question.symbol = trial.slice.symbol;
  addSites(trial.slice, trial.subject);
  addLaunches(trial);
  if (trial.subject.question.launches.empty())
    trial.slice.obstacle = "no sizes were found with which it is reached and has any iterations";
  return trial;
}

void TrialMaker::addLaunches(Trial& trial) {
  runs::Subject& subject = trial.subject;
  std::vector<runs::Launch>& launches = subject.question.launches;
  std::set<std::vector<int64_t>> seen{{}};
  const auto take = [&](BuiltLaunch& built, Location place) {
    if (!built.launch || !seen.insert(numbersOf(*built.launch)).second)
      return false;
    launches.push_back(std::move(*built.launch));
    subject.launchPlaces.push_back(place);
    subject.loopVariables = std::move(built.loopVariables);
    return true;
  };
  LaunchBuilder builder(code_, changes_, trial.site, trial.slice);
  if (trial.site.loop) {
    for (size_t variant = 0; variant < mostLaunches; ++variant)
      if (BuiltLaunch built = builder.iterations(variant);
          take(built, subject.kernel.location) || !built.hasFurtherVariant)
        break;
    return;
  }
  // Each launch gets its turn before any has a second caller.
  std::vector<CallSite> sites = code_.callsOf({trial.site.analysis, trial.site.body}).sites;
  std::erase_if(sites,
                [](const CallSite& site) { return !isLaunch(*site.action) || site.action->controls.size() < 2; });
  sites.resize(std::min(sites.size(), mostLaunchesRead));
  for (size_t variant = 0; variant < mostCallers; ++variant)
    std::erase_if(sites, [&](const CallSite& site) {
      BuiltLaunch built = launches.size() < mostLaunches ? builder.written(site, variant) : BuiltLaunch();
      const Span chevrons = site.action->syntax->as<Executable>()->chevrons;
      if (take(built, site.caller.analysis->syntax->locate(site.action->index, chevrons)))
        trial.launches.push_back(site);
      return !built.hasFurtherVariant;
    });
  if (BuiltLaunch built = launches.empty() ? builder.implied() : BuiltLaunch(); built.launch)
    take(built, {});
}

} // namespace gpuls::fortran
