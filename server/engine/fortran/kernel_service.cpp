#include "server/engine/fortran/kernel_service.h"

#include "analysis/fortran/slice/user_faults.h"
#include "analysis/gpu/figure_rules.h"
#include "analysis/gpu/launch_rules.h"
#include "analysis/runs/repeats.h"
#include "server/engine/fortran/kernel_verdicts.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/ThreadPool.h>

#include <set>

namespace gpuls {
namespace {

using backend::CompiledKernel;
using backend::Outcome;

constexpr Rule refusedStatement{"refused-statement", Severity::Error};

/// ` (a.cuf:12)` for a line of the slice that stands for a statement.
std::string placeOfLine(const fortran::Slice& slice, uint32_t line) {
  if (line >= slice.origins.size() || !slice.origins[line].analysis)
    return "";
  const fortran::StatementRange& origin = slice.origins[line];
  return " (" + placeText(*origin.analysis, origin.analysis->syntax->locate(origin.begin)) + ")";
}

/// The slice's names end in a number that the user never wrote.
std::string withSourceNames(llvm::StringRef rest) {
  const llvm::Regex numbered("_[0-9]+([^a-z0-9_])");
  std::string result;
  llvm::SmallVector<llvm::StringRef, 2> groups;
  for (; numbered.match(rest, &groups); rest = rest.substr(groups[1].data() - rest.data()))
    result += rest.take_front(groups[0].begin() - rest.begin());
  return result + rest.str();
}

std::string reasonFor(const CompiledKernel& result, const fortran::Slice& slice) {
  if (!result.refusedLines.empty())
    return withSourceNames(result.reason) + placeOfLine(slice, result.refusedLines.front().line);
  if (result.undefined.empty())
    return result.reason;
  const backend::SymbolUse& use = result.undefined.front();
  const std::string place = use.path.empty() ? "" : placeOfLine(slice, use.line);
  const auto external = slice.externals.find(use.name);
  if (external == slice.externals.end())
    return "it needs " + use.name + ", which gpuls does not have for the GPU" + place;
  if (use.name.starts_with("gpuls_"))
    return "gpuls has no '" + external->second + "' for these arguments on this target" + place;
  return "the project has no device code in Fortran for '" + external->second + "'" + place;
}

std::shared_ptr<const gpu::Assembly> inSourceTerms(gpu::Assembly assembly, const fortran::Slice& slice) {
  std::erase_if(assembly.origins, [&](const gpu::Assembly::Origin& run) {
    return run.sourceLine >= slice.origins.size() || !slice.origins[run.sourceLine].analysis;
  });
  for (gpu::Assembly::Origin& run : assembly.origins) {
    const fortran::StatementRange& origin = slice.origins[run.sourceLine];
    const Location statement = origin.analysis->syntax->source->statements[origin.begin].extent;
    const SourceFile& file = origin.analysis->syntax->textOf(statement.file);
    run.path = file.path();
    run.sourceLine = file.lineOf(statement.span.begin);
  }
  return std::make_shared<const gpu::Assembly>(std::move(assembly));
}

void keepSliceIfAsked(const std::string& name, const fortran::Slice& slice) {
  if (const std::optional<std::string> folder = llvm::sys::Process::GetEnv("GPULS_SLICE_DIR")) {
    const std::string key = backend::ResultCache::keyOf(slice.text).substr(0, 8);
    std::ignore = llvm::sys::writeFileWithEncoding(*folder + "/" + name + "-" + key + ".f90", slice.text);
  }
}

/// One kernel on all targets.
class KernelRun {
public:
  KernelRun(const KernelJobs& jobs, size_t index) : jobs_(jobs), index_(index), job_(jobs.kernels[index]) {}

  bool holds(Location place) const {
    return job_.extent.file == place.file && job_.extent.span.touches(place.span.begin);
  }
  GpuFindings& found() { return found_; }
  std::vector<Diagnostic>& concluded() { return concluded_; }

