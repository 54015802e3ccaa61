#include "server/engine/index/unit_reader.h"

#include "analysis/backend/kernel_compiler.h"
#include "analysis/project/files/paths.h"
#include "server/engine/engine.h"
#include "server/engine/index/c_words.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls::indexing {
namespace {

using backend::HipDialect;
using backend::ResultCache;

constexpr uint64_t maxBytesOnDisk = uint64_t{1} << 30U;
constexpr std::chrono::seconds timeLimit{180};

const backend::Toolchain& tools() { return backend::KernelCompiler::shared().tools(); }

std::string indexFolder() {
  const std::string cache = ResultCache::defaultFolder();
  return cache.empty() ? "" : cache + "/index";
}

/// The worker writes the index, so another worker has another version of it.
std::string indexVersion() {
  llvm::sys::fs::file_status worker;
  if (llvm::sys::fs::status(tools().worker, worker))
    return "";
  return std::to_string(worker.getSize()) + "@" +
         std::to_string(worker.getLastModificationTime().time_since_epoch().count());
}

bool isFound(llvm::StringRef header, const backend::HipRequest& request) {
  const auto holds = [&](llvm::StringRef folder) { return llvm::sys::fs::exists(resolvePath(folder, header)); };
  return holds(llvm::sys::path::parent_path(request.path)) ||
         llvm::any_of(request.options,
                      [&](llvm::StringRef option) { return option.consume_front("-I") && holds(option); });
}

void readAsHostCode(backend::HipRequest& request) {
  request.dialect = HipDialect::PlainCxx;
  if (llvm::StringRef(request.path).ends_with(".c")) {
    std::erase_if(request.options, [](llvm::StringRef option) { return option.starts_with("-std="); });
    request.options.emplace_back("-xc");
  } else if (!request.namesStandard()) {
    llvm::append_values(request.options, "-std=gnu++20", "-fno-char8_t");
  }
}

} // namespace

UnitReader::UnitReader(FileStore& files) : files_(files), requests_(files), cache_(indexFolder(), maxBytesOnDisk) {}

unsigned UnitReader::concurrency() { return Engine::defaultThreads(); }

void UnitReader::releaseWorkers() {
  const std::scoped_lock lock(mutex_);
  workers_.reset();
}

UnitReading UnitReader::run(const UnitJob& job, const Cancellation& cancellation) {
  try {
    return job.kind == UnitJob::Kind::Load ? load(job) : read(job, cancellation);
  } catch (const std::exception& error) {
    return {.failure = error.what()};
  }
}

backend::HipRequest UnitReader::requestFor(const UnitJob& job, HipRequestMaker& maker) {
  backend::HipRequest request = maker.requestFor(job.file, job.settings, tools());
  request.path = request.focus = files_.pathOf(job.file);
  request.focusHeaders.clear();
  request.keep = false;
  return request;
}

/// It leaves out the include folders that have been learnt, which depend on the order of reading.
std::string UnitReader::cacheKeyOf(const UnitJob& job) {
  HipRequestMaker unlearned(files_);
  backend::HipRequest request = requestFor(job, unlearned);
  request.overlays.clear();
  return ResultCache::keyOf({indexVersion(), encode(request), job.isHip ? "hip" : "c++"});
}

ShardPtr UnitReader::findShard(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto known = shards_.find(key);
  return known == shards_.end() ? nullptr : known->second.lock();
}

ShardPtr UnitReader::addShard(const std::string& key, llvm::StringRef bytes) {
  auto shard = std::make_shared<const backend::IndexShard>(backend::decodeIndexShard(bytes));
  const std::scoped_lock lock(mutex_);
  if (ShardPtr madeMeanwhile = shards_[key].lock())
    return madeMeanwhile;
  shards_[key] = shard;
  return shard;
}

UnitReading UnitReader::load(const UnitJob& job) {
  const std::optional<std::string> entry = cache_.find(cacheKeyOf(job));
  if (!entry)
    return {};
  UnitReading reading{backend::decodeIndexedUnit(*entry)};
  for (const backend::IndexedFile& file : reading.unit.files) {
    std::vector<ShardPtr>& shards = reading.shards.emplace_back();
    for (const std::string& key : file.shards)
      if (ShardPtr known = findShard(key))
        shards.push_back(std::move(known));
      else if (const std::optional<std::string> bytes = cache_.find(key))
        shards.push_back(addShard(key, *bytes));
      else
        return {};
  }
  return reading;
}

void UnitReader::takeShards(UnitReading& reading, bool stores) {
  for (backend::IndexedFile& file : reading.unit.files) {
    std::vector<ShardPtr>& shards = reading.shards.emplace_back();
    for (std::string& bytes : file.shards) {
      const std::string key = ResultCache::keyOf({bytes});
      const ShardPtr known = findShard(key);
      shards.push_back(known ? known : addShard(key, bytes));
      if (stores && !cache_.find(key))
        cache_.store(key, bytes);
      bytes = key;
    }
  }
}

UnitReading UnitReader::ask(const UnitJob& job, const backend::HipRequest& request, const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  if (!workers_)
    workers_ = std::make_shared<backend::WorkerPool>(backend::WorkerPool::Options{.workers = concurrency()});
  const std::shared_ptr<backend::WorkerPool> workers = workers_;
  lock.unlock();
  const backend::IndexQuery query{request, job.kind == UnitJob::Kind::ReadThoroughly};
  const backend::WorkerReply reply =
      workers->call({.method = "hip/index", .payload = encode(query), .timeLimit = timeLimit}, cancellation);
  return reply.done() ? UnitReading{backend::decodeIndexedUnit(reply.payload)} : UnitReading{.failure = reply.payload};
}

UnitReading UnitReader::read(const UnitJob& job, const Cancellation& cancellation) {
  if (std::string missing = tools().missingForReadingHip(); !missing.empty())
    return {.failure = std::move(missing)};
  backend::HipRequest request = requestFor(job, requests_);
  for (const auto& [path, text] : job.trialTexts)
    request.overlays[path] = text;
  const auto learnsFolder = [&](llvm::StringRef header) {
    return !job.settings.hasCompileCommand && requests_.learnIncludeFolder(header, job.settings, request);
  };
  // This saves most of the readings that would only show a header to be missing.
  const SourceFilePtr text = textOrEmpty(files_, job.file);
  for (const auto [header, isQuoted] : findIncludes(text->text()))
    if (isQuoted && !isFound(header, request))
      learnsFolder(header);

  bool isHip = job.isHip;
  for (;;) {
    backend::HipRequest attempt = request;
    if (!isHip)
      readAsHostCode(attempt);
    UnitReading reading = ask(job, attempt, cancellation);
    const bool provesHip = !isHip && !job.settings.hasCompileCommand &&
                           !llvm::StringRef(request.path).ends_with(".c") &&
                           llvm::StringRef(reading.unit.libraryHeaders).contains("/hip/hip_runtime.h\n");
    isHip |= provesHip;
    if (llvm::count_if(reading.unit.missingHeaders, learnsFolder) > 0 || provesHip)
      continue;
    const bool stores = job.trialTexts.empty() && reading.failure.empty() && !cancellation.cancelled();
    takeShards(reading, stores);
    if (stores)
      cache_.store(cacheKeyOf(job), encode(reading.unit));
    return reading;
  }
}

} // namespace gpuls::indexing
