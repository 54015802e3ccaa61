#pragma once

#include "analysis/fortran/source/hollerith.h"
#include "analysis/fortran/source/preprocessor.h"
#include "analysis/fortran/source/sentinel.h"

namespace gpuls::fortran {

/// The code of a line, up to its comment.
struct CodePiece {
  MappedView code;
  /// Of the character constant that it leaves open.
  char quote = 0;
  bool hasMacro = false;
  /// It has a `;`, or a blank other than a space.
  bool irregular = false;
};

/// What both source forms share: it joins the code of lines, expands macros, and turns the result into statements.
class StatementBuilder {
public:
  StatementBuilder(LogicalSource& source, Preprocessor& preprocessor, const FileSettings& settings, bool cuda,
                   SourceFindings& findings)
      : source_(source), preprocessor_(preprocessor), findings_(findings), cuda_(cuda), openAcc_(settings.openAcc),
        openMp_(settings.openMp) {}

  bool isOpen() const { return open_; }
  bool isOpen(StatementRole role) const { return open_ && statement_.role == role; }
  /// Of the character constant that the statement so far leaves open.
  char quote() const { return quote_; }
  llvm::StringRef text() const { return text_.text(); }

  /// Whether the line of a sentinel for conditional code is code.
  bool admits(Sentinel sentinel);
  void addComment(MappedView comment);
  /// The line with its macros expanded, if it starts with one: that may stand for a sentinel or a comment character.
  /// It lasts until the next call.
  std::optional<MappedView> expandLeadingMacro(MappedView line, size_t first);

  /// Ends the open statement, and begins one whose label, sentinel or text starts at `start`.
  void begin(StatementRole role, Location start, uint32_t label = 0);
  /// For `scan`. See `HollerithRewriter::rewrite`.
  MappedView withoutHolleriths(MappedView line, size_t padding) {
    return holleriths_.rewrite(line, text(), quote_, padding);
  }
  /// Reads a line as the next of the open statement, and records its comment.
  CodePiece scan(MappedView line);
  void append(const CodePiece& piece);
  /// Ends the open statement with its only piece, which saves a copy. False, with nothing done, unless it is plain.
  bool takeWhole(const CodePiece& piece);
  /// Keeps the next piece from running into a word of the last.
  void appendBlank(Location origin);
  /// Removes a final `&`, which only a macro can have left.
  bool dropTrailingAmpersand();
  void markConditional() { statement_.conditional = true; }
  void markDamaged() { statement_.damaged = true; }
  /// Whether the statement so far is a whole INCLUDE line.
  bool holdsIncludeLine() const;
  void finish();
  void finishSource();

private:
  CodePiece findCode(MappedView line, char quote) const;
  /// Those that the preprocessor has passed over since the last piece.
  void noteSkippedLines();
  void expandHeld(bool moreMayFollow);
  void closeConstant();
  void emitEach();
  void emit(MappedView text);
  void store(SourceStatement& statement, MappedView text);
  void placeInactiveBranches();
  void placeMissingIncludes();

  LogicalSource& source_;
  Preprocessor& preprocessor_;
  SourceFindings& findings_;
  bool cuda_;
  bool openAcc_;
  bool openMp_;

  bool open_ = false;
  /// All but the text of the open statement. Its extent is only where it starts.
  SourceStatement statement_;
  MappedText text_;
  char quote_ = 0;
  bool irregular_ = false;
  /// What follows `text_` and is not yet expanded: a macro whose arguments go on in the next line.
  MappedText held_;
  /// Of the character constant in which `held_` begins.
  char heldQuote_ = 0;

  HollerithRewriter holleriths_;
  MappedText expandedLine_;
  MappedText scratch_;
  const SourceFile* lastFile_ = nullptr;
  size_t codeBytes_ = 0;
  size_t placedBranches_ = 0;
};

} // namespace gpuls::fortran
