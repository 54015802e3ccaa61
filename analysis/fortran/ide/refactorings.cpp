#include "analysis/fortran/ide/refactorings.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/deferred_procedures.h"
#include "analysis/fortran/ide/occurrences.h"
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

bool isCountedLoop(const Action& action) { return action.kind == Kind::Do && !action.operands.empty(); }

/// The loops that a directive can map: each holds only the next, whose bounds do not depend on their indices.
size_t depthOfNest(const Action& outermost) {
  constexpr size_t mostDimensions = 3;
  llvm::SmallVector<const Symbol*> indices;
  const auto isIndex = [&](const Value& part) { return part.symbol && llvm::is_contained(indices, part.symbol); };
  for (const Action* loop = &outermost; loop && indices.size() < mostDimensions;) {
    if (!isCountedLoop(*loop) ||
        llvm::any_of(loop->operands, [&](const Value* bound) { return bound && contains(*bound, isIndex); }))
      break;
    indices.push_back(loop->operands.front()->symbol);
    const bool holdsOne = !loop->children.empty() && llvm::all_of(loop->children.drop_front(), [](const Action* child) {
      return child->kind == Kind::End || child->kind == Kind::Continue;
    });
    loop = holdsOne ? loop->children.front() : nullptr;
  }
  return indices.size();
}

bool usesAny(const Action& action, llvm::function_ref<bool(const Value&)> test) {
  bool found = false;
  forEachValue(action, [&](const Value& value) {
    forEachVariable(value, Arguments::All, [&](const Value& use) { found |= test(use); });
  });
  return found;
}

bool needsFiles(const Action& action) {
  return action.kind == Kind::Read || action.kind == Kind::FileOperation || action.kind == Kind::FileWait;
}

/// Whether anything in it is out of a device's reach: a host array, a host procedure, a file or a launch.
bool needsHost(const Action& action) {
  bool callsHost = false;
  forEachCall(action, [&](const Value& value) {
    const Symbol* callee = value.call->procedure ? value.call->procedure->interface : nullptr;
    callsHost |= value.call->resolution == Resolution::Implicit ||
                 (callee && callee->space == Space::Host && !callee->isBuiltin() && !callee->offloaded);
  });
  return callsHost || needsFiles(action) || isLaunch(action) || action.kind == Kind::CufKernel ||
         usesAny(action, isHostArray) ||
         llvm::any_of(action.children, [](const Action* child) { return needsHost(*child); });
}

/// Host data that is neither a procedure's own nor passed to it.
bool isOuterHostData(const Value& use, const Scope& procedure) {
  const Symbol& root = *use.root().symbol;
  return isHostOnly(trustedMemory(use)) && !root.isBuiltin() &&
         (&root.owner->enclosingUnit() != &procedure || root.has(Attribute::Common));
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
    complete_ &= procedure.scope && procedure.scope->kind == ScopeKind::Procedure && !procedure.has(Attribute::Module);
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
    complete_ &= !isLaunch(action) && action.kind != Kind::CufKernel && !needsFiles(action) &&
                 !usesAny(action, [&](const Value& use) { return isOuterHostData(use, procedure); });
    forEachCall(action, [&](const Value& value) {
      // Device code needs an explicit interface, which a prefix cannot give.
      complete_ &= value.call->resolution != Resolution::Implicit;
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

void offerCufKernel(const Query& query, std::vector<Fix>& offers) {
  const Action* loop = actionAtCursor(query, [](const Action& action) {
    return isCountedLoop(action) && action.space() == Space::Host && !action.offloaded;
  });
  if (!loop || !query.view.syntax.cuda || needsHost(*loop))
    return;
  const size_t depth = depthOfNest(*loop);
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
      query.view.extentOf(index).span.end < line.begin || scope->space != Space::Host || !query.view.syntax.cuda)
    return;
  const CalleeClosure closure(query, *scope->symbol);
  const size_t callees = closure.calleeCount();
  const std::string others =
      callees == 0 ? "" : " and its " + (callees == 1 ? "callee" : std::to_string(callees) + " callees");
  offers.push_back({.title = "Make '" + scope->symbol->spelling.str() + "'" + others + " attributes(host,device)",
                    .edits = closure.edits()});
}

void offerDeviceCopy(const Query& query, std::vector<Fix>& offers) {
  const Symbol* array = query.view.syntax.cuda ? nameAt(query.view, query.offset).symbol() : nullptr;
  if (!array || array->kind != SymbolKind::Variable || array->rank <= 0 || !isHostOnly(array->memory) ||
      array->shape == Shape::AssumedSize || array->type.polymorphic || array->isBuiltin() ||
      array->owner->kind == ScopeKind::InterfaceBody)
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
  if (!launch || (launch->kind == Kind::CufKernel && launch->children.empty()))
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
  if (const auto use = useOfCudafor(query.view, *launch->scope))
    edits = together({*use, edits});
  offers.push_back({.title = "Check for an error after the launch", .edits = std::move(edits)});
}

} // namespace

std::vector<Fix> refactoringsAt(const Query& query) {
  std::vector<Fix> offers;
  for (const auto offer : {offerDeferredProcedures, offerCufKernel, offerHostDevice, offerDeviceCopy, offerLaunchCheck})
    offer(query, offers);
  std::erase_if(offers, [](const Fix& offer) { return offer.edits.empty(); });
  return offers;
}

} // namespace gpuls::fortran
