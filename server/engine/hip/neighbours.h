#pragma once

#include "analysis/base/file_store.h"

// Questions about the other C++ and HIP files of a file's project, answered from their text alone.
// `project` is the file's `FileSettings::projectFolder`.
namespace gpuls {

/// Where another source file seems to define a device function or variable of that name.
Location findDeviceDefinition(llvm::StringRef name, bool isFunction, FileId user, llvm::StringRef project,
                              FileStore& files);

/// The nearest folder of the project in which an `#include` of that name would find a file; empty if there is none.
std::string findIncludeFolder(llvm::StringRef name, const std::string& user, llvm::StringRef project);

struct HipIncluder {
  FileId source = FileId::None;
  /// The file names of the header and of those that include it, however indirectly.
  std::vector<std::string> headers;
};

/// Whether the settings show a source file to be HIP, where its own text does not.
using HipTest = llvm::function_ref<bool(llvm::StringRef path)>;

/// The nearest HIP source file that includes the header, itself or through other headers.
HipIncluder findHipIncluder(FileId header, llvm::StringRef project, FileStore& files, HipTest isHip);

} // namespace gpuls
