#include "analysis/base/wording.h"
#include "analysis/fortran/rules/language/designators.h"
#include "analysis/fortran/rules/libraries/families.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/gpu/run_time_rules.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

bool isSizeInBytesOf(const Value& count, const Symbol& array) {
  return count.call && isOneOf(count.name, {"sizeof", "c_sizeof"}) && count.operands.size() == 1 &&
         count.operands.front()->kind == ValueKind::Object && count.operands.front()->symbol == &array;
}

} // namespace

bool checkCount(RuleContext& context, const LibraryCall& call, const Value& buffer, const Value& count, int itemBytes) {
  const Action& action = *call.action;
  if (buffer.kind != ValueKind::Object || buffer.rank <= 0 || !holdsNumbers(buffer.type) ||
      !ownsItsStorage(*buffer.symbol) || call.mayBeSwitchedOff || dependsOnPrecision(action))
    return true;
  const auto report = [&](const llvm::Twine& message) {
    noteDeclaration(context.report(gpu::outOfBounds, action, count.span, message), *buffer.symbol);
    return false;
  };
  if (isSizeInBytesOf(count, *buffer.symbol))
    return report(context.inQuotes(action, count) + " is a number of bytes, but " + call.nameInQuotes(context) +
                  " counts elements");
  const Extent size = sizeOf(buffer);
  if (!size || !count.integer() || standsForAssumedSize(buffer.symbol))
    return true;
  const auto needed = llvm::checkedMul<int64_t>(*count.integer(), itemBytes);
  const auto held = llvm::checkedMul<int64_t>(*size, bytesOf(buffer.type));
  return !needed || !held || *needed <= *held ||
         report(call.nameInQuotes(context) + " is given a count of " + llvm::Twine(*count.integer()) + ", but " +
                context.inQuotes(action, buffer) + " has " + counted(*size, "element") +
                (count.integer() == held ? "; the count is in elements, not bytes" : ""));
}

} // namespace gpuls::fortran
