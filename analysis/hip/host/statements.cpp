#include "analysis/hip/host/translator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::hip {
namespace {

/// Only by going through each trip can the streams or pointers of an array be told apart.
bool picksHandles(const Stmt* body) {
  return anyPartOf(body, [](const Stmt& node) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(&node);
    return (isa<ArraySubscriptExpr>(node) || (call && call->getOperator() == OO_Subscript)) &&
           holdsHandles(cast<Expr>(node).getType());
  });
}

const BinaryOperator* comparisonOfIntegers(const Expr* condition) {
  const auto* test =
      dyn_cast_or_null<BinaryOperator>(condition ? condition->IgnoreImplicit()->IgnoreParens() : nullptr);
  return test && test->isComparisonOp() && shapeOf(test->getLHS()->getType()) == Shape::Integer ? test : nullptr;
}

/// As `j <= i` and `j < i + 1` do for an unsigned `i`.
bool admitsZero(const BinaryOperator& bound, Program& program) {
  const auto* sum = dyn_cast<BinaryOperator>(bare(bound.getRHS()));
  const bool isPositive = sum && sum->getOpcode() == BO_Add && program.values.constant(sum->getRHS()) > 0;
  return bound.getRHS()->getType()->isUnsignedIntegerType() &&
         (bound.getOpcode() == BO_LE || (bound.getOpcode() == BO_LT && isPositive));
}

} // namespace

void Translator::run(const Stmt* statement) {
  if (!statement)
    return;
  if (isa<LabelStmt, SwitchCase>(statement)) {
    std::vector<Flow> flows = std::exchange(frame().labels[statement], {});
    arrive(flows);
    run(isa<LabelStmt>(statement) ? cast<LabelStmt>(statement)->getSubStmt()
                                  : cast<SwitchCase>(statement)->getSubStmt());
    return;
  }
  if (!timeline_.isLive() || isa<NullStmt>(statement))
    return;
  at(*statement);
  if (skipIfGuessed(*statement))
    return;
  if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
    return;
  }
  openScope(statement);
  runInScope(*statement);
  closeScope();
}

/// In the scope that is open.
void Translator::runParts(const Stmt* block) {
  const auto* parts = dyn_cast_or_null<CompoundStmt>(block);
  if (!parts) {
    run(block);
    return;
  }
  const Stmt* previous = nullptr;
  for (const Stmt* part : parts->body()) {
    skipDropped(*parts, previous, part);
    run(part);
    previous = part;
  }
  skipDropped(*parts, previous, nullptr);
}

void Translator::runInScope(const Stmt& statement) {
  Target breaks{scopes_.size()};
  switch (statement.getStmtClass()) {
  case Stmt::CompoundStmtClass: runParts(&statement); break;
  case Stmt::AttributedStmtClass: run(cast<AttributedStmt>(statement).getSubStmt()); break;
  // What the handlers do is left out, as is every other way on which something fails.
  case Stmt::CXXTryStmtClass: run(cast<CXXTryStmt>(statement).getTryBlock()); break;
  case Stmt::IfStmtClass: runIf(cast<IfStmt>(statement)); break;
  case Stmt::SwitchStmtClass: runSwitch(cast<SwitchStmt>(statement)); break;
  case Stmt::ForStmtClass: runFor(cast<ForStmt>(statement)); break;
  case Stmt::CXXForRangeStmtClass: runRangeFor(cast<CXXForRangeStmt>(statement)); break;
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass: {
    const auto* testsFirst = dyn_cast<WhileStmt>(&statement);
    const auto goesOn = [&] {
      run(testsFirst ? testsFirst->getConditionVariableDeclStmt() : nullptr);
      return test(conditionOf(statement));
    };
    const auto tripAndTest = [&] {
      runTrip(loopBodyOf(statement), breaks);
      return goesOn();
    };
    if (testsFirst)
      mayBeSkipped(goesOn(), breaks);
    if (testsFirst || program_.values.constant(conditionOf(statement)) != 0)
      repeat(statement, tripAndTest, breaks);
    else
      runTrip(loopBodyOf(statement), breaks);
    arrive(breaks.flows);
    break;
  }
  case Stmt::BreakStmtClass: jumpTo(*frame().breaks); break;
  case Stmt::ContinueStmtClass: jumpTo(*frame().continues); break;
  case Stmt::ReturnStmtClass: runReturn(cast<ReturnStmt>(statement)); break;
  case Stmt::GotoStmtClass: runGoto(cast<GotoStmt>(statement)); break;
  default:
    if (const auto* expression = dyn_cast<Expr>(&statement))
      evaluate(expression);
    else
      giveUpOn(statement);
  }
}

