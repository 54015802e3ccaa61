#pragma once

#include "analysis/backend/index_messages.h"
#include "analysis/backend/result_cache.h"
#include "analysis/backend/worker_pool.h"
#include "server/engine/hip/request_maker.h"

namespace gpuls::indexing {

using ShardPtr = std::shared_ptr<const backend::IndexShard>;

/// A source file, or a header that none includes, and how to get its part of the index.
struct UnitJob {
  enum class Kind : uint8_t { Load, Read, ReadThoroughly };

  FileId file = FileId::None;
  Kind kind = Kind::Read;
  FileSettings settings;
  /// Its name, text or compile command shows that it is HIP.
  bool isHip = false;
  /// Texts to read in place of the real ones, by path. Such a reading is not kept on disk.
  std::map<std::string, std::string> trialTexts;
  /// The index's when the job was made.
  uint64_t revision = 0;
};

struct UnitReading {
  /// It has no files if the disk had no entry, or the reading failed.
  backend::IndexedUnit unit;
  /// For each of its files.
  std::vector<std::vector<ShardPtr>> shards;
  std::string failure;
};

/// Gets translation units from the disk, or from workers of its own. Thread-safe; each call blocks.
class UnitReader {
public:
  explicit UnitReader(FileStore& files);

  /// How many calls can make progress at once.
  static unsigned concurrency();

  UnitReading run(const UnitJob& job, const Cancellation& cancellation);
  /// Each ends once it has no request. New ones start on demand.
  void releaseWorkers();

private:
  backend::HipRequest requestFor(const UnitJob& job, HipRequestMaker& maker);
  std::string cacheKeyOf(const UnitJob& job);
  UnitReading load(const UnitJob& job);
  UnitReading read(const UnitJob& job, const Cancellation& cancellation);
  UnitReading ask(const UnitJob& job, const backend::HipRequest& request, const Cancellation& cancellation);
  /// Decodes the shards, and leaves their keys in their place.
  void takeShards(UnitReading& reading, bool stores);
  ShardPtr findShard(const std::string& key);
  ShardPtr addShard(const std::string& key, llvm::StringRef bytes);

  FileStore& files_;
  HipRequestMaker requests_;
  backend::ResultCache cache_;
  std::mutex mutex_;
  std::shared_ptr<backend::WorkerPool> workers_;
  std::map<std::string, std::weak_ptr<const backend::IndexShard>> shards_;
};

} // namespace gpuls::indexing
