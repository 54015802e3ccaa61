#include "server/check/check_command.h"

#include "analysis/backend/kernel_compiler.h"
#include "analysis/base/wording.h"
#include "analysis/project/files/paths.h"
#include "server/check/baseline.h"
#include "server/check/batch.h"
#include "server/check/console.h"
#include "server/check/fixer.h"
#include "server/check/known_findings.h"
#include "server/check/sources.h"
#include "server/engine/finding_limit.h"
#include "server/engine/fix_selection.h"

#include <llvm/ADT/StringExtras.h>

#include <malloc.h>

namespace gpuls {
namespace {

size_t countOf(const Report& report, Severity severity) {
  return std::ranges::count(report.diagnostics, severity, &Diagnostic::severity);
}

std::string summaryOf(const Report& report, size_t known) {
  std::string summary;
  llvm::raw_string_ostream out(summary);
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    if (const size_t count = countOf(report, severity))
      counts.push_back(counted(count, nameOf(severity)));
  out << "Checked " << counted(report.files - report.unreadFiles, "file") << ": "
      << (counts.empty() ? "no findings" : llvm::join(counts, ", ")) << '.';
  if (known > 0)
    out << " Not shown: " << counted(known, "known finding") << '.';
  if (report.unreadFiles > 0)
    out << ' ' << counted(report.unreadFiles, "file") << " could not be checked.";
  if (report.partlyCheckedFiles > 0)
    out << " Kernels in " << counted(report.partlyCheckedFiles, "file") << " were not checked, for want of a header.";
  const auto fixable = [&](Safety allowed) -> size_t {
    return llvm::count_if(report.diagnostics, [&](const Diagnostic& finding) { return bestFix(finding, allowed); });
  };
  const size_t safe = fixable(Safety::Safe);
  if (safe > 0)
    out << " --fix can repair " << safe << '.';
  if (const size_t unsafe = fixable(Safety::Unsafe) - safe)
    out << " --unsafe-fixes can repair " << unsafe << (safe > 0 ? " more." : ".");
  return summary;
}

class CheckRun {
public:
  explicit CheckRun(const CheckOptions& options)
      : options_(options), threads_(options.threads ? options.threads : Engine::defaultThreads()), engine_(threads_) {
    if (options.threads != 0)
      backend::KernelCompiler::shared(options.threads);
  }

  ~CheckRun() { engine_.workspaces().abandon(); }

  ExitStatus run() {
    std::optional<std::vector<Source>> found = findSources(engine_, options_, failures_);
    if (found) {
      sources_ = std::move(*found);
      consultBuilds();
    }
    if (!found || !knowsConfiguration() || !readBaseline() || !readKnown() ||
        (sources_.empty() && !failures_.empty())) {
      llvm::for_each(failures_, printError);
      return ExitStatus::Failure;
    }
    Report report = options_.fixes ? fix() : check(/*generateCode=*/true);
    report.failures.insert(report.failures.begin(), failures_.begin(), failures_.end());
    saveBaseline(report);
    saveKnown(report);
    Places named = places();
    const size_t known = known_ ? known_->dropFrom(report.diagnostics, named) : 0;
    const std::string summary = summaryOf(report, known);
    limitFindings(report.diagnostics);
    if (!options_.diff)
      write(report);
    const bool isWritten = flushOutput();
    llvm::for_each(report.failures, printError);
    llvm::errs() << summary << '\n';
    if (!isWritten || !report.failures.empty())
      return ExitStatus::Failure;
    if (options_.warningsAsErrors && report.unreadFiles + report.partlyCheckedFiles > 0)
      return ExitStatus::ErrorsFound;
    return countOf(report, Severity::Error) > 0 ? ExitStatus::ErrorsFound : ExitStatus::Clean;
  }

private:
  /// Fresh each time, since a fix changes the texts.
  Places places() { return {engine_.files(), options_.folder}; }

  void consultBuilds() {
    configuration::Configurations& configurations = engine_.configurations();
    std::erase_if(sources_, [&](const Source& source) {
      return source.mayFold && source.language == Language::Fortran && configurations.isGeneratorInput(source.file);
    });
    // Whoever checks a folder that the build leaves out altogether means to see its findings.
    for (const std::string& folder : options_.paths) {
      auto inFolder = llvm::make_filter_range(sources_, [&](const Source& source) {
        return source.mayFold && source.language == Language::Fortran &&
               isWithin(folder, engine_.files().pathOf(source.file));
      });
      if (llvm::all_of(inFolder, [&](const Source& source) {
            return engine_.settingsOf(source.file, source.language).isLeftOut;
          }))
        for (Source& source : inFolder)
          source.mayFold = false;
    }
  }

