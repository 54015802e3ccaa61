#include "analysis/fortran/syntax/parser.h"

namespace gpuls::fortran {

/// One of the attributes from `first` to `last`, with its arguments.
std::optional<AttributeSpec> Parser::attribute(Attribute first, Attribute last) {
  const uint32_t begin = position();
  const char initial = peek();
  for (auto index = static_cast<unsigned>(first); index <= static_cast<unsigned>(last); ++index) {
    const auto candidate = static_cast<Attribute>(index);
    if (const llvm::StringRef spelling = spellingOf(candidate); spelling.front() != initial || !keyword(spelling))
      continue;
    static constexpr Attributes withArguments{Attribute::Bind,       Attribute::Dimension, Attribute::Extends,
                                              Attribute::Pass,       Attribute::Rank,      Attribute::LaunchBounds,
                                              Attribute::ClusterDims};
    AttributeSpec spec{candidate};
    if (peek() == '(' && withArguments.has(candidate))
      spec.arguments = argumentList();
    else if (peek() == '[' && candidate == Attribute::Codimension)
      spec.arguments = cobounds();
    spec.span = spanFrom(begin);
    const ExprList given = spec.arguments;
    if (candidate == Attribute::Bind &&
        (given.empty() || given.front()->kind != ExprKind::Name || given.front()->name.name != "c"))
      fail(spec.span, "expected 'bind(c)'");
    return spec;
  }
  return std::nullopt;
}

/// An INTENT, or one of the attributes up to `last`.
std::optional<AttributeSpec> Parser::objectAttribute(Attribute last) {
  const uint32_t begin = position();
  if (!keyword("intent"))
    return attribute(Attribute::Allocatable, last);
  expect('(');
  Attribute intent = Attribute::IntentInOut;
  if (keyword("out"))
    intent = Attribute::IntentOut;
  else if (keyword("in out"))
    intent = Attribute::IntentInOut;
  else if (keyword("in"))
    intent = Attribute::IntentIn;
  else
    failExpecting("'in', 'out' or 'inout'");
  expect(')');
  return AttributeSpec{intent, spanFrom(begin)};
}

/// After `attributes`, which starts at `begin`.
void Parser::cudaAttributes(AttributeSpecs& list, uint32_t begin) {
  usesCuda_ = true;
  const size_t first = list.size();
  expect('(');
  do {
    auto spec = attribute(Attribute::Host, Attribute::GridGlobal);
    if (!spec)
      spec = attribute(Attribute::Value, Attribute::Unified);
    if (spec)
      list.push_back(*spec);
    else
      failExpecting("a CUDA attribute, such as 'device' or 'global'");
  } while (accept(','));
  expect(')');
  for (AttributeSpec& spec : llvm::drop_begin(list, first))
    spec.group = spanFrom(begin);
}

/// `[, attribute]… [::]`
void Parser::declarationHead(Declaration& declaration, AttributeSpecs list) {
  const size_t given = list.size();
  while (accept(',')) {
    if (const auto spec = objectAttribute(Attribute::Rank)) {
      usesCuda_ |= isCudaDataAttribute(spec->attribute);
      list.push_back(*spec);
    } else if (const uint32_t begin = position(); keywordBefore("attributes", '(')) {
      cudaAttributes(list, begin);
    } else {
      failExpecting("an attribute");
    }
  }
  declaration.attributes = arena_.copy(list);
  declaration.headEnd = spanFrom(0).end;
  declaration.hasDoubleColon = accept("::");
  if (!declaration.hasDoubleColon && list.size() > given && !atName())
    failExpecting("'::'");
}

/// From a slash to the next: constants, each perhaps with a repeat count.
const Expr* Parser::dataValues() {
  const uint32_t begin = position();
  Exprs values;
  expect('/');
  do {
    if (peek() == '+' || peek() == '-')
      advance(1);
    values.push_back(primary());
  } while (accept(',') || accept("**") || accept('*') || peek() == '+' || peek() == '-');
  expect('/');
  return node(ExprKind::Tuple, begin, values);
}

ExprList Parser::cobounds() {
  Exprs items;
  expect('[');
  do
    items.push_back(subscript());
  while (accept(','));
  expect(']');
  return arena_.copy(items);
}

Entity Parser::entity() {
  Entity entity{name()};
  while (true) {
    if (peek() == '(' && entity.bounds.empty())
      entity.bounds = argumentList();
    else if (peek() == '[' && entity.cobounds.empty())
      entity.cobounds = cobounds();
    else if (!entity.length && accept('*'))
      entity.length = starLength();
    else
      break;
  }
  if (accept("=>") || accept('='))
    entity.initializer = expression();
  entity.span = spanFrom(entity.name.span.begin);
  return entity;
}

void Parser::entities(Declaration& declaration) {
  llvm::SmallVector<Entity, 8> list;
  do {
    Entity next = entity();
    if (peek() == '/') {
      next.initializer = dataValues();
      next.span = spanFrom(next.span.begin);
    }
    if (next.name)
      list.push_back(next);
  } while (accept(','));
  declaration.entities = arena_.copy(list);
}

Statement* Parser::typeDeclaration() {
  const TypeSpec* type = typeSpec();
  if (!type)
    return nullptr;
  auto* declaration = begin<Declaration>(StatementKind::TypeDeclaration);
  declaration->type = type;
  // `character*8, name` is Fortran 77, and nvfortran takes the comma after any type.
  if (const Mark comma = mark(); !text().contains("::") && accept(',')) {
    const Mark afterComma = mark();
    const bool startsAttribute = !fixedForm() && objectAttribute(Attribute::Unified);
    reset(startsAttribute ? comma : afterComma);
  }
  declarationHead(*declaration);
  entities(*declaration);
  return declaration;
}

Statement* Parser::attributeStatement() {
  AttributeSpecs attributes;
  if (keywordBefore("attributes", '('))
    cudaAttributes(attributes, keywordBegin_);
  else if (const auto spec = objectAttribute(Attribute::Volatile))
    attributes.push_back(*spec);
  else
    return nullptr;
  auto* declaration = begin<Declaration>(StatementKind::AttributeStatement);
  const Attribute given = attributes.empty() ? Attribute::Device : attributes.front().attribute;
  const bool isAccess = given == Attribute::Public || given == Attribute::Private;
  declarationHead(*declaration, attributes);
  if (atEnd() && (isAccess || given == Attribute::Save))
    return declaration;
  llvm::SmallVector<Entity, 8> list;
  do {
    if (accept('/')) {
      name();
      expect('/');
      // Keeps `save /block/` apart from a bare SAVE.
      list.emplace_back();
    } else if (isAccess) {
      const Ident generic = genericName();
      list.push_back({generic, generic.span});
    } else {
      list.push_back(entity());
    }
  } while (accept(','));
  declaration->entities = arena_.copy(list);
  return declaration;
}

Statement* Parser::parameterStatement() {
  auto* declaration = begin<Declaration>(StatementKind::AttributeStatement);
  declaration->attributes = arena_.copy(AttributeSpecs{{Attribute::Parameter, declaration->keyword}});
  const bool parenthesised = accept('(');
  entities(*declaration);
  if (parenthesised)
    expect(')');
  return declaration;
}

Statement* Parser::commonStatement() {
  auto* declaration = begin<Declaration>(StatementKind::AttributeStatement);
  declaration->attributes = arena_.copy(AttributeSpecs{{Attribute::Common, declaration->keyword}});
  llvm::SmallVector<Entity, 8> list;
  do {
    if (accept('/')) {
      optionalName();
      expect('/');
    }
    list.push_back(entity());
  } while (accept(',') || peek() == '/');
  declaration->entities = arena_.copy(list);
  return declaration;
}

Statement* Parser::crayPointerStatement() {
  auto* declaration = begin<Declaration>(StatementKind::CrayPointer);
  llvm::SmallVector<Entity, 8> list;
  do {
    expect('(');
    list.push_back(entity());
    expect(',');
    list.push_back(entity());
    expect(')');
  } while (accept(','));
  declaration->entities = arena_.copy(list);
  return declaration;
}

Statement* Parser::procedureDeclaration() {
  auto* declaration = begin<Declaration>(StatementKind::ProcedureDeclaration);
  if (accept('(')) {
    if (charAt(skipName(position())) == ')' && atName()) {
      declaration->type = bareType();
      declaration->namesInterface = declaration->type->keyword == TypeKeyword::Derived;
    } else {
      declaration->type = typeSpec();
    }
    expect(')');
  }
  declarationHead(*declaration);
  entities(*declaration);
  return declaration;
}

Statement* Parser::recordStatement() {
  if (!accept('/'))
    return nullptr;
  auto* declaration = begin<Declaration>(StatementKind::TypeDeclaration);
  declaration->type = bareType();
  expect('/');
  declarationHead(*declaration);
  entities(*declaration);
  return declaration;
}

Statement* Parser::nameList(StatementKind kind) {
  auto* declaration = begin<Declaration>(kind);
  if (kind == StatementKind::Import && accept(',') && !(keyword("only") && accept(':')))
    name();
  accept("::");
  if (kind != StatementKind::Import) {
    entities(*declaration);
  } else if (!atEnd()) {
    // Compilers also import operators and assignment.
    llvm::SmallVector<Entity, 8> list;
    do {
      if (const Ident generic = genericName())
        list.push_back({generic, generic.span});
    } while (accept(','));
    declaration->entities = arena_.copy(list);
  }
  if (kind == StatementKind::ModuleProcedure && declaration->entities.size() == 1)
    declaration->name = declaration->entities.front().name;
  return declaration;
}

Statement* Parser::genericStatement() {
  auto* declaration = begin<Declaration>(StatementKind::Generic);
  declarationHead(*declaration);
  declaration->name = genericName();
  if (!accept("=>"))
    failExpecting("'=>'");
  entities(*declaration);
  return declaration;
}

Statement* Parser::implicitStatement() {
  auto* statement = begin<Implicit>(StatementKind::Implicit);
  if (keyword("none")) {
    const ExprList what = peek() == '(' ? argumentList() : ExprList();
    statement->noneType =
        what.empty() || llvm::any_of(what, [](const Expr* word) { return word->name.name == "type"; });
    statement->noneExternal = llvm::any_of(what, [](const Expr* word) { return word->name.name == "external"; });
    for (const Expr* word : what)
      if (word->kind != ExprKind::Name || (word->name.name != "type" && word->name.name != "external"))
        fail(word->span, "expected 'type' or 'external'");
    return statement;
  }
  const auto letter = [&] {
    const char found = peek();
    if (llvm::isAlpha(found) || found == '$' || found == '_')
      advance(1);
    else
      failExpecting("a letter");
    return found;
  };
  llvm::SmallVector<ImplicitRule, 4> rules;
  do {
    const TypeSpec* type = typeSpec(/*lettersFollow=*/true);
    if (!type) {
      failExpecting("'none' or a type");
      break;
    }
    expect('(');
    do {
      const char first = letter();
      rules.push_back({type, first, accept('-') ? letter() : first});
    } while (accept(','));
    expect(')');
  } while (accept(','));
  statement->rules = arena_.copy(rules);
  return statement;
}

Statement* Parser::dataStatement() {
  Executable* statement = executable(StatementKind::Data);
  Exprs objects;
  Exprs values;
  do {
    do
      objects.push_back(peek() == '(' ? parenthesised() : designator());
    while (accept(','));
    llvm::append_range(values, dataValues()->operands);
    accept(',');
  } while (!atEnd());
  statement->operands = arena_.copy(objects);
  statement->controls = arena_.copy(values);
  return statement;
}

Statement* Parser::equivalenceStatement() {
  Executable* statement = executable(StatementKind::Equivalence);
  Exprs sets;
  do {
    const uint32_t begin = position();
    sets.push_back(node(ExprKind::Tuple, begin, argumentList()));
  } while (accept(','));
  statement->operands = arena_.copy(sets);
  return statement;
}

Statement* Parser::namelistStatement() {
  Executable* statement = executable(StatementKind::Namelist);
  Exprs groups;
  do {
    const uint32_t begin = position();
    expect('/');
    const Ident group = name();
    expect('/');
    Exprs members;
    do
      members.push_back(designator());
    while (accept(',') && peek() != '/' && !atEnd());
    groups.push_back(node(ExprKind::Keyword, begin, {node(ExprKind::Tuple, begin, members)}, group));
  } while (!atEnd());
  statement->operands = arena_.copy(groups);
  return statement;
}

} // namespace gpuls::fortran
