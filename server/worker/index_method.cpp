#include "analysis/hip/index/unit_indexer.h"
#include "server/worker/method.h"

#include <sys/resource.h>

namespace gpuls::worker {
namespace {

std::string indexUnit(llvm::StringRef payload, const Cancellation& cancellation) {
  // The index has workers of its own, which give way to those that read the file being edited. On a busy
  // shared machine, more than this would starve a request that waits for them.
  constexpr int niceness = 2;
  setpriority(PRIO_PROCESS, 0, niceness);
  static hip::UnitIndexer indexer;
  return backend::encode(indexer.read(backend::decodeIndexQuery(payload), cancellation));
}

const Method indexMethod("hip/index", indexUnit);

} // namespace
} // namespace gpuls::worker
