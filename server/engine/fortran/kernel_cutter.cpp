#include "server/engine/fortran/kernel_cutter.h"

#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/rules/check.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/slice/offloaded_loops.h"
#include "analysis/fortran/slice/patched_project.h"
#include "analysis/gpu/figure_rules.h"
#include "analysis/gpu/occupancy.h"
#include "server/engine/fortran/kernel_jobs.h"

namespace gpuls {
namespace {

using namespace fortran;

/// A kernel with a common name may be mentioned all over a project.
constexpr size_t mostLaunchingFiles = 32;

std::vector<gpu::Variable> constantData(const Scope& module) {
  std::vector<gpu::Variable> variables;
  for (const Symbol* symbol : module.declared)
    if (const auto bytes = symbol->memory == Memory::Constant ? byteSize(*symbol) : std::nullopt)
      variables.push_back({symbol->spelling.str(), symbol->location, static_cast<uint64_t>(*bytes)});
  return variables;
}

unsigned operandOr0(ValueList operands, size_t index) {
  const int64_t value = index < operands.size() ? operands[index]->unwrapped().integer().value_or(0) : 0;
  return value > 0 && value <= gpu::maxBlockThreads ? value : 0;
}

/// They beat `maxregcount`, as they do in nvcc.
void takeLaunchBounds(const Symbol& kernel, KernelJob& job) {
  if (job.kernel.kind == gpu::KernelKind::Loop || kernel.launchBounds.empty())
    return;
  job.traits.maxThreads = operandOr0(kernel.launchBounds, 0);
  job.traits.minBlocks = operandOr0(kernel.launchBounds, 1);
  job.traits.maxRegisters = 0;
}

bool liesIn(const Location& place, const StatementRange& range) {
  const llvm::ArrayRef<SourceStatement> statements = range.analysis->syntax->source->statements;
  return llvm::any_of(statements.slice(range.begin, range.end - range.begin), [&](const SourceStatement& statement) {
    return statement.extent.file == place.file && statement.extent.span.contains(place.span);
  });
}

} // namespace

class KernelCutter::JobBuilder {
public:
  JobBuilder(Workspaces::Entry& project, const FileAnalysisPtr& analysis, const std::vector<Diagnostic>& findings,
             std::vector<KernelSite> sites)
      : workspace_(project.workspace), summaries_(project.summaries), analysis_(*analysis), sites_(std::move(sites)),
        bodies_(workspace_, analysis, &project.analyses), missing_(analysis->settings),
        findings_{{analysis.get(), findings}} {
    jobs_.targets = gpu::selectTargets(analysis_.settings.targets, gpu::Vendor::Nvidia, analysis_.settings.allTargets);
    for (const Body& body : analysis_.bodies)
      if (const Scope& scope = *body.scope; scope.isModule())
        llvm::append_range(jobs_.findings, gpu::checkConstantMemory("module '" + scope.symbol->spelling.str() + "'",
                                                                    constantData(scope), jobs_.targets));
  }

  bool cutNext() {
    if (jobs_.kernels.size() == sites_.size())
      return false;
    jobs_.kernels.push_back(jobFor(sites_[jobs_.kernels.size()]));
    return true;
  }

  KernelJobs finish() {
    while (cutNext()) {
    }
    jobs_.own = analysis_.syntax;
    jobs_.knownFindings = findings_[&analysis_];
    llvm::append_range(jobs_.analyses, llvm::make_second_range(bodies_.analyses()));
    if (!jobs_.kernels.empty())
      jobs_.snapshot = {workspace_, jobs_.analyses};
    retryWithoutWhatIsMissing();
    return std::move(jobs_);
  }

private:
  void retryWithoutWhatIsMissing() {
    std::optional<PatchedProject> patched;
    for (auto [index, job] : llvm::enumerate(jobs_.kernels)) {
      if (job.slice.obstacle.empty() || !llvm::is_contained(job.faults, ""))
        continue;
      if (!patched)
        patched.emplace(analysis_);
      if (std::optional<Slice> slice = patched->slice(index)) {
        job.slice = std::move(*slice);
        job.trial.slice.obstacle = "a module or an include file that it may depend on was not found";
        job.traits.constantSymbols = job.slice.constantSymbols;
        takeLaunchBounds(*patched->site(index).body->scope->symbol, job);
      }
    }
    if (patched)
      llvm::append_range(jobs_.analyses, patched->analyses());
  }

  KernelJob jobFor(const KernelSite& site) {
    KernelJob job{.slice = sliceKernel(site, bodies_)};
    missing_.check(job.slice);
    job.traits.maxRegisters = analysis_.settings.maxRegisters;
    site.loop ? describeLoop(site, job) : describeProcedure(site, job);
    job.traits.constantSymbols = job.slice.constantSymbols;
    const StatementRange& own = job.slice.code.front();
    job.extent = job.kernel.location;
    if (const Location last = analysis_.syntax->locate(own.end - 1); last.file == job.extent.file)
      job.extent.span.end = last.span.end;

    std::vector<Diagnostic> oversized;
    if (!site.loop)
      oversized =
          gpu::checkParameterBytes(job.kernel, job.slice.parameterBytes - job.slice.descriptorBytes, jobs_.targets);
    llvm::append_range(jobs_.findings, oversized);
    llvm::append_range(findings_[&analysis_], oversized);
    for (const gpu::Target* target : jobs_.targets)
      job.faults.push_back(faultIn(job.slice.code, *target));
    if (job.slice.obstacle.empty() && llvm::is_contained(job.faults, ""))
      job.trial = trials_.make(site, job.kernel);
    return job;
  }

