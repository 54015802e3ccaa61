// Code lenses, the hover's table, and the extensions that docs/kernels.md describes.
#include "analysis/gpu/occupancy.h"
#include "protocol/markup.h"
#include "server/engine/kernel_figures.h"
#include "server/engine/memory_figures.h"
#include "server/lsp/handlers.h"
#include "server/lsp/kernel_memory.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::lsp {
namespace {

using protocol::ErrorCode;
using protocol::RequestError;
using Reports = KernelBoard::Reports;

constexpr std::chrono::seconds longestLensWait{10};
constexpr const char* showKernelCommand = "gpuls.showKernel";

FileId openFile(Session& session, const std::string& uri) {
  const Document* document = session.documents.find(uri);
  if (!document)
    throw RequestError(ErrorCode::InvalidParams, "'" + uri + "' is not open");
  return document->file;
}

void answerWhenCompiled(Session& session, FileId file, const Reply& reply, std::function<Json()> answer) {
  session.checker.flush();
  session.kernels.whenCurrent(file, [reply, answer = std::move(answer)] { reply.attempt([&] { reply(answer()); }); });
}

bool hasFigures(const gpu::KernelReport& report) { return report.resources.has_value(); }

/// A kernel's lenses share a line, and a long reason would push the other targets' figures off it.
std::string lensTitle(const gpu::KernelReport& report, const Reports& siblings) {
  if (!hasFigures(report) && llvm::any_of(siblings, hasFigures))
    return report.target + ": " + nameOf(report.status).str();
  return figuresSummary(report);
}

Json lensCommand(Session& session, const gpu::KernelReport& report, const std::string& title) {
  Json command = {{"title", title}, {"command", ""}};
  if (!hasFigures(report))
    command["tooltip"] = figuresSummary(report);
  if (llvm::is_contained(session.capabilities.commands, showKernelCommand)) {
    command["command"] = showKernelCommand;
    command["arguments"] = Json::array({{{"textDocument", {{"uri", session.documents.uriOf(report.location.file)}}},
                                         {"position", session.documents.rangeOf(report.location).start},
                                         {"name", report.name},
                                         {"target", report.target}}});
  }
  return command;
}

Json lensesOf(Session& session, FileId file) {
  Json lenses = Json::array();
  const std::vector<Reports> kernels = session.kernels.kernelsOf(file);
  for (const Reports& reports : kernels) {
    const Location place = reports.front().location;
    const bool isInstance =
        llvm::count_if(kernels, [&](const Reports& other) { return other.front().location == place; }) > 1;
    for (const gpu::KernelReport& report : reports) {
      const std::string title = (isInstance ? report.name + " on " : "") + lensTitle(report, reports);
      lenses.push_back({{"range", session.documents.rangeOf(place)}, {"command", lensCommand(session, report, title)}});
    }
  }
  return lenses;
}

void codeLens(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  const FileId file = session.documents.fileOf(params.uri);
  const auto answer = [&session, file] { return lensesOf(session, file); };
  if (session.capabilities.refreshesLenses)
    return reply(answer());
  // This client cannot be told to ask again, so it is better served by a wait.
  answerWhenCompiled(session, file, reply, answer);
  session.scheduler.postAfter(longestLensWait, reply.cancellation(),
                              [reply, answer] { reply.attempt([&] { reply(answer()); }); });
}

void kernels(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  const FileId file = openFile(session, params.uri);
  answerWhenCompiled(session, file, reply, [&session, file] {
    Json result = Json::array();
    for (const Reports& reports : session.kernels.kernelsOf(file)) {
      const gpu::KernelReport& first = reports.front();
      Json targets = Json::array();
      for (const gpu::KernelReport& report : reports)
        targets.push_back(Json(figuresJson(report, /*withCurve=*/true)));
      result.push_back({{"name", first.name},
                        {"kind", nameOf(first.kind).str()},
                        {"range", session.documents.rangeOf(first.location)},
                        {"targets", std::move(targets)}});
    }
    return result;
  });
}

/// The last kernel that begins on or above the line.
Reports kernelAtLine(Session& session, FileId file, uint32_t line, const std::string& name) {
  Reports found;
  for (Reports& reports : session.kernels.kernelsOf(file))
    if (session.documents.rangeOf(reports.front().location).start.line <= line &&
        (name.empty() || reports.front().name == name))
      found = std::move(reports);
  return found;
}

Json assemblyJson(Session& session, const gpu::KernelReport& report) {
  if (!report.assembly)
    throw RequestError(ErrorCode::RequestFailed, figuresSummary(report));
  Json map = Json::array();
  for (const gpu::Assembly::Origin& run : report.assembly->origins)
    map.push_back({{"firstLine", run.firstLine},
                   {"lineCount", run.lineCount},
                   {"uri", session.documents.uriOf(session.engine.files().idOf(run.path))},
                   {"sourceLine", run.sourceLine}});
  return {{"name", report.name},
          {"target", report.target},
          {"range", session.documents.rangeOf(report.location)},
          {"language", gpu::findTarget(report.target)->isNvidia() ? "ptx" : "amdgpu"},
          {"text", report.assembly->text},
          {"lineMap", std::move(map)}};
}

using KernelAnswer = Json (*)(Session&, const gpu::KernelReport&);

void answerForKernel(Session& session, const protocol::AssemblyParams& params, const Reply& reply,
                     KernelAnswer answer) {
  const FileId file = openFile(session, params.uri);
  const gpu::Target* target = gpu::findTarget(params.target);
  if (!params.target.empty() && !target)
    throw RequestError(ErrorCode::InvalidParams, gpu::unknownTargetMessage(params.target));
  answerWhenCompiled(session, file, reply, [&session, file, params, target, answer]() -> Json {
    const Reports reports = kernelAtLine(session, file, params.position.line, params.name);
    if (reports.empty())
      return nullptr;
    const auto chosen = llvm::find_if(reports, [&](const gpu::KernelReport& report) {
      return target ? report.target == target->name : hasFigures(report);
    });
    if (chosen == reports.end() && target)
      throw RequestError(ErrorCode::RequestFailed, target->name.str() + " is not among the file's targets");
    return answer(session, chosen == reports.end() ? reports.front() : *chosen);
  });
}

void assembly(Session& session, const protocol::AssemblyParams& params, const Reply& reply) {
  answerForKernel(session, params, reply, assemblyJson);
}

void memory(Session& session, const protocol::AssemblyParams& params, const Reply& reply) {
  answerForKernel(session, params, reply, memoryPageJson);
}

Json knownTargets() {
  Json known = Json::array();
  for (const gpu::Target& target : gpu::allTargets()) {
    Json products = Json::array();
    for (const llvm::StringRef product : target.productNames())
      products.push_back(llvm::join(llvm::split(product, '-'), " "));
    known.push_back({{"name", target.name.str()},
                     {"vendor", target.isNvidia() ? "nvidia" : "amd"},
                     {"isDefault", gpu::selectTargets({}, target.vendor, /*takeAll=*/false).front() == &target},
                     {"products", std::move(products)}});
  }
  return known;
}

void targets(Session& session, const protocol::TargetsParams& params, const Reply& reply) {
  Json result = {
      {"known", knownTargets()}, {"language", nullptr}, {"listed", Json::array()}, {"inForce", Json::array()}};
  if (!params.uri)
    return reply(result);
  const FileId file = session.documents.fileOf(*params.uri);
  const Document* document = session.documents.find(file);
  const Language language = document ? document->language : session.engine.languageOf(file);
  const FileSettings settings = session.engine.settingsOf(file, language);
  result["listed"] = settings.targets;
  if (language != Language::None) {
    const bool isHip = language == Language::Hip;
    result["language"] = isHip ? "hip" : "fortran";
    for (const gpu::Target* target :
         gpu::selectTargets(settings.targets, isHip ? gpu::Vendor::Amd : gpu::Vendor::Nvidia, settings.allTargets))
      result["inForce"].push_back(target->name.str());
  }
  reply(result);
}

void describe(const Reports& reports, protocol::Markup& markup) {
  std::vector<TableRow> rows{figuresHeader()};
  for (const gpu::KernelReport& report : reports)
    rows.push_back(figuresRow(report));
  markup.addCode("text", llvm::StringRef(layOutTable(rows, 1)).rtrim());
  for (const gpu::KernelReport& report : reports) {
    const auto summary = gpu::summariseOccupancy(report);
    if (summary && !summary->advice.empty())
      markup.addParagraph("On " + report.target + ", " + summary->advice + ".");
    if (summary && summary->best.fraction > summary->headline.occupancy.fraction)
      markup.addParagraph("The best block on " + report.target + " has " + std::to_string(summary->best.blockSize) +
                          " threads.");
    if (report.memory)
      markup.addParagraph(rooflineSummary(report));
  }
}

} // namespace

