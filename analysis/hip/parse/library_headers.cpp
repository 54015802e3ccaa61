#include "analysis/hip/parse/library_headers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {

bool isLibraryHeader(llvm::StringRef header) {
  static const llvm::Regex library(
      "^(hip/(hip_(bf16|fp[468]|math_constants|gl_interop|ext_ocp)\\.h$|amd_detail/|cooperative_groups/)|"
      "(hip|roc)(blas|blaslt|blasLt|cub|fft|fftXt|prim|rand|rand_kernel|solver|sparse|sparselt|tensor|wmma|tracer|tx|"
      "alution|m_smi|m-core|profiler-sdk)[/._-]|thrust/|rccl[/.]|miopen/|hsa/"
      "|(mpi|omp|hdf5|netcdf|fftw3)\\.h$|Kokkos_)");
  return library.match(header);
}

bool mayDefineMacro(llvm::StringRef header, bool isAngled, llvm::StringRef macro) {
  static const llvm::Regex prefix("^(HIP|ROC|THRUST|[NR]CCL|MIOPEN|HSA|O?MPI|H5|NC_|FFTW|KOKKOS)");
  static const llvm::Regex ofVersion("VERSION|MAJOR|MINOR|PATCH|REVISION|COMMIT|GIT|BUILD");
  static const llvm::Regex generated("conf|def|setting|option|param|macro|feature|platform|precision|build|common",
                                     llvm::Regex::IgnoreCase);
  if (macro.starts_with("_"))
    return false;
  if (isLibraryHeader(header))
    return prefix.match(macro);
  if (generated.match(header))
    return true;
  if (header.contains_insensitive("version"))
    return ofVersion.match(macro);
  // Enough for `petscksp.h` and `PETSC_USE_COMPLEX`.
  constexpr size_t sharedLetters = 4;
  return !isAngled || macro.contains_insensitive(header.take_while(llvm::isAlnum).take_front(sharedLetters));
}

llvm::StringRef builtinHeaderFor(llvm::StringRef name, const Tree& tree) {
  static const llvm::Regex mpi("^([OP]?MPI(X|O|CH)?_|MPI$)");
  if (mpi.match(name) && tree.isMacro("__GPULS_MPI_H"))
    return "mpi.h";
  if ((name.starts_with("omp_") || name.starts_with("ompx_") || name.starts_with("kmp_")) &&
      tree.isMacro("__GPULS_OMP_H"))
    return "omp.h";
  return {};
}

} // namespace gpuls::hip
