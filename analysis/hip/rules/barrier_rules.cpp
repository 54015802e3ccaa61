#include "analysis/hip/facts/assignments.h"
#include "analysis/hip/facts/barrier_calls.h"
#include "analysis/hip/facts/flow.h"
#include "analysis/hip/facts/object_access.h"
#include "analysis/hip/rules/rules.h"

#include <set>

namespace gpuls::hip {
namespace {

constexpr Rule divergentBarrier{"divergent-barrier", Severity::Warning};
constexpr Rule barrierAfterEarlyReturn{"barrier-after-early-return", Severity::Note};

using Variables = std::set<const ValueDecl*>;

/// A `break` or `continue` that only some threads have taken.
struct Parting {
  const Stmt* loop;
  /// The branch that it lies in.
  const Stmt* branch;
  /// It ends a loop that has no test of its own. In others, threads often leave only in the last trip.
  bool lasts;

  bool operator==(const Parting&) const = default;
};

/// What differs between the threads of a block.
struct Dependent {
  /// Locals.
  Variables variables;
  std::vector<Parting> partings;

  void add(llvm::ArrayRef<Parting> more) {
    for (const Parting& parting : more)
      if (!llvm::is_contained(partings, parting))
        partings.push_back(parting);
  }
  void join(const Dependent& other) {
    variables.insert(other.variables.begin(), other.variables.end());
    add(other.partings);
  }
  bool operator==(const Dependent&) const = default;
};

bool differsByThread(llvm::StringRef callee) {
  return callee == "__lane_id" || callee == "thread_rank" || callee == "meta_group_rank" || callee == "thread_index" ||
         callee.starts_with("__lanemask_") || callee.starts_with("atomic") || callee.contains("afeAtomic") ||
         callee.starts_with("__hip_atomic_fetch") || callee.starts_with("__builtin_amdgcn_workitem_id");
}

/// Its result is the same across a wavefront at least, and the block may be no larger.
bool mayAgree(llvm::StringRef callee) {
  callee = callee.ltrim('_');
  return llvm::any_of(
      std::array{"syncthreads", "shfl", "ballot", "any", "all", "reduce", "match_", "builtin_amdgcn_read"},
      [&](const char* prefix) { return callee.starts_with(prefix); });
}

bool mixesLanes(const Stmt* node) {
  return anyPartOf(node, [](const Stmt& part) { return mayAgree(libraryCallee(&part)); });
}

/// What the walks of all functions share.
struct Analysis {
  RuleContext& context;
  /// Whether a function's result depends on the thread, given which of its parameters and captures do.
  std::map<std::pair<const FunctionDecl*, Variables>, bool> results;
  std::map<const CXXRecordDecl*, Variables> captures;
  BarrierCalls barriers{context.program};

  bool resultDepends(const FunctionDecl& function, const Variables& inputs);
};

class BarrierWalk : Flow<Dependent> {
public:
  BarrierWalk(Analysis& analysis, const FunctionDecl& function)
      : Flow(analysis.context.program), analysis_(analysis), context_(analysis.context),
        body_(program.bodyOf(function)) {}

  bool resultDepends(const Variables& inputs) {
    run(body_.function, {inputs});
    return resultDepends_;
  }

private:
  struct Branch {
    const Stmt* construct;
    /// Its condition is not the same for the whole block.
    bool diverges;
    std::vector<Parting> partings;
  };

  bool depends(const Stmt* node) {
    if (!node || isa<LambdaExpr>(node) || program.values.constant(dyn_cast<Expr>(node)))
      return false;
    if (isa<Expr>(node) && threadAxis(cast<Expr>(node)))
      return true;
    if (const auto* reference = dyn_cast<DeclRefExpr>(node))
      return state().variables.contains(reference->getDecl()) && !isReduced(variableOf(reference));
    if (const auto* operation = dyn_cast<BinaryOperator>(node))
      return operationDepends(*operation);
    if (const auto* call = dyn_cast<CallExpr>(node)) {
      if (const FunctionDecl* callee = call->getDirectCallee(); !callee || !isFromLibrary(*callee))
        return callDepends(*call);
      if (differsByThread(libraryCallee(call)) || mayAgree(libraryCallee(call)))
        return differsByThread(libraryCallee(call));
    }
    return llvm::any_of(program.liveChildren(*node), [&](const Stmt* child) { return depends(child); });
  }

