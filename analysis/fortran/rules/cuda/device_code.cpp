#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/localities.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule hostArray{"host-array-in-device-code", Severity::Error};
constexpr Rule hostVariableDefined{"host-variable-defined-in-device-code", Severity::Error};
constexpr Rule constantDefined{"constant-defined-in-device-code", Severity::Error};
constexpr Rule nonlocalAllocation{"nonlocal-allocation-in-device-code", Severity::Error};
constexpr Rule hostScalar{"host-scalar-in-device-code", Severity::Warning};
constexpr Rule pointerAssociation{"pointer-association-in-device-code", Severity::Warning, /*pedantic=*/true};
constexpr Rule statementNotAllowed{"statement-not-allowed-in-device-code", Severity::Error};
constexpr Rule unportableStatement{"unportable-statement-in-device-code", Severity::Warning, /*pedantic=*/true};
constexpr Rule entryInDeviceProcedure{"entry-in-device-procedure", Severity::Error};

/// Whether a concurrent loop has the name as an index, or in a LOCAL or LOCAL_INIT list.
bool hasOwn(const ParsedFile& file, const Action& loop, const Symbol* variable) {
  return llvm::any_of(loop.controls, [&](const Value* index) { return index->symbol == variable; }) ||
         llvm::any_of(localsOf(file, loop), [&](const IterationLocal& local) { return local.variable == variable; });
}

bool isConstructorIndex(const Action& action, const Value& use) {
  const auto runsOverIt = [&](const Value& part) {
    return part.kind == ValueKind::ImpliedDo && part.operands.front()->symbol == use.symbol &&
           contains(part, [&](const Value& inner) { return &inner == &use; });
  };
  bool found = false;
  forEachValue(action, [&](const Value& value) {
    found |= contains(value, [&](const Value& part) {
      return part.kind == ValueKind::ArrayConstructor && contains(part, runsOverIt);
    });
  });
  return found;
}

/// Such an entity takes only its name and type from the variable that it resolves to, and lives where its code runs.
bool isEntityOfConstruct(const ParsedFile& file, const Action& action, const Value& use) {
  for (const Action* outer = &action; outer; outer = outer->parent)
    if ((outer->kind == Kind::DoConcurrent || outer->kind == Kind::Forall) && hasOwn(file, *outer, use.root().symbol))
      return true;
  return use.kind == ValueKind::Object && isConstructorIndex(action, use);
}

void checkAllocatedObjects(RuleContext& context, const Action& action) {
  for (const Value* object : action.operands) {
    const Symbol* root = object->isVariable() ? object->root().symbol : nullptr;
    if (root && root->kind == SymbolKind::Variable && root->owner->space == Space::Host &&
        trustedMemory(*object) != Memory::Unknown)
      noteDeclaration(context.report(nonlocalAllocation, action, object->span,
                                     "a device procedure can allocate and deallocate only its own data, and " +
                                         inQuotes(*root) + " is not its own"),
                      *root);
  }
}

void reportHostArray(RuleContext& context, const Action& action, const Value& use) {
  const Value& whole = use.kind == ValueKind::Part ? *use.operands.front() : use;
  Diagnostic& finding = context.report(hostArray, action, whole.span,
                                       context.inQuotes(action, whole) + " is a host array, which " +
                                           (action.cufLoop ? "a '!$cuf' loop" : "device code") + " cannot reach");
  offerDeviceTwin(context, noteMemory(finding, use), action, use);
  offerMemories(finding, use, {Memory::Device, Memory::Managed});
}

void reportDefinition(RuleContext& context, const Action& action, const Value& target) {
  const Memory memory = trustedMemory(target);
  const std::string name = context.inQuotes(action, target);
  if (memory == Memory::Constant)
    offerMemories(noteMemory(context.report(constantDefined, action, target.span,
                                            name + " is constant data, which only the host can change"),
                             target),
                  target, {Memory::Device});
  else if (isHostOnly(memory))
    offerMemories(noteMemory(context.report(hostVariableDefined, action, target.span,
                                            name + " is host data, which a device procedure cannot change"),
                             target),
                  target, {Memory::Device, Memory::Managed});
}

bool isImplicitlyDeclared(const Value& value) {
  return value.kind == ValueKind::Object && value.symbol->kind == SymbolKind::Variable &&
         !value.symbol->owner->symbols.contains(value.symbol->name);
}

