#include "analysis/bridge/bindings.h"

namespace gpuls::bridge {
namespace {

using namespace fortran;

/// Empty if the statement gives the name none, or one that only the compiler can work out.
std::string labelIn(const ParsedFile& file, StatementIndex index, Name name) {
  const Statement& statement = *file.statements[index];
  const auto* header = statement.as<ProcedureHeader>();
  const auto* declaration = statement.as<Declaration>();
  if (statement.error || (!header && !declaration))
    return "";
  const llvm::ArrayRef<AttributeSpec> attributes = header ? header->prefixes : declaration->attributes;
  const auto* bind = std::ranges::find(attributes, Attribute::Bind, &AttributeSpec::attribute);
  if (bind == attributes.end())
    return "";
  if (bind->arguments.size() < 2)
    return name.str().str();
  const Expr* given = bind->arguments[1];
  if (!given || given->kind != ExprKind::Keyword || given->operands.front()->kind != ExprKind::String)
    return "";
  const Span literal = given->operands.front()->name.span;
  return file.source->statements[index].text.slice(literal.begin, literal.end).trim("'\" ").str();
}

bool hasBind(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Procedure && symbol.has(Attribute::Bind) && !symbol.isDummy &&
         !symbol.attributes.hasAny({Attribute::Abstract, Attribute::Pointer}) && !symbol.isBuiltin();
}

std::optional<Binding> bindingIn(const ParsedFile& file, const Symbol& procedure) {
  const Scope* scope = procedure.scope;
  const StatementIndex index = scope ? scope->begin : procedure.site.statement;
  std::string label = index == noStatement ? "" : labelIn(file, index, procedure.name);
  if (label.empty())
    return std::nullopt;
  return Binding{std::move(label), &procedure,
                 (scope && scope->kind == ScopeKind::Procedure) || procedure.has(Attribute::Module), index};
}

} // namespace

std::vector<Binding> bindingsOf(const FileAnalysis& analysis) {
  std::vector<Binding> bindings;
  const auto add = [&](const Symbol& symbol) {
    if (std::optional<Binding> binding = hasBind(symbol) ? bindingIn(*analysis.syntax, symbol) : std::nullopt)
      bindings.push_back(std::move(*binding));
  };
  for (const Facts* facts : analysis.allFacts())
    for (const Scope& scope : facts->scopes) {
      if (scope.isProcedure() && scope.symbol)
        add(*scope.symbol);
      for (const Symbol* symbol : scope.declared)
        if (!symbol->scope)
          add(*symbol);
    }
  return bindings;
}

std::optional<Binding> bindingOf(const Symbol& procedure) {
  const Scope* scope = procedure.scope ? procedure.scope : procedure.owner;
  const ParsedFilePtr file = scope && hasBind(procedure) ? scope->unit->syntax() : nullptr;
  return file ? bindingIn(*file, procedure) : std::nullopt;
}

llvm::StringSet<> labelsIn(const ParsedFile& file) {
  llvm::StringSet<> labels;
  for (const auto [index, statement] : llvm::enumerate(file.statements))
    if (statement->kind == StatementKind::Procedure)
      labels.insert(labelIn(file, index, statement->name.name));
    else if (statement->kind == StatementKind::ProcedureDeclaration)
      for (const Entity& entity : statement->as<Declaration>()->entities)
        labels.insert(labelIn(file, index, entity.name.name));
  labels.erase("");
  return labels;
}

} // namespace gpuls::bridge
