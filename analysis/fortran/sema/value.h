#pragma once

#include "analysis/fortran/sema/symbol.h"

#include <optional>
#include <variant>

namespace gpuls::fortran {

struct Intrinsic;

using Constant = std::variant<std::monostate, int64_t, double, bool>;

inline std::optional<int64_t> integerOf(const Constant& constant) {
  const auto* integer = std::get_if<int64_t>(&constant);
  return integer ? std::optional(*integer) : std::nullopt;
}

enum class ValueKind : uint8_t {
  /// Nothing is known of it but its operands, and `op` if it is an operation. It may be a variable or a call.
  Unknown,
  /// The operand of a string is its length, if that is known. A BOZ or Hollerith constant has no type.
  Literal,
  /// A variable, named constant or associate name: `symbol`.
  Object,
  /// `operands[0] % symbol`; without a symbol, a complex part or a type parameter.
  Component,
  /// `operands[0](operands[1…])`: an element, a section or a substring.
  Part,
  /// A procedure or a namelist group that is named, not called.
  Procedure,
  /// See `call`. The operands are the actual arguments. A defined operation is a call too.
  Call,
  Operation,
  Parentheses,
  ArrayConstructor,
  /// Of the type `symbol`; operands may be Keywords.
  StructureConstructor,
  /// A complex constant or a list.
  Tuple,
  /// operands: variable, first, last, step (may be null), then the items
  ImpliedDo,
  /// operands: lower, upper, step; each may be null
  Range,
  /// `name = operands[0]`; `symbol` is the index or the associate name, if it is one.
  Keyword,
  Star,
};

struct Argument {
  const Value* actual = nullptr;
  /// Null unless the procedure is known and has one for it.
  const Symbol* dummy = nullptr;
  Ident keyword;
  /// The object before the `%`.
  bool passed = false;
};

enum class Resolution : uint8_t {
  /// The name is unknown, or what is unknown about the arguments leaves several specifics.
  Unknown,
  Intrinsic,
  /// `procedure` has an explicit interface.
  Explicit,
  Implicit,
  StatementFunction,
  NoSpecific,
  /// `procedure` is a specific that fits in all but where the data lives.
  NoSpecificForMemory,
};

struct Call {
  Resolution resolution = Resolution::Unknown;
  Ident name;
  /// What the name denotes: a generic, a binding, a pointer or the procedure itself. May be null.
  const Symbol* named = nullptr;
  const Symbol* procedure = nullptr;
  /// The project's definition of an external that is called through an implicit interface, is a kernel, or has a C
  /// name.
  const Symbol* definition = nullptr;
  const Intrinsic* intrinsic = nullptr;
  /// A module in use has, or may have, its own version of the intrinsic.
  bool overloaded = false;
  llvm::ArrayRef<Argument> arguments;
};

/// An expression with its meaning.
struct Value {
  ValueKind kind = ValueKind::Unknown;
  Operator op = Operator::None;
  int8_t rank = unknownRank;
  /// The result of an operation or a constant is Host, also in device code.
  Memory memory = Memory::Unknown;
  /// It is Managed or Unified only through the memory mode.
  bool memoryByMode = false;
  /// It is Unknown since its operands' types have no such operation or component, not since they are unknown.
  bool faulty = false;
  /// In the text of its statement.
  Span span;
  Type type;
  /// As written, also where it does not resolve.
  Name name;
  const Symbol* symbol = nullptr;
  const Call* call = nullptr;
  ValueList operands;
  Constant constant;
  /// Of a designator, the Tuple of its cosubscripts. Of a literal, its kind. Of an array constructor that names a
  /// type, the Tuple of that one's kind and length, each of which may be null. `walk` does not visit it.
  const Value* detail = nullptr;

  bool isDesignator() const { return kind >= ValueKind::Object && kind <= ValueKind::Part; }
  std::optional<int64_t> integer() const { return integerOf(constant); }
  /// Without `name =`.
  const Value& unwrapped() const { return kind == ValueKind::Keyword ? *operands.front() : *this; }
  /// The `a` of `a%b(i)%c`; itself if it has no parts.
  const Value& root() const {
    return kind == ValueKind::Component || kind == ValueKind::Part ? operands.front()->root() : *this;
  }
  /// The `c` of `a%b(i)%c(j)`. May be null.
  const Symbol* lastSymbol() const {
    return kind == ValueKind::Part || (kind == ValueKind::Component && !symbol) ? operands.front()->lastSymbol()
                                                                                : symbol;
  }
  /// A designator that is not part of a named constant.
  bool isVariable() const { return root().kind == ValueKind::Object && root().symbol->kind != SymbolKind::Constant; }
};

/// Visits a value and, where `visit` returns true, its operands.
void walk(const Value& value, const auto& visit) {
  if (visit(value))
    for (const Value* operand : value.operands)
      if (operand)
        walk(*operand, visit);
}

/// Whether the value or any operand in it, at any depth, satisfies the test.
bool contains(const Value& value, const auto& test) {
  return test(value) ||
         llvm::any_of(value.operands, [&](const Value* operand) { return operand && contains(*operand, test); });
}

/// The rank of an elemental operation on the two.
inline int8_t combinedRank(int8_t left, int8_t right) {
  return left > 0 ? left : right > 0 ? right : std::min(left, right);
}
/// It is a bare `:`.
inline bool isFullRange(const Value& subscript) {
  return subscript.kind == ValueKind::Range &&
         llvm::count(subscript.operands, nullptr) == std::ssize(subscript.operands);
}
const Value& withoutParentheses(const Value& value);
/// The value of `name = …` in a list, or null.
const Value* findKeyword(ValueList values, llvm::StringRef name);

} // namespace gpuls::fortran
