#pragma once

#include "analysis/base/file_store.h"
#include "analysis/project/settings/settings_layer.h"

namespace gpuls {

/// Splits as a shell does, but expands nothing. A no-break space counts as a blank.
std::vector<std::string> splitCommand(llvm::StringRef command);

/// Puts the words of each readable `@FILE` in its place. Paths are relative to `folder`.
std::vector<std::string> expandResponseFiles(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                                             FileStore& files);

// Both pass over what they do not know, so that nothing in a project can make a compiler load or write a file.
/// The options of nvfortran, gfortran, flang and, in part, ifx, Cray's ftn and XL Fortran.
SettingsLayer readFortranOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder);
/// The options of hipcc, Clang and, for its targets, nvcc.
SettingsLayer readHipOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder);

} // namespace gpuls
