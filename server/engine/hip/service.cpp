#include "server/engine/hip/service.h"

#include "analysis/backend/hip_editor_messages.h"
#include "server/engine/hip/failure_record.h"
#include "server/engine/hip/figures.h"
#include "server/engine/hip/neighbours.h"
#include "server/engine/hip/readings.h"
#include "server/engine/hip/request_maker.h"
#include "server/engine/hip/verdicts.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

namespace gpuls {
namespace {

using backend::WorkerReply;

constexpr Rule hipFileUnread{"hip-file-unread", Severity::Warning};

/// Each reads a file's views side by side, and holds some trees.
constexpr unsigned maxWorkers = 4;
constexpr std::chrono::seconds timeLimit{180};

std::set<Location> clangErrorsOf(const backend::HipReading& reading) {
  std::set<Location> errors;
  for (const Diagnostic& finding : reading.diagnostics)
    if (finding.code == backend::devicePassError.code ||
        (finding.code == "clang" && finding.severity == Severity::Error))
      errors.insert(finding.location);
  return errors;
}

/// What is left of a source file's findings when only a header of it was asked about.
void keepOnly(FileId file, backend::HipReading& reading) {
  std::erase_if(reading.diagnostics, [&](const Diagnostic& each) { return each.location.file != file; });
  std::erase_if(reading.kernels, [&](const backend::HipKernel& each) { return each.source.location.file != file; });
}

} // namespace

class HipService::State {
public:
  State(FileStore& files, backend::KernelCompiler* compiler)
      : readings(files), requests(files), files_(files), compiler_(compiler),
        workers_({.workers = std::min(maxWorkers, llvm::hardware_concurrency().compute_thread_count())}) {}

  GpuFindings check(FileId file, const FileSettings& settings, bool compile, const Cancellation& cancellation,
                    const std::function<void(const GpuFindings&)>& beforeVerdicts) {
    GpuFindings findings;
    const uint64_t time = readings.now();
    const auto text = files_.read(file);
    if (!text)
      return findings;
    std::optional<backend::HipReading> found = readFindingHeaders(*text, settings, compile, cancellation, findings);
    if (cancellation.cancelled())
      return findings;
    setUnread(file, !found);
    backend::HipReading reading = std::move(found).value_or(backend::HipReading());
    // Beside clangd, which reads the host's side, they keep their own code and so are still shown.
    if (!llvm::is_contained(settings.ignoredRules, "clang"))
      for (Diagnostic& diagnostic : reading.diagnostics)
        if (diagnostic.code == backend::devicePassError.code)
          diagnostic.code = "clang";
    const FileId source = requests.includerOf(file, settings).source;
    if (source != file)
      reading.includedNames.insert(llvm::sys::path::filename(files_.pathOf(source)).str());
    readings.add({*text, settings, time, std::move(reading.includedNames), std::move(reading.cFunctions)});
    // Such as an error in a forced include.
    for (Diagnostic& diagnostic : reading.diagnostics)
      if (!diagnostic.location.valid())
        diagnostic.location = {file, {}};
    if (source != file)
      keepOnly(file, reading);
    llvm::move(reading.diagnostics, std::back_inserter(findings.diagnostics));
    if (!compile)
      return findings;
    const std::vector<const gpu::Target*> targets = hipTargetsOf(settings);
    const HipBuild build{source, settings, targets, files_, compiler()};
    addHipFigures(build, reading.kernels, cancellation, findings);
    if (beforeVerdicts && !findings.kernels.empty() && !cancellation.cancelled())
      beforeVerdicts(findings);
    addVerdicts(file, build, reading.kernels, cancellation, findings);
    return findings;
  }

  llvm::Expected<backend::HipSymbol> symbolAt(Location cursor, const FileSettings& settings, Reach reach,
                                              const Cancellation& cancellation) {
    if (!canRead(cursor.file))
      return backend::HipSymbol();
    const backend::HipSymbolQuery query{
        .request = requestFor(cursor.file, settings), .cursor = cursor, .findsUses = reach == Reach::File};
    const WorkerReply reply = call("hip/symbol", encode(query, files_), query.request, cancellation);
    if (reply.status == WorkerReply::Status::Failed)
      return llvm::createStringError(reply.payload);
    return reply.done() ? backend::decodeHipSymbol(reply.payload, files_) : backend::HipSymbol();
  }

