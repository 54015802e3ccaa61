#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/syntax/parser.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

/// What a bracket costs of the depth limit: it takes several calls, here and in each walk.
constexpr unsigned bracketDepth = 8;

int precedenceOf(Operator op) {
  if (isComparison(op))
    return 6;
  switch (op) {
  case Operator::Power: return 10;
  case Operator::Multiply:
  case Operator::Divide: return 9;
  case Operator::Add:
  case Operator::Subtract: return 8;
  case Operator::Concatenate: return 7;
  case Operator::Not: return 5;
  case Operator::And: return 4;
  case Operator::Or: return 3;
  case Operator::Equivalent:
  case Operator::NotEquivalent: return 2;
  default: return 1;
  }
}

Operator dottedOperator(llvm::StringRef word) {
  return llvm::StringSwitch<Operator>(word)
      .CaseLower("and", Operator::And)
      .CaseLower("or", Operator::Or)
      .CaseLower("not", Operator::Not)
      .CaseLower("eq", Operator::Equal)
      .CaseLower("ne", Operator::NotEqual)
      .CaseLower("lt", Operator::Less)
      .CaseLower("le", Operator::LessEqual)
      .CaseLower("gt", Operator::Greater)
      .CaseLower("ge", Operator::GreaterEqual)
      .CaseLower("eqv", Operator::Equivalent)
      .CasesLower({"neqv", "xor"}, Operator::NotEquivalent)
      .CasesLower({"true", "false", ""}, Operator::None)
      .Default(Operator::Defined);
}

Name definedOperatorName(llvm::StringRef word) { return Name::of(("operator(." + word + ".)").str()); }

} // namespace

Name genericNameOf(Operator op) {
  static const auto names = [] {
    std::vector<Name> all;
    for (const llvm::StringRef symbol : {"", "**", "*", "/", "+", "-", "//", "==", "/=", "<", "<=", ">", ">=", ".not.",
                                         ".and.", ".or.", ".eqv.", ".neqv.", ""})
      all.push_back(Name::of(("operator(" + symbol + ")").str()));
    return all;
  }();
  return names[static_cast<size_t>(op)];
}

const Expr* Parser::node(ExprKind kind, uint32_t begin, ExprList operands, Ident name) {
  return arena_.make(Expr{.kind = kind, .span = spanFrom(begin), .name = name, .operands = arena_.copy(operands)});
}

/// The letters between two dots. Compilers let blanks stand around them.
llvm::StringRef Parser::dottedWordAt(uint32_t offset) const {
  if (charAt(offset) != '.')
    return {};
  const uint32_t begin = skipBlanks(offset + 1);
  const llvm::StringRef word = text().substr(begin).take_while([](char c) { return llvm::isAlpha(c) || c == '_'; });
  return llvm::isAlpha(charAt(begin)) && charAt(skipBlanks(begin + word.size())) == '.' ? word : llvm::StringRef();
}

Parser::OperatorToken Parser::peekOperator() const {
  static constexpr ByteSet initials("+-*/=<>.");
  return !atEnd() && initials.contains(text()[position()]) ? operatorAhead() : OperatorToken{};
}

Parser::OperatorToken Parser::operatorAhead() const {
  // A continuation may leave a blank inside an operator.
  const uint32_t second = skipBlanks(position() + 1);
  const char next = charAt(second);
  const uint32_t both = second + 1 - position();
  switch (peek()) {
  case '+': return {Operator::Add, 1};
  case '-': return {Operator::Subtract, 1};
  case '*': return next == '*' ? OperatorToken{Operator::Power, both} : OperatorToken{Operator::Multiply, 1};
  case '/':
    if (next == '/' || next == '=')
      return {next == '/' ? Operator::Concatenate : Operator::NotEqual, both};
    return {next == ')' ? Operator::None : Operator::Divide, 1};
  case '=': return {next == '=' ? Operator::Equal : Operator::None, both};
  case '<':
    if (next == '=' || next == '>')
      return {next == '=' ? Operator::LessEqual : Operator::NotEqual, both};
    return {next == '<' ? Operator::None : Operator::Less, 1};
  case '>':
    if (next == '=')
      return {Operator::GreaterEqual, both};
    return {next == '>' ? Operator::None : Operator::Greater, 1};
  case '.':
    return {dottedOperator(dottedWordAt(position())),
            static_cast<uint32_t>(text().find('.', position() + 1) + 1 - position())};
  default: return {};
  }
}

