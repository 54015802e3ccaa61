#include "analysis/backend/result_cache.h"

#include "analysis/backend/scratch_folder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace gpuls::backend {

std::string ResultCache::defaultFolder() {
  if (const std::optional<std::string> chosen = llvm::sys::Process::GetEnv("GPULS_CACHE_DIR"))
    return *chosen;
  llvm::SmallString<128> folder;
  return llvm::sys::path::cache_directory(folder) ? (folder + "/gpuls").str() : "";
}

std::string ResultCache::keyOf(llvm::ArrayRef<std::string> parts) {
  llvm::BLAKE3 hash;
  for (const std::string& part : parts) {
    hash.update(std::to_string(part.size()) + ":");
    hash.update(part);
  }
  return llvm::toHex(hash.final<16>(), true);
}

// `pruneCache` touches only files with this prefix.
std::string ResultCache::pathOf(llvm::StringRef key) const { return folder_ + "/llvmcache-" + key.str(); }

std::optional<std::string> ResultCache::find(llvm::StringRef key) const {
  if (folder_.empty())
    return std::nullopt;
  const auto entry = llvm::MemoryBuffer::getFile(pathOf(key), false, false, true);
  if (!entry)
    return std::nullopt;
  const auto [checksum, value] = (*entry)->getBuffer().split('\n');
  if (checksum != keyOf({key.str(), value.str()}))
    return std::nullopt;
  return value.str();
}

void ResultCache::store(llvm::StringRef key, llvm::StringRef value) {
  if (folder_.empty() || llvm::sys::fs::create_directories(folder_))
    return;
  // The checksum makes a half-written entry a miss, so it can be written in place.
  std::ignore = writeFile(pathOf(key), keyOf({key.str(), value.str()}) + "\n" + value.str());

  llvm::CachePruningPolicy policy;
  policy.MaxSizeBytes = maxBytes_;
  policy.Expiration = std::chrono::days(30);
  storedSincePruning_ += value.size();
  if (storedSincePruning_ > maxBytes_ / 16) {
    storedSincePruning_ = 0;
    policy.Interval = std::chrono::seconds(0);
  }
  llvm::pruneCache(folder_, policy);
}

} // namespace gpuls::backend
