#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

const Value& withoutParentheses(const Value& value) {
  const Value* inner = &value;
  while (inner->kind == ValueKind::Parentheses)
    inner = inner->operands.front();
  return *inner;
}

const Value* findKeyword(ValueList values, llvm::StringRef name) {
  for (const Value* value : values)
    if (value->kind == ValueKind::Keyword && value->name == name)
      return value->operands.front();
  return nullptr;
}

} // namespace gpuls::fortran
