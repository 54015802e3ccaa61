#include "analysis/hip/facts/object_access.h"
#include "analysis/hip/facts/pointer_access.h"
#include "analysis/hip/facts/pointer_origins.h"
#include "analysis/hip/rules/device_variable_fixes.h"
#include "analysis/hip/rules/release_fixes.h"
#include "analysis/hip/rules/rules.h"

#include <clang/AST/ASTContext.h>

namespace gpuls::hip {
namespace {

constexpr Rule hostPointerToKernel{"host-pointer-to-kernel", Severity::Warning};
constexpr Rule memcpyDirectionMismatch{"memcpy-direction-mismatch", Severity::Warning};
constexpr Rule devicePointerOnHost{"device-pointer-on-host", Severity::Warning};
constexpr Rule deviceVariableOnHost{"device-variable-on-host", Severity::Warning};
constexpr Rule allocatorMismatch{"allocator-mismatch", Severity::Warning};

using Kind = Origin::Kind;

/// By the value of `hipMemcpyKind`, whose high bit is for the source and low bit for the destination.
constexpr std::array<llvm::StringRef, 4> copyKinds{"hipMemcpyHostToHost", "hipMemcpyHostToDevice",
                                                   "hipMemcpyDeviceToHost", "hipMemcpyDeviceToDevice"};

llvm::StringRef memoryName(const Origin& origin) {
  switch (origin.kind) {
  case Kind::Device:
  case Kind::DeviceVariable: return "device memory";
  case Kind::Pinned: return "pinned host memory";
  case Kind::Managed: return "managed memory";
  default: return "ordinary host memory";
  }
}

/// Empty where either side fits.
std::optional<bool> isOnDevice(const std::optional<Origin>& origin) {
  if (origin && (origin->isPageable() || origin->kind == Kind::Device))
    return origin->kind == Kind::Device;
  return std::nullopt;
}

constexpr llvm::StringLiteral hostCannotAccess = "host code cannot read or write";
constexpr llvm::StringLiteral hostHasOwnCopy = "host code reads and writes a copy that the GPU never sees";

/// The host's copy of a `const` one has the same value.
bool isOnlyOnDevice(const VarDecl* variable) {
  return variable && (spaceOf(*variable) == Space::Device || spaceOf(*variable) == Space::Constant) &&
         !variable->getType().isConstant(variable->getASTContext());
}

Diagnostic& reportVariable(const VarDecl& variable, const Stmt& use, llvm::StringRef consequence,
                           RuleContext& context) {
  return context
      .report(deviceVariableOnHost, use,
              formatv("'{0}' is a {1} variable: {2}", variable.getName(),
                      spaceOf(variable) == Space::Constant ? "__constant__" : "__device__", consequence))
      .note(context.at(variable), "it is declared here");
}

/// Of a global's initialiser, which the host runs.
void checkInitialiser(const Stmt& node, const ParentMap& parents, RuleContext& context) {
  if (const auto* reference = dyn_cast<DeclRefExpr>(&node);
      reference && isOnlyOnDevice(variableOf(reference)) && directAccessTo(*reference, parents))
    reportVariable(*variableOf(reference), node, hostHasOwnCopy, context);
  for (const Stmt* child : context.program.liveChildren(node))
    checkInitialiser(*child, parents, context);
}

class MemoryCheck : public OriginWalk {
public:
  MemoryCheck(RuleContext& context, const Body& body, bool registersMemory)
      : OriginWalk(context.program, body, registersMemory), context_(context), places_(context.program.places) {}

private:
  /// Memory that a lambda's body reaches through a capture.
  struct Capture {
    const VarDecl* variable;
    Origin origin;
  };

  void check(const Stmt& node) override {
    if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(&node))
      checkLaunch(*launch);
    else if (const auto* call = dyn_cast<CallExpr>(&node))
      checkCall(*call);
    else if (const auto* deletion = dyn_cast<CXXDeleteExpr>(&node))
      checkDelete(*deletion);
    else if (const auto* lambda = dyn_cast<LambdaExpr>(&node))
      noteCaptures(*lambda);
    else if (const auto* reference = dyn_cast<DeclRefExpr>(&node))
      checkVariable(*reference);
    else if (const Expr* pointer = dereferencedPointer(node))
      checkDereference(cast<Expr>(node), *pointer);
  }

