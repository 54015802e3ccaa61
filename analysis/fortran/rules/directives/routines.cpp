#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

constexpr Rule missingRoutine{"missing-routine", Severity::Error};
constexpr Rule missingDeclare{"missing-declare", Severity::Warning};

/// A new line after the procedure's last declaration.
Edits declareInProcedure(const Symbol& procedure, Dialect dialect) {
  const Scope& scope = *procedure.scope;
  const ParsedFilePtr file = scope.unit->syntax();
  if (!file)
    return {};
  StatementIndex last = scope.begin;
  for (const StatementIndex index : file->children(scope.begin)) {
    const Statement& statement = *file->statements[index];
    if (statement.kind >= StatementKind::Assignment || statement.kind == StatementKind::Contains)
      break;
    if (statement.kind >= StatementKind::Use && statement.kind <= StatementKind::TypeDefinition)
      last = file->nesting.next[index] - 1;
  }
  const StatementEditor editor(*file, last);
  const bool endsItsLine = last == scope.begin || editor.wholeLines().valid();
  const std::string line = editor.cased(dialect == Dialect::OpenAcc ? "!$acc routine seq" : "!$omp declare target");
  return endsItsLine && !file->source->statements[last].conditional ? editor.insertAfter({line}) : Edits();
}

/// Gang is the widest.
int widthOf(Name level) { return level == "gang" ? 3 : level == "worker" ? 2 : level == "vector" ? 1 : 0; }

class RoutineCheck {
public:
  RoutineCheck(RuleContext& context, const FileRegions& regions, const Region& region)
      : context_(context), regions_(regions), region_(region) {}

  void check(const Action& action, const Call& call) {
    const Symbol* body = bodyCalled(call);
    if (!body || body->space != Space::Host || body->has(Attribute::Bind) || !seen_.insert(body).second)
      return;
    const auto declarationOf = [&](const Symbol* symbol) {
      return symbol ? directiveOn(*symbol, region_.dialect(), *action.scope, context_.analysis) : DeclaredByDirective();
    };
    const DeclaredByDirective declared = declarationOf(body);
    if (declared.form)
      return checkLevel(action, call, *body, declared);
    const DeclaredByDirective named = declarationOf(call.named);
    // nvfortran takes the directive of either dialect.
    if (!body->offloaded && !declared.uncertain && !named.form && !named.uncertain &&
        !action.scope->offloads(call.name.name))
      reportMissing(action, call, *body);
  }

private:
  void reportMissing(const Action& action, const Call& call, const Symbol& body) {
    // Since OpenMP 5.0 and OpenACC 3.3, a compiler is to make device code of what it has in the same file.
    const bool isInSameFile = body.unit().file == action.scope->unit->file;
    if (isInSameFile && !region_.isOpenAcc())
      return;
    const std::string needed = region_.isOpenAcc() ? "'!$acc routine'" : "'!$omp declare target'";
    Diagnostic& finding = context_.report(missingRoutine, action, call.name.span,
                                          inQuotes(body) + " is called on the device, but has no " + needed);
    if (isInSameFile) {
      finding.severity = Severity::Warning;
      finding.message += "; only some compilers infer that";
    }
    noteDeclaration(finding, body, "is defined here");
    if (call.procedure == &body)
      finding.fix(Safety::Unsafe, "Add " + needed + " to " + inQuotes(body),
                  declareInProcedure(body, region_.dialect()));
  }

  /// A routine cannot share out a level that the loops around its call have taken.
  void checkLevel(const Action& action, const Call& call, const Symbol& body, const DeclaredByDirective& declared) {
    if (!region_.isOpenAcc() || !region_.has("parallel"))
      return;
    for (const Region* loop = regions_.around(action.index, Dialect::OpenAcc); loop; loop = loop->parent) {
      const Name taken = loop->levels.vector ? Name::of("vector") : loop->levels.worker ? Name::of("worker") : Name();
      if (taken && widthOf(declared.clause) >= widthOf(taken)) {
        context_
            .report(misplacedDirective, action, call.name.span,
                    inQuotes(body) + " is a " + declared.clause.str() + " routine, which a " + taken.str() +
                        " loop cannot call")
            .note(context_.file.locate(loop->index), "the loop takes that level here")
            .note(declared.place, "the routine is declared here");
        return;
      }
    }
  }

  RuleContext& context_;
  const FileRegions& regions_;
  const Region& region_;
  llvm::DenseSet<const Symbol*> seen_;
};

/// A compute region copies a module's variable by itself, but a routine needs one that is linked into the device's
/// code.
void checkModuleData(RuleContext& context, const Region& routine) {
  if (!routine.isOpenAcc() || context.analysis.settings.memory == MemoryMode::Unified ||
      routine.scope->space != Space::Host)
    return;
  for (const auto& [variable, accesses] : accessesIn(routine.body->all)) {
    if (variable->kind != SymbolKind::Variable || !variable->owner->isModule() || variable->memory != Memory::Host ||
        variable->isBuiltin() || variable->doubtful || variable->offloaded || variable->has(Attribute::Common))
      continue;
    const DeclaredByDirective declared = directiveOn(*variable, Dialect::OpenAcc, *routine.scope, context.analysis);
    if (declared.form || declared.uncertain)
      continue;
    const Access& first = accesses.front();
    Diagnostic& finding = context.report(missingDeclare, *first.action, first.designator->root().span,
                                         "the module variable " + inQuotes(*variable) +
                                             " is used in a device routine, but no '!$acc declare' lists it");
    noteDeclaration(finding, *variable).note(context.file.locate(routine.index), "this makes it a device routine");
  }
}

} // namespace

void checkRoutines(RuleContext& context, const FileRegions& regions) {
  for (const Region* region : regions.all()) {
    const bool isRoutine = appliesToOwnProcedure(*region->syntax) && region->body && region->scope->isProcedure();
    if ((!region->form().computes() && !isRoutine) || region->inDoubt() || (isRoutine && region->find("bind")))
      continue;
    if (isRoutine)
      checkModuleData(context, *region);
    RoutineCheck check(context, regions, *region);
    for (const Action* action : isRoutine ? llvm::ArrayRef(region->body->all) : region->actions)
      forEachCall(*action, [&](const Value& call) { check.check(*action, *call.call); });
  }
}

} // namespace gpuls::fortran
