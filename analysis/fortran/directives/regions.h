#pragma once

#include "analysis/fortran/sema/file_analysis.h"
#include "analysis/fortran/syntax/offload_directive.h"

// The OpenACC and OpenMP directives of a file, with their meaning. Each dialect is read as if the other were comments,
// since programs put both on one loop and switch on one.
namespace gpuls::fortran {

struct RegionClause {
  const OffloadClause* syntax = nullptr;
  /// The meaning of each of `syntax->items`; empty where those are not known to be Fortran's. A variable is a
  /// designator whose symbol is the one that the body's actions have.
  ValueList values;
  /// The members of the common blocks that it lists.
  SymbolList commonMembers;

  Name name() const { return syntax->name.name; }
  bool is(llvm::StringRef lowerCase) const { return syntax->is(lowerCase); }
  /// Whether it lists the variable, a part of it, or its common block.
  bool lists(const Symbol& variable) const;
  /// The first item that is the variable or a part of it. Null if there is none.
  const Value* itemFor(const Symbol& variable) const;
};

/// The levels of parallelism that a loop's directive names. OpenMP's `distribute` is gang, `do` and `taskloop` are
/// worker, and `simd` is vector. None is named where the compiler chooses.
struct Levels {
  bool gang = false;
  bool worker = false;
  bool vector = false;

  bool any() const { return gang || worker || vector; }
};

enum class LoopMode : uint8_t {
  /// Also for a directive that claims no loop.
  Sequential,
  /// The compiler runs it in parallel if it can prove that safe: `auto`, or a loop in `kernels`.
  Automatic,
  /// The program asserts that the iterations are independent.
  Parallel,
};

/// A directive other than an END, with the statements that it applies to. A standalone one has none.
struct Region {
  const OffloadDirective* syntax = nullptr;
  /// The directive's statement.
  StatementIndex index = 0;
  /// The first statement past the region and its END.
  StatementIndex end = 0;
  StatementIndex endDirective = noStatement;
  /// Where its names are looked up.
  const Scope* scope = nullptr;
  /// Null in an interface body or a type.
  const Body* body = nullptr;
  /// The construct that the directive stands in; null at the top of the body.
  const Action* construct = nullptr;
  /// The innermost region of the same dialect around it.
  const Region* parent = nullptr;
  std::vector<const Region*> children;
  std::vector<RegionClause> clauses;
  /// All that it holds, at any depth: a slice of `Body::all`. Without statements it is empty, but still starts at the
  /// first action after the directive.
  llvm::ArrayRef<const Action*> actions;

  /// The loops that it claims, outermost first: several under `collapse` or `tile`, as far as the nest has them.
  llvm::SmallVector<const Action*, 3> loops;
  /// How many loops it asks for; zero if that is not known.
  unsigned depth = 0;
  Levels levels;
  LoopMode mode = LoopMode::Sequential;

  /// It needs an END and has none; it is taken to reach to the end of the construct that it stands in.
  bool lacksEnd = false;
  /// It lacks its END or its loop, or part of it could not be read or resolved, so it may mean anything.
  bool doubtful = false;

  const DirectiveForm& form() const { return *syntax->form; }
  Dialect dialect() const { return syntax->dialect; }
  bool isOpenAcc() const { return dialect() == Dialect::OpenAcc; }
  bool has(llvm::StringRef leaf) const { return form().has(leaf); }
  bool encloses(StatementIndex statement) const { return index < statement && statement < end; }
  /// The first of that name, or null.
  const RegionClause* find(llvm::StringRef clause) const;
  /// Whether the clause is there, with no other value than 1.
  bool hasOne(llvm::StringRef clause) const;
  /// The innermost of itself and the regions around it that has one of the leaves. May be null.
  const Region* innermost(std::initializer_list<llvm::StringRef> leaves) const;
  /// Itself or the region around it that moves execution to the device. May be null.
  const Region* computeRegion() const;
  /// Whether it, or a region around it, is doubtful.
  bool inDoubt() const { return doubtful || (parent && parent->inDoubt()); }
};

/// Whether the build compiles the dialect's directives.
enum class Switch : uint8_t {
  Off,
  On,
  /// Nothing says how the file is built, so they are taken as meant. `!$` lines and `_OPENMP` are still off.
  Assumed,
};
Switch switchOf(Dialect dialect, const FileSettings& settings);

/// A directive that makes no region: it is unknown or nested too deeply, or it is an END that closes nothing.
struct StrayDirective {
  const OffloadDirective* syntax = nullptr;
  StatementIndex index = 0;
  const Scope* scope = nullptr;
};

/// Immutable, and valid while the analysis is. Costs one pass over the statements for a file without directives.
class FileRegions {
public:
  enum class Dialects : uint8_t { SwitchedOn, All };

  explicit FileRegions(const FileAnalysis& analysis, Dialects dialects = Dialects::SwitchedOn);
  FileRegions(const FileRegions&) = delete;
  FileRegions& operator=(const FileRegions&) = delete;

  const FileAnalysis& analysis() const { return analysis_; }
  /// In the order of the text.
  llvm::ArrayRef<const Region*> all() const { return ordered_; }
  std::vector<const Region*> of(const Body& body) const;
  /// The region that the statement opens or is the END of. Null if there is none.
  const Region* at(StatementIndex directive) const;
  /// The innermost that encloses the statement. Null if there is none.
  const Region* around(StatementIndex statement, Dialect dialect) const;

  llvm::ArrayRef<StrayDirective> strays() const { return strays_; }
  /// The references and faults of the names in clauses.
  const Facts& facts() const { return facts_; }

private:
  const FileAnalysis& analysis_;
  std::deque<Region> regions_;
  std::vector<const Region*> ordered_;
  std::vector<StrayDirective> strays_;
  Facts facts_;
};

} // namespace gpuls::fortran
