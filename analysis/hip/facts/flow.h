#pragma once

#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// Walks a function in the order of execution, and carries a `State` along each path. `State` has `==`, and
/// `join(other)` for where paths meet; a default one knows nothing.
template <typename State>
class Flow {
public:
  explicit Flow(Program& program) : program(program) {}
  virtual ~Flow() = default;

protected:
  void run(const FunctionDecl& function, State entry) {
    path_ = std::move(entry);
    step(function.getBody());
  }

  /// After the node's operands.
  virtual void visit(const Stmt& node) = 0;
  /// After the variable's initialiser.
  virtual void declare(const VarDecl& variable) = 0;
  /// Around the parts of a construct that run on its condition.
  virtual void enterBranch(const Stmt& /*construct*/) {}
  virtual void leaveBranch() {}

  /// False in `leaveBranch` if no path comes out of the construct.
  bool reachable() const { return path_.has_value(); }
  State& state() { return *path_; }
  /// False while a loop is gone through only to learn what holds at its head.
  bool settled() const { return trials_ == 0; }

  Program& program;

private:
  /// Empty where no path leads.
  using Path = std::optional<State>;

  /// Each trial takes a value one assignment further, and nested loops multiply them.
  static constexpr unsigned maxTrials = 4;
  static constexpr unsigned maxNestedTrials = 6;

  static void join(Path& path, const Path& other) {
    if (path && other)
      path->join(*other);
    else if (other)
      path = other;
  }

  void step(const Stmt* node) {
    if (isa_and_nonnull<SwitchCase>(node))
      join(path_, switchHead_);
    else if (isa_and_nonnull<LabelStmt, CXXCatchStmt>(node))
      path_.emplace();
    if (!node || (!path_ && !isa<CompoundStmt>(node)))
      return;
    if (const auto* branch = dyn_cast<IfStmt>(node)) {
      step(branch->getInit());
      step(branch->getConditionVariableDeclStmt());
      stepEither(*node);
    } else if (isa<Expr>(node) && conditionOf(*node)) {
      stepEither(*node);
    } else if (const auto* selection = dyn_cast<SwitchStmt>(node)) {
      stepSwitch(*selection);
    } else if (loopBodyOf(*node)) {
      stepLoop(*node);
    } else if (const auto* attempt = dyn_cast<CXXTryStmt>(node)) {
      stepTry(*attempt);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(node)) {
      stepDeclarations(*declarations);
    } else {
      stepPlain(*node);
    }
  }

  void stepPlain(const Stmt& node) {
    for (const Stmt* child : program.liveChildren(node))
      step(child);
    if (!path_)
      return;
    visit(node);
    if (isa<BreakStmt>(node))
      join(breaks_, path_);
    if (isa<ContinueStmt>(node))
      join(continues_, path_);
    if (isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt, CXXThrowExpr, CallExpr>(node) && program.alwaysLeaves(&node))
      path_.reset();
  }

  void stepDeclarations(const DeclStmt& declarations) {
    for (const Decl* declaration : declarations.decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
        step(variable->getInit());
        if (path_)
          declare(*variable);
      }
  }

  void stepEither(const Stmt& construct) {
    const auto [ifTrue, ifFalse] = sidesOf(construct);
    step(conditionOf(construct));
    if (const std::optional<int64_t> holds = program.values.constant(conditionOf(construct)))
      return step(*holds != 0 ? ifTrue : ifFalse);
    if (!path_)
      return;
    enterBranch(construct);
    Path other = path_;
    step(ifTrue);
    std::swap(path_, other);
    step(ifFalse);
    join(path_, other);
    leaveBranch();
  }

  void stepSwitch(const SwitchStmt& selection) {
    step(selection.getInit());
    step(selection.getConditionVariableDeclStmt());
    step(selection.getCond());
    if (!path_)
      return;
    enterBranch(selection);
    const std::optional<Statements> chosen = program.chosenCases(selection);
    Path outerHead = std::exchange(switchHead_, chosen ? Path() : std::exchange(path_, std::nullopt));
    Path outerBreaks = std::exchange(breaks_, std::nullopt);
    for (const Stmt* statement : chosen.value_or(Statements{selection.getBody()}))
      step(statement);
    join(path_, std::exchange(breaks_, std::move(outerBreaks)));
    join(path_, std::exchange(switchHead_, std::move(outerHead)));
    leaveBranch();
  }

  void stepTry(const CXXTryStmt& attempt) {
    Path after;
    for (const Stmt* part : attempt.children()) {
      step(part);
      join(after, path_);
    }
    path_ = std::move(after);
  }

  void stepLoop(const Stmt& loop) {
    if (const auto* counted = dyn_cast<ForStmt>(&loop))
      step(counted->getInit());
    if (const auto* ranged = dyn_cast<CXXForRangeStmt>(&loop))
      for (const Stmt* part : std::initializer_list<const Stmt*>{ranged->getInit(), ranged->getRangeStmt(),
                                                                 ranged->getBeginStmt(), ranged->getEndStmt()})
        step(part);
    if (!path_)
      return;
    Path head = path_;
    ++trials_;
    for (unsigned trial = 0; trial < (trials_ > maxNestedTrials ? 1 : maxTrials); ++trial) {
      Path next = head;
      join(next, goRound(loop, head));
      if (std::exchange(head, next) == next)
        break;
    }
    if (--trials_ == 0)
      goRound(loop, head);
  }

  /// Ends on the path out of the loop, and returns the one back to its head.
  Path goRound(const Stmt& loop, const Path& head) {
    path_ = head;
    const Expr* condition = conditionOf(loop);
    std::optional<int64_t> holds = condition ? program.values.constant(condition) : 1;
    if (program.values.isSkipped(loop))
      holds = 0;
    Path exit;
    const auto test = [&] {
      if (const auto* counted = dyn_cast<ForStmt>(&loop))
        step(counted->getConditionVariableDeclStmt());
      if (const auto* plain = dyn_cast<WhileStmt>(&loop))
        step(plain->getConditionVariableDeclStmt());
      step(condition);
      if (holds != 1)
        exit = path_;
      if (holds == 0)
        path_.reset();
    };
    if (!isa<DoStmt>(loop))
      test();
    if (path_) {
      enterBranch(loop);
      Path outerBreaks = std::exchange(breaks_, std::nullopt);
      stepIteration(loop);
      if (isa<DoStmt>(loop))
        test();
      join(exit, std::exchange(breaks_, std::move(outerBreaks)));
      leaveBranch();
    }
    return std::exchange(path_, std::move(exit));
  }

  void stepIteration(const Stmt& loop) {
    Path outerContinues = std::exchange(continues_, std::nullopt);
    if (const auto* ranged = dyn_cast<CXXForRangeStmt>(&loop))
      step(ranged->getLoopVarStmt());
    step(loopBodyOf(loop));
    join(path_, std::exchange(continues_, std::move(outerContinues)));
    if (const auto* counted = dyn_cast<ForStmt>(&loop))
      step(counted->getInc());
  }

  Path path_;
  Path breaks_;
  Path continues_;
  Path switchHead_;
  unsigned trials_ = 0;
};

} // namespace gpuls::hip
