#pragma once

#include "analysis/base/arena.h"
#include "analysis/base/diagnostic.h"
#include "analysis/base/file_settings.h"
#include "analysis/base/file_store.h"

namespace gpuls::fortran {

enum class StatementRole : uint8_t {
  Code,
  /// `!$cuf`. The text of a directive starts after its sentinel.
  CufDirective,
  /// `!$acc`
  AccDirective,
  /// `!$omp`
  OmpDirective,
  /// `!dir$`, `!pgi$`, `!dec$`, `!gcc$`
  CompilerDirective,
  /// Stands where the text of an include that could not be read would be. The text is the file's name.
  MissingInclude,
};

/// A run of a statement's text and the bytes that it came from. It ends where the next one begins.
struct Segment {
  uint32_t textBegin = 0;
  FileId file = FileId::None;
  uint32_t fileBegin = 0;
  /// Zero if the run is a copy of the file's bytes. Otherwise it stands for a macro use of this length.
  uint32_t macroLength = 0;
};

/// One statement or directive: lines joined, macros expanded, label, comments and outer blanks removed.
/// Letter case is kept. Tabs are blanks. In fixed form, blanks outside character constants are removed,
/// and a Hollerith constant is a character constant.
struct SourceStatement {
  llvm::StringRef text;
  llvm::ArrayRef<Segment> segments;
  /// All of its bytes in the file where it starts, with its label or sentinel, without a trailing comment.
  Location extent;
  /// Zero if it has none.
  uint32_t label = 0;
  StatementRole role = StatementRole::Code;
  /// Blanks were removed, so a keyword may run into a name.
  bool fixedForm = false;
  /// At least part of it stands on a `!@cuf` or `!$` line.
  bool conditional = false;
  /// The source layer has reported it, or it ends in a dangling `&`: it gets no syntax error.
  bool damaged = false;
  /// An `#include` ahead of it could not be read, so it may use macros that were not expanded.
  bool mayUseUnknownMacros = false;

  /// The bytes behind a range of `text`; for text that a macro produced, the whole use of the macro.
  /// A macro's arguments keep their own bytes, so several ranges may lead to one place.
  Location locate(Span range) const;
  /// Whether the range holds no text that a macro produced and lies in one file, so that it can be edited.
  bool isVerbatim(Span range) const;
};

struct Inclusion {
  /// The file's name in the INCLUDE line or `#include`.
  Location name;
  /// None if it was not found.
  FileId file = FileId::None;
  /// The first `#include` or INCLUDE on the way from the main file; `name` itself if it stands there.
  Location outermost;
};

struct InactiveBranch {
  /// The lines between the directives.
  Location lines;
  Location directive;
  /// An undefined macro whose definition would make the branch active, if there is one.
  llvm::StringRef enablingMacro;
  /// The index of the statement that it cuts through, else of the one that follows.
  uint32_t statement = 0;
  /// How many branches its conditional has, if none of them is active. Else zero.
  uint32_t untakenBranches = 0;
};

struct MacroUse {
  Location name;
  /// The name in the `#define`; invalid if it comes from the settings or is predefined.
  Location definition;
  llvm::StringRef replacement;
};

/// A file as the parser sees it, with what it includes.
struct LogicalSource {
  std::vector<SourceStatement> statements;
  /// The main file first, then each file that it includes.
  std::vector<SourceFilePtr> files;
  std::vector<Inclusion> inclusions;
  std::vector<InactiveBranch> inactiveBranches;
  /// The name in each active `#define`.
  std::vector<Location> macroDefinitions;
  std::vector<MacroUse> macroUses;
  /// From the comment character to the end of the line; in order within each file.
  std::vector<Location> comments;
  std::vector<Diagnostic> diagnostics;
  SourceForm form = SourceForm::Free;
  /// An `#error` is active.
  bool hasErrorDirective = false;
  /// There is a `!@cuf` line outside the inactive branches, live or not.
  bool hasCufLines = false;
  /// `_CUDA` was tested or used, so the other value of `cuda` may give other statements.
  bool mentionsCudaMacro = false;
  Arena arena;

  /// Null if it is not one of `files`.
  const SourceFile* findFile(FileId id) const;
  /// Those that lie after the statement `opener` and before the last statement of [opener, end).
  llvm::ArrayRef<InactiveBranch> inactiveBranchesWithin(uint32_t opener, uint32_t end) const;
};

enum class Reading : uint8_t {
  All,
  /// Comments may be missing, and so may the statements that `mayBeHeader` rules out.
  Headers,
};

/// With `cuda`, `_CUDA` is defined and `!@cuf` lines are code. Directives are kept whatever the settings.
std::unique_ptr<LogicalSource> readSource(const SourceFilePtr& file, const FileSettings& settings, bool cuda,
                                          FileStore& files, Reading reading = Reading::All);

} // namespace gpuls::fortran
