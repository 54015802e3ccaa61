#pragma once

#include "analysis/fortran/slice/locals.h"

namespace gpuls::fortran::slicing {

/// The outermost first. Empty for any other statement.
llvm::SmallVector<Counter, 1> countersOf(const Action& loop);

/// Writes executable statements, one to a line. Loops come out in block form, and DO CONCURRENT as nested loops.
class StatementWriter {
public:
  /// May give the lines that open a counter's loop, in place of its DO statement. `label` is `name: ` or empty.
  using LoopMapper = std::function<Words(const Counter& counter, const std::string& label)>;

  StatementWriter(const FileAnalysis& analysis, Locals& locals, LoopMapper mapLoop = nullptr)
      : analysis_(analysis), locals_(locals), expressions_(locals.expressions()), mapLoop_(std::move(mapLoop)) {}

  Lines write(llvm::ArrayRef<const Action*> actions);

private:
  void writeAction(const Action& action);
  void writeConstruct(const Action& action);
  void writeLoop(const Action& action);
  /// The loop's body, with the variables that LOCAL and LOCAL_INIT give it.
  void writeIteration(const Action& loop);
  void declareHiding(const Action& loop, const Symbol& variable);
  void writeSelectType(const Action& action);
  void writeBlock(const Action& action);
  void writeLabel(const Action& action);
  void writeSpecification(const Action& action);
  std::string statementOf(const Action& action);
  std::string branchOf(const Action& action);
  std::string forallHeader(const Action& action);
  std::string operand(const Action& action, size_t index) { return expressions_.write(*action.operands[index]); }
  std::string condition(const Action& action);
  std::string elseIf(const Action& action);
  void writeWhile(const Action& action);
  void add(const Action& action, std::string text);

  const FileAnalysis& analysis_;
  Locals& locals_;
  ExpressionWriter& expressions_;
  LoopMapper mapLoop_;
  Lines lines_;
  bool isInLoop_ = false;
  /// For an IF construct, how many of its ELSE IFs have become constructs of their own.
  llvm::DenseMap<const Action*, unsigned> nestedIfs_;
};

} // namespace gpuls::fortran::slicing
