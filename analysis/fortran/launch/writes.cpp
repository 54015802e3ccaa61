#include "analysis/fortran/launch/writes.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/jumps.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran::launching {
namespace {

using Kind = StatementKind;

class Collector {
public:
  Collector(HostCode& code, const Procedure& procedure, Writes& writes)
      : code_(code), procedure_(procedure), writes_(writes) {}

  void collect(const Action& action) {
    action_ = &action;
    if (isBroken(action) || action.kind == Kind::Unrecognised)
      return writes_.broken.push_back(&action);
    forEachCall(action, [this](const Value& call) { addCall(call); });
    forEachValue(action, [this](const Value& value) { addUnknownCalls(value); });
    addOperands();
    for (const Value* control :
         action.kind == Kind::Call || action.kind == Kind::CufKernel ? ValueList() : action.controls)
      addControl(*control);
  }

private:
  void addOperands() {
    const ValueList operands = action_->operands;
    if (operands.empty() || action_->definesStatementFunction)
      return;
    const Value& first = *operands.front();
    switch (action_->kind) {
    case Kind::Assignment:
      return add(first, action_->detail ? Write::Kind::Other : Write::Kind::Assignment, operands[1]);
    case Kind::Do: return add(first, Write::Kind::Other);
    case Kind::PointerAssignment:
      if (first.kind == ValueKind::Part)
        add(*first.operands.front(), Write::Kind::Shaping, &first);
      else if (!callsIntrinsic(*operands[1], "null"))
        add(first, Write::Kind::Pointing, operands[1]);
      return;
    case Kind::Allocate:
      for (const Value* item : operands)
        add(item->kind == ValueKind::Part ? *item->operands.front() : *item, Write::Kind::Shaping, item);
      return;
    case Kind::Read:
    case Kind::Namelist:
      for (const Value* item : operands)
        addItems(*item);
      return;
    default: return;
    }
  }

  void addControl(const Value& control) {
    const bool isStatus = control.kind == ValueKind::Keyword && isOneOf(control.name, {"stat", "iostat", "size"});
    if (isStatus || action_->kind == Kind::FileOperation)
      add(control.unwrapped(), Write::Kind::Reading);
    if (control.kind == ValueKind::Keyword && control.symbol)
      writes_.byVariable[code_.canonical(*control.symbol)].push_back(
          {action_, Write::Kind::Other, {code_.canonical(*control.symbol)}});
    if (action_->kind == Kind::Read && control.unwrapped().kind == ValueKind::Procedure)
      addNamelists();
  }

  /// A group of another file has been counted as input where it is declared.
  void addNamelists() {
    for (const Body& body : procedure_.analysis->bodies)
      for (const Action* list : body.actions)
        for (const Value* group : list->kind == Kind::Namelist ? list->operands : ValueList())
          addItems(*group);
  }

  void addItems(const Value& item) {
    if (item.isVariable())
      return add(item, Write::Kind::Reading);
    if (item.kind == ValueKind::Keyword || item.kind == ValueKind::Tuple || item.kind == ValueKind::ImpliedDo)
      for (const Value* inner : item.operands)
        if (inner)
          addItems(*inner);
  }

  void addUnknownCalls(const Value& value) {
    walk(value, [this](const Value& part) {
      if (part.kind == ValueKind::Unknown && part.op == Operator::None)
        for (const Value* operand : part.operands)
          if (operand)
            add(operand->unwrapped(), Write::Kind::Other);
      return true;
    });
  }

  void addCall(const Value& value) {
    const Call& call = *value.call;
    if (call.resolution == Resolution::StatementFunction ||
        (call.intrinsic && call.intrinsic->result != Intrinsic::Result::Subroutine && value.name != "loc"))
      return;
    if (call.named && call.named->isBuiltin() && call.named->name == "c_f_pointer" && call.arguments.size() == 3)
      if (const Value* pointer = actualAt(call, 1); pointer && actualAt(call, 2))
        return add(*pointer, Write::Kind::Shaping, &value);
    if (!call.intrinsic && !(call.named && call.named->isBuiltin()) && !isLaunch(*action_))
      writes_.calls.emplace_back(action_, &value);
    for (const Argument& argument : call.arguments)
      if (!argument.dummy || !argument.dummy->attributes.hasAny({Attribute::IntentIn, Attribute::Value}))
        add(argument.actual->unwrapped(), Write::Kind::Argument, &value, &argument);
  }

  void add(const Value& target, Write::Kind kind, const Value* value = nullptr, const Argument* argument = nullptr) {
    if (!target.isVariable())
      return;
    Place place = placeOf(target);
    // An element may stand for all that follow it.
    if (argument && (!argument->dummy || argument->dummy->rank != 0))
      for (Step& step : llvm::reverse(place.steps)) {
        if (!step.isElement())
          break;
        step = {Step::Kind::VaryingElement};
      }
    const Symbol* root = place.root;
    writes_.byVariable[root].push_back({action_, kind, std::move(place), value, argument});
  }

  Place placeOf(const Value& designator) {
    if (designator.kind == ValueKind::Object) {
      const Symbol& symbol = *designator.symbol;
      return symbol.kind == SymbolKind::Associate && symbol.value->isVariable() ? placeOf(*symbol.value)
                                                                                : Place{code_.canonical(symbol)};
    }
    const Value& base = *designator.operands.front();
    Place place = placeOf(base);
    if (designator.kind == ValueKind::Component && designator.symbol)
      place.steps.push_back({.kind = Step::Kind::Component, .component = code_.canonical(*designator.symbol)});
    for (const auto [dimension, subscript] : llvm::enumerate(designator.operands.drop_front())) {
      const std::optional<int64_t> lower = base.symbol ? declaredLowerBound(*base.symbol, dimension) : std::nullopt;
      const std::optional<int64_t> index = subscript->integer();
      place.steps.push_back(lower && index && llvm::isInt<32>(*lower) && llvm::isInt<32>(*index)
                                ? Step{Step::Kind::Element, *index - *lower}
                                : Step{Step::Kind::VaryingElement});
    }
    return place;
  }

  HostCode& code_;
  const Procedure& procedure_;
  Writes& writes_;
  const Action* action_ = nullptr;
};

} // namespace

Writes::Writes(HostCode& code, const Procedure& procedure) {
  const ParsedFile& file = *procedure.analysis->syntax;
  const auto labels = labelledActions(file, *procedure.body);
  Collector collector(code, procedure, *this);
  const auto addJump = [&](const Action& from, const Action* to) {
    if (to) {
      landings.insert(to);
      firstJump = std::min({firstJump, from.index, to->index});
    }
  };
  for (const Action* action : procedure.body->all) {
    collector.collect(*action);
    for (const uint32_t label : labelsNamedBy(file, *action))
      addJump(*action, labels.lookup(label));
    if (action->kind == Kind::Entry)
      addJump(*procedure.body->all.front(), action);
    if (const Action* left = action->kind == Kind::Exit ? constructOfJump(*action) : nullptr;
        left && !isDoLoop(left->kind))
      addJump(*action, left->children.back());
  }
}

} // namespace gpuls::fortran::launching