  /// Asked late, since for a lambda it means following every call of the file.
  bool isHostCode() { return program.runsOnHostOnly(body.function); }

  Diagnostic& noteOrigin(Diagnostic& finding, const Origin& origin) {
    return origin.allocation ? finding.note(context_.at(*origin.allocation), "it is allocated here")
                             : finding.note(context_.at(*origin.variable),
                                            formatv("'{0}' is declared here", origin.variable->getName()));
  }

  std::string inQuotes(const Expr& pointer) const {
    const std::string text = places_.text(bare(&pointer)->getSourceRange());
    return text.empty() || text.size() > 40 || text.find('\n') != std::string::npos ? "this" : "'" + text + "'";
  }

  bool isOutOfReach(const std::optional<Origin>& origin) const {
    if (origin && origin->kind == Kind::DeviceVariable)
      return isOnlyOnDevice(cast<VarDecl>(origin->variable));
    return origin && origin->kind == Kind::Device && !context_.request.unifiedMemory;
  }

  void reportHostAccess(const Stmt& node, const std::string& pointer, const Origin& origin, llvm::StringRef who) {
    if (origin.kind == Kind::DeviceVariable) {
      reportVariable(*cast<VarDecl>(origin.variable), node, hostHasOwnCopy, context_);
      return;
    }
    Diagnostic& finding =
        context_.report(devicePointerOnHost, node, formatv("{0} points to device memory, which {1}", pointer, who));
    noteOrigin(finding, origin);
    if (libraryCallee(origin.allocation) == "hipMalloc")
      finding.fix(Safety::Unsafe, "Allocate it with 'hipMallocManaged'",
                  places_.replace(cast<CallExpr>(origin.allocation)->getCallee()->IgnoreImpCasts()->getBeginLoc(),
                                  "hipMallocManaged"));
  }

  /// Binding a reference is harmless, so there the finding goes where the reference is used.
  const Expr* placeOf(const Expr* object, const Expr* access) const {
    return body.holds(access, object) ? object : access;
  }

  void checkDereference(const Expr& object, const Expr& pointer) {
    const std::optional<Origin> origin = originOf(&pointer);
    const Expr* access = isOutOfReach(origin) ? accessTo(object, body, program) : nullptr;
    if (access && isHostCode() && (origin->kind == Kind::Device || variableAccesses_.insert(access).second))
      reportHostAccess(*placeOf(&object, access), inQuotes(pointer), *origin, hostCannotAccess);
  }

  void checkVariable(const DeclRefExpr& reference) {
    const VarDecl* variable = variableOf(&reference);
    const Expr* access = isOnlyOnDevice(variable) ? accessTo(reference, body, program) : nullptr;
    if (!access || !isHostCode())
      return;
    variableAccesses_.insert(access);
    offerSymbolCopy(reference, *access, body, program,
                    reportVariable(*variable, *placeOf(&reference, access), hostHasOwnCopy, context_));
  }

  /// Returns whether the argument is the address of a device variable.
  bool checkVariableAddress(const CallExpr& call, const Expr& argument) {
    const std::optional<Origin> origin = originOf(&argument);
    if (!origin || origin->kind != Kind::DeviceVariable)
      return false;
    const auto* variable = cast<VarDecl>(origin->variable);
    if (isOnlyOnDevice(variable) && isHostCode())
      offerSymbolAddress(
          *variable, call, argument, body, program,
          reportVariable(*variable, argument, "in host code its address is that of a copy on the host", context_));
    return true;
  }

