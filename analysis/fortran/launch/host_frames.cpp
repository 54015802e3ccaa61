// The part of HostValues that knows which calls lead to the launch, and which tests.
#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/launch/host_values.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran::launching {
namespace {

using Kind = StatementKind;

constexpr size_t mostFrames = 64;

/// Its name says that it ends the program, or that the values are not meant to occur.
bool reportsError(const Action& action) {
  const bool isCall = action.kind == Kind::Call && !action.operands.empty();
  const llvm::StringRef name = isCall ? action.operands.front()->name.str() : "";
  return llvm::any_of(std::array{"abort", "exit", "error", "stop", "fatal"},
                      [&](const char* word) { return name.contains(word); });
}

} // namespace

llvm::ArrayRef<const Action*> siblingsIn(const Action* parent, const Frame& frame) {
  return parent ? parent->children : frame.procedure.body->actions;
}

bool leaves(const Action& action) {
  return llvm::is_contained({Kind::Return, Kind::Stop, Kind::Exit, Kind::Cycle, Kind::GoTo}, action.kind);
}

HostValues::HostValues(HostCode& code, ChangeFinder& changes, const Procedure& procedure, const Action* launch,
                       size_t variant)
    : code_(code), changes_(changes), launch_{&frameOf(procedure), launch}, variant_(variant) {
  launch_.frame->leadsToLaunch = true;
  launch_.frame->isCallerSettled = launch == nullptr;
}

Frame& HostValues::frameOf(const Procedure& procedure) {
  Frame*& frame = usualFrames_[procedure.body];
  if (!frame)
    frame = &frames_.emplace_back(procedure);
  return *frame;
}

/// Any caller of a procedure on the way to the launch is a real one. Of another procedure, only the one caller is.
Frame* HostValues::callerOf(Frame& frame) {
  if (std::exchange(frame.isCallerSettled, true) || frames_.size() > mostFrames)
    return frame.caller;
  const HostCode::Calls& calls = code_.callsOf(frame.procedure);
  if (calls.sites.empty() || (!frame.leadsToLaunch && (calls.sites.size() > 1 || !calls.isComplete)))
    return nullptr;
  size_t chosen = 0;
  if (calls.sites.size() > 1 && variant_) {
    chosen = std::min(*std::exchange(variant_, std::nullopt), calls.sites.size() - 1);
    hasFurtherVariant_ = chosen + 1 < calls.sites.size();
  }
  const CallSite& site = calls.sites[chosen];
  Frame& caller = frameOf(site.caller);
  for (Frame* outer = &caller; outer; outer = outer->caller)
    if (outer == &frame)
      return nullptr;
  for (Frame* outer = &caller; outer; outer = outer->caller)
    outer->leadsToLaunch |= frame.leadsToLaunch;
  frame.action = site.action;
  frame.call = site.call;
  return frame.caller = &caller;
}

Frame& HostValues::frameCalledAt(Point point, const Value& call, const Procedure& callee) {
  Frame*& frame = calledFrames_[{point.frame, &call}];
  if (frame)
    return *frame;
  if (Frame& usual = frameOf(callee); callerOf(usual) == point.frame && usual.call == &call)
    return *(frame = &usual);
  return *(frame = &frames_.emplace_back(callee, point.frame, point.action, &call, true));
}

std::optional<std::pair<const Value*, Point>> HostValues::actualOf(const Symbol& dummy, Frame& frame) {
  const SymbolList dummies = dummiesOf(frame.procedure);
  const auto* found = llvm::find(dummies, &dummy);
  if (found == dummies.end() || !callerOf(frame))
    return std::nullopt;
  return std::pair(actualAt(*frame.call->call, found - dummies.begin()), Point{frame.caller, frame.action});
}

std::optional<Point> HostValues::declarationPoint(const Symbol& symbol, Point point) {
  const Scope& owner = *symbol.owner;
  if (owner.kind >= ScopeKind::Block) {
    for (const Action* inner = point.action; inner && inner->parent; inner = inner->parent)
      if (inner->scope == &owner && inner->parent->scope != &owner)
        return Point{point.frame, inner->parent};
    return std::nullopt;
  }
  if (owner.kind != ScopeKind::Procedure || llvm::is_contained(dummiesOf(point.frame->procedure), &symbol) ||
      &owner == point.frame->procedure.body->scope)
    return Point{point.frame};
  for (Frame* frame = point.frame; frame; frame = frame->caller)
    if (frame->procedure.body->scope == &owner)
      return Point{frame};
  const std::optional<Procedure> host = code_.ownerOf(symbol);
  return host ? std::optional(Point{&frameOf(*host)}) : std::nullopt;
}

void HostValues::noteRestricted(const Value& test, Point point, bool isFollowed) {
  walk(test, [&](const Value& part) {
    if (!part.call || isOneOf(part.name, {"min", "max", "abs", "size", "lbound", "ubound", "present"}))
      return true;
    const bool isTerm = isFollowed && part.type.is(TypeCategory::Integer) &&
                        arithmetic_.terms().nodes[valueOf(part, point)].hasOperands();
    for (const Value* operand : isTerm ? ValueList() : part.operands)
      if (operand && operand->unwrapped().type.is(TypeCategory::Integer) && operand->unwrapped().rank == 0) {
        const Term term = valueOf(operand->unwrapped(), point);
        restricted_.insert_range(arithmetic_.terms().inputsOf(term));
      }
    return true;
  });
}

