#include "analysis/hip/host/kernel_guards.h"

#include "analysis/hip/facts/assignments.h"
#include "analysis/hip/facts/guards.h"
#include "analysis/hip/facts/object_access.h"

namespace gpuls::hip {
namespace {

/// Bounds the search through variables, which may be cyclic.
constexpr unsigned maxDepth = 8;

/// What a value is worked out from, on any path.
class Sources {
public:
  explicit Sources(Program& program) : program_(program) {}

  bool thread = false;
  bool memory = false;
  /// Of a device function, which its caller may give any of the others.
  bool parameter = false;

  void add(const Stmt* node) {
    anyPartOf(node, [&](const Stmt& part) {
      const auto* expression = dyn_cast<Expr>(&part);
      const llvm::StringRef callee = libraryCallee(&part);
      thread |=
          threadAxis(expression) || blockIndexAxis(expression) || callee.ends_with("_rank") || callee == "__lane_id";
      memory |= (dereferencedPointer(part) && !isa<CXXThisExpr>(bare(dereferencedPointer(part)))) ||
                callee.starts_with("atomic");
      if (isa<DeclRefExpr>(part) && variableOf(expression))
        add(*variableOf(expression));
      else if (const auto* call = dyn_cast<CallExpr>(&part); call && callee.empty())
        if (const FunctionDecl* definition = definitionCalled(*call); definition && seen_.insert(definition).second)
          add(definition->getBody());
      return false;
    });
  }

private:
  void add(const VarDecl& variable) {
    if (!seen_.insert(&variable).second || isFromLibrary(variable))
      return;
    const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
    parameter |= isa<ParmVarDecl>(variable) && owner && !isKernel(*owner);
    memory |= spaceOf(variable) != Space::Host;
    if (!variable.hasLocalStorage())
      return;
    add(variable.getInit());
    for (const Expr* write : writesOf(variable, program_).value_or(llvm::SmallVector<const Expr*, 4>()))
      add(write);
  }