  /// The loop that reduces it over the lanes is taken to run.
  bool isReduced(const VarDecl* variable) {
    const auto writes = variable ? writesOf(*variable, program) : std::nullopt;
    return writes && llvm::any_of(*writes, [](const Expr* write) {
             return isa<CompoundAssignOperator>(write) && mixesLanes(write);
           });
  }

  /// As `i / blockDim.x` does, or `i / 256` where that may be the block's size.
  bool leadsToBlock(const BinaryOperator& operation) {
    constexpr int64_t smallestBlock = 64;
    const bool divides = arithmeticOf(operation) == BO_Div;
    if (divides && blockSizeAxis(valueOf(operation.getRHS(), program)))
      return true;
    const int64_t by = program.values.constant(operation.getRHS()).value_or(0);
    return (divides ? by >= smallestBlock : arithmeticOf(operation) == BO_Shr && by >= llvm::Log2_64(smallestBlock)) &&
           anyPartOf(valueOf(operation.getLHS(), program),
                     [](const Stmt& part) { return blockIndexAxis(dyn_cast<Expr>(&part)).has_value(); });
  }

  bool operationDepends(const BinaryOperator& operation) {
    const bool right =
        llvm::is_contained(program.liveChildren(operation), operation.getRHS()) && depends(operation.getRHS());
    if (operation.isCommaOp() || operation.getOpcode() == BO_Assign)
      return right;
    const bool left = depends(operation.getLHS());
    // `i - threadIdx.x` leads from a global index back to its block.
    if (left && right && arithmeticOf(operation) == BO_Sub && !operation.getType()->isFloatingType())
      return anyPartOf(valueOf(operation.getRHS(), program),
                       [](const Stmt& part) { return dereferencedPointer(part) != nullptr; });
    if (left && leadsToBlock(operation))
      return false;
    return left || right;
  }

  /// For a structure. One of which some members depend on the thread and others do not is not followed.
  bool everyMemberDepends(const Expr* value) {
    value = bare(value);
    if (!value || isThreadIdx(value))
      return value != nullptr;
    const auto dependsWholly = [&](const Expr* part) {
      return isNumberOrPointer(part->getType()) ? depends(part) : everyMemberDepends(part);
    };
    if (libraryCallee(value).starts_with("make_") && libraryClass(value->getType()) == "HIP_vector_type")
      return llvm::all_of(cast<CallExpr>(value)->arguments(), dependsWholly);
    if (const auto* list = dyn_cast<InitListExpr>(value))
      return list->getNumInits() > 0 && !list->hasArrayFiller() && llvm::all_of(list->inits(), dependsWholly);
    return (isa<DeclRefExpr, MemberExpr>(value) || dereferencedPointer(*value)) && depends(value);
  }

  /// Walks the callee too, since a barrier in it may hang on an argument.
  bool callDepends(const CallExpr& call) {
    const FunctionDecl* callee = definitionCalled(call);
    if (!callee || isFromLibrary(*callee) || isKernel(*callee))
      return false;
    Variables inputs;
    if (isLambda(*callee))
      inputs = analysis_.captures[cast<CXXMethodDecl>(callee)->getParent()];
    for (const auto [index, argument] : llvm::enumerate(call.arguments()))
      if (const ParmVarDecl* parameter = parameterFor(*callee, call, index); parameter && depends(argument))
        if (isNumberOrPointer(parameter->getType()))
          inputs.insert(parameter);
    // One that waits at a barrier may well hand all threads one sum.
    return analysis_.resultDepends(*callee, inputs) && isNumberOrPointer(call.getType()) &&
           !analysis_.barriers.reachedBy(call);
  }

  static bool isNumberOrPointer(QualType type) { return type.getNonReferenceType()->isScalarType(); }

