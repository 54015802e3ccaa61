#pragma once

#include "analysis/bridge/mismatches.h"
#include "server/engine/bridge/c_sources.h"

namespace gpuls {

/// Pairs Fortran's `bind(c)` procedures with the `extern "C"` functions of HIP files. It never waits for the worker:
/// it goes by the files that `HipService::check` has read, and names those that it lacks. Not thread-safe.
class Bridge {
public:
  explicit Bridge(Engine& engine) : engine_(engine), cSources_(engine) {}

  /// Any file.
  void fileChanged(FileId file);
  void projectChanged();

  struct Findings {
    std::vector<Diagnostic> diagnostics;
    /// HIP files whose reading may add to them.
    std::set<FileId> unread;
  };
  /// Each gives its own side of the mismatches.
  Findings checkFortran(const fortran::FileAnalysis& analysis);
  Findings checkHip(FileId file);
  bool hasHipFiles() { return !hipFiles().empty(); }
  std::vector<FileId> hipFiles() { return cSources_.hipFiles(); }

  /// The HIP files that may define an interface's function, or the nearest that names a Fortran procedure.
  std::vector<FileId> hipFilesOf(const bridge::Binding& binding);

  struct Bound {
    fortran::FileAnalysisPtr analysis;
    bridge::Binding binding;
  };
  /// What stands in Fortran for the function that a HIP file knows by that name.
  std::vector<Bound> bindingsOf(llvm::StringRef name, FileId hipFile);
  /// In the whole project.
  std::vector<Bound> allBindings(llvm::StringRef label);

  /// The text of a `name=`, and the one HIP file that has its function.
  struct Label {
    Location place;
    std::string name;
    FileId hipFile = FileId::None;
  };
  std::optional<Label> labelAt(Location cursor);

private:
  struct FortranFile {
    llvm::StringSet<> labels;
    /// Itself, and what it includes.
    std::vector<FileId> texts;
    /// Kept once a HIP file has needed it.
    fortran::FileAnalysisPtr analysis;
  };

  void listFortranFiles();
  std::shared_ptr<const backend::CFunctions> functionsOf(FileId hipFile);
  std::vector<bridge::Mismatch> compare(const fortran::FileAnalysis& analysis, const bridge::Binding& binding,
                                        Findings& findings);
  void applySettings(FileId file, Language language, Findings& findings);

  Engine& engine_;
  CSources cSources_;
  /// Those that have the word `bind`.
  std::map<FileId, FortranFile> fortranFiles_;
  bool hasListedFortran_ = false;
};

} // namespace gpuls
