#include "analysis/project/build/build.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::build {

std::string Choice::spelling() const { return kind == Kind::Variable ? name + "=" + value : value; }

std::vector<Choice> withChoice(std::vector<Choice> choices, const Choice& choice) {
  std::erase_if(choices, [&](const Choice& old) { return old.kind == choice.kind && old.name == choice.name; });
  choices.insert(llvm::lower_bound(choices, choice), choice);
  return choices;
}

} // namespace gpuls::build
