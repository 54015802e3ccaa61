#pragma once

// The rules' pages as a reader gets them.

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gpuls {

/// What `--explain` prints for a known code.
std::string explainRule(llvm::StringRef code);
/// The text of docs/rules.md.
std::string rulesManual();

} // namespace gpuls
