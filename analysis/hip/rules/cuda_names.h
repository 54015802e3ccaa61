#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gpuls::hip {

/// What HIP would call a name of CUDA's runtime, whether or not it has that; empty for other names.
std::string hipTwinOf(llvm::StringRef name);
/// Empty unless it is a header of CUDA's that HIP has a twin of.
llvm::StringRef hipHeaderFor(llvm::StringRef header);

} // namespace gpuls::hip
