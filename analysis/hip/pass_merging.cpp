#include "analysis/hip/pass_merging.h"

#include "analysis/gpu/launch_rules.h"
#include "analysis/hip/parse/message_recorder.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::hip {
namespace {

void limitTo(Diagnostic& finding, gpu::TargetList targets) {
  for (const gpu::Target* target : targets)
    finding.targets.push_back(target->name.str());
  if (!llvm::all_of(finding.targets,
                    [&](const std::string& name) { return llvm::StringRef(finding.message).contains(name); }))
    finding.message += " (on " + llvm::join(finding.targets, ", ") + ")";
}

class Merger {
public:
  explicit Merger(size_t targetCount) : targetCount_(targetCount) {}

  /// No targets stand for all of them.
  void add(const Diagnostic& finding, gpu::TargetList targets) {
    Diagnostic& merged =
        findings_.try_emplace({startOf(finding.location), finding.code, finding.severity, finding.targets}, finding)
            .first->second;
    if (!finding.targets.empty())
      return;
    std::vector<const gpu::Target*>& seenOn = seenOn_[&merged];
    if (targets.empty())
      everywhere_.insert(&merged);
    for (const gpu::Target* target : targets)
      if (!llvm::is_contained(seenOn, target))
        seenOn.push_back(target);
  }

  std::vector<Diagnostic> take() {
    for (auto& [finding, targets] : seenOn_) {
      if (everywhere_.contains(finding))
        continue;
      if (targets.size() < targetCount_)
        limitTo(*finding, targets);
      if (finding->code == clangRule.code && finding->severity == Severity::Error)
        finding->code = backend::devicePassError.code;
    }
    const auto all = llvm::make_second_range(findings_);
    return {all.begin(), all.end()};
  }

private:
  size_t targetCount_;
  std::map<std::tuple<Location, std::string, Severity, std::vector<std::string>>, Diagnostic> findings_;
  llvm::DenseMap<Diagnostic*, std::vector<const gpu::Target*>> seenOn_;
  llvm::DenseSet<Diagnostic*> everywhere_;
};

/// Targets on which the kernel's limits are the same share a finding.
void checkLaunch(const KeyedLaunch& site, llvm::MutableArrayRef<PassFindings> passes, Merger& merger) {
  using Limits = std::tuple<std::optional<int64_t>, uint64_t, bool>;
  std::map<Limits, std::pair<const gpu::Kernel*, std::vector<const gpu::Target*>>> groups;
  for (PassFindings& pass : passes) {
    const auto found = pass.kernels.find(site.kernelKey);
    if (found != pass.kernels.end())
      found->second.launches.push_back(site.launch);
    if (!pass.pass.device || !pass.trusted)
      continue;
    const gpu::Kernel& kernel = found == pass.kernels.end() ? site.declared : found->second.source;
    auto& [representative, targets] =
        groups[{kernel.launchBound, kernel.staticSharedBytes(), kernel.dynamicShared.has_value()}];
    representative = &kernel;
    targets.push_back(pass.pass.target);
  }
  for (const auto& [kernel, targets] : llvm::make_second_range(groups))
    for (Diagnostic& finding : gpu::checkLaunch(site.launch, *kernel, targets)) {
      if (finding.code == gpu::gridSizeLimit.code)
        finding.fix(Safety::Unsafe, "Round the division up", site.roundUp);
      if (finding.code == gpu::launchBoundsExceeded.code && site.boundArgument.valid()) {
        const std::string threads = std::to_string(*site.launch.block.count());
        finding.fix(Safety::Unsafe, "Instantiate it for " + threads + " threads", {{site.boundArgument, threads}});
      }
      merger.add(finding, targets);
    }
}

} // namespace

backend::HipReading mergePasses(std::vector<PassFindings> all) {
  Merger merger(llvm::count_if(all, [](const PassFindings& each) { return each.trusted && each.pass.device; }));
  for (const PassFindings& each : all)
    if (each.trusted)
      for (const Diagnostic& finding : each.diagnostics)
        merger.add(finding, each.pass.device ? gpu::TargetList(each.pass.target) : gpu::TargetList());
  PassFindings& host = *llvm::find_if(all, std::mem_fn(&PassFindings::trusted));
  for (const KeyedLaunch& site : host.launches)
    checkLaunch(site, all, merger);

  backend::HipReading reading{.diagnostics = merger.take(), .cFunctions = std::move(host.cFunctions)};
  for (PassFindings& each : all) {
    reading.includedNames.merge(each.includedNames);
    for (backend::HipKernel& kernel : llvm::make_second_range(each.kernels))
      reading.kernels.push_back(std::move(kernel));
    reading.missingHeaders.merge(each.missingHeaders);
  }
  return reading;
}

} // namespace gpuls::hip