Ident Parser::genericName() {
  const uint32_t begin = position();
  Name generic;
  if (keywordBefore("operator", '(')) {
    advance(1);
    const OperatorToken token =
        peek() == '/' && peekOperator().op == Operator::None ? OperatorToken{Operator::Divide, 1} : peekOperator();
    if (token.op == Operator::None) {
      failExpecting("an operator");
      return {};
    }
    generic = token.op == Operator::Defined ? definedOperatorName(dottedWordAt(position())) : genericNameOf(token.op);
    advance(token.length);
  } else if (keywordBefore("assignment", '(')) {
    advance(1);
    expect('=');
    generic = Name::of("assignment(=)");
  } else if (keywordBefore("read", '(') || keywordBefore("write", '(')) {
    advance(1);
    generic = Name::of(((charAt(begin) == 'r' ? "read(" : "write(") + name().name.str() + ")").str());
  } else {
    return name();
  }
  expect(')');
  return {generic, spanFrom(begin)};
}

const Expr* Parser::expression(int minPrecedence) {
  const llvm::SaveAndRestore depth(depth_);
  const uint32_t begin = position();
  const Expr* left = descend(1) ? unary() : node(ExprKind::Error, begin);
  for (OperatorToken token = peekOperator(); token.op != Operator::None; token = peekOperator()) {
    const int precedence = precedenceOf(token.op);
    if (precedence < minPrecedence || token.op == Operator::Not || !descend(1))
      break;
    const Ident name{token.op == Operator::Defined ? definedOperatorName(dottedWordAt(position())) : Name(),
                     {position(), position() + token.length}};
    advance(token.length);
    const Expr* right = expression(token.op == Operator::Power ? precedence : precedence + 1);
    left = arena_.make(Expr{ExprKind::Operation, token.op, spanFrom(begin), name, list({left, right})});
  }
  return left;
}

/// A sign may follow another operator, as compilers allow.
const Expr* Parser::unary() {
  const auto [op, length] = peekOperator();
  if (op != Operator::Add && op != Operator::Subtract && op != Operator::Not && op != Operator::Defined)
    return primary();
  const uint32_t begin = position();
  const Ident name{op == Operator::Defined ? definedOperatorName(dottedWordAt(begin)) : Name(),
                   {begin, begin + length}};
  advance(length);
  const Expr* operand = expression(op == Operator::Defined ? precedenceOf(Operator::Power) + 1 : precedenceOf(op) + 1);
  return arena_.make(Expr{ExprKind::Operation, op, spanFrom(begin), name, list({operand})});
}

const Expr* Parser::primary() {
  const uint32_t begin = position();
  if (atName())
    return isQuoteMark(charAt(begin + text().substr(begin).take_while(isNameCharacter).size())) ? string(begin)
                                                                                                : designator();
  if (atDigit() || (peek() == '.' && llvm::isDigit(charAt(begin + 1))))
    return number();
  if (isQuoteMark(peek()))
    return string(begin);
  if (peek() == '[' || (peek() == '(' && charAt(skipBlanks(begin + 1)) == '/'))
    return arrayConstructor();
  if (peek() == '(')
    return parenthesised();
  if (const llvm::StringRef word = dottedWordAt(begin); !word.empty() && dottedOperator(word) == Operator::None) {
    advance(peekOperator().length);
    return literal(word.equals_insensitive("true") ? ExprKind::True : ExprKind::False, begin);
  }
  // `%val(x)`, `%loc(x)` and their kin give something of no Fortran type.
  if (peek() == '%' && charAt(skipName(begin + 1)) == '(') {
    advance(1);
    name();
    return node(ExprKind::Error, begin, argumentList());
  }
  failExpecting("an expression");
  return node(ExprKind::Error, begin);
}

const Expr* Parser::literal(ExprKind kind, uint32_t begin) {
  const Ident value{{}, spanFrom(begin)};
  if (!accept('_'))
    return node(kind, begin, {}, value);
  const uint32_t kindBegin = position();
  if (!atDigit())
    return node(kind, begin, {node(ExprKind::Name, kindBegin, {}, name())}, value);
  digits();
  return node(kind, begin, {node(ExprKind::Integer, kindBegin, {}, {{}, spanFrom(kindBegin)})}, value);
}

