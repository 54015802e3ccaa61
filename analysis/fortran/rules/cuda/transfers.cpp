#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"
#include "analysis/fortran/sema/intrinsics.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr Rule multipleDeviceObjects{"multiple-device-objects-in-transfer", Severity::Error};
constexpr Rule deviceExpression{"device-expression-in-transfer", Severity::Error};

/// The first DEVICE variable that an operator is applied to.
const Value* findDeviceOperand(const Value& source) {
  const Value* found = nullptr;
  walk(source, [&](const Value& part) {
    for (const Value* operand : part.kind == ValueKind::Operation ? part.operands : ValueList())
      if (const Value& bare = withoutParentheses(*operand);
          !found && bare.isVariable() && trustedMemory(bare) == Memory::Device)
        found = &bare;
    return part.kind != ValueKind::Unknown &&
           (!part.call || (part.call->intrinsic && !part.call->overloaded && !isInquiry(*part.call)));
  });
  return found;
}

/// Its path, through associate names.
llvm::SmallVector<const Symbol*, 4> objectOf(const Value& designator) {
  auto path = pathOf(designator);
  if (const Symbol& root = *path.front(); root.kind == SymbolKind::Associate && root.value->isVariable()) {
    const auto selector = objectOf(*root.value);
    path.insert(path.erase(path.begin()), selector.begin(), selector.end());
  }
  return path;
}

/// The arrays of an expression that is worked out element by element. False if one of them is not a whole device array
/// from 1.
bool collectWholeArrays(const Value& value, llvm::SmallVectorImpl<const Value*>& arrays) {
  if (value.rank == 0)
    return !contains(value,
                     [](const Value& part) { return isHostArray(part) || (part.call && !part.call->intrinsic); });
  if (value.kind == ValueKind::Object) {
    arrays.push_back(&value);
    return value.isVariable() && !isHostOnly(value.memory) &&
           llvm::none_of(value.symbol->bounds, [](const Bounds& bounds) { return bounds.lower; });
  }
  const bool elemental =
      value.kind == ValueKind::Operation || value.kind == ValueKind::Parentheses ||
      (value.call && value.call->intrinsic && value.call->intrinsic->rank == Intrinsic::Rank::Elemental);
  return elemental &&
         llvm::all_of(value.operands, [&](const Value* operand) { return collectWholeArrays(*operand, arrays); });
}

/// Whether a thread would read an element that another one writes.
bool readsOtherElements(const Value& source, const Symbol& target) {
  const auto isTarget = [&](const Value& part) { return part.kind == ValueKind::Object && part.symbol == &target; };
  bool found = false;
  walk(source, [&](const Value& part) {
    const bool inquires = part.call && isInquiry(*part.call);
    found |= part.rank == 0 && !inquires && llvm::any_of(part.operands, [&](const Value* operand) {
               return operand && operand->rank > 0 && contains(*operand, isTarget);
             });
    return !inquires;
  });
  return found;
}

/// As far as this file's ALLOCATE statements show.
bool startsAtOne(const Symbol& array, const FileAnalysis& analysis) {
  const auto givesLowerBound = [&](const Value* object) {
    return object->root().symbol == &array && llvm::any_of(object->operands, [](const Value* bound) {
             return bound->kind == ValueKind::Range && (!bound->operands[0] || bound->operands[0]->integer() != 1);
           });
  };
  return !array.has(Attribute::Allocatable) || llvm::none_of(analysis.bodies, [&](const Body& body) {
    return llvm::any_of(body.all, [&](const Action* action) {
      return action->kind == StatementKind::Allocate && llvm::any_of(action->operands, givesLowerBound);
    });
  });
}

Edits rewriteAsLoop(RuleContext& context, const Action& action) {
  const Value& target = *action.operands[0];
  llvm::SmallVector<const Value*> arrays;
  if (target.rank < 1 || target.rank > 3 || insertionPointOf(action) != &action ||
      !context.editor(action).wholeLines().valid() || !context.worthSuggesting() ||
      context.file.source->statements[action.index].label || !collectWholeArrays(target, arrays) ||
      !collectWholeArrays(*action.operands[1], arrays) || readsOtherElements(*action.operands[1], *target.symbol) ||
      !llvm::all_of(arrays, [&](const Value* array) { return startsAtOne(*array->symbol, context.analysis); }))
    return {};
  const StatementEditor editor = context.editor(action);
  std::vector<std::string> indices;
  indices.reserve(target.rank);
  for (int dimension = 0; dimension < target.rank; ++dimension)
    indices.push_back(freshName(*action.scope, std::string(1, "ijk"[dimension])));
  std::vector<std::string> opening{editor.cased("!$cuf kernel do(") + std::to_string(target.rank) + ") <<<*, *>>>"};
  std::vector<std::string> closing;
  std::string indent;
  for (size_t dimension = indices.size(); dimension > 0; --dimension, indent += "  ") {
    const std::string of = "(" + editor.written(target.span) + ", " + std::to_string(dimension) + ")";
    opening.push_back(llvm::join_items("", indent, editor.cased("do "), indices[dimension - 1], " = ",
                                       editor.cased("lbound"), of, ", ", editor.cased("ubound"), of));
    closing.insert(closing.begin(), indent + editor.cased("end do"));
  }
  Edits edits = together({addDeclarations(context.file, action.scope->enclosingUnit(),
                                          {editor.cased("integer :: ") + llvm::join(indices, ", ")}),
                          editor.insertBefore(opening), editor.insert(0, indent)});
  for (const Value* array : arrays)
    edits = together({edits, editor.insert(array->span.end, "(" + llvm::join(indices, ", ") + ")")});
  return together({edits, editor.insertAfter(closing)});
}

void checkCopyToHost(RuleContext& context, const Action& action) {
  const Value* first = nullptr;
  const Value* second = nullptr;
  forEachVariable(*action.operands[1], Arguments::InsideIntrinsics, [&](const Value& use) {
    if (!isDeviceOnly(trustedMemory(use)) || second)
      return;
    if (!first)
      first = &use;
    else if (objectOf(use) != objectOf(*first))
      second = &use;
  });
  if (!second || overloadsDeviceArrays(*action.scope))
    return;
  Diagnostic& finding =
      context.report(multipleDeviceObjects, action, second->span,
                     "an assignment on the host can fetch one device object, but this one reads " +
                         context.inQuotes(action, *first) + " and " + context.inQuotes(action, *second));
  offerHostCopy(context, noteMemory(finding, *second), action, *second);
}

} // namespace

void checkTransfer(RuleContext& context, const Action& action) {
  if (action.space() != Space::Host || action.offloaded || action.detail || action.operands.empty() ||
      !action.operands[0]->isVariable())
    return;
  const Value& target = *action.operands[0];
  const Memory memory = target.memoryByMode ? Memory::Host : trustedMemory(target);
  if (isHostOnly(memory))
    return checkCopyToHost(context, action);
  const Value* operand = hasAttribute(memory) ? findDeviceOperand(*action.operands[1]) : nullptr;
  if (!operand || overloadsDeviceArrays(*action.scope))
    return;
  noteMemory(context.report(deviceExpression, action, operand->span,
                            "host code cannot compute with the device data " + context.inQuotes(action, *operand) +
                                " and store the result on the device; that takes a kernel"),
             *operand)
      .fix(Safety::Unsafe, "Rewrite as a '!$cuf kernel do' loop", rewriteAsLoop(context, action));
}

} // namespace gpuls::fortran
