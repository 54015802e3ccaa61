#include "server/lsp/bridge_watch.h"

#include "server/engine/bridge/bridge.h"

namespace gpuls::lsp {
namespace {

constexpr std::chrono::milliseconds pauseBeforeOtherSide(150);

bool looksTheSame(const Diagnostic& left, const Diagnostic& right) {
  return left.location == right.location && left.message == right.message &&
         std::ranges::equal(left.related, right.related, {}, &RelatedLocation::location, &RelatedLocation::location);
}

} // namespace

BridgeWatch::BridgeWatch(Engine& engine, Scheduler& scheduler, std::function<void()> onNews)
    : engine_(engine), scheduler_(scheduler), onNews_(std::move(onNews)), bridge_(std::make_unique<Bridge>(engine)) {}

BridgeWatch::~BridgeWatch() = default;

void BridgeWatch::fileChanged(FileId file) {
  bridge_->fileChanged(file);
  findings_.erase(file);
  std::exchange(pause_, {}).cancel();
  scheduler_.postAfter(pauseBeforeOtherSide, pause_, onNews_);
}

void BridgeWatch::projectChanged() {
  bridge_->projectChanged();
  findings_.clear();
}

bool BridgeWatch::update(const FileCheck& check) {
  const FileId file = check.context.file;
  Bridge::Findings found;
  if (check.analysis)
    found = bridge_->checkFortran(*check.analysis);
  else if (check.isText && check.context.language == Language::Hip)
    found = bridge_->checkHip(file);
  // An open file is read for its own findings.
  for (const FileId unread : found.unread)
    if (!engine_.files().hasOverlay(unread))
      read(unread);
  const auto [known, isNew] = findings_.try_emplace(file);
  if (!isNew && (!found.unread.empty() || std::ranges::equal(known->second, found.diagnostics, looksTheSame)))
    return false;
  known->second = std::move(found.diagnostics);
  return true;
}

void BridgeWatch::read(FileId hipFile) {
  if (!engine_.files().read(hipFile) || !beingRead_.insert(hipFile).second)
    return;
  scheduler_.runInLane(Scheduler::Lane::HipCompiling,
                       [this, hipFile, settings = engine_.settingsOf(hipFile, Language::Hip)] {
                         engine_.hip().check(hipFile, settings, /*compile=*/false, reading_);
                         scheduler_.post([this, hipFile] {
                           beingRead_.erase(hipFile);
                           onNews_();
                         });
                       });
}

} // namespace gpuls::lsp