std::optional<Span> addKernelFigures(Session& session, Location cursor, protocol::Markup& markup) {
  session.kernels.cursor = cursor;
  std::optional<Span> span;
  bool isStandIn = false;
  for (const Reports& reports : session.kernels.kernelsOf(cursor.file)) {
    if (!reports.front().location.span.touches(cursor.span.begin))
      continue;
    if (std::exchange(span, reports.front().location.span) || reports.front().name.ends_with('>'))
      markup.addCode("text", reports.front().name);
    describe(reports, markup);
    isStandIn |=
        llvm::any_of(reports, [](const gpu::KernelReport& report) { return report.standIn && report.resources; });
  }
  if (isStandIn)
    markup.addParagraph(standInNote);
  return span ? span : addAccessCounts(session, cursor, markup);
}

void addKernelRequests(Handlers& handlers) {
  handlers.capabilities["codeLensProvider"] = Json::object();
  handlers.capabilities["experimental"]["gpulsKernels"] = 1;
  handlers.addRequest("textDocument/codeLens", codeLens);
  handlers.addRequest("gpuls/kernels", kernels);
  handlers.addRequest("gpuls/assembly", assembly);
  handlers.addRequest("gpuls/memory", memory);
  handlers.addRequest("gpuls/targets", targets);
}

} // namespace gpuls::lsp
