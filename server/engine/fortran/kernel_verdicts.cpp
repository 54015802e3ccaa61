#include "server/engine/fortran/kernel_verdicts.h"

#include "analysis/fortran/launch/verdict_refinement.h"
#include "analysis/fortran/repairs/repairs.h"
#include "analysis/fortran/slice/offloaded_loops.h"
#include "analysis/runs/conclusion.h"
#include "server/engine/fortran/offloaded_verdicts.h"
#include "server/engine/fortran/tuner.h"

namespace gpuls {
namespace {

using fortran::Trial;

/// One for each warp size among the targets.
std::vector<runs::Judged> judge(const Trial& trial, gpu::TargetList targets, const Cancellation& cancellation) {
  std::vector<runs::Question> questions;
  for (const gpu::Target* target : targets) {
    auto question = std::ranges::find(questions, target->lanes, &runs::Question::lanes);
    if (question == questions.end())
      question = questions.insert(question, trial.subject.question);
    question->lanes = target->lanes;
    question->targets.push_back(target->name.str());
  }
  std::vector<runs::Verdict> verdicts =
      trial.slice.obstacle.empty()
          ? backend::KernelCompiler::shared().verifyFortran(trial.slice.text, questions, cancellation)
          : std::vector(questions.size(), runs::Verdict{.reason = trial.slice.obstacle});
  std::vector<runs::Judged> judged;
  for (auto [question, verdict] : llvm::zip_equal(questions, verdicts)) {
    runs::Judged& run = judged.emplace_back(trial.subject, std::move(verdict));
    run.subject.question = std::move(question);
    fortran::refineVerdict(trial.slice, run.subject, run.verdict);
  }
  return judged;
}

class FortranRepairs : public runs::Repairs {
public:
  FortranRepairs(const KernelJobs& jobs, size_t index, gpu::TargetList targets, const Cancellation& cancellation)
      : jobs_(jobs), index_(index), targets_(targets), cancellation_(cancellation) {}

  std::vector<Fix> candidatesFor(const runs::Subject& /*subject*/, const runs::Witness& witness) override {
    return fortran::repairsFor(jobs_.kernels[index_].trial, witness);
  }

  std::unique_ptr<runs::Tuner> tunerFor(const runs::Subject& subject) override {
    return fortranTuner(*jobs_.own, subject);
  }

  std::vector<runs::Judged> runWith(const Fix& fix) override {
    std::vector<std::string> edited;
    for (const TextEdit& edit : fix.edits) {
      const auto text = jobs_.snapshot.texts.find(edit.location.file);
      if (text == jobs_.snapshot.texts.end())
        return {};
      if (!llvm::is_contained(edited, text->second->path()))
        edited.push_back(text->second->path());
    }
    if (cancellation_.cancelled())
      return {};
    ScratchProject project(jobs_.snapshot, fix.edits);
    if (const size_t errors = project.countErrors(edited);
        errors != 0 && errors > ScratchProject(jobs_.snapshot, {}).countErrors(edited))
      return {};
    const fortran::FileAnalysisPtr analysis = project.analyse(jobs_.own->mainFile().path());
    std::vector<fortran::KernelSite> sites = analysis ? findKernels(*analysis) : std::vector<fortran::KernelSite>();
    if (analysis && sites.size() < jobs_.kernels.size())
      llvm::append_range(sites, findOffloadedLoops(*analysis));
    if (sites.size() != jobs_.kernels.size())
      return {};
    fortran::BodyFinder bodies(project.workspace(), analysis);
    const Trial trial = fortran::TrialMaker(bodies).make(sites[index_], jobs_.kernels[index_].kernel);
    return trial.slice.obstacle.empty() ? judge(trial, targets_, cancellation_) : std::vector<runs::Judged>();
  }

private:
  const KernelJobs& jobs_;
  size_t index_;
  gpu::TargetList targets_;
  const Cancellation& cancellation_;
};

} // namespace

std::vector<Diagnostic> verifyKernel(const KernelJobs& jobs, size_t index, gpu::TargetList targets,
                                     llvm::MutableArrayRef<gpu::KernelReport> reports,
                                     const Cancellation& cancellation) {
  FortranRepairs repairs(jobs, index, targets, cancellation);
  const KernelJob& job = jobs.kernels[index];
  std::vector<Diagnostic> concluded =
      runs::conclude(judge(job.trial, targets, cancellation), repairs, reports, jobs.knownFindings);
  if (job.trial.site.offloaded)
    keepWhatHoldsForOffloadedLoop(jobs, job, concluded, reports);
  return concluded;
}

} // namespace gpuls
