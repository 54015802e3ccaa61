// The part of HostValues that walks back through statements.
#include "analysis/fortran/launch/host_values.h"

#include "analysis/fortran/flow/body_graph.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran::launching {
namespace {

using Kind = StatementKind;

constexpr unsigned deepestWalk = 160;
constexpr size_t mostTerms = 3000;

/// As the user would write it. Empty for what has a varying subscript.
std::string nameOf(const Place& place) {
  std::string name = place.root->spelling.str();
  const Symbol* last = place.root;
  for (const Step& step : place.steps) {
    if (step.component)
      name += "%" + (last = step.component)->spelling.str();
    else if (step.kind == Step::Kind::Element && last->rank == 1 && declaredLowerBound(*last, 0) == 1)
      name += "(" + std::to_string(step.number + 1) + ")";
    else if (step.kind == Step::Kind::Extent)
      name.insert(0, "size(").append(last->rank > 1 ? ", " + std::to_string(step.number + 1) : "").append(")");
    else
      return "";
  }
  return name;
}

bool holdsLanding(const Action& action, const Writes& writes) {
  return writes.landings.contains(&action) ||
         llvm::any_of(action.children, [&](const Action* child) { return holdsLanding(*child, writes); });
}

/// Whether the place may be another there, by the jump that leads to it.
bool joinsPaths(const Action& action, const Writes& writes, const Changes& changes) {
  return changes.last >= writes.firstJump && holdsLanding(action, writes);
}

size_t positionAmongSiblings(Point point) {
  const llvm::ArrayRef<const Action*> siblings = siblingsIn(point.action->parent, *point.frame);
  return llvm::find(siblings, point.action) - siblings.begin();
}

} // namespace

bool HostValues::isSpent() const { return depth_ > deepestWalk || arithmetic_.terms().nodes.size() > mostTerms; }

Term HostValues::newInput(const Place& place) {
  // Most arrays start at 1, as this does for the number that is tried first.
  if (place.isBound() && place.steps.back().kind == Step::Kind::Lower)
    return arithmetic_.subtract(arithmetic_.constant(1),
                                arithmetic_.divide(arithmetic_.input(""), arithmetic_.constant(128)));
  return !place.isBound() && place.lastSymbol().type.is(TypeCategory::Logical) ? arithmetic_.unknownTruth()
                                                                               : arithmetic_.input(nameOf(place));
}

Term HostValues::inputAt(Point point, Moment moment, const Place& place) {
  const auto [entry, isNew] = inputs_.try_emplace({point.frame, point.action, moment, place});
  if (isNew)
    entry->second = newInput(place);
  return entry->second;
}

HostValues::Held HostValues::remember(Point point, Moment moment, const Place& place, llvm::function_ref<Held()> work) {
  const std::tuple key(point.frame, point.action, moment, place);
  if (const auto known = places_.find(key); known != places_.end())
    return known->second;
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  const Held held = isSpent() ? inputAt(point, moment, place) : work();
  // Where the work has come round to the same question, that has been answered first.
  return places_.try_emplace(key, held).first->second;
}

Term HostValues::valueOf(const Place& place, Point point) {
  const Held term = held(place, point);
  return term ? *term : inputAt({point.frame}, Moment::After, place);
}

HostValues::Held HostValues::held(const Place& place, Point point) {
  const Symbol& root = *place.root;
  if (root.kind == SymbolKind::Associate) {
    const std::optional<Point> start = declarationPoint(root, point);
    if (!start)
      return std::nullopt;
    const std::optional<Place> selector = placeOf(*root.value, *start);
    if (selector)
      return held(selector->with(place.steps), point);
    // The elements of a section may have changed since.
    const bool isFixed = !root.value->isVariable() || (place.isBound() && place.steps.size() == 1);
    return isFixed ? partOf(*root.value, place.steps, *start) : inputAt(point, Moment::Before, place);
  }
  if (place.isBound() && !place.lastSymbol().isAllocatableOrPointer())
    return declaredBound(place, point);
  if (root.kind == SymbolKind::Constant)
    return root.value ? project(*root.value, place.steps, {point.frame}) : std::nullopt;
  if (root.doubtful || root.owner->open)
    return inputAt(point, Moment::Before, place);
  if (changes_.settingOf(place).kind == Setting::Kind::FromOutside)
    return inputAt({nullptr}, Moment::Before, place);
  const Held walked = before(point, place);
  const bool isOpenBound = place.isBound() && llvm::any_of(inputs_, [&](const auto& input) {
                             return input.second == walked && std::get<Place>(input.first).isBound();
                           });
  const Held kept = isOpenBound ? keptBound(place, point) : std::nullopt;
  return kept ? kept : walked;
}

