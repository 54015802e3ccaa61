#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuls::backend {

/// What the IR of a Fortran slice does not say about its kernel.
struct FortranKernelTraits {
  /// The operands of `launch_bounds`; 0 where there is none.
  unsigned maxThreads = 0;
  unsigned minBlocks = 0;
  /// 0 for no limit but the target's. NVIDIA only.
  unsigned maxRegisters = 0;
  /// The module variables that lie in constant memory.
  std::vector<std::string> constantSymbols;
};

/// The payload of the worker's methods `kernel/bitcode` and `kernel/fortran`, which answer with a `CompiledKernel`.
struct CompileRequest {
  std::string bitcode;
  std::string symbol;
  std::string target;
  std::vector<std::string> libraries;
  std::vector<std::string> systemFolders;
  std::string ptxas;
  FortranKernelTraits fortran;
};

std::string encode(const CompileRequest& request);
/// Throws for bytes that `encode` did not write.
CompileRequest decodeCompileRequest(const std::string& bytes);

} // namespace gpuls::backend
