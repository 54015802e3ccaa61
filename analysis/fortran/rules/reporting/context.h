#pragma once

#include "analysis/fortran/edit/statement_editor.h"
#include "analysis/fortran/flow/summaries.h"
#include "analysis/fortran/rules/reporting/shared_rules.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/Twine.h>

#include <chrono>

namespace gpuls::fortran {

/// What a rule reads, and where its findings go.
class RuleContext {
public:
  /// Thrown by `report` and `add`. Working out a fix may read the whole unit, so very many take quadratic time.
  struct OutOfTime : std::exception {};

  RuleContext(const FileAnalysis& analysis, FileFlow& flow, std::chrono::seconds timeLimit)
      : analysis(analysis), file(*analysis.syntax), flow(flow), timeLimit_(timeLimit) {}

  bool enabled(const Rule& rule) const { return !rule.pedantic || analysis.settings.pedantic; }
  /// The result is valid until the next report. That of a rule that is not enabled is dropped.
  Diagnostic& report(const Rule& rule, const Site& site, const llvm::Twine& message);
  Diagnostic& report(const Rule& rule, const Action& action, Span span, const llvm::Twine& message) {
    return report(rule, {action.index, span}, message);
  }
  /// For a finding that is made elsewhere, or lies in no statement.
  void add(Diagnostic diagnostic, StatementIndex statement = noStatement);
  llvm::ArrayRef<Diagnostic> findings() const { return findings_; }
  std::vector<Diagnostic> finish() { return std::move(findings_); }
  /// Past this many findings the file is beyond repair by single fixes, and costly ones are left out.
  bool worthSuggesting() const { return findings_.size() < 200; }

  /// For a fix that is safe as the statement reads here: unsafe if another build may read it otherwise.
  Safety safetyIn(StatementIndex statement) const;

  /// Source text between quotes, shortened if it is long.
  std::string inQuotes(const Site& site) const;
  std::string inQuotes(const Action& action, const Value& value) const { return inQuotes({action.index, value.span}); }
  StatementEditor editor(StatementIndex statement) const { return {file, statement}; }
  StatementEditor editor(const Action& action) const { return {file, action.index}; }

  const FileAnalysis& analysis;
  const ParsedFile& file;
  FileFlow& flow;

private:
  std::chrono::seconds timeLimit_;
  std::vector<Diagnostic> findings_;
  Diagnostic dropped_;
  /// In the thread's processor time, which a busy machine does not use up.
  std::chrono::nanoseconds deadline_{};
};

inline std::string inQuotes(const Symbol& symbol) { return inQuotes(symbol.spelling); }
/// As `.F90` and `.CUF` are, which compilers pass through the preprocessor.
bool hasUpperCaseExtension(const ParsedFile& file);
/// `device`, `pinned` and so on; `host` for data without an attribute.
llvm::StringRef wordFor(Memory memory);
/// Points at the symbol's declaration, unless that is built in.
Diagnostic& noteDeclaration(Diagnostic& finding, const Symbol& symbol, const llvm::Twine& what = "is declared here");

} // namespace gpuls::fortran
