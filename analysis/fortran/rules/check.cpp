#include "analysis/fortran/rules/check.h"

#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/host_data.h"
#include "analysis/fortran/rules/directives/directives.h"
#include "analysis/fortran/rules/language/calls/calls.h"
#include "analysis/fortran/rules/language/declarations/declarations.h"
#include "analysis/fortran/rules/language/expressions/expressions.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/names.h"
#include "analysis/fortran/rules/language/statements/statements.h"
#include "analysis/fortran/rules/libraries/libraries.h"
#include "analysis/fortran/source/source_findings.h"

#include <llvm/ADT/DenseSet.h>

namespace gpuls::fortran {
namespace {

void checkAction(RuleContext& context, const Action& action) {
  forEachCall(action, [&](const Value& call) {
    if (!checkCallee(context, action, call))
      return;
    if (call.call->resolution == Resolution::Intrinsic || call.call->resolution == Resolution::Implicit)
      checkUncheckedCall(context, action, *call.call);
    else
      checkArguments(context, action, *call.call,
                     [&](const Argument& argument) { checkArgumentMemory(context, action, *call.call, argument); });
  });
  if (runsOnDevice(spaceOf(action))) {
    checkDeviceStatement(context, action);
    checkDeviceData(context, action);
  }
  if (action.syntax->error)
    return;
  switch (action.kind) {
  case StatementKind::Assignment: return checkTransfer(context, action);
  case StatementKind::PointerAssignment: return checkPointerTarget(context, action);
  case StatementKind::Call: return checkLaunchParameters(context, action);
  case StatementKind::CufKernel: checkLaunchParameters(context, action); return checkCufLoop(context, action);
  case StatementKind::Allocate: return checkAllocation(context, action);
  case StatementKind::Read:
  case StatementKind::Write:
  case StatementKind::Print:
  case StatementKind::FileOperation: return checkIo(context, action);
  default: return;
  }
}

void checkSymbols(RuleContext& context, const Facts& facts) {
  for (const Fault& fault : facts.faults)
    checkNames(context, fault);
  for (const Scope& scope : facts.scopes) {
    checkTypeCycles(context, scope);
    if (scope.isProcedure())
      checkProcedureAttributes(context, scope);
    for (const Symbol* symbol : scope.declared)
      checkDataAttributes(context, *symbol);
  }
}

/// What rests on a declaration in one of several equally likely modules may not hold for the one that is meant.
void dropFindingsOnTiedModules(const FileAnalysis& analysis, std::vector<Diagnostic>& findings) {
  if (llvm::all_of(findings, [](const Diagnostic& finding) { return finding.related.empty(); }))
    return;
  llvm::DenseSet<const Unit*> modules;
  for (const UnitPtr& unit : analysis.units)
    modules.insert_range(unit->tiedModules);
  llvm::DenseSet<FileId> tied;
  for (const Unit* module : modules)
    if (const ParsedFilePtr tree = module->syntax())
      for (const SourceFilePtr& text : tree->source->files)
        tied.insert(text->id());
  tied.erase(analysis.file);
  std::erase_if(findings, [&](const Diagnostic& finding) {
    return llvm::any_of(finding.related,
                        [&](const RelatedLocation& related) { return tied.contains(related.location.file); });
  });
}

void checkSymbolsAndActions(RuleContext& context) {
  for (const Facts* facts : context.analysis.allFacts())
    checkSymbols(context, *facts);
  for (const Body& body : context.analysis.bodies)
    for (const Action* action : body.all)
      checkAction(context, *action);
}

void checkKernelsAndLaunches(RuleContext& context) {
  if (context.file.cuda) {
    for (const Body& body : context.analysis.bodies) {
      checkLaunchShapes(context, body);
      if (runsOnDevice(body.scope->space))
        checkThreadIndices(context, body);
    }
    checkBarriers(context);
  }
  for (const Body& body : context.analysis.bodies)
    checkHostReads(context, body);
}

void runRules(RuleContext& context, const Cancellation& cancellation) {
  checkSyntax(context);
  if (context.analysis.lacksContext)
    return;
  for (const auto family :
       {checkSymbolsAndActions, checkMisspellings, checkUseAndImport, checkDeclarations, checkStatements,
        checkExpressions, checkCalls, checkLibraryCalls, checkDirectives, checkKernelsAndLaunches})
    if (!cancellation.cancelled())
      family(context);
  if (!cancellation.cancelled())
    checkHostData(context, cancellation);
}

std::vector<Diagnostic> findingsWithinTime(const FileAnalysis& analysis, FileFlow& flow,
                                           const Cancellation& cancellation, std::chrono::seconds timeLimit) {
  RuleContext context(analysis, flow, timeLimit);
  try {
    runRules(context, cancellation);
    return context.finish();
  } catch (const RuleContext::OutOfTime&) {
    std::vector<Diagnostic> findings = context.finish();
    findings.emplace_back(source_rules::sourceLimit, Location{analysis.file, {}},
                          "its findings take more than " + std::to_string(timeLimit.count()) +
                              " s to work out; the rest of the file is not checked");
    return findings;
  }
}

} // namespace

CheckResult check(const FileAnalysis& analysis, SummaryStore& summaries, const Cancellation& cancellation,
                  std::chrono::seconds timeLimit) {
  FileFlow flow(analysis, summaries);
  std::vector<Diagnostic> findings = findingsWithinTime(analysis, flow, cancellation, timeLimit);
  if (analysis.lacksContext)
    return {std::move(findings)};
  if (analysis.file != analysis.syntax->mainFile().id())
    std::erase_if(findings, [&](const Diagnostic& finding) { return finding.location.file != analysis.file; });
  dropFindingsOnTiedModules(analysis, findings);
  // A declaration's type is read for each of its names, and a macro may repeat its argument.
  const auto key = [](const Diagnostic& finding) { return std::tie(finding.location, finding.code, finding.message); };
  llvm::sort(findings, [&](const Diagnostic& left, const Diagnostic& right) { return key(left) < key(right); });
  findings.erase(
      llvm::unique(findings, [&](const Diagnostic& left, const Diagnostic& right) { return key(left) == key(right); }),
      findings.end());
  return {std::move(findings), flow.basis()};
}

} // namespace gpuls::fortran
