#include "server/lsp/disk_watcher.h"

#include "analysis/project/files/paths.h"
#include "analysis/project/settings/settings_store.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <sys/inotify.h>
#include <unistd.h>

namespace gpuls::lsp {
namespace {

constexpr uint32_t cameOrWent = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;

unsigned settingsFilesIn(const std::string& folder) {
  llvm::SmallVector<llvm::StringRef> names{settingsFileName, CompileDatabase::fileName};
  llvm::append_range(names, fortlsFileNames);
  unsigned found = 0;
  for (const llvm::StringRef name : names)
    found = found * 2 + (llvm::sys::fs::exists(folder + "/" + name) ? 1 : 0);
  return found;
}

} // namespace

void DiskChanges::add(const std::string& path, bool createdOrDeleted, bool isFolder) {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  if (SettingsStore::isSettingsName(name)) {
    settings = true;
    return;
  }
  if (name.starts_with("."))
    return;
  listing |= createdOrDeleted && (isFolder || languageOfPath(path) == Language::Fortran);
  if (!isFolder)
    files.insert(path);
}

DiskWatcher::DiskWatcher() : descriptor_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

DiskWatcher::~DiskWatcher() { ::close(descriptor_); }

void DiskWatcher::watch(llvm::StringRef folder, Interest interest) {
  const std::scoped_lock lock(mutex_);
  auto seen = seen_.find(folder.str());
  if (seen == seen_.end())
    seen = seen_.emplace(folder, Seen{DiskStamp(folder.str()), settingsFilesIn(folder.str())}).first;
  seen->second.interest = std::max(seen->second.interest, interest);
  const int watch = ::inotify_add_watch(descriptor_, folder.str().c_str(), cameOrWent | IN_CLOSE_WRITE | IN_ONLYDIR);
  if (watch < 0)
    return;
  Interest& known = folders_[watch][folder.str()];
  known = std::max(known, interest);
}

DiskChanges DiskWatcher::findChanges() {
  DiskChanges changes;
  std::unique_lock lock(mutex_);
  // No entry is ever removed, so the lock need not be held while the disk answers.
  for (auto& [folder, seen] : seen_) {
    const DiskStamp earlier = seen.stamp;
    lock.unlock();
    const DiskStamp now(folder);
    const std::optional<unsigned> settingsFiles =
        now.showsNoChangeSince(earlier) ? std::nullopt : std::optional(settingsFilesIn(folder));
    lock.lock();
    if (!settingsFiles)
      continue;
    seen.stamp = now;
    changes.settings |= std::exchange(seen.settingsFiles, *settingsFiles) != settingsFiles;
    changes.listing |= seen.interest == Interest::AllFiles;
  }
  return changes;
}

void DiskWatcher::record(int watch, uint32_t mask, llvm::StringRef name, DiskChanges& changes) {
  // Events were lost, and reading the settings again reads everything again.
  changes.settings |= (mask & IN_Q_OVERFLOW) != 0;
  const auto folders = folders_.find(watch);
  if (folders == folders_.end())
    return;
  if (mask & IN_IGNORED) {
    folders_.erase(folders);
    return;
  }
  for (const auto& [folder, interest] : folders->second)
    if (interest == Interest::AllFiles || SettingsStore::isSettingsName(name))
      changes.add(resolvePath(folder, name), mask & cameOrWent, mask & IN_ISDIR);
}

DiskChanges DiskWatcher::takeChanges() {
  const std::scoped_lock lock(mutex_);
  DiskChanges changes;
  alignas(inotify_event) char buffer[16384];
  for (ssize_t size = 0; (size = ::read(descriptor_, buffer, sizeof buffer)) > 0;)
    for (const char* at = buffer; at < buffer + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      record(event->wd, event->mask, event->len > 0 ? event->name : "", changes);
      at += sizeof(inotify_event) + event->len;
    }
  return changes;
}

} // namespace gpuls::lsp
