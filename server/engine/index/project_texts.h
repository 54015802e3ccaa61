#pragma once

#include "server/engine/engine.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>

namespace gpuls::indexing {

using FileSet = std::set<FileId>;

/// By its extension: a C, C++ or HIP source or header, or a piece that such files include.
bool isCText(llvm::StringRef path);

/// The C, C++ and HIP files of the project, known by their text alone. They are listed when first needed.
class ProjectTexts {
public:
  explicit ProjectTexts(Engine& engine) : engine_(engine) {}

  /// False if no text that is known here has changed, come or gone.
  bool fileChanged(FileId file);
  /// False if the same files are found as before, or none have been listed yet.
  bool relist();
  void projectChanged();

  /// With those that are open in the editor.
  const FileSet& files();
  /// A compiler is run on it, so it is no header.
  bool isSource(FileId file) const;
  bool hasFileNamed(llvm::StringRef header);

  // These take any file.
  const SourceFilePtr& textOf(FileId file) { return entryOf(file).text; }
  uint64_t digestOf(FileId file) { return entryOf(file).digest; }
  /// The sentence, followed by the place in parentheses.
  std::string withPlace(const std::string& sentence, Location place);

  /// The files, and all that may include one of them in some build, however indirectly.
  FileSet withIncluders(const FileSet& files);
  /// The files, and all that they may include.
  FileSet withIncluded(const FileSet& files);

private:
  struct Entry {
    SourceFilePtr text;
    uint64_t digest = 0;
    /// Found when first needed.
    std::optional<std::vector<FileId>> included;
  };
  using Edges = std::map<FileId, std::vector<FileId>>;

  Entry& entryOf(FileId file);
  const std::vector<FileId>& includedBy(FileId file);

  Engine& engine_;
  std::optional<FileSet> listed_;
  llvm::StringMap<std::vector<FileId>> byFileName_;
  std::map<FileId, Entry> entries_;
  std::optional<Edges> includers_;
};

} // namespace gpuls::indexing
