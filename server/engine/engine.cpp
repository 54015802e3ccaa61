#include "server/engine/engine.h"

#include "analysis/configuration/option_inference.h"
#include "analysis/fortran/rules/check.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/sema/shared_skims.h"
#include "analysis/project/settings/add_define.h"
#include "server/engine/fortran/finding_merging.h"
#include "server/engine/fortran/kernel_service.h"
#include "server/engine/fortran/presentation.h"
#include "server/engine/hip/neighbours.h"
#include "server/engine/ignore_comments.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Threading.h>

namespace gpuls {
namespace {

constexpr Rule notText{"not-text", Severity::Error};

auto hipTestOf(Project& project) {
  return [&project](llvm::StringRef path) { return project.languageOf(path) == Language::Hip; };
}

/// A sentence for each of the file's targets that is not known.
std::vector<std::string> unknownTargetNotes(const FileContext& context) {
  const gpu::Vendor vendor = context.language == Language::Hip ? gpu::Vendor::Amd : gpu::Vendor::Nvidia;
  std::vector<std::string> notes;
  for (const gpu::Target* target : gpu::selectTargets(context.settings.targets, vendor, context.settings.allTargets))
    if (!target->isKnown())
      notes.push_back("Some kernels are not compiled or held to their GPU's limits, because " +
                      gpu::whyUnknown(*target) + ": name another with --target or the 'targets' setting.");
  return notes;
}

} // namespace

Engine::Engine(unsigned threads, Project::Observers observers)
    : project_(files_, std::move(observers)),
      workspaces_(files_,
                  [this, threads, skims = std::make_shared<fortran::SharedSkims>()](const std::string& key) {
                    return fortran::Workspace::Project{
                        .settingsOf = [this, key](FileId file) { return configurations_.settingsOf(file, key); },
                        .listFiles =
                            [this] {
                              const std::scoped_lock lock(listedMutex_);
                              if (!listed_)
                                listed_ = listFiles();
                              return *listed_;
                            },
                        .areBuiltTogether =
                            [this, key](FileId user, FileId other) {
                              return configurations_.areBuiltTogether(user, other, key);
                            },
                        .threads = threads,
                        .skims = skims};
                  }),
      hip_(files_) {}

unsigned Engine::defaultThreads() {
  constexpr unsigned most = 8;
  return std::min(most, llvm::hardware_concurrency().compute_thread_count());
}

std::vector<FileId> Engine::listFiles() {
  std::vector<FileId> listed;
  for (const std::string& path : project_.findModuleSources())
    listed.push_back(files_.idOf(path));
  return listed;
}

bool Engine::isListed(FileId file) const { return !listed_ || llvm::is_contained(*listed_, file); }

bool Engine::refreshFileList() {
  if (!listed_)
    return false;
  std::vector<FileId> current = listFiles();
  if (current == *listed_)
    return false;
  listed_ = std::move(current);
  configurations_.reload();
  workspaces_.projectChanged();
  return true;
}

void Engine::settingsChanged() {
  project_.reloadSettings();
  listed_.reset();
  configurations_.reload();
  workspaces_.projectChanged();
}

Language Engine::languageOf(FileId file) {
  const std::string& path = files_.pathOf(file);
  const Language language = project_.languageOf(path);
  if (language != Language::None || languageOfPath(path) != Language::CxxHeader)
    return language;
  const HipIncluder includer =
      findHipIncluder(file, project_.settingsOf(path).projectFolder, files_, hipTestOf(project_));
  return includer.source == FileId::None ? Language::None : Language::Hip;
}

FileSettings Engine::settingsOf(FileId file, Language language) {
  if (language == Language::Fortran)
    return configurations_.settingsOf(file, configurations_.homeOf(file).key);
  FileSettings own = project_.settingsOf(files_.pathOf(file));
  const FileId source = language == Language::Hip ? hip_.sourceFor(file, own, hipTestOf(project_)) : file;
  if (source == file)
    return own;
  FileSettings settings = project_.settingsOf(files_.pathOf(source));
  settings.ignoredRules = std::move(own.ignoredRules);
  settings.compile = own.compile;
  return settings;
}

FileCheck Engine::analyse(FileId file, Language language, const Cancellation& cancellation) {
  const std::string& path = files_.pathOf(file);
  FileCheck check{.context = {.file = file,
                              .language = language,
                              .settings = settingsOf(file, language),
                              .severities = project_.severitiesOf(path),
                              .settingsFile = files_.idOf(project_.settingsPathOf(path))}};
  const auto source = files_.read(file);
  if (!source) {
    check.readError = source.getError();
    return check;
  }
  const auto cause = whyNotText((*source)->text());
  check.isText = !cause;
  if (cause) {
    check.allFindings.emplace_back(notText, Location{file, {}}, *cause);
  } else if (language == Language::Fortran) {
    check.home = configurations_.homeOf(file);
    check.analysis = workspaces_[check.home.key].workspace.analyse(file, cancellation);
  }
  if (check.analysis)
    check.allFindings = runRules(*check.analysis, check.home, check, cancellation);
  check.findings = check.allFindings;
  applySettings(check.context, check.findings);
  presentFortranFindings(check.analysis.get(), files_, check.findings);
  return check;
}

std::vector<Diagnostic> Engine::runRules(const fortran::FileAnalysis& analysis,
                                         const configuration::Configurations::Use& use, FileCheck& check,
                                         const Cancellation& cancellation) {
  auto [findings, summaries] = fortran::check(analysis, workspaces_[use.key].summaries, cancellation);
  check.bases.push_back({use.key, analysis.basis, std::move(summaries)});
  if (!use.configuration)
    return std::move(findings);
  std::erase_if(findings, [&](const Diagnostic& finding) {
    const SourceFile* text = analysis.syntax->source->findFile(finding.location.file);
    return (finding.code == fortran::inactiveCudaCode.code && !analysis.settings.configuration.empty()) ||
           (text && finding.severity != Severity::Note &&
            configurations_.mayBeDeclaredElsewhere(analysis.syntax->mainFile().id(), *use.configuration,
                                                   text->text(finding.location.span).lower(),
                                                   !isLive(*check.analysis, finding.location)));
  });
  for (const build::Word& option : use.configuration->inferred)
    if (auto note = configuration::noteOn(option, analysis.settings); note && option.origin.file == analysis.file)
      findings.push_back(std::move(*note));
  return std::move(findings);
}

bool Engine::checkOtherConfigurations(FileCheck& check) {
  if (!check.analysis || !check.home.configuration)
    return false;
  std::vector<ConfiguredFindings> all{{check.home.configuration->name, check.analysis, check.allFindings}};
  const FileId mainFile = check.analysis->syntax->mainFile().id();
  for (const auto& use : configurations_.othersOf(mainFile)) {
    const auto analysis =
        use.key == check.home.key ? nullptr : workspaces_[use.key].workspace.analyse(check.context.file);
    if (!analysis || analysis->lacksContext)
      continue;
    std::vector<Diagnostic> findings = runRules(*analysis, use, check);
    if (!hasFurtherFault(findings, check.allFindings) || configurations_.isPlausible(mainFile, *use.configuration))
      all.push_back({use.configuration->name, analysis, std::move(findings)});
  }
  if (all.size() == 1)
    return false;
  check.findings = mergeFindings(all);
  applySettings(check.context, check.findings);
  presentFortranFindings(llvm::map_to_vector(all, [](const ConfiguredFindings& each) { return each.analysis.get(); }),
                         files_, check.findings);
  return true;
}

fortran::Workspace& Engine::workspaceAt(Location place) {
  fortran::Workspace& home = workspaceOf(place.file);
  if (const auto analysis = home.analyse(place.file); analysis && !isLive(*analysis, place))
    for (const auto& use : configurations_.othersOf(analysis->syntax->mainFile().id()))
      if (const auto other = workspaces_[use.key].workspace.analyse(place.file); other && isLive(*other, place))
        return workspaces_[use.key].workspace;
  return home;
}

bool Engine::isOutdated(FileCheck& check) {
  return llvm::any_of(check.bases, [&](FileCheck::Basis& basis) {
    auto& [workspace, summaries, analyses] = workspaces_[basis.key];
    return !workspace.stillHolds(basis.analysis) || !summaries.stillHolds(basis.summaries);
  });
}

std::unique_ptr<KernelCutter> Engine::cutterFor(const FileCheck& check, bool withOffloadedLoops) {
  if (!check.analysis || !check.context.settings.compile)
    return nullptr;
  return std::make_unique<KernelCutter>(workspaces_[check.home.key], check.analysis, check.allFindings,
                                        withOffloadedLoops);
}

std::optional<CompileJob> Engine::prepareCompile(const FileCheck& check, bool generateCode, KernelCutter* cutter) {
  CompileJob job{.context = check.context,
                 .kernels = cutter ? cutter->finish() : nullptr,
                 .generatesCode = generateCode && check.context.settings.compile};
  const bool hasNotes = check.analysis && check.analysis->syntax->cuda && !unknownTargetNotes(job.context).empty();
  if (job.kernels || hasNotes || (check.isText && check.context.language == Language::Hip))
    return job;
  return std::nullopt;
}

GpuFindings Engine::compile(const CompileJob& job, const Cancellation& cancellation, const KernelProgress& progress) {
  const auto showEarly = [&](GpuFindings early) {
    if (!progress.beforeVerdicts)
      return;
    applySettings(job.context, early.diagnostics);
    progress.beforeVerdicts(std::move(early));
  };
  GpuFindings findings;
  if (job.kernels)
    findings = compileFortranKernels(*job.kernels, cancellation, progress);
  else if (job.context.language == Language::Hip)
    findings = hip_.check(job.context.file, job.context.settings, job.generatesCode, cancellation, showEarly);
  llvm::append_range(findings.missingTools, unknownTargetNotes(job.context));
  applySettings(job.context, findings.diagnostics);
  if (job.kernels)
    presentFortranFindings(nullptr, files_, findings.diagnostics);
  return findings;
}

void Engine::applySettings(const FileContext& context, std::vector<Diagnostic>& findings) {
  std::map<FileId, IgnoreComments> comments;
  std::erase_if(findings, [&](const Diagnostic& finding) {
    const FileId file = finding.location.file;
    if (llvm::is_contained(context.settings.ignoredRules, finding.code))
      return true;
    if (!comments.contains(file))
      comments.try_emplace(file, textOrEmpty(files_, file), context.language);
    return comments.at(file).silences(finding);
  });
  for (Diagnostic& finding : findings) {
    if (const auto chosen = context.severities.find(finding.code); chosen != context.severities.end())
      finding.severity = chosen->second;
    if (!finding.missingDefine.empty())
      offerDefine(context, finding);
  }
}

void Engine::offerDefine(const FileContext& context, Diagnostic& finding) {
  if (auto edit = addDefine(*textOrEmpty(files_, context.settingsFile), finding.missingDefine))
    finding.fix(Safety::Unsafe, "Define " + finding.missingDefine + " in " + settingsFileName.str(),
                {std::move(*edit)});
}

void sortFindings(std::vector<Diagnostic>& findings, const FileStore& files) {
  using Key = std::tuple<llvm::StringRef, Span, Severity, llvm::StringRef, llvm::StringRef>;
  std::map<Key, size_t> firstOfKey;
  for (const auto [index, finding] : llvm::enumerate(findings))
    firstOfKey.try_emplace(Key(files.pathOf(finding.location.file), finding.location.span, finding.severity,
                               finding.code, finding.message),
                           index);
  std::vector<Diagnostic> sorted;
  sorted.reserve(firstOfKey.size());
  for (const auto& [key, index] : firstOfKey)
    sorted.push_back(std::move(findings[index]));
  findings = std::move(sorted);
}

SourceFilePtr textOrEmpty(FileStore& files, FileId file) {
  const auto source = files.read(file);
  return source ? *source : std::make_shared<const SourceFile>(file, files.pathOf(file), "");
}

} // namespace gpuls
