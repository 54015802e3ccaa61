#include "server/check/batch.h"

#include "analysis/base/file_system.h"
#include "analysis/bridge/bindings.h"
#include "analysis/fortran/sema/file_queue.h"
#include "server/check/bridge_check.h"
#include "server/check/folding.h"
#include "server/check/progress.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>

namespace gpuls {
namespace {

struct FileResult {
  std::string failure;
  GpuFindings findings;
  bool notesMissingTools = true;
  bool mayBindToC = false;
  bool isUnread = false;
  /// The file itself, or the one that includes it. None if its findings are not to be folded.
  FileId foldsWith = FileId::None;
};

FileResult checkOne(Engine& engine, Source source, Compiling compiling) {
  FileResult result;
  FileCheck check = engine.analyse(source.file, source.language);
  engine.checkOtherConfigurations(check);
  if (source.mayFold && check.analysis && !check.analysis->lacksContext &&
      !llvm::is_contained(check.context.settings.ignoredRules, configuration::fileNotBuilt.code))
    result.foldsWith = check.analysis->syntax->mainFile().id();
  if (check.readError)
    result.failure = whyUnreadable(check.readError);
  const bool generatesCode = compiling != Compiling::Nothing;
  const auto cutter =
      generatesCode ? engine.cutterFor(check, compiling == Compiling::KernelsAndOffloadedLoops) : nullptr;
  if (const auto job = engine.prepareCompile(check, generatesCode, cutter.get()))
    result.findings = engine.compile(*job);
  llvm::append_range(result.findings.diagnostics, check.findings);
  // That code is for an editor beside clangd. Here, to ignore Clang is to ignore all its passes.
  std::erase_if(result.findings.diagnostics,
                [](const Diagnostic& finding) { return finding.code == backend::devicePassError.code; });
  result.isUnread = source.language == Language::Hip && engine.hip().isUnread(source.file);
  result.notesMissingTools = !llvm::is_contained(check.context.settings.ignoredRules, missingTool.code);
  result.mayBindToC = check.analysis ? !bridge::bindingsOf(*check.analysis).empty() : check.isText;
  return result;
}

/// A kernel in a file that several others include is kept once. Targets stay in the user's order.
void sortKernels(std::vector<gpu::KernelReport>& kernels, const FileStore& files) {
  std::map<std::tuple<std::string, Span, std::string>, std::vector<gpu::KernelReport>> byPlace;
  for (gpu::KernelReport& kernel : std::exchange(kernels, {})) {
    auto& reports = byPlace[{files.pathOf(kernel.location.file), kernel.location.span, kernel.name}];
    if (llvm::none_of(reports, [&](const auto& other) { return other.target == kernel.target; }))
      reports.push_back(std::move(kernel));
  }
  for (auto& [place, reports] : byPlace)
    llvm::move(reports, std::back_inserter(kernels));
}

Report merge(Engine& engine, llvm::ArrayRef<Source> sources, std::vector<FileResult> results, Report report,
             Places& places) {
  llvm::StringSet<> noted;
  for (auto [source, result] : llvm::zip_equal(sources, results)) {
    if (!result.failure.empty()) {
      report.failures.push_back("cannot check '" + places.nameOf(source.file) + "': " + result.failure);
      continue;
    }
    ++report.files;
    report.unreadFiles += result.isUnread ? 1 : 0;
    if (llvm::any_of(result.findings.diagnostics,
                     [](const Diagnostic& finding) { return finding.code == backend::kernelNotChecked.code; }))
      ++report.partlyCheckedFiles;
    if (result.foldsWith != FileId::None)
      if (auto note = foldFindings(source.file, result.foldsWith, result.findings.diagnostics, engine, places))
        result.findings.diagnostics = {std::move(*note)};
    llvm::move(result.findings.diagnostics, std::back_inserter(report.diagnostics));
    llvm::move(result.findings.kernels, std::back_inserter(report.kernels));
    for (const std::string& sentence : result.findings.missingTools) {
      if (!engine.project().namesTargets(engine.files().pathOf(source.file))) {
        if (result.notesMissingTools && noted.insert(sentence).second)
          report.diagnostics.emplace_back(missingTool, Location{source.file, {}}, sentence);
      } else if (!llvm::is_contained(report.failures, sentence)) {
        report.failures.push_back(sentence);
      }
    }
  }
  const auto fortran = std::ranges::find(sources, Language::Fortran, &Source::language);
  if (fortran != sources.end() && !llvm::is_contained(engine.settingsOf(fortran->file, Language::Fortran).ignoredRules,
                                                      build::unreadableBuildFile.code))
    llvm::append_range(report.diagnostics, engine.configurations().problems());
  sortFindings(report.diagnostics, engine.files());
  sortKernels(report.kernels, engine.files());
  return report;
}

} // namespace

Report checkAll(Engine& engine, llvm::ArrayRef<Source> sources, Compiling compiling, unsigned threads, Places& places) {
  std::vector<FileResult> results(sources.size());
  {
    Progress progress("Checking", sources.size());
    llvm::MapVector<FileId, size_t> indices;
    for (const auto [index, source] : llvm::enumerate(sources))
      indices[source.file] = index;
    fortran::FileQueue(engine.workspace(), {indices.keys().begin(), indices.keys().end()}).visitAll([&](FileId file) {
      const size_t index = indices.lookup(file);
      try {
        results[index] = checkOne(engine, sources[index], compiling);
      } catch (const std::exception& error) {
        results[index].failure = std::string("internal error: ") + error.what();
      }
      progress.advance();
    });
  }
  std::vector<Source> bound;
  for (const auto [source, result] : llvm::zip_equal(sources, results))
    if (result.mayBindToC)
      bound.push_back(source);
  return merge(engine, sources, std::move(results), {.diagnostics = checkBridge(engine, bound, threads)}, places);
}

} // namespace gpuls
