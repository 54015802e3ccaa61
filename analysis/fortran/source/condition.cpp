#include "analysis/fortran/source/condition.h"

#include "analysis/fortran/source/source_findings.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

/// Unsigned, so that overflow wraps. Comparison and division take it as signed.
using Value = uint64_t;

struct BinaryOperator {
  llvm::StringLiteral spelling;
  llvm::StringLiteral fortranSpelling;
  int precedence;
  Value (*apply)(Value, Value);
};

constexpr int64_t signedOf(Value value) { return static_cast<int64_t>(value); }

/// Zero is no fault as a divisor: it may stand for a macro that only the user's build defines.
Value divide(Value a, Value b) {
  if (b == 0)
    return 0;
  return signedOf(b) == -1 ? -a : signedOf(a) / signedOf(b);
}

constexpr int negationPrecedence = 4;
constexpr size_t maxDecidingCandidates = 8;

/// A spelling comes before those that are its prefix.
constexpr BinaryOperator binaryOperators[] = {
    {".eqv.", "", 1, [](Value a, Value b) -> Value { return (a != 0) == (b != 0); }},
    {".neqv.", ".xor.", 1, [](Value a, Value b) -> Value { return (a != 0) != (b != 0); }},
    {"||", ".or.", 2, [](Value a, Value b) -> Value { return a != 0 || b != 0; }},
    {"&&", ".and.", 3, [](Value a, Value b) -> Value { return a != 0 && b != 0; }},
    {"|", "", 4, [](Value a, Value b) { return a | b; }},
    {"^", "", 5, [](Value a, Value b) { return a ^ b; }},
    {"&", "", 6, [](Value a, Value b) { return a & b; }},
    {"==", ".eq.", 7, [](Value a, Value b) -> Value { return a == b; }},
    {"!=", ".ne.", 7, [](Value a, Value b) -> Value { return a != b; }},
    {"/=", "", 7, [](Value a, Value b) -> Value { return a != b; }},
    {"<<", "", 9, [](Value a, Value b) -> Value { return b < 64 ? a << b : 0; }},
    {">>", "", 9, [](Value a, Value b) -> Value { return signedOf(a) >> std::min<Value>(b, 63); }},
    {"<=", ".le.", 8, [](Value a, Value b) -> Value { return signedOf(a) <= signedOf(b); }},
    {">=", ".ge.", 8, [](Value a, Value b) -> Value { return signedOf(a) >= signedOf(b); }},
    {"<", ".lt.", 8, [](Value a, Value b) -> Value { return signedOf(a) < signedOf(b); }},
    {">", ".gt.", 8, [](Value a, Value b) -> Value { return signedOf(a) > signedOf(b); }},
    {"+", "", 10, [](Value a, Value b) { return a + b; }},
    {"-", "", 10, [](Value a, Value b) { return a - b; }},
    {"*", "", 11, [](Value a, Value b) { return a * b; }},
    {"/", "", 11, divide},
    {"%", "", 11, [](Value a, Value b) -> Value { return b == 0 ? 0 : a - (divide(a, b) * b); }},
};

/// Text after a complete expression is ignored, as Fortran compilers do.
class Evaluator {
public:
  /// `supposed` is taken to be defined as 1.
  Evaluator(MappedView text, const MacroTable& macros, llvm::StringRef supposed = {})
      : text_(text), macros_(macros), supposed_(supposed) {}

  bool holds() { return conditional() != 0 && !malformed_; }
  bool malformed() const { return malformed_; }
  llvm::ArrayRef<llvm::StringRef> undefinedNames() const { return undefined_.getArrayRef(); }

private:
  Value conditional() {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    const Value test = binary(0);
    if (!accept("?"))
      return test;
    const Value whenTrue = conditional();
    expect(":");
    const Value whenFalse = conditional();
    return test != 0 ? whenTrue : whenFalse;
  }