  void describeLoop(const KernelSite& site, KernelJob& job) {
    const llvm::StringRef owner = site.body->scope->symbol->spelling;
    const StatementIndex directive = site.offloaded ? site.offloaded->directive : site.loop->index;
    job.kernel = {.name = owner.empty() ? "main" : owner.str(),
                  .kind = gpu::KernelKind::Loop,
                  .location = analysis_.syntax->source->statements[directive].extent};
    if (site.offloaded)
      job.launches = {{.location = job.kernel.location, .block = {.extents = {site.offloaded->threads, 1, 1}}}};
    else
      job.launches = {launchOf(analysis_, *site.loop)};
    if (const int64_t threads = job.launches.front().block.count().value_or(0); threads <= gpu::maxBlockThreads)
      job.traits.maxThreads = threads > 0 ? threads : gpu::usualLoopBlock;
  }

  void describeProcedure(const KernelSite& site, KernelJob& job) {
    const Symbol& symbol = *site.body->scope->symbol;
    job.kernel = describeKernel(symbol, analysis_, flowOf(analysis_));
    takeLaunchBounds(symbol, job);

    addLaunches(analysis_, symbol, job.launches);
    // Only then is the project searched: a file that stands alone should cost no search.
    if (!job.launches.empty())
      return;
    const std::vector<FileId> files = workspace_.filesMentioning(symbol.name.str());
    for (const FileId file : llvm::ArrayRef(files).take_front(mostLaunchingFiles))
      if (const FileAnalysis* other = file == analysis_.file ? nullptr : bodies_.analysisOf(file))
        addLaunches(*other, symbol, job.launches);
  }

  void addLaunches(const FileAnalysis& analysis, const Symbol& kernel, std::vector<gpu::Launch>& launches) {
    for (const Body& body : analysis.bodies)
      for (const Action* action : body.all) {
        const Symbol* launched = launchedKernel(*action);
        const auto definition = launched && launched->name == kernel.name ? bodies_.find(*launched) : std::nullopt;
        if (definition && definition->body->scope->symbol->location == kernel.location)
          launches.push_back(launchOf(analysis, *action));
      }
  }

  FileFlow& flowOf(const FileAnalysis& analysis) {
    return flows_.try_emplace(&analysis, analysis, summaries_).first->second;
  }

  gpu::Launch launchOf(const FileAnalysis& analysis, const Action& launch) {
    return describeLaunch(*analysis.syntax, launch, flowOf(analysis).values());
  }

  std::string faultIn(llvm::ArrayRef<StatementRange> code, const gpu::Target& target) {
    for (const StatementRange& range : code) {
      const auto [entry, isNew] = findings_.try_emplace(range.analysis);
      if (isNew)
        entry->second = check(*range.analysis, summaries_).diagnostics;
      for (const Diagnostic& finding : entry->second)
        if (finding.severity == Severity::Error && liesIn(finding.location, range) &&
            (finding.targets.empty() || llvm::is_contained(finding.targets, target.name)))
          return placeText(*range.analysis, finding.location) + ": " + finding.message;
    }
    return "";
  }

  Workspace& workspace_;
  SummaryStore& summaries_;
  const FileAnalysis& analysis_;
  std::vector<KernelSite> sites_;
  BodyFinder bodies_;
  TrialMaker trials_{bodies_};
  MissingParts missing_;
  std::map<const FileAnalysis*, std::vector<Diagnostic>> findings_;
  std::map<const FileAnalysis*, FileFlow> flows_;
  KernelJobs jobs_;
};

KernelCutter::KernelCutter(Workspaces::Entry& project, const FileAnalysisPtr& analysis,
                           const std::vector<Diagnostic>& findings, bool withOffloadedLoops) {
  std::vector<KernelSite> sites = analysis->syntax->cuda ? findKernels(*analysis) : std::vector<KernelSite>();
  if (withOffloadedLoops)
    llvm::append_range(sites, findOffloadedLoops(*analysis));
  if (!sites.empty() || analysis->syntax->cuda)
    builder_ = std::make_unique<JobBuilder>(project, analysis, findings, std::move(sites));
}

KernelCutter::~KernelCutter() = default;

bool KernelCutter::cutNext() { return builder_ && builder_->cutNext(); }

std::shared_ptr<const KernelJobs> KernelCutter::finish() {
  if (!builder_)
    return nullptr;
  KernelJobs jobs = builder_->finish();
  return jobs.kernels.empty() && jobs.findings.empty() ? nullptr : std::make_shared<const KernelJobs>(std::move(jobs));
}

} // namespace gpuls
