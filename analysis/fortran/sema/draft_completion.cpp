#include "analysis/fortran/sema/draft_completion.h"

#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/sema/typer.h"

#include <llvm/Support/MathExtras.h>

namespace gpuls::fortran {
namespace {

class DraftCompleter {
public:
  DraftCompleter(Resolver& resolver, const Draft& draft) : resolver_(resolver), draft_(draft), symbol_(*draft.symbol) {}

  void run() {
    switch (symbol_.kind) {
    case SymbolKind::Variable:
    case SymbolKind::Constant: return draft_.isEnumerator ? enumerator() : data();
    case SymbolKind::Procedure:
    case SymbolKind::Binding: return procedure();
    case SymbolKind::Generic: return generic();
    case SymbolKind::DerivedType: return derivedType();
    default: return;
    }
  }

private:
  Typer typerAt(StatementIndex statement) const { return {resolver_, *draft_.scope, statement}; }

  void type() {
    if (const TypeSpec* spec = draft_.type.syntax) {
      std::tie(symbol_.type, symbol_.length) = typerAt(draft_.type.statement).typeAndLength(*spec);
    } else if (symbol_.has(Attribute::CrayPointer)) {
      symbol_.type = {TypeCategory::Integer, 8};
    } else if (draft_.scope->open || draft_.scope->doubtfulNames.contains(symbol_.name)) {
      symbol_.doubtful = true;
    } else {
      symbol_.type = implicitType(*draft_.scope, symbol_.name);
    }
    if (draft_.length.syntax && symbol_.type.is(TypeCategory::Character))
      symbol_.length = typerAt(draft_.length.statement).value(*draft_.length.syntax);
    else if (draft_.length.syntax)
      symbol_.type.kind = 0;
  }

  void shape() {
    const ExprList written = draft_.bounds.syntax;
    if (written.empty())
      return;
    if (written.front()->kind == ExprKind::AssumedRank) {
      symbol_.shape = Shape::AssumedRank;
      symbol_.rank = unknownRank;
      return;
    }
    symbol_.rank = std::ssize(written) > maxRank ? unknownRank : static_cast<int8_t>(written.size());
    symbol_.shape = Shape::Explicit;
    Typer typer = typerAt(draft_.bounds.statement);
    llvm::SmallVector<Bounds, 4> bounds;
    for (const Expr* dimension : written) {
      const Value* value = typer.value(*dimension);
      Bounds next =
          value->kind == ValueKind::Range ? Bounds{value->operands[0], value->operands[1]} : Bounds{nullptr, value};
      if (!next.upper)
        symbol_.shape = Shape::AssumedShape;
      else if (next.upper->kind == ValueKind::Star)
        symbol_.shape = Shape::AssumedSize;
      else if (next.upper->rank > 0)
        symbol_.rank = unknownRank;
      bounds.push_back(next);
    }
    symbol_.bounds = resolver_.facts.arena.copy(bounds);
  }

  void data() {
    shape();
    type();
    (void)typerAt(draft_.cobounds.statement).values(draft_.cobounds.syntax);
    if (!symbol_.type.known() && !symbol_.hasDeclaredType && !symbol_.doubtful) {
      if (!hostIsOpen() && lookupUsed(*draft_.scope, symbol_.name).missing())
        resolver_.report({Fault::Kind::UntypedName, symbol_.site, symbol_.name, draft_.scope, &symbol_});
      symbol_.doubtful = true;
    }
    if (draft_.initializer.syntax)
      symbol_.value = typerAt(draft_.initializer.statement).value(*draft_.initializer.syntax);
    if (symbol_.kind == SymbolKind::Constant)
      symbol_.memory = Memory::Host;
    if (symbol_.doubtful)
      giveUpOn(symbol_);
  }

  /// Unknown macros, or damage to the unit, may hide the declaration.
  bool hostIsOpen() const {
    const Scope* top = draft_.scope;
    while (top->host && top->host->unit == top->unit)
      top = top->host;
    return top->open;
  }

  void enumerator() {
    symbol_.type = {TypeCategory::Integer, 4};
    symbol_.memory = Memory::Host;
    if (draft_.initializer.syntax) {
      symbol_.value = typerAt(draft_.initializer.statement).value(*draft_.initializer.syntax);
      return;
    }
    std::optional<int64_t> previous = -1;
    if (const Symbol* before = draft_.previousEnumerator) {
      resolver_.complete(*before);
      previous = before->value ? before->value->integer() : std::nullopt;
    }
    if (previous && *previous < INT32_MAX)
      symbol_.value = resolver_.facts.arena.make(Value{.kind = ValueKind::Literal,
                                                       .rank = 0,
                                                       .memory = Memory::Host,
                                                       .type = symbol_.type,
                                                       .constant = *previous + 1});
  }

  /// Looks a procedure up from outside the type, if this is one of its members.
  const Symbol* findProcedure(const Written<Ident>& name) {
    const Scope& scope = draft_.scope->kind == ScopeKind::DerivedType ? *draft_.scope->host : *draft_.scope;
    const Lookup found = lookup(scope, name.syntax.name);
    const Symbol* procedure = found.ofKind(SymbolKind::Procedure);
    if (procedure && !name.syntax.span.empty())
      resolver_.refer(name.statement, name.syntax.span, *procedure);
    if (procedure)
      resolver_.complete(*procedure);
    else if (found.missing() && !findIntrinsic(name.syntax.name))
      resolver_.report({Fault::Kind::UndeclaredName, {name.statement, name.syntax.span}, name.syntax.name, &scope});
    return procedure;
  }

