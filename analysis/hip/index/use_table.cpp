#include "analysis/hip/index/use_table.h"

namespace gpuls::hip {

const backend::IndexedSymbol& UseTable::add(const backend::IndexedSymbol& symbol) {
  return symbols_.try_emplace(symbol.id, symbol).first->second;
}

void UseTable::add(const Use& use) {
  Use& known = uses_[use.place.file].try_emplace({use.place.span, use.symbol, use.container}, use).first->second;
  known.roles |= use.roles;
  known.dependsOnUnit &= use.dependsOnUnit;
  if (known.extent.empty())
    known.extent = use.extent;
}

std::vector<std::string> UseTable::shardsOf(FileId file) const {
  std::vector<std::string> shards;
  const auto uses = uses_.find(file);
  if (uses == uses_.end())
    return shards;
  for (const bool dependsOnUnit : {false, true}) {
    backend::IndexShard shard;
    std::unordered_map<uint64_t, uint32_t> numbers;
    const auto numberOf = [&](uint64_t id) {
      const auto [entry, isNew] = numbers.try_emplace(id, shard.symbols.size());
      if (isNew)
        shard.symbols.push_back(symbols_.at(id));
      return entry->second;
    };
    for (const Use& use : llvm::make_second_range(uses->second))
      if (use.dependsOnUnit == dependsOnUnit)
        shard.uses.push_back({.span = use.place.span,
                              .extent = use.extent,
                              .symbol = numberOf(use.symbol),
                              .container = use.container ? numberOf(use.container) : backend::IndexedUse::noContainer,
                              .roles = use.roles});
    if (!shard.uses.empty())
      shards.push_back(backend::encode(shard));
  }
  return shards;
}

} // namespace gpuls::hip
