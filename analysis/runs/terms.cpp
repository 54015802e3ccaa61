#include "analysis/runs/terms.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/CheckedArithmetic.h>
#include <llvm/Support/MathExtras.h>

namespace gpuls::runs {
namespace {

std::optional<int64_t> compute(Operator operation, int64_t left, int64_t right) {
  const bool divides = right != 0 && !llvm::divideSignedWouldOverflow(left, right);
  switch (operation) {
  case Operator::Add: return llvm::checkedAdd(left, right);
  case Operator::Subtract: return llvm::checkedSub(left, right);
  case Operator::Multiply: return llvm::checkedMul(left, right);
  case Operator::Divide: return divides ? std::optional(left / right) : std::nullopt;
  case Operator::DivideUp: return divides ? std::optional(llvm::divideCeilSigned(left, right)) : std::nullopt;
  case Operator::Remainder: return divides ? std::optional(left % right) : std::nullopt;
  case Operator::Min: return std::min(left, right);
  case Operator::Max: return std::max(left, right);
  case Operator::Less: return left < right;
  case Operator::Equal: return left == right;
  case Operator::NotEqual: return left != right;
  case Operator::Constant:
  case Operator::Input: break;
  }
  return std::nullopt;
}

Term findOrAdd(std::vector<Terms::Node>& nodes, const Terms::Node& node) {
  const Term term = llvm::find(nodes, node) - nodes.begin();
  if (term == nodes.size())
    nodes.push_back(node);
  return term;
}

} // namespace

Term Terms::constant(int64_t value) { return findOrAdd(nodes, {.value = value}); }

Term Terms::input(std::string name) {
  nodes.push_back({.operation = Operator::Input, .name = std::move(name)});
  return nodes.size() - 1;
}

Term Terms::apply(Operator operation, Term left, Term right) {
  const std::optional<int64_t> first = constantOf(left);
  const std::optional<int64_t> second = constantOf(right);
  if (first && second)
    if (const std::optional<int64_t> result = compute(operation, *first, *second))
      return constant(*result);
  return findOrAdd(nodes, {operation, left, right});
}

std::optional<int64_t> Terms::constantOf(Term term) const {
  return nodes[term].operation == Operator::Constant ? std::optional(nodes[term].value) : std::nullopt;
}

std::vector<Term> Terms::partsOf(llvm::ArrayRef<Term> terms, Reach reach) const {
  llvm::SmallSetVector<Term, 32> reached(terms.begin(), terms.end());
  for (size_t next = 0; next < reached.size(); ++next)
    if (const Node& node = nodes[reached[next]]; node.hasOperands() && (reach == Reach::All || !node.isComparison()))
      reached.insert_range(std::array{node.left, node.right});
  std::vector<Term> parts(reached.begin(), reached.end());
  std::ranges::sort(parts);
  return parts;
}

std::vector<Term> Terms::inputsOf(llvm::ArrayRef<Term> terms, Reach reach) const {
  std::vector<Term> inputs = partsOf(terms, reach);
  std::erase_if(inputs, [&](Term part) { return nodes[part].operation != Operator::Input; });
  return inputs;
}

void Terms::evaluate(std::vector<std::optional<int64_t>>& values) const {
  for (auto [node, value] : llvm::zip_equal(nodes, values)) {
    if (node.operation == Operator::Constant)
      value = node.value;
    if (!node.hasOperands())
      continue;
    const std::optional<int64_t> left = values[node.left];
    const std::optional<int64_t> right = values[node.right];
    value = left && right ? compute(node.operation, *left, *right) : std::nullopt;
  }
}

} // namespace gpuls::runs
