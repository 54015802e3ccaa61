#include "analysis/fortran/host/directive_events.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/directives/used_variables.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/device_accesses.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

using host::Stream;
using MapKind = host::Map::Kind;

/// The number that stands for the queue of a bare `async`.
constexpr int64_t defaultQueue = -1;

bool concernsDevice(const Region& region) { return region.isOpenAcc() || region.form().name.contains("target"); }

/// The threads of a team take both ways through a test, as in `if (me == 0) count = n`.
void escapeWhatSomeThreadsWrite(ProcedureBuilder& builder, const Region& team) {
  for (const Action* action : team.actions)
    if (action->parent && team.encloses(action->parent->index) && !isDoLoop(action->parent->kind))
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) {
        if (const host::PlaceId place = builder.placeOf(variable); place != host::noPlace && !isOnGpu(variable))
          builder.add(host::Escape{place}, builder.locateStatement());
      });
}

/// Each device has data of its own, so a body that turns from one to another is not followed.
bool switchesDevices(const ParsedFile& file, const Body& body, StatementIndex firstUse) {
  for (StatementIndex index = firstUse; index < body.scope->end; ++index)
    if (const llvm::StringRef text = file.source->statements[index].text; text.contains('_'))
      for (const llvm::StringRef word :
           {"set_device", "set_default_device", "device_num(", "set_default_async", "default_async("})
        if (containsInAnyCase(text, word))
          return true;
  return false;
}

/// A test of a flag in an array of one element, which the device sets, is the usual way to ask whether host and device
/// share memory. Such code means to see stale data.
bool probesForSharedMemory(const Body& body) {
  llvm::DenseSet<const Symbol*> flags;
  for (const Action* action : body.all) {
    if (action->offloaded && action->kind == StatementKind::Assignment && action->operands[1]->constant.index() != 0) {
      const Symbol* target = action->operands[0]->root().symbol;
      if (target && target->rank == 1 && !target->isAllocatableOrPointer() && byteSize(*target) == target->type.kind)
        flags.insert(target);
    } else if (!action->offloaded && (action->kind == StatementKind::If || action->kind == StatementKind::IfThen) &&
               contains(*action->operands[0],
                        [&](const Value& part) { return part.symbol && flags.contains(part.symbol); })) {
      return true;
    }
  }
  return false;
}

/// Programs that have both put them side by side, and switch on one.
std::optional<Dialect> dialectToFollow(const FileRegions& regions, const Body& body) {
  const FileSettings& settings = regions.analysis().settings;
  std::optional<Dialect> chosen;
  StatementIndex firstUse = noStatement;
  for (const Region* region : regions.of(body)) {
    const Switch state = switchOf(region->dialect(), settings);
    if (state == Switch::Off || !concernsDevice(*region))
      continue;
    if (region->inDoubt() || (state == Switch::On && chosen && chosen != region->dialect()))
      return std::nullopt;
    if (!chosen || region->isOpenAcc())
      chosen = region->dialect();
    const Action* outermost = region->construct;
    while (outermost && outermost->parent)
      outermost = outermost->parent;
    if (!region->form().hasAny({"set", "init", "routine", "declare", "declare target"}))
      firstUse = std::min(firstUse, outermost ? outermost->index : region->index);
  }
  return !chosen || switchesDevices(*regions.analysis().syntax, body, firstUse) || probesForSharedMemory(body)
             ? std::nullopt
             : chosen;
}

/// A launch only reads and writes.
bool isPlainLaunch(const Region& compute) {
  return !isConditional(compute) && llvm::none_of(compute.actions, [](const Action* action) {
    using Kind = StatementKind;
    const bool setsPointer =
        action->kind == Kind::Call && !action->operands.empty() && action->operands[0]->name == "c_f_pointer";
    return action->cufLoop || setsPointer ||
           llvm::is_contained({Kind::PointerAssignment, Kind::Nullify, Kind::Allocate, Kind::Deallocate}, action->kind);
  });
}

} // namespace

DirectiveEvents::DirectiveEvents(ProcedureBuilder& builder, const FileRegions& regions)
    : builder_(builder), regions_(regions),
      dialect_(builder.following() == Following::All ? dialectToFollow(regions, builder.body()) : std::nullopt),
      clauses_(builder) {
  for (const Region* region : dialect_ ? regions.of(builder.body()) : std::vector<const Region*>())
    if (region->dialect() == dialect_ && region->form().computes() && isPlainLaunch(*region))
      launches_.insert(region);
}

bool DirectiveEvents::isResident(const Symbol& variable) const {
  if (!dialect_ || !variable.offloaded || variable.rank == 0 || variable.isDummy || variable.has(Attribute::Pointer))
    return false;
  const DeclaredByDirective declared = directiveOn(variable, *dialect_, *builder_.body().scope, builder_.analysis());
  if (!declared.isOnDevice() || declared.uncertain)
    return false;
  return dialect_ == Dialect::OpenAcc ? declared.clause == "create" || declared.clause == "copyin"
                                      : declared.clause != "link" && !variable.has(Attribute::Allocatable);
}

void DirectiveEvents::atEntry() {
  llvm::DenseSet<const Symbol*> seen;
  for (const Region* region : dialect_ ? regions_.of(builder_.body()) : std::vector<const Region*>())
    if (region->dialect() == dialect_ && region->form().computes())
      for (const UsedVariable& used : variablesUsedIn(regions_, *region))
        if (seen.insert(used.variable).second && isResident(*used.variable))
          clauses_.add(*used.variable, {.kind = MapKind::RequirePresent});
}

