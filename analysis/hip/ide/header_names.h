#pragma once

#include "analysis/base/editor_answers.h"

namespace gpuls::hip {

struct HeaderName {
  llvm::StringRef name;
  EntityKind kind;
  /// It is a function, and nothing before its name can stand for `__device__`.
  bool isHostFunction = false;
};

/// The macros, namespaces, types and functions that a header declares at file scope, as far as its tokens show them.
/// The text must end in a null character, as a file's does.
std::vector<HeaderName> namesDeclaredIn(llvm::StringRef text);

} // namespace gpuls::hip