  void set(const VarDecl* variable, bool dependent) {
    if (variable && dependent && variable->hasLocalStorage() && isNumberOrPointer(variable->getType()))
      state().variables.insert(variable);
    else
      state().variables.erase(variable);
  }

  void declare(const VarDecl& variable) override {
    set(&variable, depends(variable.getInit()));
    if (variable.hasLocalStorage() && variable.getType().getNonReferenceType()->isRecordType() &&
        everyMemberDepends(program.values.onlyValueOf(&variable)))
      state().variables.insert(&variable);
  }

  /// `write` is an assignment, increment or decrement. One that `keepsOld` builds on the target's value.
  void assign(const Expr& target, const Expr& write, bool keepsOld) {
    const VarDecl* variable = variableOf(&target);
    if (!variable || variable->getType()->isReferenceType())
      return;
    const bool dependent = divergence() || depends(&write);
    // A reduction over the lanes may leave them all with one value.
    const bool reduces = mixesLanes(&write) && (keepsOld || depends(&target));
    set(variable, dependent && !reduces);
  }

  void visit(const Stmt& node) override {
    if (const auto* operation = dyn_cast<BinaryOperator>(&node); operation && operation->isAssignmentOp()) {
      assign(*operation->getLHS(), *operation, operation->isCompoundAssignmentOp());
    } else if (const auto* unary = dyn_cast<UnaryOperator>(&node)) {
      if (unary->isIncrementDecrementOp())
        assign(*unary->getSubExpr(), *unary, true);
      else if (unary->getOpcode() == UO_AddrOf)
        set(variableOf(unary->getSubExpr()), false);
    } else if (const auto* lambda = dyn_cast<LambdaExpr>(&node)) {
      noteCaptures(*lambda);
    } else if (const auto* call = dyn_cast<CallExpr>(&node)) {
      visitCall(*call);
    } else if (isa<BreakStmt, ContinueStmt>(node)) {
      noteParting(isa<BreakStmt>(node));
    } else if (const auto* exit = dyn_cast<ReturnStmt>(&node); exit && settled()) {
      resultDepends_ |= divergence() || depends(exit->getRetValue());
      if (divergence() && !earlyReturn_)
        earlyReturn_ = exit;
    }
  }

  bool isEndless(const Stmt& loop) {
    const Expr* test = conditionOf(loop);
    return !test || program.values.constant(test).value_or(0) != 0;
  }

  void noteParting(bool breaks) {
    Branch* divergent = nullptr;
    for (Branch& branch : llvm::reverse(branches_)) {
      const bool isLoop = loopBodyOf(*branch.construct) != nullptr;
      if (isLoop && divergent)
        divergent->partings.push_back({branch.construct, divergent->construct, breaks && isEndless(*branch.construct)});
      if (isLoop || (breaks && isa<SwitchStmt>(branch.construct)))
        return;
      if (branch.diverges)
        divergent = &branch;
    }
  }

  void noteCaptures(const LambdaExpr& lambda) {
    Variables& captured = analysis_.captures[lambda.getLambdaClass()];
    for (const auto [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits()))
      if (capture.capturesVariable() && depends(value))
        captured.insert(capture.getCapturedVar());
  }

  void visitCall(const CallExpr& call) {
    if (settled()) {
      callDepends(call);
      if (const CallExpr* barrier = analysis_.barriers.reachedBy(call))
        checkBarrier(call, *barrier);
    }
    // The callee may assign what it takes by reference.
    for (const Expr* argument : call.arguments())
      if (argument->isLValue() && !argument->getType().isConstQualified())
        set(variableOf(argument), false);
  }

  void enterBranch(const Stmt& construct) override {
    // On a new trip, those that continued are back, and inner loops start afresh.
    if (loopBodyOf(construct))
      std::erase_if(state().partings, [&](const Parting& parting) {
        return parting.loop == &construct ? !parting.lasts : body_.holds(&construct, parting.loop);
      });
    branches_.push_back({&construct, depends(conditionOf(construct))});
  }

  void leaveBranch() override {
    if (reachable())
      state().add(branches_.back().partings);
    branches_.pop_back();
  }

