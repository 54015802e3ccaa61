#include "server/lsp/hip_indexer.h"

#include "analysis/base/wording.h"
#include "server/engine/bridge/bridge.h"
#include "server/engine/index/lookup.h"
#include "server/lsp/session.h"
#include "server/lsp/work_progress.h"

namespace gpuls::lsp {
namespace {

using namespace std::chrono_literals;
using indexing::Lookup;
using indexing::UnitJob;
using indexing::UnitReader;
using indexing::UnitReading;
using Due = llvm::ArrayRef<std::pair<FileId, UnitJob::Kind>>;

constexpr auto pauseAfterChange = 400ms;
constexpr auto pauseAfterEdit = 2s;
/// An idle worker holds 100 MB or more.
constexpr auto idleTimeOfWorkers = 20s;
/// After the first pass, fewer are done too soon for a sign to be more than a flicker.
constexpr size_t filesWorthShowing = 4;

} // namespace

class HipIndexer::State {
public:
  explicit State(Session& session) : index(session.engine), session_(session), reader_(session.engine.files()) {}

  void pauseFor(std::chrono::milliseconds delay) {
    std::exchange(pause_, {}).cancel();
    isPaused_ = true;
    session_.scheduler.postAfter(delay, pause_, [this] {
      isPaused_ = false;
      advance();
    });
  }

  void askForPass() {
    isPassDue_ = true;
    pauseFor(pauseAfterChange);
  }

  bool isWanted() {
    const std::vector<FileId> hipFiles = session_.checker.bridge().hipFiles();
    return !hipFiles.empty() &&
           !llvm::is_contained(session_.engine.settingsOf(hipFiles.front(), Language::Hip).ignoredRules, "clang");
  }

  void addWaiter(const Reply& reply, std::function<void(Lookup&)> attempt) {
    waiters_.push_back({reply, std::move(attempt)});
    advance();
  }

  void runTrials(const std::vector<UnitJob>& jobs, const Reply& reply,
                 std::function<void(std::vector<UnitReading>)> done) {
    struct Trials {
      std::vector<UnitReading> readings;
      size_t left = 0;
      std::function<void(std::vector<UnitReading>)> done;
    };
    const auto trials = std::make_shared<Trials>(std::vector<UnitReading>(jobs.size()), jobs.size(), std::move(done));
    if (jobs.empty())
      return trials->done({});
    trialsRunning_ += jobs.size();
    std::exchange(idling_, {}).cancel();
    for (size_t number = 0; number < jobs.size(); ++number)
      session_.scheduler.runInLane(Scheduler::Lane::HipIndexing, [this, trials, number, reply, job = jobs[number]] {
        session_.scheduler.post([this, trials, number, reply, reading = reader_.run(job, reply.cancellation())] {
          --trialsRunning_;
          trials->readings[number] = reading;
          if (--trials->left == 0)
            reply.attempt([&] { trials->done(std::move(trials->readings)); });
          advance();
        });
      });
  }

  indexing::ProjectIndex index;
  Cancellation stopping;

private:
  struct Waiter {
    Reply reply;
    std::function<void(Lookup&)> attempt;
  };

  void advance() {
    std::erase_if(waiters_, [&](const Waiter& waiter) {
      Lookup lookup(index);
      waiter.reply.attempt([&] { waiter.attempt(lookup); });
      if (waiter.reply.cancellation().cancelled() || !lookup.mustWait())
        return true;
      start(lookup.due());
      return false;
    });
    if (isPassDue_ && !isPaused_ && waiters_.empty() && trialsRunning_ == 0)
      continuePass();
    if (!running_.empty() || trialsRunning_ > 0)
      return;
    if (progress_ && !isPassDue_)
      std::exchange(progress_, nullptr)->end(counted(filesDone_, "file"));
    std::exchange(idling_, {}).cancel();
    session_.scheduler.postAfter(idleTimeOfWorkers, idling_, [this] { reader_.releaseWorkers(); });
  }

