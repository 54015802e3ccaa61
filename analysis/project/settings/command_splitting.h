#pragma once

#include "analysis/base/file_store.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls {

/// Splits as a shell does, but expands nothing. A no-break space counts as a blank.
std::vector<std::string> splitCommand(llvm::StringRef command);

/// Puts the words of each readable `@FILE` in its place. Paths are relative to `folder`.
std::vector<std::string> expandResponseFiles(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                                             FileStore& files);

} // namespace gpuls
