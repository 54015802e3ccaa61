#include "server/lsp/bridge_navigation.h"

#include "analysis/fortran/ide/name_at.h"
#include "analysis/fortran/ide/navigation.h"
#include "analysis/fortran/ide/occurrences.h"
#include "server/engine/bridge/bridge.h"
#include "server/engine/hip/readings.h"
#include "server/engine/index/navigation.h"
#include "server/lsp/features.h"
#include "server/lsp/index_requests.h"

namespace gpuls::lsp {
namespace {

using backend::HipSymbol;
using bridge::Binding;

std::optional<Binding> bindingAt(const fortran::Query& query) {
  const fortran::NameAt name = fortran::nameAt(query.view, query.offset);
  if (const fortran::Symbol* callee = name.call ? fortran::calleeOf(*name.call) : nullptr)
    return bridge::bindingOf(*callee);
  for (const fortran::Occurrence& meaning : name.meanings)
    if (auto binding = meaning.symbol ? bridge::bindingOf(*meaning.symbol) : std::nullopt)
      return binding;
  return std::nullopt;
}

std::vector<Location> referencesTo(Location name, bool withDeclarations, Session& session) {
  fortran::Workspace& workspace = session.engine.workspaceOf(name.file);
  const fortran::FileAnalysisPtr analysis = workspace.analyse(name.file);
  if (!analysis)
    return {};
  const fortran::FileView view(*analysis);
  return fortran::findReferences({workspace, view, name.span.begin, {}, &session.usesOf(workspace)}, withDeclarations);
}

/// A HIP file that may define the function of a Fortran interface.
struct Search {
  FileId file;
  FileSettings settings;
  std::string label;

  /// Slow. Invalid if the file has no such function.
  Location findDefinition(HipService& hip, const Cancellation& cancellation) const {
    if (!hip.readings().cFunctionsOf(file, settings))
      hip.check(file, settings, /*compile=*/false, cancellation);
    if (const auto functions = hip.readings().cFunctionsOf(file, settings))
      for (const backend::CFunction& function : functions->all)
        if (function.name == label && function.isDefinition)
          return function.location;
    return {};
  }
};

/// `inFortran` is the answer if there are none.
void replyWithDefinitions(llvm::ArrayRef<FileId> hipFiles, const std::string& label, const Json& inFortran,
                          Session& session, const Reply& reply) {
  std::vector<Search> searches;
  for (const FileId file : hipFiles)
    searches.push_back({file, session.engine.settingsOf(file, Language::Hip), label});
  session.scheduler.runInLane(Scheduler::Lane::HipReading, [=, &session] {
    reply.attempt([&] {
      std::vector<Location> places;
      for (const Search& search : searches)
        if (const Location name = search.findDefinition(session.engine.hip(), reply.cancellation()); name.valid())
          places.push_back(name);
      session.scheduler.post([=, &session] {
        reply.attempt([&] { reply(places.empty() ? inFortran : locationsJson(session, places)); });
      });
    });
  });
}

void addPlacesOf(const HipSymbol& symbol, HipRequest request, Session& session, Json& answer) {
  // Other interfaces may stand for the same function.
  std::vector<Location> places = placesInFortran(symbol, request, session);
  llvm::append_range(places, placesOf(symbol, request));
  for (Json& place : locationsJson(session, places))
    if (llvm::find(answer, place) == answer.end())
      answer.push_back(std::move(place));
}

} // namespace

std::vector<Location> placesInFortran(const HipSymbol& symbol, HipRequest request, Session& session) {
  std::vector<Location> places;
  if (!symbol.hasCLinkage)
    return places;
  const bool isAtDefinition = llvm::is_contained(symbol.definitions, symbol.location);
  for (const Bridge::Bound& bound : session.checker.bridge().bindingsOf(symbol.name, symbol.location.file)) {
    const Location name = bound.binding.procedure->location;
    if (request == HipRequest::Uses || request == HipRequest::UsesAndDeclarations)
      llvm::append_range(places, referencesTo(name, request != HipRequest::Uses, session));
    else if (request == HipRequest::Declaration || isAtDefinition || bound.binding.isDefinition)
      places.push_back(name);
  }
  std::ranges::sort(places);
  places.erase(llvm::unique(places), places.end());
  return places;
}

void replyWithPlacesInHip(HipRequest request, Session& session, const fortran::Query& query,
                          llvm::ArrayRef<Location> inFortran, const Reply& reply) {
  const bool withUses = request != HipRequest::Definition;
  const std::optional<Binding> binding = bindingAt(query);
  const std::vector<FileId> hipFiles = binding && (withUses || !binding->isDefinition)
                                           ? session.checker.bridge().hipFilesOf(*binding)
                                           : std::vector<FileId>();
  if (hipFiles.empty())
    return replyWithPlaces(session, inFortran, reply);
  // Converted now, since the text may change in the meantime.
  const Json own = locationsJson(session, inFortran);
  if (!withUses)
    return replyWithDefinitions(hipFiles, binding->label, own, session, reply);
  replyFromIndex(session, reply, [=, label = binding->label, &session](indexing::Lookup& lookup) {
    Json answer = own;
    for (const FileId file : hipFiles)
      addPlacesOf(indexing::findCFunction(lookup, label, file), request, session, answer);
    return answer;
  });
}

} // namespace gpuls::lsp
