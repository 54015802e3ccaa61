#pragma once

#include "analysis/base/cancellation.h"
#include "analysis/base/diagnostic.h"
#include "analysis/fortran/flow/summaries.h"

#include <chrono>

namespace gpuls::fortran {

struct CheckResult {
  std::vector<Diagnostic> diagnostics;
  SummaryBasis summaries;
};

/// All findings for the file and what it includes, syntax errors too. Ignored rules are the caller's to drop.
/// The limit is on processor time, from the first finding on. If cancelled, some findings are missing.
CheckResult check(const FileAnalysis& analysis, SummaryStore& summaries, const Cancellation& cancellation = {},
                  std::chrono::seconds timeLimit = std::chrono::seconds(3));

} // namespace gpuls::fortran