  void continuePass() {
    const auto due = isWanted() ? index.dueFor(index.texts().files(), indexing::ProjectIndex::Coverage::EachIncluder)
                                : std::vector<Due::value_type>();
    isPassDue_ = !due.empty();
    start(due);
  }

  void showProgress(Due due) {
    if (progress_ && due.front().second != UnitJob::Kind::Load)
      return progress_->report(100 * filesDone_ / (filesDone_ + due.size()));
    if (progress_ || !session_.capabilities.features.progress || (hasShownPass_ && due.size() < filesWorthShowing))
      return;
    hasShownPass_ = true;
    filesDone_ = 0;
    progress_ = std::make_shared<WorkProgress>(session_.client, "indexing");
    progress_->begin({{"title", "Indexing HIP and C++ files"}, {"percentage", 0}});
  }

  /// As many as there are workers. Entries on disk are quick, and are all loaded by one task.
  void start(Due due) {
    if (due.empty())
      return;
    showProgress(due);
    std::exchange(idling_, {}).cancel();
    std::vector<UnitJob> loads;
    for (const auto& [file, kind] : due) {
      if (running_.contains(file) || (kind != UnitJob::Kind::Load && running_.size() >= UnitReader::concurrency()))
        continue;
      UnitJob job = index.jobFor(file, kind);
      running_.insert(file);
      if (kind == UnitJob::Kind::Load)
        loads.push_back(std::move(job));
      else
        run({std::move(job)});
    }
    if (!loads.empty())
      run(std::move(loads));
  }

  void run(std::vector<UnitJob> jobs) {
    session_.scheduler.runInLane(Scheduler::Lane::HipIndexing, [this, jobs = std::move(jobs)] {
      std::vector<UnitReading> readings;
      readings.reserve(jobs.size());
      for (const UnitJob& job : jobs)
        readings.push_back(stopping.cancelled() ? UnitReading() : reader_.run(job, stopping));
      session_.scheduler.post([this, jobs, readings = std::move(readings)]() mutable {
        for (auto [job, reading] : llvm::zip_equal(jobs, readings)) {
          running_.erase(job.file);
          filesDone_ += job.kind != UnitJob::Kind::Load || !reading.unit.files.empty() ? 1 : 0;
          index.take(job, std::move(reading));
        }
        advance();
      });
    });
  }

  Session& session_;
  UnitReader reader_;
  std::vector<Waiter> waiters_;
  std::set<FileId> running_;
  size_t trialsRunning_ = 0;
  bool isPassDue_ = false;
  bool isPaused_ = false;
  Cancellation pause_;
  Cancellation idling_;

  /// Null unless a pass is being shown.
  std::shared_ptr<WorkProgress> progress_;
  size_t filesDone_ = 0;
  bool hasShownPass_ = false;
};

HipIndexer::HipIndexer(Session& session) : state_(std::make_unique<State>(session)) {}
HipIndexer::~HipIndexer() = default;

void HipIndexer::fileEdited(FileId file) {
  state_->index.fileChanged(file);
  state_->pauseFor(pauseAfterEdit);
}

void HipIndexer::fileChanged(FileId file) {
  if (state_->index.fileChanged(file) || indexing::isCText(state_->index.engine().files().pathOf(file)))
    state_->askForPass();
}

void HipIndexer::listingChanged() {
  state_->index.listingChanged();
  state_->askForPass();
}

void HipIndexer::projectChanged() {
  state_->index.projectChanged();
  state_->askForPass();
}

void HipIndexer::stop() { state_->stopping.cancel(); }

bool HipIndexer::isWanted() { return state_->isWanted(); }

indexing::ProjectIndex& HipIndexer::index() { return state_->index; }

void HipIndexer::whileWaiting(const Reply& reply, std::function<void(Lookup&)> attempt) {
  state_->addWaiter(reply, std::move(attempt));
}

void HipIndexer::runTrials(const std::vector<UnitJob>& jobs, const Reply& reply,
                           std::function<void(std::vector<UnitReading>)> done) {
  state_->runTrials(jobs, reply, std::move(done));
}

} // namespace gpuls::lsp
