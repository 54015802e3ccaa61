#include "analysis/fortran/source/skimmer.h"
#include "analysis/fortran/syntax/parser.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran {

llvm::StringRef spellingOf(Construct construct) {
  static constexpr llvm::StringLiteral spellings[] = {
      "",          "program",   "module", "submodule", "block data", "subroutine", "function", "procedure",
      "interface", "type",      "enum",   "structure", "union",      "map",        "if",       "do",
      "select",    "associate", "block",  "critical",  "team",       "where",      "forall"};
  static_assert(std::size(spellings) == static_cast<size_t>(Construct::Forall) + 1);
  return spellings[static_cast<size_t>(construct)];
}

Statement* Parser::ignored(StatementKind kind, Construct opens) {
  Statement* statement = begin(kind, opens);
  skipRest();
  return statement;
}

Statement* Parser::named(StatementKind kind, Construct opens) {
  Statement* statement = begin(kind, opens);
  statement->name = kind == StatementKind::BlockData ? optionalName() : name();
  if (kind == StatementKind::Program && peek() == '(')
    advance(skipGroup(position()) - position());
  return statement;
}

Statement* Parser::submoduleStatement() {
  auto* statement = begin<Submodule>(StatementKind::Submodule, Construct::Submodule);
  expect('(');
  statement->ancestor = name();
  if (accept(':'))
    statement->parent = name();
  expect(')');
  statement->name = name();
  return statement;
}

Statement* Parser::procedureHeader() {
  // Each declaration comes here first, and would have its type parsed twice.
  if (!mayBeHeader(text().substr(position())))
    return nullptr;
  AttributeSpecs prefixes;
  const TypeSpec* type = nullptr;
  while (true) {
    const uint32_t begin = position();
    if (const auto prefix = attribute(Attribute::Elemental, Attribute::ClusterDims))
      prefixes.push_back(*prefix);
    else if (keywordBefore("attributes", '('))
      cudaAttributes(prefixes, begin);
    else if (const TypeSpec* written = type ? nullptr : typeSpec())
      type = written;
    else
      break;
  }
  const Mark prefixEnd = mark();
  const bool isFunction = keyword("function");
  bool isHeader = isFunction || (!type && keyword("subroutine"));
  // `real function(3)` and `module subroutine` declare names that look like keywords.
  if (isHeader && (type || !prefixes.empty()))
    isHeader = atName() || (!type && prefixes.back().attribute != Attribute::Module);
  if (isHeader && isFunction && fixedForm()) {
    const uint32_t open = skipName(position());
    // With nothing before the keyword, no other statement can be meant, and nvfortran asks for no parentheses.
    isHeader = charAt(open) == '*' || (charAt(open) == '(' && !llvm::isDigit(charAt(open + 1))) ||
               (!type && prefixes.empty() && atName() && charAt(open) == '\0');
  }
  if (!isHeader) {
    // A mistyped prefix still opens a procedure, or its whole body would be out of place.
    const size_t word = failure() && !fixedForm() ? text().find_insensitive(" subroutine ") : llvm::StringRef::npos;
    if (word == llvm::StringRef::npos || text().contains("::"))
      return nullptr;
    const Failure mistake = *failure();
    reset({static_cast<uint32_t>(word + 1), prefixEnd.previousEnd});
    Statement* header = procedureHeader();
    reset(mark());
    fail(mistake.span, mistake.message);
    return header;
  }
  auto* header =
      begin<ProcedureHeader>(StatementKind::Procedure, isFunction ? Construct::Function : Construct::Subroutine);
  header->keyword.begin = prefixEnd.position;
  header->type = type;
  procedureSignature(*header, prefixes);
  for (const AttributeSpec& prefix : prefixes)
    if (!prefix.group.empty() && !isCudaProcedureAttribute(prefix.attribute))
      fail(prefix.span, "a procedure can be 'host', 'device', 'global' or 'grid_global'");
  return header;
}

