#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// A place that stands for an entity. One place may stand for several.
struct Occurrence {
  enum class Role : uint8_t {
    /// Its name stands there, or another name that a USE gave it.
    Written,
    /// A generic or a binding stands there, and the call selects the entity.
    Selected,
    /// A macro stands there, whose replacement has the name.
    Expanded,
    /// Its name seems to stand there, in text that these settings leave out.
    Inactive,
  };

  Location location;
  /// Where the entity is declared and its name there, which together tell it from any other in the project.
  Location entity;
  Name name;
  /// Null for a macro, a COMMON block and the name of a construct.
  const Symbol* symbol = nullptr;
  Role role = Role::Written;
  bool isMacro = false;
  bool isCommonBlock = false;

  bool isConstruct() const { return !symbol && !isMacro && !isCommonBlock; }
};

/// In the file and those that it includes, ordered by place. They are found once, and kept in the view.
const std::vector<Occurrence>& occurrencesIn(const FileView& view);
/// Lets the view leave out the symbols that neither have one of the names nor are written so, which is faster.
void narrowOccurrences(FileView& view, llvm::ArrayRef<Name> names);
/// Just of the entities of one name.
std::vector<Occurrence> occurrencesOf(const FileView& view, Name name);
/// The name as it stands there, which a USE may have given.
Name writtenName(const FileView& view, const Occurrence& occurrence);
/// The same as a comparison with `writtenName`, and faster.
bool isWrittenAs(const FileView& view, const Occurrence& occurrence, Name name);

} // namespace gpuls::fortran
