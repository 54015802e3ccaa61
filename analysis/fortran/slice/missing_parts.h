#pragma once

#include "analysis/fortran/slice/open_conditionals.h"
#include "analysis/fortran/slice/slice.h"

#include <set>

namespace gpuls::fortran {

/// Tells whether a slice would be another if the missing include files and modules were at hand. A name that is
/// declared with its type is taken to be what it seems; any other, and any text that a missing macro may choose, is
/// not.
class MissingParts {
public:
  /// `standIns` are the empty files and modules that take the place of missing ones.
  explicit MissingParts(const FileSettings& settings, std::set<FileId> standIns = {})
      : settings_(settings), standIns_(std::move(standIns)) {}

  /// Gives the slice an obstacle if it rests on something that is missing.
  void check(Slice& slice);

private:
  struct Gaps {
    ParsedFilePtr file;
    std::vector<Inclusion> includes;
    /// The first of those that is an `#include`.
    std::optional<Inclusion> header;
    std::vector<OpenConditional> conditionals;
  };

  const Gaps& gapsOf(const ParsedFilePtr& file);
  const Gaps* gapsOf(const Unit& unit);
  bool lacksMacros(const Unit& unit);
  /// `whole` is the text without which `part` would not be asked about.
  void checkText(const Gaps& gaps, Location part, Location whole) const;
  void checkNames(const Facts& facts, Location part);
  void checkSymbol(const Symbol& symbol);
  void checkImplicit(const Symbol& symbol, const Gaps& gaps);
  /// What is missing from the scope's own statements, in words; empty if nothing is.
  std::string gapIn(const Scope& scope);

  const FileSettings& settings_;
  std::set<FileId> standIns_;
  std::map<const ParsedFile*, Gaps> gaps_;
  std::map<const Unit*, const Gaps*> unitGaps_;
  std::map<const Unit*, bool> lacksMacros_;
  /// For the current slice.
  llvm::DenseSet<const Symbol*> seen_;
  std::vector<const Symbol*> pending_;
};

} // namespace gpuls::fortran
