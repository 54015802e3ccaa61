#pragma once

#include "analysis/backend/index_messages.h"
#include "analysis/base/cancellation.h"
#include "analysis/hip/parse/view.h"

#include <list>

namespace gpuls::hip {

/// Reads translation units for the index, one after another.
class UnitIndexer {
public:
  /// Throws `std::runtime_error` if Clang cannot be set up for the file. Cancelled, it returns nothing of use.
  backend::IndexedUnit read(backend::IndexQuery query, const Cancellation& cancellation);

private:
  /// The views for files that can share a preamble.
  struct Views {
    std::string key;
    std::map<Pass, View> byPass;
  };
  Views& viewsFor(const backend::IndexQuery& query);

  FileStore files_;
  /// The last used first.
  std::list<Views> views_;
};

} // namespace gpuls::hip
