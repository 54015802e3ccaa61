#pragma once

#include "server/check/check_command.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuls {

/// `gpuls --doctor`: whether all works for a folder's targets, the tools and settings that hold there, and how to get
/// what is missing.
void writeDoctorReport(const CheckOptions& options, llvm::raw_ostream& out);

} // namespace gpuls
