#include "analysis/hip/facts/launches.h"

#include "analysis/hip/facts/guards.h"
#include "analysis/hip/facts/pointer_access.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls::hip {
namespace {

/// What every device allows, so that a test against a device's limit cannot fail.
constexpr int64_t leastGridExtent = 65535;
constexpr int64_t leastSharedBytes = 49152;

/// `hipLaunchKernelGGL` puts parentheses of its own around each operand.
SourceRange writtenRange(const Expr& operand) {
  return operand.IgnoreUnlessSpelledInSource()->IgnoreParens()->getSourceRange();
}

Location placeOf(const Expr& operand, const Places& places) {
  const Location whole = places.editable(operand.getSourceRange());
  return whole.valid() ? whole : places.of(writtenRange(operand));
}

gpu::Shape shapeOf(const Expr& operand, Program& program) {
  const std::string whole = program.places.text(operand.getSourceRange());
  return {program.values.extents(&operand), placeOf(operand, program.places),
          whole.empty() ? program.places.text(writtenRange(operand)) : whole};
}

struct DynamicShared {
  const VarDecl* array = nullptr;
  QualType element;
};

/// The dynamic shared array that the kernel is sure to use.
DynamicShared certainDynamicShared(const FunctionDecl& kernel, Program& program) {
  llvm::SetVector<const VarDecl*> arrays;
  for (const FunctionDecl* function : program.reachedFrom(kernel))
    for (const DeclRefExpr* reference : program.bodyOf(*function).all<DeclRefExpr>())
      if (const VarDecl* variable = variableOf(reference);
          variable && variable->getType()->isIncompleteArrayType() && spaceOf(*variable) == Space::Shared)
        arrays.insert(variable);
  for (const VarDecl* array : arrays)
    if (const PointerAccess access = accessThrough(*array, kernel, program, Certainty::Always); access.place) {
      // Raw storage is cast to what it holds.
      const QualType declared = program.ast.getBaseElementType(array->getType());
      const QualType used = program.ast.getBaseElementType(access.element);
      return {array, sizeOf(used, program.ast) < sizeOf(declared, program.ast) ? declared : used};
    }
  return {};
}

/// Threads times element size. Empty where no one text is right: `inTemplate`, it has to serve every instantiation.
std::string neededBytesText(QualType element, const Expr& block, const gpu::Shape& shape, bool inTemplate,
                            Program& program) {
  const Expr* written = block.IgnoreUnlessSpelledInSource()->IgnoreParens();
  std::string threads;
  if (written->getType()->isIntegerType())
    threads = isa<BinaryOperator, ConditionalOperator>(written) ? "(" + shape.text + ")" : shape.text;
  else if (shape.count() && !inTemplate)
    threads = std::to_string(*shape.count());
  else if (isa<DeclRefExpr>(written))
    threads = shape.text + ".x * " + shape.text + ".y * " + shape.text + ".z";
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (threads.empty() || (record && record->isLocalClass()))
    return {};
  return threads + " * sizeof(" + typeName(element.getCanonicalType().getUnqualifiedType(), program.ast) + ")";
}

void addNeededBytes(const FunctionDecl& kernel, const Expr& block, const FunctionDecl& caller, Program& program,
                    gpu::Launch& launch) {
  const DynamicShared shared = certainDynamicShared(kernel, program);
  if (!shared.array)
    return;
  const bool inTemplate = caller.isTemplateInstantiation();
  if (!launch.block.text.empty() && !(inTemplate && kernel.isTemplateInstantiation()))
    launch.neededBytesText = neededBytesText(shared.element, block, launch.block, inTemplate, program);
  if (launch.neededBytesText.empty())
    launch.block.text.clear();
}

/// A launch does not run with a size that it has tested against the device's limit, if the size is over that.
void forgetTestedSizes(const CUDAKernelCallExpr& call, const Body& body, Program& program, gpu::Launch& launch) {
  const std::vector<int64_t> tested = constantsTestedAgainstLimits(call, body, program);
  const auto forget = [&](gpu::Shape& shape, int64_t limit) {
    const auto isTested = [&](std::optional<int64_t> size) {
      return size > limit && llvm::is_contained(tested, *size);
    };
    if (isTested(shape.count()) || llvm::any_of(shape.extents, isTested))
      shape.extents = {};
  };
  forget(launch.block, gpu::maxBlockThreads);
  forget(launch.grid, leastGridExtent);
  // The test may count static shared memory too.
  if (launch.dynamicBytes > 0 &&
      llvm::any_of(tested, [&](int64_t bytes) { return bytes > leastSharedBytes && bytes >= launch.dynamicBytes; }))
    launch.dynamicBytes.reset();
}

std::vector<TextEdit> roundUp(const Expr& grid, Program& program) {
  const auto* construct = dyn_cast<CXXConstructExpr>(program.values.resolve(&grid));
  if (!construct)
    return {};
  for (const Expr* extent : construct->arguments()) {
    const auto* division = dyn_cast<BinaryOperator>(program.values.resolve(extent));
    if (!division || division->getOpcode() != BO_Div || program.values.constant(division) != 0 ||
        program.values.constant(division->getLHS()) <= 0)
      continue;
    const std::string total = program.places.text(division->getLHS()->getSourceRange());
    const std::string part = program.places.text(division->getRHS()->getSourceRange());
    if (!total.empty() && !part.empty())
      return program.places.replace(division->getLHS()->getSourceRange(),
                                    "(" + llvm::Twine(total) + " + " + part + " - 1)");
  }
  return {};
}

Location boundArgumentOf(const CUDAKernelCallExpr& call, const FunctionDecl& kernel, const Places& places) {
  const FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
  const auto* bound = dyn_cast_or_null<DeclRefExpr>(bare(pattern ? launchBoundOf(*pattern) : nullptr));
  const auto* parameter = bound ? dyn_cast<NonTypeTemplateParmDecl>(bound->getDecl()) : nullptr;
  const auto* callee = dyn_cast<DeclRefExpr>(bare(call.getCallee()));
  if (!parameter || !callee || parameter->getDepth() > 0 || parameter->getIndex() >= callee->getNumTemplateArgs())
    return {};
  return places.editable(callee->template_arguments()[parameter->getIndex()].getSourceRange());
}

LaunchSite describeLaunch(const CUDAKernelCallExpr& call, const Body& body, Program& program) {
  const CallExpr& configuration = *call.getConfig();
  LaunchSite site{definitionCalled(call)};
  if (!site.kernel)
    site.kernel = call.getDirectCallee();
  gpu::Launch& launch = site.launch;
  launch.location = program.places.of(call.getCallee()->IgnoreParenImpCasts()->getSourceRange());
  launch.grid = shapeOf(*configuration.getArg(0), program);
  site.roundUp = roundUp(*configuration.getArg(0), program);
  launch.block = shapeOf(*configuration.getArg(1), program);
  if (const Expr* bytes = configuration.getArg(2); !isa<CXXDefaultArgExpr>(bytes)) {
    launch.dynamicBytes = program.values.constant(bytes);
    launch.dynamicBytesLocation = placeOf(*bytes, program.places);
    // A fix for the byte count is offered only with the block's text.
    if (!program.places.editable(writtenRange(*bytes)).valid())
      launch.block.text.clear();
  }
  forgetTestedSizes(call, body, program, launch);
  if (site.kernel && !body.function.isTemplateInstantiation())
    site.boundArgument = boundArgumentOf(call, *site.kernel, program.places);
  if (definitionCalled(call) && launch.dynamicBytes == 0)
    addNeededBytes(*site.kernel, *configuration.getArg(1), body.function, program, launch);
  return site;
}

void addVariables(const FunctionDecl& function, Program& program, gpu::Kernel& kernel,
                  llvm::DenseSet<const VarDecl*>& seen) {
  for (const DeclRefExpr* reference : program.bodyOf(function).all<DeclRefExpr>()) {
    const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
    if (!variable || !seen.insert(variable->getCanonicalDecl()).second)
      continue;
    const bool shared = spaceOf(*variable) == Space::Shared;
    if (!shared && !(variable->hasLocalStorage() && variable->getType()->isArrayType()))
      continue;
    if (const std::optional<uint64_t> bytes = sizeOf(variable->getType(), program.ast))
      (shared ? kernel.sharedVariables : kernel.localArrays)
          .push_back({variable->getName().str(), program.places.of(variable->getLocation()), *bytes});
  }
}

} // namespace

