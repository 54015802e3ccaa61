#include "analysis/fortran/rules/libraries/libraries.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/language/expressions/switched_off_code.h"
#include "analysis/fortran/rules/libraries/families.h"
#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/matching.h"

namespace gpuls::fortran {
namespace {

/// A call that does not fit has its finding already.
bool isSoundLibraryCall(const Call& call) {
  if (call.resolution != Resolution::Explicit || !call.named || !call.named->isBuiltin() ||
      isApproximate(*call.procedure))
    return false;
  llvm::SmallVector<Argument, 8> arguments(call.arguments);
  return !bindArguments(*call.procedure, arguments) && llvm::all_of(arguments, [](const Argument& argument) {
    return !argument.dummy || typeFit(*argument.actual, *argument.dummy) != Fit::No;
  });
}

bool asksForPrecision(const Value& condition) {
  return !std::holds_alternative<std::monostate>(condition.constant) || contains(condition, [](const Value& part) {
    const Symbol* symbol = part.kind == ValueKind::Object ? part.symbol : nullptr;
    if (symbol && symbol->kind == SymbolKind::Constant && symbol->type.is(TypeCategory::Logical))
      return true;
    return part.call && part.call->intrinsic &&
           llvm::is_contained({"kind", "sizeof", "c_sizeof", "storage_size", "precision", "digits"}, part.name.str());
  });
}

} // namespace

const Value* LibraryCall::argument(llvm::StringRef dummy) const {
  for (const Argument& given : call->arguments)
    if (given.dummy && given.dummy->name == dummy)
      return given.actual;
  return nullptr;
}

const Symbol* libraryConstantOf(const Value& value) {
  // Named constants may be declared in a circle.
  constexpr int mostSteps = 16;
  const Value* at = &value;
  for (int step = 0; at && step < mostSteps; ++step) {
    at = &withoutParentheses(at->unwrapped());
    if (at->kind == ValueKind::StructureConstructor && at->operands.size() == 1)
      at = at->operands.front();
    else if (at->kind != ValueKind::Object)
      return nullptr;
    else if (at->symbol->isBuiltin())
      return at->symbol;
    else
      at = at->symbol->kind == SymbolKind::Constant ? at->symbol->value : nullptr;
  }
  return nullptr;
}

bool dependsOnPrecision(const Action& action) {
  const auto asks = [](const Action* branch) {
    return llvm::any_of(branch->operands, [](const Value* operand) { return operand && asksForPrecision(*operand); });
  };
  // The values of a CASE are constants whatever its SELECT CASE asks for.
  for (const Action* outer = action.parent; outer; outer = outer->parent)
    if (outer->kind != StatementKind::Do && outer->kind != StatementKind::Case && asks(outer))
      return true;
  return false;
}

bool isSurelyIn(Memory memory, const Value& data) {
  return data.isVariable() && data.type.isNumeric() && trustedMemory(data) == memory &&
         !placingSymbol(data).attributes.hasAny({Attribute::Pointer, Attribute::CrayPointee});
}

bool ownsItsStorage(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Variable && !symbol.isBuiltin() && !symbol.doubtful &&
         !symbol.attributes.hasAny(
             {Attribute::Common, Attribute::Equivalence, Attribute::Pointer, Attribute::CrayPointee});
}

void checkLibraryCalls(RuleContext& context) {
  std::vector<LibraryCall> calls;
  for (const Body& body : context.analysis.bodies) {
    expressions::SwitchedOffCode switchedOff;
    for (const Action* action : body.all) {
      const bool mayBeOff = switchedOff.mayBeOff(*action);
      forEachCall(*action, [&](const Value& value) {
        if (!isSoundLibraryCall(*value.call))
          checkDeviceIntrinsic(context, *action, value);
        else if (const LibraryCall call{action, value.call, mayBeOff}; checkConstants(context, call))
          calls.push_back(call);
      });
    }
  }
  for (const LibraryCall& call : calls) {
    checkStatus(context, call);
    checkTypeTags(context, call);
    checkCopy(context, call);
  }
  checkPlans(context, calls);
  checkLiterals(context);
}

} // namespace gpuls::fortran
