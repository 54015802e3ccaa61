#pragma once

#include "analysis/base/cancellation.h"
#include "analysis/base/file_settings.h"
#include "analysis/base/file_store.h"
#include "analysis/fortran/syntax/name.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>

namespace gpuls::fortran {

class SharedSkims;
class TreeCache;
struct AnalysisBasis;
struct FileAnalysis;
struct ParsedFile;
struct Symbol;
struct Unit;
using FileAnalysisPtr = std::shared_ptr<const FileAnalysis>;

/// The Fortran files of a project, analysed on demand.
/// Queries may run side by side; a change needs the workspace to itself.
class Workspace {
public:
  struct Project {
    /// Thread-safe.
    std::function<FileSettings(FileId)> settingsOf;
    /// The files that may define modules and external procedures. Called when a name is first looked for
    /// outside its own file, so a file that needs no other costs no search.
    std::function<std::vector<FileId>()> listFiles;
    /// Whether the build that compiles `user` compiles `other` too. Asked only to choose among several definitions.
    std::function<bool(FileId user, FileId other)> areBuiltTogether = [](FileId, FileId) { return false; };
    /// How many threads may index those files.
    unsigned threads = 1;
    /// Those of the other workspaces on these files. May be null.
    std::shared_ptr<SharedSkims> skims;
  };

  /// Work done so far, by which tests see that an edit causes no more than it must.
  struct Counters {
    uint64_t statementsParsed = 0;
    uint64_t unitsBuilt = 0;
    uint64_t filesAnalysed = 0;
  };

  struct Definition {
    std::shared_ptr<const Unit> unit;
    const Symbol* symbol = nullptr;
  };

  Workspace(FileStore& files, Project project);
  ~Workspace();

  /// The file was edited, opened, closed, created or deleted. It may be an included file.
  void fileChanged(FileId file);
  /// Settings or the list of files changed: everything is read again.
  void projectChanged();
  /// Leaves the memory to a process that is about to end, which saves freeing it piece by piece. Nothing may follow.
  void abandon();

  /// Null if the file cannot be read, or if cancelled. The result stays valid after later changes.
  /// It is kept for the next call if the file has an overlay.
  FileAnalysisPtr analyse(FileId file, const Cancellation& cancellation = {});
  /// The file on its own, parsed but not analysed. Null if it cannot be read.
  std::shared_ptr<const ParsedFile> syntaxOf(FileId file);
  /// Whether a new analysis would find the same: neither the file nor an interface that it used has changed.
  /// It notes a yes in the basis, which makes the next question cheaper.
  bool stillHolds(AnalysisBasis& basis);
  bool isOutdated(const FileAnalysis& analysis);
  /// The external or separate module procedure that an interface body or an EXTERNAL stands for. Empty if none.
  Definition definitionOf(const Symbol& procedure);
  /// The external procedure that a name stands for in a file. Empty if none.
  Definition externalNamed(Name name, FileId user);
  /// The files that define or declare a procedure or a generic of that name, found with no search. In order of path.
  std::vector<FileId> filesWithHeader(Name name);
  /// In order of path. They stay until the next change.
  llvm::ArrayRef<FileId> projectFiles();
  /// The project's files in whose text, includes counted, the name occurs in any letter case. In order of path.
  std::vector<FileId> filesMentioning(llvm::StringRef name);
  std::vector<FileId> filesMentioning(llvm::StringRef name, llvm::ArrayRef<FileId> among);

  /// Grows with each change.
  uint64_t revision() const;
  /// Changes with the text of the file and of its includes, and with the settings.
  uint64_t versionOf(FileId file);
  /// The trees of closed files that are at hand.
  TreeCache& trees();
  FileStore& files() const;
  FileSettings settingsOf(FileId file) const;
  unsigned threads() const;
  Counters counters() const;

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace gpuls::fortran
