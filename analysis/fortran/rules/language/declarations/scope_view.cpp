#include "analysis/fortran/rules/language/declarations/scope_view.h"

#include "analysis/fortran/sema/typer.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran::declaration_rules {
namespace {

bool listsOwnNames(const Declaration& declaration) {
  if (declaration.kind == StatementKind::AttributeStatement)
    return !hasAttribute(declaration, Attribute::Public) && !hasAttribute(declaration, Attribute::Private);
  return declaration.kind == StatementKind::TypeDeclaration || declaration.kind == StatementKind::CrayPointer ||
         declaration.kind == StatementKind::ProcedureDeclaration;
}

} // namespace

const AttributeSpec* findAttribute(llvm::ArrayRef<AttributeSpec> list, Attribute attribute) {
  const auto* found = llvm::find_if(list, [&](const AttributeSpec& spec) { return spec.attribute == attribute; });
  return found != list.end() ? found : nullptr;
}

bool isWhole(const Scope& scope) {
  for (const Scope* level = &scope; level && level->unit == scope.unit; level = level->host)
    if (level->open)
      return false;
  return true;
}

CheckedFile::CheckedFile(RuleContext& context) : context(context) {
  for (const UnitPtr& unit : context.analysis.units) {
    units_.insert(unit.get());
    if (const Symbol* symbol = unit->scope->symbol; symbol->kind == SymbolKind::Procedure && symbol->name)
      externals_.try_emplace(symbol->name, symbol);
  }
}

const ProcedureHeader* CheckedFile::headerOf(const Symbol& procedure) const {
  return procedure.scope && declares(procedure) ? context.file.statements[procedure.scope->begin]->as<ProcedureHeader>()
                                                : nullptr;
}

Resolver& CheckedFile::resolverFor(const Scope& scope) {
  if (!resolver_ || &resolver_->unit != scope.unit)
    resolver_.emplace(context.file, context.analysis.settings, *scope.unit, scratch_);
  return *resolver_;
}

const Value& CheckedFile::evaluate(const Expr& expr, const Scope& scope, StatementIndex statement) {
  return *Typer(resolverFor(scope), scope, statement).value(expr);
}

TypeContents CheckedFile::contentsOf(const Type& type, unsigned depth) {
  constexpr unsigned maxDepth = 50;
  if (!type.derived || type.derived->isBuiltin() || depth > maxDepth)
    return {.lock = isStandardType(type, {"lock_type", "event_type"})};
  if (const auto [known, added] = contents_.try_emplace(type.derived); !added)
    return known->second;
  TypeContents all = contentsOf({.derived = type.derived->parentType}, depth + 1);
  for (const Symbol* component : type.derived->scope->declared) {
    if (component->kind != SymbolKind::Variable)
      continue;
    const TypeContents inner =
        component->isAllocatableOrPointer() ? TypeContents() : contentsOf(component->type, depth + 1);
    all.coarray |= inner.coarray || (component->has(Attribute::Codimension) && component->has(Attribute::Allocatable));
    all.lock |= inner.lock;
    all.defaultValue |= inner.defaultValue || component->initialised;
  }
  return contents_[type.derived] = all;
}

ScopeView::ScopeView(CheckedFile& file, const Scope& scope) : file(file), context(file.context), scope(scope) {
  const bool hasOpener = scope.kind != ScopeKind::Program || statement(scope.begin).kind == StatementKind::Program;
  if (scope.isProcedure())
    header = statement(scope.begin).as<ProcedureHeader>();
  if (header)
    entries.push_back(scope.begin);
  for (const StatementIndex index : Children(context.file.nesting, scope.begin + (hasOpener ? 1 : 0), scope.end)) {
    if (statement(index).kind >= StatementKind::Assignment || !isSound(index))
      continue;
    statements.push_back(index);
    if (header && statement(index).kind == StatementKind::Entry)
      entries.push_back(index);
    const auto* declaration = statement(index).as<Declaration>();
    if (!declaration || !listsOwnNames(*declaration))
      continue;
    for (const Entity& entity : declaration->entities)
      if (const Symbol* symbol = entity.name ? scope.symbols.lookup(entity.name.name) : nullptr)
        mentions_[symbol->shadowed ? symbol->shadowed : symbol].push_back({index, declaration, &entity});
  }
}

