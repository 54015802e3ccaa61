#include "analysis/hip/launch/term_builder.h"

namespace gpuls::hip {

Term TermBuilder::add(const runs::Terms::Node& node) {
  const auto [entry, isNew] = known_.try_emplace(
      {static_cast<uint8_t>(node.operation), node.left, node.right, node.value}, terms_.nodes.size());
  if (isNew)
    terms_.nodes.push_back(node);
  return entry->second;
}

Term TermBuilder::constant(int64_t value) { return add({.value = value}); }

Term TermBuilder::input(Source source, llvm::ArrayRef<Term> operands) {
  const Term term = terms_.input("");
  if (source == Source::Unfollowed)
    unfollowed_[term].assign(operands);
  return term;
}

Term TermBuilder::apply(Operator operation, Term left, Term right) {
  const std::optional<int64_t> first = constantOf(left);
  const std::optional<int64_t> second = constantOf(right);
  if (first && second) {
    runs::Terms folded;
    const std::optional<int64_t> value =
        folded.constantOf(folded.apply(operation, folded.constant(*first), folded.constant(*second)));
    return value ? constant(*value) : input(Source::Unfollowed);
  }
  const bool adds = operation == Operator::Add;
  const bool multiplies = operation == Operator::Multiply;
  if ((adds && first == 0) || (multiplies && (first == 1 || second == 0)))
    return right;
  if (((adds || operation == Operator::Subtract) && second == 0) || (multiplies && first == 0) ||
      ((multiplies || operation == Operator::Divide) && second == 1))
    return left;
  if (left == right && (operation == Operator::Subtract || operation >= Operator::Less))
    return constant(operation == Operator::Equal ? 1 : 0);
  if ((adds || multiplies) && left > right)
    std::swap(left, right);
  return add({operation, left, right});
}

bool TermBuilder::isCondition(Term term) const { return (*this)[term].isComparison() || compounds_.contains(term); }

Term TermBuilder::truth(Term term) { return isCondition(term) ? term : apply(Operator::NotEqual, term, constant(0)); }

Term TermBuilder::atMost(Term left, Term right) {
  // One added to a quotient would read as rounding up.
  return constantOf(right) ? apply(Operator::Less, left, apply(Operator::Add, right, constant(1)))
                           : apply(Operator::Less, apply(Operator::Subtract, left, constant(1)), right);
}

Term TermBuilder::negation(Term condition) {
  if (const auto known = negations_.find(condition); known != negations_.end())
    return known->second;
  const runs::Terms::Node node = (*this)[condition];
  Term negated = 0;
  switch (node.operation) {
  case Operator::Less: negated = atMost(node.right, node.left); break;
  case Operator::Equal: negated = apply(Operator::NotEqual, node.left, node.right); break;
  case Operator::NotEqual: negated = apply(Operator::Equal, node.left, node.right); break;
  case Operator::Min: negated = either(negation(node.left), negation(node.right)); break;
  case Operator::Max: negated = both(negation(node.left), negation(node.right)); break;
  default: return apply(Operator::Equal, condition, constant(0));
  }
  negations_[condition] = negated;
  negations_[negated] = condition;
  return negated;
}

Term TermBuilder::both(Term first, Term second) {
  if (constantOf(first) == 0 || constantOf(second) == 1)
    return first;
  if (constantOf(second) == 0 || constantOf(first) == 1)
    return second;
  return *compounds_.insert(apply(Operator::Min, first, second)).first;
}

Term TermBuilder::either(Term first, Term second) {
  if (constantOf(first) == 1 || constantOf(second) == 0)
    return first;
  if (constantOf(second) == 1 || constantOf(first) == 0)
    return second;
  if (const auto negated = negations_.find(first); negated != negations_.end() && negated->second == second)
    return constant(1);
  return *compounds_.insert(apply(Operator::Max, first, second)).first;
}

Term TermBuilder::choice(Term condition, Term ifTrue, Term ifFalse) {
  if (const std::optional<int64_t> holds = constantOf(condition))
    return *holds != 0 ? ifTrue : ifFalse;
  const runs::Terms::Node test = (*this)[condition];
  if (test.operation == Operator::Less && std::minmax(test.left, test.right) == std::minmax(ifTrue, ifFalse))
    return apply(test.left == ifTrue ? Operator::Min : Operator::Max, ifTrue, ifFalse);
  return apply(Operator::Subtract, ifFalse,
               apply(Operator::Multiply, condition, apply(Operator::Subtract, ifFalse, ifTrue)));
}

} // namespace gpuls::hip
