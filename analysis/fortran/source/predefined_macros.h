#pragma once

#include "analysis/base/file_settings.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace gpuls::fortran {

/// What the file's compiler defines unasked, each as it would follow `#define`.
llvm::SmallVector<llvm::StringRef, 32> predefinedMacros(const FileSettings& settings, bool cuda);

/// Whether some compiler defines it, so that no header of a project would.
bool isCompilerMacro(llvm::StringRef name);

} // namespace gpuls::fortran
