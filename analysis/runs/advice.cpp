#include "analysis/runs/advice.h"

#include "analysis/gpu/wording.h"
#include "analysis/runs/concerns.h"
#include "analysis/runs/memory_reports.h"
#include "analysis/runs/repeats.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuls::runs {
namespace {

constexpr size_t mostNotes = 3;
/// Each try is a compile and a run.
constexpr size_t mostFixesTried = 3;
constexpr double leastGain = 0.25;

/// A concern, and the first target that has it.
struct Advice {
  Concern concern;
  size_t run = 0;
  size_t target = 0;
};

/// In ratios, since a second run samples other threads, and so its totals differ by chance.
struct Spending {
  /// How many times the least possible.
  double lines = 1;
  double passes = 1;
  /// The least lines of a request, which fall as warps get emptier.
  double fullness = 0;
  double doubleFlops = 0;

  explicit Spending(const Traffic& traffic) : doubleFlops(traffic.totals.doubleFlops) {
    gpu::MemoryUse global;
    gpu::MemoryUse shared;
    double requests = 0;
    for (const SiteTraffic& access : traffic.accesses) {
      gpu::MemoryUse& use = access.counts.isShared ? shared : global;
      use = {use.cost + access.counts.cost, use.least + access.counts.least};
      requests += access.counts.isShared ? 0 : access.counts.requests;
    }
    lines = 1 / global.efficiency().value_or(1);
    passes = 1 / shared.efficiency().value_or(1);
    fullness = requests > 0 ? global.least / requests : 0;
  }

  double on(Concern::Kind kind) const {
    return kind == Concern::Kind::Coalescing ? lines : kind == Concern::Kind::Banks ? passes : doubleFlops;
  }
};

/// Warps get emptier when a short loop becomes the innermost.
bool costsNoMore(const Traffic& now, const Traffic& before) {
  const Spending spent(now);
  const Spending old(before);
  return spent.lines <= 1.1 * old.lines && spent.passes <= 1.1 * old.passes && spent.fullness >= 0.5 * old.fullness;
}

bool stillFits(const Subject& now, const Subject& before) {
  const uint64_t bytes = now.kernel.staticSharedBytes();
  return bytes <= before.kernel.staticSharedBytes() || llvm::all_of(now.question.targets, [&](llvm::StringRef target) {
           return bytes <= gpu::targetNamed(target).maxStaticSharedBytes;
         });
}

bool isNoWorse(const Judged& now, const Judged& before) {
  const auto isOld = [&](const Witness& witness) {
    const auto isAlike = [&](const Witness& other) { return other.fault.kind == witness.fault.kind; };
    return llvm::count_if(now.verdict.witnesses, isAlike) <= llvm::count_if(before.verdict.witnesses, isAlike);
  };
  return now.verdict.verified >= before.verdict.verified && llvm::all_of(now.verdict.witnesses, isOld) &&
         llvm::equal(now.verdict.traffic, before.verdict.traffic, costsNoMore) &&
         stillFits(now.subject, before.subject);
}

std::string wordsForGain(double gain, Concern::Kind kind, const std::string& target) {
  if (kind == Concern::Kind::Coalescing)
    return llvm::formatv("{0} fewer {1}s", gpu::percent(gain),
                         gpu::memorySystemOf(gpu::targetNamed(target)).lineName());
  if (kind == Concern::Kind::Banks)
    return gpu::percent(gain) + " fewer passes through the banks";
  return gain == 1 ? "no double precision is left" : gpu::percent(gain) + " fewer double precision operations";
}

std::vector<Fix> candidatesFor(const Concern& concern, const Subject& subject, const Tuner& tuner) {
  if (concern.kind == Concern::Kind::Precision)
    return {concern.repair};
  if (concern.kind == Concern::Kind::Coalescing)
    return tuner.exchanges();
  // A tile that the launch supplies would need more bytes there too.
  const bool isStatic = llvm::any_of(subject.kernel.sharedVariables, [&](const gpu::Variable& variable) {
    return llvm::StringRef(variable.name).equals_insensitive(concern.variable);
  });
  return isStatic ? tuner.paddings(concern.variable) : std::vector<Fix>();
}

void offerFix(Advice& advice, llvm::ArrayRef<Judged> runs, Repairs& repairs) {
  Concern& concern = advice.concern;
  const Traffic& before = runs[advice.run].verdict.traffic[advice.target];
  const std::unique_ptr<Tuner> tuner = repairs.tunerFor(runs[advice.run].subject);
  if (!tuner)
    return;
  std::vector<Fix> candidates = candidatesFor(concern, runs[advice.run].subject, *tuner);
  std::erase_if(candidates, [](const Fix& fix) { return fix.edits.empty() || !areApart(fix.edits); });
  for (const Fix& fix : llvm::ArrayRef(candidates).take_front(mostFixesTried)) {
    const std::vector<Judged> after = repairs.runWith(fix);
    if (!llvm::equal(after, runs, isNoWorse))
      continue;
    const Traffic& now = after[advice.run].verdict.traffic[advice.target];
    const double gain = 1 - (Spending(now).on(concern.kind) / Spending(before).on(concern.kind));
    if (gain >= leastGain) {
      concern.note.fix(Safety::Unsafe, fix.title + " (" + wordsForGain(gain, concern.kind, before.target) + ")",
                       fix.edits);
      return;
    }
  }
}

std::vector<Concern> concernsOf(const Judged& run, const Traffic& traffic, Repairs& repairs) {
  std::vector<Concern> concerns = accessConcerns(run.subject, memoryReportOf(run.subject, {}, traffic));
  const std::unique_ptr<Tuner> tuner = traffic.promotions.empty() ? nullptr : repairs.tunerFor(run.subject);
  if (std::optional<Concern> concern = tuner ? precisionConcern(run.subject, traffic, *tuner) : std::nullopt)
    concerns.push_back(std::move(*concern));
  return concerns;
}

/// On another target, another access of the same group may be the worst.
bool isSame(const Concern& first, const Concern& second) {
  return first.kind == second.kind &&
         (first.note.location == second.note.location ||
          llvm::is_contained(llvm::map_range(first.note.related, std::mem_fn(&RelatedLocation::location)),
                             second.note.location));
}

} // namespace

