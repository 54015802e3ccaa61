#include "analysis/fortran/edit/procedures.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

/// Whether an interface body needs the statement: it brings in names, or declares a dummy or a constant.
bool belongsToInterface(const Statement& statement, const Scope& scope) {
  if (statement.kind == StatementKind::Use || statement.kind == StatementKind::Implicit ||
      statement.kind == StatementKind::IgnoreTkr)
    return true;
  const auto* declaration = statement.as<Declaration>();
  return declaration && statement.opens == Construct::None &&
         llvm::any_of(declaration->entities, [&](const Entity& entity) {
           const Symbol* symbol = scope.symbols.lookup(entity.name.name);
           return symbol && (symbol->isDummy || symbol->isResult || symbol->kind == SymbolKind::Constant);
         });
}

/// Whether the statement names a type, an interface body or a COMMON variable of the scope, which are not copied.
bool needsMoreThanDeclarations(llvm::StringRef statement, const Scope& scope) {
  bool needs = false;
  forEachWord(statement, [&](llvm::StringRef word) {
    const Symbol* symbol = scope.symbols.lookup(Name::of(word));
    needs |= symbol && symbol != scope.symbol && (symbol->scope || symbol->has(Attribute::Common));
  });
  return needs;
}

bool needsHost(const ParsedFile& file, const Scope& procedure) {
  bool needs = false;
  for (StatementIndex index = procedure.begin; index < procedure.end; ++index)
    forEachWord(file.source->statements[index].text, [&](llvm::StringRef word) {
      const Name name = Name::of(word);
      needs |= name != procedure.symbol->name && !lookupWithoutHost(procedure, name).first() &&
               lookupWithoutHost(*procedure.host, name).first();
    });
  return needs;
}

} // namespace

std::string prefixOf(Space space) {
  switch (space) {
  case Space::HostDevice: return "attributes(host,device)";
  case Space::Device: return "attributes(device)";
  case Space::Kernel: return "attributes(global)";
  default: return "";
  }
}

Edits moveToSpace(const Symbol& procedure, Space space) {
  const Scope* scope = procedure.scope;
  const ParsedFilePtr file =
      scope && !procedure.isBuiltin() && !scope->unit->fromElsewhere ? scope->unit->syntax() : nullptr;
  const auto* header = file ? file->statements[scope->begin]->as<ProcedureHeader>() : nullptr;
  if (!header || header->error || (scope->isInternalProcedure() && space != Space::Host) ||
      (space == Space::Kernel && procedure.result))
    return {};
  const StatementEditor editor(*file, scope->begin);
  const std::string prefix = editor.cased(prefixOf(space));
  Edits edits;
  Span previous;
  for (const AttributeSpec& spec : header->prefixes) {
    if (spec.group.empty() || std::exchange(previous, spec.group) == spec.group)
      continue;
    const Edits next =
        edits.empty() && !prefix.empty() ? editor.replace(spec.group, prefix) : editor.removeItem(spec.group);
    if (next.empty())
      return {};
    llvm::append_range(edits, next);
  }
  return edits.empty() && !prefix.empty() ? editor.insert(0, prefix + " ") : edits;
}

Edits removePrefix(const ParsedFile& file, StatementIndex header, const AttributeSpec& prefix) {
  const auto inGroup = llvm::count_if(file.statements[header]->as<ProcedureHeader>()->prefixes,
                                      [&](const AttributeSpec& spec) { return spec.group == prefix.group; });
  return StatementEditor(file, header).removeItem(!prefix.group.empty() && inGroup == 1 ? prefix.group : prefix.span);
}

Edits hoistToModule(const ParsedFile& file, const Scope& procedure, llvm::StringRef prefix) {
  const Scope& host = *procedure.host;
  if (!host.host || !host.host->isModule() || host.host->symbols.contains(procedure.symbol->name))
    return {};
  const StatementEditor editor(file, procedure.begin);
  const Location own = editor.wholeLines();
  const Location hosts = StatementEditor(file, host.begin).wholeLines();
  if (!own.valid() || hosts.file != own.file || needsHost(file, procedure))
    return {};
  const SourceFile& source = file.textOf(own.file);
  std::string text = source.text(own.span).str();
  text.insert(file.locate(procedure.begin).span.begin - own.span.begin, editor.cased(prefix));
  return {{own, ""}, {{own.file, {hosts.span.end, hosts.span.end}}, source.lineEnd().str() + text}};
}

Edits addInterfaceBlock(const ParsedFile& file, const Scope& caller, const Symbol& definition, const Symbol* named) {
  const Scope& scope = *definition.scope;
  const ParsedFilePtr defining = scope.unit->syntax();
  // Fixed-form text has lost its blanks.
  if (!defining || defining->source->statements[scope.begin].fixedForm || scope.open)
    return {};
  const Scope& unit = caller.enclosingUnit();
  const StatementEditor header(file, unit.begin);
  std::vector<std::string> lines{header.cased("interface"),
                                 "  " + defining->source->statements[scope.begin].text.str()};
  for (const StatementIndex index : defining->children(scope.begin)) {
    const Statement& statement = *defining->statements[index];
    if (belongsToInterface(statement, scope))
      lines.push_back((statement.kind == StatementKind::IgnoreTkr ? "    !dir$ " : "    ") +
                      defining->source->statements[index].text.str());
  }
  if (llvm::any_of(lines, [&](llvm::StringRef line) { return needsMoreThanDeclarations(line, scope); }))
    return {};
  lines.push_back("  " + header.cased(definition.result ? "end function" : "end subroutine"));
  lines.push_back(header.cased("end interface"));
  Edits edits = addDeclarations(file, unit, lines);
  if (!named)
    return edits;
  if (named->owner != &unit)
    return {};
  for (const StatementIndex index : Children(file.nesting, unit.begin + 1, unit.end)) {
    const Edits removal = removeEntity(file, index, named->name);
    // An insertion at the end of a line that goes must move ahead of it.
    if (!removal.empty() && !edits.empty() && removal.front().location.span.contains(edits.front().location.span) &&
        removal.front().location.span.end > edits.front().location.span.end)
      edits = StatementEditor(file, index).insertBefore(lines);
    if (!edits.empty())
      llvm::append_range(edits, removal);
  }
  return edits;
}

} // namespace gpuls::fortran
