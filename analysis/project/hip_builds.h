#pragma once

#include "analysis/base/file_store.h"
#include "analysis/project/settings/settings_layer.h"

#include <map>
#include <mutex>

namespace gpuls {

/// The options that a project's Makefiles and CMake files give its HIP and C++ sources. Thread-safe.
class HipBuilds {
public:
  explicit HipBuilds(FileStore& files);
  ~HipBuilds();

  /// From the builds between `projectFolder` and the file. Empty if none compiles it, or only for CUDA.
  std::optional<SettingsLayer> optionsOf(llvm::StringRef path, llvm::StringRef projectFolder);
  /// Whether a file that came, went or changed may change the options.
  bool restOn(llvm::StringRef path);
  void reload();

private:
  class Search;
  std::vector<Search>& searchesIn(llvm::StringRef folder);

  FileStore& files_;
  std::mutex mutex_;
  /// One for each build of a folder.
  std::map<std::string, std::vector<Search>, std::less<>> searches_;
};

} // namespace gpuls
