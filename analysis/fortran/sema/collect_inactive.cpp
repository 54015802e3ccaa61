#include "analysis/fortran/sema/collector.h"

namespace gpuls::fortran {

void Collector::doubtInactiveAttributes() {
  const auto& mentions = file_.inactiveCuda.mentions;
  const auto first = llvm::partition_point(
      mentions, [&](const InactiveCuda::Mention& mention) { return mention.statement <= scope_.begin; });
  for (auto mention = first; mention != mentions.end() && mention->statement < scope_.end; ++mention) {
    if (isInChild(mention->statement))
      continue;
    if (Draft* draft = ownDraft(mention->name); draft && !draft->symbol->memorySite.valid())
      draft->symbol->memory = Memory::Unknown;
  }
}

llvm::ArrayRef<InactiveBranch> Collector::branchesOfUnknownBuild(StatementIndex opener, StatementIndex end) const {
  if (!resolver_.settings.mayLackMacros)
    return {};
  return file_.source->inactiveBranchesWithin(opener, end);
}

/// With no macros given, the code, or a user of the module, may well be meant for another build than the one that we
/// see.
void Collector::noteInactiveNames() {
  const bool hasMembers = scope_.isModule() || scope_.kind == ScopeKind::DerivedType;
  for (const InactiveBranch& branch : branchesOfUnknownBuild(scope_.begin, scope_.end)) {
    if (isInChild(branch.statement))
      continue;
    bool inProcedure = false;
    for (const llvm::StringRef line : linesOf(file_, branch)) {
      const bool isHeader = line.contains_insensitive("subroutine ") || line.contains_insensitive("function ");
      const bool wasInProcedure =
          std::exchange(inProcedure, isHeader ? !line.starts_with_insensitive("end") : inProcedure);
      if (wasInProcedure && !isHeader)
        continue;
      // Every build is likely to take one of several alternatives.
      const bool isAlternative = branch.untakenBranches > 1;
      if (isAlternative && (line.contains("::") || line.starts_with_insensitive("use")))
        forEachWord(line, [&](llvm::StringRef word) { scope_.doubtfulNames.insert(Name::of(word)); });
      if (const Name module = moduleUsedBy(line)) {
        scope_.mayUseMore = true;
        scope_.open |= isAlternative;
        if (const UnitPtr used = resolver_.unit.links.lookup(module).unit; used && used->builtin)
          scope_.inactiveUses.push_back(used->scope);
      }
      if (hasMembers)
        forEachWord(line, [&](llvm::StringRef word) { scope_.inactiveNames.insert(Name::of(word)); });
    }
  }
}

/// Whether an inactive branch just ahead of the statement lies in a scope inside this one.
bool Collector::isInChild(StatementIndex statement) const {
  const auto child =
      llvm::partition_point(scope_.children, [&](const Scope* inner) { return inner->end <= statement; });
  return child != scope_.children.end() && (*child)->begin < statement;
}

} // namespace gpuls::fortran