  llvm::Expected<std::string> answer(llvm::StringRef method, Location cursor, const FileSettings& settings,
                                     const Cancellation& cancellation) {
    const auto text = files_.read(cursor.file);
    if (!text || !canRead(cursor.file))
      return "";
    backend::HipEditorQuery query{requestFor(cursor.file, settings), cursor.span.begin};
    // The file may have been edited since the question was put.
    const std::string& focus = query.request.overlays.try_emplace((*text)->path(), (*text)->text()).first->second;
    query.offset = std::min<size_t>(query.offset, focus.size());
    const WorkerReply reply = call(method, encode(query), query.request, cancellation);
    if (reply.status == WorkerReply::Status::Failed)
      return llvm::createStringError(reply.payload);
    return reply.done() ? reply.payload : "";
  }

  void forget(FileId file) {
    {
      const std::scoped_lock lock(mutex_);
      failures_.erase(file);
    }
    requests.forget(file);
    releaseDocument(file);
  }

  bool isUnread(FileId file) {
    const std::scoped_lock lock(mutex_);
    return unread_.contains(file);
  }

  HipReadings readings;
  HipRequestMaker requests;

private:
  backend::KernelCompiler& compiler() const { return compiler_ ? *compiler_ : backend::KernelCompiler::shared(); }

  void addVerdicts(FileId file, const HipBuild& build, llvm::ArrayRef<backend::HipKernel> kernels,
                   const Cancellation& cancellation, GpuFindings& findings) {
    backend::HipRequest request = requestFor(file, build.settings);
    // Each fix that is tried is another reading, so a preamble pays even for a file that is not open.
    const bool isOpen = std::exchange(request.keep, true);
    bool hasAsked = false;
    const auto ask = [&](llvm::StringRef method, std::string payload) -> std::optional<std::string> {
      hasAsked = true;
      WorkerReply reply = call(method, std::move(payload), request, cancellation);
      return reply.done() ? std::optional(std::move(reply.payload)) : std::nullopt;
    };
    addHipVerdicts({build, request, ask, cancellation}, kernels, findings);
    if (hasAsked && !isOpen && !files_.hasOverlay(file))
      releaseDocument(file);
  }

  void releaseDocument(FileId file) {
    workers_.release({.method = "hip/forget", .payload = files_.pathOf(file), .affinity = static_cast<uint64_t>(file)});
  }

  bool canRead(FileId file) {
    const auto text = files_.read(file);
    const std::scoped_lock lock(mutex_);
    return text && compiler().tools().missingForReadingHip().empty() &&
           !(failures_.contains(file) && failures_[file].setsAside(**text));
  }

  void setUnread(FileId file, bool unread) {
    const std::scoped_lock lock(mutex_);
    if (unread)
      unread_.insert(file);
    else
      unread_.erase(file);
  }

  std::optional<backend::HipReading> readFindingHeaders(const SourceFilePtr& text, const FileSettings& settings,
                                                        bool compile, const Cancellation& cancellation,
                                                        GpuFindings& findings) {
    if (std::string missing = compiler().tools().missingForReadingHip(); !missing.empty()) {
      findings.missingTools.push_back(std::move(missing));
      return {};
    }
    backend::HipRequest request = requestFor(text->id(), settings);
    request.emitCode = compile;
    std::optional<backend::HipReading> reading = read(text, request, cancellation, findings);
    const auto learnsFolder = [&](const std::string& header) {
      return requests.learnIncludeFolder(header, settings, request);
    };
    while (reading && !settings.hasCompileCommand && llvm::count_if(reading->missingHeaders, learnsFolder) > 0)
      reading = read(text, request, cancellation, findings);
    if (reading && findBetterDialect(*reading, request, settings, cancellation))
      reading = read(text, request, cancellation, findings);
    return reading;
  }

  /// Changes the request to a dialect that takes errors away and adds none. Each try is a whole reading, so a file has
  /// them only once, not at each slip in typing.
  bool findBetterDialect(const backend::HipReading& first, backend::HipRequest& request, const FileSettings& settings,
                         const Cancellation& cancellation) {
    std::set<Location> errors = clangErrorsOf(first);
    const backend::HipDialect before = request.dialect;
    for (const backend::HipDialect dialect : requests.otherDialects(request, settings)) {
      if (errors.empty())
        break;
      backend::HipRequest trial = request;
      std::tie(trial.dialect, trial.keep, trial.emitCode) = std::tuple(dialect, false, false);
      const WorkerReply reply = call("hip/read", encode(trial), trial, cancellation);
      if (!reply.done())
        return false;
      const backend::HipReading reading = backend::decodeHipReading(reply.payload, files_);
      const std::set<Location> left = clangErrorsOf(reading);
      if (reading.missingHeaders == first.missingHeaders && left.size() < errors.size() &&
          std::ranges::includes(errors, left))
        std::tie(request.dialect, errors) = std::tie(dialect, left);
    }
    requests.chooseDialect(request);
    return request.dialect != before;
  }

