#pragma once

// What completion inserts for a procedure, in the editors' snippet syntax.

#include "analysis/fortran/ide/parameters.h"

namespace gpuls::fortran {

/// With chevrons if each of the lists is a kernel's, and with the required arguments if there is just one list.
std::string callSnippet(llvm::StringRef name, llvm::ArrayRef<ParameterList> lists);
/// For a procedure whose dummies are not known.
std::string callSnippet(llvm::StringRef name, bool isKernel);

} // namespace gpuls::fortran
