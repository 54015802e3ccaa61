#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace gpuls {

/// Replaces a file whole or not at all, keeping its mode and any link that leads to it. A missing file is created.
/// One with several hard links is written in place, once a copy of the new text is safe on the disk.
/// Refuses a file that is read-only, or that no longer holds `expected`.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef expected, llvm::StringRef text);

} // namespace gpuls
