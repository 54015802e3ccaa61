#pragma once

#include "server/engine/index/project_texts.h"
#include "server/engine/index/unit_reader.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::indexing {

using backend::IndexedSymbol;
using backend::UseRole;

/// A translation unit, as it was last read.
struct Unit {
  struct File {
    FileId id = FileId::None;
    uint64_t digest = 0;
    std::vector<ShardPtr> shards;
    std::vector<backend::IndexedError> errors;
    std::set<uint32_t> quotedNames;
  };

  UnitJob job;
  std::vector<File> files;
  /// Paths, each with a line end after it. Units with the same headers share the text.
  llvm::StringRef libraryHeaders;
  std::set<std::string> missingHeaders;
  /// Why Clang gave nothing.
  std::string failure;

  bool readsAnyOf(const FileSet& others) const {
    return llvm::any_of(files, [&](const File& file) { return others.contains(file.id); });
  }
};

/// A use of a symbol. It lasts until the index next changes.
struct Mention {
  FileId file = FileId::None;
  const backend::IndexShard* shard = nullptr;
  const backend::IndexedUse* use = nullptr;

  Location place() const { return {file, use->span}; }
  bool has(UseRole role) const { return use->has(role); }
  const IndexedSymbol& symbol() const { return shard->symbols[use->symbol]; }
  const IndexedSymbol* container() const {
    return use->container == backend::IndexedUse::noContainer ? nullptr : &shard->symbols[use->container];
  }
};

/// Where the project's C, C++ and HIP files use each entity. It reads nothing itself: it names the jobs that are due,
/// and is given their results. Not thread-safe.
class ProjectIndex {
public:
  explicit ProjectIndex(Engine& engine) : engine_(engine), texts_(engine) {}

  /// Any file. False if that changes nothing here.
  bool fileChanged(FileId file);
  void listingChanged();
  void projectChanged();
  /// It grows with each change.
  uint64_t revision() const { return revision_; }

  ProjectTexts& texts() { return texts_; }
  Engine& engine() { return engine_; }

  enum class Coverage : uint8_t {
    /// Each file is read by some unit.
    EachFile,
    /// Each is read by every unit that includes it, since they may take other branches and instantiate other templates.
    EachIncluder,
  };
  /// The next jobs on the way there; none if it is reached, or nothing more can be done.
  std::vector<std::pair<FileId, UnitJob::Kind>> dueFor(const FileSet& files, Coverage coverage);
  /// The units that may read the files, but have not been read as they are now, or could not be.
  std::vector<FileId> gapsFor(const FileSet& files);
  UnitJob jobFor(FileId file, UnitJob::Kind kind);
  void take(const UnitJob& job, UnitReading reading);
  /// Gives a reading the project's file ids, and does not keep it.
  Unit unitOf(const UnitJob& job, UnitReading reading);

  /// Those that read one of the files, and hold for the texts and settings of now.
  std::vector<const Unit*> unitsReading(const FileSet& files);
  /// Empty unless its last reading failed.
  std::string failureOf(FileId file) const;

  /// What was found in a text that has changed since is left out.
  std::vector<Mention> mentionsOf(llvm::function_ref<bool(const IndexedSymbol&)> wants);
  std::vector<Mention> mentionsIn(FileId file);

private:
  struct Slot {
    std::optional<Unit> unit;
    bool hasLookedOnDisk = false;
    /// The revisions for which it was last read, and for which `isCurrent` holds.
    uint64_t readAt = 0;
    uint64_t judgedAt = 0;
    bool isCurrent = false;
    bool hasSettingsChecked = true;
    /// A file has come that may be a header which it lacked.
    bool mayFindHeader = false;
  };

  bool isCurrent(FileId file);
  FileSet withReaders(const FileSet& files);
  FileSet filesRead();
  const std::set<std::pair<FileId, const backend::IndexShard*>>& shards();
  FileId fileOf(const std::string& realPath);

  Engine& engine_;
  ProjectTexts texts_;
  uint64_t revision_ = 1;
  std::map<FileId, Slot> slots_;
  llvm::StringMap<FileId> knownFiles_;
  llvm::StringSet<> libraryLists_;
  /// Those of unchanged texts, found when first needed.
  std::optional<std::set<std::pair<FileId, const backend::IndexShard*>>> shards_;
};

} // namespace gpuls::indexing