void Translator::runIf(const IfStmt& branch) {
  run(branch.getInit());
  run(branch.getConditionVariableDeclStmt());
  const ZeroSizes::Mark start = zeroSizes_.mark(timeline_.code.procedure);
  Flow otherwise = branch.isConsteval() ? timeline_.split() : test(branch.getCond());
  run(branch.getThen());
  Flow then = timeline_.leave();
  timeline_.join(std::move(otherwise));
  run(branch.getElse());
  const bool waysMeet = then.isLive() && timeline_.isLive();
  timeline_.join(std::move(then));
  if (waysMeet)
    zeroSizes_.excuseTestsSince(start, timeline_.code.procedure);
}

void Translator::runSwitch(const SwitchStmt& selection) {
  run(selection.getInit());
  run(selection.getConditionVariableDeclStmt());
  const std::optional<int64_t> value = evaluate(selection.getCond()).amount.constant();
  const SwitchCase* taken = value ? program_.chosenLabel(selection, *value) : nullptr;
  for (const SwitchCase* label = selection.getSwitchCaseList(); label && !value; label = label->getNextSwitchCase())
    if (!taken && (isa<DefaultStmt>(label) || selection.isAllEnumCasesCovered()))
      taken = label;
    else
      frame().labels[label].push_back(timeline_.split());
  Target breaks{scopes_.size()};
  (taken ? frame().labels[taken] : breaks.flows).push_back(timeline_.leave());
  {
    const llvm::SaveAndRestore target(frame().breaks, &breaks);
    openScope(selection.getBody());
    runParts(selection.getBody());
    closeScope();
  }
  arrive(breaks.flows);
}

void Translator::runTrip(const Stmt* body, Target& breaks) {
  Target continues{scopes_.size()};
  const llvm::SaveAndRestore breakTarget(frame().breaks, &breaks);
  const llvm::SaveAndRestore continueTarget(frame().continues, &continues);
  run(body);
  arrive(continues.flows);
}

/// A loop is taken to run at least once, unless its test may change with a loop around it.
void Translator::mayBeSkipped(Flow skipped, Target& breaks) {
  if (timeline_.isInLoop() || !timeline_.isLive())
    breaks.flows.push_back(std::move(skipped));
}

/// The first test has been made.
void Translator::repeat(const Stmt& loop, llvm::function_ref<Flow()> tripAndTest, Target& breaks) {
  if (!timeline_.isLive())
    return;
  timeline_.enterLoop(loop, objects_.count());
  breaks.flows.push_back(tripAndTest());
  timeline_.leaveLoop();
}