  Program& program_;
  llvm::DenseSet<const Decl*> seen_;
};

Hold holdOf(const Expr* condition, Program& program, unsigned depth = 0) {
  if (!condition || program.values.constant(condition))
    return Hold::Threads;
  condition = depth < maxDepth ? program.values.resolve(condition) : bare(condition);
  if (const auto* negation = dyn_cast<UnaryOperator>(condition); negation && negation->getOpcode() == UO_LNot)
    return holdOf(negation->getSubExpr(), program, depth + 1);
  const auto* operation = dyn_cast<BinaryOperator>(condition);
  if (operation && operation->isLogicalOp())
    return std::max(holdOf(operation->getLHS(), program, depth + 1), holdOf(operation->getRHS(), program, depth + 1));
  Sources sources(program);
  sources.add(condition);
  if (sources.memory)
    return Hold::Data;
  return sources.thread || (sources.parameter && operation && operation->isRelationalOp()) ? Hold::Threads : Hold::Flag;
}

Values valuesWith(const KnownIntegers& integers, Program& program) {
  return program.values.assuming([&integers](const Expr& part, Values& assumed) -> std::optional<int64_t> {
    if (const auto* step = dyn_cast<UnaryOperator>(&part); step && step->isPostfix())
      return assumed.constant(step->getSubExpr());
    const auto* member = dyn_cast<MemberExpr>(&part);
    const auto* name = dyn_cast<DeclRefExpr>(&part);
    const auto found = integers.find(member ? member->getMemberDecl() : name ? name->getDecl() : nullptr);
    return found == integers.end() ? std::nullopt : std::optional(found->second);
  });
}

Values valuesInOnlyBlock(Program& program) {
  return program.values.assuming([](const Expr& part, Values&) -> std::optional<int64_t> {
    return blockIndexAxis(&part) ? std::optional<int64_t>(0)
           : gridSizeAxis(&part) ? std::optional<int64_t>(1)
                                 : std::nullopt;
  });
}

/// What is tested against a limit is taken for an index, which is not negative.
bool neverGives(const Expr* test, bool outcome, Values& values) {
  if (const std::optional<int64_t> value = values.constant(test))
    return (*value != 0) != outcome;
  const auto* operation = dyn_cast_or_null<BinaryOperator>(bare(test));
  if (operation && operation->getOpcode() == (outcome ? BO_LAnd : BO_LOr))
    return neverGives(operation->getLHS(), outcome, values) || neverGives(operation->getRHS(), outcome, values);
  if (!operation || !operation->isRelationalOp())
    return false;
  const BinaryOperatorKind relation =
      outcome ? operation->getOpcode() : BinaryOperator::negateComparisonOp(operation->getOpcode());
  const std::optional<int64_t> limit =
      values.constant(relation == BO_LT || relation == BO_LE ? operation->getRHS() : operation->getLHS());
  return limit && *limit < (relation == BO_LT || relation == BO_GT ? 1 : 0);
}

} // namespace

KnownIntegers integersInside(const FunctionDecl& callee, const CallExpr& call, const KnownIntegers& integers,
                             Program& program) {
  Values values = valuesWith(integers, program);
  KnownIntegers inside = integers;
  for (const auto [index, argument] : llvm::enumerate(call.arguments()))
    if (const ParmVarDecl* parameter = parameterFor(callee, call, index))
      if (const std::optional<int64_t> value = values.constant(argument))
        inside[parameter] = *value;
  return inside;
}

Hold holdOn(const Stmt& node, const Body& body, const KnownIntegers& integers, Program& program) {
  Values values = valuesWith(integers, program);
  Values inOnlyBlock = valuesInOnlyBlock(program);
  Hold hold = Hold::Threads;
  for (const auto [construct, holds] : guardsOf(node, body, program)) {
    if (values.isSkipped(*construct) || neverGives(conditionOf(*construct), holds, values))
      return Hold::Flag;
    if (neverGives(conditionOf(*construct), holds, inOnlyBlock))
      hold = std::max(hold, Hold::Data);
    if (!loopBodyOf(*construct))
      hold = std::max(hold, holdOf(conditionOf(*construct), program));
  }
  for (const Stmt* outer = &node; outer; outer = body.parentOf(outer))
    if (isa<SwitchStmt>(outer))
      hold = std::max(hold, holdOf(conditionOf(*outer), program));
  return hold;
}

bool isGridIndex(const Expr* index, Program& program) {
  const VarDecl* variable = variableOf(index);
  const auto* sum = dyn_cast_or_null<BinaryOperator>(
      program.values.resolve(variable && variable->isLocalVarDecl() ? variable->getInit() : index));
  const auto isBlockStart = [&](const Expr* term) {
    const auto* product = dyn_cast_or_null<BinaryOperator>(program.values.resolve(term));
    if (!product || product->getOpcode() != BO_Mul)
      return false;
    const Expr* left = program.values.resolve(product->getLHS());
    const Expr* right = program.values.resolve(product->getRHS());
    return (blockIndexAxis(left) == 0U && blockSizeAxis(right) == 0U) ||
           (blockIndexAxis(right) == 0U && blockSizeAxis(left) == 0U);
  };
  const auto isThread = [&](const Expr* term) { return threadAxis(program.values.resolve(term)) == 0U; };
  const auto staysOrStrides = [&] {
    const auto writes = writesOf(*variable, program);
    return writes && llvm::all_of(*writes, [](const Expr* write) {
             return isa<BinaryOperator>(write) && cast<BinaryOperator>(write)->getOpcode() == BO_AddAssign;
           });
  };
  return sum && sum->getOpcode() == BO_Add && (!variable || staysOrStrides()) &&
         ((isBlockStart(sum->getLHS()) && isThread(sum->getRHS())) ||
          (isBlockStart(sum->getRHS()) && isThread(sum->getLHS())));
}

const ParmVarDecl* countFor(const Expr* index, const Stmt& node, const Body& body, Program& program) {
  const llvm::SmallVector<Guard, 4> guards = guardsOf(node, body, program);
  const auto* test =
      guards.size() == 1 ? dyn_cast_or_null<BinaryOperator>(bare(conditionOf(*guards[0].construct))) : nullptr;
  if (!test || test->getOpcode() != (guards[0].holds ? BO_LT : BO_GE) || !variableOf(index) ||
      variableOf(test->getLHS()) != variableOf(index))
    return nullptr;
  const auto* count = dyn_cast_or_null<ParmVarDecl>(variableOf(test->getRHS()));
  return count && isKernel(body.function) && count->getType()->isIntegerType() &&
                 program.values.changesOf(*count).empty()
             ? count
             : nullptr;
}

} // namespace gpuls::hip
