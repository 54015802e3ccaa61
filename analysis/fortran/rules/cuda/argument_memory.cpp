#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/matching.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

constexpr Rule scalarNeedsValue{"kernel-scalar-needs-value", Severity::Error};
constexpr Rule hostToDeviceDummy{"host-argument-to-device-dummy", Severity::Error};
constexpr Rule deviceToHostDummy{"device-argument-to-host-dummy", Severity::Error};
constexpr Rule attributeMismatch{"argument-attribute-mismatch", Severity::Error};
constexpr Rule noSpecificForAttributes{"no-specific-for-data-attributes", Severity::Error};
constexpr Rule strided{"strided-device-argument", Severity::Error};
constexpr Rule possiblyStrided{"possibly-strided-device-argument", Severity::Warning, /*pedantic=*/true};
constexpr Rule inHostIntrinsic{"device-data-in-host-intrinsic", Severity::Warning, /*pedantic=*/true};
constexpr Rule implicitMismatch{"implicit-interface-mismatch", Severity::Warning};
constexpr Rule viaImplicitInterface{"device-data-via-implicit-interface", Severity::Warning, /*pedantic=*/true};
constexpr Rule procedureMismatch{"procedure-attribute-mismatch", Severity::Error};

/// Whether the file has `!@cuf` lines, but is read without them, so that its data may lack attributes.
bool lacksItsAttributes(const ParsedFile& file) {
  return !file.cuda && file.mainFile().text().contains_insensitive("!@cuf");
}

bool isMisplaced(const RuleContext& context, const Action& action, const Argument& argument, const Symbol& procedure) {
  const Value& actual = *argument.actual;
  const Space caller = spaceOf(action);
  if (action.offloaded || memoryDistance(actual, *argument.dummy, procedure, caller) ||
      trustedMemory(actual) == Memory::Unknown || isBadlyDeclared(*argument.dummy))
    return false;
  if (lacksItsAttributes(context.file))
    return false;
  // The rules on device code report host arrays; with unified memory even a constant can be reached.
  if (isHostOnly(actual.memory) && (runsOnDevice(caller) || context.analysis.settings.memory == MemoryMode::Unified))
    return false;
  return !argument.passed || procedure.interface->space == Space::Host;
}

std::string contrast(const RuleContext& context, const Action& action, const Call& call, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& procedure = call.procedure ? *call.procedure : *call.definition;
  const Symbol& callee = *procedure.interface;
  const std::string name = inQuotes(callee.isBuiltin() && call.named ? *call.named : callee);
  const std::string kind = actual.isVariable() && actual.rank > 0 ? " array" : " value";
  return context.inQuotes(action, actual) + " is a " + wordFor(actual.memory).str() + kind + ", but " +
         (callee.space == Space::Kernel ? "the kernel " : "") + name + " takes " +
         wordFor(dummyMemory(*argument.dummy, procedure)).str() + " data for " + inQuotes(*argument.dummy);
}

/// Adds VALUE in the kernel's definition, and in the interface body if the call goes through one.
Edits passByValue(const Call& call, const Symbol& dummy, FileFlow& flow) {
  const Symbol& callee = *call.procedure->interface;
  const auto addValue = [&](const Symbol& symbol) {
    const bool bodySharesDummies = call.definition && call.definition->interface == &callee;
    const Summary* summary = flow.summaryOf(bodySharesDummies ? *call.definition : *symbol.owner->symbol);
    const bool fits = !(summary && summary->mayDefine(symbol)) && !symbol.isAllocatableOrPointer() &&
                      !symbol.attributes.hasAny({Attribute::IntentOut, Attribute::IntentInOut, Attribute::Volatile});
    return fits ? redeclare(
                      symbol,
                      {symbol.hasMemoryAttribute() ? std::optional(attributeOf(symbol.memory)) : std::nullopt, "value"})
                : Edits();
  };
  const size_t position = llvm::find(callee.dummies, &dummy) - callee.dummies.begin();
  if (call.definition && position < call.definition->dummies.size() && call.definition->dummies[position] &&
      !call.definition->dummies[position]->has(Attribute::Value))
    return together({addValue(dummy), addValue(*call.definition->dummies[position])});
  return addValue(dummy);
}

