#pragma once

#include <cstdint>
#include <string>

namespace gpuls {

/// "12 bytes", "4096 bytes (4.0 KiB)".
std::string bytesInWords(int64_t bytes);

} // namespace gpuls
