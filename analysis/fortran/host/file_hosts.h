#pragma once

#include "analysis/fortran/flow/summaries.h"
#include "analysis/fortran/host/lowering.h"
#include "analysis/host/history.h"

namespace gpuls::fortran {

/// The bodies of a file by the paths of their keys, or for a program a number; none where two have one path, or where a
/// body is opaque.
struct FileEvents {
  std::map<std::string, std::optional<host::Procedure>> procedures;
};

/// Runs the host rules on the bodies of one file, and finds their callees there and in other files.
class FileHosts {
public:
  using Reporter = llvm::function_ref<void(host::Finding&, const host::Procedure&)>;

  /// Without `flow`, no call leads to another file.
  FileHosts(const FileAnalysis& analysis, FileFlow* flow);

  void check(const Body& body, Reporter report);
  /// What the file's host code does to a variable.
  std::vector<host::Milestone> historyOf(const Symbol& variable);

private:
  /// Whether it has to do with the GPU, by itself or through what it calls.
  bool drivesGpu(const Body& body);
  bool declaresGpuData(const Scope& scope);
  const host::Procedure* ownProcedure(const Body& body);
  /// `files` are those that the check has looked into.
  const host::Procedure* calleeOf(const host::Call& call, std::set<FileId>& files, size_t mostFiles);

  const FileEvents* eventsOf(FileId file);
  bool isNeverSet(const host::Place& global);
  /// A file without a main program of its own chooses the default stream.
  bool mayLinkOtherDefaultStream();
  /// Those in the project, as far as they are known.
  std::vector<const host::Event*> callsOf(const Symbol& procedure);

  const FileAnalysis& analysis_;
  FileFlow* flow_;
  std::map<std::string, bool> neverSet_;
  std::optional<bool> mayLinkOtherDefaultStream_;
  HostFile file_{analysis_};
  /// Null where two have one path.
  std::map<std::string, const Body*> bodies_;
  std::map<const Body*, std::optional<host::Procedure>> own_;
  std::map<FileId, std::shared_ptr<const FileEvents>> others_;
  llvm::DenseMap<const Scope*, bool> gpuScopes_;
};

} // namespace gpuls::fortran
