#include "analysis/fortran/flow/known_values.h"

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

/// Which assignments are the last to their variable on every path.
class AvailableAssignments {
public:
  struct State {
    llvm::BitVector available;

    bool join(const State& other) {
      const bool changes = available.test(other.available);
      available &= other.available;
      return changes;
    }
    size_t size() const { return available.getData().size(); }
  };

  AvailableAssignments(const Body& body, const BodyGraph& code, const KnownValues& values) : code_(code) {
    llvm::DenseMap<const Symbol*, llvm::SmallVector<const Action*, 1>> byVariable;
    for (const Action* action : body.all)
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value* value) {
        if (value && keepsValue(variable, *value) && values.isPrivate(variable) && !variable.isDummy)
          byVariable[&variable].push_back(action);
      });
    for (const auto& [variable, actions] : byVariable) {
      ranges_[variable] = {assignments_.size(), assignments_.size() + actions.size()};
      for (const Action* action : actions) {
        numbers_[action] = assignments_.size();
        assignments_.push_back(action);
      }
    }
  }

  /// Never empty, which `getData` does not allow.
  State none() const { return {llvm::BitVector(assignments_.size() + 1)}; }

  void transfer(flow::Node node, State& state) const {
    const Action* action = code_.actionAt(node);
    if (!action)
      return;
    forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) {
      const auto [begin, end] = ranges_.lookup(&variable);
      state.available.reset(begin, end);
    });
    if (const auto number = numbers_.find(action); number != numbers_.end())
      state.available.set(number->second);
  }

  void forEachKnownIn(const Action& action, const State& state,
                      llvm::function_ref<void(const Symbol&, const Action&)> visit) const {
    forEachValue(action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        const auto [begin, end] = ranges_.lookup(part.kind == ValueKind::Object ? part.symbol : nullptr);
        if (const int number = state.available.find_first_in(begin, end); number >= 0)
          visit(*part.symbol, *assignments_[number]);
        return true;
      });
    });
  }

private:
  static bool keepsValue(const Symbol& variable, const Value& value) {
    return value.type.category == variable.type.category && value.type.derived == variable.type.derived &&
           (variable.type.is(TypeCategory::Integer) || variable.type.is(TypeCategory::Logical) ||
            variable.type.derived);
  }

  const BodyGraph& code_;
  std::vector<const Action*> assignments_;
  llvm::DenseMap<const Action*, unsigned> numbers_;
  /// The numbers of each variable's assignments.
  llvm::DenseMap<const Symbol*, std::pair<unsigned, unsigned>> ranges_;
};

/// A parallel region may work on its own copy of a variable.
bool shareVariables(const Action& left, const Action& right) {
  return left.cufLoop == right.cufLoop && left.offloaded == right.offloaded && left.threaded == right.threaded;
}

} // namespace

KnownValues::KnownValues(const FileAnalysis& analysis) : file_(*analysis.syntax) {
  for (const Body& body : analysis.bodies) {
    bodies_[body.scope] = &body;
    findEscapes(body);
    if (llvm::any_of(body.all, [](const Action* action) { return isBroken(*action); }))
      for (const Scope* scope = body.scope; scope; scope = scope->host)
        broken_.insert(scope);
  }
}

void KnownValues::findEscapes(const Body& body) {
  for (const Action* action : body.all) {
    bool takesAddress = action->kind == StatementKind::Namelist;
    forEachCall(*action, [&](const Value& call) { takesAddress |= call.name == "loc"; });
    if (takesAddress || body.scope->isInternalProcedure())
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) {
        if (takesAddress || &variable.owner->enclosingUnit() != body.scope)
          escaped_.insert(&variable);
      });
  }
}

bool KnownValues::isPrivate(const Symbol& variable) const {
  const Scope& owner = *variable.owner;
  return variable.kind == SymbolKind::Variable && variable.rank == 0 && !variable.initialised && !variable.doubtful &&
         !owner.isModule() && !owner.savesAll && !owner.open && variable.memory != Memory::Shared &&
         !variable.attributes.hasAny({Attribute::Save, Attribute::Target, Attribute::Pointer, Attribute::Common,
                                      Attribute::Equivalence, Attribute::Volatile, Attribute::CrayPointee}) &&
         !escaped_.contains(&variable);
}

const KnownValues::LastAssignments& KnownValues::assignmentsIn(const Scope& procedure) const {
  const auto [entry, isNew] = assignments_.try_emplace(&procedure);
  const Body* body = bodies_.lookup(&procedure);
  if (!isNew || !body || broken_.contains(&procedure))
    return entry->second;
  const BodyGraph code(file_, *body);
  AvailableAssignments analysis(*body, code, *this);
  flow::Solution(code.graph(), analysis, analysis.none()).forEach([&](flow::Node node, const auto& state) {
    const Action* use = code.repeatsAt(node) ? nullptr : code.actionAt(node);
    if (use)
      analysis.forEachKnownIn(*use, state, [&](const Symbol& variable, const Action& assignment) {
        if (shareVariables(assignment, *use))
          entry->second[{use, &variable}] = &assignment;
      });
  });
  return entry->second;
}

KnownValues::Placed KnownValues::resolve(Placed use) const {
  // Each step goes to a statement that lies on every path to the one before, so this ends.
  while (true) {
    use.value = &withoutParentheses(*use.value);
    if (use.value->kind != ValueKind::Object)
      return use;
    const Symbol& symbol = *use.value->symbol;
    // A named constant's value stands in no action.
    if (symbol.kind == SymbolKind::Constant && symbol.value && symbol.value->kind == ValueKind::StructureConstructor)
      return {symbol.value, nullptr};
    const Action* assignment = use.action && isPrivate(symbol)
                                   ? assignmentsIn(use.action->scope->enclosingUnit()).lookup({use.action, &symbol})
                                   : nullptr;
    if (!assignment)
      return use;
    use = {assignment->operands[1], assignment};
  }
}

Constant KnownValues::evaluate(Placed use) const {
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

KnownValues::Placed KnownValues::extent(Placed shape, size_t axis) const {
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
