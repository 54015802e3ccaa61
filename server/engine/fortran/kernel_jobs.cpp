#include "server/engine/fortran/kernel_jobs.h"

#include <llvm/Support/Path.h>

namespace gpuls {

std::string placeText(const fortran::FileAnalysis& analysis, Location location) {
  const SourceFile& file = analysis.syntax->textOf(location.file);
  return (llvm::sys::path::filename(file.path()) + ":" + llvm::Twine(file.lineOf(location.span.begin) + 1)).str();
}

} // namespace gpuls
