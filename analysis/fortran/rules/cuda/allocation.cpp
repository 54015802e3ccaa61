#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"

namespace gpuls::fortran {
namespace {

constexpr Rule streamWithoutDevice{"allocate-stream-without-device", Severity::Error};
constexpr Rule pinnedWithoutPinned{"allocate-pinned-without-pinned", Severity::Warning};
constexpr Rule optionRepeated{"allocate-option-repeated", Severity::Error};
constexpr Rule optionType{"allocate-option-type", Severity::Error};
constexpr Rule pinnedInDeviceObject{"pinned-in-device-object", Severity::Error};

void checkPinnedComponent(RuleContext& context, const Action& action, const Value& object) {
  const Symbol* component = object.isVariable() ? object.lastSymbol() : nullptr;
  if (!component || !component->isComponent() || component->memory != Memory::Pinned)
    return;
  for (const Value* holder = &object; holder != &object.root();) {
    holder = holder->operands.front();
    if (trustedMemory(*holder) != Memory::Device)
      continue;
    Diagnostic& finding = context.report(
        pinnedInDeviceObject, action, object.span,
        inQuotes(*component) + " is pinned host memory, so it cannot be allocated as part of the device data " +
            inQuotes(placingSymbol(*holder)));
    offerMemories(noteMemory(finding, *holder), *holder, {Memory::Managed});
    return;
  }
}

void checkOptionType(RuleContext& context, const Action& action, const Value& option) {
  const Value& value = option.unwrapped();
  const bool isStream = option.name == "stream";
  if (value.type.known() &&
      (value.rank > 0 || !value.type.is(isStream ? TypeCategory::Integer : TypeCategory::Logical) ||
       (!isStream && !value.isVariable())))
    context.report(optionType, action, value.span,
                   isStream ? "'stream=' takes a scalar integer"
                            : "'pinned=' takes a scalar logical variable, which says whether pinning worked");
}

void checkObjects(RuleContext& context, const Action& action, const Value& option) {
  const bool isStream = option.name == "stream";
  const Memory wanted = isStream ? Memory::Device : Memory::Pinned;
  for (const Value* object : action.operands) {
    const Memory memory = object->isVariable() ? trustedMemory(*object) : Memory::Unknown;
    if (memory == wanted || memory == Memory::Unknown || (!isStream && object->memoryByMode))
      continue;
    Diagnostic& finding =
        context.report(isStream ? streamWithoutDevice : pinnedWithoutPinned, action, option.span,
                       inQuotes(option.name.str().str() + "=") + " is for " + wordFor(wanted) + " data, and " +
                           inQuotes(*object->lastSymbol()) + " is " + wordFor(memory) + " data");
    if (!isStream && memory == Memory::Host)
      offerMemories(finding, *object, {Memory::Pinned});
    noteMemory(finding, *object)
        .fix(Safety::Unsafe, "Remove the option", context.editor(action).removeItem(option.span));
    return;
  }
}

} // namespace

void checkAllocation(RuleContext& context, const Action& action) {
  for (const Value* object : action.space() == Space::Host ? action.operands : ValueList())
    checkPinnedComponent(context, action, *object);
  const StatementEditor editor = context.editor(action);
  for (const llvm::StringRef name : {"stream", "pinned"}) {
    const Value* first = nullptr;
    for (const Value* option : action.controls) {
      if (option->name != name)
        continue;
      if (first) {
        context.report(optionRepeated, action, option->span, inQuotes(name.str() + "=") + " is given twice")
            .fix(editor.written(first->span) == editor.written(option->span) ? context.safetyIn(action.index)
                                                                             : Safety::Unsafe,
                 "Remove the repeat", editor.removeItem(option->span));
        continue;
      }
      first = option;
      checkOptionType(context, action, *option);
      checkObjects(context, action, *option);
    }
  }
}

} // namespace gpuls::fortran
