// The values that steer IF, WHERE, STOP, RETURN and image control statements.

#include "analysis/fortran/rules/language/statements/families.h"
#include "analysis/fortran/sema/extents.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// Null if the statement is under no mask whose rank is known.
const Value* maskAround(const Action& action) {
  const Action* where = action.parent;
  return where && where->kind == Kind::Where && !where->operands.empty() && where->operands.front()->rank > 0
             ? where->operands.front()
             : nullptr;
}

void checkShapeAgainst(const StatementCheck& check, const Value& array, const Value& mask) {
  if (const Extents own = extentsOf(array), wanted = extentsOf(mask); extentsDiffer(own, wanted))
    check.report(array, "has the shape " + spellingOf(own) + ", but the mask of the WHERE has " + spellingOf(wanted));
}

void checkMaskedAssignment(RuleContext& context, const Action& assignment) {
  const StatementCheck check(context, assignment, invalidControl);
  const Value* mask = maskAround(assignment);
  const Value& target = *assignment.operands.front();
  if (mask && target.isVariable() && target.rank != unknownRank && target.rank != mask->rank)
    check.report(target, "has rank " + llvm::Twine(int{target.rank}) + ", but the mask of the WHERE has rank " +
                             llvm::Twine(int{mask->rank}));
  else if (mask && target.rank == mask->rank)
    checkShapeAgainst(check, target, *mask);
}

/// What an image control statement takes.
struct ImageControl {
  llvm::StringRef keyword;
  /// The operands without a keyword: `integer`, `images`, or a type of `iso_fortran_env`.
  llvm::SmallVector<llvm::StringRef, 2> operands;
  /// The one control beside STAT= and ERRMSG=.
  llvm::StringRef option;
};

const ImageControl* findImageControl(llvm::StringRef keyword) {
  static const ImageControl statements[] = {
      {"critical"},
      {"syncall"},
      {"syncmemory"},
      {"syncimages", {"images"}},
      {"syncteam", {"team_type"}},
      {"changeteam", {"team_type"}},
      {"formteam", {"integer", "team_type"}, "new_index"},
      {"eventpost", {"event_type"}},
      {"eventwait", {"event_type"}, "until_count"},
      {"notifywait", {"notify_type"}, "until_count"},
      {"lock", {"lock_type"}, "acquired_lock"},
      {"unlock", {"lock_type"}},
  };
  const auto* found = llvm::find_if(statements, [&](const ImageControl& each) { return each.keyword == keyword; });
  return found != std::end(statements) ? found : nullptr;
}

void checkImageOperand(const StatementCheck& check, const Value& operand, llvm::StringRef wanted) {
  if (wanted == "integer") {
    check.expectScalar(operand, {TypeCategory::Integer}, "the number of a team");
  } else if (wanted == "images") {
    if (operand.rank > 1 || (operand.type.known() && !operand.type.is(TypeCategory::Integer)))
      check.report(operand, "is " + describeType(operand) + ", but images are named by an integer or a list of them");
  } else if (operand.rank > 0 ||
             (operand.type.known() && (!operand.type.derived || operand.type.derived->name != wanted))) {
    check.report(operand, "is " + describeType(operand) + ", but this statement takes a scalar of " + wanted);
  }
}

void checkImageControlPlace(const StatementCheck& check) {
  for (const Action* outer = check.action.parent; outer; outer = outer->parent)
    if (outer->kind == Kind::DoConcurrent || outer->kind == Kind::Critical) {
      check.report(check.action.syntax->keyword, "images cannot synchronise inside DO CONCURRENT or CRITICAL")
          .note(check.context.file.locate(outer->index), "it is inside this");
      return;
    }
}

} // namespace

void checkCondition(RuleContext& context, const Action& action) {
  if (action.operands.empty())
    return;
  const StatementCheck check(context, action, invalidControl);
  const Value& value = *action.operands.front();
  if (action.kind == Kind::ComputedGoTo)
    check.expectScalar(value, {.category = TypeCategory::Integer, .converts = true}, "what chooses the label");
  else if (action.kind != Kind::ArithmeticIf)
    check.expectScalar(value, {.category = TypeCategory::Logical, .converts = !value.type.is(TypeCategory::Complex)},
                       "a condition");
  else if (!value.type.is(TypeCategory::Real) || value.rank > 0)
    check.expectScalar(value,
                       {.category = value.type.is(TypeCategory::Real) ? TypeCategory::Real : TypeCategory::Integer,
                        .converts = value.type.is(TypeCategory::Logical)},
                       "the number that an arithmetic IF tests");
}

