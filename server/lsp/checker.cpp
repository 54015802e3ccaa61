#include "server/lsp/checker.h"

#include "server/engine/hip/readings.h"

namespace gpuls::lsp {
namespace {

using namespace std::chrono_literals;

constexpr auto pauseBeforeReadingHip = 50ms;
constexpr auto pauseBeforeCompilingHip = 500ms;
constexpr auto pauseBeforeCompiling = 200ms;
constexpr auto pauseBeforeOtherConfigurations = 400ms;
/// After so many, a check runs to its end, so that a stream of requests cannot keep the findings away.
constexpr unsigned mostInterruptions = 3;

void restart(Cancellation& work) { std::exchange(work, {}).cancel(); }

bool pointsOutside(const Diagnostic& finding, FileId file) {
  const auto isElsewhere = [&](const auto& part) { return part.location.file != file; };
  return isElsewhere(finding) || llvm::any_of(finding.related, isElsewhere) ||
         llvm::any_of(finding.fixes, [&](const Fix& fix) { return llvm::any_of(fix.edits, isElsewhere); });
}

} // namespace

void Checker::fileChanged(FileId file) {
  ++changes_;
  interruptions_ = 0;
  engine_.workspaces().fileChanged(file);
  engine_.hip().readings().fileChanged(file);
  bridge_.fileChanged(file);
  const Language kind = languageOfPath(engine_.files().pathOf(file));
  if (documents_.find(file)) {
    lastEdited_ = file;
    invalidate(file);
  } else if (statuses_.contains(file)) {
    forget(file);
  }
  for (auto& [other, status] : statuses_) {
    if (!status.check)
      continue;
    status.calleesMayHaveChanged |= kind == Language::Fortran && status.hasKernels;
    if (status.check->analysis)
      status.mayBeOutdated = true;
    else if (status.check->context.language == Language::Hip && engine_.hip().readings().mayInclude(other, file))
      invalidate(other);
  }
  scheduleSweep();
}

void Checker::projectChanged() {
  bridge_.projectChanged();
  for (Document& document : documents_.all()) {
    documents_.updateLanguage(document);
    invalidate(document.file);
  }
  scheduleSweep();
}

void Checker::invalidate(FileId file) {
  Status& status = statuses_[file];
  status.check.reset();
  status.isPublished = false;
  restart(status.laterChecks);
  restart(status.slowWork);
}

void Checker::forget(FileId file) {
  const Status status = std::move(statuses_.extract(file).mapped());
  status.slowWork.cancel();
  status.laterChecks.cancel();
  publisher_.publish(file, {});
  kernels_.forget(file);
  scheduler_.runInLane(Scheduler::Lane::HipReading, [this, file] { engine_.hip().forget(file); });
  for (const auto& callback : status.waiting)
    callback();
}

void Checker::scheduleSweep() {
  if (std::exchange(isSweepScheduled_, true))
    return;
  // One file a turn, so that messages that came in the meantime go first.
  scheduler_.post([this, interruption = scheduler_.untilNextMessage()] {
    isSweepScheduled_ = false;
    if (updateNext(interruptions_ < mostInterruptions ? interruption : Cancellation()))
      scheduleSweep();
    else
      publisher_.publishSettingsProblems();
  });
}

bool Checker::updateNext(const Cancellation& interruption) {
  const auto isDue = [](const auto& entry) { return !entry.second.check || entry.second.mayBeOutdated; };
  auto next = statuses_.find(lastEdited_);
  if (next == statuses_.end() || !isDue(*next))
    next = llvm::find_if(statuses_, isDue);
  if (next == statuses_.end())
    return false;
  update(next->first, next->second, interruption);
  return true;
}

void Checker::flush() {
  while (updateNext(Cancellation())) {
  }
  publisher_.publishSettingsProblems();
}

void Checker::update(FileId file, Status& status, const Cancellation& interruption) {
  if (std::exchange(status.mayBeOutdated, false) && status.check && status.check->analysis) {
    // Places in another file move even when its interfaces stay the same.
    if (engine_.isOutdated(*status.check) ||
        llvm::any_of(status.check->findings, [&](const Diagnostic& finding) { return pointsOutside(finding, file); }))
      invalidate(file);
    else if (std::exchange(status.calleesMayHaveChanged, false))
      scheduleCompile(file, pauseBeforeCompiling, /*generateCode=*/true);
  }
  if (!status.check)
    analyse(*documents_.find(file), status, interruption);
}

void Checker::analyse(const Document& document, Status& status, const Cancellation& interruption) {
  // Set first, so that a file whose analysis throws is not tried for ever.
  status.check.emplace();
  const bool isFirst = !std::exchange(status.wasChecked, true);
  if (document.language != Language::None && !document.isFragment)
    status.check = engine_.analyse(document.file, document.language, interruption);
  if (document.language == Language::Fortran && interruption.cancelled()) {
    status.check.reset();
    ++interruptions_;
    return;
  }
  interruptions_ = 0;
  if (status.check->isText && document.language == Language::Hip) {
    scheduleCompile(document.file, isFirst ? 0ms : pauseBeforeReadingHip, /*generateCode=*/false);
    return;
  }
  if (status.check->analysis)
    checkOtherConfigurations(document.file, status);
  publish(document.file, {});
  scheduleCompile(document.file, pauseBeforeCompiling, /*generateCode=*/true);
}

void Checker::checkOtherConfigurations(FileId file, Status& status) {
  if (const std::string problem = engine_.configurations().whyNotChosen(file); !problem.empty())
    publisher_.showOnce(protocol::MessageType::Warning, problem);
  if (!engine_.configurations().isLarge(file)) {
    engine_.checkOtherConfigurations(*status.check);
    return;
  }
  scheduler_.postAfter(pauseBeforeOtherConfigurations, status.laterChecks, [this, file] {
    if (Status& later = statuses_.at(file); engine_.checkOtherConfigurations(*later.check))
      publish(file, later.compileFindings);
  });
}

void Checker::scheduleCompile(FileId file, std::chrono::milliseconds delay, bool generateCode) {
  Status& status = statuses_.at(file);
  restart(status.slowWork);
  kernels_.outdate(file);
  scheduler_.postAfter(delay, status.slowWork, [this, file, generateCode] {
    if (auto cutter = engine_.cutterFor(*statuses_.at(file).check, /*withOffloadedLoops=*/true))
      cutKernels(file, std::move(cutter), changes_);
    else
      startCompile(file, generateCode, nullptr);
  });
}

void Checker::cutKernels(FileId file, const std::shared_ptr<KernelCutter>& cutter, uint64_t changes) {
  if (changes != changes_)
    return scheduleCompile(file, pauseBeforeCompiling, /*generateCode=*/true);
  if (!cutter->cutNext())
    return startCompile(file, /*generateCode=*/true, cutter.get());
  scheduler_.post([this, file, cutter, changes, work = statuses_.at(file).slowWork] {
    if (!work.cancelled())
      cutKernels(file, cutter, changes);
  });
}

void Checker::startCompile(FileId file, bool generateCode, KernelCutter* cutter) {
  Status& status = statuses_.at(file);
  const auto job = engine_.prepareCompile(*status.check, generateCode, cutter);
  status.hasKernels = job && job->kernels;
  if (!job) {
    kernels_.complete(file, {});
    return;
  }
  if (job->generatesCode)
    kernels_.beginWork(file);
  using Lane = Scheduler::Lane;
  const Lane lane = job->kernels ? Lane::FortranCompiling : generateCode ? Lane::HipCompiling : Lane::HipReading;
  const auto showKernel = [this, file, work = status.slowWork](const KernelBoard::Reports& reports) {
    scheduler_.post([this, file, work, reports] {
      if (!work.cancelled())
        kernels_.add(file, reports);
    });
  };
  const auto showEarly = [this, file, work = status.slowWork](GpuFindings found) {
    scheduler_.post([this, file, work, found = std::move(found)] {
      if (!work.cancelled())
        showBeforeVerdicts(file, found);
    });
  };
  scheduler_.runInLane(lane, [this, job = *job, work = status.slowWork,
                              progress = KernelProgress{kernels_.cursor, showKernel, showEarly}] {
    if (work.cancelled())
      return;
    scheduler_.post([this, job, work, found = engine_.compile(job, work, progress)]() mutable {
      if (!work.cancelled())
        takeCompileFindings(job, std::move(found));
    });
  });
}

void Checker::showBeforeVerdicts(FileId file, const GpuFindings& found) {
  for (llvm::ArrayRef<gpu::KernelReport> rest = found.kernels; !rest.empty();) {
    const auto reports = rest.take_while(
        [&](const gpu::KernelReport& each) { return each.location == rest[0].location && each.name == rest[0].name; });
    kernels_.add(file, reports.vec());
    rest = rest.drop_front(reports.size());
  }
  if (found.diagnostics.size() != statuses_.at(file).compileFindings.size())
    publish(file, found.diagnostics);
}

void Checker::takeCompileFindings(const CompileJob& job, GpuFindings found) {
  const FileContext& context = job.context;
  Status& status = statuses_.at(context.file);
  // The worker read these itself. From now on, a change to one of them is noticed before its fix is given out.
  for (const Diagnostic& finding : found.diagnostics)
    for (const Fix& fix : finding.fixes)
      for (const TextEdit& edit : fix.edits)
        textOrEmpty(engine_.files(), edit.location.file);
  if (!llvm::is_contained(context.settings.ignoredRules, missingTool.code))
    for (const std::string& sentence : found.missingTools)
      publisher_.showOnce(protocol::MessageType::Info, sentence);
  if (job.generatesCode || !context.settings.compile)
    kernels_.complete(context.file, found.kernels);
  else
    scheduleCompile(context.file, pauseBeforeCompilingHip, /*generateCode=*/true);
  if (!status.isPublished || !status.compileFindings.empty() || !found.diagnostics.empty())
    publish(context.file, std::move(found.diagnostics));
  if (context.language == Language::Hip)
    publishBridgeChanges();
}

void Checker::publish(FileId file, std::vector<Diagnostic> compileFindings) {
  Status& status = statuses_.at(file);
  status.isPublished = true;
  status.compileFindings = compileFindings;
  bridge_.update(*status.check);
  llvm::append_range(compileFindings, bridge_.findingsOf(file));
  llvm::append_range(compileFindings, status.check->findings);
  publisher_.publish(file, std::move(compileFindings));
  for (const auto& callback : std::exchange(status.waiting, {}))
    callback();
}

void Checker::publishBridgeChanges() {
  for (auto& [file, status] : statuses_)
    if (status.isPublished && !status.mayBeOutdated && bridge_.update(*status.check))
      publish(file, status.compileFindings);
}

void Checker::whenCurrent(FileId file, std::function<void()> callback) {
  // Not this file alone: another that includes it may have findings in it.
  flush();
  Status& status = statuses_.at(file);
  // Without a language, the check is that of a fragment or one that failed, and nothing more will come.
  if (status.isPublished || status.check->context.language == Language::None)
    callback();
  else
    status.waiting.push_back(std::move(callback));
}

void Checker::stop() {
  bridge_.stop();
  for (const auto& [file, status] : statuses_) {
    status.slowWork.cancel();
    status.laterChecks.cancel();
  }
}

} // namespace gpuls::lsp
