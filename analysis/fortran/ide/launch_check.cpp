#include "analysis/fortran/ide/launch_check.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/action_at_cursor.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// Nothing if the names that the check needs are visible already.
std::optional<Edits> useOfCudafor(const FileView& view, const Scope& scope) {
  const auto isVisible = [&](llvm::StringRef name) { return lookup(scope, Name::of(name)).first() != nullptr; };
  if (llvm::all_of(std::array{"cudaGetLastError", "cudaGetErrorString", "cudaSuccess"}, isVisible))
    return std::nullopt;
  return addUse(view.syntax, scope, "cudafor");
}

} // namespace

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

} // namespace gpuls::fortran
