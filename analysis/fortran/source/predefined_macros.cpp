#include "analysis/fortran/source/predefined_macros.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

/// Each list is separated by semicolons.
struct Compiler {
  FortranCompiler id;
  llvm::StringLiteral own;
  llvm::StringLiteral system;
  llvm::StringLiteral openAcc = "_OPENACC 201711";
  llvm::StringLiteral openMp = "_OPENMP 202011";
};

constexpr llvm::StringLiteral linuxOnX86 =
    "__linux 1;__linux__ 1;__unix 1;__unix__ 1;__x86_64 1;__x86_64__ 1;__LP64__ 1";

/// A recent release of each, since no compiler is run to ask for its version.
constexpr Compiler compilers[] = {
    {FortranCompiler::Nvidia,
     "__NVCOMPILER 1;__NVCOMPILER_LLVM__ 1;__NVCOMPILER_MAJOR__ 25;__NVCOMPILER_MINOR__ 1;__NVCOMPILER_PATCHLEVEL__ 0;"
     "__PGI 1;__PGIC__ 25;__PGIC_MINOR__ 1;__PGIC_PATCHLEVEL__ 0;__PGIF90__ 25;__PGIF90_MINOR__ 1;"
     "__PGIF90_PATCHLEVEL__ 0",
     linuxOnX86},
    // gfortran says nothing of the system.
    {FortranCompiler::Gnu,
     "__GFORTRAN__ 1;__GNUC__ 14;__GNUC_MINOR__ 2;__GNUC_PATCHLEVEL__ 0;__VERSION__ \"14.2.0\";_LANGUAGE_FORTRAN 1", "",
     "_OPENACC 201711", "_OPENMP 201511"},
    {FortranCompiler::Flang, "__flang__ 1;__flang_major__ 22;__flang_minor__ 1;__flang_patchlevel__ 0",
     "__linux__ 1;__x86_64 1;__x86_64__ 1", "_OPENACC 202211", "_OPENMP 201107"},
    {FortranCompiler::Intel, "__INTEL_COMPILER 20250000;__INTEL_LLVM_COMPILER 20250000", linuxOnX86},
    {FortranCompiler::IntelClassic, "__INTEL_COMPILER 2021;__INTEL_COMPILER_UPDATE 13", linuxOnX86},
    {FortranCompiler::Cray, "_CRAYFTN 1;_RELEASE_MAJOR 18;_RELEASE_MINOR 0;_RELEASE_PATCHLEVEL 0", linuxOnX86},
    {FortranCompiler::Ibm, "__IBMC__ 1610;__ibmxl__ 1", "__linux__ 1;__unix__ 1"},
    {FortranCompiler::Nag, "NAGFOR 1", ""},
};

/// Fixed, so that results do not change from run to run.
constexpr llvm::StringLiteral dates =
    R"(__DATE__ "Jan  1 2025";__TIME__ "00:00:00";__TIMESTAMP__ "Wed Jan  1 00:00:00 2025")";

} // namespace

llvm::SmallVector<llvm::StringRef, 32> predefinedMacros(const FileSettings& settings, bool cuda) {
  const Compiler& compiler = *std::ranges::find(compilers, settings.compiler, &Compiler::id);
  llvm::SmallVector<llvm::StringRef, 32> definitions;
  for (const llvm::StringRef list : {compiler.own, compiler.system, dates})
    llvm::SplitString(list, definitions, ";");
  if (cuda)
    definitions.append({"_CUDA 1", "__CUDA_API_VERSION 12060"});
  if (settings.openAcc)
    definitions.push_back(compiler.openAcc);
  if (settings.openMp)
    definitions.push_back(compiler.openMp);
  return definitions;
}

bool isCompilerMacro(llvm::StringRef name) {
  return llvm::any_of(compilers, [&](const Compiler& compiler) {
    return llvm::any_of(predefinedMacros({.compiler = compiler.id, .openAcc = true, .openMp = true}, /*cuda=*/true),
                        [&](llvm::StringRef definition) { return definition.split(' ').first == name; });
  });
}

} // namespace gpuls::fortran
