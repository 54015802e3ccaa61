#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/base/source_file.h"

namespace clang {
class Sema;
}

namespace gpuls::hip {

struct NameStart {
  /// The qualifier before it, such as `std::`.
  llvm::StringRef scope;
  llvm::StringRef letters;
  bool isInDeviceCode = false;
};

/// The names that begin so and are not declared at the cursor, from HIP's headers, ROCm's installed libraries, the
/// standard library and the headers in the file's own folders. Each comes with the edit that includes its header.
std::vector<Completion> unincludedNames(const NameStart& start, const SourceFile& file, clang::Sema& sema);

} // namespace gpuls::hip
