#pragma once

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/rules/reporting/context.h"

// Each family of rules on directives has a file; the pages are in directives.md.
namespace gpuls::fortran {

inline constexpr Rule invalidClause{"invalid-clause", Severity::Error};
inline constexpr Rule misplacedDirective{"misplaced-directive", Severity::Error};

/// The words of a directive or an END, as far as they can be judged without the statements around it.
void checkWords(RuleContext& context, const OffloadDirective& directive, StatementIndex index);
void checkEnds(RuleContext& context, const FileRegions& regions);
/// Where the directive stands, and the loop that it claims.
void checkPlacement(RuleContext& context, const Region& region);
void checkBranches(RuleContext& context, const FileRegions& regions, const Body& body);
void checkClauseNames(RuleContext& context, const FileRegions& regions);
void checkClauseVariables(RuleContext& context, const Region& region);
void checkDefaultNone(RuleContext& context, const FileRegions& regions, const Region& region);
void checkRoutines(RuleContext& context, const FileRegions& regions);
void checkCudaBorder(RuleContext& context, const FileRegions& regions, const Region& region);
void checkResults(RuleContext& context, const FileRegions& regions, const Region& region);
void checkRaces(RuleContext& context, const FileRegions& regions);

/// `'!$acc parallel loop'`
inline std::string titleOf(const DirectiveForm& form, llvm::StringRef prefix = "") {
  return ("'" + sentinelOf(form.dialect) + " " + prefix + form.name + "'").str();
}
inline Site siteOf(const Region& region) { return {region.index, region.syntax->name}; }
/// An `!$acc loop` that is not combined with a compute construct.
inline bool isOnlyLoopOfOpenAcc(const Region& region) {
  return region.isOpenAcc() && !region.form().computes() && region.has("loop");
}
/// For what nvfortran lets through: with that compiler, the rule is for `--pedantic`.
inline Rule unlessNvfortran(const RuleContext& context, const Rule& rule) {
  return {rule.code, rule.severity, context.analysis.settings.compiler == FortranCompiler::Nvidia};
}
/// Whether a word of a directive may be a macro that we have not seen.
bool mayBeMacro(const RuleContext& context, const Site& word);
/// Whether the procedure may have statements or directives that we cannot see or read.
bool hasGaps(const RuleContext& context, const Scope& unit, Dialect dialect);

} // namespace gpuls::fortran
