#include "analysis/runs/conclusion.h"

#include "analysis/runs/advice.h"
#include "analysis/runs/findings.h"
#include "analysis/runs/memory_reports.h"
#include "analysis/runs/repeats.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gpuls::runs {
namespace {

/// Each try is a compile and a run.
constexpr unsigned mostFixesTried = 8;

class FixTrials {
public:
  FixTrials(llvm::ArrayRef<Judged> runs, Repairs& repairs) : runs_(runs), repairs_(repairs) {}

  void offer(const Subject& subject, const Witness& witness, Diagnostic& finding) {
    for (Fix& fix : repairs_.candidatesFor(subject, witness))
      if (!fix.edits.empty() && leavesNoFault(fix))
        finding.fix(Safety::Unsafe, std::move(fix.title), std::move(fix.edits));
  }

private:
  bool leavesNoFault(const Fix& fix) {
    std::vector<std::pair<Location, std::string>> key;
    key.reserve(fix.edits.size());
    for (const TextEdit& edit : fix.edits)
      key.emplace_back(edit.location, edit.text);
    const auto [outcome, isNew] = outcomes_.try_emplace(std::move(key), false);
    if (isNew && outcomes_.size() <= mostFixesTried) {
      const std::vector<Judged> after = repairs_.runWith(fix);
      outcome->second = llvm::equal(after, runs_, [](const Judged& now, const Judged& before) {
        return now.verdict.witnesses.empty() && now.verdict.verified >= before.verdict.verified;
      });
    }
    return outcome->second;
  }

  llvm::ArrayRef<Judged> runs_;
  Repairs& repairs_;
  std::map<std::vector<std::pair<Location, std::string>>, bool> outcomes_;
};

void recordVerdict(const Judged& run, llvm::MutableArrayRef<gpu::KernelReport> reports) {
  for (gpu::KernelReport& report : reports)
    if (llvm::is_contained(run.subject.question.targets, report.target)) {
      report.verified = run.verdict.verified;
      report.verifiedReason = run.verdict.reason;
      // One thread, which is all that some kernels imply, says nothing of a warp.
      for (const Traffic& traffic : run.verdict.traffic)
        if (traffic.target == report.target && traffic.totals.threads > 1)
          report.memory = std::make_shared<gpu::MemoryReport>(memoryReportOf(run.subject, run.verdict, traffic));
    }
}

} // namespace

std::vector<Diagnostic> conclude(llvm::ArrayRef<Judged> runs, Repairs& repairs,
                                 llvm::MutableArrayRef<gpu::KernelReport> reports, llvm::ArrayRef<Diagnostic> earlier) {
  std::vector<Diagnostic> findings;
  FixTrials trials(runs, repairs);
  size_t targetsRun = 0;
  for (const Judged& run : runs) {
    recordVerdict(run, reports);
    const std::vector<std::string>& targets = run.subject.question.targets;
    targetsRun += targets.size();
    // A write tells more than the read beside it.
    for (const bool takesWrites : {true, false})
      for (const Witness& witness : run.verdict.witnesses) {
        if (takesWrites != (witness.fault.step.kind == Step::Kind::Write))
          continue;
        Diagnostic finding = describe(run.subject, witness);
        if (addsNothing(finding, earlier))
          continue;
        auto known = llvm::find_if(findings, [&](const Diagnostic& other) { return tellTheSame(finding, other); });
        if (known == findings.end()) {
          trials.offer(run.subject, witness, finding);
          known = findings.insert(known, std::move(finding));
        }
        if (!llvm::is_contained(known->targets, targets.front()))
          llvm::append_range(known->targets, targets);
      }
  }
  for (Diagnostic& finding : findings)
    if (finding.targets.size() == targetsRun)
      finding.targets.clear();
  llvm::append_range(findings, advise(runs, repairs, earlier));
  return findings;
}

} // namespace gpuls::runs
