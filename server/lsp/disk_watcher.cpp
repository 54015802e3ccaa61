#include "server/lsp/disk_watcher.h"

#include "analysis/project/files/paths.h"
#include "analysis/project/settings/settings_store.h"

#include <llvm/Support/Path.h>

#include <sys/inotify.h>
#include <unistd.h>

namespace gpuls::lsp {
namespace {

constexpr uint32_t cameOrWent = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;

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

DiskWatcher::DiskWatcher() : descriptor_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), isIncomplete_(descriptor_ < 0) {}

DiskWatcher::~DiskWatcher() { ::close(descriptor_); }

void DiskWatcher::watch(llvm::StringRef folder, Interest interest) {
  const std::scoped_lock lock(mutex_);
  const int watch = ::inotify_add_watch(descriptor_, folder.str().c_str(), cameOrWent | IN_CLOSE_WRITE | IN_ONLYDIR);
  if (watch < 0) {
    isIncomplete_ |= errno == ENOSPC;
    return;
  }
  Interest& known = folders_[watch][folder.str()];
  known = std::max(known, interest);
}

bool DiskWatcher::isIncomplete() const {
  const std::scoped_lock lock(mutex_);
  return isIncomplete_;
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