const Expr* Parser::number() {
  const uint32_t begin = position();
  uint32_t end = begin;
  const auto skipDigits = [&] { end += text().substr(end).take_while(llvm::isDigit).size(); };
  skipDigits();
  if (charAt(end) == '_' && isQuoteMark(charAt(end + 1)))
    return string(begin);
  // A Hollerith constant has no type, like a BOZ one.
  if (uint32_t count = 0; !fixedForm() && charAt(end) == 'h' && !text().slice(begin, end).getAsInteger(10, count) &&
                          count < text().size() - end) {
    advance(end + 1 + count - begin);
    return node(ExprKind::Boz, begin);
  }
  // The type of an UNSIGNED constant is unknown to analysis.
  if (charAt(end) == 'u' && (charAt(end + 1) == '_' || !isNameCharacter(charAt(end + 1)))) {
    advance(end + 1 - begin);
    return literal(ExprKind::Error, begin);
  }
  const uint32_t integerEnd = end;
  if (charAt(end) == '.' && dottedWordAt(end).empty()) {
    ++end;
    skipDigits();
  }
  if (const char letter = charAt(end); letter == 'e' || letter == 'd' || letter == 'q') {
    const uint32_t exponent = end + (charAt(end + 1) == '+' || charAt(end + 1) == '-' ? 2 : 1);
    if (llvm::isDigit(charAt(exponent))) {
      end = exponent;
      skipDigits();
    }
  }
  advance(end - begin);
  return literal(end == integerEnd ? ExprKind::Integer : ExprKind::Real, begin);
}

/// A character or BOZ constant, with its prefix.
const Expr* Parser::string(uint32_t begin) {
  const llvm::StringRef prefix = text().substr(begin).take_while(isNameCharacter);
  const uint32_t open = begin + prefix.size();
  const bool hasKind = prefix.ends_with("_");
  const bool isNational = prefix.equals_insensitive("nc");
  if (!prefix.empty() && !hasKind && !isNational && !(prefix.size() == 1 && llvm::StringRef("bozx").contains(peek())))
    return designator();
  size_t close = text().find(text()[open], open + 1);
  while (close != llvm::StringRef::npos && charAt(close + 1) == text()[open])
    close = text().find(text()[open], close + 2);
  if (close == llvm::StringRef::npos) {
    fail({open, static_cast<uint32_t>(text().size())}, "this character constant has no closing quote");
    return node(ExprKind::Error, begin);
  }
  const bool bozSuffix =
      prefix.empty() && llvm::StringRef("bozx").contains(charAt(close + 1)) && !isNameCharacter(charAt(close + 2));
  advance(close + (bozSuffix ? 2 : 1) - begin);
  const Ident value{{}, spanFrom(open)};
  if (isNational)
    return node(ExprKind::Error, begin);
  if (!hasKind)
    return prefix.empty() && !bozSuffix ? selectors(node(ExprKind::String, begin, {}, value))
                                        : node(ExprKind::Boz, begin, {}, value);
  const bool named = isNameStart(prefix.front());
  const Ident kindName{named ? Name::of(prefix.drop_back()) : Name(), {begin, open - 1}};
  const Expr* kind =
      arena_.make(Expr{.kind = named ? ExprKind::Name : ExprKind::Integer, .span = kindName.span, .name = kindName});
  return selectors(node(ExprKind::String, begin, {kind}, value));
}

const Expr* Parser::designator() {
  const uint32_t begin = position();
  const Ident first = name();
  return selectors(node(first ? ExprKind::Name : ExprKind::Error, begin, {}, first));
}

const Expr* Parser::selectors(const Expr* base) {
  const llvm::SaveAndRestore depth(depth_);
  const uint32_t begin = base->span.begin;
  while (true) {
    // A dot selects a field of a RECORD.
    const bool member = peek() == '%' || (peek() == '.' && isNameStart(charAt(position() + 1)) &&
                                          charAt(position() - 1) != ' ' && dottedWordAt(position()).empty());
    const char open = peek();
    if ((!member && open != '(' && open != '[') || !descend(bracketDepth))
      return base;
    advance(1);
    if (member) {
      base = node(ExprKind::Member, begin, {base}, name());
      continue;
    }
    Exprs operands{base};
    arguments(operands, open == '(' ? ')' : ']');
    base = node(open == '(' ? ExprKind::Apply : ExprKind::Coindex, begin, operands);
  }
}

const Expr* Parser::starOrExpression() {
  const uint32_t begin = position();
  return accept('*') ? node(ExprKind::Star, begin) : expression();
}