void Translator::runFor(const ForStmt& loop) {
  run(loop.getInit());
  Target breaks{scopes_.size()};
  const auto trip = [&] {
    runTrip(loop.getBody(), breaks);
    run(loop.getInc());
  };
  const auto goesOn = [&] {
    run(loop.getConditionVariableDeclStmt());
    return test(loop.getCond());
  };
  const BinaryOperator* bound = comparisonOfIntegers(loop.getCond());
  if (!bound)
    mayBeSkipped(goesOn(), breaks);
  for (int64_t trips = 0; bound && timeline_.isLive(); ++trips) {
    const Value left = evaluate(bound->getLHS());
    const Value right = evaluate(bound->getRHS());
    const std::optional<bool> holds = compare(bound->getOpcode(), left, right, bound->getLHS()->getType());
    const Amount distance = right.amount - left.amount;
    if (holds == false)
      breaks.flows.push_back(timeline_.leave());
    else if (!holds && trips > 0)
      breaks.flows.push_back(timeline_.split());
    else if (!holds && !distance.known() && !(left.amount.constant() == 0 && admitsZero(*bound, program_)))
      mayBeSkipped(timeline_.split(), breaks);
    if (holds != true || trips > maxElements || !hasRoom() ||
        llvm::AbsoluteValue(distance.constant().value_or(INT64_MAX)) > maxElements || !picksHandles(loop.getBody()))
      break;
    trip();
  }
  repeat(
      loop,
      [&] {
        trip();
        return goesOn();
      },
      breaks);
  arrive(breaks.flows);
}

void Translator::runRangeFor(const CXXForRangeStmt& loop) {
  run(loop.getInit());
  run(loop.getRangeStmt());
  const auto& range = *cast<VarDecl>(loop.getRangeStmt()->getSingleDecl());
  const auto& iterator = *cast<VarDecl>(loop.getBeginStmt()->getSingleDecl());
  const QualType type = range.getType().getNonReferenceType();
  const Value container = addressOf(range);
  const bool isFollowed = shapeOf(type) == Shape::Array || shapeOf(type) == Shape::Vector;
  if (!isFollowed)
    objects_.escape(container);
  const Value first = isFollowed ? objects_.elementsOf(container, type) : Value();
  const Amount length = isFollowed ? lengthAt(container, type) : Amount();
  Target breaks{scopes_.size()};
  const auto trip = [&](const Amount& index) {
    openScope(nullptr);
    const Value element = objects_.advanced(first, index, elementOf(type));
    const Value address = isFollowed ? constantAt(iterator.getType(), element) : Value();
    frame().addresses[&iterator] = address;
    run(loop.getLoopVarStmt());
    runTrip(loop.getBody(), breaks);
    closeScope();
  };
  if (const std::optional<int64_t> count = length.constant();
      count == 0 || (first.object && count && count <= maxElements && hasRoom())) {
    for (int64_t index = 0; index < *count; ++index)
      trip(Amount::of(index));
  } else {
    if (!length.known())
      mayBeSkipped(timeline_.split(), breaks);
    repeat(
        loop,
        [&] {
          trip({});
          return timeline_.split();
        },
        breaks);
  }
  arrive(breaks.flows);
}

void Translator::runReturn(const ReturnStmt& statement) {
  const Expr* value = statement.getRetValue();
  Object* result = frame().result;
  const VarDecl* named = statement.getNRVOCandidate();
  if (value && !result) {
    const Value returned = evaluate(value);
    if (!value->getType()->isVoidType() && (value->isGLValue() || holdsHandles(value->getType())) &&
        shapeOf(value->getType()) != Shape::Handle)
      objects_.escape(returned);
  } else if (value && !(named && named->isNRVOVariable() && !isScalar(named->getType()))) {
    initialise(*result, value);
  }
  at(statement);
  const llvm::SaveAndRestore ending(isEnding_, isEnding_ || frame().function->isMain());
  jumpTo(frame().returns);
}

void Translator::runGoto(const GotoStmt& statement) {
  const LabelStmt* label = statement.getLabel()->getStmt();
  const Body& body = program_.bodyOf(*frame().function);
  Target target{scopes_.size()};
  while (!scopes_[target.scopes - 1].statement || !body.holds(scopes_[target.scopes - 1].statement, label))
    --target.scopes;
  jumpTo(target);
  frame().labels[label].push_back(std::move(target.flows.front()));
}

void Translator::jumpTo(Target& target) {
  unwindTo(target.scopes);
  target.flows.push_back(timeline_.leave());
}

void Translator::arrive(std::vector<Flow>& flows) {
  for (Flow& flow : flows)
    timeline_.join(std::move(flow));
}

} // namespace gpuls::hip
