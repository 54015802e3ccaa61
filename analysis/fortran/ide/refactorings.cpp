#include "analysis/fortran/ide/refactorings.h"

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/ide/deferred_procedures.h"
#include "analysis/fortran/ide/implicit_clauses.h"
#include "analysis/fortran/ide/occurrences.h"
#include "analysis/fortran/ide/parallel_loops.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"

#include <map>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// Anywhere on its lines will do.
const Action* actionAtCursor(const Query& query, llvm::function_ref<bool(const Action&)> suits) {
  const SourceFile& text = query.view.text();
  for (const Action* action : query.view.actionsIn(text.lineSpan(text.lineOf(query.offset))))
    if (suits(*action))
      return action;
  return nullptr;
}

bool usesAny(const Action& action, llvm::function_ref<bool(const Value&)> test) {
  bool found = false;
  forEachValue(action, [&](const Value& value) {
    forEachVariable(value, Arguments::All, [&](const Value& use) { found |= test(use); });
  });
  return found;
}

/// Of all I/O, device code has only list-directed output to the screen.
bool isHostStatement(const Action& action) {
  const auto isStar = [](const Value* control) { return control->unwrapped().kind == ValueKind::Star; };
  if (action.kind == Kind::Write || action.kind == Kind::Print)
    return !llvm::all_of(action.controls, isStar);
  return isLaunch(action) || action.offloaded || action.threaded ||
         llvm::is_contained({Kind::Read, Kind::FileOperation, Kind::FileWait, Kind::CufKernel, Kind::Critical,
                             Kind::Entry, Kind::OtherAction, Kind::Allocate, Kind::Deallocate, Kind::Namelist},
                            action.kind);
}

/// No prefix can help: device code needs an explicit interface, and has few of the libraries and intrinsic subroutines.
bool isOnlyForHost(const Call& call) {
  if (call.intrinsic)
    return call.intrinsic->result == Intrinsic::Result::Subroutine;
  const Symbol* callee = call.procedure ? call.procedure->interface : nullptr;
  return call.resolution != Resolution::StatementFunction &&
         (!callee || (callee->isBuiltin() && callee->space == Space::Host));
}

/// Whether anything in it is out of a device's reach: a host array, a host procedure, a file or a launch.
bool needsHost(const Action& action) {
  bool callsHost = false;
  forEachCall(action, [&](const Value& value) {
    const Symbol* callee = value.call->procedure ? value.call->procedure->interface : nullptr;
    callsHost |= isOnlyForHost(*value.call) || (callee && callee->space == Space::Host && !callee->offloaded);
  });
  return callsHost || isHostStatement(action) || usesAny(action, isHostArray) ||
         llvm::any_of(action.children, [](const Action* child) { return needsHost(*child); });
}

/// Host data that is neither a procedure's own nor passed to it.
bool isOuterHostData(const Value& use, const Scope& procedure) {
  const Symbol& root = *use.root().symbol;
  return isHostOnly(trustedMemory(use)) && !root.isBuiltin() &&
         (&root.owner->enclosingUnit() != &procedure || root.has(Attribute::Common));
}

/// Its callers see its interface, it has no internal procedure, and its data needs no place on the host.
bool suitsDevice(const Scope& procedure) {
  const auto isProcedure = [](const Scope* child) { return child->kind == ScopeKind::Procedure; };
  const auto staysOnHost = [](const Symbol* symbol) {
    return symbol->kind == SymbolKind::Variable &&
           (symbol->hasMemoryAttribute() || isSaved(*symbol) || symbol->type.kind > 8);
  };
  return procedure.host && procedure.host->isModule() && llvm::none_of(procedure.children, isProcedure) &&
         llvm::none_of(procedure.declared, staysOnHost) && procedure.symbol->launchBounds.empty();
}

/// A procedure and the host procedures that it calls, however indirectly.
class CalleeClosure {
public:
  CalleeClosure(const Query& query, const Symbol& root) : query_(query) {
    add(root);
    for (size_t next = 0; next < procedures_.size() && complete_; ++next)
      addCalleesOf(*procedures_[next]);
  }

  /// Empty if one of them cannot be changed, or cannot run on a device.
  Edits edits() const {
    Edits all;
    for (const Symbol* procedure : complete_ ? SymbolList(procedures_) : SymbolList()) {
      const Edits next = moveToSpace(*procedure, Space::HostDevice);
      if (next.empty())
        return {};
      llvm::append_range(all, next);
    }
    return all;
  }

  size_t calleeCount() const { return procedures_.size() - 1; }

private:
  void add(const Symbol& procedure) {
    if (llvm::any_of(procedures_, [&](const Symbol* known) { return known->location == procedure.location; }))
      return;
    complete_ &= procedure.scope && procedure.scope->kind == ScopeKind::Procedure &&
                 !procedure.has(Attribute::Module) && suitsDevice(*procedure.scope);
    procedures_.push_back(&procedure);
  }

