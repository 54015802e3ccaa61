#include "analysis/fortran/ide/navigation.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/document_symbols.h"
#include "analysis/fortran/ide/entity_search.h"
#include "analysis/fortran/ide/name_at.h"

namespace gpuls::fortran {
namespace {

using Role = Occurrence::Role;
using Places = std::vector<Location>;

void addOnce(Places& places, Location place) {
  if (place.valid() && !llvm::is_contained(places, place))
    places.push_back(place);
}

Places includedFileAt(const Query& query) {
  for (const Inclusion& inclusion : query.view.syntax.source->inclusions)
    if (inclusion.name.file == query.view.analysis.file && inclusion.name.span.touches(query.offset) &&
        inclusion.file != FileId::None)
      return {{inclusion.file, {}}};
  return {};
}

/// For a call that nothing in reach explains: a USE is missing, or the project has several such externals.
Places proceduresNamed(const Query& query, Name name) {
  Places places;
  for (const FileId file : query.withOwnFile(query.workspace.filesWithHeader(name))) {
    const ParsedFilePtr tree = query.cancellation.cancelled() ? nullptr : query.workspace.syntaxOf(file);
    for (const ProjectSymbol& symbol : tree ? projectSymbols(*tree) : std::vector<ProjectSymbol>())
      if (symbol.kind >= EntityKind::Interface && symbol.kind <= EntityKind::Kernel &&
          (symbol.isExported || symbol.container.empty()) && name.str().equals_insensitive(symbol.name))
        addOnce(places, symbol.location);
  }
  return places;
}

/// A function's name also names its result, and the place that the cursor is on is of no use beside another.
Places placesOf(const Query& query, const NameAt& name, llvm::function_ref<Location(const Symbol&)> placeOf) {
  const bool namesProcedure = llvm::any_of(name.meanings, [](const Occurrence& meaning) {
    return meaning.symbol && meaning.symbol->kind == SymbolKind::Procedure;
  });
  Places places;
  for (const Occurrence& meaning : name.meanings) {
    const Symbol* symbol = meaning.symbol;
    if (symbol && symbol->shadowed && symbol->shadowed->kind == SymbolKind::DerivedType)
      addOnce(places, symbol->shadowed->location);
    if (!symbol || !symbol->isResult || !namesProcedure)
      addOnce(places, symbol ? placeOf(*symbol) : meaning.entity);
  }
  if (places.size() > 1)
    std::erase(places, Location{query.view.analysis.file, name.span});
  return places;
}

bool extends(const Symbol& type, const Symbol& ancestor) {
  for (const Symbol* level = &type; level; level = level->parentType)
    if (level->location == ancestor.location)
      return true;
  return false;
}

/// The procedures of the bindings that a test picks, in the files that mention a name.
void addBoundProcedures(const Query& query, Name mentioned, llvm::function_ref<bool(const Symbol&)> picks,
                        Places& places) {
  query.forEachFile(query.filesMentioning(mentioned), [&](const FileView& view) {
    forEachType(view.analysis, [&](const Symbol& type) {
      for (const Symbol* member : type.scope->declared)
        if (&boundProcedure(*member) != member && picks(*member))
          addOnce(places, bodyOf(query.workspace, boundProcedure(*member)).symbol->location);
    });
  });
}

void addImplementations(const Query& query, const Symbol& symbol, Places& places) {
  if (symbol.kind == SymbolKind::Binding) {
    const auto overrides = [&](const Symbol& other) {
      return other.name == symbol.name && extends(*other.owner->symbol, *symbol.owner->symbol);
    };
    addBoundProcedures(query, symbol.name, overrides, places);
  } else if (symbol.kind == SymbolKind::Generic) {
    for (const Symbol* specific : symbol.specifics)
      addImplementations(query, *specific, places);
  } else if (symbol.kind == SymbolKind::DerivedType) {
    forEachExtension(query, symbol, [&](const Symbol& extension) { addOnce(places, extension.location); });
  } else if (symbol.kind == SymbolKind::Procedure && symbol.has(Attribute::Abstract)) {
    query.forEachFile(query.filesMentioning(symbol.name), [&](const FileView& view) {
      forEachType(view.analysis, [&](const Symbol& type) {
        for (const Symbol* member : type.scope->declared)
          if (member->kind == SymbolKind::Binding && member->interface &&
              member->interface->location == symbol.location)
            addImplementations(query, *member, places);
      });
    });
  } else if (symbol.kind == SymbolKind::Procedure) {
    addOnce(places, bodyOf(query.workspace, symbol).symbol->location);
  }
}

/// The variables that a statement gives a value, a target or storage.
void forEachWritten(const Action& action, ValueVisitor visit) {
  forEachDefined(action, visit);
  using Kind = StatementKind;
  const bool writesAll = action.kind == Kind::Read || action.kind == Kind::Allocate ||
                         action.kind == Kind::Deallocate || action.kind == Kind::Nullify || action.kind == Kind::Data;
  for (const Value* operand : action.operands.take_front(writesAll ? SIZE_MAX : action.kind == Kind::PointerAssignment))
    if (operand->isDesignator())
      visit(*operand);
}

/// Where the name of each variable and component that is written ends.
std::set<uint32_t> endsOfWrittenNames(const FileView& view) {
  std::set<uint32_t> ends;
  for (const Action* action : view.actionsIn({0, UINT32_MAX}))
    forEachWritten(*action, [&](const Value& designator) {
      for (const Value* part = &designator; part && part->isDesignator();
           part = part->operands.empty() ? nullptr : part->operands.front())
        if (part->kind != ValueKind::Part)
          ends.insert(view.syntax.locate(action->index, part->span).span.end);
    });
  return ends;
}

} // namespace

Workspace::Definition bodyOf(Workspace& workspace, const Symbol& procedure) {
  const Workspace::Definition found =
      isDeclaredOnly(procedure) ? workspace.definitionOf(procedure) : Workspace::Definition();
  return found.symbol ? found : Workspace::Definition{.symbol = &procedure};
}

void forEachExtension(const Query& query, const Symbol& type, llvm::function_ref<void(const Symbol&)> visit) {
  query.forEachFile(query.filesMentioning(type.name), [&](const FileView& view) {
    forEachType(view.analysis, [&](const Symbol& other) {
      if (other.parentType && other.parentType->location == type.location)
        visit(other);
    });
  });
}

std::vector<Location> findDefinition(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  if (name.meanings.empty())
    return name.call && !name.call->intrinsic ? proceduresNamed(query, name.call->name.name) : includedFileAt(query);
  for (const Occurrence& meaning : name.meanings)
    if (meaning.isMacro && meaning.entity.valid())
      return {meaning.entity};
  const auto placeOf = [&](const Symbol& symbol) { return bodyOf(query.workspace, symbol).symbol->location; };
  const Symbol* callee = name.call && name.symbol() ? calleeOf(*name.call) : nullptr;
  if (!callee)
    return placesOf(query, name, placeOf);
  Places places{placeOf(*callee)};
  // An extension may override the binding, so its procedure is not the whole answer.
  if (name.call->procedure && name.call->procedure->kind == SymbolKind::Binding)
    addOnce(places, name.call->procedure->location);
  return places;
}

std::vector<Location> findDeclaration(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  if (name.call && name.call->named && name.symbol())
    return {name.call->named->location};
  return name.meanings.empty() ? includedFileAt(query)
                               : placesOf(query, name, [](const Symbol& symbol) { return symbol.location; });
}

std::vector<Location> findTypeDefinition(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  const Symbol* symbol = name.call ? calleeOf(*name.call) : name.symbol();
  if (!symbol)
    return {};
  if (symbol->shadowed)
    symbol = symbol->shadowed;
  const Symbol* interface = symbol->interface;
  const Symbol* type = symbol->kind == SymbolKind::DerivedType ? symbol
                       : interface && interface != symbol      ? interface
                       : interface && interface->result        ? interface->result->type.derived
                                                               : symbol->type.derived;
  return type ? Places{type->location} : Places();
}

std::vector<Location> findImplementations(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  Places places;
  if (name.call && name.call->procedure)
    addImplementations(query, *name.call->procedure, places);
  else
    for (const Occurrence& meaning : name.meanings)
      if (meaning.symbol)
        addImplementations(query, *meaning.symbol, places);
  return places;
}

std::vector<Location> findReferences(const Query& query, bool withDeclarations) {
  const NameAt name = nameAt(query.view, query.offset);
  if (name.meanings.empty())
    return {};
  const EntityUses entity = findUses(query, name.meanings, Reach::Project);
  Places places;
  for (const EntityUses::Use& use : entity.uses)
    if ((withDeclarations || !entity.declarations.contains(use.location)) &&
        (places.empty() || places.back() != use.location))
      places.push_back(use.location);
  return places;
}

std::vector<Highlight> findHighlights(const Query& query) {
  const NameAt name = nameAt(query.view, query.offset);
  if (name.meanings.empty())
    return {};
  const std::set<uint32_t> written = endsOfWrittenNames(query.view);
  std::vector<Highlight> highlights;
  for (const EntityUses::Use& use : findUses(query, name.meanings, Reach::File).uses)
    if (use.role != Role::Inactive && use.location.file == query.view.analysis.file &&
        (highlights.empty() || highlights.back().span != use.location.span))
      highlights.push_back({use.location.span, written.contains(use.location.span.end)});
  return highlights;
}

} // namespace gpuls::fortran
