// What the preprocessor does to a name on its way into a statement.
#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// Where the name stands in a `#define`, and in those of the macros that it uses.
std::vector<Location> placesInMacro(const FileView& view, Location definition, Name name);

/// Whether the macro that is used at the place has the name as a word of its own, in a `#define` that can be edited.
bool macroSpells(const FileView& view, Location use, Name name);

/// Whether a longer name in the macro that is used at the place would push the expanded line past its last column.
bool expandsPastLastColumn(const FileView& view, Location use, Name name, size_t newSize);

/// How a name that is written in the arguments of a macro is used there.
enum class MacroArgument : uint8_t {
  /// It stands in no macro's arguments.
  None,
  Copied,
  /// It also becomes part of another name or of a character constant.
  Transformed,
};

MacroArgument macroArgumentAt(const FileView& view, Location name);
/// Where the name stands in the arguments of a macro, whether or not a statement gets it as it is.
std::vector<Location> placesInArguments(const FileView& view, const MacroUse& use, Name name);

/// Whether the place lies in a `#define` that has a parameter of that spelling.
bool isInMacroWithParameter(const FileView& view, Location place, llvm::StringRef parameter);

} // namespace gpuls::fortran
