#include "analysis/fortran/rules/cuda/host_data.h"

#include "analysis/fortran/host/file_hosts.h"

namespace gpuls::fortran {
namespace {

/// Another rule has it: that on managed reads what a launch of the body itself leads to, and those on subscripts the
/// sections of an assignment.
bool isReportedElsewhere(const ParsedFile& file, const host::Finding& finding) {
  if (finding.fault == host::Fault::ManagedReadTooEarly) {
    const auto* call = std::get_if<host::Call>(&finding.cause->what);
    return call && call->launch && std::holds_alternative<host::Access>(finding.event->what);
  }
  const bool isAssignment = finding.event->location == file.locate(finding.event->origin) &&
                            std::holds_alternative<host::Copy>(finding.event->what);
  return finding.fault == host::Fault::Overrun &&
         (isAssignment || std::holds_alternative<host::Launch>(finding.event->what)) &&
         (isAssignment || file.statements[finding.event->origin]->kind == StatementKind::CufKernel);
}

std::set<Location> errorsOf(const RuleContext& context) {
  std::set<Location> errors;
  for (const Diagnostic& finding : context.findings())
    if (finding.severity == Severity::Error)
      errors.insert(finding.location);
  return errors;
}

/// What a statement with an error is meant to do with its data is not known.
bool holdsAny(const ParsedFile& file, const Body& body, const std::set<Location>& errors) {
  return !errors.empty() && llvm::any_of(body.all, [&](const Action* action) {
    const Location extent = file.source->statements[action->index].extent;
    const auto next = errors.lower_bound({extent.file, {extent.span.begin, 0}});
    return next != errors.end() && next->file == extent.file && next->span.begin <= extent.span.end;
  });
}

} // namespace

void checkHostData(RuleContext& context, const Cancellation& cancellation) {
  FileHosts hosts(context.analysis, &context.flow);
  const std::set<Location> errors = errorsOf(context);
  for (const Body& body : context.analysis.bodies) {
    if (cancellation.cancelled() || holdsAny(context.file, body, errors))
      continue;
    checkLoopSubscripts(context, body);
    hosts.check(body, [&](host::Finding& finding, const host::Procedure& procedure) {
      if (isReportedElsewhere(context.file, finding))
        return;
      if (finding.fault == host::Fault::ManagedReadTooEarly)
        finding.diagnostic.code = readBeforeSync.code;
      if (context.worthSuggesting())
        offerHostDataFixes(context, body, procedure, finding);
      const Location extent = context.file.source->statements[finding.event->origin].extent;
      const bool isInStatement = extent.span.contains(finding.diagnostic.location.span);
      context.add(std::move(finding.diagnostic), isInStatement ? finding.event->origin : noStatement);
    });
  }
}

} // namespace gpuls::fortran