/// A variable that no declaration names is judged where it first appears, and where DATA gives it a value.
void checkImplicitVariables(RuleContext& context, const Action& action) {
  forEachValue(action, [&](const Value& value) {
    if (action.kind != Kind::Data) {
      walk(value, [&](const Value& part) {
        if (part.symbol && part.symbol->site.statement == action.index && isImplicitlyDeclared(part))
          checkDataAttributes(context, *part.symbol);
        return true;
      });
    } else if (isImplicitlyDeclared(value) && llvm::is_contained(action.operands, &value)) {
      Symbol initialised = *value.symbol;
      initialised.initialised = true;
      checkDataAttributes(context, initialised);
    }
  });
}

} // namespace

void checkDeviceData(RuleContext& context, const Action& action) {
  const Space procedure = action.scope->enclosingUnit().space;
  checkImplicitVariables(context, action);
  if (action.kind < Kind::Assignment)
    return;
  if ((action.kind == Kind::Allocate || action.kind == Kind::Deallocate) && runsOnDevice(procedure))
    return checkAllocatedObjects(context, action);
  const bool bothSides = procedure == Space::HostDevice;
  const auto isOwn = [&](const Value& use) {
    return use.memory != Memory::Device && isEntityOfConstruct(context.file, action, use);
  };
  llvm::SmallVector<const Value*, 2> defined;
  if (runsOnDevice(procedure))
    forEachDefined(action, [&](const Value& target) {
      defined.push_back(&target);
      if ((bothSides || !isHostArray(target)) && !isOwn(target))
        reportDefinition(context, action, target);
    });
  if (bothSides)
    return;
  forEachValue(action, [&](const Value& value) {
    forEachVariable(value, Arguments::All, [&](const Value& use) {
      // A variable that ASSOCIATE only names is judged where that name is used.
      if ((action.kind == Kind::Associate && &use == &value.unwrapped()) || isOwn(use))
        return;
      if (isHostArray(use))
        return reportHostArray(context, action, use);
      const Symbol& placed = placingSymbol(use);
      if (runsOnDevice(procedure) && isHostOnly(trustedMemory(use)) && placed.owner->isModule() &&
          !placed.isBuiltin() && !llvm::is_contained(defined, &use))
        offerMemories(noteMemory(context.report(hostScalar, action, use.span,
                                                context.inQuotes(action, use) +
                                                    " is a host variable, whose value device code cannot read"),
                                 use),
                      use, {Memory::Constant, Memory::Device});
    });
  });
}

void checkDeviceStatement(RuleContext& context, const Action& action) {
  const Span keyword = action.syntax->keyword;
  const auto word = [&] { return context.inQuotes({action.index, keyword}); };
  switch (action.kind) {
  case Kind::CufKernel:
    context
        .report(statementNotAllowed, action, keyword,
                "this code already runs on the device, so it cannot hold a '!$cuf kernel do' loop")
        .fix(Safety::Unsafe, "Remove the directive", context.editor(action).removeWhole());
    return;
  case Kind::FileWait:
  case Kind::Critical:
    context.report(statementNotAllowed, action, keyword, word() + " is not allowed in device code");
    return;
  case Kind::OtherAction:
    if (llvm::StringRef(word()).equals_insensitive("'pause'"))
      context.report(statementNotAllowed, action, keyword, word() + " is not allowed in device code");
    return;
  case Kind::Entry:
    context.report(entryInDeviceProcedure, action, keyword, "a device procedure cannot have an ENTRY");
    return;
  case Kind::PointerAssignment:
  case Kind::Nullify:
    if (runsOnDevice(action.scope->enclosingUnit().space))
      context.report(pointerAssociation, action, keyword,
                     "not every compiler lets a device procedure change what a pointer points to");
    return;
  case Kind::Associate:
  case Kind::Where:
  case Kind::Forall:
  case Kind::SelectType:
  case Kind::SelectRank:
  case Kind::ComputedGoTo:
  case Kind::ArithmeticIf:
    if (!leavesMappedLoop(context.file, action))
      context.report(unportableStatement, action, keyword, "not every compiler accepts this statement in device code");
    return;
  case Kind::Cycle:
  case Kind::Exit:
  case Kind::GoTo:
    if (action.cufLoop && action.scope->enclosingUnit().space == Space::Host && !leavesMappedLoop(context.file, action))
      context.report(unportableStatement, action, keyword,
                     "not every compiler accepts " + word() + " in a '!$cuf' loop");
    return;
  default: return;
  }
}

} // namespace gpuls::fortran
