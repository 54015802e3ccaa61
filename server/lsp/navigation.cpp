#include "analysis/fortran/ide/navigation.h"
#include "analysis/fortran/ide/rename.h"
#include "analysis/fortran/source/line_markers.h"
#include "server/engine/fortran/finding_merging.h"
#include "server/engine/index/navigation.h"
#include "server/lsp/bridge_navigation.h"
#include "server/lsp/features.h"
#include "server/lsp/index_requests.h"

namespace gpuls::lsp {
namespace {

using fortran::Query;
using protocol::ErrorCode;
using protocol::RequestError;
using protocol::TextDocumentPositionParams;

template <std::vector<Location> (*Find)(const Query&)>
void goTo(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  withQuery(session, params.uri, params.position, reply,
            [&](const Query& query) { replyWithPlaces(session, Find(query), reply); });
}

void definition(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (!answerInHip(HipRequest::Definition, session, params, reply))
    withQuery(session, params.uri, params.position, reply, [&](const Query& query) {
      replyWithPlacesInHip(HipRequest::Definition, session, query, fortran::findDefinition(query), reply);
    });
}

void declaration(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (!answerInHip(HipRequest::Declaration, session, params, reply))
    goTo<fortran::findDeclaration>(session, params, reply);
}

void implementation(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (!answerFromIndex(session, params, reply, [&session](indexing::Lookup& lookup, Location cursor) {
        return locationsJson(session, indexing::findImplementations(lookup, cursor));
      }))
    goTo<fortran::findImplementations>(session, params, reply);
}

/// A large project has only those of one configuration, with the names that seem to stand in its inactive branches.
std::vector<Location> findInAllConfigurations(Session& session, const Query& query, bool withDeclarations) {
  std::vector<Location> places = fortran::findReferences(query, withDeclarations);
  Engine& engine = session.engine;
  const FileId file = query.view.analysis.file;
  if (places.empty() || engine.configurations().isLarge(file) || engine.configurations().hasChosen(file))
    return places;
  std::vector<Location> anchors = fortran::findDeclaration(query);
  anchors.insert(anchors.begin(), {file, {query.offset, query.offset}});
  const size_t own = places.size();
  for (const auto& use : engine.configurations().allOf(file)) {
    fortran::Workspace& workspace = engine.workspaces()[use.key].workspace;
    for (const Location anchor :
         &workspace == &query.workspace ? llvm::ArrayRef<Location>() : llvm::ArrayRef(anchors)) {
      const auto analysis = workspace.analyse(anchor.file, query.cancellation);
      if (!analysis || analysis->settings.isLeftOut || !isLive(*analysis, anchor))
        continue;
      const fortran::FileView view(*analysis);
      const Query other{workspace, view, anchor.span.begin, query.cancellation, &session.usesOf(workspace)};
      llvm::append_range(places, fortran::findReferences(other, withDeclarations));
      break;
    }
  }
  if (places.size() > own) {
    llvm::sort(places);
    places.erase(llvm::unique(places), places.end());
  }
  return places;
}

void references(Session& session, const protocol::ReferenceParams& params, const Reply& reply) {
  const HipRequest request = params.includeDeclaration ? HipRequest::UsesAndDeclarations : HipRequest::Uses;
  if (!findReferencesInIndex(request, session, params, reply) && !answerInHip(request, session, params, reply))
    withQuery(session, params.uri, params.position, reply, [&](const Query& query) {
      replyWithPlacesInHip(request, session, query, findInAllConfigurations(session, query, params.includeDeclaration),
                           reply);
    });
}

void highlights(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (!answerInHip(HipRequest::Highlights, session, params, reply))
    answerAt(session, params.uri, params.position, reply, [&](const Query& query) {
      return highlightsJson(session, query.view.analysis.file, fortran::findHighlights(query));
    });
}

void prepareRename(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (prepareRenameInIndex(session, params, reply))
    return;
  answerAt(session, params.uri, params.position, reply, [&](const Query& query) {
    const fortran::RenameTarget target = fortran::prepareRename(query);
    if (!target.refusal.empty())
      throw RequestError(ErrorCode::RequestFailed, target.refusal);
    return target.span.empty() ? Json() : Json(session.documents.rangeOf({query.view.analysis.file, target.span}));
  });
}

void rename(Session& session, const protocol::RenameParams& params, const Reply& reply) {
  session.disk.catchUpFully();
  if (renameInIndex(session, params, reply))
    return;
  for (unsigned tries = 0; tries < mostTriesAtEdits; ++tries) {
    bool isStale = false;
    withQuery(session, params.uri, params.position, reply, [&](const Query& query) {
      const Renaming renaming =
          fortran::rename(query, params.newName, [&] { return session.engine.project().findCSources(); });
      const auto edit = workspaceEdit(session, renaming.edits);
      if (!renaming.refusal.empty() || !edit)
        throw RequestError(ErrorCode::RequestFailed, edit ? renaming.refusal : "a built-in module cannot be changed");
      if (fortran::LineMarkers(session.engine.files()).touchesGenerated(renaming.edits))
        throw RequestError(ErrorCode::RequestFailed, "the name occurs in generated code, whose template would keep it");
      isStale = !session.disk.stillFit(renaming.edits);
      if (!isStale)
        reply(*edit);
    });
    if (!isStale)
      return;
  }
  throw filesKeepChanging();
}

void documentLinks(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  answerAt(session, params.uri, {}, reply, [&](const Query& query) {
    Json links = Json::array();
    for (const fortran::Inclusion& inclusion : query.view.syntax.source->inclusions)
      if (inclusion.name.file == query.view.analysis.file && inclusion.file != FileId::None)
        links.push_back({{"range", session.documents.rangeOf(inclusion.name)},
                         {"target", session.documents.uriOf(inclusion.file)}});
    return links;
  });
}

} // namespace

void addNavigation(Handlers& handlers) {
  for (const char* provider : {"definitionProvider", "declarationProvider", "typeDefinitionProvider",
                               "implementationProvider", "referencesProvider", "documentHighlightProvider"})
    handlers.capabilities[provider] = true;
  handlers.capabilities["renameProvider"] = {{"prepareProvider", true}};
  handlers.capabilities["documentLinkProvider"] = Json::object();
  handlers.addRequest("textDocument/definition", definition);
  handlers.addRequest("textDocument/declaration", declaration);
  handlers.addRequest("textDocument/typeDefinition", goTo<fortran::findTypeDefinition>);
  handlers.addRequest("textDocument/implementation", implementation);
  handlers.addRequest("textDocument/references", references);
  handlers.addRequest("textDocument/documentHighlight", highlights);
  handlers.addRequest("textDocument/prepareRename", prepareRename);
  handlers.addRequest("textDocument/rename", rename);
  handlers.addRequest("textDocument/documentLink", documentLinks);
  handlers.addRequest("textDocument/switchSourceHeader", switchSourceHeader);
}

} // namespace gpuls::lsp
