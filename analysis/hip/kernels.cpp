#include "analysis/hip/kernels.h"

#include "analysis/hip/emit/kernel_emitter.h"
#include "analysis/hip/facts/launches.h"

namespace gpuls::hip {
namespace {

using gpu::KernelStatus;

/// Each round finds the errors of at least one function.
constexpr unsigned maxGeneratorRounds = 3;

/// Why there can be no code.
struct Obstacle {
  KernelStatus status;
  std::string reason;
};

/// Tells the kernels that an error touches from those that can be compiled in spite of it.
class Obstacles {
public:
  explicit Obstacles(RuleContext& context) : context_(context), program_(context.program) {
    for (const ClangMessage& message : program_.tree.log.messages)
      add(message);
    for (const FunctionDecl* function : program_.functions())
      if (mayRunOnDevice(*function))
        inspect(*function);
  }

  void add(const ClangMessage& message) {
    if (message.diagnostic.severity != Severity::Error || isInNvidiaWrappers(message))
      return;
    const Obstacle obstacle = obstacleFor(message);
    bool contained = false;
    for (const FunctionDecl* function : program_.definitions()) {
      if (!contains(program_.places.of(function->getSourceRange()), message.diagnostic.location))
        continue;
      inFunctions_.try_emplace(function, obstacle);
      contained |= !mayRunOnDevice(*function) || isKernel(*function) ||
                   contains(context_.at(*function->getBody()), message.diagnostic.location);
    }
    // Clang drops what uses a broken declaration without a word, so no function is known to be whole.
    if ((!contained || message.fatal || !message.systemHeader.empty()) && !inFile_)
      inFile_ = {KernelStatus::Skipped, obstacle.status == KernelStatus::Skipped
                                            ? obstacle.reason
                                            : "the file does not compile: " + message.diagnostic.message};
  }

  const Obstacle* ofKernel(const FunctionDecl& kernel) {
    const Obstacle* own = reachedBy(kernel);
    return inFile_ && (!own || own->status == KernelStatus::Skipped) ? &*inFile_ : own;
  }

  bool isSound(const FunctionDecl& function) {
    return inFunctions_.empty() || !mayRunOnDevice(function) || !program_.functions().contains(&function) ||
           !reachedBy(function);
  }

private:
  Obstacle obstacleFor(const ClangMessage& message) const {
    if (isAboutLaterHip(message, program_.tree))
      return needsLaterHip(message.subject);
    if (program_.tree.pass.target->isNvidia())
      return {KernelStatus::Skipped, "Clang cannot read it for NVIDIA's platform: " + message.diagnostic.message};
    return {KernelStatus::Failed, message.diagnostic.message};
  }

  Obstacle needsLaterHip(llvm::StringRef name) const {
    return {KernelStatus::Skipped, formatv("'{0}' needs a later HIP than {1}", name, context_.request.hipVersion)};
  }

  void inspect(const FunctionDecl& function) {
    for (const Stmt* node : program_.bodyOf(function).nodes) {
      const auto* assembly = dyn_cast<GCCAsmStmt>(node);
      if (assembly && !program_.tree.pass.target->isNvidia() && holdsPtx(*assembly))
        inFunctions_.insert_or_assign(&function, Obstacle{KernelStatus::Failed, "it holds PTX"});
      if (const llvm::StringRef name = laterHipFunction(*node); !name.empty())
        inFunctions_.try_emplace(&function, needsLaterHip(name));
      if (function.isInvalidDecl() || (isa<Expr>(node) && cast<Expr>(node)->containsErrors()))
        inFunctions_.try_emplace(&function, Obstacle{KernelStatus::Skipped, "it uses code that has an error"});
    }
  }

  const Obstacle* reachedBy(const FunctionDecl& caller) {
    const Obstacle* worst = nullptr;
    if (inFunctions_.empty())
      return worst;
    for (const FunctionDecl* function : program_.reachedFrom(caller))
      if (const auto found = inFunctions_.find(function); found != inFunctions_.end())
        if (!worst || (worst->status == KernelStatus::Skipped && found->second.status == KernelStatus::Failed))
          worst = &found->second;
    return worst;
  }

  RuleContext& context_;
  Program& program_;
  std::map<const FunctionDecl*, Obstacle> inFunctions_;
  std::optional<Obstacle> inFile_;
};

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

std::pair<const ValueDecl*, SourceRange> declarationUsedBy(const Stmt& node) {
  if (const auto* reference = dyn_cast<DeclRefExpr>(&node); reference && !reference->isNonOdrUse())
    return {reference->getDecl(), reference->getSourceRange()};
  if (const auto* member = dyn_cast<MemberExpr>(&node))
    return {member->getMemberDecl(), member->getMemberLoc()};
  if (const auto* construct = dyn_cast<CXXConstructExpr>(&node))
    return {construct->getConstructor(), construct->getLocation()};
  return {};
}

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

/// Marks the kernels that have an obstacle, and returns the others.
std::vector<KernelToEmit> keepSound(std::vector<KernelToEmit> kernels, Obstacles& obstacles) {
  std::erase_if(kernels, [&](const KernelToEmit& kernel) {
    const Obstacle* obstacle = obstacles.ofKernel(*kernel.function);
    if (obstacle)
      std::tie(kernel.result->status, kernel.result->reason) = std::tie(obstacle->status, obstacle->reason);
    return obstacle != nullptr;
  });
  return kernels;
}

void emit(Tree& tree, std::vector<KernelToEmit> kernels, RuleContext& context, FileStore& files) {
  Obstacles obstacles(context);
  for (unsigned round = 0; round < maxGeneratorRounds; ++round) {
    kernels = keepSound(std::move(kernels), obstacles);
    if (kernels.empty())
      return;
    const std::vector<ClangMessage> errors =
        emitKernels(tree, kernels, [&](const FunctionDecl& function) { return obstacles.isSound(function); }, files);
    if (errors.empty()) {
      for (const KernelToEmit& kernel : kernels)
        kernel.result->undefinedUses = undefinedUses(*kernel.function, context.program);
      return;
    }
    for (const ClangMessage& error : errors) {
      obstacles.add(error);
      if (!tree.pass.target->isNvidia() && error.systemHeader.empty() && error.diagnostic.location.valid())
        context.findings.push_back(error.diagnostic);
    }
  }
  for (const KernelToEmit& kernel : keepSound(std::move(kernels), obstacles))
    kernel.result->reason = "Clang cannot generate code for the file";
}

} // namespace

bool isInNvidiaWrappers(const ClangMessage& message) {
  return message.fromIncluding && !message.fatal &&
         llvm::StringRef(message.systemHeader).ends_with("nvidia_hip_runtime_api.h");
}

std::map<std::string, backend::HipKernel> prepareKernels(Tree& tree, RuleContext& context, FileStore& files) {
  std::map<std::string, backend::HipKernel> kernels;
  std::vector<KernelToEmit> pending;
  for (const FunctionDecl* function : context.program.kernels()) {
    const auto [entry, added] = kernels.try_emplace(kernelKey(*function, context.program));
    if (!added)
      continue;
    entry->second = {.source = describeKernel(*function, context.program), .target = tree.pass.target->name.str()};
    pending.push_back({function, &entry->second});
  }
  if (context.request.emitCode)
    emit(tree, std::move(pending), context, files);
  return kernels;
}

} // namespace gpuls::hip
