#include "analysis/gpu/barrier_rule.h"
#include "analysis/hip/facts/thread_dependence.h"
#include "analysis/hip/rules/rules.h"

namespace gpuls::hip {
namespace {

constexpr Rule barrierAfterEarlyReturn{"barrier-after-early-return", Severity::Note};

class BarrierCheck {
public:
  BarrierCheck(RuleContext& context, BarrierCalls& barriers, const PartedFunction& function)
      : context_(context), barriers_(barriers), function_(function), code_(function.code), order_(code_.graph()) {}

  void run() {
    for (const flow::Node node : order_.nodes()) {
      const flow::Node test = gpu::partingToBlame(code_, node, function_.partings[node]);
      if (test == flow::noNode)
        continue;
      for (const Stmt* statement : statementsAt(node)) {
        if (const CallExpr* barrier = barrierReachedBy(statement))
          reportDivergence(*cast<CallExpr>(statement), *barrier, test);
        else if (isa<ReturnStmt>(statement))
          checkEarlyReturn(*statement, test);
      }
    }
  }

private:
  Statements statementsAt(flow::Node node) const {
    Statements statements;
    for (const FunctionGraph::Step step : code_.stepsAt(node))
      if (const auto* statement = dyn_cast<const Stmt*>(step))
        statements.push_back(statement);
    return statements;
  }

  const CallExpr* barrierReachedBy(const Stmt* statement) {
    return isa<CallExpr>(statement) ? barriers_.reachedBy(*cast<CallExpr>(statement)) : nullptr;
  }

  void reportDivergence(const CallExpr& call, const CallExpr& barrier, flow::Node test) {
    const Stmt& construct = *code_.constructAt(test);
    context_.findings
        .emplace_back(gpu::describe({context_.at(call), &barrier != &call ? context_.at(barrier) : Location(),
                                     context_.at(*conditionOf(construct)), code_.testAt(test).loops}))
        .fix(Safety::Unsafe, "Move the barrier after the 'if'", moveOut(call, construct));
  }

  /// At the first barrier that all the other threads go on to.
  void checkEarlyReturn(const Stmt& exit, flow::Node test) {
    const Stmt* next = nullptr;
    flow::search(code_.graph(), test, [&](flow::Node node) {
      if (next || node == test || order_.positionOf(node) < order_.positionOf(test) ||
          !function_.partings[node].empty())
        return !next;
      const Statements statements = statementsAt(node);
      const auto* found = llvm::find_if(statements, [&](const Stmt* each) { return barrierReachedBy(each); });
      next = found != statements.end() ? *found : nullptr;
      return !next;
    });
    if (next && noted_.insert(next).second)
      context_
          .report(barrierAfterEarlyReturn, *next,
                  "some threads of the block have returned before this barrier, which can hang on AMD GPUs")
          .note(context_.at(exit), "they return here");
  }

  std::vector<TextEdit> moveOut(const CallExpr& call, const Stmt& construct) {
    const Places& places = context_.program.places;
    const auto* branch = dyn_cast<IfStmt>(&construct);
    const auto* block = branch && !branch->getElse() ? dyn_cast<CompoundStmt>(branch->getThen()) : nullptr;
    if (!block || block->body_empty() || block->body_back() != &call || !isBarrier(call) ||
        !isa_and_nonnull<CompoundStmt>(function_.body.parentOf(branch)))
      return {};
    // Outside the `if`, its locals are gone, and it no longer guards a vote.
    const auto isLocalToBranch = [&](const Stmt& part) {
      const auto* reference = dyn_cast<DeclRefExpr>(&part);
      return reference && contains(context_.at(*branch), context_.at(*reference->getDecl()));
    };
    if (libraryCallee(&call).starts_with("__syncthreads_") || anyPartOf(&call, isLocalToBranch))
      return {};
    Location statement = places.editable(call.getSourceRange());
    const Location brace = places.editable(block->getRBracLoc());
    if (!statement.valid() || statement.file != brace.file)
      return {};
    const llvm::StringRef text = places.fileText(call.getBeginLoc());
    statement.span.end = text.find(';', statement.span.end) + 1;
    // After a `//` comment the line end has to stay.
    const llvm::StringRef before = text.take_front(statement.span.begin).rtrim();
    if (!before.rsplit('\n').second.contains("//") && !before.rsplit('\n').second.contains('#'))
      statement.span.begin = before.size();
    return {{statement, ""},
            {endOf(brace), places.lineBreakAt(branch->getBeginLoc()) + places.text(call.getSourceRange()) + ";"}};
  }

  RuleContext& context_;
  BarrierCalls& barriers_;
  const PartedFunction& function_;
  const FunctionGraph& code_;
  flow::Order order_;
  llvm::DenseSet<const Stmt*> noted_;
};

} // namespace

void checkBarriers(RuleContext& context) {
  BarrierCalls barriers(context.program);
  ThreadDependence dependence(context.program, barriers,
                              [&](const PartedFunction& function) { BarrierCheck(context, barriers, function).run(); });
  for (const FunctionDecl* function : context.program.functions())
    if (mayRunOnDevice(*function))
      dependence.follow(*function);
}

} // namespace gpuls::hip
