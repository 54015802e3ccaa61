#include "analysis/fortran/ide/hierarchy.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/entity_search.h"
#include "analysis/fortran/ide/name_at.h"
#include "analysis/fortran/ide/navigation.h"

#include <llvm/ADT/SetVector.h>

namespace gpuls::fortran {
namespace {

NamedItem itemOf(const Symbol& symbol) {
  NamedItem item{symbol.name ? symbol.spelling.str() : "main program", declarationOf(symbol), kindOf(symbol),
                 symbol.location, symbol.location.span};
  const ParsedFilePtr file = symbol.scope ? symbol.scope->unit->syntax() : nullptr;
  if (file && file->source->statements[symbol.scope->begin].extent.file == symbol.location.file)
    if (const Span extent = wholeExtent(*file, symbol.scope->begin); extent.contains(item.extent))
      item.extent = extent;
  return item;
}

void addCall(std::vector<CallEdge>& edges, const Symbol& other, Location call) {
  auto edge = llvm::find_if(edges, [&](const CallEdge& known) {
    return known.item.location == other.location && (!other.name || known.item.name == other.spelling);
  });
  if (edge == edges.end())
    edge = edges.insert(edge, {itemOf(other)});
  if (!llvm::is_contained(edge->calls, call))
    edge->calls.push_back(call);
}

void forEachCallIn(const FileView& view, const Body& body, llvm::function_ref<void(const Call&, Location)> visit) {
  for (const Action* action : body.all)
    forEachCall(*action, [&](const Value& value) {
      visit(*value.call, view.syntax.locate(action->index, value.call->name.span));
    });
}

const Symbol* derivedTypeAt(const Query& query) {
  for (const Occurrence& meaning : nameAt(query.view, query.offset).meanings)
    for (const Symbol* symbol : {meaning.symbol, meaning.symbol ? meaning.symbol->shadowed : nullptr})
      if (symbol && (symbol->kind == SymbolKind::DerivedType || symbol->type.derived))
        return symbol->kind == SymbolKind::DerivedType ? symbol : symbol->type.derived;
  return nullptr;
}

} // namespace

std::vector<NamedItem> procedureAt(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  llvm::SmallVector<const Symbol*> candidates{name.call ? calleeOf(*name.call) : nullptr};
  for (const Occurrence& meaning : name.meanings)
    candidates.push_back(meaning.symbol ? &boundProcedure(*meaning.symbol) : nullptr);
  for (const Symbol* symbol : candidates)
    if (symbol && (symbol->kind == SymbolKind::Procedure || symbol->kind == SymbolKind::Binding ||
                   symbol->kind == SymbolKind::Generic || kindOf(*symbol) == EntityKind::Program))
      return {itemOf(*bodyOf(query.workspace, *symbol).symbol)};
  return {};
}

std::vector<CallEdge> incomingCalls(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  if (!name.symbol())
    return {};
  llvm::SetVector<FileId> files;
  std::set<Location> places;
  for (const EntityUses::Use& use : findUses(query, name.meanings, Reach::Project).uses) {
    files.insert(use.analysed);
    places.insert(use.location);
  }
  std::vector<CallEdge> edges;
  query.forEachFile(files.getArrayRef(), [&](const FileView& view) {
    for (const Body& body : view.analysis.bodies)
      forEachCallIn(view, body, [&](const Call&, Location place) {
        if (places.contains(place))
          addCall(edges, *body.scope->symbol, place);
      });
  });
  return edges;
}

std::vector<CallEdge> outgoingCalls(const Query& query) {
  std::vector<CallEdge> edges;
  for (const Body& body : query.view.analysis.bodies) {
    const Location name = body.scope->symbol->location;
    if (name.file == query.view.analysis.file && name.span.touches(query.offset))
      forEachCallIn(query.view, body, [&](const Call& call, Location place) {
        if (const Symbol* callee = call.intrinsic ? nullptr : calleeOf(call))
          addCall(edges, *bodyOf(query.workspace, *callee).symbol, place);
      });
  }
  return edges;
}

std::vector<NamedItem> typeAt(const Query& query) {
  const Symbol* type = derivedTypeAt(query);
  return type ? std::vector{itemOf(*type)} : std::vector<NamedItem>();
}

std::vector<NamedItem> supertypes(const Query& query) {
  const Symbol* type = derivedTypeAt(query);
  return type && type->parentType ? std::vector{itemOf(*type->parentType)} : std::vector<NamedItem>();
}

std::vector<NamedItem> subtypes(const Query& query) {
  std::vector<NamedItem> items;
  if (const Symbol* type = derivedTypeAt(query))
    forEachExtension(query, *type, [&](const Symbol& extension) { items.push_back(itemOf(extension)); });
  return items;
}

} // namespace gpuls::fortran
