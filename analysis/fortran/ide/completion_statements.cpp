#include "analysis/fortran/ide/completion_statements.h"

namespace gpuls::fortran {
namespace {

constexpr Statements executable = Statements::Construct | Statements::Action;
constexpr Statements outsideUnits = Statements::Unit | Statements::Procedure | Statements::Kernel;

bool declares(const Statement& statement) {
  return statement.kind >= StatementKind::Use && statement.kind <= StatementKind::TypeDefinition;
}

bool executes(const Statement& statement) { return statement.kind >= StatementKind::Assignment; }

/// What is still open after a statement, outermost first.
llvm::SmallVector<StatementIndex> openAfter(const ParsedFile& file, StatementIndex index) {
  llvm::SmallVector<StatementIndex> openers = openersAround(file, index);
  if (file.statements[index]->opens != Construct::None)
    openers.push_back(index);
  else if (file.statements[index]->kind == StatementKind::End && !openers.empty())
    openers.pop_back();
  return openers;
}

/// `before` are the statements so far of a unit or a BLOCK.
Statements allowedInBody(const ParsedFile& file, Construct body, Children before) {
  const bool isModule = body == Construct::Module || body == Construct::Submodule;
  Statements allowed = Statements::Declaration;
  if (!isModule && body != Construct::BlockData)
    allowed |= executable;
  for (const StatementIndex index : before)
    if (file.statements[index]->kind == StatementKind::Contains)
      return isModule ? Statements::Procedure | Statements::Kernel : Statements::Procedure;
    else if (executes(*file.statements[index]))
      allowed &= ~Statements::Declaration;
  return allowed;
}

Statements allowedAfter(const ParsedFile& file, StatementIndex previous) {
  const llvm::SmallVector<StatementIndex> openers = openAfter(file, previous);
  if (openers.empty()) {
    const auto unit = llvm::find_if(file.nesting.units, [&](const UnitExtent& extent) {
      return !extent.hasHeader && extent.begin <= previous && previous < extent.end;
    });
    const bool hasEnded = unit == file.nesting.units.end() ||
                          (file.statements[previous]->kind == StatementKind::End && previous + 1 == unit->end);
    return hasEnded ? outsideUnits : allowedInBody(file, Construct::Program, {file.nesting, unit->begin, previous + 1});
  }
  const Construct inner = file.statements[openers.back()]->opens;
  if (isUnit(inner) || inner == Construct::Block)
    return allowedInBody(file, inner, {file.nesting, openers.back() + 1, previous + 1});
  return isExecutable(inner) ? executable : inner == Construct::Interface ? Statements::Procedure : Statements::None;
}

} // namespace

Statements statementsAllowedAt(const FileView& view, uint32_t offset) {
  const ParsedFile& file = view.syntax;
  const StatementIndex at = view.statementAt({view.analysis.file, {offset, offset}});
  const StatementIndex next = at == noStatement ? 0 : at + 1;
  const bool isBeingTyped = at != noStatement && view.extentOf(at).span.end > offset;
  const StatementIndex earlier = isBeingTyped ? at : next;
  const Statements allowed = earlier == 0 ? outsideUnits : allowedAfter(file, earlier - 1);
  return next < file.statements.size() && declares(*file.statements[next]) ? allowed & ~executable : allowed;
}

} // namespace gpuls::fortran
