#pragma once

#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// A header of a well-known library, which a cluster has and a laptop may well lack.
bool isLibraryHeader(llvm::StringRef header);

/// A library keeps to its own prefix, and no header defines the compiler's macros. One that a build generates may
/// define any other, unless it is for the version. `isAngled`: it is included with `<>`.
bool mayDefineMacro(llvm::StringRef header, bool isAngled, llvm::StringRef macro);

/// `mpi.h` or `omp.h`, if the name has its prefix and the file was read with our declarations for it. Else empty.
llvm::StringRef builtinHeaderFor(llvm::StringRef name, const Tree& tree);

} // namespace gpuls::hip
