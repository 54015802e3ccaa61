#pragma once

#include "server/lsp/bridge_watch.h"
#include "server/lsp/kernel_board.h"
#include "server/lsp/publisher.h"
#include "server/lsp/scheduler.h"

namespace gpuls::lsp {

/// Keeps the findings of the open files current: analysis once the waiting messages are dealt with, and the
/// compilers once typing has paused.
class Checker {
public:
  Checker(Engine& engine, Documents& documents, Publisher& publisher, KernelBoard& kernels, Scheduler& scheduler)
      : engine_(engine), documents_(documents), publisher_(publisher), kernels_(kernels), scheduler_(scheduler) {}

  /// Any file was opened, edited or closed in the editor, or changed on disk.
  void fileChanged(FileId file);
  /// The settings or the list of files changed.
  void projectChanged();

  /// Calls back once the published findings of an open file are those of its current text, or it is closed.
  void whenCurrent(FileId file, std::function<void()> callback);
  /// Does now the analysis that is waiting its turn.
  void flush();
  /// Cancels all slow work.
  void stop();
  Bridge& bridge() { return bridge_.bridge(); }

private:
  struct Status {
    /// Empty while analysis is due.
    std::optional<FileCheck> check;
    /// Another file changed, which may or may not matter.
    bool mayBeOutdated = false;
    /// A kernel takes in the bodies of what it calls, where analysis needs only their interfaces.
    bool calleesMayHaveChanged = false;
    bool wasChecked = false;
    /// The findings have been published; a HIP file's come some time after `check`.
    bool isPublished = false;
    std::vector<Diagnostic> compileFindings;
    Cancellation slowWork;
    Cancellation laterChecks;
    bool hasKernels = false;
    std::vector<std::function<void()>> waiting;
  };

  void invalidate(FileId file);
  void forget(FileId file);
  void scheduleSweep();
  /// Brings one file up to date, or leaves it due if interrupted. False if none needed it.
  bool updateNext(const Cancellation& interruption);
  void update(FileId file, Status& status, const Cancellation& interruption);
  void analyse(const Document& document, Status& status, const Cancellation& interruption);
  /// At once or, in a large project, when typing has paused.
  void checkOtherConfigurations(FileId file, Status& status);
  void scheduleCompile(FileId file, std::chrono::milliseconds delay, bool generateCode);
  /// One kernel a turn, so that messages that came in the meantime go first. `changes` is `changes_` at the start.
  void cutKernels(FileId file, const std::shared_ptr<KernelCutter>& cutter, uint64_t changes);
  void startCompile(FileId file, bool generateCode, KernelCutter* cutter);
  void showBeforeVerdicts(FileId file, const GpuFindings& found);
  void takeCompileFindings(const CompileJob& job, GpuFindings found);
  void publish(FileId file, std::vector<Diagnostic> compileFindings);
  void publishBridgeChanges();

  Engine& engine_;
  Documents& documents_;
  Publisher& publisher_;
  KernelBoard& kernels_;
  Scheduler& scheduler_;
  BridgeWatch bridge_{engine_, scheduler_, [this] { publishBridgeChanges(); }};
  std::map<FileId, Status> statuses_;
  /// The user is looking at it, so it goes first.
  FileId lastEdited_ = FileId::None;
  bool isSweepScheduled_ = false;
  /// Of checks, since the last change or the last one that came to its end.
  unsigned interruptions_ = 0;
  /// How often any file has changed.
  uint64_t changes_ = 0;
};

} // namespace gpuls::lsp
