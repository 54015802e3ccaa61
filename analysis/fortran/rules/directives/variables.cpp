#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

bool decidesSharing(const RegionClause& clause) {
  return isOneOf(clause.name(), {"private", "firstprivate", "lastprivate", "reduction", "shared", "linear"});
}

bool exclude(const RegionClause& first, const RegionClause& second) {
  return decidesSharing(first) && decidesSharing(second) && first.name() != second.name() &&
         !(isOneOf(first.name(), {"firstprivate", "lastprivate"}) &&
           isOneOf(second.name(), {"firstprivate", "lastprivate"}));
}

/// Empty if the operator can combine values of the type, or is the user's own.
llvm::StringRef typeNeededBy(Name operation, const Type& type) {
  if (!type.known() || type.derived || type.is(TypeCategory::Character))
    return "";
  if (isOneOf(operation, {"+", "-", "*"}))
    return type.isNumeric() ? "" : "a number";
  if (isOneOf(operation, {"max", "min"}))
    return type.is(TypeCategory::Integer) || type.is(TypeCategory::Real) ? "" : "an integer or a real";
  return isOneOf(operation, {".and.", ".or.", ".eqv.", ".neqv."}) && !type.is(TypeCategory::Logical) &&
                 !type.is(TypeCategory::Integer)
             ? "a logical"
             : "";
}

void checkItem(RuleContext& context, const Region& region, const RegionClause& clause, const Value& item) {
  const Site site{region.index, item.span};
  const std::string word = context.inQuotes({region.index, clause.syntax->name.span});
  const bool isConstant = item.kind == ValueKind::Literal || (item.isDesignator() && !item.isVariable());
  if (isConstant && isOneOf(clause.name(), {"private", "lastprivate", "reduction"})) {
    context.report(invalidClause, site, word + " needs a variable, but " + context.inQuotes(site) + " is a constant");
    return;
  }
  if (item.kind != ValueKind::Object || item.symbol->doubtful)
    return;
  if (clause.is("reduction") && !clause.syntax->words.empty()) {
    const Name operation = clause.syntax->words.back().name;
    if (const llvm::StringRef needed = typeNeededBy(operation, item.type); !needed.empty())
      noteDeclaration(context.report(invalidClause, site,
                                     "a reduction with " + inQuotes(operation.str()) + " needs " + needed + ", but " +
                                         context.inQuotes(site) + " is " + spellingOf(item.type)),
                      *item.symbol);
  }
  // A combined construct may give one clause to `target` and the other to the teams.
  if (region.isOpenAcc() || region.form().computes())
    return;
  for (const RegionClause* earlier = region.clauses.data(); earlier != &clause; ++earlier)
    if (exclude(*earlier, clause) && earlier->lists(*item.symbol))
      context.report(invalidClause, site,
                     context.inQuotes(site) + " cannot be in both " + inQuotes(earlier->name().str()) + " and " + word);
}

} // namespace

void checkClauseVariables(RuleContext& context, const Region& region) {
  if (region.doubtful)
    return;
  for (const RegionClause& clause : region.clauses)
    for (const Value* item : clause.syntax->listsVariables() ? clause.values : ValueList())
      checkItem(context, region, clause, *item);
  if (const RegionClause* collapse = region.find("collapse"); collapse && collapse->values.size() == 1) {
    const Value& count = *collapse->values.front();
    if ((count.isVariable() && !count.root().symbol->doubtful && count.root().symbol->hasDeclaredType) ||
        count.integer().value_or(1) < 1)
      context.report(invalidClause, {region.index, count.span}, "the number of loops must be a positive constant");
  }
}

} // namespace gpuls::fortran
