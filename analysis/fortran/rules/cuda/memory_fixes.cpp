#include "analysis/fortran/rules/cuda/memory_fixes.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/sema/lookup.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

bool canTake(const Symbol& symbol, Memory memory) {
  if (symbol.kind != SymbolKind::Variable || symbol.memory == memory ||
      symbol.attributes.hasAny({Attribute::Common, Attribute::Equivalence, Attribute::Value}))
    return false;
  const bool isLocal = symbol.owner->enclosingUnit().isProcedure();
  switch (memory) {
  case Memory::Device:
    return symbol.isAllocatableOrPointer() || !isLocal || !(symbol.initialised || symbol.has(Attribute::Save));
  case Memory::Constant:
    return !isLocal && !symbol.isComponent() && !symbol.isAllocatableOrPointer() && !symbol.has(Attribute::Target);
  case Memory::Pinned: return symbol.has(Attribute::Allocatable);
  case Memory::Shared: return runsOnDevice(symbol.owner->space) && !symbol.isAllocatableOrPointer();
  case Memory::Unified: return !symbol.owner->isModule();
  default: return true;
  }
}

bool isTwin(const Symbol& host, const Symbol* other) {
  if (!other || other->kind != SymbolKind::Variable || other->type != host.type || other->rank != host.rank ||
      (!isDeviceOnly(other->memory) && other->memory != Memory::Managed))
    return false;
  return !elementCount(host) || !elementCount(*other) || elementCount(host) == elementCount(*other);
}

/// The part of a designator that names a symbol of its path.
const Value& partNaming(const Value& designator, const Symbol& symbol) {
  const Value* part = &designator;
  while (part->symbol != &symbol && !part->operands.empty())
    part = part->operands.front();
  return *part;
}

} // namespace

Diagnostic& noteMemory(Diagnostic& finding, const Value& variable) {
  return variable.isVariable() ? noteDeclaration(finding, placingSymbol(variable),
                                                 "is declared as " + wordFor(variable.memory) + " data here")
                               : finding;
}

void offerMemories(Diagnostic& finding, const Value& variable, std::initializer_list<Memory> memories) {
  if (!variable.isVariable())
    return;
  const Symbol& symbol = placingSymbol(variable);
  for (const Memory memory : memories)
    if (canTake(symbol, memory))
      finding.fix(Safety::Unsafe,
                  (symbol.memorySite.valid() ? "Change " + inQuotes(symbol) + " to " + inQuotes(wordFor(memory))
                                             : "Add " + inQuotes(wordFor(memory)) + " to " + inQuotes(symbol)),
                  moveToMemory(symbol, memory));
}

void offerDeviceTwin(RuleContext& context, Diagnostic& finding, const Action& action, const Value& variable) {
  if (!variable.isVariable())
    return;
  const Symbol& host = placingSymbol(variable);
  const Value& part = partNaming(variable, host);
  if (part.symbol != &host)
    return;
  llvm::StringRef stem = part.name.str();
  if (!stem.consume_back("_h") && !stem.consume_back("_host") && !stem.consume_back("_cpu"))
    stem.consume_front("h_");
  for (const std::string& candidate : {stem.str() + "_d", "d_" + stem.str(), stem.str() + "_dev", stem.str() + "_gpu",
                                       stem.str() + "_device", stem.str() + "d", stem.str()}) {
    const Name name = Name::of(candidate);
    const Symbol* twin =
        (host.isComponent() ? lookupMember(*part.operands.front()->type.derived, name) : lookup(*action.scope, name))
            .first();
    if (!isTwin(host, twin))
      continue;
    const llvm::StringRef spelling = twin->name == name ? twin->spelling : name.str();
    const Span written{part.span.end - static_cast<uint32_t>(part.name.str().size()), part.span.end};
    finding.fix(Safety::Unsafe, "Use " + inQuotes(spelling) + " instead",
                context.editor(action).replace(written, spelling));
    return;
  }
}

const Action* insertionPointOf(const Action& action) {
  const Action& statement = action.parent && action.parent->index == action.index ? *action.parent : action;
  const bool inMaskedConstruct = statement.parent && (statement.parent->kind == StatementKind::Where ||
                                                      statement.parent->kind == StatementKind::Forall);
  return statement.kind == StatementKind::ElseIf || statement.kind == StatementKind::DoWhile || inMaskedConstruct
             ? nullptr
             : &statement;
}

void offerHostCopy(RuleContext& context, Diagnostic& finding, const Action& action, const Value& variable) {
  const Value& root = variable.root();
  const Symbol& symbol = *root.symbol;
  const Action* statement = insertionPointOf(action);
  // A guard may be what makes the variable safe to read, and a directive must stay with its loop.
  const bool needsGuard = statement != &action &&
                          symbol.attributes.hasAny({Attribute::Optional, Attribute::Allocatable, Attribute::Pointer});
  const bool followsDirective =
      action.index > 0 && context.file.statements[action.index - 1]->kind == StatementKind::Offload;
  // Threads would share the copy, and reallocate it under each other.
  if (action.threaded)
    return;
  if (!statement || needsGuard || followsDirective || !context.worthSuggesting() ||
      context.file.source->statements[action.index].label || pathOf(variable).size() != 1 ||
      symbol.shape == Shape::AssumedSize || symbol.rank == unknownRank || symbol.type.kind == 0 ||
      symbol.type.is(TypeCategory::Character))
    return;
  llvm::StringRef stem = symbol.spelling;
  stem.consume_back_insensitive("_d");
  const std::string copy = freshName(*action.scope, stem.str() + "_h");
  const StatementEditor editor = context.editor(action);
  Edits edits =
      together({addDeclarations(context.file, action.scope->enclosingUnit(),
                                {editor.cased(spellingOf(symbol.type) + (symbol.rank ? ", allocatable" : "")) +
                                 " :: " + copy + deferredShape(symbol.rank)}),
                editor.insertBefore({copy + " = " + editor.written(root.span)})});
  // An assignment's target stays on the device.
  for (const Value* operand : action.operands.drop_front(action.kind == StatementKind::Assignment ? 1 : 0))
    forEachVariable(*operand, Arguments::OfIntrinsics, [&](const Value& use) {
      if (use.root().symbol == &symbol)
        edits = together({edits, editor.replace(use.root().span, copy)});
    });
  finding.fix(Safety::Unsafe, "Copy " + inQuotes(symbol) + " to the host first", std::move(edits));
}

} // namespace gpuls::fortran
