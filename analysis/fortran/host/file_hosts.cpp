#include "analysis/fortran/host/file_hosts.h"

#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/calls.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/host/may_set.h"

namespace gpuls::fortran {
namespace {

/// Looking into a file means to analyse it, so a check looks into only the first few that its calls lead to.
constexpr size_t mostFilesOfProgram = 12;
constexpr size_t mostFilesOfProcedure = 4;

std::optional<host::Procedure> lowerAll(const HostFile& file, const Body& body) {
  const FileAnalysis& analysis = file.regions.analysis();
  if (isOpaque(analysis, body))
    return std::nullopt;
  return lower(file, body, BodyGraph(*analysis.syntax, body), Following::All);
}

std::optional<std::string> pathOf(const Body& body) {
  const std::optional<ProcedureKey> key = procedureKeyOf(*body.scope->symbol);
  return key ? std::optional(key->path) : std::nullopt;
}

std::shared_ptr<const FileEvents> lowerFile(const FileAnalysis& analysis) {
  auto events = std::make_shared<FileEvents>();
  const HostFile file(analysis);
  for (const Body& body : analysis.bodies)
    if (!body.scope->isModule()) {
      const auto [entry, isNew] =
          events->procedures.try_emplace(pathOf(body).value_or(std::to_string(body.scope->begin)));
      entry->second = isNew ? lowerAll(file, body) : std::nullopt;
    }
  return events;
}

/// A short procedure that mostly calls others, and so may take the steps of a program one by one.
bool isDriver(const Body& body) {
  constexpr size_t longest = 40;
  return body.all.size() <= longest &&
         4 * llvm::count_if(body.all, [](const Action* action) { return action->kind == StatementKind::Call; }) >=
             std::ssize(body.all);
}

/// Other files matter to a procedure only where it may know something of the data that they get.
size_t mostFilesOf(const Body& body) {
  if (body.scope->kind == ScopeKind::Program)
    return mostFilesOfProgram;
  const auto isOwnGpuData = [](const Symbol* symbol) {
    return symbol->kind == SymbolKind::Variable && !symbol->isDummy && isOnGpu(*symbol);
  };
  return isDriver(body) || llvm::any_of(body.scope->declared, isOwnGpuData) ? mostFilesOfProcedure : 0;
}

/// Work that is captured in a graph runs where the graph is launched.
bool capturesGraph(const Body& body) {
  bool captures = false;
  for (const Action* action : body.all)
    forEachCall(*action, [&](const Value& call) { captures |= call.name == "cudastreambegincapture"; });
  return captures;
}

/// Returns whether the calls bear the finding out: there are none, or one may leave the argument out.
bool noteOmission(llvm::ArrayRef<const host::Event*> calls, uint32_t position, Diagnostic& finding) {
  bool mayBeAbsent = calls.empty();
  for (const host::Event* call : calls) {
    const std::vector<host::Argument>& arguments = std::get<host::Call>(call->what).arguments;
    if (position < arguments.size() && arguments[position].isAbsent) {
      finding.note(call->location, "this call leaves it out");
      return true;
    }
    mayBeAbsent |= position < arguments.size() && arguments[position].mayBeAbsent;
  }
  return mayBeAbsent;
}

} // namespace

FileHosts::FileHosts(const FileAnalysis& analysis, FileFlow* flow) : analysis_(analysis), flow_(flow) {
  for (const Body& body : analysis.bodies)
    if (const std::optional<std::string> path = pathOf(body)) {
      const auto [entry, isNew] = bodies_.try_emplace(*path);
      entry->second = isNew ? &body : nullptr;
    }
}

bool FileHosts::declaresGpuData(const Scope& scope) {
  const auto [known, isNew] = gpuScopes_.try_emplace(&scope);
  if (!isNew)
    return known->second;
  const auto isGpuData = [](const Symbol* symbol) {
    return symbol->kind == SymbolKind::Variable && (isOnGpu(*symbol) || symbol->offloaded);
  };
  const auto isGpuType = [&](const Scope* type) {
    return type->kind == ScopeKind::DerivedType && llvm::any_of(type->declared, isGpuData);
  };
  return known->second = llvm::any_of(scope.declared, isGpuData) || llvm::any_of(scope.children, isGpuType);
}

bool FileHosts::drivesGpu(const Body& body) {
  const ParsedFile& file = *analysis_.syntax;
  for (StatementIndex index = body.scope->begin; index < body.scope->end; ++index)
    if (const StatementRole role = file.source->statements[index].role;
        role == StatementRole::AccDirective || role == StatementRole::CufDirective ||
        (role == StatementRole::OmpDirective && file.source->statements[index].text.contains_insensitive("target")))
      return true;
  const bool isProgram = body.scope->kind == ScopeKind::Program;
  const auto isOfGpu = [&](const Value& part) {
    if (!part.call)
      return hasAttribute(part.memory) && !part.memoryByMode;
    const Symbol* callee = bodyCalled(*part.call);
    if (!callee)
      return part.name.str().starts_with("cudastream") || part.name.str().starts_with("cudaevent");
    const Scope* host = callee->scope->host;
    const auto usesGpuData = [&](const UsedModule& used) {
      return used.module && !used.module->unit->builtin && declaresGpuData(*used.module);
    };
    // The steps of a small program tend to be a call each.
    const bool isNear = isProgram || callee->unit().file == body.scope->unit->file;
    if (callee->space == Space::Kernel || (!isProgram && !isDriver(body)))
      return callee->space == Space::Kernel;
    return (host && (declaresGpuData(*host) || (isNear && llvm::any_of(host->uses, usesGpuData)))) ||
           (isNear && llvm::any_of(callee->scope->uses, usesGpuData));
  };
  return llvm::any_of(body.all, [&](const Action* action) {
    return llvm::any_of(action->operands, [&](const Value* operand) { return contains(*operand, isOfGpu); });
  });
}

const host::Procedure* FileHosts::ownProcedure(const Body& body) {
  const auto [known, isNew] = own_.try_emplace(&body);
  if (isNew)
    known->second = lowerAll(file_, body);
  return known->second ? &*known->second : nullptr;
}

const host::Procedure* FileHosts::calleeOf(const host::Call& call, std::set<FileId>& files, size_t mostFiles) {
  const ProcedureKey key = calleeKey(call.callee);
  if (key.file == analysis_.syntax->mainFile().id()) {
    const auto found = bodies_.find(key.path);
    return found != bodies_.end() && found->second ? ownProcedure(*found->second) : nullptr;
  }
  if (!files.contains(key.file) && files.size() >= mostFiles && !call.launch)
    return nullptr;
  files.insert(key.file);
  const FileEvents* events = eventsOf(key.file);
  if (!events)
    return nullptr;
  const auto found = events->procedures.find(key.path);
  return found != events->procedures.end() && found->second ? &*found->second : nullptr;
}

const FileEvents* FileHosts::eventsOf(FileId file) {
  const auto [known, isNew] = others_.try_emplace(file);
  if (isNew && flow_)
    known->second = flow_->eventsOf(file, lowerFile);
  return known->second.get();
}

bool FileHosts::isNeverSet(const host::Place& global) {
  const auto [known, isNew] = neverSet_.try_emplace(global.key);
  if (!isNew)
    return known->second;
  const std::vector<FileId> files = flow_->workspace().filesMentioning(llvm::StringRef(global.name).lower());
  const auto leavesItAlone = [&](const auto& entry) {
    return entry.second && !host::maySet(*entry.second, global.key);
  };
  return known->second = !files.empty() && files.size() <= mostFilesOfProgram && llvm::all_of(files, [&](FileId file) {
           const FileEvents* events = eventsOf(file);
           return events && llvm::all_of(events->procedures, leavesItAlone);
         });
}

bool FileHosts::mayLinkOtherDefaultStream() {
  Workspace& workspace = flow_->workspace();
  const auto isLinkedIn = [&](FileId file) {
    const ParsedFilePtr tree = workspace.syntaxOf(file);
    return tree && llvm::none_of(tree->nesting.units,
                                 [](const UnitExtent& unit) { return unit.construct == Construct::Program; });
  };
  if (!mayLinkOtherDefaultStream_)
    mayLinkOtherDefaultStream_ = llvm::any_of(workspace.filesMentioning(defaultStreamSetter), isLinkedIn);
  return *mayLinkOtherDefaultStream_;
}

std::vector<const host::Event*> FileHosts::callsOf(const Symbol& procedure) {
  std::vector<const host::Event*> calls;
  const std::string name = calleeName(procedure);
  const std::vector<FileId> files = flow_->workspace().filesMentioning(procedure.name.str());
  if (name.empty() || files.size() > mostFilesOfProgram)
    return calls;
  const auto addCallsIn = [&](const host::Procedure& caller) {
    for (const host::Step& step : caller.steps)
      for (const host::Event& event : step.events)
        if (const auto* call = std::get_if<host::Call>(&event.what); call && call->callee == name)
          calls.push_back(&event);
  };
  for (const FileId file : files)
    if (const FileEvents* events = eventsOf(file))
      for (const std::optional<host::Procedure>& caller : llvm::make_second_range(events->procedures))
        if (caller)
          addCallsIn(*caller);
  return calls;
}

std::vector<host::Milestone> FileHosts::historyOf(const Symbol& variable) {
  std::vector<host::Milestone> history;
  std::set<FileId> files;
  const auto callees = [&](const host::Call& call) { return calleeOf(call, files, mostFilesOfProgram); };
  const auto isIt = [&](const host::Place& place) { return place.declaration == variable.location; };
  for (const Body& body : analysis_.bodies) {
    const bool seesIt =
        variable.isComponent() || variable.owner->isModule() || body.scope->isWithin(variable.owner->enclosingUnit());
    const host::Procedure* procedure = seesIt && body.scope->space == Space::Host ? ownProcedure(body) : nullptr;
    if (procedure && llvm::any_of(procedure->places, isIt))
      llvm::append_range(history, host::historyOf(*procedure, callees, isIt));
  }
  return history;
}

void FileHosts::check(const Body& body, Reporter report) {
  if (body.scope->space != Space::Host || body.all.empty() || isOpaque(analysis_, body))
    return;
  const Following following = drivesGpu(body) ? Following::All : Following::Locals;
  if (following == Following::All && capturesGraph(body))
    return;
  std::set<FileId> files;
  const size_t mostFiles = mostFilesOf(body);
  const auto findingsOf = [&](const host::Procedure& procedure) {
    if (following == Following::Locals && procedure.places.empty())
      return std::vector<host::Finding>();
    return host::check(
        procedure, [&](const host::Call& call) { return calleeOf(call, files, mostFiles); }, host::Unit::Elements,
        [&](const host::Place& global) { return isNeverSet(global); });
  };
  const ParsedFile& file = *analysis_.syntax;
  if (following == Following::All ? findingsOf(*ownProcedure(body)).empty()
                                  : findingsOf(lower(file_, body, BodyGraph(file, body), following)).empty())
    return;
  // Known values may rule out the path. Finding them takes time, which is spent only now.
  const host::Procedure procedure = lower(file_, body, liveGraphOf(file, body, flow_->values()), following);
  std::optional<std::vector<const host::Event*>> calls;
  for (host::Finding& finding : findingsOf(procedure)) {
    if (finding.fault == host::Fault::StreamsNotOrdered && mayLinkOtherDefaultStream())
      continue;
    if (finding.needsOmission && !calls)
      calls = callsOf(*body.scope->symbol);
    if (!finding.needsOmission || noteOmission(*calls, procedure.places[finding.place].position, finding.diagnostic))
      report(finding, procedure);
  }
}

} // namespace gpuls::fortran
