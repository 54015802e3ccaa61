#include "analysis/fortran/ide/deferred_procedures.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/ide/describe.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using Lines = std::vector<std::string>;

/// The type whose definition the cursor is in.
const Scope* typeAt(const Query& query) {
  const Scope* scope = query.view.scopeAt({query.view.analysis.file, {query.offset, query.offset}});
  if (const SourceFile& text = query.view.text(); !scope || scope->kind != ScopeKind::DerivedType) {
    const uint32_t lineEnd = text.lineSpan(text.lineOf(query.offset)).end;
    scope = query.view.scopeAt({text.id(), {lineEnd, lineEnd}});
  }
  return scope && scope->kind == ScopeKind::DerivedType && scope->host->isModule() ? scope : nullptr;
}

bool hasContains(const ParsedFile& file, const Scope& scope) {
  for (const StatementIndex index : file.children(scope.begin))
    if (file.statements[index]->kind == StatementKind::Contains)
      return true;
  return false;
}

const Symbol* passedDummy(const Symbol& binding) {
  for (const Symbol* dummy : binding.has(Attribute::NoPass) ? SymbolList() : binding.interface->dummies)
    if (dummy && (!binding.passed || dummy->name == binding.passed))
      return dummy;
  return nullptr;
}

/// USE statements for what the interface's declarations name and the module does not see.
Lines usesNeeded(const Symbol& interface, const Scope& module, llvm::ArrayRef<std::string> declarations) {
  Lines uses;
  for (const std::string& declaration : declarations)
    forEachWord(declaration, [&](llvm::StringRef word) {
      const Symbol* needed = lookup(*interface.scope, Name::of(word)).first();
      if (!needed || !needed->owner || needed->owner->kind != ScopeKind::Module ||
          lookup(module, Name::of(word)).first())
        return;
      const std::string rename = needed->name == Name::of(word) ? "" : " => " + needed->spelling.str();
      const std::string line = "use " + needed->owner->symbol->spelling.str() + ", only: " + word.str() + rename;
      if (!llvm::is_contained(uses, line))
        uses.push_back(line);
    });
  return uses;
}

Lines procedureFor(const Symbol& binding, const Scope& type, const std::string& name) {
  const Symbol& interface = *binding.interface;
  Symbol procedure = interface;
  procedure.name = Name::of(name);
  procedure.spelling = name;
  procedure.interface = &procedure;
  Lines declarations;
  // In the order of their declarations, since one's bounds may need another.
  llvm::SmallVector<const Symbol*> declared(interface.scope->declared.begin(), interface.scope->declared.end());
  std::ranges::sort(declared, {},
                    [](const Symbol* symbol) { return std::pair(symbol->site.statement, symbol->site.span); });
  for (const Symbol* symbol : declared) {
    std::string line = symbol->interface && symbol->interface != symbol
                           ? "procedure(" + symbol->interface->spelling.str() + ") :: " + symbol->spelling.str()
                           : declarationOf(*symbol);
    if (symbol == passedDummy(binding) && llvm::StringRef(line).contains(')'))
      line.replace(0, line.find(')'), "class(" + type.symbol->spelling.str());
    declarations.push_back(std::move(line));
  }
  Lines lines{declarationOf(procedure)};
  for (const Lines& part : {usesNeeded(interface, *type.host, declarations), declarations})
    for (const std::string& line : part)
      lines.push_back("  " + line);
  lines.push_back("  error stop '" + name + " is not implemented'");
  lines.push_back((interface.result ? "end function " : "end subroutine ") + name);
  return lines;
}

/// Ahead of the scope's END, and indented beyond it.
Edits appendToContains(const ParsedFile& file, const Scope& scope, const Lines& added) {
  if (file.statements[scope.end - 1]->kind != StatementKind::End)
    return {};
  Lines lines;
  if (!hasContains(file, scope))
    lines.emplace_back("contains");
  for (const std::string& line : added)
    lines.push_back("  " + line);
  return StatementEditor(file, scope.end - 1).insertBefore(lines);
}

} // namespace

void offerDeferredProcedures(const Query& query, std::vector<Fix>& offers) {
  const Scope* type = typeAt(query);
  if (!type)
    return;
  Lines bindings;
  Lines procedures;
  bool isComplete = true;
  forEachMember(*type->symbol, [&](Name, const Symbol& member) {
    if (!member.has(Attribute::Deferred) || member.owner == type || !member.interface || !member.interface->scope)
      return;
    // An interface body or a type cannot be restated in one line.
    isComplete &= llvm::none_of(member.interface->scope->declared, [](const Symbol* symbol) { return symbol->scope; });
    const std::string name = freshName(*type->host, (type->symbol->spelling + "_" + member.spelling).str());
    const std::string passing = member.has(Attribute::NoPass) ? ", nopass"
                                : member.passed               ? ", pass(" + member.passed.str().str() + ")"
                                                              : "";
    bindings.push_back(llvm::join_items("", "procedure", passing, " :: ", member.spelling, " => ", name));
    llvm::append_range(procedures, procedureFor(member, *type, name));
  });
  if (isComplete && !bindings.empty())
    offers.push_back({.title = "Add the deferred procedures of '" + type->symbol->spelling.str() + "'",
                      .edits = together({appendToContains(query.view.syntax, *type, bindings),
                                         appendToContains(query.view.syntax, *type->host, procedures)})});
}

} // namespace gpuls::fortran
