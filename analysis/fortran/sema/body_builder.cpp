#include "analysis/fortran/sema/body_builder.h"

#include "analysis/fortran/sema/collector.h"
#include "analysis/fortran/sema/offload_regions.h"
#include "analysis/fortran/sema/typer.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;
using Actions = llvm::SmallVector<const Action*, 16>;

class BodyBuilder {
public:
  BodyBuilder(Resolver& resolver, const Scope& scope)
      : resolver_(resolver), file_(resolver.file), body_{&scope}, regions_(resolver) {}

  Body build() {
    const Scope& scope = *body_.scope;
    const bool hasHeader = file_.nesting.next[scope.begin] == scope.end && isUnitHeader(*file_.statements[scope.begin]);
    const llvm::SaveAndRestore offloaded(offloaded_, scope.symbol->offloaded);
    body_.actions = sequence(scope.begin + (hasHeader ? 1 : 0), scope.end, scope, nullptr);
    return std::move(body_);
  }

private:
  static bool isUnitHeader(const Statement& statement) {
    return isUnit(statement.opens) || statement.kind == Kind::ModuleProcedure;
  }

  llvm::ArrayRef<const Action*> sequence(StatementIndex begin, StatementIndex end, const Scope& outer,
                                         const Action* parent) {
    Actions actions;
    const Scope* scope = &outer;
    for (StatementIndex index = begin; index < end;) {
      const Statement& statement = *file_.statements[index];
      if (statement.kind == Kind::Offload) {
        regions_.apply(*offloadDirectiveOf(statement), *scope, index);
      } else if (statement.kind == Kind::CufKernel) {
        cufLoop(index, end, *scope, parent, actions);
      } else if (statement.as<Executable>() || statement.kind == Kind::End || statement.kind == Kind::Entry ||
                 statement.kind == Kind::Unrecognised) {
        if (parent && (statement.kind == Kind::TypeGuard || statement.kind == Kind::RankCase))
          scope = &guardedScope(*statement.as<Executable>(), index, *parent);
        actions.push_back(action(statement, index, *scope, parent));
      }
      index = file_.nesting.next[index];
    }
    return resolver_.facts.arena.copy(actions);
  }

  Action& start(const Statement& statement, StatementIndex index, const Scope& scope, const Action* parent) {
    const bool offloaded = offloaded_ || regions_.inComputeRegion();
    Action* action = resolver_.facts.arena.make(Action{.kind = statement.kind,
                                                       .index = index,
                                                       .syntax = &statement,
                                                       .scope = &scope,
                                                       .parent = parent,
                                                       .cufLoop = cufLoop_,
                                                       .offloaded = offloaded,
                                                       .threaded = inParallelLoop_ || regions_.inParallelRegion()});
    assert((body_.all.empty() || cufLoop_ || body_.all.back()->index <= index || statement.kind == Kind::CufKernel) &&
           "actions come in the order of the text");
    body_.all.push_back(action);
    resolver_.inCufLoop = cufLoop_ != nullptr;
    resolver_.inOffloadRegion = offloaded;
    return *action;
  }

  void listCalls(Action& action) {
    llvm::SmallVector<const Value*, 8> calls;
    for (const ValueList values : {action.operands, action.controls})
      for (const Value* value : values)
        walk(*value, [&](const Value& part) {
          if (part.call)
            calls.push_back(&part);
          return true;
        });
    if (action.kind == Kind::Assignment && action.detail && action.detail->call)
      calls.push_back(action.detail);
    action.calls = resolver_.facts.arena.copy(calls);
  }

  bool isBroken(StatementIndex index) const {
    return file_.statements[index]->error || file_.source->statements[index].damaged;
  }

  bool assignsScalar(const Statement& statement, const Scope& scope) {
    const Expr* target = statement.kind == Kind::Assignment ? statement.as<Executable>()->operands.front() : nullptr;
    const Symbol* variable =
        target && target->kind == ExprKind::Name ? resolver_.find(scope, target->name.name).first() : nullptr;
    return target && target->kind == ExprKind::Name && (!variable || variable->rank <= 0);
  }

