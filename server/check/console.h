#pragma once

#include <llvm/Support/raw_ostream.h>

namespace gpuls {

void useColourIfWanted(llvm::raw_fd_ostream& out);

/// False, having said why, if standard output could not take all that was written to it.
bool flushOutput();

/// Writes `gpuls: error: message` to standard error.
void printError(llvm::StringRef message);

} // namespace gpuls
