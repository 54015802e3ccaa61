#pragma once

#include <clang/AST/Decl.h>

namespace clang {
class Sema;
}

// Which declarations suit the place of the cursor.
namespace gpuls::hip {

enum class Side : uint8_t { Host, Device, Either };

/// Where the code at the cursor runs.
Side sideOf(const clang::Sema& sema);
bool isOfUse(const clang::NamedDecl& declaration, Side side);
bool isThreadBuiltin(llvm::StringRef name);

enum class TypeMatch : uint8_t {
  None,
  /// A number where a number is wanted, or a pointer for `void*`, which much of a library would be.
  Loose,
  /// The very enumeration, class or pointer.
  Exact,
};

/// How the variable's value, or the function's result, fits the type that is expected, which may be null.
TypeMatch matchOf(const clang::NamedDecl& declaration, clang::QualType expected);

} // namespace gpuls::hip
