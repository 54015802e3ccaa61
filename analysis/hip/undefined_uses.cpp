#include "analysis/hip/undefined_uses.h"

#include "analysis/hip/emit/kernel_emitter.h"
#include "analysis/hip/obstacles.h"

namespace gpuls::hip {
namespace {

bool lacksDefinition(const ValueDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return !function->isDefined() && mayRunOnDevice(*function);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable && variable->hasGlobalStorage() && variable->hasDefinition() == VarDecl::DeclarationOnly &&
         spaceOf(*variable) != Space::Shared;
}

/// A device function or variable that is defined under nearly the name, or under the name with other parameters.
const NamedDecl* nearDefinition(const ValueDecl& missing, const Program& program) {
  const std::string name = missing.getNameAsString();
  const NamedDecl* nearest = nullptr;
  unsigned best = name.size() / 4 + 1;
  const auto consider = [&](const NamedDecl& candidate) {
    if (const unsigned distance = llvm::StringRef(name).edit_distance_insensitive(candidate.getNameAsString());
        distance < best)
      std::tie(nearest, best) = std::pair(&candidate, distance);
  };
  if (isa<FunctionDecl>(missing)) {
    for (const FunctionDecl* function : program.functions())
      if (mayRunOnDevice(*function) && !isKernel(*function))
        consider(*function);
  } else {
    for (const VarDecl* variable : program.globals())
      if (spaceOf(*variable) != Space::Host && !lacksDefinition(*variable))
        consider(*variable);
  }
  return nearest;
}

} // namespace

std::vector<backend::UndefinedUse> undefinedUses(const FunctionDecl& kernel, Program& program) {
  std::vector<backend::UndefinedUse> uses;
  for (const FunctionDecl* function : program.reachedFrom(kernel)) {
    if (isFromLibrary(*function))
      continue;
    for (const Stmt* node : program.bodyOf(*function).nodes) {
      const auto [used, range] = declarationUsedBy(*node);
      if (!used || isFromLibrary(*used) || !lacksDefinition(*used))
        continue;
      const NamedDecl* near = nearDefinition(*used, program);
      uses.push_back({symbolOf(*used), used->getNameAsString(), isa<FunctionDecl>(used), program.places.of(range),
                      program.places.of(used->getLocation()), near ? near->getNameAsString() : "",
                      near ? program.places.of(near->getLocation()) : Location()});
    }
  }
  return uses;
}

} // namespace gpuls::hip