  /// Only a call made here counts: a library that is handed the lambda may run it on the GPU.
  void checkLambdaCall(const FunctionDecl& lambda) {
    for (const Capture& capture : captures_[cast<CXXMethodDecl>(lambda).getParent()])
      if (isOutOfReach(capture.origin) && isHostCode())
        if (const Expr* place = accessThrough(*capture.variable, lambda, program, Certainty::Always).place)
          reportHostAccess(*place, formatv("the lambda's '{0}'", capture.variable->getName()), capture.origin,
                           hostCannotAccess);
  }

  void checkCall(const CallExpr& call) {
    const llvm::StringRef callee = libraryCallee(&call);
    if (isa<CXXMemberCallExpr>(call) || call.getNumArgs() == 0)
      return;
    if (const FunctionDecl* definition = definitionCalled(call); definition && isLambda(*definition)) {
      checkLambdaCall(*definition);
    } else if ((callee == "hipMemcpy" || callee == "hipMemcpyAsync" || callee == "hipMemcpyWithStream") &&
               call.getNumArgs() >= 4) {
      if (!checkVariableAddress(call, *call.getArg(0)) && !checkVariableAddress(call, *call.getArg(1)))
        checkDirection(call);
    } else if (llvm::is_contained({"memcpy", "memmove", "memset", "memcmp"}, callee)) {
      for (const Expr* argument : call.arguments())
        if (const std::optional<Origin> origin = originOf(argument); isOutOfReach(origin) && isHostCode())
          reportHostAccess(*argument, inQuotes(*argument), *origin, formatv("'{0}' cannot reach", callee).str());
    } else if (llvm::is_contained({"free", "hipFree", "hipHostFree"}, callee)) {
      checkRelease(call, callee, *call.getArg(0));
    }
  }

  void checkDirection(const CallExpr& call) {
    const Expr& kind = *call.getArg(3);
    const auto claimed = static_cast<uint64_t>(program.values.constant(&kind).value_or(-1));
    if (claimed >= copyKinds.size())
      return;
    const std::array origins{originOf(call.getArg(0)), originOf(call.getArg(1))};
    const auto kindThatFits = [&](const std::optional<Origin>& to, const std::optional<Origin>& from) {
      return (isOnDevice(from).value_or(claimed & 2U) ? 2U : 0U) | (isOnDevice(to).value_or(claimed & 1U) ? 1U : 0U);
    };
    const unsigned fitting = kindThatFits(origins[0], origins[1]);
    if (fitting == claimed || !isHostCode())
      return;
    const unsigned wrong = ((fitting ^ claimed) & 1U) != 0 ? 0 : 1;
    Diagnostic& finding = context_.report(memcpyDirectionMismatch, kind,
                                          formatv("the copy is {0}, but its {1} {2} is {3}", copyKinds[claimed],
                                                  wrong == 0 ? "destination" : "source", inQuotes(*call.getArg(wrong)),
                                                  memoryName(*origins[wrong])));
    noteOrigin(finding, *origins[wrong]);
    // Where one side is not known, only the runtime can tell the direction.
    const llvm::StringRef better = origins[1 - wrong] ? copyKinds[fitting] : llvm::StringRef("hipMemcpyDefault");
    finding.fix(Safety::Unsafe, formatv("Change to '{0}'", better), places_.replace(kind.getSourceRange(), better));
    if (kindThatFits(origins[1], origins[0]) == claimed) {
      const SourceRange to = call.getArg(0)->getSourceRange();
      const SourceRange from = call.getArg(1)->getSourceRange();
      finding.fix(Safety::Unsafe, "Swap the destination and the source",
                  both(places_.replace(to, places_.text(from)), places_.replace(from, places_.text(to))));
    }
  }

  void checkDelete(const CXXDeleteExpr& deletion) {
    const FunctionDecl* function = deletion.getOperatorDelete();
    if (function && !isa<CXXMethodDecl>(function))
      checkRelease(deletion, deletion.isArrayForm() ? "delete[]" : "delete", *deletion.getArgument());
  }

