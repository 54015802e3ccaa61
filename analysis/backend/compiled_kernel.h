#pragma once

#include "analysis/gpu/kernel_report.h"

namespace gpuls::backend {

enum class Outcome : uint8_t {
  Compiled,
  /// The compiler refused it. `resources` has the one figure that is over the target's limit.
  SharedOverflow,
  ConstantOverflow,
  ParameterOverflow,
  /// It uses symbols that nothing defines.
  Undefined,
  /// The compiler cannot handle it.
  Skipped,
  /// The compiler crashed, hung or ran out of memory; another run may go better.
  Interrupted,
  /// A tool is missing or too old for the target. `reason` is a sentence that says what to install.
  ToolMissing,
  Cancelled,
};

/// Lines count from 0.
struct SymbolUse {
  std::string name;
  /// Empty if the place is not known.
  std::string path;
  uint32_t line = 0;
};

/// An error of flang's on a line of a Fortran slice, counted from 0.
struct RefusedLine {
  uint32_t line = 0;
  std::string message;
};

struct CompiledKernel {
  Outcome outcome = Outcome::Skipped;
  /// Set unless it is compiled.
  std::string reason;
  gpu::Resources resources;
  /// Each use of each undefined symbol.
  std::vector<SymbolUse> undefined;
  gpu::Assembly assembly;
  /// `reason` is about the first.
  std::vector<RefusedLine> refusedLines;
};

std::string encode(const CompiledKernel& kernel);
/// Empty for bytes that `encode` did not write.
std::optional<CompiledKernel> decodeCompiledKernel(const std::string& bytes);

} // namespace gpuls::backend
