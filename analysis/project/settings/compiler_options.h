#pragma once

#include "analysis/project/settings/settings_layer.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls {

// Both pass over what they do not know, so that nothing in a project can make a compiler load or write a file.
/// The options of nvfortran, gfortran, flang and, in part, ifx, Cray's ftn and XL Fortran.
SettingsLayer readFortranOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder);
/// The options of hipcc, Clang and, for its targets, nvcc.
SettingsLayer readHipOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder);

} // namespace gpuls
