#include "analysis/gpu/figure_rules.h"

#include "analysis/gpu/occupancy.h"
#include "analysis/gpu/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuls::gpu {
namespace {

using llvm::formatv;
using Finding = std::optional<Diagnostic>;

constexpr uint64_t largeArrayBytes = 256;
/// Maths and printing take some local memory of their own, so it takes more to blame an array that is not in sight.
constexpr uint64_t largeFrameBytes = 1024;
constexpr double lowFraction = 0.5;

/// One kernel on one target.
class FigureCheck {
public:
  FigureCheck(const Kernel& kernel, const KernelReport& report, const Target& target)
      : kernel_(kernel), report_(report), target_(target), resources_(*report.resources),
        subject_(kernel.kind == KernelKind::Loop ? "this loop" : "'" + kernel.name + "'") {}

  Finding spill() const {
    if (resources_.spillBytes == 0)
      return std::nullopt;
    Diagnostic finding(registerSpill, kernel_.location,
                       formatv("{0} spills {1} bytes from its {2} registers to local memory on {{targets}", subject_,
                               resources_.spillBytes, resources_.registers));
    finding.note(kernel_.launchBoundLocation, "these launch bounds cap its registers");
    // Without bounds, AMD's compiler leaves room for the largest block.
    if (const int64_t threads = largestBlock(); !target_.isNvidia() && threads > 0 && threads <= maxBlockThreads / 2)
      offerBound(finding, threads);
    return finding;
  }

  Finding localArray() const {
    const uint64_t bytes = resources_.localBytes - std::min(resources_.localBytes, resources_.spillBytes);
    const auto largest = std::ranges::max_element(kernel_.localArrays, {}, &Variable::bytes);
    if (largest != kernel_.localArrays.end() && largest->bytes >= largeArrayBytes && bytes >= largest->bytes)
      return Diagnostic(largeLocalArray, largest->location,
                        formatv("each thread keeps the {0} bytes of '{1}' in local memory on {{targets}, which is as "
                                "slow as global memory",
                                largest->bytes, largest->name));
    if (bytes < largeFrameBytes)
      return std::nullopt;
    return Diagnostic(largeLocalArray, kernel_.location,
                      formatv("each thread of {0} keeps {1} bytes in local memory on {{targets}, which is as slow as "
                              "global memory",
                              subject_, bytes));
  }

  Finding occupancyNote() const {
    const OccupancySummary summary = *summariseOccupancy(report_);
    const Occupancy& now = summary.headline.occupancy;
    const bool isResource = now.limitedBy == Limiter::Registers || now.limitedBy == Limiter::SharedMemory;
    // More than the static limit is had only by asking the runtime for it, so the trade was made on purpose.
    const bool isChosen =
        now.limitedBy == Limiter::SharedMemory && summary.headline.dynamicBytes > target_.maxStaticSharedBytes;
    if (now.blocks == 0 || now.fraction >= lowFraction || !isResource || isChosen)
      return std::nullopt;
    Diagnostic finding(lowOccupancy, kernel_.location,
                       formatv("{0} reaches {1} occupancy at {2} threads a block on {{targets}, limited by {3}{4}",
                               subject_, percent(now.fraction), now.blockSize, describe(now.limitedBy),
                               summary.advice.empty() ? "" : "; " + summary.advice));
    return finding.note(summary.headline.location, "it is launched with that block here");
  }

