#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/parse/tree.h"

namespace clang {
class FunctionDecl;
}

namespace gpuls::hip {

struct KernelToEmit {
  const clang::FunctionDecl* function;
  /// Gets the symbol, the bitcode and its lines.
  backend::HipKernel* result;
};

/// Generates code from a device pass's tree, without reading the file again. No code is made for functions that
/// `isSound` refuses. Returns the code generator's errors; if there are any, no kernel has been emitted.
std::vector<ClangMessage> emitKernels(Tree& tree, llvm::ArrayRef<KernelToEmit> kernels,
                                      llvm::function_ref<bool(const clang::FunctionDecl&)> isSound, FileStore& files);

/// The linker's name for a function or variable.
std::string symbolOf(const clang::Decl& declaration);

} // namespace gpuls::hip
