#pragma once

#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/edit/statement_editor.h"

// Edits to a directive. They keep its letter case and sentinel, and continue a line that would get too long.
// Each gives no edits if it cannot be made, as within a macro.
namespace gpuls::fortran {

/// `private(a, b)`, or with a modifier `reduction(+:a)` or `map(to:a)`.
struct NewClause {
  /// In lower case.
  std::string name;
  std::string modifier;
  /// As they are to be spelt.
  std::vector<std::string> items;
};

/// The items of a single new clause join one of the same name and modifier, if the directive has that.
Edits addClauses(const ParsedFile& file, const Region& region, llvm::ArrayRef<NewClause> clauses);
/// Adds a clause whose one item is the variable, and takes that out of the clauses that would contradict it.
Edits moveToClause(const ParsedFile& file, const Region& region, const Symbol& variable, const NewClause& clause,
                   llvm::function_ref<bool(const RegionClause&)> contradicts);
/// `copy`, or OpenMP's `map(tofrom:)`; on `exit data`, `copyout` or `map(from:)`.
NewClause clauseToCopyBack(const Region& region, std::string item);
/// Replaces a word of a directive.
Edits replaceInDirective(const ParsedFile& file, StatementIndex directive, Span span, llvm::StringRef text);

} // namespace gpuls::fortran
