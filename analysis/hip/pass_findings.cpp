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
  if (!pass.device || pass.target->isNvidia()) {
    checkHostMemory(context);
    checkByteCounts(context);
    checkHostData(context);
  }
  if (!pass.target->isNvidia()) {
    checkConstantWaveSize(context);
    checkSyncMasks(context);
    checkRemovedNames(context);
  }
  checkPlatformMacros(context);
}

void forgetUnknownValues(gpu::Launch& launch, const Unknowns& unknowns) {
  for (gpu::Shape* shape : {&launch.grid, &launch.block})
    if (unknowns.mayMisleadAboutValue(shape->location))
      shape->extents = {};
  if (unknowns.mayMisleadAboutValue(launch.dynamicBytesLocation))
    launch.dynamicBytes.reset();
}

std::vector<KeyedLaunch> keyedLaunches(Program& program, const Unknowns& unknowns) {
  std::vector<KeyedLaunch> launches;
  for (LaunchSite& site : findLaunches(program)) {
    forgetUnknownValues(site.launch, unknowns);
    KeyedLaunch& keyed = launches.emplace_back(site.kernel ? kernelKey(*site.kernel, program) : "",
                                               std::move(site.launch), std::move(site.roundUp), site.boundArgument);
    if (site.kernel && !program.functions().contains(site.kernel) &&
        !unknowns.isUnknown(site.kernel->getNameAsString()))
      keyed.declared = describeKernel(*site.kernel, program);
  }
  return launches;
}

} // namespace

PassFindings examine(Tree& tree, const backend::HipRequest& request, FileStore& files) {
  PassFindings findings{tree.pass, !tree.pass.target->isNvidia() || !hasErrors(tree)};
  {
    Program program(tree);
    Unknowns unknowns(program);
    RuleContext context{program, request, unknowns};
    // After a fatal error, what is left of the tree misleads.
    if (!tree.log.stopped()) {
      runRules(context);
      std::erase_if(context.findings, [&](const Diagnostic& each) { return unknowns.mayMislead(each.location); });
      findings.launches = keyedLaunches(program, unknowns);
    }
    if (!tree.pass.target->isNvidia())
      reportClangMessages(context);
    if (tree.pass.device)
      findings.kernels = prepareKernels(tree, context, files);
    findings.diagnostics = std::move(context.findings);
    findings.cFunctions = findCFunctions(tree, request.hasCompileCommand);
    for (backend::CFunction& function : findings.cFunctions.all)
      function.hasSignature &= !unknowns.isUnknown(function.name);
  }
  for (const ClangMessage& message : tree.log.messages)
    if (message.kind == ClangMessage::Kind::MissingHeader && message.systemHeader.empty())
      findings.missingHeaders.insert(message.subject);
  findings.includedNames = tree.log.includedNames;
  return findings;
}

} // namespace gpuls::hip
