#include "analysis/fortran/launch/changes.h"

#include "analysis/fortran/flow/masks.h"
#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran::launching {
namespace {

constexpr size_t deepestCall = 6;
constexpr size_t mostCalleesSearched = 200;

enum class Overlap : uint8_t { None, Perhaps, Covers };

Overlap overlapOf(const Place& written, const Place& place) {
  Overlap overlap = written.steps.size() <= place.steps.size() ? Overlap::Covers : Overlap::Perhaps;
  for (const auto [own, other] : llvm::zip(written.steps, place.steps)) {
    if (other.isBound() || (own.kind == other.kind && own != other))
      return Overlap::None;
    if (own.kind != other.kind || own.kind == Step::Kind::VaryingElement)
      overlap = Overlap::Perhaps;
  }
  return overlap;
}

Place withoutTerms(Place place) {
  for (Step& step : place.steps)
    if (step.kind == Step::Kind::VaryingElement)
      step.number = 0;
  return place;
}

/// Whether another name may lead to it. The bounds of an array are no part of its target.
bool isExposed(const Place& place) {
  std::vector<const Symbol*> path{place.root};
  for (const Step& step : place.steps)
    if (step.component)
      path.push_back(step.component);
  if (place.isBound())
    path.pop_back();
  return place.root->has(Attribute::Common) || llvm::any_of(path, [](const Symbol* symbol) {
           return symbol->attributes.hasAny({Attribute::Pointer, Attribute::Target, Attribute::Equivalence,
                                             Attribute::Volatile, Attribute::CrayPointee});
         });
}

bool runsInParallel(const Action& action) { return runsOnlyOnDevice(action.space()) || action.offloaded; }

bool mayReallocate(const Call& call, const Argument& argument) {
  if (argument.dummy)
    return argument.dummy->isAllocatableOrPointer();
  return call.intrinsic ? call.name.name == "move_alloc" : call.resolution != Resolution::Implicit;
}

} // namespace

void Changes::add(const Action& action, const Change& change) {
  if (const auto [entry, isNew] = direct.try_emplace(&action, change); !isNew)
    entry->second = {entry->second.kind == change.kind && change.kind >= Change::Kind::Reading ? change.kind
                                                                                               : Change::Kind::Other};
  for (const Action* holder = &action; holder; holder = holder->parent)
    holders.insert(holder);
  first = std::min(first, action.index);
  last = std::max(last, action.index);
}

const Writes& ChangeFinder::writesOf(const Procedure& procedure) {
  return writes_.try_emplace(procedure.body, code_, procedure).first->second;
}

const Changes& ChangeFinder::ownChanges(const Procedure& procedure, const Place& place) {
  const Key key{procedure.body, withoutTerms(place)};
  if (const auto known = own_.find(key); known != own_.end())
    return known->second;
  Changes changes;
  const Writes& writes = writesOf(procedure);
  if (const auto found = writes.byVariable.find(place.root); found != writes.byVariable.end())
    for (const Write& write : found->second)
      if (const std::optional<Change> change = changeBy(write, key.second))
        changes.add(*write.action, runsInParallel(*write.action) || isMasked(*write.action) ? Change() : *change);
  for (const Action* action : writes.broken) {
    const llvm::StringRef text = procedure.analysis->syntax->source->statements[action->index].text;
    if (text.contains_insensitive(place.root->name.str()))
      changes.add(*action, {});
  }
  return own_[key] = std::move(changes);
}

std::optional<Change> ChangeFinder::changeBy(const Write& write, const Place& place) {
  const Overlap overlap = overlapOf(write.target, place);
  if (overlap == Overlap::None)
    return std::nullopt;
  const size_t matched = write.target.steps.size();
  const bool isOwnBound = place.isBound() && matched + 1 == place.steps.size();
  const auto exact = [&](Change::Kind kind) {
    return overlap == Overlap::Covers ? Change{kind, write.value, matched} : Change();
  };
  switch (write.kind) {
  case Write::Kind::Assignment: {
    const Symbol& array = place.lastSymbol();
    if (!isOwnBound)
      return exact(Change::Kind::Copy);
    if (!array.has(Attribute::Allocatable) || write.value->rank == 0)
      return std::nullopt;
    // Programs copy to a device array, and do not resize it that way.
    const bool resizes = array.memory == Memory::Host && place.steps.back().kind == Step::Kind::Extent;
    return resizes ? exact(Change::Kind::Copy) : Change{Change::Kind::FirstCopy, write.value, matched};
  }
  case Write::Kind::Shaping: return isOwnBound ? exact(Change::Kind::Shaping) : Change();
  case Write::Kind::Pointing: return isOwnBound ? exact(Change::Kind::Copy) : Change();
  case Write::Kind::Argument:
    if (isOwnBound && !mayReallocate(*write.value->call, *write.argument))
      return std::nullopt;
    return changeByCallee(write, place, overlap == Overlap::Covers);
  case Write::Kind::Reading: return place.isBound() ? std::nullopt : std::optional(Change{Change::Kind::Reading});
  case Write::Kind::Other: break;
  }
  return isOwnBound && write.action->kind == StatementKind::Assignment ? std::nullopt : std::optional(Change());
}

