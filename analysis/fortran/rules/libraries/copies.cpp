#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/libraries/families.h"

namespace gpuls::fortran {
namespace {

/// `hosttodevice` and so on; empty if the value is no direction of a copy.
llvm::StringRef directionOf(const Value& value) {
  const Symbol* constant = libraryConstantOf(value);
  llvm::StringRef name = constant ? constant->name.str() : "";
  return name.consume_front("cudamemcpy") ? name : "";
}

// Each of these returns true if it reports.

bool checkTypes(RuleContext& context, const LibraryCall& call, const Value& to, const Value& from) {
  const Action& action = *call.action;
  if (!holdsNumbers(to.type) || !holdsNumbers(from.type) || haveSameParts(to.type, from.type) ||
      dependsOnPrecision(action))
    return false;
  context.report(libraryTypeMismatch, action, from.span,
                 call.nameInQuotes(context) + " does not convert: " + context.inQuotes(action, from) + " is " +
                     spellingOf(from.type) + ", but " + context.inQuotes(action, to) + " is " + spellingOf(to.type));
  return true;
}

/// The direction is optional, so a call that lacks a size still compiles.
bool checkSizes(RuleContext& context, const LibraryCall& call) {
  for (const llvm::StringRef dummy : {"count", "height"}) {
    const Value* size = call.argument(dummy);
    if (!size || directionOf(*size).empty())
      continue;
    context.report(libraryTypeMismatch, *call.action, size->span,
                   context.inQuotes(*call.action, *size) + " is a direction, but " + call.nameInQuotes(context) +
                       " takes " + inQuotes(dummy) + " here");
    return true;
  }
  return false;
}

void checkDirection(RuleContext& context, const LibraryCall& call, const Value& to, const Value& from) {
  const Action& action = *call.action;
  const Value* written = call.argument("kdir");
  if (!written || action.space() != Space::Host || context.analysis.settings.memory == MemoryMode::Unified)
    return;
  const llvm::StringRef direction = directionOf(*written);
  const Value* misplaced = direction.ends_with("todevice") && isSurelyIn(Memory::Host, to)       ? &to
                           : direction.starts_with("deviceto") && isSurelyIn(Memory::Host, from) ? &from
                                                                                                 : nullptr;
  if (misplaced)
    noteDeclaration(context.report(libraryTypeMismatch, action, written->span,
                                   context.inQuotes(action, *written) + " says that " +
                                       context.inQuotes(action, *misplaced) + " is on the device, but it is host data"),
                    placingSymbol(*misplaced));
}

/// Between C pointers, the count is in bytes.
bool checkElements(RuleContext& context, const LibraryCall& call, llvm::ArrayRef<const Value*> buffers) {
  const Value* count = call.argument(call.name().starts_with("hip") ? "length" : "count");
  return count && llvm::all_of(buffers, [&](const Value* buffer) { return buffer->type == buffers.front()->type; }) &&
         llvm::any_of(buffers, [&](const Value* buffer) {
           return !checkCount(context, call, *buffer, *count, bytesOf(buffer->type));
         });
}

} // namespace

void checkCopy(RuleContext& context, const LibraryCall& call) {
  if (const Value* filled = call.name().starts_with("cudamemset") ? call.argument("devptr") : nullptr)
    checkElements(context, call, filled);
  const Value* to = call.name().starts_with("cudamemcpy")  ? call.argument("dst")
                    : call.name().starts_with("hipmemcpy") ? call.argument("dest")
                                                           : nullptr;
  const Value* from = to ? call.argument("src") : nullptr;
  if (from && !checkSizes(context, call) && !checkTypes(context, call, *to, *from) &&
      !checkElements(context, call, {to, from}))
    checkDirection(context, call, *to, *from);
}

} // namespace gpuls::fortran
