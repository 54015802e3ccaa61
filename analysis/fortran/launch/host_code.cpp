#include "analysis/fortran/launch/host_code.h"

#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran::launching {
namespace {

/// For all the kernels of one file. An editor waits while they are analysed.
constexpr size_t mostFiles = 80;
/// For a name that more files have than are left of those.
constexpr size_t mostFilesSampled = 12;
/// In a larger project only launches are searched for, since each name costs a pass over all of its text.
constexpr size_t largestProject = 400;

/// Nothing outside a main program's file can use what that declares, unless the program calls it.
bool isClosed(const FileAnalysis& analysis) {
  return llvm::any_of(analysis.bodies, [](const Body& body) { return body.scope->kind == ScopeKind::Program; }) &&
         llvm::all_of(llvm::make_second_range(analysis.externals),
                      [&](const UnitPtr& unit) { return !unit || llvm::is_contained(analysis.units, unit); });
}

bool isIndirect(const Symbol& procedure) { return procedure.isDummy || procedure.has(Attribute::Pointer); }

/// For a binding, the procedure of the declared type.
const Symbol* namedCallee(const Call& call) {
  const Symbol* callee = call.definition ? call.definition : call.procedure;
  if (!callee || call.intrinsic || callee->isBuiltin() || isIndirect(*callee) || callee->has(Attribute::Deferred))
    return nullptr;
  return callee->kind == SymbolKind::Binding ? callee->interface : callee;
}

bool mayBeOverridden(const Value* object, const Call& call) {
  return call.procedure && call.procedure->kind == SymbolKind::Binding &&
         !call.procedure->has(Attribute::NonOverridable) && (!object || object->type.polymorphic);
}

/// Its own, and those of its unit's generics and bindings that lead to it.
std::vector<Name> namesFor(const Symbol& procedure) {
  std::vector<Name> names{procedure.name};
  const auto isIt = [&](const Symbol* other) { return other == &procedure || other->interface == &procedure; };
  for (const Scope& scope : procedure.unit().facts.scopes)
    for (const Symbol* symbol : scope.declared)
      if (!llvm::is_contained(names, symbol->name) &&
          ((symbol->kind == SymbolKind::Binding && isIt(symbol)) || llvm::any_of(symbol->specifics, isIt)))
        names.push_back(symbol->name);
  return names;
}

} // namespace

SymbolList dummiesOf(const Procedure& procedure) {
  const Symbol& symbol = *procedure.body->scope->symbol;
  return (symbol.interface ? *symbol.interface : symbol).dummies;
}

size_t positionOf(const Call& call, const Argument& argument) {
  const Symbol* procedure = argument.dummy && argument.dummy->owner ? argument.dummy->owner->symbol : nullptr;
  if (!procedure)
    return &argument - call.arguments.begin();
  return llvm::find(procedure->dummies, argument.dummy) - procedure->dummies.begin();
}

const Value* actualAt(const Call& call, size_t position) {
  for (const Argument& argument : call.arguments)
    if (positionOf(call, argument) == position)
      return &argument.actual->unwrapped();
  return nullptr;
}

const Symbol* HostCode::canonical(const Symbol& symbol) {
  if (!symbol.owner || (!symbol.owner->isModule() && !symbol.isComponent()))
    return &symbol;
  const Symbol*& known = canonical_[&symbol];
  if (!known)
    known = byIdentity_.try_emplace(identityOf(symbol), &symbol).first->second;
  return known;
}

const FileAnalysis* HostCode::read(FileId file) {
  return bodies_.analyses().contains(file) || bodies_.analyses().size() < mostFiles ? bodies_.analysisOf(file)
                                                                                    : nullptr;
}

std::optional<Procedure> HostCode::calleeOf(const Call& call) {
  const Symbol* callee = namedCallee(call);
  const bool passesObject = !call.arguments.empty() && call.arguments.front().passed;
  if (!callee || mayBeOverridden(passesObject ? call.arguments.front().actual : nullptr, call))
    return std::nullopt;
  const auto [entry, isNew] = definitions_.try_emplace(callee);
  if (isNew && read(callee->unit().file))
    entry->second = bodies_.find(*callee);
  return entry->second;
}