  void procedure() {
    if (draft_.header)
      return definedProcedure();
    if (draft_.base.syntax) {
      const Symbol* base = findProcedure(draft_.base);
      symbol_.interface = base ? base->interface : nullptr;
      symbol_.space = base ? base->space : Space::Unknown;
      symbol_.doubtful |= !symbol_.interface;
    } else if (symbol_.kind == SymbolKind::Binding) {
      symbol_.doubtful = true;
    } else if (!symbol_.scope && !symbol_.has(Attribute::Intrinsic)) {
      // Without a declared type it may as well be a subroutine.
      const bool doubtful = symbol_.doubtful;
      type();
      symbol_.doubtful = doubtful;
    }
    if (draft_.initializer.syntax)
      symbol_.value = typerAt(draft_.initializer.statement).value(*draft_.initializer.syntax);
  }

  void definedProcedure() {
    for (const Symbol* dummy : symbol_.dummies)
      if (dummy)
        resolver_.complete(*dummy);
    if (symbol_.result)
      resolver_.complete(*symbol_.result);
    if (!symbol_.scope)
      return;
    Typer typer(resolver_, *symbol_.scope, symbol_.scope->begin);
    for (const AttributeSpec& prefix : draft_.header->prefixes) {
      if (prefix.attribute == Attribute::LaunchBounds && symbol_.launchBounds.empty())
        symbol_.launchBounds = typer.values(prefix.arguments);
      else if (prefix.attribute == Attribute::ClusterDims && symbol_.clusterDims.empty())
        symbol_.clusterDims = typer.values(prefix.arguments);
    }
  }

  void generic() {
    llvm::SmallVector<const Symbol*, 8> specifics;
    const Symbol* type = symbol_.isComponent() ? draft_.scope->symbol : nullptr;
    if (type)
      resolver_.complete(*type);
    // Each call is tried against each specific.
    constexpr size_t maxSpecifics = 1000;
    symbol_.doubtful |= draft_.specifics.size() > maxSpecifics;
    for (const Written<Ident>& name : llvm::ArrayRef(draft_.specifics).take_front(maxSpecifics)) {
      const Symbol* specific =
          type ? lookupMember(*type, name.syntax.name).ofKind(SymbolKind::Binding) : findProcedure(name);
      if (specific && type) {
        resolver_.refer(name.statement, name.syntax.span, *specific);
        resolver_.complete(*specific);
      }
      if (specific)
        specifics.push_back(specific);
      else
        symbol_.doubtful = true;
    }
    symbol_.specifics = resolver_.facts.arena.copy(specifics);
    if (symbol_.shadowed)
      resolver_.complete(*symbol_.shadowed);
  }

  void derivedType() {
    if (draft_.base.syntax) {
      const TypeSpec parent{.derived = draft_.base.syntax};
      const Symbol* parentType = typerAt(draft_.base.statement).type(parent).derived;
      constexpr unsigned maxAncestors = 100;
      unsigned ancestors = 0;
      for (const Symbol* level = parentType; level; level = level->parentType)
        if (level == &symbol_ || ++ancestors > maxAncestors)
          parentType = nullptr;
      symbol_.parentType = parentType;
      // Its namesake in the other module may have other members.
      symbol_.doubtful |= !parentType || llvm::is_contained(symbol_.owner->unit->tiedModules, parentType->owner->unit);
    }
    layOut();
  }

  void layOut() {
    uint64_t size = symbol_.parentType ? symbol_.parentType->byteSize : 0;
    unsigned alignment = symbol_.parentType ? symbol_.parentType->alignment : 1;
    if (symbol_.doubtful || symbol_.scope->open || !symbol_.scope->doubtfulNames.empty() ||
        (symbol_.parentType && size == 0))
      return;
    for (const Symbol* component : symbol_.scope->declared) {
      if (component->kind == SymbolKind::Binding || component->kind == SymbolKind::Generic)
        continue;
      // A descriptor's size depends on the compiler.
      if (component->isAllocatableOrPointer() || component->kind != SymbolKind::Variable)
        return;
      resolver_.complete(*component);
      const auto bytes = byteSize(*component);
      if (!bytes || *bytes > INT32_MAX)
        return;
      alignment = std::max(alignment, alignmentOf(component->type));
      size = llvm::alignTo(size, alignmentOf(component->type)) + *bytes;
    }
    symbol_.alignment = static_cast<uint8_t>(alignment);
    symbol_.byteSize = size > INT32_MAX ? 0 : llvm::alignTo(size, alignment);
  }

  Resolver& resolver_;
  const Draft& draft_;
  Symbol& symbol_;
};

} // namespace

void completeDraft(Resolver& resolver, const Draft& draft) { DraftCompleter(resolver, draft).run(); }

void giveUpOn(Symbol& symbol) {
  symbol.doubtful = true;
  symbol.type = {};
  symbol.rank = unknownRank;
  symbol.memory = Memory::Unknown;
}

} // namespace gpuls::fortran
