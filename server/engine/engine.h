#pragma once

#include "analysis/configuration/configurations.h"
#include "analysis/gpu/kernel_progress.h"
#include "server/engine/fortran/kernel_cutter.h"
#include "server/engine/fortran/workspaces.h"
#include "server/engine/hip/service.h"

namespace gpuls {

inline constexpr Rule missingTool{"missing-tool", Severity::Note};

/// A file as the user's settings have it.
struct FileContext {
  FileId file = FileId::None;
  Language language = Language::None;
  FileSettings settings;
  Severities severities;
  /// The `.gpuls.json` that holds for it, which may not exist yet.
  FileId settingsFile = FileId::None;
};

/// What can be said of a file without a compiler: for HIP, only whether it is text.
struct FileCheck {
  FileContext context;
  std::error_code readError;
  bool isText = false;
  /// Null unless it is Fortran.
  fortran::FileAnalysisPtr analysis;
  /// The configuration of `analysis`.
  configuration::Configurations::Use home;
  /// What the findings rest on, in each configuration that was checked.
  struct Basis {
    std::string key;
    fortran::AnalysisBasis analysis;
    fortran::SummaryBasis summaries;
  };
  std::vector<Basis> bases;
  std::vector<Diagnostic> findings;
  /// Those of `analysis`, with the ignored ones, which the back end must not bring back under another code.
  std::vector<Diagnostic> allFindings;
};

/// Work for the compilers, which needs neither the project nor the workspace.
struct CompileJob {
  FileContext context;
  /// Null for HIP.
  std::shared_ptr<const KernelJobs> kernels;
  bool generatesCode = false;
};

/// All that the editor and `--check` have in common.
/// Queries may run side by side; a change needs the engine to itself. `compile` may run at any time.
class Engine {
public:
  explicit Engine(unsigned threads, Project::Observers observers = {});

  /// Respects the process's CPU affinity, and leaves most of a shared machine to others.
  static unsigned defaultThreads();

  FileStore& files() { return files_; }
  Project& project() { return project_; }
  configuration::Configurations& configurations() { return configurations_; }
  Workspaces& workspaces() { return workspaces_; }
  /// That of the main configuration.
  fortran::Workspace& workspace() { return workspaces_[""].workspace; }
  /// That of the configuration in which the file is edited.
  fortran::Workspace& workspaceOf(FileId file) { return workspaces_[configurations_.homeOf(file).key].workspace; }
  /// The same, unless the place is inactive there, and live in another configuration that is checked.
  fortran::Workspace& workspaceAt(Location place);
  HipService& hip() { return hip_; }

  /// For a file that the user named or opened, which may also be a header that HIP code includes.
  Language languageOf(FileId file);
  /// A HIP header is compiled as the source file that includes it is.
  FileSettings settingsOf(FileId file, Language language);
  /// Fortran is checked in one configuration. If cancelled, the result is incomplete.
  FileCheck analyse(FileId file, Language language, const Cancellation& cancellation = {});
  /// Adds the findings of the other configurations. False if there are none to check.
  bool checkOtherConfigurations(FileCheck& check);
  /// Whether a change since has touched a Fortran file, or an interface or a summary that its findings rest on.
  bool isOutdated(FileCheck& check);
  /// Null unless the file is Fortran and its settings have it compiled. The loops of OpenACC and OpenMP, of which a
  /// project may have thousands, are taken only on request.
  std::unique_ptr<KernelCutter> cutterFor(const FileCheck& check, bool withOffloadedLoops);
  /// Null if there is nothing to do. Without `generateCode` HIP is only read. Fortran's kernels come from the cutter,
  /// which may be null.
  std::optional<CompileJob> prepareCompile(const FileCheck& check, bool generateCode, KernelCutter* cutter);
  /// Waits for the worker and the compilers, so it belongs on a thread of its own.
  GpuFindings compile(const CompileJob& job, const Cancellation& cancellation = {},
                      const KernelProgress& progress = {});
  /// Drops what is ignored, sets the chosen severities, and adds the fixes that edit the settings.
  void applySettings(const FileContext& context, std::vector<Diagnostic>& findings);

  /// A change: the settings files are read again, and then everything else.
  void settingsChanged();
  /// A change: files may have come or gone. False if those that may define modules are still the same.
  bool refreshFileList();
  /// Whether the file can be found as a module's home without `refreshFileList`.
  bool isListed(FileId file) const;

private:
  std::vector<FileId> listFiles();
  std::vector<Diagnostic> runRules(const fortran::FileAnalysis& analysis, const configuration::Configurations::Use& use,
                                   FileCheck& check, const Cancellation& cancellation = {});
  void offerDefine(const FileContext& context, Diagnostic& finding);

  FileStore files_;
  Project project_;
  configuration::Configurations configurations_{files_, project_};
  /// Empty until the workspace asks for it.
  std::optional<std::vector<FileId>> listed_;
  std::mutex listedMutex_;
  Workspaces workspaces_;
  HipService hip_;
};

/// Orders by path and place. A finding in a file that several others include is kept once.
void sortFindings(std::vector<Diagnostic>& findings, const FileStore& files);

/// The file's text, or an empty one if it cannot be read or does not exist yet.
SourceFilePtr textOrEmpty(FileStore& files, FileId file);

} // namespace gpuls
