#pragma once

#include "analysis/fortran/source/line_cursor.h"
#include "analysis/fortran/source/mapped_text.h"

namespace gpuls::fortran {

/// Gives the size of some whole lines at the start of a text.
using BytesToSkip = llvm::function_ref<size_t(llvm::StringRef)>;

/// The lines of one open file, with what C's preprocessor does first: it joins lines at a backslash and drops
/// `/* */` comments. A `/**/` stays, since it pastes tokens.
class FileLines {
public:
  FileLines(const SourceFile& file, LogicalSource& source)
      : file_(&file), source_(&source), cursor_(file), lastCommentClose_(findLastCommentClose(file.text())) {}

  const SourceFile& file() const { return *file_; }
  bool atEnd() const { return cursor_.atEnd(); }
  uint32_t offset() const { return cursor_.offset(); }
  Span take() { return cursor_.take(); }
  void skip(BytesToSkip bytesToSkip) { cursor_.moveTo(offset() + bytesToSkip(cursor_.restInLfLines())); }

  /// Whether a C comment could open in the line that was just taken.
  bool mayHoldCComment(Span line) const { return line.begin < lastCommentClose_ && file_->text(line).contains("/*"); }
  /// Reads the Fortran line that was just taken, and the lines that a C comment joins to it.
  /// No comment opens ahead of `codeBegin`, where the character constant of `quote` is open, if there is one.
  void readCode(Span line, uint32_t codeBegin, char quote, MappedText& output);
  /// Reads the rest of a directive's line, and the lines that are joined to it.
  void readDirective(Span rest, MappedText& output);

private:
  static uint32_t findLastCommentClose(llvm::StringRef text);
  void copyWithoutComments(Span line, uint32_t at, bool directive, MappedText& output);
  std::optional<Span> commentAt(uint32_t at, uint32_t lineEnd) const;

  const SourceFile* file_;
  LogicalSource* source_;
  LineCursor cursor_;
  /// Zero if the file has no `*/`.
  uint32_t lastCommentClose_;
};

} // namespace gpuls::fortran