bool HostCode::mayRunUnseenCode(const Call& call) {
  const Symbol* named = call.procedure ? call.procedure : call.named;
  if (call.intrinsic || call.resolution == Resolution::StatementFunction || (named && named->isBuiltin()))
    return false;
  if (!named || call.definition)
    return call.definition;
  const bool isInterfaceOnly = named->scope && named->scope->kind == ScopeKind::InterfaceBody;
  return isIndirect(*named) || (call.resolution != Resolution::Implicit &&
                                (!isInterfaceOnly || bodies_.workspace().definitionOf(*named).symbol));
}

std::optional<Procedure> HostCode::ownerOf(const Symbol& local) {
  const Scope& owner = local.owner->enclosingUnit();
  if (const FileAnalysis* analysis = read(owner.unit->file))
    for (const Body& body : analysis->bodies)
      if (body.scope == &owner)
        return Procedure{analysis, &body};
  return std::nullopt;
}

bool HostCode::addFilesUsing(Name name, const FileAnalysis& home, Search search,
                             std::vector<const FileAnalysis*>& files) {
  if (isClosed(home))
    return true;
  if (search != Search::Launches && bodies_.workspace().projectFiles().size() > largestProject)
    return false;
  const auto [entry, isNew] = mentions_.try_emplace(name);
  if (isNew)
    entry->second = bodies_.workspace().filesMentioning(name.str());
  const std::vector<FileId>& mentioning = entry->second;
  const size_t unread = llvm::count_if(mentioning, [&](FileId file) { return !bodies_.analyses().contains(file); });
  const bool fits = unread == 0 || bodies_.analyses().size() + unread <= mostFiles;
  if (!fits && search == Search::All)
    return false;
  for (const FileId file : llvm::ArrayRef(mentioning).take_front(fits ? mentioning.size() : mostFilesSampled)) {
    const FileAnalysis* analysis = read(file);
    // An included file has the analysis of the one that includes it.
    if (analysis && llvm::none_of(files, [&](const FileAnalysis* known) {
          return known->syntax->mainFile().id() == analysis->syntax->mainFile().id();
        }))
      files.push_back(analysis);
  }
  return fits;
}

const HostCode::Calls& HostCode::callsOf(const Procedure& procedure) {
  const auto [entry, isNew] = calls_.try_emplace(procedure.body);
  Calls& calls = entry->second;
  const Scope& scope = *procedure.body->scope;
  if (!isNew || scope.kind != ScopeKind::Procedure)
    return calls;
  std::vector<const FileAnalysis*> files{procedure.analysis};
  if (!scope.isInternalProcedure())
    for (const Name name : namesFor(*scope.symbol))
      calls.isComplete &= addFilesUsing(name, *procedure.analysis,
                                        scope.space == Space::Kernel ? Search::Launches : Search::Some, files);
  for (const FileAnalysis* analysis : files)
    for (const Body& body : analysis->bodies)
      for (const Action* action : body.all)
        forEachCall(*action, [&](const Value& call) {
          const Symbol* callee = namedCallee(*call.call);
          if (!callee || callee->name != scope.symbol->name || runsOnlyOnDevice(action->space()))
            return;
          if (const auto found = bodies_.find(*callee);
              found && found->body->scope->symbol->location == scope.symbol->location)
            calls.sites.push_back({{analysis, &body}, action, &call});
        });
  return calls;
}

std::optional<std::vector<Procedure>> HostCode::usersOf(const Symbol& variable) {
  const Scope& owner = (variable.isComponent() ? variable.owner->host : variable.owner)->enclosingUnit();
  const FileAnalysis* home = owner.unit->builtin || owner.unit->fromElsewhere ? nullptr : read(owner.unit->file);
  if (!home)
    return std::nullopt;
  std::vector<const FileAnalysis*> files{home};
  if (owner.isModule() && !addFilesUsing(variable.name, *home, Search::All, files)) {
    // The name is a common one, but perhaps no other file uses its module.
    if (owner.kind != ScopeKind::Module || !addFilesUsing(owner.symbol->name, *home, Search::All, files) ||
        files.size() > 1 || home->units.size() > 1)
      return std::nullopt;
  }
  std::vector<Procedure> users;
  for (const FileAnalysis* analysis : files)
    for (const Body& body : analysis->bodies)
      if (owner.isModule() || body.scope->isWithin(owner))
        users.push_back({analysis, &body});
  return users;
}

} // namespace gpuls::fortran::launching
