#include "analysis/backend/index_messages.h"

#include "analysis/backend/wire.h"

#include <llvm/Support/xxhash.h>

namespace gpuls::backend {

using nlohmann::json;

// There are millions of these two in a large project, so they go without the names of their fields.
static void to_json(json& value, const IndexedSymbol& each) {
  value = std::tie(each.id, each.linkName, each.family, each.name, each.scope, each.kind, each.isLocal, each.isMember,
                   each.isConstructor, each.isPureVirtual, each.hasCLinkage, each.isLibrary, each.libraryPath,
                   each.librarySpan.begin, each.librarySpan.end);
}

static void to_json(json& value, const IndexedUse& each) {
  value = std::tie(each.span.begin, each.span.end, each.extent.begin, each.extent.end, each.symbol, each.container,
                   each.roles);
}

template <typename... Fields>
static void readFields(const json& list, Fields&... fields) {
  size_t next = 0;
  (list.at(next++).get_to(fields), ...);
}

static void from_json(const json& value, IndexedSymbol& each) {
  readFields(value, each.id, each.linkName, each.family, each.name, each.scope, each.kind, each.isLocal, each.isMember,
             each.isConstructor, each.isPureVirtual, each.hasCLinkage, each.isLibrary, each.libraryPath,
             each.librarySpan.begin, each.librarySpan.end);
}

static void from_json(const json& value, IndexedUse& each) {
  readFields(value, each.span.begin, each.span.end, each.extent.begin, each.extent.end, each.symbol, each.container,
             each.roles);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexShard, symbols, uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexedError, offset, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexedFile, path, digest, shards, errors, quotedNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexedUnit, files, libraryHeaders, missingHeaders)

uint64_t digestOf(llvm::StringRef text) { return llvm::xxh3_64bits(text); }

std::string encode(const IndexQuery& query) { return toWire(json::array({encode(query.request), query.isThorough})); }

IndexQuery decodeIndexQuery(llvm::StringRef bytes) {
  const json fields = fromWire(bytes);
  return {decodeHipRequest(fields.at(0).get<std::string>()), fields.at(1)};
}

std::string encode(const IndexShard& shard) { return toWire(shard); }
IndexShard decodeIndexShard(llvm::StringRef bytes) { return fromWire(bytes); }
std::string encode(const IndexedUnit& unit) { return toWire(unit); }
IndexedUnit decodeIndexedUnit(llvm::StringRef bytes) { return fromWire(bytes); }

} // namespace gpuls::backend