  /// Moves `index` on to the loop, if there is one. Scalars may be assigned ahead of it, on the host.
  void cufLoop(StatementIndex& index, StatementIndex end, const Scope& scope, const Action* parent, Actions& actions) {
    const auto& directive = *file_.statements[index]->as<Directive>();
    StatementIndex loop = index + 1;
    while (loop < end &&
           (file_.statements[loop]->kind == Kind::Ignored || file_.statements[loop]->kind == Kind::Offload ||
            assignsScalar(*file_.statements[loop], scope)))
      ++loop;
    const bool hasLoop = loop < end && isDoLoop(file_.statements[loop]->kind);
    if (hasLoop)
      llvm::append_range(actions, sequence(index + 1, loop, scope, parent));
    Action& action = start(directive, index, scope, parent);
    if (!isBroken(index)) {
      Typer typer(resolver_, scope, index);
      action.detail = directive.depth ? typer.value(*directive.depth) : nullptr;
      action.controls = typer.values(directive.chevrons);
      llvm::SmallVector<const Value*> reductions;
      for (const Clause& clause : directive.clauses)
        for (const Value* const& variable : typer.values(clause.arguments))
          reductions.push_back(typer.make({.kind = ValueKind::Keyword,
                                           .span = clause.modifier.span,
                                           .name = clause.modifier.name,
                                           .operands = variable}));
      action.operands = resolver_.facts.arena.copy(reductions);
      listCalls(action);
    }
    if (hasLoop) {
      const llvm::SaveAndRestore<const Action*> inLoop(cufLoop_, &action);
      action.children =
          resolver_.facts.arena.copy(Actions{this->action(*file_.statements[loop], loop, scope, &action)});
      index = loop;
    }
    actions.push_back(&action);
  }

  const Action* action(const Statement& statement, StatementIndex index, const Scope& outer, const Action* parent) {
    // With -stdpar, DO CONCURRENT runs on the device too.
    const bool offloadedLoop =
        isDoLoop(statement.kind) &&
        (regions_.takeLoop() || (statement.kind == Kind::DoConcurrent && !cufLoop_ && outer.space == Space::Host));
    const llvm::SaveAndRestore offloaded(offloaded_, offloaded_ || offloadedLoop);
    const bool parallelLoop = isDoLoop(statement.kind) && regions_.takeParallelLoop();
    const llvm::SaveAndRestore threaded(inParallelLoop_, inParallelLoop_ || parallelLoop);
    Action& action = start(statement, index, outer, parent);
    const auto* executable = statement.as<Executable>();
    if (!executable)
      return &action;
    const Scope& inner = isBroken(index) ? brokenScope(action) : analyse(*executable, action);
    listCalls(action);
    afterExecutable_ |= statement.kind >= Kind::Assignment && !action.definesStatementFunction;
    if (statement.opens != Construct::None)
      action.children = sequence(index + 1, file_.nesting.next[index], inner, &action);
    else if (executable->action && !isBroken(index))
      action.children = resolver_.facts.arena.copy(Actions{this->action(*executable->action, index, inner, &action)});
    return &action;
  }

  Scope& constructScope(const Action& action) {
    return resolver_.newScope(ScopeKind::Construct, action.scope, action.index, file_.nesting.next[action.index]);
  }

  const Scope& brokenScope(const Action& action) {
    if (action.kind != Kind::Associate && action.kind != Kind::SelectType && action.kind != Kind::SelectRank)
      return *action.scope;
    Scope& scope = constructScope(action);
    forEachWord(file_.source->statements[action.index].text,
                [&](llvm::StringRef word) { scope.doubtfulNames.insert(Name::of(word)); });
    return scope;
  }

