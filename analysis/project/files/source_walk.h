#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace gpuls {

struct FoundFiles {
  /// Sorted.
  std::vector<std::string> paths;
  /// A message for each folder that could not be read.
  std::vector<std::string> errors;
};

/// The files below the folders that `wantsFile` takes. Hidden names and CMake's own folders are passed over.
/// Links are followed, and what several paths lead to is listed once, by a path without links if it has one.
FoundFiles findFiles(llvm::ArrayRef<std::string> folders, llvm::function_ref<bool(const std::string&)> entersFolder,
                     llvm::function_ref<bool(const std::string&)> wantsFile);

} // namespace gpuls