Term HostValues::testOf(const Action& branch, Frame& frame) {
  if (const auto known = tests_.find({&frame, &branch}); known != tests_.end())
    return known->second;
  Arithmetic& math = arithmetic_;
  const Value* selector =
      branch.kind == Kind::Case && !branch.parent->operands.empty() ? branch.parent->operands[0] : nullptr;
  Term test = math.constant(0);
  if (branch.kind == Kind::Else) {
    test = math.constant(1);
  } else if (branch.kind != Kind::Case && branch.kind != Kind::TypeGuard && branch.kind != Kind::RankCase &&
             !branch.operands.empty() && branch.operands.front()->type.is(TypeCategory::Logical)) {
    test = valueOf(*branch.operands.front(), {&frame, &branch});
    noteRestricted(*branch.operands.front(), {&frame, &branch}, /*isFollowed=*/true);
  } else if (selector && selector->type.is(TypeCategory::Integer) && !branch.operands.empty()) {
    const Point point{&frame, branch.parent};
    const Term chosen = valueOf(*selector, point);
    for (const Value* item : branch.operands) {
      const bool isRange = item->kind == ValueKind::Range;
      Term fits = isRange ? math.constant(1) : math.apply(runs::Operator::Equal, chosen, valueOf(*item, point));
      if (isRange && item->operands[0])
        fits = math.lessOrEqual(valueOf(*item->operands[0], point), chosen);
      if (isRange && item->operands[1])
        fits = math.both(fits, math.lessOrEqual(chosen, valueOf(*item->operands[1], point)));
      test = math.either(test, fits);
    }
  } else {
    test = math.unknownTruth();
  }
  return tests_[{&frame, &branch}] = test;
}

std::vector<Term> HostValues::conditions() {
  std::vector<Term> conditions;
  for (Point point = launch_; point.frame; point = {point.frame->caller, point.frame->action})
    addConditions(point, conditions);
  // What sets the sizes often checks them too. Its tests may add frames, whose own are left out.
  for (size_t index = 0, count = frames_.size(); index < count; ++index)
    if (Frame& frame = frames_[index]; !frame.leadsToLaunch)
      for (const Action* action : frame.procedure.body->actions)
        addGuard({&frame, action}, /*mustStop=*/true, conditions);
  llvm::append_range(conditions, ranges_);
  return conditions;
}

void HostValues::addConditions(Point point, std::vector<Term>& conditions) {
  Frame& frame = *point.frame;
  const Writes& writes = changes_.writesOf(frame.procedure);
  for (const Action* inner = point.action; inner; inner = inner->parent) {
    const Action* parent = inner->parent;
    const Actions siblings = siblingsIn(parent, frame);
    const Action* branch = parent && (parent->kind == Kind::If || parent->kind == Kind::IfThen) ? parent : nullptr;
    std::vector<const Action*> guards;
    for (const Action* sibling : siblings.take_until([&](const Action* each) { return each == inner; })) {
      if (startsBranch(*sibling) || writes.landings.contains(sibling))
        guards.clear();
      guards.push_back(sibling);
      if (startsBranch(*sibling) && branch && parent->kind == Kind::IfThen)
        conditions.push_back(arithmetic_.negated(testOf(*branch, frame)));
      if (startsBranch(*sibling))
        branch = sibling;
    }
    if (branch)
      conditions.push_back(testOf(*branch, frame));
    if (parent && parent->kind == Kind::DoWhile && !parent->operands.empty())
      conditions.push_back(valueOf(*parent->operands.front(), {&frame, siblings.front()}));
    for (const Action* guard : writes.landings.contains(inner) ? Actions() : Actions(guards))
      addGuard({&frame, guard}, /*mustStop=*/false, conditions);
  }
}

void HostValues::addGuard(Point guard, bool mustStop, std::vector<Term>& conditions) {
  const Action& construct = *guard.action;
  // It may be an assertion of either sense.
  if (construct.kind == Kind::Call && !construct.operands.empty() && construct.operands.front()->call)
    for (const Argument& argument : construct.operands.front()->call->arguments)
      if (argument.actual->unwrapped().type.is(TypeCategory::Logical))
        noteRestricted(argument.actual->unwrapped(), guard, /*isFollowed=*/false);
  if (construct.kind != Kind::If && construct.kind != Kind::IfThen)
    return;
  Term isReached = arithmetic_.constant(1);
  const Action* branch = &construct;
  std::vector<const Action*> passed;
  for (const Action* child : construct.children) {
    if (startsBranch(*child))
      passed.push_back(std::exchange(branch, child));
    if (!(mustStop ? child->kind == Kind::Stop : leaves(*child)) && !reportsError(*child))
      continue;
    for (const Action* earlier : std::exchange(passed, {}))
      isReached = arithmetic_.both(isReached, arithmetic_.negated(testOf(*earlier, *guard.frame)));
    conditions.push_back(arithmetic_.negated(arithmetic_.both(isReached, testOf(*branch, *guard.frame))));
  }
}

} // namespace gpuls::fortran::launching
