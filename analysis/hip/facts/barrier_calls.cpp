#include "analysis/hip/facts/barrier_calls.h"

#include "analysis/hip/facts/assignments.h"

namespace gpuls::hip {
namespace {

/// A loop over the threads of a block is entered if it is for a block of one wavefront.
constexpr int64_t smallBlock = 64;

} // namespace

bool isBarrier(const CallExpr& call) {
  const llvm::StringRef callee = libraryCallee(&call);
  if (callee != "sync")
    return callee.starts_with("__syncthreads");
  const auto* member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  const Expr* group = member ? member->getBase() : call.getNumArgs() == 1 ? call.getArg(0) : nullptr;
  return group && libraryClass(bare(group)->getType()) == "thread_block";
}

const CallExpr* BarrierCalls::reachedBy(const CallExpr& call) {
  if (isBarrier(call))
    return &call;
  const FunctionDecl* callee = definitionCalled(call);
  if (!callee || isFromLibrary(*callee))
    return nullptr;
  Arguments arguments;
  for (const auto [index, argument] : llvm::enumerate(call.arguments()))
    if (const ParmVarDecl* parameter = parameterFor(*callee, call, index))
      if (const std::optional<int64_t> value = firstValue(argument, {}))
        arguments[parameter] = *value;
  // The empty entry ends a recursion.
  const auto [known, added] = barriers_.try_emplace({callee, arguments});
  if (added)
    known->second = firstIn(program_.bodyOf(*callee), arguments);
  return known->second;
}

const CallExpr* BarrierCalls::firstIn(const Body& body, const Arguments& arguments) {
  for (const Stmt* node : body.nodes) {
    if (isa<ReturnStmt>(node) && !program_.branchesAround(*node, body).empty())
      break;
    const CallExpr* barrier = isa<CallExpr>(node) ? reachedBy(*cast<CallExpr>(node)) : nullptr;
    if (barrier && program_.branchesAround(*node, body).empty() && entersLoopsAround(*node, body, arguments))
      return barrier;
  }
  return nullptr;
}

bool BarrierCalls::entersLoopsAround(const Stmt& node, const Body& body, const Arguments& arguments) {
  const Stmt* inner = &node;
  for (const Stmt* outer = body.parentOf(inner); outer; inner = outer, outer = body.parentOf(outer))
    if (const Expr* condition = conditionOf(*outer);
        condition && inner == loopBodyOf(*outer) && !isa<DoStmt>(outer) && firstValue(condition, arguments) != 1)
      return false;
  return true;
}

std::optional<int64_t> BarrierCalls::firstValue(const Expr* expression, const Arguments& arguments) {
  const auto assumption = [&](const Expr& part, Values& assumed) -> std::optional<int64_t> {
    if (blockSizeAxis(&part))
      return smallBlock;
    const VarDecl* variable = isa<DeclRefExpr>(part) ? variableOf(&part) : nullptr;
    if (const auto given = arguments.find(variable);
        given != arguments.end() && program_.values.changesOf(*variable).empty())
      return given->second;
    return variable ? assumed.constant(lastWrite(*variable, part, Trips::First, program_)) : std::nullopt;
  };
  return program_.values.assuming(assumption).constant(expression);
}

} // namespace gpuls::hip
