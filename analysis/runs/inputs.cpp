#include "analysis/runs/inputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <numeric>

namespace gpuls::runs {
namespace {

using Reach = Terms::Reach;
using Role = Input::Role;

/// A size that the grid divides fills a few blocks, so that there is a first, a middle and a last one.
constexpr int64_t blocksWanted = 3;

/// The 256 of `min(n, 256)`.
std::optional<Term> capOf(const Terms& terms, Term term) {
  const Terms::Node& node = terms.nodes[term];
  for (const auto& [size, cap] : {std::pair(node.left, node.right), std::pair(node.right, node.left)})
    if (node.operation == Operator::Min && terms.nodes[size].operation == Operator::Input &&
        terms.constantOf(cap).value_or(0) > 0 && terms.constantOf(cap) < largestSize)
      return cap;
  return std::nullopt;
}

/// `(n + 255) / 256`, `(n - 1) / 256 + 1` and `n / 256 + (n % 256 != 0)` do; `n / 256` does not.
bool roundsUp(const Terms& terms, Term division, Choice values) {
  const Terms::Node& node = terms.nodes[division];
  if (node.operation == Operator::DivideUp)
    return true;
  const bool getsOneMore = llvm::any_of(terms.nodes, [&](const Terms::Node& sum) {
    if (sum.operation != Operator::Add || (sum.left != division && sum.right != division))
      return false;
    const Term other = sum.left == division ? sum.right : sum.left;
    return terms.constantOf(other) == 1 || terms.nodes[other].isComparison();
  });
  if (getsOneMore)
    return true;
  const std::vector<Term> ofDivisor = terms.inputsOf(node.right);
  if (const std::optional<Term> cap = capOf(terms, node.right);
      cap && llvm::is_contained(terms.inputsOf(node.left), ofDivisor.front())) {
    values[ofDivisor.front()] = *terms.constantOf(*cap) + 1;
    terms.evaluate(values);
    return values[division] == 2;
  }
  for (const Term input : terms.inputsOf(node.left, Reach::UpToComparisons))
    if (!llvm::is_contained(ofDivisor, input))
      values[input] = 0;
  terms.evaluate(values);
  return values[node.left] && values[node.right] && *values[node.left] >= std::max<int64_t>(*values[node.right] / 2, 1);
}

bool isUsedBeyondShape(const Launch& launch, Term term) {
  const auto holdsIt = [&](const Datum& datum) { return datum.kind != Datum::Kind::Unknown && datum.term == term; };
  return llvm::any_of(launch.parameters, holdsIt) ||
         llvm::any_of(launch.buffers,
                      [&](const Buffer& buffer) {
                        return buffer.bytes == term || llvm::any_of(buffer.fields, [&](const Buffer::Field& field) {
                                 return holdsIt(field.datum);
                               });
                      }) ||
         llvm::any_of(launch.terms.nodes, [&](const Terms::Node& node) {
           return node.hasOperands() && (node.left == term || node.right == term);
         });
}

int64_t commonMultiple(llvm::ArrayRef<Term> divisors, const Choice& values) {
  int64_t multiple = 1;
  for (const Term divisor : divisors)
    if (const int64_t value = values[divisor].value_or(1); value > 0 && value <= largestSize && multiple <= largestSize)
      multiple = std::lcm(multiple, value);
  return std::min(multiple, largestSize * largestSize);
}

} // namespace

int64_t Input::fitted(int64_t wanted, const Choice& values) const {
  wanted = std::max(wanted, least);
  const int64_t unit = commonMultiple(exactDivisors, values);
  const int64_t period = commonMultiple(looseDivisors, values);
  if (exactDivisors.empty() && period < 3)
    return wanted;
  const int64_t units = llvm::divideCeilSigned(std::max<int64_t>(wanted, 1), unit);
  if (period < 3 || period > largestSize * largestSize / unit)
    return units * unit;
  // Far from a multiple, so that an offset of a few cells leaves the last block partly filled all the same.
  return (units / period * period + (period / 2 | 1)) * unit;
}

std::vector<Input> classifyInputs(const Launch& launch) {
  const Terms& terms = launch.terms;
  std::vector<Input> inputs;
  for (const auto [term, node] : llvm::enumerate(terms.nodes))
    if (node.operation == Operator::Input)
      inputs.push_back({static_cast<Term>(term)});
  const auto inputAt = [&](Term term) -> Input& { return *std::ranges::find(inputs, term, &Input::term); };
  for (const Term term : terms.inputsOf(launch.grid, Reach::UpToComparisons))
    inputAt(term).role = Role::Size;
  for (const Term term : terms.inputsOf(launch.block))
    inputAt(term).role = Role::BlockSize;
  for (Input& input : inputs)
    input.isBareExtent = input.role != Role::StandIn && launch.kind != Launch::Kind::Iterations &&
                         !isUsedBeyondShape(launch, input.term);
  Choice values = plainChoice(launch, inputs, 16);
  terms.evaluate(values);
  for (const Term part : terms.partsOf(launch.grid, Reach::UpToComparisons)) {
    const Terms::Node& node = terms.nodes[part];
    if (node.operation != Operator::Divide && node.operation != Operator::DivideUp)
      continue;
    const std::vector<Term> ofDivisor = terms.inputsOf(node.right);
    const bool isLoose = roundsUp(terms, part, values);
    const std::optional<Term> cap = capOf(terms, node.right);
    for (const Term term : terms.inputsOf(node.left, Reach::UpToComparisons)) {
      Input& input = inputAt(term);
      std::vector<Term>& divisors = isLoose ? input.looseDivisors : input.exactDivisors;
      if (cap && term == ofDivisor.front()) {
        input.role = Role::Size;
        input.least = *terms.constantOf(*cap) + 1;
        divisors.push_back(*cap);
      } else if (!llvm::is_contained(ofDivisor, term) && input.role != Role::BlockSize) {
        divisors.push_back(node.right);
      }
    }
  }
  for (const Term condition : launch.conditions)
    if (const Terms::Node& test = terms.nodes[condition];
        test.operation == Operator::Equal && terms.constantOf(test.right) == 0)
      if (const Terms::Node& rest = terms.nodes[test.left];
          rest.operation == Operator::Remainder && terms.nodes[rest.left].operation == Operator::Input)
        if (Input& input = inputAt(rest.left); input.role == Role::Size)
          input.exactDivisors.push_back(rest.right);
  return inputs;
}

std::optional<Launch> withHalfTile(const Launch& launch, const Scenario& scenario) {
  if (launch.kind != Launch::Kind::Written || !launch.terms.inputsOf(launch.block).empty())
    return std::nullopt;
  for (const Datum& parameter : launch.parameters) {
    const std::optional<Term> cap =
        parameter.kind == Datum::Kind::Integer ? capOf(launch.terms, parameter.term) : std::nullopt;
    const int64_t tile = cap ? launch.terms.nodes[*cap].value : 0;
    if (tile < 4 || scenario.values[parameter.term].number != tile)
      continue;
    Launch halved = launch;
    halved.conditions.push_back(halved.terms.apply(Operator::Equal, parameter.term, halved.terms.constant(tile / 2)));
    return halved;
  }
  return std::nullopt;
}

Choice plainChoice(const Launch& launch, llvm::ArrayRef<Input> inputs, int64_t blockSize) {
  Choice choice(launch.terms.nodes.size());
  for (const Input& input : inputs)
    choice[input.term] = input.role == Role::BlockSize ? blockSize : plainSize;
  if (const Term depth = launch.block[2]; launch.terms.nodes[depth].operation == Operator::Input)
    choice[depth] = 1;
  launch.terms.evaluate(choice);
  // A loop's quotient counts iterations, not blocks.
  const int64_t quotient = launch.kind == Launch::Kind::Iterations ? plainSize : blocksWanted;
  for (const Input& input : inputs) {
    int64_t divisor = 1;
    for (const std::vector<Term>& divisors : {input.exactDivisors, input.looseDivisors})
      divisor *= std::min(commonMultiple(divisors, choice), largestSize);
    if (divisor > 1)
      choice[input.term] = std::max(*choice[input.term], std::min(divisor, largestSize) * quotient);
  }
  return choice;
}

} // namespace gpuls::runs
