#include "analysis/hip/unknown_target.h"

namespace gpuls::hip {
namespace {

/// The stand-in takes the place of NVIDIA's targets, to which these do not apply.
constexpr llvm::StringLiteral rulesForAmd[] = {
    "lane-mask-truncated",      "full-mask-32-lanes", "lane-shift-overflow",
    "shuffle-assumes-32-lanes", "narrow-sync-mask",   "warp-size-not-constant",
    "wavefront-size-macro",     "inline-ptx",         "cuda-arch-guard"};

/// The code's own test of a processor's macros or lanes.
bool isAssertion(const Diagnostic& finding, FileStore& files) {
  if (finding.severity != Severity::Error || !finding.location.valid())
    return false;
  if (finding.message.starts_with("static assertion failed"))
    return true;
  const auto file = files.read(finding.location.file);
  if (!file)
    return false;
  const Span span = (*file)->lineSpan((*file)->lineOf(finding.location.span.begin));
  llvm::StringRef line = (*file)->text().slice(span.begin, span.end).ltrim();
  return line.consume_front("#") && line.ltrim().starts_with("error");
}

} // namespace

void dropWhatNeedsKnownTarget(PassFindings& findings, FileStore& files) {
  const gpu::Target& target = *findings.pass.target;
  if (target.isKnown())
    return;
  const bool isStandIn = &target == &gpu::standInTarget();
  std::erase_if(findings.diagnostics, [&](const Diagnostic& finding) {
    return llvm::StringRef(finding.message).contains("target feature") ||
           (isStandIn ? llvm::is_contained(rulesForAmd, finding.code) : isAssertion(finding, files));
  });
  for (backend::HipKernel& kernel : llvm::make_second_range(findings.kernels)) {
    kernel.bitcode.clear();
    kernel.status = gpu::KernelStatus::Skipped;
    kernel.reason = gpu::whyUnknown(target);
  }
}

} // namespace gpuls::hip