HostValues::Held HostValues::declaredBound(const Place& place, Point point) {
  const Symbol& array = place.lastSymbol();
  const Step& step = place.steps.back();
  const std::optional<Point> start = array.isComponent() ? Point{point.frame} : declarationPoint(array, point);
  if (!start || step.number >= std::ssize(array.bounds))
    return std::nullopt;
  const Bounds& bounds = array.bounds[step.number];
  const Term lower = bounds.lower ? valueOf(*bounds.lower, *start) : arithmetic_.constant(1);
  if (step.kind == Step::Kind::Lower)
    return lower;
  if (bounds.upper && bounds.upper->kind != ValueKind::Star)
    return arithmetic_.extent(lower, valueOf(*bounds.upper, *start));
  const auto actual = array.shape == Shape::AssumedShape ? actualOf(array, *start->frame) : std::nullopt;
  if (actual && actual->first && actual->first->rank == array.rank)
    return partOf(*actual->first, step, actual->second);
  return inputAt(*start, Moment::Before, place);
}

HostValues::Held HostValues::before(Point point, const Place& place) {
  const Changes& changes = changes_.changes(point.frame->procedure, place);
  if (!point.action || changes.direct.empty())
    return onEntry(*point.frame, place);
  if (changes.last >= changes_.writesOf(point.frame->procedure).firstJump &&
      changes_.writesOf(point.frame->procedure).landings.contains(point.action))
    return inputAt(point, Moment::Before, place);
  const size_t position = startsBranch(*point.action) ? 0 : positionAmongSiblings(point);
  return walkBack(*point.frame, point.action->parent, position, place);
}

/// From just ahead of the child with that position, within its branch.
HostValues::Held HostValues::walkBack(Frame& frame, const Action* parent, size_t position, const Place& place) {
  const Changes& changes = changes_.changes(frame.procedure, place);
  const Writes& writes = changes_.writesOf(frame.procedure);
  for (const Action* sibling : llvm::reverse(siblingsIn(parent, frame).take_front(position))) {
    if (startsBranch(*sibling) && !changes.direct.contains(sibling))
      break;
    if (changes.holders.contains(sibling) || joinsPaths(*sibling, writes, changes))
      return after({&frame, sibling}, place);
  }
  if (!parent)
    return onEntry(frame, place);
  const Point outer{&frame, parent};
  if (parent->kind == Kind::Do && place.steps.empty() && parent->operands.size() >= 3 &&
      parent->operands.front()->symbol && code_.canonical(*parent->operands.front()->symbol) == place.root)
    return remember(outer, Moment::EachTrip, place, [&] { return loopVariable(outer, place); });
  if (isDoLoop(parent->kind) ? changes.holders.contains(parent) : changes.direct.contains(parent))
    return inputAt(outer, Moment::EachTrip, place);
  return before(outer, place);
}

Term HostValues::loopVariable(Point loop, const Place& place) {
  const ValueList operands = loop.action->operands;
  const Term first = valueOf(*operands[1], loop);
  const Term last = valueOf(*operands[2], loop);
  const Term step = operands.size() > 3 ? valueOf(*operands[3], loop) : arithmetic_.constant(1);
  if (first == last)
    return first;
  const Term variable = newInput(place);
  const std::optional<int64_t> stride = arithmetic_.constantOf(step);
  const bool descends =
      stride ? *stride < 0 : operands[3]->op == Operator::Subtract && operands[3]->operands.size() == 1;
  ranges_.push_back(arithmetic_.lessOrEqual(descends ? last : first, variable));
  ranges_.push_back(arithmetic_.lessOrEqual(variable, descends ? first : last));
  if (stride != 1 && stride != -1)
    ranges_.push_back(arithmetic_.negated(
        arithmetic_.apply(runs::Operator::NotEqual,
                          arithmetic_.apply(runs::Operator::Remainder, arithmetic_.subtract(variable, first), step),
                          arithmetic_.constant(0))));
  return variable;
}

HostValues::Held HostValues::after(Point point, const Place& place) {
  return remember(point, Moment::After, place, [&]() -> Held {
    const Action& action = *point.action;
    const Changes& changes = changes_.changes(point.frame->procedure, place);
    const auto direct = changes.direct.find(&action);
    if (direct != changes.direct.end() && action.children.empty())
      return afterChange(point, direct->second, place);
    if (direct != changes.direct.end() || joinsPaths(action, changes_.writesOf(point.frame->procedure), changes))
      return inputAt(point, Moment::After, place);
    switch (action.kind) {
    case Kind::If:
    case Kind::IfThen:
    case Kind::SelectCase:
    case Kind::SelectType: return afterBranches(point, place);
    case Kind::Block:
    case Kind::Associate: return walkBack(*point.frame, &action, action.children.size(), place);
    default: break;
    }
    const bool onlyCopies = llvm::all_of(changes.direct, [&](const auto& entry) {
      const bool isInside = entry.first->index >= action.index &&
                            entry.first->index < point.frame->procedure.analysis->syntax->nesting.next[action.index];
      return !isInside || entry.second.kind == Change::Kind::FirstCopy;
    });
    const Held earlier = onlyCopies ? before(point, place) : std::nullopt;
    return earlier ? earlier : inputAt(point, Moment::After, place);
  });
}