  void addCalleesOf(const Symbol& procedure) {
    FileAnalysisPtr& analysis = analyses_[procedure.scope->unit->file];
    if (!analysis)
      analysis = query_.workspace.analyse(procedure.scope->unit->file, query_.cancellation);
    complete_ &= analysis != nullptr;
    for (const Body& body : analysis ? llvm::ArrayRef(analysis->bodies) : llvm::ArrayRef<Body>())
      if (body.scope->symbol->location == procedure.location)
        for (const Action* action : body.all)
          addCalleesOf(*action, *body.scope);
  }

  void addCalleesOf(const Action& action, const Scope& procedure) {
    complete_ &=
        !isHostStatement(action) && !usesAny(action, [&](const Value& use) { return isOuterHostData(use, procedure); });
    forEachCall(action, [&](const Value& value) {
      complete_ &= !isOnlyForHost(*value.call);
      const Symbol* callee = value.call->procedure ? value.call->procedure->interface : nullptr;
      if (callee && callee->space == Space::Host && !callee->isBuiltin())
        add(*callee);
    });
  }

  const Query& query_;
  std::vector<const Symbol*> procedures_;
  std::map<FileId, FileAnalysisPtr> analyses_;
  bool complete_ = true;
};

/// Nothing if the names that the check needs are visible already.
std::optional<Edits> useOfCudafor(const FileView& view, const Scope& scope) {
  const auto isVisible = [&](llvm::StringRef name) { return lookup(scope, Name::of(name)).first() != nullptr; };
  if (llvm::all_of(std::array{"cudaGetLastError", "cudaGetErrorString", "cudaSuccess"}, isVisible))
    return std::nullopt;
  return addUse(view.syntax, scope, "cudafor");
}

bool hasLoopDirective(const FileView& view, StatementIndex loop) {
  const FileRegions regions(view.analysis, FileRegions::Dialects::All);
  const Region* region = loop > 0 ? regions.at(loop - 1) : nullptr;
  return region && region->index == loop - 1 && region->form().association == Association::Loop;
}

void offerCufKernel(const Query& query, std::vector<Fix>& offers) {
  const Action* loop = actionAtCursor(query, [](const Action& action) {
    return isCountedLoop(action) && action.space() == Space::Host && !action.offloaded;
  });
  if (!loop || !query.view.syntax.cuda || needsHost(*loop) ||
      hasPreprocessorLines(query.view, loop->index, query.view.syntax.nesting.next[loop->index] - 1) ||
      hasLoopDirective(query.view, loop->index))
    return;
  const size_t depth = parallelDepthOf(query.view.analysis, *loop);
  if (depth == 0)
    return;
  const StatementEditor editor(query.view.syntax, loop->index);
  const std::string directive = "!$cuf kernel do" + (depth > 1 ? "(" + std::to_string(depth) + ")" : "");
  offers.push_back({.title = "Run on the device with '" + directive + "'",
                    .edits = editor.insertBefore({editor.cased(directive) + " <<<*, *>>>"})});
}

/// A dummy procedure or a pointer that takes it must run where it does.
bool isPassedOn(const Symbol& procedure, const FileAnalysis& analysis) {
  const auto namesIt = [&](const Value& part) {
    return part.kind == ValueKind::Procedure && part.symbol == &procedure;
  };
  bool found = false;
  for (const Body& body : analysis.bodies)
    for (const Action* action : body.all)
      forEachValue(*action, [&](const Value& value) { found |= contains(value, namesIt); });
  return found;
}

void offerHostDevice(const Query& query, std::vector<Fix>& offers) {
  const SourceFile& text = query.view.text();
  const Span line = text.lineSpan(text.lineOf(query.offset));
  const StatementIndex index = query.view.statementAt({text.id(), {line.end, line.end}});
  const Scope* scope = query.view.scopeOf(index);
  if (!scope || scope->kind != ScopeKind::Procedure || scope->begin != index ||
      query.view.extentOf(index).span.end < line.begin || scope->space != Space::Host || !query.view.syntax.cuda ||
      isPassedOn(*scope->symbol, query.view.analysis))
    return;
  const CalleeClosure closure(query, *scope->symbol);
  const size_t callees = closure.calleeCount();
  const std::string others =
      callees == 0 ? "" : " and its " + (callees == 1 ? "callee" : std::to_string(callees) + " callees");
  offers.push_back({.title = "Make '" + scope->symbol->spelling.str() + "'" + others + " attributes(host,device)",
                    .edits = closure.edits()});
}

/// Not an interface body or a BLOCK DATA, nor a type whose layout other code relies on.
bool takesDeviceData(const Scope& scope) {
  if (scope.kind == ScopeKind::DerivedType)
    return !scope.symbol->attributes.hasAny({Attribute::Sequence, Attribute::Bind});
  return scope.kind != ScopeKind::InterfaceBody && scope.kind != ScopeKind::BlockData;
}