void DirectiveEvents::afterAllocation(const Value& object) {
  if (object.kind == ValueKind::Object && isResident(*object.symbol))
    clauses_.add(*object.symbol, {.kind = MapKind::Enter});
}

bool DirectiveEvents::isLaunched(StatementIndex statement) const {
  const Region* around = dialect_ ? regions_.around(statement, *dialect_) : nullptr;
  return around && launches_.contains(around->computeRegion());
}

void DirectiveEvents::atDirective(StatementIndex directive) {
  const ParsedFile& file = *builder_.analysis().syntax;
  const Region* region = regions_.at(directive);
  // The other dialect's directive on the same loop. One of this dialect, such as `taskgroup`, may wait for the launch.
  const auto isBesideLaunch = [&] {
    const Association association = region->form().association;
    return isLaunched(directive) ||
           (region->dialect() != dialect_ && association >= Association::Block && !region->actions.empty() &&
            isLaunched(region->actions.front()->index) && isLaunched(region->actions.back()->index));
  };
  if (region && region->dialect() == dialect_ && concernsDevice(*region)) {
    if (region->index != directive)
      close(*region);
    else if (!region->parent || !region->parent->computeRegion())
      open(*region);
  } else if (!region || !dialect_ || !(concernsDevice(*region) || isBesideLaunch())) {
    escapeNamesIn(builder_, file.source->statements[directive].text);
    if (region && region->index == directive && region->has("parallel"))
      escapeWhatSomeThreadsWrite(builder_, *region);
    builder_.add(host::Wait{}, builder_.locateStatement());
  }
}

void DirectiveEvents::open(const Region& region) {
  if (region.form().association == Association::Declaration) {
    // The end of a dummy's `declare` has no place among the events.
    for (const RegionClause& clause : region.clauses)
      for (const Value* item : clause.values)
        if (item->isVariable() && !isResident(*item->root().symbol))
          escapeNamesIn(builder_, item->root().name.str());
    return;
  }
  const Stream queue = start(region);
  if (region.form().hasAny({"update", "target update"}))
    clauses_.update(region, queue);
  else if (region.form().hasAny({"exit data", "target exit data"}))
    clauses_.leave(regions_, region, queue);
  else if (!region.form().computes())
    clauses_.enter(regions_, region, queue);
  else if (launches_.contains(&region))
    compute(region);
  else
    escapeNamesIn(builder_, builder_.analysis().syntax->source->statements[region.index].text);
  finish(queue);
}

void DirectiveEvents::close(const Region& region) {
  if (!region.form().hasAny({"data", "target data", "host_data"}))
    return;
  const Stream queue = queueOf(region);
  clauses_.leave(regions_, region, queue);
  finish(queue);
}

void DirectiveEvents::compute(const Region& region) {
  const Stream queue = queueOf(region);
  clauses_.enter(regions_, region, queue);
  host::Launch launch = launchOf(builder_, region.actions, queue);
  // Any other data is private, or the host works with it.
  const std::set<host::PlaceId> shared = clauses_.placesUsedOnDevice(region);
  for (host::Access& access : launch.accesses)
    access.perhaps |= !shared.contains(access.region.place);
  builder_.add(std::move(launch), builder_.locateStatement());
  clauses_.leave(regions_, region, queue);
}

Stream DirectiveEvents::queueNumbered(const Value* number) {
  if (!number)
    return {.kind = Stream::Kind::Queue, .index = host::Amount::of(defaultQueue)};
  // Only a constant, or what a loop counts, is sure not to be `acc_async_sync`.
  const bool mayBeSynchronous = contains(*number, [&](const Value& part) {
    const auto counts = [&](const Action* action) {
      return action->kind == StatementKind::Do && !action->operands.empty() &&
             action->operands[0]->symbol == part.symbol;
    };
    return (part.call && !part.call->intrinsic) || (part.isVariable() && llvm::none_of(builder_.body().all, counts));
  });
  if (mayBeSynchronous || number->integer().value_or(0) < 0)
    return {Stream::Kind::Unknown};
  return {.kind = Stream::Kind::Queue, .index = builder_.amountOf(*number)};
}

Stream DirectiveEvents::queueOf(const Region& region) {
  if (const RegionClause* clause = region.find("async"))
    return queueNumbered(clause->values.empty() ? nullptr : clause->values.front());
  // Dependences may order the tasks of OpenMP in any way.
  return region.find("nowait") ? Stream{.kind = Stream::Kind::Queue, .index = {}} : Stream();
}

Stream DirectiveEvents::start(const Region& region) {
  const Stream queue = queueOf(region);
  const Location location = builder_.locateStatement();
  if (region.find("depend") || (region.has("wait") && !region.find("wait")))
    builder_.add(host::Wait{.waiter = queue}, location);
  for (const RegionClause& clause : region.clauses) {
    if (clause.is("wait") && (clause.values.empty() || !clause.syntax->words.empty()))
      builder_.add(host::Wait{.waiter = queue}, location);
    for (const Value* number : clause.is("wait") ? clause.values : ValueList())
      builder_.add(host::Wait{.stream = queueNumbered(number), .waiter = queue}, location);
  }
  return queue;
}

void DirectiveEvents::finish(const Stream& queue) {
  if (queue.kind == Stream::Kind::Unknown)
    builder_.add(host::Wait{}, builder_.locateStatement());
}

void DirectiveEvents::afterLoop(const Action& loop) {
  if (!isLaunched(loop.index))
    builder_.add(host::Wait{}, builder_.locateStatement());
}

void DirectiveEvents::atOffloaded(const Action& action) {
  if (!isLaunched(action.index))
    forgetAllIn(builder_, action);
}

} // namespace gpuls::fortran
