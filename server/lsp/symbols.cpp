#include "analysis/fortran/ide/hierarchy.h"
#include "analysis/fortran/ide/region_outline.h"
#include "server/engine/index/hierarchy.h"
#include "server/engine/index/navigation.h"
#include "server/lsp/features.h"
#include "server/lsp/index_requests.h"

namespace gpuls::lsp {
namespace {

using fortran::Query;
using indexing::Lookup;
using protocol::HierarchyItemParams;

constexpr size_t mostSymbols = 500;

/// Only kinds that every client knows.
protocol::SymbolKind symbolKindOf(EntityKind kind) {
  using protocol::SymbolKind;
  switch (kind) {
  case EntityKind::Module:
  case EntityKind::Program: return SymbolKind::Module;
  case EntityKind::Type: return SymbolKind::Class;
  case EntityKind::Interface: return SymbolKind::Interface;
  case EntityKind::Function:
  case EntityKind::Kernel: return SymbolKind::Function;
  case EntityKind::Method: return SymbolKind::Method;
  case EntityKind::Field: return SymbolKind::Field;
  case EntityKind::Constant:
  case EntityKind::Macro: return SymbolKind::Constant;
  default: return SymbolKind::Variable;
  }
}

Json itemJson(Session& session, const NamedItem& item) {
  return {{"name", item.name},
          {"detail", item.detail},
          {"kind", symbolKindOf(item.kind)},
          {"range", session.documents.rangeOf({item.location.file, item.extent})},
          {"selectionRange", session.documents.rangeOf(item.location)}};
}

Json symbolInformation(Session& session, const std::string& name, EntityKind kind, Location location,
                       const std::string& container) {
  Json result = {{"name", name}, {"kind", symbolKindOf(kind)}, {"location", session.documents.locationOf(location)}};
  if (!container.empty())
    result["containerName"] = container;
  return result;
}

Json outlineTree(Session& session, llvm::ArrayRef<NamedItem> items) {
  Json tree = Json::array();
  for (const NamedItem& item : items) {
    tree.push_back(itemJson(session, item));
    tree.back()["children"] = outlineTree(session, item.children);
  }
  return tree;
}

void addFlatOutline(Session& session, llvm::ArrayRef<NamedItem> items, const std::string& container, Json& list) {
  for (const NamedItem& item : items) {
    list.push_back(symbolInformation(session, item.name, item.kind, {item.location.file, item.extent}, container));
    addFlatOutline(session, item.children, item.name, list);
  }
}

Json outlineJson(Session& session, llvm::ArrayRef<NamedItem> items) {
  if (session.capabilities.features.symbolTree)
    return outlineTree(session, items);
  Json list = Json::array();
  addFlatOutline(session, items, "", list);
  return list;
}

void documentSymbols(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  if (!answerInHip(backend::hipOutline, session, params.uri, {}, reply,
                   [&session](FileId, const auto& found) { return outlineJson(session, found); }))
    answerAt(session, params.uri, {}, reply,
             [&](const Query& query) { return outlineJson(session, fortran::outlineWithRegions(query.view)); });
}

/// The best of both languages.
Json bestSymbols(Session& session, llvm::StringRef query, llvm::ArrayRef<fortran::ProjectSymbol> symbols) {
  const llvm::StringRef name = (query.contains("::") ? query.rsplit("::").second : query).trim();
  std::multimap<unsigned, const fortran::ProjectSymbol*> ranked;
  for (const fortran::ProjectSymbol& symbol : symbols)
    ranked.emplace(fortran::fuzzyDistance(name, symbol.name).value_or(0), &symbol);
  Json list = Json::array();
  for (const fortran::ProjectSymbol* symbol : llvm::make_second_range(ranked))
    if (list.size() < mostSymbols)
      list.push_back(symbolInformation(session, symbol->name, symbol->kind, symbol->location, symbol->container));
  return list;
}

void workspaceSymbols(Session& session, const protocol::WorkspaceSymbolParams& params, const Reply& reply) {
  const std::string& query = params.query;
  if (!session.hipIndexer.isWanted())
    return reply(bestSymbols(session, query, session.symbols.search(query, mostSymbols, reply.cancellation())));
  replyFromIndex(session, reply, [query, reply, &session](Lookup& lookup) {
    std::vector<fortran::ProjectSymbol> symbols = indexing::searchSymbols(lookup, query, mostSymbols);
    if (!lookup.mustWait())
      llvm::append_range(symbols, session.symbols.search(query, mostSymbols, reply.cancellation()));
    return bestSymbols(session, query, symbols);
  });
}

Json hierarchyItem(Session& session, const NamedItem& item) {
  Json result = itemJson(session, item);
  result["uri"] = session.documents.uriOf(item.location.file);
  return result;
}

Json itemsJson(Session& session, llvm::ArrayRef<NamedItem> found) {
  Json items = Json::array();
  for (const NamedItem& item : found)
    if (session.documents.makeOpenable(item.location.file))
      items.push_back(hierarchyItem(session, item));
  return items;
}

template <typename Params, std::vector<NamedItem> (*InFortran)(const Query&),
          std::vector<NamedItem> (*InHip)(Lookup&, Location)>
void hierarchyItems(Session& session, const Params& params, const Reply& reply) {
  if (!answerFromIndex(session, params, reply, [&session](Lookup& lookup, Location cursor) {
        return itemsJson(session, InHip(lookup, cursor));
      }))
    answerAt(session, params.uri, params.position, reply,
             [&](const Query& query) { return itemsJson(session, InFortran(query)); });
}

Json callsJson(Session& session, llvm::ArrayRef<CallEdge> edges, bool areIncoming, FileId asked) {
  Json result = Json::array();
  for (const CallEdge& edge : edges) {
    // The ranges are read as lying in the caller's file, so those in an included one cannot be given.
    const FileId caller = areIncoming ? edge.item.location.file : asked;
    Json ranges = Json::array();
    for (const Location& call : edge.calls)
      if (call.file == caller)
        ranges.push_back(session.documents.rangeOf(call));
    if (session.documents.makeOpenable(edge.item.location.file))
      result.push_back({{areIncoming ? "from" : "to", hierarchyItem(session, edge.item)}, {"fromRanges", ranges}});
  }
  return result;
}

template <bool Incoming>
void calls(Session& session, const HierarchyItemParams& params, const Reply& reply) {
  if (answerFromIndex(session, params, reply, [&session](Lookup& lookup, Location cursor) {
        const auto find = Incoming ? indexing::findIncomingCalls : indexing::findOutgoingCalls;
        return callsJson(session, find(lookup, cursor), Incoming, cursor.file);
      }))
    return;
  answerAt(session, params.uri, params.position, reply, [&](const Query& query) {
    return callsJson(session, Incoming ? fortran::incomingCalls(query) : fortran::outgoingCalls(query), Incoming,
                     query.view.analysis.file);
  });
}

} // namespace

void addSymbols(Handlers& handlers) {
  using AtPosition = protocol::TextDocumentPositionParams;
  for (const char* provider :
       {"documentSymbolProvider", "workspaceSymbolProvider", "callHierarchyProvider", "typeHierarchyProvider"})
    handlers.capabilities[provider] = true;
  handlers.addRequest("textDocument/documentSymbol", documentSymbols);
  handlers.addRequest("workspace/symbol", workspaceSymbols);
  handlers.addRequest("textDocument/prepareCallHierarchy",
                      hierarchyItems<AtPosition, fortran::procedureAt, indexing::findFunctionsAt>);
  handlers.addRequest("callHierarchy/incomingCalls", calls<true>);
  handlers.addRequest("callHierarchy/outgoingCalls", calls<false>);
  handlers.addRequest("textDocument/prepareTypeHierarchy",
                      hierarchyItems<AtPosition, fortran::typeAt, indexing::findTypesAt>);
  handlers.addRequest("typeHierarchy/supertypes",
                      hierarchyItems<HierarchyItemParams, fortran::supertypes, indexing::findSupertypes>);
  handlers.addRequest("typeHierarchy/subtypes",
                      hierarchyItems<HierarchyItemParams, fortran::subtypes, indexing::findSubtypes>);
}

} // namespace gpuls::lsp