  /// It is enough that one of the builds has it.
  bool knowsConfiguration() {
    std::string problem;
    for (const Source& source : sources_) {
      if (source.language != Language::Fortran)
        continue;
      if (engine_.configurations().hasChosen(source.file))
        return true;
      if (problem.empty())
        problem = engine_.configurations().whyNotChosen(source.file);
    }
    if (!problem.empty())
      failures_.push_back(problem);
    return problem.empty();
  }

  bool readBaseline() {
    if (options_.baseline.empty())
      return true;
    if (llvm::Error error = Baseline::read(options_.baseline).moveInto(baseline_))
      failures_.push_back(llvm::toString(std::move(error)));
    return baseline_.has_value();
  }

  bool readKnown() {
    if (options_.known.empty())
      return true;
    if (llvm::Error error = KnownFindings::read(options_.known).moveInto(known_))
      failures_.push_back(llvm::toString(std::move(error)));
    return known_.has_value();
  }

  /// What it saves is known from then on, in this run too.
  void saveKnown(Report& report) {
    if (options_.newKnown.empty())
      return;
    Places named = places();
    KnownFindings now(options_.newKnown, report.diagnostics, named);
    if (!report.failures.empty())
      report.failures.emplace_back("the known findings were not saved, because the check is incomplete");
    else if (llvm::Error error = now.write())
      report.failures.push_back(llvm::toString(std::move(error)));
    else
      known_ = std::move(now);
  }

  /// Figures that are incomplete would replace good ones.
  void saveBaseline(Report& report) {
    if (options_.newBaseline.empty())
      return;
    if (!report.failures.empty() ||
        llvm::none_of(report.kernels, [](const auto& kernel) { return kernel.resources.has_value(); }))
      report.failures.emplace_back("the baseline was not saved, because the check is incomplete or compiled no kernel");
    else if (llvm::Error error = Baseline(options_.newBaseline, report.kernels, engine_.files()).write())
      report.failures.push_back(llvm::toString(std::move(error)));
  }

  Report check(bool generateCode) {
    Places named = places();
    const Compiling compiling = !generateCode          ? Compiling::Nothing
                                : options_.showKernels ? Compiling::KernelsAndOffloadedLoops
                                                       : Compiling::Kernels;
    Report report = checkAll(engine_, sources_, compiling, threads_, named);
    if (baseline_ && generateCode) {
      baseline_->compare(report, engine_.files());
      sortFindings(report.diagnostics, engine_.files());
    }
    for (Diagnostic& finding : report.diagnostics)
      if (options_.warningsAsErrors && finding.severity == Severity::Warning)
        finding.severity = Severity::Error;
    return report;
  }

  /// Gives the findings of the files as they are on disk afterwards.
  Report fix() {
    Fixer fixer(engine_, *options_.fixes);
    Report before = check(/*generateCode=*/true);
    if (!fixer.applyRound(before.diagnostics))
      return before;
    while (fixer.applyRound(check(/*generateCode=*/false).diagnostics)) {
    }
    Places named = places();
    const std::string done = counted(fixer.fixesApplied(), "fix") + " to " + counted(fixer.filesChanged(), "file");
    if (options_.diff) {
      fixer.writePatch(named, llvm::outs());
      llvm::outs().flush();
      llvm::errs() << "The patch applies " << done << ".\n";
      return before;
    }
    const std::vector<std::string> unwritten = fixer.save(named);
    llvm::append_range(failures_, unwritten);
    if (unwritten.empty())
      llvm::errs() << "Applied " << done << ".\n";
    return check(/*generateCode=*/true);
  }

  void write(const Report& report) {
    Places named = places();
    llvm::raw_fd_ostream& out = llvm::outs();
    switch (options_.format) {
    case OutputFormat::Text:
      useColourIfWanted(out);
      writeText(report, named, out);
      break;
    case OutputFormat::Json: writeJson(report, named, out); return;
    case OutputFormat::Sarif: writeSarif(report, named, out); return;
    case OutputFormat::Github: writeGithub(report, named, out); break;
    }
    if (options_.showKernels)
      writeKernelTable(report, named, out);
  }

  const CheckOptions& options_;
  unsigned threads_;
  Engine engine_;
  std::vector<Source> sources_;
  std::vector<std::string> failures_;
  std::optional<Baseline> baseline_;
  std::optional<KnownFindings> known_;
};

/// Each file's memory is soon needed for the next, and the system would have to clear its pages again.
void keepFreedMemory() {
  constexpr int mebibyte = 1 << 20;
  mallopt(M_TOP_PAD, 4 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
  mallopt(M_TRIM_THRESHOLD, 128 * mebibyte);
}

} // namespace

ExitStatus runCheck(const CheckOptions& options) {
  keepFreedMemory();
  return CheckRun(options).run();
}

} // namespace gpuls
