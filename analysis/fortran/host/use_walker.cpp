#include "analysis/fortran/host/use_walker.h"

#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {

using Kind = StatementKind;

bool onlyClears(const Value& assigned) {
  if (assigned.kind == ValueKind::Tuple || assigned.kind == ValueKind::Parentheses)
    return llvm::all_of(assigned.operands, [](const Value* part) { return onlyClears(*part); });
  if (const auto* real = std::get_if<double>(&assigned.constant))
    return *real <= 0;
  return assigned.integer().value_or(1) <= 0 || assigned.constant == Constant(false) ||
         callsIntrinsic(assigned, "huge");
}

void UseWalker::readSubscripts(const Value& designator) {
  for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
    for (const Value* subscript : part->operands.drop_front())
      read(*subscript);
  if (designator.root().kind != ValueKind::Object)
    read(designator.root());
}

void UseWalker::read(const Value& value, bool perhaps) {
  if (value.isDesignator()) {
    readSubscripts(value);
    const bool isParameter =
        value.kind == ValueKind::Component && !value.symbol && isOneOf(value.name, {"kind", "len"});
    if (value.isVariable() && !isParameter)
      use(value, Use::Read, perhaps);
    return;
  }
  if (value.call && value.call->intrinsic)
    return intrinsic(value, perhaps);
  if (value.call || value.kind == ValueKind::Procedure || (value.kind == ValueKind::Unknown && !value.operands.empty()))
    return call(value);
  if (value.kind == ValueKind::ImpliedDo)
    write(*value.operands.front(), /*perhaps=*/true);
  // One operand may settle the result, and a list may have no trips.
  perhaps |= value.op == Operator::And || value.op == Operator::Or || value.kind == ValueKind::Tuple ||
             value.kind == ValueKind::StructureConstructor;
  for (const Value* operand : value.operands) {
    const Value* bare = operand ? &operand->unwrapped() : nullptr;
    const Symbol* last = bare && bare->isVariable() ? bare->lastSymbol() : nullptr;
    if (last && value.kind == ValueKind::StructureConstructor &&
        (last->has(Attribute::Pointer) || bare->root().symbol->has(Attribute::Target)))
      escape(*bare);
    if (operand)
      read(*operand, perhaps);
  }
}

void UseWalker::write(const Value& value, bool perhaps) {
  if (value.kind == ValueKind::ImpliedDo) {
    for (const auto [position, operand] : llvm::enumerate(value.operands))
      if (operand)
        position >= 1 && position <= 3 ? read(*operand) : write(*operand, perhaps);
  } else if (value.kind == ValueKind::Tuple || value.kind == ValueKind::Parentheses) {
    for (const Value* item : value.operands)
      write(*item, perhaps);
  } else if (value.isVariable()) {
    readSubscripts(value);
    use(value, Use::Write, perhaps);
  } else {
    read(value);
  }
}

void UseWalker::readAndWrite(const Value& value) {
  read(value, /*perhaps=*/true);
  if (value.isVariable())
    use(value, Use::Write, /*perhaps=*/true);
}

void UseWalker::intrinsic(const Value& value, bool perhaps) {
  const Intrinsic& called = *value.call->intrinsic;
  for (const auto [position, argument] : llvm::enumerate(value.call->arguments)) {
    const Value& actual = *argument.actual;
    const bool isOptional = actual.kind == ValueKind::Object && actual.symbol->has(Attribute::Optional);
    const bool isMold = called.name == "transfer" && &actual == intrinsicArgument(*value.call, "mold");
    if (actual.isVariable() && (isMold || (called.inquiry && (position == 0 || called.name == "associated")))) {
      readSubscripts(actual);
      if (called.name == "loc")
        escape(actual);
      else if (isOneOf(value.name, {"size", "shape", "lbound", "ubound"}))
        use(actual, Use::Inquire, perhaps);
    } else if (called.name == "random_number") {
      write(actual);
    } else if (called.mayDefineArguments()) {
      readAndWrite(actual);
    } else {
      read(actual, perhaps || called.inquiry || called.name == "merge" || (isOptional && position > 0));
    }
  }
}

void UseWalker::walkPlain(const Action& action) {
  // Specifiers such as `iostat=` are results, and so is a text that is written to.
  for (const Value* control : action.controls) {
    if (control->kind == ValueKind::Keyword && control->symbol)
      use({.kind = ValueKind::Object, .rank = 0, .span = control->span, .symbol = control->symbol}, Use::Write,
          /*perhaps=*/true);
    readAndWrite(control->unwrapped());
  }
  switch (action.kind) {
  case Kind::Do:
    for (const Value* bound : action.operands.drop_front(action.operands.empty() ? 0 : 1))
      read(*bound);
    if (!action.operands.empty())
      write(*action.operands.front());
    return;
  case Kind::Read:
    for (const Value* item : action.operands)
      write(*item);
    return;
  case Kind::Associate:
  case Kind::SelectType:
  case Kind::SelectRank:
    for (const Value* operand : action.operands) {
      const Value& selector = operand->unwrapped();
      selector.isVariable() ? readSubscripts(selector) : read(selector);
    }
    return;
  case Kind::DoConcurrent:
  case Kind::FileOperation:
  case Kind::OtherAction:
  case Kind::ComputedGoTo:
    for (const Value* operand : action.operands)
      readAndWrite(*operand);
    return;
  case Kind::Data:
  case Kind::Equivalence:
  case Kind::Namelist: return;
  default:
    for (const Value* operand : action.operands)
      read(*operand);
  }
}

} // namespace gpuls::fortran
