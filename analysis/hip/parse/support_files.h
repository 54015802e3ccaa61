#pragma once

#include "analysis/base/embedded_file.h"

namespace gpuls {

/// The files of `support/`.
llvm::ArrayRef<EmbeddedFile> hipSupportFiles();

} // namespace gpuls
