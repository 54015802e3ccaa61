#include "analysis/project/files/language.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

namespace gpuls {

Language languageOfPath(llvm::StringRef path) {
  return llvm::StringSwitch<Language>(llvm::sys::path::extension(path).lower())
      .Cases({".cuf", ".f90", ".f95", ".f03", ".f08", ".f18"}, Language::Fortran)
      .Cases({".f", ".for", ".f77", ".fpp", ".ftn"}, Language::Fortran)
      .Case(".hip", Language::Hip)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".cu"}, Language::Cxx)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".cuh"}, Language::CxxHeader)
      .Default(Language::None);
}

bool isCSource(llvm::StringRef path) {
  const Language language = languageOfPath(path);
  return language == Language::Hip || language == Language::Cxx || path.ends_with_insensitive(".c");
}

std::optional<std::string> whyNotText(llvm::StringRef bytes) {
  constexpr size_t sampleBytes = 8192;
  const llvm::StringRef sample = bytes.take_front(sampleBytes);
  // Without a byte-order mark, ASCII in UTF-16 shows as a zero in every other byte.
  const bool alternates = sample.size() >= 4 && (sample[0] == 0) != (sample[1] == 0) &&
                          (sample[0] == 0) == (sample[2] == 0) && (sample[1] == 0) == (sample[3] == 0);
  if (alternates || llvm::hasUTF16ByteOrderMark({sample.data(), sample.size()}))
    return "the file is saved as UTF-16 or UTF-32; save it as UTF-8";
  if (sample.contains('\0'))
    return "the file is binary, not text: it holds NUL bytes";
  return std::nullopt;
}

} // namespace gpuls