const Expr* Parser::parenthesised() {
  const uint32_t begin = position();
  const llvm::SaveAndRestore depth(depth_, depth_ + bracketDepth);
  advance(1);
  Exprs items;
  do {
    const TypeSpec* indexType = items.empty() ? nullptr : typeBeforeDoubleColon();
    if (indexType || (!items.empty() && atKeywordArgument())) {
      const Ident index = name();
      expect('=');
      const Expr* first = expression();
      expect(',');
      const Expr* last = expression();
      items.insert(items.begin(), {first, last, accept(',') ? expression() : nullptr});
      expect(')');
      return arena_.make(
          Expr{ExprKind::ImpliedDo, Operator::None, spanFrom(begin), index, arena_.copy(items), indexType});
    }
    items.push_back(inList_ ? starOrExpression() : expression());
  } while (accept(','));
  if (items.size() == 1 && accept('?'))
    return conditional(begin, items.front());
  if (items.size() > 2 && !inList_)
    fail(items[2]->span, "a list in parentheses is not an expression; an array is written in brackets");
  expect(')');
  return node(items.size() == 1 ? ExprKind::Parentheses : ExprKind::Tuple, begin, items);
}

const Expr* Parser::conditional(uint32_t begin, const Expr* condition) {
  const auto choice = [&] {
    const uint32_t nil = position();
    return keyword(".nil.") ? node(ExprKind::Error, nil) : expression();
  };
  Exprs operands{condition};
  do {
    operands.push_back(choice());
    expect(':');
    operands.push_back(choice());
  } while (accept('?'));
  expect(')');
  return node(ExprKind::Conditional, begin, operands);
}

const Expr* Parser::arrayConstructor() {
  const uint32_t begin = position();
  const llvm::SaveAndRestore depth(depth_, depth_ + bracketDepth);
  const bool bracket = accept('[');
  if (!bracket) {
    advance(1);
    advance(1);
  }
  const char close = bracket ? ']' : '/';
  const TypeSpec* type = typeBeforeDoubleColon();
  Exprs items;
  if (peek() != close) {
    // `[1:n]` is an extension.
    do
      items.push_back(subscript());
    while (accept(','));
  }
  expect(close);
  if (!bracket)
    expect(')');
  if (items.empty() && !type)
    fail(spanFrom(begin), "an empty array needs a type, as in '[integer ::]'");
  return arena_.make(
      Expr{.kind = ExprKind::ArrayConstructor, .span = spanFrom(begin), .operands = arena_.copy(items), .type = type});
}

const Expr* Parser::subscript() {
  const uint32_t begin = position();
  const Expr* lower = peek() == ':' ? nullptr : starOrExpression();
  if (!accept(':'))
    return lower;
  const bool open = atEnd() || llvm::StringRef(":,)]").contains(peek());
  const Expr* upper = open ? nullptr : starOrExpression();
  return node(ExprKind::Range, begin, {lower, upper, accept(':') ? expression() : nullptr});
}

const Expr* Parser::argument() {
  const uint32_t begin = position();
  if (atKeywordArgument()) {
    const Ident keyword = name();
    advance(1);
    return node(ExprKind::Keyword, begin, {subscript()}, keyword);
  }
  if ((peek() == '*' || peek() == '&') && llvm::isDigit(charAt(skipBlanks(begin + 1)))) {
    advance(1);
    digits();
    return node(ExprKind::AlternateReturn, begin);
  }
  if (accept(".."))
    return node(ExprKind::AssumedRank, begin);
  return subscript();
}

void Parser::arguments(Exprs& list, char close) {
  if (peek() != close) {
    do
      list.push_back(argument());
    while (accept(','));
  }
  if (!accept(close))
    failExpecting(close == ')' ? "',' or ')'" : "',' or ']'");
}

ExprList Parser::argumentList() {
  const llvm::SaveAndRestore depth(depth_);
  Exprs items;
  expect('(');
  if (descend(bracketDepth))
    arguments(items, ')');
  return arena_.copy(items);
}

ExprList Parser::expressionList() {
  Exprs items;
  do
    items.push_back(expression());
  while (accept(','));
  return arena_.copy(items);
}

/// After `<<<`.
ExprList Parser::chevrons() {
  usesCuda_ = true;
  const llvm::SaveAndRestore inList(inList_, true);
  const uint32_t begin = position();
  Exprs values;
  do
    values.push_back(argument());
  while (accept(','));
  if (values.size() > 4)
    fail(spanFrom(begin), "chevrons hold at most a grid, a block, a byte count and a stream");
  if (!accept(">>>"))
    failExpecting("'>>>'");
  return arena_.copy(values);
}

} // namespace gpuls::fortran
