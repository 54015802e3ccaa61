#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace gpuls::backend {

struct ToolResult {
  /// Negative if it did not start or was ended by a signal.
  int exitCode = 0;
  /// Standard output and standard error together, and why it ended if it did not exit.
  std::string output;

  bool succeeded() const { return exitCode == 0; }
};

/// Runs a program, with no shell, and waits for it. For use in a worker, where the tool shares the worker's memory
/// limit and is killed with the worker once the request's time is up. Throws if it fails on a full disk.
ToolResult runTool(llvm::StringRef program, llvm::ArrayRef<std::string> arguments);

} // namespace gpuls::backend
