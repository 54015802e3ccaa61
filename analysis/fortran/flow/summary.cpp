#include "analysis/fortran/flow/summary.h"

#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran {
namespace {

/// What every path has called so far.
class CertainCalls {
public:
  struct State {
    bool waited = false;
    std::set<const Symbol*> called;

    bool join(const State& other) {
      const bool changes = waited && !other.waited;
      waited &= other.waited;
      return std::erase_if(called, [&](const Symbol* callee) { return !other.called.contains(callee); }) > 0 || changes;
    }
    size_t size() const { return called.size(); }
  };

  explicit CertainCalls(const BodyGraph& code) : code_(code) {}

  void transfer(flow::Node node, State& state) const {
    if (const Action* action = code_.evaluatedAt(node))
      forEachCall(*action, [&](const Value& call) {
        state.waited |= isBarrier(call);
        if (const Symbol* callee = bodyCalled(*call.call))
          state.called.insert(callee);
      });
  }

private:
  const BodyGraph& code_;
};

void addCalls(const ParsedFile& file, const Body& body, const BodyGraph& code, Summary& summary) {
  Summary::Effects& effects = summary.effects;
  for (const Action* action : body.all)
    forEachCall(*action, [&](const Value& call) {
      effects.mayWait |= isBarrier(call) || callsUnknown(call);
      if (isBarrier(call) && !summary.barrier.valid())
        summary.barrier = file.locate(action->index, call.span);
      if (const Symbol* callee = bodyCalled(*call.call))
        effects.callees.try_emplace(*procedureKeyOf(*callee), false);
    });
  CertainCalls calls(code);
  flow::Solution(code.graph(), calls).forEach([&](flow::Node node, const CertainCalls::State& state) {
    if (node != flow::Graph::exit)
      return;
    effects.alwaysWaits = state.waited;
    for (const Symbol* callee : state.called)
      effects.callees[*procedureKeyOf(*callee)] = true;
  });
}

void addDataUse(const Action& action, bool canRun, Summary::Effects& effects) {
  const auto addDummy = [](const Symbol& variable, std::set<std::string>& names) {
    if (variable.isDummy)
      names.insert(variable.name.str().str());
  };
  if (canRun)
    forEachDefined(action, [&](const Value& target) { addDummy(variableOf(target), effects.assigned); });
  forEachPerhapsDefined(action,
                        [&](const Symbol& variable, const Value*) { addDummy(variable, effects.perhapsDefined); });
  forEachValue(action, [&](const Value& value) {
    walk(value, [&](const Value& part) {
      effects.usesGridDim |= part.name == "griddim";
      if (part.kind == ValueKind::Object && part.symbol->memory == Memory::Shared)
        effects.sharedInUse.insert(part.symbol->name.str().str());
      return true;
    });
  });
}

} // namespace

std::optional<ProcedureKey> procedureKeyOf(const Symbol& procedure) {
  if (!procedure.scope || procedure.scope->kind != ScopeKind::Procedure || procedure.isBuiltin())
    return std::nullopt;
  ProcedureKey key{procedure.scope->unit->file};
  for (const Scope* scope = procedure.scope; scope; scope = scope->isModule() ? nullptr : scope->host)
    key.path.append(scope->symbol->name.str()).push_back(' ');
  return key;
}

bool isBarrier(const Value& call) {
  // With an argument, `syncthreads` waits for a group that may be smaller than the block.
  return call.call && call.call->named && call.call->named->isBuiltin() && call.name.str().starts_with("syncthreads") &&
         (call.name != "syncthreads" || call.operands.empty());
}

const Symbol* bodyCalled(const Call& call) {
  const Symbol* callee = call.definition ? call.definition : call.procedure;
  return callee && procedureKeyOf(*callee) ? callee : nullptr;
}

bool callsUnknown(const Value& call) {
  const bool isBuiltin = call.call->intrinsic || (call.call->named && call.call->named->isBuiltin());
  return !isBuiltin && !bodyCalled(*call.call) && call.type == Type();
}

Summary summarise(const ParsedFile& file, const Body& body, const KnownValues& values) {
  assert(runsOnDevice(body.scope->space));
  Summary summary;
  const BodyGraph code = liveGraphOf(file, body, values);
  const flow::Order order(code.graph());
  for (const Action* action : body.all)
    addDataUse(*action, order.reaches(code.nodeOf(*action)), summary.effects);
  const bool isKernel = body.scope->space == Space::Kernel;
  if (!body.scope->open && llvm::none_of(body.all, [](const Action* action) { return isBroken(*action); })) {
    if (!isKernel)
      addCalls(file, body, code, summary);
    return summary;
  }
  summary.effects.usesGridDim = true;
  summary.effects.mayWait = !isKernel;
  for (const Symbol* dummy : body.scope->symbol->dummies)
    if (dummy)
      summary.effects.perhapsDefined.insert(dummy->name.str().str());
  return summary;
}

} // namespace gpuls::fortran