/// A further component would shift the values of a constructor that names none.
bool hasConstructors(const Query& query, const Scope& scope) {
  if (scope.kind != ScopeKind::DerivedType)
    return false;
  const auto constructs = [&](const Value& part) {
    return part.kind == ValueKind::StructureConstructor && part.symbol->name == scope.symbol->name;
  };
  for (const FileId file : query.workspace.filesMentioning(scope.symbol->name.str())) {
    const FileAnalysisPtr user = query.workspace.analyse(file, query.cancellation);
    bool found = !user;
    for (const Body& body : user ? llvm::ArrayRef(user->bodies) : llvm::ArrayRef<Body>()) {
      for (const Symbol* symbol : body.scope->declared)
        found |= symbol->value && contains(*symbol->value, constructs);
      for (const Action* action : body.all)
        forEachValue(*action, [&](const Value& value) { found |= contains(value, constructs); });
    }
    if (found)
      return true;
  }
  return false;
}

void offerDeviceCopy(const Query& query, std::vector<Fix>& offers) {
  const Symbol* array = query.view.syntax.cuda ? nameAt(query.view, query.offset).symbol() : nullptr;
  if (!array || array->kind != SymbolKind::Variable || array->rank <= 0 || !isHostOnly(array->memory) ||
      array->shape == Shape::AssumedSize || array->type.polymorphic || array->isBuiltin() ||
      array->type.is(TypeCategory::Character) || !takesDeviceData(*array->owner) ||
      hasConstructors(query, *array->owner))
    return;
  const ParsedFilePtr file = array->owner->unit->syntax();
  const StatementIndex index = array->site.statement;
  const auto* declaration = file ? file->statements[index]->as<Declaration>() : nullptr;
  if (!declaration || declaration->kind != Kind::TypeDeclaration || declaration->error)
    return;
  const StatementEditor editor(*file, index);
  const Entity* entity = findEntity(*declaration, array->name);
  const ExprList bounds = entity ? boundsOf(*declaration, *entity) : ExprList();
  // A device component must be allocatable.
  const bool isFixed = array->shape == Shape::Explicit && !bounds.empty() && !array->isComponent();
  const std::string name = freshName(*array->owner, array->spelling.str() + "_d");
  const std::string shape = isFixed ? "(" + editor.written({bounds.front()->span.begin, bounds.back()->span.end}) + ")"
                                    : deferredShape(array->rank);
  offers.push_back({.title = "Declare '" + name + "', a device copy of '" + array->spelling.str() + "'",
                    .edits = editor.insertAfter({editor.written(declaration->type->span) +
                                                 editor.cased(isFixed ? ", device :: " : ", device, allocatable :: ") +
                                                 name + shape})});
}

void offerLaunchCheck(const Query& query, std::vector<Fix>& offers) {
  const Action* launch = actionAtCursor(query, [](const Action& action) {
    return (isLaunch(action) || action.kind == Kind::CufKernel) && action.scope->space == Space::Host;
  });
  // Host threads would share the variable for the status.
  if (!launch || launch->threaded || (launch->kind == Kind::CufKernel && launch->children.empty()))
    return;
  const ParsedFile& file = query.view.syntax;
  const StatementIndex last =
      launch->kind == Kind::CufKernel ? file.nesting.next[launch->children.front()->index] - 1 : launch->index;
  // A label may end a DO loop, or several.
  if (file.source->statements[last].label)
    return;
  const Scope& unit = launch->scope->enclosingUnit();
  const StatementEditor editor(file, last);
  const Symbol* known = lookup(*launch->scope, Name::of("launch_status")).first();
  const bool isReusable = known && known->owner == &unit && known->kind == SymbolKind::Variable && known->rank == 0 &&
                          !known->isDummy && known->type.is(TypeCategory::Integer);
  const std::string status = isReusable ? known->spelling.str() : freshName(*launch->scope, "launch_status");
  Edits edits = editor.insertAfter(
      {status + " = cudaGetLastError()", editor.cased("if (") + status + " /= cudaSuccess) " + editor.cased("then"),
       editor.cased("  print *, ") + "'launch failed: ', cudaGetErrorString(" + status + ")",
       editor.cased("  error stop"), editor.cased("end if")});
  if (!isReusable)
    edits = together({addDeclarations(file, unit, {editor.cased("integer :: ") + status}), edits});
  if (const auto use = useOfCudafor(query.view, *launch->scope)) {
    // A build that leaves the launch out may have no `cudafor`.
    if (file.source->statements[last].conditional || hasPreprocessorLines(query.view, unit.begin, last))
      return;
    edits = together({*use, edits});
  }
  offers.push_back({.title = "Check for an error after the launch", .edits = std::move(edits)});
}

} // namespace

std::vector<Fix> refactoringsAt(const Query& query) {
  std::vector<Fix> offers;
  for (const auto offer : {offerDeferredProcedures, offerCufKernel, offerHostDevice, offerDeviceCopy, offerLaunchCheck,
                           offerImplicitClauses})
    offer(query, offers);
  std::erase_if(offers, [](const Fix& offer) { return offer.edits.empty(); });
  return offers;
}

} // namespace gpuls::fortran