  void checkRelease(const Expr& release, llvm::StringRef function, const Expr& pointer) {
    const std::optional<Origin> origin = originOf(&pointer);
    if (!origin || origin->kind == Kind::DeviceVariable || origin->isPageable() != function.starts_with("hip") ||
        !isHostCode())
      return;
    const llvm::StringRef matching = releaseFor(*origin);
    Diagnostic& finding =
        context_.report(allocatorMismatch, release,
                        formatv("'{0}' cannot release {1}, which is {2}{3}", function, inQuotes(pointer),
                                memoryName(*origin), matching.empty() ? "" : "; that needs '" + matching.str() + "'"));
    noteOrigin(finding, *origin);
    offerMatchingRelease(release, pointer, *origin, body, program, finding);
  }

  void noteCaptures(const LambdaExpr& lambda) {
    std::vector<Capture>& captures = captures_[lambda.getLambdaClass()];
    for (const auto [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
      const auto* variable = capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
      if (!variable || !variable->getType()->isPointerType() || capture.getCaptureKind() == LCK_ByRef)
        continue;
      if (const std::optional<Origin> origin = originOf(value))
        captures.push_back({variable, *origin});
    }
  }

  void checkLaunch(const CUDAKernelCallExpr& launch) {
    const FunctionDecl* kernel = definitionCalled(launch);
    for (const auto [index, argument] : llvm::enumerate(launch.arguments())) {
      if (checkVariableAddress(launch, *argument) || !kernel || context_.request.pageableAccess)
        continue;
      const ParmVarDecl* parameter = parameterFor(*kernel, launch, index);
      if (const std::optional<Origin> origin = originOf(argument); origin && origin->isPageable() && parameter)
        reportHostPointer(*argument, inQuotes(*argument), *origin, *kernel,
                          accessThrough(*parameter, *kernel, program, Certainty::OnSomePath).place);
      if (const auto found = captures_.find(argument->getType()->getAsCXXRecordDecl()); found != captures_.end())
        checkCaptures(*argument, *found->first, found->second, *kernel);
    }
  }

  void checkCaptures(const Expr& argument, const CXXRecordDecl& lambda, llvm::ArrayRef<Capture> captures,
                     const FunctionDecl& kernel) {
    for (const FunctionDecl* function : program.reachedFrom(kernel))
      if (isLambda(*function) && cast<CXXMethodDecl>(function)->getParent() == &lambda)
        for (const Capture& capture : captures)
          if (capture.origin.isPageable())
            reportHostPointer(argument, formatv("the lambda's '{0}'", capture.variable->getName()), capture.origin,
                              kernel,
                              accessThrough(*capture.variable, *function, program, Certainty::OnSomePath).place);
  }

  void reportHostPointer(const Expr& argument, const std::string& name, const Origin& origin,
                         const FunctionDecl& kernel, const Expr* access) {
    if (!access)
      return;
    Diagnostic& finding = context_.report(
        hostPointerToKernel, argument,
        formatv("{0} points to ordinary host memory, which kernel '{1}' cannot reach", name, displayName(kernel)));
    noteOrigin(finding, origin).note(context_.at(*access), "device code goes through it here");
  }

  RuleContext& context_;
  const Places& places_;
  std::map<const CXXRecordDecl*, std::vector<Capture>> captures_;
  /// Those reported, since `table[0]` names a variable and goes through a pointer as well.
  llvm::DenseSet<const Expr*> variableAccesses_;
};

} // namespace

void checkHostMemory(RuleContext& context) {
  Program& program = context.program;
  const bool registersMemory = llvm::any_of(program.functions(), [&](const FunctionDecl* function) {
    return llvm::any_of(program.bodyOf(*function).nodes,
                        [](const Stmt* node) { return libraryCallee(node) == "hipHostRegister"; });
  });
  for (const FunctionDecl* function : program.functions())
    if (!mayRunOnDevice(*function) || isLambda(*function))
      MemoryCheck(context, program.bodyOf(*function), registersMemory).run();
  for (const VarDecl* global : program.globals())
    if (auto* initialiser = const_cast<Expr*>(global->getInit()); initialiser && spaceOf(*global) == Space::Host)
      checkInitialiser(*initialiser, ParentMap(initialiser), context);
}

} // namespace gpuls::hip
