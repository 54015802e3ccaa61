#include "analysis/backend/compiled_kernel.h"

#include "analysis/backend/wire.h"

namespace gpuls::gpu {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, registers, sharedBytes, localBytes, spillBytes, scalarRegisters,
                                   constantBytes, parameterBytes, dynamicStack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assembly::Origin, firstLine, lineCount, path, sourceLine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assembly, text, origins)
} // namespace gpuls::gpu

namespace gpuls::backend {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SymbolUse, name, path, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RefusedLine, line, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel, outcome, reason, resources, undefined, assembly, refusedLines)

std::string encode(const CompiledKernel& kernel) { return toWire(kernel); }

std::optional<CompiledKernel> decodeCompiledKernel(const std::string& bytes) {
  try {
    return fromWire(bytes).get<CompiledKernel>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

} // namespace gpuls::backend
