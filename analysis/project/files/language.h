#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace gpuls {

enum class Language : uint8_t {
  None,
  Fortran,
  Hip,
  /// C++ or CUDA C++, which is HIP only if its compile command or its text shows that.
  Cxx,
  /// As `Cxx`, but read only when named or opened.
  CxxHeader,
};

/// By the extension, in any letter case.
Language languageOfPath(llvm::StringRef path);

/// By the extension: C, C++, CUDA C++ or HIP, and no header.
bool isCSource(llvm::StringRef path);

/// A sentence that names the cause, if the bytes are UTF-16 or binary.
std::optional<std::string> whyNotText(llvm::StringRef bytes);

} // namespace gpuls
