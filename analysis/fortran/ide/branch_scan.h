// A quick look at all branches of a file, for the lines that bear on what a name means. It errs towards too many.
#pragma once

#include "analysis/fortran/ide/include_guesses.h"

#include <llvm/ADT/SmallVector.h>

namespace gpuls::fortran {

/// The two names of a rename. `to` may be empty.
struct NamePair {
  Name from;
  Name to;
};

/// Of a file with all that any branch of it includes.
struct BranchScan {
  struct Test {
    std::string condition;
    /// The `#` of its directive. Invalid for a sentinel, which tests its macro, and for a guessed folder.
    Location directive;
  };

  /// Each has one branch more than it has tests, whether or not an `#else` is written.
  struct Branch {
    uint32_t conditional = UINT32_MAX;
    uint32_t ordinal = 0;

    bool isConditional() const { return conditional != UINT32_MAX; }
    auto operator<=>(const Branch&) const = default;
  };

  struct Conditional {
    Branch parent;
    llvm::SmallVector<Test, 1> tests;
  };

  struct Line {
    enum class Kind : uint8_t {
      /// It has one of the names, in a statement that declares nothing.
      Action,
      /// It has one of the names, or may change how text that has one is read.
      Declaration,
      /// It names a derived type or a namelist, and so may bear on a component or a keyword.
      Typing,
      Use,
    };
    Kind kind;
    Branch branch;
    /// A user of the file's modules may notice it.
    bool isExported = false;
    // Of a USE.
    Name module;
    /// It has no ONLY, or has one of the names.
    bool passesName = false;
    /// It has one of the names, and a `=>`.
    bool renames = false;
  };

  /// A word that contains one of the names, in a statement with BIND.
  struct Label {
    std::string text;
    Location location;
  };

  /// A folder that has an include which the settings do not find. A conditional that no file has stands for the choice.
  struct GuessedFolder {
    std::string condition;
    std::string path;
  };

  std::vector<SourceFilePtr> texts;
  std::vector<Conditional> conditionals;
  std::vector<Line> lines;
  std::vector<Name> modules;
  std::vector<Label> labels;
  std::vector<GuessedFolder> guessedFolders;
  bool hasFrom = false;
  bool hasTo = false;
  /// One of the names stands in the header of a procedure.
  bool hasHeader = false;
  /// `from` may be an argument keyword, or the file has statements that can tie the dummies of two procedures.
  bool mayShareDummy = false;
  bool hasNamelist = false;
};

BranchScan scanBranches(Workspace& workspace, IncludeGuesses& guesses, FileId file, NamePair names);

} // namespace gpuls::fortran
