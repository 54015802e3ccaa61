#include "analysis/hip/pass_findings.h"

#include "analysis/hip/facts/c_functions.h"
#include "analysis/hip/facts/launches.h"
#include "analysis/hip/kernels.h"

namespace gpuls::hip {
namespace {

bool hasErrors(const Tree& tree) {
  return llvm::any_of(tree.log.messages, [](const ClangMessage& message) {
    return message.diagnostic.severity == Severity::Error && !isInNvidiaWrappers(message);
  });
}

void runRules(RuleContext& context) {
  const Pass pass = context.program.tree.pass;
  if (pass.device)
    checkBarriers(context);
  if (pass.device && !pass.target->isNvidia()) {
    checkWaveSize(context);
    checkInlinePtx(context);
    checkCudaArchGuards(context);
  }
  // An NVIDIA target has no host pass of its own.
  if (!pass.device || pass.target->isNvidia())
    checkHostMemory(context);
  checkPlatformMacros(context);
}

std::vector<KeyedLaunch> keyedLaunches(Program& program) {
  std::vector<KeyedLaunch> launches;
  for (LaunchSite& site : findLaunches(program)) {
    KeyedLaunch& keyed = launches.emplace_back(site.kernel ? kernelKey(*site.kernel, program) : "",
                                               std::move(site.launch), std::move(site.roundUp));
    if (site.kernel && !program.functions().contains(site.kernel))
      keyed.declared = describeKernel(*site.kernel, program);
  }
  return launches;
}

} // namespace

PassFindings examine(Tree& tree, const backend::HipRequest& request, FileStore& files) {
  PassFindings findings{tree.pass, !tree.pass.target->isNvidia() || !hasErrors(tree)};
  {
    Program program(tree);
    RuleContext context{program, request};
    // After a missing header, what is left of the tree misleads.
    if (!tree.log.stopped()) {
      runRules(context);
      findings.launches = keyedLaunches(program);
    }
    if (!tree.pass.target->isNvidia())
      reportClangMessages(context);
    if (tree.pass.device)
      findings.kernels = prepareKernels(tree, context, files);
    findings.diagnostics = std::move(context.findings);
  }
  for (const ClangMessage& message : tree.log.messages)
    if (message.kind == ClangMessage::Kind::MissingHeader && message.systemHeader.empty())
      findings.missingHeader = message.subject;
  findings.includedNames = tree.log.includedNames;
  findings.cFunctions = findCFunctions(tree, request.hasCompileCommand);
  return findings;
}

} // namespace gpuls::hip
