#pragma once

#include "analysis/fortran/ide/file_view.h"
#include "analysis/fortran/sema/workspace.h"

namespace gpuls::fortran {

class UseIndex;

/// A question about a place, whose answer may lie anywhere in the project.
struct Query {
  Workspace& workspace;
  const FileView& view;
  uint32_t offset = 0;
  Cancellation cancellation;
  /// Spares a search the analysis of files. May be null.
  UseIndex* uses = nullptr;

  /// Visits the analysis of each file that can be read, holding one at a time.
  void forEachFile(llvm::ArrayRef<FileId> files, llvm::function_ref<void(const FileView&)> visit) const {
    for (const FileId file : files) {
      if (file == view.analysis.file)
        visit(view);
      else if (const FileAnalysisPtr analysis = workspace.analyse(file, cancellation))
        visit(FileView(*analysis));
    }
  }

  std::vector<FileId> filesMentioning(Name name) const { return withOwnFile(workspace.filesMentioning(name.str())); }

  /// The project may not list the file of the question.
  std::vector<FileId> withOwnFile(std::vector<FileId> files) const {
    if (!llvm::is_contained(files, view.analysis.file))
      files.push_back(view.analysis.file);
    return files;
  }
};

/// Each derived type that the file defines.
inline void forEachType(const FileAnalysis& analysis, llvm::function_ref<void(const Symbol&)> visit) {
  analysis.forEachScope([&](const Scope& scope) {
    if (scope.kind == ScopeKind::DerivedType)
      visit(*scope.symbol);
  });
}

} // namespace gpuls::fortran
