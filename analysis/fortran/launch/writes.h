#pragma once

#include "analysis/fortran/launch/host_code.h"
#include "analysis/fortran/launch/place.h"

namespace gpuls::fortran::launching {

/// How a statement may change a variable, or a part of one.
struct Write {
  enum class Kind : uint8_t {
    /// `value` is the source.
    Assignment,
    /// ALLOCATE, or a pointer assignment with bounds. `value` is the item, with its bounds if it has any, or a call of
    /// `c_f_pointer`.
    Shaping,
    /// `value` is the target.
    Pointing,
    /// `value` is the call.
    Argument,
    /// By input, or as a statement's status.
    Reading,
    Other,
  };

  const Action* action;
  Kind kind;
  /// Without terms for its varying elements.
  Place target;
  const Value* value = nullptr;
  const Argument* argument = nullptr;
};

/// What the statements of one body do to variables.
struct Writes {
  Writes(HostCode& code, const Procedure& procedure);

  llvm::DenseMap<const Symbol*, std::vector<Write>> byVariable;
  /// Of anything but intrinsics, libraries and kernels.
  std::vector<std::pair<const Action*, const Value*>> calls;
  /// Statements that could not be read, and so may do anything.
  std::vector<const Action*> broken;
  /// Statements that a jump or an ENTRY leads to.
  llvm::DenseSet<const Action*> landings;
  /// The first statement that is a jump or a landing.
  StatementIndex firstJump = noStatement;
};

} // namespace gpuls::fortran::launching