std::optional<Change> ChangeFinder::changeByCallee(const Write& write, const Place& place, bool isExact) {
  const Call& call = *write.value->call;
  const std::optional<Procedure> callee = code_.calleeOf(call);
  if (!callee) {
    const Symbol* dummy = write.argument->dummy;
    const bool defines = call.intrinsic || (dummy && dummy->has(Attribute::IntentOut));
    return Change{place.isBound() || code_.mayRunUnseenCode(call) ? Change::Kind::Other
                  : defines                                       ? Change::Kind::Reading
                                                                  : Change::Kind::Lending};
  }
  const size_t position = positionOf(call, *write.argument);
  const Symbol* dummy = position < dummiesOf(*callee).size() ? dummiesOf(*callee)[position] : nullptr;
  if (!dummy || entered_.size() >= deepestCall || llvm::is_contained(entered_, callee->body))
    return Change();
  isExact &= dummy->rank == write.argument->actual->unwrapped().rank;
  const size_t matched = write.target.steps.size();
  const Place inner{dummy, isExact ? Steps(place.steps.begin() + static_cast<ptrdiff_t>(matched), place.steps.end())
                                   : Steps()};
  entered_.push_back(callee->body);
  bool changes = false;
  for (const Body& body : callee->analysis->bodies)
    changes |=
        body.scope->isWithin(*callee->body->scope) && !ownChanges({callee->analysis, &body}, inner).direct.empty();
  entered_.pop_back();
  if (!changes)
    return std::nullopt;
  const bool canFollow = isExact && !runsOnlyOnDevice(callee->body->scope->space);
  return canFollow ? Change{Change::Kind::Call, write.value, matched, *callee, dummy} : Change();
}

const Changes& ChangeFinder::changes(const Procedure& procedure, const Place& place) {
  const Setting& setting = settingOf(place);
  const bool isLocal = &place.root->owner->enclosingUnit() == procedure.body->scope;
  const bool isOwnAlone = isLocal && setting.setters.size() == 1 && setting.setters.front().body == procedure.body;
  if (setting.kind < Setting::Kind::Often || isOwnAlone)
    return ownChanges(procedure, place);
  const auto [entry, isNew] = all_.try_emplace({procedure.body, withoutTerms(place)});
  if (!isNew)
    return entry->second;
  Changes& changes = entry->second = ownChanges(procedure, place);
  for (const auto& [action, value] : writesOf(procedure).calls) {
    const bool isUnknown = setting.kind == Setting::Kind::Unknown;
    const std::optional<Procedure> callee = isUnknown ? std::nullopt : code_.calleeOf(*value->call);
    if (callee && (!isLocal || callee->body->scope->isInternalProcedure()) && mayLeadTo(*callee, setting.setters))
      changes.add(*action, runsInParallel(*action) ? Change() : Change{Change::Kind::Call, value, 0, *callee});
    else if (!callee && (isUnknown || !isLocal) && code_.mayRunUnseenCode(*value->call))
      changes.add(*action, {});
  }
  if (setting.kind == Setting::Kind::Unknown && !isHostOnly(place.root->memory) && !place.isBound())
    for (const Action* action : procedure.body->all)
      if (isLaunch(*action))
        changes.add(*action, {});
  if (isExposed(place))
    addAliases(procedure, place, changes);
  return changes;
}

/// Writes under other names: to the same component, or through a pointer to a scalar.
void ChangeFinder::addAliases(const Procedure& procedure, const Place& place, Changes& changes) {
  const Symbol& own = place.lastSymbol();
  for (const auto& [root, writes] : writesOf(procedure).byVariable)
    for (const Write& write : writes) {
      const Symbol& other = write.target.lastSymbol();
      const bool mayOverlay = !place.isBound() && other.type == own.type && isExposed(write.target);
      const bool mayHold =
          other.type.derived && own.isComponent() && isExposed(write.target) && write.kind != Write::Kind::Pointing;
      if (root != place.root && (mayOverlay || mayHold || (&other == &own && !place.isBound())))
        changes.add(*write.action, {});
    }
}

