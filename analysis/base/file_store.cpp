#include "analysis/base/file_store.h"

#include "analysis/base/file_system.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace gpuls {
namespace {

llvm::ErrorOr<std::string> readRegularFile(const std::string& path, const DiskStamp& stamp) {
  if (const std::error_code error = stamp.whyNoFile(FileStore::maxFileBytes))
    return error;
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true);
  if (!buffer)
    return buffer.getError();
  return (*buffer)->getBuffer().str();
}

uint64_t digestOf(const llvm::ErrorOr<std::string>& text) { return text ? llvm::xxh3_64bits(*text) | 1U : 0; }

} // namespace

FileId FileStore::idOf(llvm::StringRef path) {
  llvm::SmallString<256> absolute(path);
  // Without a working directory the path stays as it is, and reading it fails with the cause.
  [[maybe_unused]] const std::error_code error = llvm::sys::fs::make_absolute(absolute);
  if (llvm::sys::path::is_absolute(absolute))
    absolute = withoutDots(absolute);
  const std::scoped_lock lock(mutex_);
  const auto [entry, added] = ids_.try_emplace(absolute, static_cast<FileId>(entries_.size() + 1));
  if (added)
    entries_.push_back({.path = absolute.str().str()});
  return entry->second;
}

const std::string& FileStore::pathOf(FileId file) const {
  const std::scoped_lock lock(mutex_);
  assert(indexOf(file) < entries_.size() && "the id comes from this store");
  return entries_[indexOf(file)].path;
}

llvm::ErrorOr<SourceFilePtr> FileStore::read(FileId file) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[indexOf(file)];
  if (entry.overlay)
    return entry.overlay;
  if (auto held = entry.disk.lock())
    return held;
  lock.unlock();
  const DiskStamp stamp(entry.path);
  auto text = readRegularFile(entry.path, stamp);
  const uint64_t digest = digestOf(text);
  lock.lock();
  if (!entry.stamp)
    std::tie(entry.stamp, entry.digest) = std::pair(stamp, digest);
  if (!text)
    return text.getError();
  auto source = std::make_shared<const SourceFile>(file, entry.path, std::move(*text));
  entry.disk = source;
  return source;
}

void FileStore::forgetDiskText(FileId file) {
  const std::scoped_lock lock(mutex_);
  entries_[indexOf(file)].disk.reset();
  entries_[indexOf(file)].stamp.reset();
}

std::vector<FileId> FileStore::findChangedOnDisk(llvm::ArrayRef<FileId> compared) {
  assert(llvm::is_sorted(compared));
  std::vector<FileId> changed;
  std::unique_lock lock(mutex_);
  for (size_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    if (!entry.stamp || entry.overlay)
      continue;
    const auto file = static_cast<FileId>(index + 1);
    const auto [stamp, digest] = std::pair(*entry.stamp, entry.digest);
    lock.unlock();
    const DiskStamp now(entry.path);
    const bool isTrusted = now.showsNoChangeSince(stamp) && !llvm::binary_search(compared, file);
    const uint64_t digestNow = isTrusted ? digest : digestOf(readRegularFile(entry.path, now));
    lock.lock();
    if (digestNow != digest)
      changed.push_back(file);
    else if (entry.stamp && entry.digest == digest)
      entry.stamp = now;
  }
  return changed;
}

SourceFilePtr FileStore::setOverlay(FileId file, std::string text) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[indexOf(file)];
  return entry.overlay = std::make_shared<const SourceFile>(file, entry.path, std::move(text));
}

void FileStore::removeOverlay(FileId file) {
  const std::scoped_lock lock(mutex_);
  entries_[indexOf(file)].overlay.reset();
  entries_[indexOf(file)].disk.reset();
  entries_[indexOf(file)].stamp.reset();
}

bool FileStore::hasOverlay(FileId file) const {
  const std::scoped_lock lock(mutex_);
  return entries_[indexOf(file)].overlay != nullptr;
}

std::vector<SourceFilePtr> FileStore::overlays() const {
  const std::scoped_lock lock(mutex_);
  std::vector<SourceFilePtr> texts;
  for (const Entry& entry : entries_)
    if (entry.overlay)
      texts.push_back(entry.overlay);
  return texts;
}

} // namespace gpuls
