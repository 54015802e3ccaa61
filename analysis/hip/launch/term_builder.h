#pragma once

#include "analysis/runs/terms.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace gpuls::hip {

using runs::Operator;
using runs::Term;

/// Where a number that is not known comes from.
enum class Source : uint8_t {
  /// The program is given it, so it may be anything.
  Outside,
  /// The program works it out in a way that was not followed, so it may be tied to other numbers.
  Unfollowed,
};

/// Makes the many terms of a walk through host code, with conditions and choices among them.
class TermBuilder {
public:
  const runs::Terms::Node& operator[](Term term) const { return terms_.nodes[term]; }
  std::optional<int64_t> constantOf(Term term) const { return terms_.constantOf(term); }

  Term constant(int64_t value);
  /// `operands` are those that it is known to be worked out from.
  Term input(Source source, llvm::ArrayRef<Term> operands = {});
  Term apply(Operator operation, Term left, Term right);

  /// 1 unless the term is 0. The functions below take and give such terms.
  Term truth(Term term);
  Term negation(Term condition);
  Term both(Term first, Term second);
  Term either(Term first, Term second);
  Term choice(Term condition, Term ifTrue, Term ifFalse);
  Term atMost(Term left, Term right);

  bool isUnnamedInput(Term term) const {
    return (*this)[term].operation == Operator::Input && (*this)[term].name.empty();
  }
  void name(Term input, std::string name) { terms_.nodes[input].name = std::move(name); }
  bool isUnfollowed(Term input) const { return unfollowed_.contains(input); }
  llvm::SmallVector<Term, 2> operandsOfUnfollowed(Term input) const { return unfollowed_.lookup(input); }
  std::vector<Term> inputsOf(llvm::ArrayRef<Term> roots) const { return terms_.inputsOf(roots); }

private:
  Term add(const runs::Terms::Node& node);
  bool isCondition(Term term) const;

  runs::Terms terms_;
  /// `Terms` looks through all its nodes for an equal one, which suits only a few.
  llvm::DenseMap<std::tuple<uint8_t, Term, Term, int64_t>, Term> known_;
  llvm::DenseMap<Term, Term> negations_;
  llvm::DenseMap<Term, llvm::SmallVector<Term, 2>> unfollowed_;
  /// Those of `both` and `either`.
  llvm::DenseSet<Term> compounds_;
};

} // namespace gpuls::hip