  /// Gives the scope of what the statement encloses.
  const Scope& analyse(const Executable& statement, Action& action) {
    Typer typer(resolver_, *action.scope, action.index);
    switch (statement.kind) {
    case Kind::Block: {
      const Scope& block = Collector::collectBlock(resolver_, *action.scope, action.index);
      resolver_.completeAll();
      return block;
    }
    case Kind::Associate:
    case Kind::SelectType:
    case Kind::SelectRank:
    case Kind::ChangeTeam: return associations(statement, action);
    case Kind::DoConcurrent:
    case Kind::Forall: return concurrent(statement, action);
    case Kind::Call:
      action.operands = resolver_.facts.arena.copy(ValueList(typer.subroutineCall(*statement.operands.front())));
      break;
    case Kind::Assignment:
      if (!afterExecutable_ && statementFunction(statement, action))
        break;
      action.operands = typer.values(statement.operands);
      action.detail = typer.definedAssignment(*action.operands[0], *action.operands[1], statement.keyword);
      break;
    case Kind::Allocate:
      if (statement.type) {
        const auto [type, length] = typer.typeAndLength(*statement.type);
        action.detail = typer.make({.type = type, .operands = resolver_.facts.arena.copy(ValueList(length))});
      }
      [[fallthrough]];
    default: action.operands = typer.values(statement.operands);
    }
    action.controls = typer.values(statement.controls);
    return *action.scope;
  }

  Symbol& addLocal(Scope& scope, SymbolKind kind, StatementIndex index, const Ident& name, const Type& type) {
    Symbol& symbol = resolver_.newSymbol(kind, &scope, index, name);
    symbol.type = type;
    symbol.memory = defaultMemory(scope);
    scope.symbols[name.name] = &symbol;
    scope.declared.push_back(&symbol);
    return symbol;
  }

  Symbol& addAssociate(Scope& scope, StatementIndex index, const Ident& name, const Value& selector) {
    Symbol& symbol = addLocal(scope, SymbolKind::Associate, index, name, selector.type);
    symbol.rank = selector.rank;
    symbol.shape = selector.rank > 0 ? Shape::AssumedShape : Shape::Scalar;
    symbol.value = &selector;
    if (selector.isVariable() || selector.memory == Memory::Unknown || hasAttribute(selector.memory))
      symbol.memory = selector.memory;
    else if (cufLoop_ || selector.root().kind == ValueKind::Object)
      symbol.memory = Memory::Unknown;
    return symbol;
  }

  const Scope& associations(const Executable& statement, Action& action) {
    Typer typer(resolver_, *action.scope, action.index);
    Scope& scope = constructScope(action);
    llvm::SmallVector<const Value*> operands;
    for (const Expr* item : statement.operands) {
      Value named = *typer.value(*item);
      if (item->kind == ExprKind::Keyword) {
        named.symbol = &addAssociate(scope, action.index, item->name, *named.operands.front());
        resolver_.refer(action.index, item->name.span, *named.symbol);
      }
      operands.push_back(typer.make(named));
    }
    action.operands = resolver_.facts.arena.copy(operands);
    return scope;
  }

  /// Each branch has its own view of the selector. All of them keep the location of the one name.
  const Scope& guardedScope(const Executable& guard, StatementIndex index, const Action& select) {
    Scope& scope = resolver_.newScope(ScopeKind::Construct, select.scope, index, file_.nesting.next[select.index]);
    const Value* selector = select.operands.empty() ? nullptr : select.operands.front();
    Typer typer(resolver_, *select.scope, index);
    const Type guarded = guard.type ? typer.type(*guard.type) : Type();
    scope.open = !selector;
    if (!selector || !selector->name || (selector->kind != ValueKind::Keyword && selector->kind != ValueKind::Object))
      return scope;
    const Span nameSpan{selector->span.begin,
                        selector->span.begin + static_cast<uint32_t>(selector->name.str().size())};
    Symbol& symbol = addAssociate(scope, select.index, {selector->name, nameSpan}, selector->unwrapped());
    symbol.location = selector->symbol->location;
    if (guard.type || guard.error)
      symbol.type = guarded;
    if (guard.kind == Kind::RankCase) {
      const auto rank = guard.operands.empty() ? std::nullopt : typer.value(*guard.operands.front())->integer();
      symbol.rank = rank && *rank >= 0 && *rank <= maxRank ? static_cast<int8_t>(*rank) : unknownRank;
      symbol.attributes = selector->unwrapped().symbol ? selector->unwrapped().symbol->attributes : Attributes();
    }
    return scope;
  }