void reportMisplaced(RuleContext& context, const Action& action, const Call& call, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& dummy = *argument.dummy;
  const Symbol& procedure = *call.procedure;
  const Memory wanted = isDeviceDataForHostBuffer(actual, dummy) ? Memory::Host : dummyMemory(dummy, procedure);
  const bool hostToDevice = isHostOnly(actual.memory) && wanted == Memory::Device;
  const bool deviceToHost = isDeviceOnly(actual.memory) && wanted == Memory::Host;
  const bool needsValue = hostToDevice && procedure.interface->space == Space::Kernel && dummy.rank == 0;
  const Rule* rule = needsValue     ? &scalarNeedsValue
                     : hostToDevice ? &hostToDeviceDummy
                     : deviceToHost ? &deviceToHostDummy
                                    : &attributeMismatch;
  std::string message = needsValue ? "the kernel " + inQuotes(*procedure.interface) +
                                         " would get the host address of " + context.inQuotes(action, actual) +
                                         ", because its dummy " + inQuotes(dummy) + " has no 'value'"
                                   : contrast(context, action, call, argument);
  if (call.resolution == Resolution::NoSpecificForMemory) {
    rule = &noSpecificForAttributes;
    message = "no specific procedure of " + context.inQuotes({action.index, call.name.span}) +
              " fits where the arguments live: " + message;
  }
  Diagnostic& finding = noteMemory(noteDeclaration(context.report(*rule, action, actual.span, message), dummy), actual);
  if (needsValue)
    finding.fix(Safety::Unsafe, "Add 'value' to " + inQuotes(dummy), passByValue(call, dummy, context.flow));
  if (hostToDevice) {
    offerDeviceTwin(context, finding, action, actual);
    offerMemories(finding, actual, {Memory::Device, Memory::Managed});
  } else if (deviceToHost) {
    finding.fix(Safety::Unsafe, "Add 'device' to the dummy " + inQuotes(dummy), moveToMemory(dummy, Memory::Device));
    offerMemories(finding, actual, {Memory::Managed});
  } else if (hasAttribute(wanted)) {
    offerMemories(finding, actual, {wanted});
  }
}

/// Whether the first dimension has stride 1, or has too few elements for that to matter.
Fit unitStride(const Value& actual) {
  const Extents extents = extentsOf(actual);
  if (extents.empty() || extents.front() == 1 || llvm::is_contained(extents, 0))
    return Fit::Yes;
  if (actual.kind == ValueKind::Component && actual.operands.front()->type.is(TypeCategory::Complex))
    return Fit::No;
  const Value& whole = actual.kind == ValueKind::Part ? *actual.operands.front() : actual;
  const Symbol* array = whole.symbol;
  if (!actual.isVariable() || !array || array->rank <= 0 || actual.rank <= 0)
    return Fit::Yes;
  const bool mayBeStrided = array->kind == SymbolKind::Variable && array->shape == Shape::AssumedShape &&
                            !array->attributes.hasAny({Attribute::Allocatable, Attribute::Contiguous});
  Fit fit = array->kind == SymbolKind::Associate ? unitStride(*array->value) : mayBeStrided ? Fit::Unknown : Fit::Yes;
  if (actual.kind != ValueKind::Part)
    return fit;
  const Value& first = *actual.operands[1];
  if (first.rank == 0) {
    const auto skipped = array->bounds.empty() ? std::nullopt : extentOf(array->bounds.front());
    fit = !skipped ? Fit::Unknown : *skipped == 1 ? Fit::Yes : Fit::No;
  } else if (const Value* step = first.kind == ValueKind::Range ? first.operands[2] : nullptr;
             step && step->integer() != 1) {
    fit = step->integer() ? Fit::No : Fit::Unknown;
  }
  return fit == Fit::No && llvm::is_contained(extents, std::nullopt) ? Fit::Unknown : fit;
}

void checkStride(RuleContext& context, const Action& action, const Call& call, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& dummy = *argument.dummy;
  if ((dummy.shape != Shape::AssumedShape && dummy.shape != Shape::AssumedRank) || dummy.isAllocatableOrPointer() ||
      dummy.ignored.contiguity || dummy.isBuiltin() || dummyMemory(dummy, *call.procedure) != Memory::Device ||
      action.offloaded || trustedMemory(actual) == Memory::Unknown || isHostOnly(actual.memory))
    return;
  const Fit stride = unitStride(actual);
  if (stride == Fit::Yes)
    return;
  const std::string needs = ", but the device dummy " + inQuotes(dummy) + " needs consecutive elements there";
  Diagnostic& finding =
      stride == Fit::No
          ? context.report(strided, action, actual.span,
                           context.inQuotes(action, actual) + " skips elements along its first dimension" + needs)
          : context.report(possiblyStrided, action, actual.span,
                           context.inQuotes(action, actual) + " may skip elements along its first dimension" + needs);
  noteDeclaration(finding, dummy);
  if (stride == Fit::Unknown && context.enabled(possiblyStrided) && actual.kind != ValueKind::Part &&
      actual.symbol->kind == SymbolKind::Variable)
    finding.fix(Safety::Unsafe, "Add 'contiguous' to " + inQuotes(*actual.symbol),
                redeclare(*actual.symbol, {.add = "contiguous"}));
}

