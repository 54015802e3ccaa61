#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/runs/tuner.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls::runs {

/// One kernel, verified for the targets of its question.
struct Judged {
  Subject subject;
  Verdict verdict;
};

/// What a language adds to the verdicts on one kernel.
class Repairs {
public:
  virtual ~Repairs() = default;

  /// Edits that may mend the fault, the most likely first.
  virtual std::vector<Fix> candidatesFor(const Subject& subject, const Witness& witness) = 0;
  /// Verifies the kernel as it would be with the edits. Empty if they bring an error, or if it cannot be run.
  virtual std::vector<Judged> runWith(const Fix& fix) = 0;
  /// Null if the kernel's text is not at hand.
  virtual std::unique_ptr<Tuner> tunerFor(const Subject& /*subject*/) { return nullptr; }
};

/// The findings on one kernel that add to the earlier ones, each with the fixes that a second run bears out. Also tells
/// the reports how far the kernel was verified, and how it uses memory.
std::vector<Diagnostic> conclude(llvm::ArrayRef<Judged> runs, Repairs& repairs,
                                 llvm::MutableArrayRef<gpu::KernelReport> reports, llvm::ArrayRef<Diagnostic> earlier);

} // namespace gpuls::runs