  backend::HipRequest requestFor(FileId file, const FileSettings& settings) {
    return requests.requestFor(file, settings, compiler().tools());
  }

  WorkerReply call(llvm::StringRef method, std::string payload, const backend::HipRequest& request,
                   const Cancellation& cancellation) {
    return workers_.call({.method = method,
                          .payload = std::move(payload),
                          .affinity = request.keep ? static_cast<uint64_t>(files_.idOf(request.focus)) : 0,
                          .timeLimit = timeLimit},
                         cancellation);
  }

  /// Says in `findings` why there is no reading, unless it was cancelled.
  std::optional<backend::HipReading> read(const SourceFilePtr& text, backend::HipRequest request,
                                          const Cancellation& cancellation, GpuFindings& findings) {
    const Location start{text->id(), {text->contentBegin(), text->contentBegin()}};
    if (const std::scoped_lock lock(mutex_); failures_.contains(text->id()) && failures_[text->id()].setsAside(*text)) {
      findings.diagnostics.emplace_back(hipFileUnread, start, failures_[text->id()].message());
      return std::nullopt;
    }
    WorkerReply reply = call("hip/read", encode(request), request, cancellation);
    // The fault may be the code generator's, which need not cost the analysis.
    std::string generatorFailure;
    if (reply.status == WorkerReply::Status::Failed && !reply.isPastLimit && std::exchange(request.emitCode, false))
      generatorFailure = std::exchange(reply, call("hip/read", encode(request), request, cancellation)).payload;

    const std::scoped_lock lock(mutex_);
    if (reply.status == WorkerReply::Status::Unavailable) {
      findings.missingTools.push_back("HIP files are not checked, because " + reply.payload + ".");
    } else if (reply.status == WorkerReply::Status::Failed) {
      failures_[text->id()].add(text, reply.payload);
      findings.diagnostics.emplace_back(hipFileUnread, start, failures_[text->id()].message());
    }
    if (!reply.done())
      return std::nullopt;
    failures_.erase(text->id());
    backend::HipReading reading = backend::decodeHipReading(reply.payload, files_);
    if (!generatorFailure.empty())
      for (backend::HipKernel& kernel : reading.kernels)
        kernel.reason = generatorFailure;
    return reading;
  }

  FileStore& files_;
  backend::KernelCompiler* compiler_;
  backend::WorkerPool workers_;
  std::mutex mutex_;
  std::map<FileId, FailureRecord> failures_;
  std::set<FileId> unread_;
};

HipService::HipService(FileStore& files, backend::KernelCompiler* compiler)
    : state_(std::make_unique<State>(files, compiler)) {}
HipService::~HipService() = default;

GpuFindings HipService::check(FileId file, const FileSettings& settings, bool compile, const Cancellation& cancellation,
                              const std::function<void(const GpuFindings&)>& beforeVerdicts) {
  return state_->check(file, settings, compile, cancellation, beforeVerdicts);
}

llvm::Expected<backend::HipSymbol> HipService::symbolAt(Location cursor, const FileSettings& settings, Reach reach,
                                                        const Cancellation& cancellation) {
  return state_->symbolAt(cursor, settings, reach, cancellation);
}

llvm::Expected<std::string> HipService::answer(llvm::StringRef method, Location cursor, const FileSettings& settings,
                                               const Cancellation& cancellation) {
  return state_->answer(method, cursor, settings, cancellation);
}

FileId HipService::sourceFor(FileId file, const FileSettings& settings, HipTest isHip) {
  return state_->requests.includerOf(file, settings, isHip).source;
}

bool HipService::isUnread(FileId file) { return state_->isUnread(file); }

HipReadings& HipService::readings() { return state_->readings; }

void HipService::forget(FileId file) { state_->forget(file); }

} // namespace gpuls
