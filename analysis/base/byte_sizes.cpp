#include "analysis/base/byte_sizes.h"

#include "analysis/base/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuls {

std::string bytesInWords(int64_t bytes) {
  const std::string exact = counted(bytes, "byte");
  auto scaled = static_cast<double>(bytes);
  const char* unit = nullptr;
  for (const char* larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (scaled < 1024)
      break;
    scaled /= 1024;
    unit = larger;
  }
  return unit ? llvm::formatv("{0} ({1:F1} {2})", exact, scaled, unit).str() : exact;
}

} // namespace gpuls