void checkMask(RuleContext& context, const Action& action) {
  if (action.operands.empty())
    return;
  const StatementCheck check(context, action, invalidControl);
  const Value& mask = *action.operands.front();
  const Value* outer = maskAround(action);
  if (mask.type.known() && !mask.type.is(TypeCategory::Logical))
    check.report(mask, "is " + describeType(mask) + ", but a mask must be a logical array");
  else if (mask.rank == 0)
    check.report(mask, "is a scalar, but a mask must be an array; IF tests a scalar");
  else if (outer && mask.rank > 0 && mask.rank != outer->rank)
    check.report(mask, "has rank " + llvm::Twine(int{mask.rank}) + ", but the first mask has rank " +
                           llvm::Twine(int{outer->rank}));
  else if (outer && mask.rank == outer->rank)
    checkShapeAgainst(check, mask, *outer);
  for (const Action* part : action.children)
    if (part->kind == Kind::Assignment && !part->operands.empty())
      checkMaskedAssignment(context, *part);
}

void checkStop(RuleContext& context, const Action& action) {
  const StatementCheck check(context, action, invalidControl);
  for (const Value* code : action.operands)
    check.expectScalar(*code,
                       {code->type.is(TypeCategory::Character) ? TypeCategory::Character : TypeCategory::Integer},
                       "a stop code");
  for (const Value* control : action.controls) {
    if (control->kind == ValueKind::Keyword && control->name == "quiet")
      check.expectScalar(control->unwrapped(), {TypeCategory::Logical}, "'quiet='");
    else
      check.report(control->span, "only 'quiet=' can follow the stop code");
  }
}

void checkReturn(RuleContext& context, const Action& action) {
  const StatementCheck check(context, action, invalidControl);
  const Scope& unit = action.scope->enclosingUnit();
  if (unit.kind == ScopeKind::Program && !unit.open && unit.symbol->name)
    check.reportExtension(action.syntax->keyword, "a main program ends with STOP or END, not RETURN");
  if (action.operands.empty() || unit.open)
    return;
  const Value& choice = *action.operands.front();
  if (unit.kind == ScopeKind::Program || (unit.symbol->interface && unit.symbol->interface->result))
    check.report(choice.span, "RETURN takes no value here; a function's result is assigned to its name");
  else
    check.expectScalar(choice, {.category = TypeCategory::Integer, .converts = true}, "an alternate return");
}

void checkImageControl(RuleContext& context, const Action& action) {
  const ImageControl* form = findImageControl(keywordOf(context.file, action.index, *action.syntax));
  if (!form)
    return;
  const StatementCheck check(context, action, invalidControl);
  checkImageControlPlace(check);
  if (action.kind == Kind::ChangeTeam) {
    if (const Value& first = *action.operands.front(); first.operands.size() == 1)
      checkImageOperand(check, *first.operands.front(), form->operands.front());
    return;
  }
  llvm::ArrayRef<llvm::StringRef> wanted = form->operands;
  for (const Value* control : action.controls) {
    if (control->kind != ValueKind::Keyword && !wanted.empty()) {
      checkImageOperand(check, *control, wanted.consume_front());
    } else if (control->kind == ValueKind::Keyword && control->name == form->option) {
      const bool isFlag = form->option == "acquired_lock";
      if (check.expectOnce(*control))
        check.expectScalar(control->unwrapped(), {isFlag ? TypeCategory::Logical : TypeCategory::Integer, isFlag},
                           "'" + form->option + "='");
    } else if (!check.checkStatusControl(*control)) {
      check.report(control->span, "this statement does not take " + check.quoted(*control));
    }
  }
  if (!wanted.empty())
    check.report(action.syntax->keyword, "this statement lacks its operand of " + wanted.front());
}

} // namespace gpuls::fortran
