#include "server/engine/hip/verdicts.h"

#include "analysis/backend/hip_verify_messages.h"
#include "server/engine/hip/repairs.h"

#include <llvm/Support/ThreadPool.h>

namespace gpuls {
namespace {

using backend::HipKernel;

/// One kernel with all its targets.
struct Task {
  llvm::MutableArrayRef<gpu::KernelReport> reports;
  std::vector<const HipKernel*> kernel;
  std::vector<runs::Judged> runs;
};

std::vector<Task> tasksFor(llvm::MutableArrayRef<gpu::KernelReport> reports, llvm::ArrayRef<HipKernel> kernels) {
  std::map<std::tuple<Location, llvm::StringRef, llvm::StringRef>, const HipKernel*> runnable;
  for (const HipKernel& kernel : kernels)
    if (!kernel.subject.empty())
      runnable[{kernel.source.location, kernel.source.name, kernel.target}] = &kernel;
  std::vector<Task> tasks;
  while (!reports.empty()) {
    Task& task = tasks.emplace_back(reports.take_while([&](const gpu::KernelReport& report) {
      return report.location == reports[0].location && report.name == reports[0].name;
    }));
    reports = reports.drop_front(task.reports.size());
    for (const gpu::KernelReport& report : task.reports)
      if (const auto found = runnable.find({report.location, report.name, report.target});
          found != runnable.end() && report.status != gpu::KernelStatus::Failed)
        task.kernel.push_back(found->second);
  }
  return tasks;
}

/// A finding on a launch stands at one operand, while a run names the launch by its kernel.
std::vector<Diagnostic> withStatements(std::vector<Diagnostic> findings, FileStore& files) {
  for (Diagnostic& finding : findings)
    if (const auto file = files.read(finding.location.file)) {
      const Span span = finding.location.span;
      finding.statement = {static_cast<uint32_t>((*file)->text().find_last_of(";{}", span.begin) + 1), span.end};
    }
  return findings;
}

} // namespace

std::vector<runs::Judged> judgeHipKernel(const HipVerification& verification, llvm::ArrayRef<const HipKernel*> kernel) {
  std::vector<runs::Judged> all;
  for (const HipKernel* first : kernel) {
    const auto isAlike = [&](const HipKernel* other) { return other->subject == first->subject; };
    if (*llvm::find_if(kernel, isAlike) != first)
      continue;
    auto [bitcode, subject, isLaunched] = backend::decodeHipSubject(first->subject, verification.build.files);
    subject.kernel = first->source;
    for (const HipKernel* alike : llvm::make_filter_range(kernel, isAlike))
      subject.question.targets.push_back(alike->target);
    runs::Verdict verdict{.reason = isLaunched
                                        ? "the host code does not come to its launch on this target"
                                        : "no launch of it is in sight, and it does not show the shape of its block"};
    if (!subject.question.launches.empty())
      verdict = verification.build.compiler.verifyBitcode(bitcode, subject.question, verification.cancellation);
    all.push_back({std::move(subject), std::move(verdict)});
  }
  return all;
}

void addHipVerdicts(const HipVerification& verification, llvm::ArrayRef<HipKernel> kernels, GpuFindings& findings) {
  std::vector<Task> tasks = tasksFor(findings.kernels, kernels);
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(verification.build.compiler.concurrency()));
  for (Task& task : tasks)
    pool.async([&] { task.runs = judgeHipKernel(verification, task.kernel); });
  pool.wait();

  // The instances of a template have the same faults, and each fix that is tried reads the file again.
  std::vector<Diagnostic> earlier = withStatements(findings.diagnostics, verification.build.files);
  const size_t analysed = earlier.size();
  for (const Task& task : tasks)
    if (!task.runs.empty() && !verification.cancellation.cancelled()) {
      HipRepairs repairs(verification, task.kernel, findings.diagnostics);
      llvm::append_range(earlier, runs::conclude(task.runs, repairs, task.reports, earlier));
    }
  llvm::append_range(findings.diagnostics, llvm::drop_begin(earlier, analysed));
}

} // namespace gpuls
