#include "server/lsp/disk_sync.h"

#include "server/lsp/session.h"

namespace gpuls::lsp {

using namespace std::chrono_literals;

DiskSync::DiskSync(Session& session) : session_(session) {
  // A checkout or a build changes many files in a row.
  constexpr auto settlingTime = 50ms;
  if (session.watcher.descriptor() >= 0)
    session.scheduler.whenReadable(session.watcher.descriptor(), settlingTime, [this] { catchUp(); });
  scheduleLook();
}

DiskSync::Look DiskSync::look(llvm::ArrayRef<FileId> compared) const {
  const Clock::time_point start = Clock::now();
  Look found{session_.watcher.findChanges(), session_.engine.files().findChangedOnDisk(compared)};
  found.time = Clock::now() - start;
  return found;
}

void DiskSync::takeIn(const Look& found, DiskChanges events) {
  lookBefore_ = std::exchange(lastLook_, found.time);
  events.settings |= found.changes.settings;
  events.listing |= found.changes.listing;
  for (const FileId file : found.files) {
    const std::string& path = session_.engine.files().pathOf(file);
    events.files.insert(path);
    // What is read and is no source may be a response file.
    events.settings |= languageOfPath(path) == Language::None;
  }
  if (events.settings || events.listing || !events.files.empty())
    session_.apply(events);
}

void DiskSync::catchUp() {
  constexpr auto negligible = 1ms;
  DiskChanges events = session_.watcher.takeChanges();
  // One event may be all that shows of a swapped folder.
  if (events.listing || std::min(lastLook_, lookBefore_) < negligible)
    takeIn(look(), std::move(events));
  else if (events.settings || !events.files.empty())
    session_.apply(events);
}

void DiskSync::catchUpFully() { takeIn(look(), session_.watcher.takeChanges()); }

bool DiskSync::stillFit(llvm::ArrayRef<TextEdit> edits) {
  std::set<FileId> closed;
  for (const TextEdit& edit : edits)
    if (!session_.documents.find(edit.location.file))
      closed.insert(edit.location.file);
  if (closed.empty())
    return true;
  Look found = look(llvm::to_vector(closed));
  const bool fit = llvm::none_of(found.files, [&](FileId file) { return closed.contains(file); });
  if (fit)
    session_.scheduler.post([this, found = std::move(found)] { takeIn(found); });
  else
    takeIn(found);
  return fit;
}

void DiskSync::scheduleLook() {
  // At most half a percent of one core, however slow the disk.
  const auto pause = std::max<Clock::duration>(2s, 200 * lastLook_);
  session_.scheduler.postAfter(std::chrono::ceil<std::chrono::milliseconds>(pause), {}, [this] {
    session_.scheduler.runInLane(Scheduler::Lane::DiskChecking, [this] {
      session_.scheduler.post([this, found = look()] {
        scheduleLook();
        takeIn(found);
      });
    });
  });
}

} // namespace gpuls::lsp
