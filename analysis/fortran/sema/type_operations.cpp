#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/generics.h"
#include "analysis/fortran/sema/matching.h"
#include "analysis/fortran/sema/typer.h"

namespace gpuls::fortran {
namespace {

/// Whether no vendor defines the operation between a built-in type and a number or the like. MPICH compares its handles
/// with integers.
bool isSurelyUndefined(llvm::ArrayRef<Argument> operands, bool isAssignment) {
  return llvm::any_of(operands, [](const Argument& operand) { return !operand.actual->type.derived; }) &&
         llvm::all_of(operands, [&](const Argument& operand) {
           const Symbol* type = operand.actual->type.derived;
           const bool isMpiHandle = type && type->name.str().starts_with("mpi_") && type->name != "mpi_status";
           return !type || (type->isBuiltin() &&
                            (type->name == "c_ptr" || type->name == "c_funptr" || (isAssignment && isMpiHandle)));
         });
}

Type intrinsicOperationType(Operator op, const Type& left, const Type& right, const FileSettings& settings) {
  const auto both = [&](TypeCategory category) { return left.is(category) && right.is(category); };
  const bool strings = both(TypeCategory::Character) && (left.kind == right.kind || !left.kind || !right.kind);
  if (isArithmetic(op))
    return promoted(left, right);
  if (op == Operator::Concatenate)
    return strings ? left : Type();
  if (isComparison(op))
    return (left.isNumeric() && right.isNumeric()) || strings ? Type{TypeCategory::Logical, settings.defaultIntegerKind}
                                                              : Type();
  if (op == Operator::Defined || !both(TypeCategory::Logical))
    return {};
  return {TypeCategory::Logical, left.kind == right.kind ? left.kind : uint8_t{0}};
}

bool conform(const Value& left, const Value& right) {
  return left.rank <= 0 || right.rank <= 0 || left.rank == right.rank;
}

} // namespace

/// Tries the generic of that name, then those that the operands' types bind.
const Value* Typer::definedOperation(const CallSite& site, bool& mayExist) {
  Lookup found = resolver_.find(scope_, site.name.name);
  auto specifics = specificsOf(found, nullptr);
  const bool mayBeBound = !isSurelyUndefined(site.arguments, /*isAssignment=*/!site.isFunction);
  for (const Argument& operand : site.arguments) {
    const Lookup bound = findMember(*operand.actual, site.name);
    if (bound.first())
      llvm::append_range(specifics, specificsOf(bound, operand.actual));
    found.symbols.append(bound.symbols);
    found.uncertain |= mayBeBound && operand.actual->type.derived && bound.uncertain;
  }
  const GenericChoice choice = chooseSpecific(specifics, site.arguments, nullptr, site.isFunction, space());
  mayExist = isPartial(found) || choice.resolution == Resolution::Unknown;
  if (!choice.procedure || (choice.resolution != Resolution::Explicit && mayExist))
    return nullptr;
  return callSpecific(site, *found.first(), *choice.procedure, choice.resolution);
}

const Value* Typer::operation(const Expr& expr) {
  const ValueList operands = values(expr.operands);
  const Value& left = *operands.front();
  const Value& right = *operands.back();
  Value result{
      .kind = ValueKind::Operation, .op = expr.op, .memory = Memory::Host, .span = expr.span, .operands = operands};
  if (conform(left, right))
    result.type = intrinsicOperationType(expr.op, left.type, right.type, resolver_.settings);
  if (result.type.known()) {
    result.rank = combinedRank(left.rank, right.rank);
    result.constant = fold(result);
    // nvfortran keeps the temporary of a managed array expression in managed memory.
    if (llvm::any_of(operands, [](const Value* operand) {
          return operand->rank > 0 && !isHostOnly(operand->memory) && !isDeviceOnly(operand->memory);
        }))
      result.memory = Memory::Unknown;
    return make(result);
  }
  CallSite site{expr.span,
                {expr.op == Operator::Defined ? expr.name.name : genericNameOf(expr.op), expr.name.span},
                true,
                operands};
  for (const Value* operand : operands)
    site.arguments.push_back({operand});
  bool mayExist = false;
  const bool typesKnown = left.type.known() && right.type.known();
  if (const Value* call = typesKnown || expr.op == Operator::Defined ? definedOperation(site, mayExist) : nullptr)
    return call;
  return make({.op = expr.op, .faulty = typesKnown && !mayExist, .span = expr.span, .operands = operands});
}

const Value* Typer::definedAssignment(const Value& target, const Value& source, Span operatorSpan) {
  const bool sameClass =
      target.type.category == source.type.category || (target.type.isNumeric() && source.type.isNumeric());
  const bool plain =
      target.type.known() && !target.type.derived && sameClass && (source.rank <= 0 || source.rank == target.rank);
  // Device data alone can tell a defined assignment from the intrinsic one.
  if (plain && target.memory == source.memory)
    return nullptr;
  static const Name assignment = Name::of("assignment(=)");
  const CallSite site{
      {target.span.begin, source.span.end}, {assignment, operatorSpan}, false, {}, {{&target}, {&source}}};
  bool mayExist = false;
  const Value* call = target.type.known() && source.type.known() ? definedOperation(site, mayExist) : nullptr;
  // In host code, data in the wrong place for it is simply copied, if an intrinsic assignment can do that.
  const bool mayCopy = (target.type.derived != nullptr) == (source.type.derived != nullptr) &&
                       (source.rank <= 0 || target.rank < 0 || source.rank == target.rank);
  if (call && (call->call->resolution == Resolution::Explicit || runsOnlyOnDevice(space()) || !mayCopy))
    return call;
  return (mayExist || call) && !plain ? unknown(site.span) : nullptr;
}

} // namespace gpuls::fortran
