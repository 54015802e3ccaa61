#include "analysis/fortran/flow/known_values.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

bool isPlainLocal(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Variable && symbol.rank == 0 && !symbol.isDummy && !symbol.initialised &&
         !symbol.doubtful && !symbol.owner->isModule() && !symbol.owner->savesAll && !symbol.owner->open &&
         symbol.memory != Memory::Shared &&
         !symbol.attributes.hasAny({Attribute::Save, Attribute::Target, Attribute::Pointer, Attribute::Common,
                                    Attribute::Equivalence, Attribute::Volatile, Attribute::CrayPointee});
}

bool isConditional(const Action& action) {
  return action.parent && (action.parent->kind != Kind::Block || isConditional(*action.parent));
}

} // namespace

Definitions::Definitions(const FileAnalysis& analysis) : file_(*analysis.syntax) {
  for (const Body& body : analysis.bodies) {
    for (const Action* action : body.all) {
      record(*action);
      if (action->syntax->error)
        for (const Scope* scope = body.scope; scope; scope = scope->host)
          broken_.insert(scope);
    }
  }
}

void Definitions::lend(const Value& value, const Action& action) {
  const Value& bare = value.unwrapped();
  if (bare.isVariable())
    definitions_[bare.root().symbol].push_back({nullptr, &action});
  else if (bare.kind == ValueKind::Tuple || bare.kind == ValueKind::ImpliedDo)
    for (const Value* item : bare.operands)
      if (item)
        lend(*item, action);
}

void Definitions::record(const Action& action) {
  if ((action.kind == Kind::Assignment || action.kind == Kind::Do) && !action.operands.empty()) {
    const Value& target = *action.operands.front();
    if (target.kind != ValueKind::Object || action.detail)
      lend(target, action);
    else
      for (const Value* source : action.operands.drop_front())
        definitions_[target.symbol].push_back({source, &action});
  } else if (action.kind == Kind::Read || action.kind == Kind::Associate || action.kind == Kind::Namelist) {
    for (const Value* operand : action.operands)
      lend(*operand, action);
  }
  // Specifiers such as `iostat=` and `stat=` are results, and so are the indices of a concurrent loop.
  for (const Value* control :
       action.kind == Kind::Call || action.kind == Kind::CufKernel ? ValueList() : action.controls) {
    lend(*control, action);
    if (control->kind == ValueKind::Keyword && control->symbol)
      definitions_[control->symbol].push_back({nullptr, &action});
  }
  forEachValue(action, [&](const Value& value) {
    walk(value, [&](const Value& part) {
      if (part.kind == ValueKind::ImpliedDo)
        lend(*part.operands.front(), action);
      if (!part.call ||
          (part.call->intrinsic && part.call->intrinsic->result != Intrinsic::Result::Subroutine && part.name != "loc"))
        return true;
      for (const Argument& argument : part.call->arguments)
        if (!argument.dummy || !argument.dummy->attributes.hasAny({Attribute::IntentIn, Attribute::Value}))
          lend(*argument.actual, action);
      return true;
    });
  });
}

llvm::ArrayRef<Definitions::Placed> Definitions::of(const Symbol& variable) const {
  const auto found = definitions_.find(&variable);
  return found != definitions_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Placed>();
}

Definitions::Placed Definitions::sole(const Symbol& variable) const {
  const auto all = of(variable);
  const bool known = all.size() == 1 && all.front().value && isPlainLocal(variable) &&
                     !broken_.contains(&variable.owner->enclosingUnit());
  return known ? all.front() : Placed();
}

bool Definitions::hasJoinBetween(const Action& first, const Action& last) const {
  static constexpr Kind branches[] = {Kind::ElseIf,    Kind::Else,     Kind::Case,
                                      Kind::TypeGuard, Kind::RankCase, Kind::Entry};
  if (!joins_) {
    joins_.emplace();
    for (StatementIndex index = 0; index < file_.statements.size(); ++index)
      if (file_.source->statements[index].label != 0 || llvm::is_contained(branches, file_.statements[index]->kind))
        joins_->push_back(index);
  }
  const auto join = llvm::upper_bound(*joins_, first.index);
  return join != joins_->end() && *join <= last.index;
}

Definitions::Placed Definitions::latestShape(const Symbol& variable, const Action& use) const {
  constexpr size_t mostDefinitions = 100;
  const Scope* unit = &use.scope->enclosingUnit();
  if (!isDim3(variable.type) || !isPlainLocal(variable) || broken_.contains(unit) ||
      of(variable).size() > mostDefinitions)
    return {};
  Placed latest;
  for (const Placed definition : of(variable)) {
    if (&definition.action->scope->enclosingUnit() != unit)
      return {};
    if (definition.action->index < use.index)
      latest = definition;
  }
  if (!latest.value || latest.action->parent != use.parent || latest.value->type.derived != variable.type.derived)
    return {};
  return hasJoinBetween(*latest.action, use) ? Placed() : latest;
}

Definitions::Placed Definitions::resolve(Placed use) const {
  while (true) {
    use.value = &withoutParentheses(*use.value);
    if (use.value->kind != ValueKind::Object)
      return use;
    const Symbol& symbol = *use.value->symbol;
    // A named constant's value stands in no action.
    if (symbol.kind == SymbolKind::Constant && symbol.value && symbol.value->kind == ValueKind::StructureConstructor)
      return {symbol.value, nullptr};
    if (const Placed shape = use.action ? latestShape(symbol, *use.action) : Placed(); shape.value) {
      use = shape;
      continue;
    }
    const Placed definition = sole(symbol);
    if (!definition.value || !use.action || isConditional(*definition.action) ||
        definition.action->index >= use.action->index ||
        &definition.action->scope->enclosingUnit() != &use.action->scope->enclosingUnit() ||
        definition.value->type.category != symbol.type.category ||
        (!symbol.type.is(TypeCategory::Integer) && !symbol.type.derived))
      return use;
    use = definition;
  }
}

Constant Definitions::evaluate(Placed use) const {
  if (!use.value)
    return {};
  if (use.value->constant.index() != 0)
    return use.value->constant;
  if (const auto known = evaluated_.find(use.value); known != evaluated_.end())
    return known->second;
  constexpr unsigned maxDepth = 200;
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (depth_ > maxDepth)
    return {};
  const Placed resolved = resolve(use);
  const Value& value = *resolved.value;
  Constant result;
  if (value.kind == ValueKind::Component && value.symbol) {
    const Placed whole = resolve({value.operands.front(), resolved.action});
    if (whole.value->kind == ValueKind::StructureConstructor)
      result = evaluate({componentValue(*whole.value, *value.symbol), whole.action});
  } else {
    // The bounds that an inquiry reads were worked out on entry, not here.
    const bool inquires = value.call && isInquiry(*value.call);
    result = inquires ? value.constant
                      : fold(value, [&](const Value& operand) { return evaluate({&operand, resolved.action}); });
  }
  return evaluated_[use.value] = result;
}

Definitions::Placed Definitions::extent(Placed shape, size_t axis) const {
  const Placed resolved = resolve(shape);
  const Value& value = *resolved.value;
  if (value.kind == ValueKind::Tuple)
    return {axis < value.operands.size() ? value.operands[axis] : nullptr, resolved.action};
  if (value.type.is(TypeCategory::Integer))
    return axis == 0 ? resolved : Placed();
  if (value.kind != ValueKind::StructureConstructor || !isDim3(value.type) || value.symbol->scope->declared.size() != 3)
    return {};
  return {componentValue(value, *value.symbol->scope->declared[axis]), resolved.action};
}

} // namespace gpuls::fortran