std::vector<LaunchSite> findLaunches(Program& program) {
  std::vector<LaunchSite> sites;
  for (const FunctionDecl* function : program.functions())
    for (const CUDAKernelCallExpr* call : program.bodyOf(*function).all<CUDAKernelCallExpr>())
      if (call->getConfig() && call->getConfig()->getNumArgs() >= 3)
        sites.push_back(describeLaunch(*call, program.bodyOf(*function), program));
  return sites;
}

gpu::Kernel describeKernel(const FunctionDecl& kernel, Program& program) {
  gpu::Kernel described{.name = displayName(kernel), .location = program.places.of(kernel.getLocation())};
  if (const Expr* bound = launchBoundOf(kernel)) {
    described.launchBound = program.values.constant(bound);
    described.launchBoundLocation = program.places.editable(bound->getSourceRange());
    const FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
    const Expr* written = pattern ? launchBoundOf(*pattern) : nullptr;
    described.launchBoundVaries = written && written->isValueDependent();
  } else if (const Location name = program.places.editable(kernel.getLocation());
             name.valid() && !kernel.getQualifier()) {
    described.launchBoundInsertion = startOf(name);
    described.launchBoundKeyword = "__launch_bounds__";
  }
  if (!kernel.doesThisDeclarationHaveABody())
    return described;
  llvm::DenseSet<const VarDecl*> seen;
  for (const FunctionDecl* function : program.reachedFrom(kernel))
    if (!isFromLibrary(*function))
      addVariables(*function, program, described, seen);
  for (std::vector<gpu::Variable>* variables : {&described.sharedVariables, &described.localArrays})
    std::ranges::sort(*variables, {}, &gpu::Variable::location);
  if (const auto [array, element] = certainDynamicShared(kernel, program); array)
    described.dynamicShared = {array->getName().str(), program.places.of(array->getLocation()),
                               sizeOf(element, program.ast).value_or(0)};
  return described;
}

std::string kernelKey(const FunctionDecl& kernel, const Program& program) {
  const Location place = program.places.of(kernel.getLocation());
  return llvm::formatv("{0}:{1}:{2}", static_cast<uint32_t>(place.file), place.span.begin, qualifiedName(kernel));
}

} // namespace gpuls::hip
