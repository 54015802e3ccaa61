#include "analysis/fortran/ide/move_to_device.h"

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/ide/action_at_cursor.h"
#include "analysis/fortran/ide/parallel_loops.h"
#include "analysis/fortran/sema/intrinsics.h"

#include <map>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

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

bool hasLoopDirective(const FileView& view, StatementIndex loop) {
  const FileRegions regions(view.analysis, FileRegions::Dialects::All);
  const Region* region = loop > 0 ? regions.at(loop - 1) : nullptr;
  return region && region->index == loop - 1 && region->form().association == Association::Loop;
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

} // namespace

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

} // namespace gpuls::fortran