  /// The outermost construct around here that not every thread enters alike.
  const Stmt* divergence() const {
    const auto found = llvm::find_if(branches_, std::mem_fn(&Branch::diverges));
    return found == branches_.end() ? nullptr : found->construct;
  }

  /// A branch in which some threads have jumped past the node.
  const Stmt* partingBefore(const Stmt& node) {
    for (const Parting& parting : state().partings)
      if (body_.holds(loopBodyOf(*parting.loop), &node))
        return parting.branch;
    return nullptr;
  }

  void checkBarrier(const CallExpr& call, const CallExpr& barrier) {
    const Stmt* construct = divergence() ? divergence() : partingBefore(call);
    if (!construct) {
      if (const ReturnStmt* exit = std::exchange(earlyReturn_, nullptr))
        context_
            .report(barrierAfterEarlyReturn, call,
                    "some threads of the block have returned before this barrier, which can hang on AMD GPUs")
            .note(context_.at(*exit), "they return here");
      return;
    }
    const bool loops = !isa<IfStmt, SwitchStmt, Expr>(construct);
    Diagnostic& finding =
        context_.report(divergentBarrier, call,
                        formatv("{0}, so the block may hang or read stale data",
                                loops ? "the threads of a block do not all come to this barrier equally often"
                                      : "only some threads of a block come to this barrier"));
    finding.note(context_.at(*conditionOf(*construct)), "this condition differs between threads");
    if (&barrier != &call)
      finding.note(context_.at(barrier), "the call reaches this barrier");
    finding.fix(Safety::Unsafe, "Move the barrier after the 'if'", moveOut(call, *construct));
  }

  std::vector<TextEdit> moveOut(const CallExpr& call, const Stmt& construct) {
    const auto* branch = dyn_cast<IfStmt>(&construct);
    const auto* block = branch && !branch->getElse() ? dyn_cast<CompoundStmt>(branch->getThen()) : nullptr;
    if (!block || block->body_empty() || block->body_back() != &call || !isBarrier(call) ||
        !isa_and_nonnull<CompoundStmt>(body_.parentOf(branch)))
      return {};
    // Outside the `if`, its locals are gone, and it no longer guards a vote.
    const auto isLocalToBranch = [&](const Stmt& part) {
      const auto* reference = dyn_cast<DeclRefExpr>(&part);
      return reference && contains(context_.at(*branch), context_.at(*reference->getDecl()));
    };
    if (libraryCallee(&call).starts_with("__syncthreads_") || anyPartOf(&call, isLocalToBranch))
      return {};
    Location statement = program.places.editable(call.getSourceRange());
    const Location brace = program.places.editable(block->getRBracLoc());
    if (!statement.valid() || statement.file != brace.file)
      return {};
    const llvm::StringRef text = program.places.fileText(call.getBeginLoc());
    statement.span.end = text.find(';', statement.span.end) + 1;
    // After a `//` comment the line end has to stay.
    const llvm::StringRef before = text.take_front(statement.span.begin).rtrim();
    if (!before.rsplit('\n').second.contains("//") && !before.rsplit('\n').second.contains('#'))
      statement.span.begin = before.size();
    return {{statement, ""},
            {endOf(brace),
             program.places.lineBreakAt(branch->getBeginLoc()) + program.places.text(call.getSourceRange()) + ";"}};
  }

  Analysis& analysis_;
  RuleContext& context_;
  const Body& body_;
  std::vector<Branch> branches_;
  const ReturnStmt* earlyReturn_ = nullptr;
  bool resultDepends_ = false;
};

bool Analysis::resultDepends(const FunctionDecl& function, const Variables& inputs) {
  const auto [result, added] = results.try_emplace({&function, inputs});
  if (added)
    result->second = BarrierWalk(*this, function).resultDepends(inputs);
  return result->second;
}

} // namespace

void checkBarriers(RuleContext& context) {
  Analysis analysis{context};
  for (const FunctionDecl* function : context.program.functions())
    if (mayRunOnDevice(*function))
      analysis.resultDepends(
          *function, isLambda(*function) ? analysis.captures[cast<CXXMethodDecl>(function)->getParent()] : Variables());
}

} // namespace gpuls::hip