  void verify(const Cancellation& cancellation) {
    if (runnable_.empty())
      return;
    keepSliceIfAsked(job_.kernel.name + "-marked", job_.trial.slice);
    concluded_ = verifyKernel(jobs_, index_, runnable_, found_.kernels, cancellation);
    // A run of such a kernel shows only what follows from that mistake.
    const auto upsetsEveryRun = [&](const Diagnostic& known) {
      return holds(known.location) &&
             llvm::is_contained({"zero-based-thread-index", "thread-index-never-zero", "divergent-barrier"},
                                known.code);
    };
    if (llvm::any_of(jobs_.knownFindings, upsetsEveryRun))
      concluded_.clear();
  }

  void compile(const Cancellation& cancellation) {
    std::vector<const gpu::Target*> sound;
    for (const auto [target, fault] : llvm::zip_equal(jobs_.targets, job_.faults)) {
      found_.kernels.push_back({.name = job_.kernel.name,
                                .kind = job_.kernel.kind,
                                .location = job_.kernel.location,
                                .target = target->name.str(),
                                .status = fault.empty() ? gpu::KernelStatus::Skipped : gpu::KernelStatus::Failed,
                                .reason = fault.empty() ? job_.slice.obstacle : fault,
                                .standIn = true,
                                .launchBound = job_.kernel.launchBound,
                                .launches = job_.launches});
      if (fault.empty() && job_.slice.obstacle.empty())
        sound.push_back(target);
    }
    if (sound.empty())
      return;
    keepSliceIfAsked(job_.kernel.name, job_.slice);
    std::vector<CompiledKernel> results = backend::KernelCompiler::shared().compile(
        {job_.slice.text, job_.slice.symbol, job_.traits}, sound, cancellation);
    for (auto [target, result] : llvm::zip_equal(sound, results))
      take(std::move(result), *target, *std::ranges::find(found_.kernels, target->name, &gpu::KernelReport::target));
    reportOverflows();
    llvm::append_range(found_.diagnostics, gpu::checkFigures(job_.kernel, found_.kernels));
  }

private:
  struct Overflow {
    uint64_t bytes = 0;
    std::vector<const gpu::Target*> targets;
  };

  void take(CompiledKernel result, const gpu::Target& target, gpu::KernelReport& report) {
    report.reason = reasonFor(result, job_.slice);
    // The verifier needs flang, but neither the vendor's tools nor a body for each procedure.
    const backend::Toolchain& tools = backend::KernelCompiler::shared().tools();
    if (result.outcome == Outcome::Compiled || !result.undefined.empty() ||
        (result.outcome == Outcome::ToolMissing && !tools.flang.empty() && !tools.worker.empty()))
      runnable_.push_back(&target);
    if (result.outcome == Outcome::Compiled) {
      report.status = gpu::KernelStatus::Compiled;
      report.resources = result.resources;
      report.resources->parameterBytes = job_.slice.parameterBytes;
      report.assembly = inSourceTerms(std::move(result.assembly), job_.slice);
    } else if (!result.refusedLines.empty()) {
      takeRefusal(result.refusedLines, report);
    } else if (result.outcome == Outcome::ToolMissing) {
      found_.missingTools.push_back(result.reason);
    } else if (job_.kernel.kind == gpu::KernelKind::Kernel &&
               (result.outcome == Outcome::SharedOverflow || result.outcome == Outcome::ConstantOverflow)) {
      report.status = gpu::KernelStatus::Failed;
      report.reason = result.outcome == Outcome::SharedOverflow ? "too much shared memory" : "too much constant memory";
      Overflow& overflow = result.outcome == Outcome::SharedOverflow ? shared_ : constant_;
      overflow.bytes = result.resources.sharedBytes + result.resources.constantBytes;
      overflow.targets.push_back(&target);
    }
  }

