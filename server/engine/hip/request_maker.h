#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/backend/toolchain.h"
#include "analysis/base/file_settings.h"
#include "server/engine/hip/neighbours.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include <mutex>
#include <set>

namespace gpuls {

std::vector<const gpu::Target*> hipTargetsOf(const FileSettings& settings);

/// Works out how Clang is to read a file, where the settings leave that open. Thread-safe.
class HipRequestMaker {
public:
  explicit HipRequestMaker(FileStore& files) : files_(files) {}

  backend::HipRequest requestFor(FileId file, const FileSettings& settings, const backend::Toolchain& tools);
  /// A header is read as part of a file that includes it, if there is one.
  HipIncluder includerOf(FileId file, const FileSettings& settings, HipTest isHip = nullptr);
  /// With no compile command to say where a project keeps its headers, the nearest of that name is taken. What one
  /// file needs, the others in its folder get from the start. False if the request stays as it is.
  bool learnIncludeFolder(llvm::StringRef header, const FileSettings& settings, backend::HipRequest& request);
  /// Others in which a file may be meant, unless one has been chosen for it.
  std::vector<backend::HipDialect> otherDialects(const backend::HipRequest& request, const FileSettings& settings);
  void chooseDialect(const backend::HipRequest& request);
  void forget(FileId file);

private:
  FileStore& files_;
  std::mutex mutex_;
  std::map<FileId, HipIncluder> includers_;
  llvm::StringMap<backend::HipDialect> dialects_;
  /// By the folder of the files that need them.
  llvm::StringMap<llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>> learntOptions_;
};

} // namespace gpuls