void checkProcedureSpace(RuleContext& context, const Action& action, const Value& actual, const Symbol& receiver) {
  if (actual.kind != ValueKind::Procedure || !actual.symbol->interface || !receiver.interface ||
      actual.symbol->isBuiltin() || receiver.interface->isBuiltin())
    return;
  const Space given = actual.symbol->interface->space;
  const Space wanted = receiver.interface->space;
  if (given == wanted || given == Space::Unknown || wanted == Space::Unknown)
    return;
  const auto describe = [](Space space) {
    return space == Space::Host ? "a host procedure" : inQuotes(prefixOf(space));
  };
  Diagnostic& finding = context.report(procedureMismatch, action, actual.span,
                                       context.inQuotes(action, actual) + " is " + describe(given) +
                                           ", but the interface of " + inQuotes(receiver) + " is " + describe(wanted));
  noteDeclaration(finding, *receiver.interface)
      .fix(Safety::Unsafe, "Make " + inQuotes(*actual.symbol) + " " + describe(wanted),
           moveToSpace(*actual.symbol, wanted));
}

void checkIntrinsic(RuleContext& context, const Action& action, const Call& call) {
  const llvm::StringRef name = call.intrinsic->name;
  if (!context.enabled(inHostIntrinsic) || isInquiry(call) || call.overloaded || name == "move_alloc" ||
      overloadsDeviceArrays(*action.scope))
    return;
  for (const Argument& argument : call.arguments) {
    const Value& actual = *argument.actual;
    if (!actual.isVariable() || trustedMemory(actual) != Memory::Device)
      continue;
    Diagnostic& finding =
        context.report(inHostIntrinsic, action, actual.span,
                       context.inQuotes(action, actual) +
                           " is device data, which not every compiler lets host code pass to " + inQuotes(name));
    if (llvm::is_contained({"sum", "maxval", "minval", "maxloc", "minloc"}, name))
      finding.fix(Safety::Unsafe, "Add 'use cudafor'", addUse(context.file, *action.scope, "cudafor"));
    if (call.intrinsic->result != Intrinsic::Result::Subroutine)
      offerHostCopy(context, finding, action, actual);
  }
}

} // namespace

void checkArgumentMemory(RuleContext& context, const Action& action, const Call& call, const Argument& argument) {
  if (!argument.dummy->isData())
    checkProcedureSpace(context, action, *argument.actual, *argument.dummy);
  else if (isMisplaced(context, action, argument, *call.procedure) ||
           (call.resolution == Resolution::NoSpecificForMemory && !action.offloaded &&
            isDeviceDataForHostBuffer(*argument.actual, *argument.dummy)))
    reportMisplaced(context, action, call, argument);
  else
    checkStride(context, action, call, argument);
}

void checkUncheckedCall(RuleContext& context, const Action& action, const Call& call) {
  if (spaceOf(action) != Space::Host || action.offloaded)
    return;
  if (call.intrinsic)
    return checkIntrinsic(context, action, call);
  for (const Argument& argument : call.arguments) {
    const Value& actual = *argument.actual;
    Diagnostic* finding = nullptr;
    if (argument.dummy && isMisplaced(context, action, argument, *call.definition))
      finding = &noteDeclaration(context.report(implicitMismatch, action, actual.span,
                                                contrast(context, action, call, argument) +
                                                    "; without an interface the compiler cannot see this"),
                                 *argument.dummy);
    else if (context.enabled(viaImplicitInterface) && actual.isVariable() && actual.kind != ValueKind::Part &&
             isDeviceOnly(trustedMemory(actual)))
      finding = &context.report(viaImplicitInterface, action, actual.span,
                                context.inQuotes(action, actual) + " is " + wordFor(actual.memory) + " data, and " +
                                    context.inQuotes({action.index, call.name.span}) +
                                    " has no explicit interface that says it takes such data");
    if (finding && call.definition)
      finding->fix(Safety::Unsafe, "Insert an interface block",
                   addInterfaceBlock(context.file, *action.scope, *call.definition, call.named));
  }
}

void checkPointerTarget(RuleContext& context, const Action& action) {
  if (action.operands.size() == 2 && action.operands[0]->kind == ValueKind::Procedure)
    checkProcedureSpace(context, action, *action.operands[1], *action.operands[0]->symbol);
}

} // namespace gpuls::fortran
