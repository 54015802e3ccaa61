#pragma once

#include "analysis/fortran/sema/file_analysis.h"
#include "analysis/fortran/sema/lookup.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {

struct Occurrence;

/// Leads from places in the text to the statements and scopes of an analysis. It is for one thread.
class FileView {
public:
  explicit FileView(const FileAnalysis& analysis);

  /// The last statement of its file that starts at or before the place; `noStatement` if there is none.
  StatementIndex statementAt(Location place) const;
  /// The innermost one. A header and an END lie in the scope that they enclose. May be null.
  const Scope* scopeOf(StatementIndex index) const { return index < scopes_.size() ? scopes_[index] : nullptr; }
  /// Also between statements. Null outside all units.
  const Scope* scopeAt(Location place) const;
  /// As `lookup`, with the variables that are declared by their use alone.
  Lookup find(const Scope& scope, Name name) const;
  llvm::ArrayRef<const Symbol*> implicitVariables(const Scope& scope) const;

  llvm::StringRef textAt(Location place) const { return syntax.textOf(place.file).text(place.span); }
  const SourceFile& text() const { return syntax.textOf(analysis.file); }
  Location extentOf(StatementIndex index) const { return syntax.source->statements[index].extent; }
  /// The actions of the file itself, not of those that it includes, whose statements touch the range.
  llvm::ArrayRef<const Action*> actionsIn(Span range) const;

  const FileAnalysis& analysis;
  const ParsedFile& syntax;
  /// For `occurrencesIn`.
  mutable std::shared_ptr<const std::vector<Occurrence>> occurrences;

private:
  void findImplicitVariables();

  std::vector<const Scope*> scopes_;
  std::vector<StatementIndex> byPlace_;
  mutable std::vector<const Action*> ownActions_;
  llvm::DenseMap<const Scope*, llvm::SmallVector<const Symbol*>> implicit_;
};

/// Where the name characters that lead up to an offset begin.
uint32_t wordStart(llvm::StringRef text, uint32_t offset);
/// The statement and all that it encloses, as far as that stands in the same file.
Span wholeExtent(const ParsedFile& file, StatementIndex index);
/// Whether a preprocessor line lies between the two statements, so that another build may have other statements there.
/// Also true if they stand in different files.
bool hasPreprocessorLines(const FileView& view, StatementIndex first, StatementIndex last);
/// The statements that enclose one, outermost first.
llvm::SmallVector<StatementIndex> openersAround(const ParsedFile& file, StatementIndex index);

} // namespace gpuls::fortran
