#pragma once

#include "analysis/base/file_store.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls {

/// Whether C++ text has an `#include` of HIP's runtime header.
bool includesHipRuntime(const SourceFile& file);

/// Whether C++ text has an `#include` that may name the header at this absolute path.
bool mayInclude(const SourceFile& file, llvm::StringRef header);

/// Whether C++ text gets HIP's runtime header through headers of its own, with no `#if` on the way.
bool alwaysReachesHipRuntime(const SourceFilePtr& file, llvm::ArrayRef<std::string> includeDirs, FileStore& files);

} // namespace gpuls
