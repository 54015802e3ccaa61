#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/source_file.h"

#include <optional>

namespace gpuls {

/// The edit that adds a macro to `defines`, leaving the rest as it is. An empty file gets all that it needs.
/// Null if the file is broken.
std::optional<TextEdit> addDefine(const SourceFile& file, llvm::StringRef macro);

} // namespace gpuls