std::vector<Diagnostic> advise(llvm::ArrayRef<Judged> runs, Repairs& repairs, llvm::ArrayRef<Diagnostic> earlier) {
  std::vector<Advice> all;
  size_t targetsRun = 0;
  for (const auto [runIndex, run] : llvm::enumerate(runs))
    for (const auto [targetIndex, traffic] : llvm::enumerate(run.verdict.traffic)) {
      ++targetsRun;
      for (Concern& concern : concernsOf(run, traffic, repairs)) {
        auto known = llvm::find_if(all, [&](const Advice& other) { return isSame(other.concern, concern); });
        if (known == all.end())
          known = all.insert(known, {std::move(concern), runIndex, targetIndex});
        if (std::vector<std::string>& targets = known->concern.note.targets;
            !llvm::is_contained(targets, traffic.target))
          targets.push_back(traffic.target);
      }
    }
  std::ranges::sort(all, {},
                    [](const Advice& each) { return std::pair(-each.concern.share, each.concern.note.location); });
  std::vector<Diagnostic> notes;
  for (Advice& advice : llvm::MutableArrayRef(all).take_front(mostNotes)) {
    if (addsNothing(advice.concern.note, earlier))
      continue;
    offerFix(advice, runs, repairs);
    Diagnostic& note = notes.emplace_back(std::move(advice.concern.note));
    if (targetsRun > 1)
      note.message = "on " + note.targets.front() + ", " + note.message;
    if (note.targets.size() == targetsRun)
      note.targets.clear();
  }
  return notes;
}

} // namespace gpuls::runs
