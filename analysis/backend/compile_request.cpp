#include "analysis/backend/compile_request.h"

#include "analysis/backend/wire.h"

namespace gpuls::backend {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FortranKernelTraits, maxThreads, minBlocks, maxRegisters, constantSymbols)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, bitcode, symbol, target, libraries, systemFolders, ptxas, fortran)

std::string encode(const CompileRequest& request) { return toWire(request); }

CompileRequest decodeCompileRequest(const std::string& bytes) { return fromWire(bytes).get<CompileRequest>(); }

} // namespace gpuls::backend
