#pragma once

#include "analysis/backend/index_messages.h"

#include <unordered_map>

namespace gpuls::hip {

/// Gathers the uses that the passes of one translation unit find, and cuts them into shards.
class UseTable {
public:
  struct Use {
    Location place;
    uint64_t symbol = 0;
    /// Zero for none.
    uint64_t container = 0;
    uint32_t roles = 0;
    Span extent;
    /// It comes from an instantiation or a macro's expansion, which another unit may not have.
    bool dependsOnUnit = false;
  };

  /// The first description of an id stays.
  const backend::IndexedSymbol& add(const backend::IndexedSymbol& symbol);
  /// A use that is known gains the roles.
  void add(const Use& use);

  /// Encoded. What depends on the unit has a shard of its own, so that the other is shared more often.
  std::vector<std::string> shardsOf(FileId file) const;

private:
  using Key = std::tuple<Span, uint64_t, uint64_t>;

  std::unordered_map<uint64_t, backend::IndexedSymbol> symbols_;
  std::map<FileId, std::map<Key, Use>> uses_;
};

} // namespace gpuls::hip