  void takeRefusal(llvm::ArrayRef<backend::RefusedLine> refusals, gpu::KernelReport& report) {
    for (const backend::RefusedLine& refusal : refusals) {
      if (refusal.line >= job_.slice.origins.size())
        continue;
      const fortran::StatementRange& origin = job_.slice.origins[refusal.line];
      const std::optional<Severity> severity = fortran::blameOnSource(refusal.message, origin);
      if (!severity)
        continue;
      const std::string fault = withSourceNames(refusal.message);
      found_.diagnostics.push_back(findingOn(origin, fault));
      found_.diagnostics.back().severity = *severity;
      if (severity == Severity::Error &&
          std::exchange(report.status, gpu::KernelStatus::Failed) != gpu::KernelStatus::Failed)
        report.reason = placeText(*origin.analysis, origin.analysis->syntax->locate(origin.begin)) + ": " + fault;
    }
  }

  /// At the statement if that is in the kernel's file, and else at the kernel. A slice may have file ids of its own.
  Diagnostic findingOn(const fortran::StatementRange& origin, const std::string& fault) const {
    const fortran::ParsedFile& file = *origin.analysis->syntax;
    const Location place = file.locate(origin.begin);
    for (const SourceFilePtr& own : jobs_.own->source->files)
      if (own->path() == file.textOf(place.file).path()) {
        Diagnostic finding(refusedStatement, {own->id(), place.span}, "flang refuses this statement: " + fault);
        finding.statement = file.source->statements[origin.begin].extent.span;
        return finding;
      }
    return {refusedStatement, job_.kernel.location,
            "flang refuses a statement that this kernel runs, at " + placeText(*origin.analysis, place) + ": " + fault};
  }

  void reportOverflows() {
    llvm::append_range(found_.diagnostics, gpu::checkCountedSharedMemory(job_.kernel, shared_.bytes, shared_.targets));
    if (!llvm::is_contained(llvm::map_range(jobs_.findings, std::mem_fn(&Diagnostic::code)),
                            gpu::constantMemoryLimit.code))
      llvm::append_range(found_.diagnostics,
                         gpu::checkConstantMemory("'" + job_.kernel.name + "'",
                                                  gpu::Variable{"", job_.kernel.location, constant_.bytes},
                                                  constant_.targets));
  }

  const KernelJobs& jobs_;
  size_t index_;
  const KernelJob& job_;
  GpuFindings found_;
  std::vector<const gpu::Target*> runnable_;
  std::vector<Diagnostic> concluded_;
  Overflow shared_;
  Overflow constant_;
};

} // namespace

GpuFindings compileFortranKernels(const KernelJobs& jobs, const Cancellation& cancellation,
                                  const KernelProgress& progress) {
  std::vector<KernelRun> kernels;
  kernels.reserve(jobs.kernels.size());
  for (size_t index = 0; index < jobs.kernels.size(); ++index)
    kernels.emplace_back(jobs, index);
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(backend::KernelCompiler::shared().concurrency()));
  // No kernel's figures wait for another's verdict.
  for (const auto stage : {&KernelRun::compile, &KernelRun::verify}) {
    for (const bool takesFocused : {true, false})
      for (KernelRun& run : kernels)
        if (takesFocused == run.holds(progress.focus))
          pool.async([&, stage, run = &run] {
            if (!cancellation.cancelled())
              (run->*stage)(cancellation);
            if (progress.onKernel && !cancellation.cancelled())
              progress.onKernel(run->found().kernels);
          });
    pool.wait();
  }

  GpuFindings all{.diagnostics = jobs.findings};
  std::vector<Diagnostic> concluded;
  std::set<Location> refused;
  for (KernelRun& run : kernels) {
    GpuFindings& result = run.found();
    for (Diagnostic& finding : run.concluded())
      if (!runs::addsNothing(finding, concluded))
        concluded.push_back(std::move(finding));
    // Each target, and each kernel that calls it, repeats a refused statement.
    for (Diagnostic& finding : result.diagnostics)
      if (finding.code != refusedStatement.code || refused.insert(finding.location).second)
        all.diagnostics.push_back(std::move(finding));
    llvm::move(result.kernels, std::back_inserter(all.kernels));
    for (std::string& sentence : result.missingTools)
      if (!llvm::is_contained(all.missingTools, sentence))
        all.missingTools.push_back(std::move(sentence));
  }
  llvm::move(concluded, std::back_inserter(all.diagnostics));
  return all;
}

} // namespace gpuls