llvm::ArrayRef<Mention> ScopeView::mentionsOf(const Symbol& symbol) const {
  const auto found = mentions_.find(&symbol);
  return found != mentions_.end() ? found->second : llvm::ArrayRef<Mention>();
}

bool ScopeView::mayDeclareElsewhere(Name name) const {
  if (!inactiveWords_) {
    inactiveWords_.emplace();
    if (context.analysis.settings.mayLackMacros)
      for (const InactiveBranch& branch : context.file.source->inactiveBranchesWithin(scope.begin, scope.end))
        for (const std::string& line : linesOf(context.file, branch))
          forEachWord(line, [&](llvm::StringRef word) { inactiveWords_->insert(Name::of(word)); });
  }
  return scope.doubtfulNames.contains(name) || inactiveWords_->contains(name);
}

bool ScopeView::mayHoldMacro(const Value& value) const {
  const auto seemsMacro = [](const Value& part) {
    return isUndeclared(part) && llvm::none_of(part.symbol->spelling, llvm::isLower);
  };
  return context.analysis.settings.mayLackMacros && contains(value, seemsMacro) && hasUpperCaseExtension(context.file);
}

bool ScopeView::report(const Rule& rule, const Site& site, const llvm::Twine& message) const {
  context.report(rule, site, message);
  return rule.severity == Severity::Error;
}

bool ScopeView::report(const Rule& rule, const Site& site, const llvm::Twine& message, const Symbol& other) const {
  noteDeclaration(context.report(rule, site, message), other);
  return rule.severity == Severity::Error;
}

Declared::Declared(const ScopeView& view, const Symbol& symbol)
    : view(view), symbol(symbol), mentions(view.mentionsOf(symbol)) {
  if (view.header && view.header->type && view.scope.symbol->result == &symbol) {
    type = {view.header->type, view.scope.begin};
    length = {view.header->type->length, view.scope.begin};
  }
  for (const auto& [index, declaration, entity] : mentions) {
    if (declaration->type && !declaration->namesInterface) {
      type = {declaration->type, index};
      length = {entity->length ? entity->length : declaration->type->length, index};
    }
    if (const ExprList written = boundsOf(*declaration, *entity); !written.empty())
      bounds = {written, index};
    if (const AttributeSpec* spec = findAttribute(declaration->attributes, Attribute::Codimension))
      cobounds = {spec->arguments, index};
    if (!entity->cobounds.empty())
      cobounds = {entity->cobounds, index};
    if (entity->initializer)
      initializer = {entity->initializer, index};
  }
}

Site Declared::siteOf(Attribute attribute) const {
  for (const Mention& mention : llvm::reverse(mentions))
    if (hasAttribute(*mention.declaration, attribute))
      return mention.site();
  return attribute == Attribute::Codimension ? nameAt(cobounds) : symbol.site;
}

Site Declared::nameIn(StatementIndex statement) const {
  const auto* found = llvm::find_if(mentions, [&](const Mention& mention) { return mention.statement == statement; });
  return found != mentions.end() ? found->site() : symbol.site;
}

Site Declared::siteInHeader() const {
  for (const StatementIndex index : view.entries) {
    const auto& header = *view.statement(index).as<ProcedureHeader>();
    if (symbol.isResult && (header.result ? header.result : header.name).name == symbol.name)
      return {index, (header.result ? header.result : header.name).span};
    for (const Ident& dummy : header.dummies)
      if (dummy.name == symbol.name)
        return {index, dummy.span};
  }
  return symbol.site;
}

bool Declared::isSaved() const {
  return symbol.attributes.hasAny({Attribute::Save, Attribute::Static}) || symbol.initialised || view.scope.savesAll ||
         view.scope.isModule() || view.scope.kind == ScopeKind::Program;
}

Diagnostic* Declared::report(const Rule& rule, const Site& site, const llvm::Twine& what) const {
  if (!view.context.enabled(rule) || view.mayDeclareElsewhere(symbol.name))
    return nullptr;
  Diagnostic& finding = view.context.report(rule, site, inQuotes(symbol) + " " + what);
  if (site.statement != symbol.site.statement)
    noteDeclaration(finding, symbol);
  return rule.severity == Severity::Error ? &finding : nullptr;
}

} // namespace gpuls::fortran::declaration_rules
