#include "analysis/hip/rules/missing_chevrons.h"

#include "analysis/hip/parse/text_tokens.h"

#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

/// The last variable in scope at the place whose name matches, in any case and without underscores.
llvm::StringRef shapeVariable(const FunctionDecl& caller, Location place, const llvm::Regex& names,
                              const Places& places) {
  llvm::StringRef found;
  const auto consider = [&](const Decl* declaration) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (!variable || !variable->getIdentifier() || places.of(variable->getLocation()) > place)
      return;
    std::string name = variable->getName().lower();
    std::erase(name, '_');
    const QualType type = variable->getType().getNonReferenceType();
    if (names.match(name) && (type->isIntegerType() || libraryClass(type) == "dim3") && !type->isPointerType())
      found = variable->getName();
  };
  llvm::for_each(caller.parameters(), consider);
  anyPartOf(caller.getBody(), [&](const Stmt& node) {
    if (isa<CompoundStmt>(node) && contains(places.of(node.getSourceRange()), place))
      for (const Stmt* statement : node.children())
        if (const auto* declarations = dyn_cast<DeclStmt>(statement))
          llvm::for_each(declarations->decls(), consider);
    return false;
  });
  return found;
}

} // namespace

void offerChevrons(Diagnostic& finding, const Program& program) {
  static const llvm::Regex gridNames("^(dim)?(grid(dims?|size)?|(n|num)?blocks(pergrid)?)$");
  static const llvm::Regex blockNames("^(dim)?(block(dims?|size)?|(n|num)?threads(perblock)?|tpb)$");
  const Location place = finding.location;
  if (!finding.message.starts_with("call to global function") ||
      !textOfFile(place.file, program.tree).substr(place.span.begin).starts_with("("))
    return;
  std::string chevrons = "<<<1, 1>>>";
  for (const FunctionDecl* caller : program.definitions()) {
    if (!contains(program.places.of(caller->getSourceRange()), place))
      continue;
    // HIP has no launches from device code.
    if (!mayRunOnHost(*caller))
      return;
    const llvm::StringRef grid = shapeVariable(*caller, place, gridNames, program.places);
    const llvm::StringRef block = shapeVariable(*caller, place, blockNames, program.places);
    if (!grid.empty() && !block.empty())
      chevrons = ("<<<" + grid + ", " + block + ">>>").str();
  }
  finding.fix(Safety::Unsafe, "Insert " + chevrons, {{startOf(place), chevrons}});
}

} // namespace gpuls::hip
