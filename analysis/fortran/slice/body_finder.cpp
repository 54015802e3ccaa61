#include "analysis/fortran/slice/body_finder.h"

#include "analysis/fortran/slice/slice_text.h"

namespace gpuls::fortran {

std::string identityOf(const Symbol& symbol) {
  std::string identity = slicing::text("{0}/{1}", symbol.name.str(), static_cast<int>(symbol.kind));
  const Scope* scope = symbol.owner ? symbol.owner : symbol.scope;
  if (scope)
    identity += slicing::text("/{0}", static_cast<uint32_t>(scope->unit->file));
  for (scope = symbol.owner; scope; scope = scope->host)
    identity += "/" + (scope->symbol ? scope->symbol->name.str().str() : std::to_string(scope->begin));
  return identity;
}

const FileAnalysis* BodyFinder::analysisOf(FileId file) {
  const auto [entry, added] = analyses_.try_emplace(file);
  if (added)
    entry->second = kept_ ? kept_->analyse(file) : workspace_.analyse(file);
  return entry->second.get();
}

std::optional<BodyFinder::Definition> BodyFinder::find(const Symbol& procedure) {
  const bool hasBody = procedure.scope && procedure.scope->kind == ScopeKind::Procedure;
  const Workspace::Definition elsewhere = hasBody ? Workspace::Definition{} : workspace_.definitionOf(procedure);
  const Symbol* defined = hasBody ? &procedure : elsewhere.symbol;
  const FileAnalysis* analysis = defined && defined->scope ? analysisOf(defined->scope->unit->file) : nullptr;
  if (!analysis)
    return std::nullopt;
  const std::string identity = identityOf(*defined);
  for (const Body& body : analysis->bodies)
    if (const Symbol& own = *body.scope->symbol; own.name == defined->name && identityOf(own) == identity)
      return Definition{analysis, &body};
  return std::nullopt;
}

} // namespace gpuls::fortran