  Finding unlaunchable(const Launch& launch) const {
    const int64_t threads = launch.block.count().value_or(0);
    if (threads == 0 || threads > kernel_.launchBound.value_or(maxBlockThreads) || threads > maxBlockThreads)
      return std::nullopt;
    const Resources registersAlone{.registers = resources_.registers};
    if (occupancy(target_, registersAlone, threads).blocks > 0)
      return std::nullopt;
    unsigned most = maxBlockThreads;
    while (most > target_.lanes && occupancy(target_, registersAlone, most).blocks == 0)
      most -= target_.lanes;
    Diagnostic finding(blockRegisterLimit, launch.block.location.valid() ? launch.block.location : launch.location,
                       formatv("a block of {0} threads cannot be launched on {{targets}: {1} takes {2} registers, "
                               "which leaves room for {3} threads",
                               threads, subject_, resources_.registers, most));
    if (report_.standIn) {
      finding.severity = Severity::Warning;
      finding.message += " (by LLVM's count; your compiler's may differ)";
    }
    finding.note(kernel_.location, "the kernel is here");
    offerBound(finding, std::min<int64_t>(std::max(threads, largestBlock()), maxBlockThreads));
    return finding;
  }

private:
  /// 0 unless every launch's block is known.
  int64_t largestBlock() const {
    int64_t largest = 0;
    for (const Launch& launch : report_.launches) {
      if (!launch.block.count())
        return 0;
      largest = std::max(largest, *launch.block.count());
    }
    return largest;
  }

  void offerBound(Diagnostic& finding, int64_t threads) const {
    if (kernel_.launchBound || !kernel_.launchBoundInsertion.valid())
      return;
    const std::string bound = formatv("{0}({1})", kernel_.launchBoundKeyword, threads);
    finding.fix(Safety::Unsafe, "Add " + bound, {{kernel_.launchBoundInsertion, bound + " "}});
  }

  const Kernel& kernel_;
  const KernelReport& report_;
  const Target& target_;
  const Resources& resources_;
  std::string subject_;
};

} // namespace

std::vector<Diagnostic> checkFigures(const Kernel& kernel, llvm::ArrayRef<KernelReport> reports) {
  std::vector<const Target*> targets;
  const KernelReport* compiled = nullptr;
  for (const KernelReport& report : reports)
    if (report.resources) {
      targets.push_back(report.limits());
      compiled = &report;
    }
  std::vector<Diagnostic> findings;
  const auto apply = [&](auto check, const auto&... arguments) {
    reportPerTarget(targets, findings, [&](const Target& target) {
      const KernelReport& report = *std::ranges::find(reports, target.name, &KernelReport::target);
      return std::invoke(check, FigureCheck(kernel, report, target), arguments...);
    });
  };
  apply(&FigureCheck::spill);
  apply(&FigureCheck::localArray);
  apply(&FigureCheck::occupancyNote);
  // The compiler of a loop knows its block, and makes the registers fit.
  if (compiled && kernel.kind == KernelKind::Kernel)
    for (const Launch& launch : compiled->launches)
      apply(&FigureCheck::unlaunchable, launch);
  return findings;
}

std::vector<Diagnostic> checkConstantMemory(llvm::StringRef owner, llvm::ArrayRef<Variable> variables,
                                            TargetList targets) {
  std::vector<Diagnostic> findings;
  reportPerTarget(targets, findings, [&](const Target& target) -> Finding {
    const Variable* crossing = nullptr;
    uint64_t sum = 0;
    for (const Variable& variable : variables)
      if (sum += variable.bytes; !crossing && sum > target.maxConstantBytes())
        crossing = &variable;
    if (!crossing || target.maxConstantBytes() == 0)
      return std::nullopt;
    return Diagnostic(constantMemoryLimit, crossing->location,
                      formatv("{0} has {1} bytes of constant memory; the limit on {{targets} is {2}", owner, sum,
                              target.maxConstantBytes()));
  });
  return findings;
}

std::vector<Diagnostic> checkParameterBytes(const Kernel& kernel, uint64_t bytes, TargetList targets) {
  std::vector<Diagnostic> findings;
  reportPerTarget(targets, findings, [&](const Target& target) -> Finding {
    if (target.maxParameterBytes() == 0 || bytes <= target.maxParameterBytes())
      return std::nullopt;
    return Diagnostic(parameterSizeLimit, kernel.location,
                      formatv("the parameters of '{0}' take {1} bytes; the limit on {{targets} is {2}. Pass the large "
                              "ones in device memory",
                              kernel.name, bytes, target.maxParameterBytes()));
  });
  return findings;
}

} // namespace gpuls::gpu
