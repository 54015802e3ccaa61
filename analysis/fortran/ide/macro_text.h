// What the preprocessor does to a name on its way into a statement.
#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// Whether the macro that is used at the place has the name as a word of its own, in a `#define` that can be edited.
bool macroSpells(const FileView& view, Location use, Name name);

/// How a name that is written in the arguments of a macro is used there.
enum class MacroArgument : uint8_t {
  /// It stands in no macro's arguments.
  None,
  Copied,
  /// It also becomes part of another name or of a character constant.
  Transformed,
};

MacroArgument macroArgumentAt(const FileView& view, Location name);

/// Whether the place lies in a `#define` that has a parameter of that spelling.
bool isInMacroWithParameter(const FileView& view, Location place, llvm::StringRef parameter);

} // namespace gpuls::fortran