std::optional<std::vector<ComponentChange>> ChangeFinder::changesOfComponent(const Symbol& component,
                                                                             llvm::ArrayRef<Step> steps) {
  const std::optional<std::vector<Procedure>> users = code_.usersOf(component);
  if (!users)
    return std::nullopt;
  std::vector<ComponentChange> found;
  for (const Procedure& user : *users)
    for (const std::vector<Write>& writes : llvm::make_second_range(writesOf(user).byVariable))
      for (const Write& write : writes) {
        const bool namesIt = !write.target.steps.empty() && write.target.steps.back().component == &component;
        const std::optional<Change> change = namesIt ? changeBy(write, write.target.with(steps)) : std::nullopt;
        if (change && change->kind != Change::Kind::Lending && change->kind != Change::Kind::FirstCopy)
          found.push_back({user, &write, change->kind});
      }
  return found;
}

bool ChangeFinder::mayLeadTo(const Procedure& procedure, llvm::ArrayRef<Procedure> targets) {
  std::vector<Procedure> pending{procedure};
  llvm::DenseSet<const Body*> seen{procedure.body};
  while (!pending.empty()) {
    const Procedure next = pending.back();
    pending.pop_back();
    if (seen.size() > mostCalleesSearched || std::ranges::count(targets, next.body, &Procedure::body) != 0)
      return true;
    for (const Value* value : llvm::make_second_range(writesOf(next).calls)) {
      const std::optional<Procedure> callee = code_.calleeOf(*value->call);
      if (!callee && code_.mayRunUnseenCode(*value->call))
        return true;
      if (callee && seen.insert(callee->body).second)
        pending.push_back(*callee);
    }
  }
  return false;
}

const Setting& ChangeFinder::settingOf(const Place& place) {
  const Place key = withoutTerms(place);
  const auto known = settings_.find(key);
  return known != settings_.end() ? known->second : settings_.emplace(key, findSetting(key)).first->second;
}

bool ChangeFinder::callsMeanwhile(const Procedure& procedure, const Changes& changes) {
  return llvm::any_of(llvm::make_first_range(writesOf(procedure).calls), [&](const Action* call) {
    bool sharesLoop = false;
    for (const Action* outer = call->parent; outer; outer = outer->parent)
      sharesLoop |= isDoLoop(outer->kind) && changes.holders.contains(outer);
    return sharesLoop || (changes.first < call->index && call->index < changes.last);
  });
}

Setting ChangeFinder::findSetting(const Place& place) {
  const std::optional<std::vector<Procedure>> users = isExposed(place) ? std::nullopt : code_.usersOf(*place.root);
  if (!users)
    return {};
  const Scope& owner = place.root->owner->enclosingUnit();
  Setting setting;
  bool isRead = false;
  bool isComputed = false;
  for (const Procedure& user : *users) {
    bool sets = false;
    bool lends = false;
    for (const Change& change : llvm::make_second_range(ownChanges(user, place).direct)) {
      const bool isDefault = change.kind == Change::Kind::Copy && change.value->constant.index() != 0;
      lends |= change.kind == Change::Kind::Lending;
      sets |= change.kind != Change::Kind::Lending && change.kind != Change::Kind::FirstCopy;
      isRead |= change.kind == Change::Kind::Reading;
      isComputed |= !isDefault && change.kind != Change::Kind::Reading && change.kind != Change::Kind::Lending;
    }
    setting.isLent |= lends && !sets;
    if (sets)
      setting.setters.push_back(user);
  }
  const bool isOwn = setting.setters.size() == 1 && setting.setters.front().body->scope == &owner && !owner.isModule();
  const auto isSetIn = [&](auto test) {
    return llvm::any_of(setting.setters, [&](const Procedure& setter) { return test(*setter.body->scope); });
  };
  // A module itself sets only what its namelists hold.
  const bool isInput =
      isRead && !isComputed && !isOwn && (setting.setters.size() > 1 || isSetIn(std::mem_fn(&Scope::isModule)));
  const bool isDeviceResult =
      owner.isModule() && isSetIn([](const Scope& scope) { return runsOnlyOnDevice(scope.space); });
  if (setting.setters.empty())
    setting.kind = setting.isLent && owner.isModule() ? Setting::Kind::FromOutside : Setting::Kind::Never;
  else if (isInput || isDeviceResult)
    setting.kind = Setting::Kind::FromOutside;
  else if (setting.setters.size() == 1 && !isOwn &&
           !callsMeanwhile(setting.setters.front(), ownChanges(setting.setters.front(), place)))
    setting.kind = Setting::Kind::Once;
  else
    setting.kind = Setting::Kind::Often;
  return setting;
}

} // namespace gpuls::fortran::launching
