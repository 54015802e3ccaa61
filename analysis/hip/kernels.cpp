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

/// Why a kernel, or something that it calls, is not known in full. Empty if all of it is.
std::string whyUnknown(const FunctionDecl& kernel, RuleContext& context) {
  for (const FunctionDecl* function : context.program.reachedFrom(kernel))
    if (std::string reason = context.unknowns.whyUnknown(*function); !reason.empty())
      return reason;
  return {};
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

bool isBroken(const Stmt& node) {
  if (const auto* statement = dyn_cast<DeclStmt>(&node))
    return llvm::any_of(statement->decls(), std::mem_fn(&Decl::isInvalidDecl));
  const ValueDecl* used = declarationUsedBy(node).first;
  return (isa<Expr>(node) && cast<Expr>(node).containsErrors()) || (used && used->isInvalidDecl());
}

/// Tells the kernels that an error touches from those that can be compiled in spite of it.
class Obstacles {
public:
  explicit Obstacles(RuleContext& context) : context_(context), program_(context.program) {
    for (const ClangMessage& message : program_.tree.log.messages)
      add(message);
    for (const FunctionDecl* function : program_.functions())
      if (std::string reason = context.unknowns.whyUnknown(*function); !reason.empty())
        inFunctions_.insert_or_assign(function, Obstacle{KernelStatus::Skipped, std::move(reason)});
    for (const FunctionDecl* function : program_.functions())
      if (mayRunOnDevice(*function))
        inspect(*function);
  }

  void add(const ClangMessage& message) {
    if (!message.isError() || isInNvidiaWrappers(message) || message.kind == ClangMessage::Kind::MissingHeader)
      return;
    const Obstacle obstacle = obstacleFor(message);
    // The other instantiations of the same text are not at fault.
    if (!message.instantiations.empty() && !message.fatal) {
      for (const FunctionDecl* function : message.instantiations)
        inFunctions_.try_emplace(function, obstacle);
      return;
    }
    bool contained = context_.unknowns.excuses(message);
    for (const FunctionDecl* function : functionsAround(message)) {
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

  /// For a function that an error has left without a body.
  const Obstacle* ofInstantiation(const FunctionDecl& function) const {
    const auto found = inFunctions_.find(&function);
    return found == inFunctions_.end() ? nullptr : &found->second;
  }

  bool isSound(const FunctionDecl& function) {
    return inFunctions_.empty() || !mayRunOnDevice(function) || !program_.functions().contains(&function) ||
           !reachedBy(function);
  }

private:
  /// Of several instantiations, only those that the caller in Clang's note reaches.
  std::vector<const FunctionDecl*> functionsAround(const ClangMessage& message) {
    std::vector<const FunctionDecl*> around;
    for (const FunctionDecl* function : program_.definitions())
      if (contains(program_.places.of(function->getSourceRange()), message.diagnostic.location))
        around.push_back(function);
    const FunctionDecl* caller = nullptr;
    if (!message.caller || !message.caller->getBody(caller))
      return around;
    std::vector<const FunctionDecl*> called = around;
    std::erase_if(called, [&](const FunctionDecl* each) { return !program_.reachedFrom(*caller).contains(each); });
    return called.empty() ? around : called;
  }

  Obstacle obstacleFor(const ClangMessage& message) const {
    if (context_.unknowns.excuses(message))
      return {KernelStatus::Skipped, "it may need a missing header: " + message.diagnostic.message};
    if (isAcceptedZeroLength(message, context_.request))
      return {KernelStatus::Skipped, "it has an array of length zero, which this Clang cannot compile"};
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
      if (const auto* callee = dyn_cast_or_null<FunctionDecl>(declarationUsedBy(*node).first);
          callee && !callee->getBody())
        if (const Obstacle* obstacle = ofInstantiation(*callee))
          inFunctions_.try_emplace(&function, *obstacle);
      if (function.isInvalidDecl() || isBroken(*node))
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

void emit(Tree& tree, std::vector<KernelToEmit> kernels, Obstacles& obstacles, RuleContext& context, FileStore& files) {
  for (unsigned round = 0; round < maxGeneratorRounds; ++round) {
    kernels = keepSound(std::move(kernels), obstacles);
    if (kernels.empty())
      return;
    const std::vector<ClangMessage> errors =
        emitKernels(tree, kernels, [&](const FunctionDecl& function) { return obstacles.isSound(function); }, files);
    if (errors.empty()) {
      // A missing header may hold the definitions.
      for (const KernelToEmit& kernel : kernels)
        if (!tree.log.lacksHeader())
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

class KernelList {
public:
  explicit KernelList(RuleContext& context) : context_(context), program_(context.program) {}

  /// Null if it is listed already.
  backend::HipKernel* add(const FunctionDecl& function) {
    const auto [entry, added] = kernels.try_emplace(kernelKey(function, program_));
    if (!added)
      return nullptr;
    entry->second = {.source = {.name = displayName(function), .location = context_.at(function)},
                     .target = program_.tree.pass.target->name.str()};
    places_.insert(entry->second.source.location);
    return &entry->second;
  }

  void addUnchecked(const FunctionDecl& function, const std::string& reason) {
    backend::HipKernel* kernel = add(function);
    if (!kernel)
      return;
    kernel->reason = reason;
    context_.report(backend::kernelNotChecked, kernel->source.location,
                    formatv("kernel '{0}' is not checked, because {1}", function.getNameAsString(), reason));
  }

  /// Clang keeps no body for them.
  void addBrokenInstantiations(const Obstacles& obstacles) {
    for (const ClangMessage& message : program_.tree.log.messages)
      for (const FunctionDecl* function : message.instantiations)
        if (const Obstacle* obstacle = obstacles.ofInstantiation(*function);
            obstacle && isKernel(*function) && program_.places.isUsers(function->getLocation())) {
          if (context_.unknowns.excuses(message))
            addUnchecked(*function, obstacle->reason);
          else if (backend::HipKernel* kernel = add(*function))
            std::tie(kernel->status, kernel->reason) = std::tie(obstacle->status, obstacle->reason);
        }
  }

  /// A launch that Clang could not read instantiates nothing.
  void addTemplatesOfUnknownLaunches() {
    for (const FunctionDecl* function : program_.definitions()) {
      if (!isKernel(*function) || places_.contains(context_.at(*function)))
        continue;
      if (const std::string reason = context_.unknowns.whyUnknown(*function); !reason.empty())
        addUnchecked(*function, reason);
      else if (context_.unknowns.isNamedInUnknownCode(function->getNameAsString()))
        addUnchecked(*function, "the code that launches it needs a missing header");
    }
  }

  std::map<std::string, backend::HipKernel> kernels;

private:
  RuleContext& context_;
  Program& program_;
  std::set<Location> places_;
};

} // namespace

bool isInNvidiaWrappers(const ClangMessage& message) {
  return message.fromIncluding && !message.fatal &&
         llvm::StringRef(message.systemHeader).ends_with("nvidia_hip_runtime_api.h");
}

std::map<std::string, backend::HipKernel> prepareKernels(Tree& tree, RuleContext& context, FileStore& files) {
  KernelList list(context);
  Obstacles obstacles(context);
  std::vector<KernelToEmit> pending;
  for (const FunctionDecl* function : context.program.kernels()) {
    if (const std::string reason = whyUnknown(*function, context); !reason.empty()) {
      list.addUnchecked(*function, reason);
    } else if (backend::HipKernel* kernel = list.add(*function)) {
      kernel->source = describeKernel(*function, context.program);
      pending.push_back({function, kernel});
    }
  }
  list.addBrokenInstantiations(obstacles);
  list.addTemplatesOfUnknownLaunches();
  if (context.request.emitCode)
    emit(tree, std::move(pending), obstacles, context, files);
  return std::move(list.kernels);
}

} // namespace gpuls::hip