  Value binary(int lowestPrecedence) {
    Value left = unary();
    while (true) {
      const size_t before = at_;
      if (const llvm::StringRef rest = text_.text.substr(skipBlanks(text_.text, at_)); rest.empty() || rest[0] == ')')
        return left;
      const auto* found = llvm::find_if(
          binaryOperators, [&](const BinaryOperator& op) { return accept(op.spelling) || accept(op.fortranSpelling); });
      const bool isComment = text_.text.substr(skipBlanks(text_.text, before)).starts_with("//");
      if (found == std::end(binaryOperators) || found->precedence < lowestPrecedence || isComment) {
        at_ = before;
        return left;
      }
      left = found->apply(left, binary(found->precedence + 1));
    }
  }

  Value unary() {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    if (depth_ > source_limits::nesting)
      return fail();
    if (accept("!"))
      return unary() == 0;
    if (accept(".not."))
      return binary(negationPrecedence) == 0;
    if (accept("-"))
      return -unary();
    if (accept("+"))
      return unary();
    if (accept("~"))
      return ~unary();
    return primary();
  }

  Value primary() {
    if (accept("(")) {
      const Value value = conditional();
      expect(")");
      return value;
    }
    if (accept(".true."))
      return 1;
    if (accept(".false."))
      return 0;
    if (at_ < text_.text.size() && isQuoteMark(text_.text[at_]))
      return characters();
    const llvm::StringRef word = takeWord().text;
    if (word.empty())
      return fail();
    if (word == "defined")
      return defined();
    if (llvm::isDigit(word.front())) {
      Value value = 0;
      return word.rtrim("uUlL").getAsInteger(0, value) ? fail() : value;
    }
    // A call of a macro from a header that is missing, or of `__has_include`.
    if (accept("("))
      at_ = std::min(findClosingParenthesis(text_.text, at_ - 1), text_.text.size() - 1) + 1;
    return undefinedName(word);
  }

  Value defined() {
    const bool parenthesised = accept("(");
    const MappedView name = takeWord();
    if (name.text.empty())
      return fail();
    if (parenthesised)
      expect(")");
    const Macro* macro = macros_.find(name.text);
    if (macro == nullptr)
      return undefinedName(name.text);
    if (supposed_.empty())
      macros_.recordUse(*macro, name);
    return 1;
  }

  Value characters() {
    const size_t begin = std::exchange(at_, skipConstantOrCharacter(text_.text, at_));
    Value value = 0;
    for (const char c : text_.text.slice(begin + 1, at_ - 1))
      value = (value << 8U) + static_cast<unsigned char>(c);
    return value;
  }

  Value undefinedName(llvm::StringRef name) {
    if (undefined_.size() < maxDecidingCandidates)
      undefined_.insert(name);
    return name == supposed_;
  }

  MappedView takeWord() {
    const size_t begin = skipBlanks(text_.text, at_);
    at_ = skipWord(text_.text, begin);
    return text_.slice(begin, at_);
  }

  bool accept(llvm::StringRef token) {
    at_ = skipBlanks(text_.text, at_);
    const llvm::StringRef rest = text_.text.substr(at_);
    if (token.empty() || !rest.starts_with(token.front()) || !rest.starts_with_insensitive(token))
      return false;
    at_ += token.size();
    return true;
  }

  void expect(llvm::StringRef token) {
    if (!accept(token))
      fail();
  }

  Value fail() {
    malformed_ = true;
    at_ = text_.text.size();
    return 0;
  }

  MappedView text_;
  const MacroTable& macros_;
  llvm::StringRef supposed_;
  llvm::SmallSetVector<llvm::StringRef, maxDecidingCandidates> undefined_;
  size_t at_ = 0;
  size_t depth_ = 0;
  bool malformed_ = false;
};

} // namespace

Condition evaluateCondition(MappedView text, const MacroTable& macros) {
  Evaluator evaluator(text, macros);
  const bool holds = evaluator.holds();
  for (const llvm::StringRef name : evaluator.undefinedNames())
    if (Evaluator(text, macros, name).holds() != holds)
      return {.holds = holds, .decidingMacro = name};
  return {.holds = holds, .malformed = evaluator.malformed()};
}

} // namespace gpuls::fortran