HostValues::Held HostValues::afterChange(Point point, const Change& change, const Place& place) {
  const llvm::ArrayRef<Step> rest = llvm::ArrayRef(place.steps).drop_front(change.matched);
  Held term;
  switch (change.kind) {
  case Change::Kind::FirstCopy:
    if (const Held earlier = before(point, place))
      return earlier;
    [[fallthrough]];
  case Change::Kind::Copy: term = project(*change.value, rest, point); break;
  case Change::Kind::Shaping: term = shapedBound(*change.value, place.steps.back(), point); break;
  case Change::Kind::Call:
    term = onExit(frameCalledAt(point, *change.value, change.callee),
                  change.dummy ? Place{change.dummy, rest.vec()} : place);
    break;
  default: break;
  }
  return term ? term : inputAt(point, Moment::After, place);
}

HostValues::Held HostValues::afterBranches(Point point, const Place& place) {
  const Action& construct = *point.action;
  const bool isIf = construct.kind == Kind::If || construct.kind == Kind::IfThen;
  std::vector<std::pair<const Action*, size_t>> branches;
  if (isIf)
    branches.emplace_back(&construct, 0);
  for (const auto [position, child] : llvm::enumerate(construct.children)) {
    if (startsBranch(*child))
      branches.emplace_back(child, position + 1);
    else if (!branches.empty() && child->kind != Kind::End)
      branches.back().second = position + 1;
  }
  const auto atEnd = [&](size_t end) {
    return end > 0 && leaves(*construct.children[end - 1]) ? std::nullopt
                                                           : walkBack(*point.frame, &construct, end, place);
  };
  const auto fallback = llvm::find_if(branches, [](const auto& branch) {
    return branch.first->kind == Kind::Else || (branch.first->kind == Kind::Case && branch.first->operands.empty());
  });
  Held term = fallback != branches.end() ? atEnd(fallback->second) : before(point, place);
  for (const auto& [branch, end] : llvm::reverse(branches)) {
    const Held own = fallback != branches.end() && branch == fallback->first ? std::nullopt : atEnd(end);
    if (own && own != term)
      term = term ? arithmetic_.choose(testOf(*branch, *point.frame), *own, *term) : own;
  }
  return term;
}

HostValues::Held HostValues::onExit(Frame& frame, const Place& place) {
  const Body& body = *frame.procedure.body;
  const Changes& changes = changes_.changes(frame.procedure, place);
  const bool returnsEarly = llvm::any_of(body.all, [&](const Action* action) {
    if (action->kind != Kind::Return || action->index < changes.first)
      return false;
    const Action* outermost = action;
    while (outermost->parent)
      outermost = outermost->parent;
    return outermost->index <= changes.last;
  });
  if (returnsEarly)
    return inputAt({&frame}, Moment::EachTrip, place);
  return walkBack(frame, nullptr, body.actions.size(), place);
}

HostValues::Held HostValues::onEntry(Frame& frame, const Place& place) {
  return remember({&frame}, Moment::Before, place, [&]() -> Held {
    const Symbol& root = *place.root;
    const Scope& scope = *frame.procedure.body->scope;
    const auto input = [&] { return inputAt({&frame}, Moment::Before, place); };
    const auto initial = [&]() -> Held {
      const Held term = root.value && !place.isBound() ? project(*root.value, place.steps, {&frame}) : std::nullopt;
      return term || place.isBound() ? term : inputAt({nullptr}, Moment::Before, place);
    };
    if (llvm::is_contained(dummiesOf(frame.procedure), &root)) {
      const auto actual = actualOf(root, frame);
      const bool fits = actual && actual->first && actual->first->rank == root.rank &&
                        actual->first->type.category == root.type.category;
      return fits ? project(*actual->first, place.steps, actual->second) : input();
    }
    const Setting& setting = changes_.settingOf(place);
    const bool isOwn = &root.owner->enclosingUnit() == &scope;
    if (setting.kind == Setting::Kind::Never && (isOwn || root.owner->isModule()))
      return setting.isLent                              ? input()
             : root.owner->isModule() && place.isBound() ? inputAt({nullptr}, Moment::Before, place)
                                                         : initial();
    if (setting.kind == Setting::Kind::Once && setting.setters.front().body != frame.procedure.body) {
      const Held left = onExit(frameOf(setting.setters.front()), place);
      // The launch may come before the setter is called, and a library may set what it is lent.
      const bool hasDefault = root.value && root.value->integer() != 0 && !place.isBound();
      const bool isSure = left && !hasDefault && !(setting.isLent && arithmetic_.constantOf(*left));
      return isSure ? left : inputAt({nullptr}, Moment::Before, place);
    }
    if (scope.kind == ScopeKind::Program)
      return setting.kind == Setting::Kind::Unknown && !isOwn ? input() : initial();
    if (isOwn || setting.kind == Setting::Kind::Once)
      return place.isBound() ? std::nullopt : Held(input());
    if (callerOf(frame))
      return before({frame.caller, frame.action}, place);
    if (setting.setters.size() == 1 && !changes_.mayLeadTo(setting.setters.front(), frame.procedure))
      return onExit(frameOf(setting.setters.front()), place);
    const std::optional<Point> host =
        setting.kind == Setting::Kind::Never ? declarationPoint(root, {&frame}) : std::nullopt;
    return host && host->frame != &frame ? onEntry(*host->frame, place) : input();
  });
}

} // namespace gpuls::fortran::launching
