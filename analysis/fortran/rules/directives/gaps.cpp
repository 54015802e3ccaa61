#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// A file that is included ahead of a declaration, as `mpif.h` is, can hold no region.
bool isAheadOfDeclaration(const ParsedFile& file, StatementIndex include) {
  const auto rest = llvm::ArrayRef(file.statements).drop_front(include).drop_while([](const Statement* each) {
    return each->kind == Kind::MissingInclude || each->kind == Kind::Ignored;
  });
  return !rest.empty() && rest.front()->kind >= Kind::Use && rest.front()->kind <= Kind::TypeDefinition;
}

} // namespace

bool hasGaps(const RuleContext& context, const Scope& unit, Dialect dialect) {
  const ParsedFile& file = context.file;
  for (StatementIndex index = unit.begin; index < unit.end; ++index) {
    const Statement& statement = *file.statements[index];
    const OffloadDirective* directive = offloadDirectiveOf(statement);
    const auto isUnknown = [&](const OffloadClause& clause) { return !clause.form && !directive->isOwnList(clause); };
    if (directive ? directive->dialect == dialect && (!directive->form || llvm::any_of(directive->clauses, isUnknown) ||
                                                      file.source->statements[index].damaged)
                  : statement.error || (statement.kind == Kind::MissingInclude && !isAheadOfDeclaration(file, index)))
      return true;
  }
  return file.lacksMacros || llvm::any_of(file.nesting.faults, [&](const NestingFault& fault) {
           return unit.begin <= fault.statement && fault.statement < unit.end;
         });
}

} // namespace gpuls::fortran
