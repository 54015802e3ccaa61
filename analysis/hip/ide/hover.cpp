#include "analysis/hip/ide/hover.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/comments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

namespace gpuls::hip {
namespace {

struct Placement {
  /// As it would be written before the declaration.
  llvm::StringRef keywords;
  llvm::StringRef sentence;
};

Placement placementOf(const FunctionDecl& function) {
  if (isKernel(function))
    return {"__global__ ", "A kernel: the host launches it, and it runs on the device."};
  if (!mayRunOnDevice(function))
    return {"", "Runs on the host only."};
  if (!mayRunOnHost(function))
    return {"__device__ ", "Runs on the device only."};
  return {isWrittenHostAndDevice(function) ? "__host__ __device__ " : "", "Runs on the host and on the device."};
}

llvm::StringRef placementOfLocal(const VarDecl& variable) {
  const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (!owner || !mayRunOnDevice(*owner))
    return "Lives in host memory.";
  if (isKernel(*owner) && isa<ParmVarDecl>(variable))
    return "A kernel parameter: the launch copies it to the device.";
  if (!isKernel(*owner) && mayRunOnHost(*owner))
    return "Lives on the side that calls the function.";
  return variable.hasLocalStorage() ? "Each thread has its own, in registers or local memory."
                                    : "Lives in device memory, for as long as the program runs.";
}

Placement placementOf(const VarDecl& variable) {
  switch (spaceOf(variable)) {
  case Space::Device: return {"__device__ ", "Lives in device memory, for as long as the program runs."};
  case Space::Constant: return {"__constant__ ", "Lives in constant memory: the host sets it, and kernels read it."};
  case Space::Managed: return {"__managed__ ", "Lives in managed memory, which both host and device can reach."};
  case Space::Texture: return {"", "A texture or surface reference: the host sets it up, and kernels use it."};
  case Space::Shared:
    return {"__shared__ ", variable.getType()->isIncompleteArrayType()
                               ? "Lives in shared memory, one for each block. The launch gives its size."
                               : "Lives in shared memory, one for each block."};
  case Space::Host: break;
  }
  if (variable.isConstexpr() || (isFromLibrary(variable) && variable.getType().isConstQualified()))
    return {};
  return {"", placementOfLocal(variable)};
}

std::string declarationText(const NamedDecl& declaration, llvm::StringRef keywords) {
  const ASTContext& ast = declaration.getASTContext();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.TerseOutput = true;
  policy.PolishForDeclaration = true;
  policy.AnonymousTagLocations = false;
  policy.SuppressInitializers = isa<VarDecl>(declaration);
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (const TemplateParameterList* parameters = declaration.getDescribedTemplateParams()) {
    parameters->print(stream, ast, policy);
    text.back() = '\n';
  }
  stream << keywords;
  declaration.print(stream, policy);
  // Clang makes a shared local static by itself.
  if (const llvm::StringRef implied = "__shared__ static "; text.starts_with(implied))
    text.replace(0, implied.size(), keywords);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  const Expr* value = variable && variable->getType().isConstQualified() ? variable->getInit() : nullptr;
  if (Expr::EvalResult result; value && !isa<ParmVarDecl>(variable) && !value->isInstantiationDependent() &&
                               value->getType()->isArithmeticType() && value->EvaluateAsRValue(result, ast))
    stream << " = " << result.Val.getAsString(ast, variable->getType());
  return text;
}

struct Builtin {
  llvm::StringRef name;
  llvm::StringRef meaning;
};

constexpr Builtin coordinates[] = {{"threadIdx", "The thread's index in its block, from 0"},
                                   {"blockIdx", "The block's index in the grid, from 0"},
                                   {"blockDim", "The number of threads in a block"},
                                   {"gridDim", "The number of blocks in the grid"}};

/// Each release declares these in another way, and none as their users think of them.
bool describeBuiltin(const NamedDecl& declaration, backend::HipSymbol& symbol) {
  if (!declaration.getIdentifier() || !isa<VarDecl, MSPropertyDecl>(declaration) || !isFromLibrary(declaration))
    return false;
  const std::string name = declaration.getName().str();
  const auto* owner = dyn_cast<RecordDecl>(declaration.getDeclContext());
  for (const auto& [variable, meaning] : coordinates) {
    const bool isAxis =
        owner && name.size() == 1 && llvm::StringRef(displayName(*owner)).contains_insensitive(variable);
    if (!isAxis && name != variable)
      continue;
    symbol.declaration = isAxis ? "unsigned int " + variable.str() + "." + name : "const dim3 " + name;
    symbol.paragraphs.push_back(meaning.str() + ", along " + (isAxis ? name : "x, y and z") + ".");
    return true;
  }
  if (name != "warpSize" || owner)
    return false;
  symbol.declaration = "const int warpSize";
  symbol.paragraphs.emplace_back(
      "The number of lanes in a wavefront: 64 on gfx9, and by default 32 on later GPUs. From "
      "ROCm 7 on it is not a constant.");
  return true;
}

} // namespace

void describe(const NamedDecl& declaration, backend::HipSymbol& symbol) {
  if (describeBuiltin(declaration, symbol))
    return;
  const ASTContext& ast = declaration.getASTContext();
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  const FunctionDecl* function = declaration.getAsFunction();
  const Placement placement = variable ? placementOf(*variable) : function ? placementOf(*function) : Placement();
  symbol.isKernel = function && isKernel(*function);
  symbol.declaration = declarationText(function ? *function : declaration, placement.keywords);
  if (!placement.sentence.empty()) {
    std::string& paragraph = symbol.paragraphs.emplace_back(placement.sentence);
    if (variable && (variable->getType()->isArrayType() || variable->getType()->isRecordType()))
      if (const std::optional<uint64_t> bytes = sizeOf(variable->getType(), ast))
        paragraph += " It takes " + std::to_string(*bytes) + " bytes.";
  }
  llvm::append_range(symbol.paragraphs, commentOn(&declaration).paragraphs);
}

} // namespace gpuls::hip
