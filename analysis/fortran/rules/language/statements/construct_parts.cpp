// What an executable construct, or an IF, WHERE or FORALL statement, may hold.

#include "analysis/fortran/rules/language/statements/families.h"
#include "analysis/fortran/syntax/branches.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// Null unless the construct is a SELECT.
const char* branchWordsOf(Kind select) {
  switch (select) {
  case Kind::SelectCase: return "CASE";
  case Kind::SelectType: return "TYPE IS or CLASS";
  case Kind::SelectRank: return "RANK";
  default: return nullptr;
  }
}

bool belongsTo(Kind branch, Kind select) {
  return branch == (select == Kind::SelectCase   ? Kind::Case
                    : select == Kind::SelectType ? Kind::TypeGuard
                                                 : Kind::RankCase);
}

/// Empty if it may stand there.
std::string whyOutOfPlace(const Action& construct, const Action& part, const Action* branch) {
  const Kind kind = part.kind;
  if (const char* words = branchWordsOf(construct.kind)) {
    if (startsBranch(kind) && !belongsTo(kind, construct.kind))
      return std::string("a branch of this SELECT starts with ") + words;
    if (!branch && !startsBranch(kind) && &part == construct.children.front())
      return std::string("nothing can stand between SELECT and its first ") + words;
  }
  if (branch && startsBranch(kind) && (branch->kind == Kind::Else || branch->kind == Kind::ElseWhere) &&
      branch->operands.empty())
    return "no branch can follow the one without a condition";
  const bool fitsWhere = kind == Kind::Assignment || kind == Kind::Where || kind == Kind::ElseWhere;
  if (construct.kind == Kind::Where && !fitsWhere)
    return "WHERE can govern only assignments and other WHEREs";
  if (construct.kind == Kind::Forall && !fitsWhere && kind != Kind::PointerAssignment && kind != Kind::Forall)
    return "FORALL can govern only assignments, WHEREs and other FORALLs";
  if (construct.kind == Kind::If && (kind == Kind::If || kind < Kind::Assignment || startsBranch(kind)))
    return "this cannot be the action of an IF statement";
  return "";
}

void checkEndOfLabelledLoop(RuleContext& context, const Action& loop, uint32_t label) {
  const ParsedFile& file = context.file;
  const StatementIndex last = file.nesting.next[loop.index] - 1;
  if (file.source->statements[last].label != label)
    context.report(mismatchedEnd, wholeStatement(file, last), "this END DO needs the label " + llvm::Twine(label))
        .note(file.locate(loop.index), "it closes this");
  else if (const Ident& name = loop.syntax->name; name && file.statements[last]->kind != Kind::End)
    context.report(mismatchedEnd, loop, name.span, "a loop with a name must end with an END DO that has it")
        .note(file.locate(last), "it ends here");
}

} // namespace

void checkConstructParts(RuleContext& context, const Action& construct) {
  if (isDoLoop(construct.kind))
    for (const uint32_t label : construct.syntax->as<Executable>()->labels)
      checkEndOfLabelledLoop(context, construct, label);
  const Action* branch = nullptr;
  for (const Action* part : construct.children) {
    if (part->kind == Kind::End || part->kind == Kind::Entry)
      continue;
    if (const std::string fault = whyOutOfPlace(construct, *part, branch); !fault.empty())
      context.report(misplacedStatement, *part, part->syntax->keyword, fault);
    if (!startsBranch(part->kind))
      continue;
    branch = part;
    if (const Ident& name = part->syntax->name; name && name.name != construct.syntax->name.name)
      context
          .report(misplacedStatement, *part, name.span,
                  "the construct that this statement continues is not named " +
                      context.inQuotes({part->index, name.span}))
          .note(context.file.locate(construct.index), "it continues this");
  }
}

} // namespace gpuls::fortran
