#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gpuls::runs {

/// An integer that the host code works out. It is an index into `Terms`.
using Term = uint32_t;

enum class Operator : uint8_t {
  Constant,
  /// A size, a count or a flag that the program takes from outside, or that could not be followed.
  Input,
  Add,
  Subtract,
  Multiply,
  /// Towards zero.
  Divide,
  /// As `ceiling(real(a) / b)`.
  DivideUp,
  Remainder,
  Min,
  Max,
  /// These three give 0 or 1. With them, and with arithmetic, any condition or choice can be written.
  Less,
  Equal,
  NotEqual,
};

/// The integer expressions of one launch. Equal expressions are one term, and operands come before their users.
struct Terms {
  struct Node {
    Operator operation = Operator::Constant;
    Term left = 0;
    Term right = 0;
    int64_t value = 0;
    /// Of an input, as the user would write it: `n`, `size(a, 1)`. Empty if it has no name.
    std::string name;

    bool hasOperands() const { return operation >= Operator::Add; }
    bool isComparison() const { return operation >= Operator::Less; }
    bool operator==(const Node&) const = default;
  };

  std::vector<Node> nodes;

  Term constant(int64_t value);
  /// Each call gives a new one, so the caller keeps it for as long as it stands for one value.
  Term input(std::string name);
  /// Folds constants.
  Term apply(Operator operation, Term left, Term right);

  std::optional<int64_t> constantOf(Term term) const;
  enum class Reach : uint8_t { All, UpToComparisons };
  /// The terms and all that they are made of. These two are in ascending order.
  std::vector<Term> partsOf(llvm::ArrayRef<Term> terms, Reach reach = Reach::All) const;
  std::vector<Term> inputsOf(llvm::ArrayRef<Term> terms, Reach reach = Reach::All) const;
  /// `values` has a place for each term, and holds those of the inputs. One that overflows or divides by 0 is emptied.
  void evaluate(std::vector<std::optional<int64_t>>& values) const;
};

} // namespace gpuls::runs
