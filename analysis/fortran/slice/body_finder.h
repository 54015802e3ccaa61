#pragma once

#include "analysis/fortran/sema/file_analysis.h"
#include "analysis/fortran/slice/kept_analyses.h"

namespace gpuls::fortran {

/// Finds the bodies of procedures, in any file. What it returns lives as long as it does.
class BodyFinder {
public:
  struct Definition {
    const FileAnalysis* analysis;
    const Body* body;
  };

  /// `kept` may be null.
  BodyFinder(Workspace& workspace, const FileAnalysisPtr& analysis, KeptAnalyses* kept = nullptr)
      : workspace_(workspace), kept_(kept), analyses_{{analysis->file, analysis}} {}

  /// Empty if the project has no body for it.
  std::optional<Definition> find(const Symbol& procedure);
  /// Null if the file cannot be read.
  const FileAnalysis* analysisOf(FileId file);
  const std::map<FileId, FileAnalysisPtr>& analyses() const { return analyses_; }
  Workspace& workspace() const { return workspace_; }

private:
  Workspace& workspace_;
  KeptAnalyses* kept_;
  std::map<FileId, FileAnalysisPtr> analyses_;
};

/// The same for a symbol in every analysis that has it.
std::string identityOf(const Symbol& symbol);

} // namespace gpuls::fortran
