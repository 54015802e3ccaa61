#include "analysis/fortran/launch/implied_block.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/syntax/queries.h"
#include "analysis/gpu/target.h"

namespace gpuls::fortran::launching {
namespace {

using Axes = llvm::DenseMap<const Symbol*, size_t>;

/// Of a thread's index, perhaps in a variable, and perhaps with a constant added.
std::optional<size_t> axisOf(const Value& written, const Axes& variables) {
  const Value& value = withoutParentheses(written);
  if ((value.op == Operator::Add || value.op == Operator::Subtract) && value.operands.back()->integer())
    return axisOf(*value.operands.front(), variables);
  if (const auto found = variables.find(value.symbol); value.kind == ValueKind::Object && found != variables.end())
    return found->second;
  const Symbol* root = value.kind == ValueKind::Component ? value.root().symbol : nullptr;
  if (root && root->isBuiltin() && root->name == "threadidx" && isOneOf(value.name, {"x", "y", "z"}))
    return value.name.str().front() - 'x';
  return std::nullopt;
}

} // namespace

ImpliedBlock impliedBlock(const Body& kernel, const Marks& marks, llvm::ArrayRef<const Action*> actions) {
  const Symbol& symbol = *kernel.scope->symbol;
  const ValueList bounds = (symbol.interface ? *symbol.interface : symbol).launchBounds;
  const auto isShared = [](const Symbol* variable) { return variable->memory == Memory::Shared; };
  if (bounds.empty() && llvm::none_of(llvm::make_second_range(marks.declarations), isShared))
    return {};
  constexpr auto most = static_cast<int64_t>(gpu::maxBlockThreads);
  ImpliedBlock block{
      .mostThreads =
          bounds.empty() ? most : std::clamp<int64_t>(bounds[0]->unwrapped().integer().value_or(most), 1, most)};
  Axes variables;
  for (const Action* action : actions) {
    forEachValue(*action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        if (const std::optional<size_t> axis = axisOf(part, Axes()))
          block.limits[*axis] = block.mostThreads;
        return true;
      });
    });
    if (action->kind == StatementKind::Assignment && !action->operands.empty() &&
        action->operands[0]->kind == ValueKind::Object)
      if (const std::optional<size_t> axis = axisOf(*action->operands[1], variables))
        variables[action->operands[0]->symbol] = *axis;
  }
  // A subscript under a test may be only some threads'.
  for (const Marks::Reference& reference : marks.references) {
    const Symbol& array = *reference.value->operands.front()->symbol;
    if (!isShared(&array) || (reference.action->parent && !isDoLoop(reference.action->parent->kind)))
      continue;
    for (const auto [subscript, declared] : llvm::zip(reference.value->operands.drop_front(), array.bounds))
      if (const std::optional<size_t> axis = axisOf(*subscript, variables))
        block.limits[*axis] = std::min(block.limits[*axis], extentOf(declared).value_or(most));
  }
  return block;
}

} // namespace gpuls::fortran::launching