void Parser::procedureSignature(ProcedureHeader& header, AttributeSpecs& prefixes) {
  header.name = name();
  // `real function f*8(x)`
  if (header.type && accept('*')) {
    TypeSpec* type = arena_.make(*header.type);
    if (type->keyword == TypeKeyword::Character)
      type->length = starLength();
    else
      type->starBytes = static_cast<uint8_t>(digits());
    header.type = type;
  }
  if (accept('(') && !accept(')')) {
    llvm::SmallVector<Ident, 16> dummies;
    do
      dummies.push_back(accept('*') ? Ident() : name());
    while (accept(','));
    header.dummies = arena_.copy(dummies);
    if (!accept(')'))
      failExpecting("',' or ')'");
  }
  while (true) {
    if (keywordBefore("result", '(')) {
      advance(1);
      header.result = name();
      expect(')');
    } else if (const auto bind = attribute(Attribute::Bind, Attribute::Bind)) {
      prefixes.push_back(*bind);
    } else if (!accept(',')) {
      break;
    }
  }
  header.prefixes = arena_.copy(prefixes);
}

Statement* Parser::entryStatement() {
  auto* header = begin<ProcedureHeader>(StatementKind::Entry);
  AttributeSpecs suffixes;
  procedureSignature(*header, suffixes);
  return header;
}

Statement* Parser::endStatement() {
  if (!startsWithLetters(text().substr(position()), "end"))
    return nullptr;
  advance(3);
  Construct closes = keyword("enumeration type") ? Construct::Type : Construct::None;
  for (unsigned index = 1; index <= static_cast<unsigned>(Construct::Forall) && closes == Construct::None; ++index)
    if (keyword(spellingOf(static_cast<Construct>(index))))
      closes = static_cast<Construct>(index);
  if (closes == Construct::None && !atEnd())
    return nullptr;
  auto* statement = begin<End>(StatementKind::End);
  statement->closes = closes;
  if (closes == Construct::Team && peek() == '(')
    advance(skipGroup(position()) - position());
  if (atName())
    statement->name = closes == Construct::Interface ? genericName() : name();
  return statement;
}

Statement* Parser::useStatement() {
  auto* statement = begin<Use>(StatementKind::Use);
  if (accept(',')) {
    statement->intrinsic = keyword("intrinsic");
    if (!statement->intrinsic && !keyword("non_intrinsic"))
      failExpecting("'intrinsic' or 'non_intrinsic'");
  }
  accept("::");
  statement->name = name();
  usesCuda_ = statement->name.name == "cudafor" || statement->name.name == "cudadevice";
  if (!accept(','))
    return statement;
  statement->only = keywordBefore("only", ':') && accept(':');
  llvm::SmallVector<UseItem, 16> items;
  while (!atEnd()) {
    const Ident local = genericName();
    const bool renamed = accept("=>");
    if (!renamed && !statement->only)
      fail(local.span, "expected 'only:' or a renaming with '=>'");
    const Ident remote = renamed ? genericName() : local;
    const auto isDefinedOperator = [](Name generic) {
      return generic.str().starts_with("operator(.") &&
             llvm::none_of(llvm::seq_inclusive<unsigned>(static_cast<unsigned>(Operator::Not),
                                                         static_cast<unsigned>(Operator::NotEquivalent)),
                           [&](unsigned op) { return genericNameOf(static_cast<Operator>(op)) == generic; });
    };
    if (local.name != remote.name && (local.name.str().ends_with(")") || remote.name.str().ends_with(")")) &&
        !(isDefinedOperator(local.name) && isDefinedOperator(remote.name)))
      fail(local.span, "only a name can be renamed to a name, and a defined operator to a defined operator");
    if (remote)
      items.push_back({local, remote});
    if (!accept(','))
      break;
  }
  statement->items = arena_.copy(items);
  return statement;
}

Statement* Parser::interfaceStatement(bool abstract) {
  auto* statement = begin<Declaration>(StatementKind::Interface, Construct::Interface);
  if (abstract)
    statement->attributes = arena_.copy(AttributeSpecs{{Attribute::Abstract, statement->keyword}});
  else if (atName())
    statement->name = genericName();
  return statement;
}

Statement* Parser::typeDefinition() {
  // TYPE is also an old spelling of PRINT.
  if (peek() == '*' || atDigit() || peek() == '\'' || peek() == '"')
    return transfer(StatementKind::Print);
  auto* definition = begin<Declaration>(StatementKind::TypeDefinition, Construct::Type);
  declarationHead(*definition);
  definition->name = name();
  if (accept('(')) {
    entities(*definition);
    expect(')');
  }
  return definition;
}

Statement* Parser::structureStatement() {
  auto* definition = begin<Declaration>(StatementKind::TypeDefinition, Construct::Structure);
  if (accept('/')) {
    definition->name = name();
    expect('/');
  }
  skipRest();
  return definition;
}

} // namespace gpuls::fortran