  const Scope& concurrent(const Executable& statement, Action& action) {
    const Scope* scope = action.scope;
    if (statement.type) {
      Scope& indices = constructScope(action);
      const Type type = Typer(resolver_, *scope, action.index).type(*statement.type);
      for (const Expr* index : statement.controls)
        addLocal(indices, SymbolKind::Variable, action.index, index->name, type);
      scope = &indices;
    }
    Typer typer(resolver_, *scope, action.index);
    llvm::SmallVector<const Value*> controls;
    for (const Expr* index : statement.controls) {
      Value control = *typer.value(*index);
      control.symbol = typer.value({.kind = ExprKind::Name, .span = index->name.span, .name = index->name})->symbol;
      controls.push_back(typer.make(control));
    }
    action.controls = resolver_.facts.arena.copy(controls);
    action.operands = typer.values(statement.operands);
    return *scope;
  }

  /// The type that a name has, or would have if it were used.
  Type typeOfName(const Scope& scope, const Ident& name) {
    const Lookup found = resolver_.find(scope, name.name);
    return found.first() ? found.first()->type : found.uncertain ? Type() : implicitType(scope, name.name);
  }

  bool statementFunction(const Executable& statement, Action& action) {
    const Expr& head = *statement.operands.front();
    const auto isName = [](const Expr* expr) { return expr->kind == ExprKind::Name; };
    if (head.kind != ExprKind::Apply || !llvm::all_of(head.operands, isName) || action.parent)
      return false;
    const Ident name = head.operands.front()->name;
    const Lookup found = resolver_.find(*action.scope, name.name);
    const Symbol* typed = found.first();
    if (found.uncertain ||
        (typed ? typed->kind != SymbolKind::Variable || typed->rank != 0 || typed->isDummy || typed->isResult
               : !implicitType(*action.scope, name.name).known()))
      return false;
    Symbol& function = resolver_.newSymbol(SymbolKind::StatementFunction, action.scope, action.index, name);
    function.type = typeOfName(*action.scope, name);
    function.location = typed ? typed->location : function.location;
    resolver_.bind(*action.scope, function);
    Scope& dummies = constructScope(action);
    for (const Expr* dummy : head.operands.drop_front()) {
      Symbol& local =
          addLocal(dummies, SymbolKind::Variable, action.index, dummy->name, typeOfName(*action.scope, dummy->name));
      if (const Symbol* declared = resolver_.find(*action.scope, dummy->name.name).first())
        local.location = declared->location;
      resolver_.refer(action.index, dummy->span, local);
    }
    action.definesStatementFunction = true;
    action.operands =
        Typer(resolver_, dummies, action.index).values({head.operands.front(), statement.operands.back()});
    return true;
  }

  Resolver& resolver_;
  const ParsedFile& file_;
  Body body_;
  OffloadRegions regions_;
  const Action* cufLoop_ = nullptr;
  bool offloaded_ = false;
  bool inParallelLoop_ = false;
  bool afterExecutable_ = false;
};

} // namespace

void buildBodies(Resolver& resolver, const Scope& scope, std::vector<Body>& bodies, const Cancellation& cancellation) {
  if (cancellation.cancelled())
    return;
  const auto hostData = resolver.offloadedData;
  bodies.push_back(BodyBuilder(resolver, scope).build());
  for (const Scope* child : scope.children)
    if (child->kind == ScopeKind::Procedure)
      buildBodies(resolver, *child, bodies, cancellation);
  resolver.offloadedData = hostData;
}

} // namespace gpuls::fortran
