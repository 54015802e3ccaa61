#include "analysis/project/settings/compiler_identity.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
namespace {

using Compiler = FortranCompiler;

struct Sign {
  Compiler compiler;
  llvm::Regex pattern;
};

/// As in `x86_64-linux-gnu-gfortran-12` and `mpif90.openmpi`.
llvm::Regex programNamed(const std::string& names) { return llvm::Regex("^(.*-)?(" + names + ")([-.].*)?$"); }

std::optional<Compiler> firstMatch(llvm::ArrayRef<Sign> signs, llvm::StringRef word) {
  for (const Sign& sign : signs)
    if (sign.pattern.match(word))
      return sign.compiler;
  return std::nullopt;
}

std::optional<Compiler> byName(llvm::StringRef program) {
  static const Sign signs[] = {
      {Compiler::Nvidia, programNamed("nvfortran|pgfortran|pgf77|pgf90|pgf95")},
      {Compiler::Gnu, programNamed("gfortran")},
      {Compiler::Flang, programNamed("flang|amdflang|armflang|mpiamdflang")},
      {Compiler::Intel, programNamed("ifx|mpiifx")},
      {Compiler::IntelClassic, programNamed("ifort|mpiifort")},
      {Compiler::Cray, programNamed("crayftn")},
      {Compiler::Ibm, programNamed("(mpi)?xlf[0-9]*(_r)?|xlcuf")},
      {Compiler::Nag, programNamed("nagfor")},
  };
  return firstMatch(signs, program);
}

/// Options that only one compiler has.
std::optional<Compiler> byOptions(llvm::ArrayRef<std::string> arguments) {
  static const Sign signs[] = {
      {Compiler::Nvidia, llvm::Regex("^-(cuda|cudalib|gpu|ta|acc|mp|stdpar|M[a-z][a-z0-9_]+)(=.*)?$")},
      {Compiler::Gnu, llvm::Regex("^-(ffree-line-length-.*|fallow-.*|fbacktrace|fcheck=.*|freal-[48]-real-.*|"
                                  "ffpe-trap=.*|foffload=.*|std=(legacy|gnu))$")},
      {Compiler::Flang, llvm::Regex("^-(module-dir|-offload-arch=.*|fopenmp-version=.*|mmlir|Xflang)$")},
      {Compiler::Intel, llvm::Regex("^-(qopenmp|fiopenmp|traceback|assume|real-size|integer-size|xHost|qmkl.*)$")},
      {Compiler::Cray, llvm::Regex("^-(h|h(no)?(acc|omp).*|e[mfZT]+)$")},
      {Compiler::Ibm, llvm::Regex("^-(WF,.*|q(realsize|intsize|moddir|smp|cuda|offload).*)$")},
  };
  for (const std::string& argument : arguments)
    if (const std::optional<Compiler> compiler = firstMatch(signs, argument))
      return compiler;
  return std::nullopt;
}

} // namespace

std::optional<FortranCompiler> identifyFortranCompiler(llvm::ArrayRef<std::string> arguments) {
  static const llvm::Regex wrapper = programNamed("ftn|mpif77|mpif90|mpifort|h5p?fc|f77|f90|f95|fc");
  // A launcher such as ccache may come first.
  for (const std::string& word : arguments) {
    if (word.starts_with('-'))
      break;
    const llvm::StringRef program = llvm::sys::path::filename(word);
    if (const std::optional<Compiler> named = byName(program))
      return named;
    if (!wrapper.match(program))
      continue;
    const std::optional<Compiler> hinted = byOptions(arguments);
    return !hinted && program == "ftn" ? Compiler::Cray : hinted;
  }
  return std::nullopt;
}

} // namespace gpuls
