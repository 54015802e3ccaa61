#pragma once

#include <llvm/Support/raw_ostream.h>

namespace gpuls {

class Engine;

/// For `--doctor`: the configurations of the Fortran files below the folder, and where each option came from;
/// then the options of the HIP files.
void writeConfigurations(Engine& engine, const std::string& folder, llvm::raw_ostream& out);

} // namespace gpuls
