#include "analysis/hip/facts/lanes.h"

#include "analysis/hip/facts/assignments.h"
#include "analysis/hip/facts/guards.h"

namespace gpuls::hip {
namespace {

/// Bounds the search through variables and callees, which may be cyclic.
constexpr unsigned maxDepth = 8;

/// What a call of one of the user's functions with a single `return` gives.
const Expr* onlyResultOf(const Expr* call, Program& program) {
  const FunctionDecl* callee = isa_and_nonnull<CallExpr>(call) ? definitionCalled(*cast<CallExpr>(call)) : nullptr;
  if (!callee || isFromLibrary(*callee))
    return nullptr;
  const auto returns = llvm::to_vector(program.bodyOf(*callee).all<ReturnStmt>());
  return returns.size() == 1 ? returns[0]->getRetValue() : nullptr;
}

/// `threadIdx.x`, or a sum with it, as a global index is.
bool isThreadIndex(const Expr* expression, Program& program, unsigned depth = 0) {
  expression = valueOf(expression, program);
  const auto* sum = dyn_cast_or_null<BinaryOperator>(expression);
  if (sum && sum->getOpcode() == BO_Add && depth < maxDepth)
    return isThreadIndex(sum->getLHS(), program, depth + 1) || isThreadIndex(sum->getRHS(), program, depth + 1);
  return threadAxis(expression) == 0U;
}

Values valuesInThread(int64_t thread, Program& program) {
  return program.values.assuming([thread, &program](const Expr& part, Values& assumed) -> std::optional<int64_t> {
    if (isLaneIndex(&part, program))
      return thread % waveLanes;
    if (threadAxis(&part) == 0U)
      return thread;
    // A global index is taken in the first block.
    if (const auto* sum = dyn_cast<BinaryOperator>(&part); sum && sum->getOpcode() == BO_Add)
      for (const auto [index, rest] :
           {std::pair(sum->getLHS(), sum->getRHS()), std::pair(sum->getRHS(), sum->getLHS())})
        if (isThreadIndex(index, program) && !assumed.constant(rest))
          return assumed.constant(index);
    const VarDecl* variable = isa<DeclRefExpr>(part) ? variableOf(&part) : nullptr;
    return assumed.constant(variable ? lastWrite(*variable, part, Trips::Every, program)
                                     : onlyResultOf(&part, program));
  });
}

} // namespace

bool isThreadIndexModulo(const Expr* expression, int64_t modulus, Program& program) {
  const auto* operation = dyn_cast_or_null<BinaryOperator>(expression);
  if (!operation || (arithmeticOf(*operation) != BO_Rem && arithmeticOf(*operation) != BO_And))
    return false;
  const bool masks = arithmeticOf(*operation) == BO_And;
  const auto reduces = [&](const Expr* index, const Expr* operand) {
    return program.values.constant(operand) == (masks ? modulus - 1 : modulus) && isThreadIndex(index, program);
  };
  return reduces(operation->getLHS(), operation->getRHS()) ||
         (masks && reduces(operation->getRHS(), operation->getLHS()));
}

bool isLaneIndex(const Expr* expression, Program& program) {
  for (unsigned depth = 0; expression && depth < maxDepth; ++depth) {
    expression = valueOf(expression, program);
    if (libraryCallee(expression) == "__lane_id" || isThreadIndexModulo(expression, waveLanes, program))
      return true;
    expression = onlyResultOf(expression, program);
  }
  return false;
}

std::optional<int64_t> valueInThread(const Expr* expression, int64_t thread, Program& program) {
  return valuesInThread(thread, program).constant(expression);
}

uint64_t lanesAt(const Stmt& node, const Body& body, Program& program, const Expr* condition) {
  const llvm::SmallVector<Guard, 4> guards = guardsOf(node, body, program);
  uint64_t lanes = 0;
  for (int64_t thread = 0; thread < gpu::maxBlockThreads; ++thread) {
    const uint64_t lane = uint64_t{1} << (thread % waveLanes);
    if ((lanes & lane) != 0)
      continue;
    Values values = valuesInThread(thread, program);
    const auto stops = [&](const Guard& guard) {
      return values.constant(conditionOf(*guard.construct)) == (guard.holds ? 0 : 1);
    };
    if (llvm::none_of(guards, stops) && values.constant(condition) != 0)
      lanes |= lane;
  }
  return lanes;
}

} // namespace gpuls::hip
