#pragma once

#include "analysis/fortran/syntax/statement.h"

#include <vector>

namespace gpuls::fortran {

struct ParsedFile;

/// An index into a file's statements.
using StatementIndex = uint32_t;
constexpr StatementIndex noStatement = UINT32_MAX;

struct NestingFault {
  enum class Kind : uint8_t {
    /// `statement` opens what nothing closes; `other` is the statement that showed it, or none at the end of the file.
    MissingEnd,
    /// The END `statement` is of another kind than `other`, which it closes.
    WrongEndKind,
    WrongEndName,
    /// Nothing is open that `statement` could close or continue.
    Stray,
    DeclarationAfterExecutable,
    /// It stands in a module, a type or an interface, which `other` opens.
    ExecutableOutsideProcedure,
    StatementAfterContains,
    MissingContains,
    /// Constructs are nested past the limit; the rest of the file is not read.
    TooDeep,
  };
  Kind kind;
  StatementIndex statement;
  StatementIndex other = noStatement;
};

/// A top-level unit. A main program may lack its PROGRAM statement.
struct UnitExtent {
  StatementIndex begin;
  StatementIndex end;
  Construct construct;
  bool hasHeader;
  /// An END, a CONTAINS or a header in it is missing or wrong, so its procedures may not be those meant.
  bool damaged = false;
};

/// The tree of constructs and units, laid over the list of statements.
struct Nesting {
  static constexpr size_t maxDepth = 250;

  /// For each statement, the first one past it and all that it encloses, its END included.
  std::vector<StatementIndex> next;
  std::vector<UnitExtent> units;
  std::vector<NestingFault> faults;
};

Nesting nest(const ParsedFile& file);

/// The statements directly inside a range.
class Children {
public:
  struct Iterator {
    const Nesting* nesting;
    StatementIndex index;

    StatementIndex operator*() const { return index; }
    void operator++() {
      assert(nesting->next[index] > index && "a construct ends after it begins");
      index = nesting->next[index];
    }
    bool operator!=(StatementIndex end) const { return index < end; }
  };

  Children(const Nesting& nesting, StatementIndex begin, StatementIndex end) : begin_{&nesting, begin}, end_(end) {}
  Children(const Nesting& nesting, StatementIndex opener) : Children(nesting, opener + 1, nesting.next[opener]) {}

  Iterator begin() const { return begin_; }
  StatementIndex end() const { return end_; }

private:
  Iterator begin_;
  StatementIndex end_;
};

} // namespace gpuls::fortran
