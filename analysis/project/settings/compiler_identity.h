#pragma once

#include "analysis/base/file_settings.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls {

/// The compiler that the words before the first option name. Behind a wrapper such as `mpif90` or `ftn`, it is the one
/// whose options are given. Empty if nothing tells.
std::optional<FortranCompiler> identifyFortranCompiler(llvm::ArrayRef<std::string> arguments);

} // namespace gpuls
