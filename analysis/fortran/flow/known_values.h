#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

/// Every statement of a file that may define each variable, and the values that follow from that.
class Definitions {
public:
  /// A value and the statement that it stands in.
  struct Placed {
    const Value* value = nullptr;
    const Action* action = nullptr;
  };

  explicit Definitions(const FileAnalysis& analysis);

  /// Each has a null value unless it assigns the whole variable, or is a DO loop, for which it is each bound.
  llvm::ArrayRef<Placed> of(const Symbol& variable) const;
  /// The assignment that alone defines a local variable, if there is one.
  Placed sole(const Symbol& variable) const;
  /// Looks through parentheses, through locals that one earlier assignment outside any construct defines, and through
  /// a `dim3` that is assigned on the straight way to its use.
  Placed resolve(Placed use) const;
  Constant evaluate(Placed use) const;
  /// The expression for x, y or z of a grid or a block. Null for y and z of a plain number, and if it is not known.
  Placed extent(Placed shape, size_t axis) const;

private:
  Placed latestShape(const Symbol& variable, const Action& use) const;
  bool hasJoinBetween(const Action& first, const Action& last) const;
  void record(const Action& action);
  void lend(const Value& value, const Action& action);

  const ParsedFile& file_;
  llvm::DenseMap<const Symbol*, llvm::SmallVector<Placed, 1>> definitions_;
  /// Procedures with a statement that could not be read, and so may define anything.
  llvm::DenseSet<const Scope*> broken_;
  /// In order, the statements that control can reach other than from the one before. Found when first needed.
  mutable std::optional<std::vector<StatementIndex>> joins_;
  mutable llvm::DenseMap<const Value*, Constant> evaluated_;
  mutable unsigned depth_ = 0;
};

} // namespace gpuls::fortran
