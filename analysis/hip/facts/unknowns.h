#pragma once

#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// What a missing header leaves unknown. Clang goes on with guesses, and drops without a word what uses a broken
/// declaration, so the tree cannot tell. The names in the text are followed instead.
class Unknowns {
public:
  explicit Unknowns(Program& program);
  ~Unknowns();

  /// With the header, Clang might not have given the message.
  bool excuses(const ClangMessage& message) const;
  /// Why the function's own text is not known in full, as a clause: `it needs 'x', ...`. Empty if it is known.
  std::string whyUnknown(const FunctionDecl& function) const;
  /// Whether a declaration of that name rests on something unknown.
  bool isUnknown(llvm::StringRef name) const;
  /// Whether code that is not known in full has the name.
  bool isNamedInUnknownCode(llvm::StringRef name) const;
  /// Whether what a rule found at the place may come from code that Clang dropped or guessed.
  bool mayMislead(Location finding) const;
  /// The same for the value of one expression.
  bool mayMisleadAboutValue(Location expression) const;

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace gpuls::hip
