#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

using ValueVisitor = llvm::function_ref<void(const Value&)>;

/// Which arguments count as read where the call stands. Those of inquiries and of unknown calls never do.
enum class Arguments : uint8_t {
  All,
  /// Only those of intrinsics that no module overloads.
  OfIntrinsics,
  /// As OfIntrinsics, but not DEVICE data that is itself the argument.
  InsideIntrinsics,
};

/// Each whole designator of a variable that evaluating the value reads, those in subscripts too.
void forEachVariable(const Value& value, Arguments arguments, ValueVisitor visit);
/// Each operand and control.
void forEachValue(const Action& action, ValueVisitor visit);
inline void forEachCall(const Action& action, ValueVisitor visit) {
  for (const Value* call : action.calls)
    visit(*call);
}
/// Each variable that the statement certainly defines.
void forEachDefined(const Action& action, ValueVisitor visit);
/// Each variable that the statement may define, in whole or in part. `value` is null unless it assigns the whole.
void forEachPerhapsDefined(const Action& action, llvm::function_ref<void(const Symbol&, const Value* value)> visit);
/// Whether any statement of the file may define the variable, which is a procedure's own.
bool isPerhapsDefined(const Symbol& variable, const FileAnalysis& analysis);
/// It could not be read, so it may do anything.
bool isBroken(const Action& action);

/// The variable that a designator is part of; through ASSOCIATE, that of the selector.
const Symbol& variableOf(const Value& designator);
/// The variable and components that a designator names, first to last.
llvm::SmallVector<const Symbol*, 4> pathOf(const Value& designator);
bool isLaunch(const Action& action);
} // namespace gpuls::fortran
