#include "server/check/console.h"

#include "server/check/report.h"

#include <llvm/Support/Process.h>

namespace gpuls {

void useColourIfWanted(llvm::raw_fd_ostream& out) {
  out.enable_colors(out.has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
}

bool flushOutput() {
  llvm::outs().flush();
  const std::error_code error = llvm::outs().error();
  llvm::outs().clear_error();
  if (error)
    printError("cannot write the results: " + error.message());
  return !error;
}

void printError(llvm::StringRef message) { llvm::errs() << "gpuls: error: " << printable(message) << '\n'; }

} // namespace gpuls
