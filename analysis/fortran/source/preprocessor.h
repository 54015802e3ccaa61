#pragma once

#include "analysis/fortran/source/assumptions.h"
#include "analysis/fortran/source/conditional_stack.h"
#include "analysis/fortran/source/file_lines.h"
#include "analysis/fortran/source/include_search.h"
#include "analysis/fortran/source/macro_expander.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::fortran {

/// Obeys the `#` directives and hands out the active lines, of the main file and of what it includes.
/// Macros are left to the reader of the lines, which knows what is code.
class Preprocessor {
public:
  /// Starts on the first of `source.files`.
  Preprocessor(LogicalSource& source, const FileSettings& settings, bool cuda, FileStore& files,
               SourceFindings& findings);

  /// The line lasts until the next call. `quote` is that of a character constant that the last line left open.
  std::optional<MappedView> nextLine(char quote);
  /// Passes over active lines that hold no directive.
  void skipLines(BytesToSkip bytesToSkip) {
    if (!open_.empty() && open_.back().conditionals.active())
      open_.back().lines.skip(bytesToSkip);
  }
  /// Of the line that was handed out last.
  const SourceFile& currentFile() const { return open_.back().lines.file(); }
  /// Obeys an INCLUDE line: the next line is the first of that file.
  void includeFile(MappedView name) { include(name, /*isHeader=*/false); }

  const MacroTable& macros() const { return macros_; }
  MacroExpander& expander() { return expander_; }

  /// A `MissingInclude` for each include that has failed. The caller takes them away.
  std::vector<SourceStatement>& missingIncludes() { return missingIncludes_; }
  bool missesHeader() const { return missesHeader_; }
  /// There was a directive of the template language fypp.
  bool sawTemplateDirective() const { return sawTemplateDirective_; }

private:
  struct OpenFile {
    FileLines lines;
    ConditionalStack conditionals;
    /// Of the macros when it was opened.
    uint32_t macroVersion = 0;
  };

  void open(const SourceFile& file);
  bool isDirective(llvm::StringRef line, size_t hash, char quote) const;
  MappedView withoutCComments(Span line, char quote);

  void readDirective(Span line, uint32_t hash);
  bool obeyConditional(llvm::StringRef name, MappedView operand, const DirectivePlace& place);
  void obey(llvm::StringRef name, MappedView operand, Location place);
  Condition testExpression(MappedView text, Location place);
  Condition testDefined(MappedView operand, bool wanted, Location place);
  void define(MappedView operand, Location place);
  void reportMessage(llvm::StringRef directive, llvm::StringRef message, Location place);
  void reportUnknown(llvm::StringRef name, MappedView operand, Location place);

  void includeHeader(MappedView operand, Location place);
  void include(MappedView name, bool isHeader);
  void enter(const SourceFilePtr& file, Location name);
  void skipInclude(MappedView name, bool isHeader, const llvm::Twine& advice);

  LogicalSource& source_;
  IncludeSearch includes_;
  SourceFindings& findings_;
  MacroTable macros_;
  MacroExpander expander_;
  Assumptions assumptions_;
  std::vector<OpenFile> open_;

  Segment lineSegment_;
  MappedText lineText_;
  size_t directiveBytes_ = 0;

  Location outermostInclude_;
  size_t includedBytes_ = 0;
  llvm::SmallVector<FileId> includedOnce_;
  llvm::StringSet<> reportedMissing_;
  std::vector<SourceStatement> missingIncludes_;
  bool missesHeader_ = false;
  bool reportedUnknown_ = false;
  bool sawTemplateDirective_ = false;
};

} // namespace gpuls::fortran
