#pragma once

#include "analysis/base/file_settings.h"
#include "analysis/fortran/sema/intrinsic_forms.h"
#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

/// A procedure that the standard or the compilers provide without a USE.
struct Intrinsic {
  enum class Result : uint8_t {
    Subroutine,
    Unknown,
    /// The type of the first argument, or of the second, or of all together.
    First,
    Second,
    Promoted,
    /// The first argument's type, with complex made real.
    Magnitude,
    /// These take their kind from a `kind` argument.
    Integer,
    Real,
    Complex,
    Logical,
    Character,
    Double,
    DoubleComplex,
    Integer8,
  };
  enum class Rank : uint8_t {
    Elemental,
    Scalar,
    Vector,
    First,
    /// Scalar, or with `dim` one less than the array's.
    Reduction,
    /// A vector, or with `dim` one less than the array's.
    Location,
    /// A vector, or with `dim` a scalar.
    Bound,
    /// It follows a rule of its own, or is unknown.
    Special,
  };

  llvm::StringRef name;
  /// The names of the first form's dummies, between commas.
  llvm::StringRef dummies;
  /// None if its dummies are not known.
  llvm::ArrayRef<IntrinsicForm> forms;
  Result result;
  Rank rank;
  /// It does not read its first argument's value.
  bool inquiry;
  /// Some compilers lack it or take it from a library, so a call may be meant for an external of that name.
  bool mayBeExternal;

  /// Extensions whose dummies are not known, such as `etime` and `stat`, give results in them too.
  bool mayDefineArguments() const {
    return result == Result::Subroutine || mayBeExternal || (forms.empty() && rank == Rank::Special);
  }
};

const Intrinsic* findIntrinsic(Name name);
llvm::ArrayRef<Intrinsic> allIntrinsics();

/// The actual for a dummy of an intrinsic, whether given by keyword or by position. Null if absent.
const Value* intrinsicArgument(const Call& call, llvm::StringRef dummy);
const Value* intrinsicArgument(const Call& call, size_t position);

/// The value is a call of the intrinsic of that name.
inline bool callsIntrinsic(const Value& value, llvm::StringRef name) {
  return value.call && value.call->intrinsic && value.call->intrinsic->name == name;
}

/// Zero unless the value is a constant that some compiler has as a kind.
uint8_t kindNumber(const Value& kind);
Type intrinsicType(const Call& call, const FileSettings& settings);
int8_t intrinsicRank(const Call& call);
/// The rank of an elemental operation on these arguments.
int8_t elementalRank(llvm::ArrayRef<Argument> arguments);

/// A call that asks about its arguments without reading them: `size`, `allocated`, `c_loc` and the like.
bool isInquiry(const Call& call);

} // namespace gpuls::fortran
