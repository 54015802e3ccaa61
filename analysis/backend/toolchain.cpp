#include "analysis/backend/toolchain.h"

#include "analysis/backend/worker_pool.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace gpuls::backend {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

const std::string llvmMajor = std::to_string(LLVM_VERSION_MAJOR);

std::string findProgram(llvm::StringRef variable, const Paths& candidates) {
  const std::optional<std::string> chosen = Process::GetEnv(variable);
  return firstProgram(chosen ? Paths{*chosen} : candidates);
}

/// The HPC SDK keeps its toolkits in `RELEASE/cuda/VERSION`, and its compilers in `RELEASE/compilers/bin`.
Paths hpcSdkToolkits() {
  Paths releases;
  if (const std::optional<std::string> root = Process::GetEnv("NVHPC_ROOT"))
    releases.push_back(*root);
  if (const std::string compiler = firstProgram(onPath("nvfortran")); !compiler.empty())
    releases.push_back(llvm::sys::path::parent_path(compiler).str() + "/../..");
  for (const std::string& platform : foldersIn(Process::GetEnv("NVHPC").value_or("/opt/nvidia/hpc_sdk"), "Linux_"))
    llvm::append_range(releases, foldersIn(platform));
  Paths toolkits;
  for (const std::string& release : releases) {
    toolkits.push_back(release + "/cuda");
    llvm::append_range(toolkits, foldersIn(release + "/cuda", "1"));
  }
  return toolkits;
}

Paths cudaRoots() {
  Paths roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (const std::optional<std::string> root = Process::GetEnv(variable); root && llvm::sys::path::is_absolute(*root))
      roots.push_back(*root);
  llvm::append_range(roots, hpcSdkToolkits());
  if (std::string own = userToolsFolder(); !own.empty())
    roots.push_back(std::move(own));
  roots.insert(roots.end(), {checkoutToolsFolder("cuda"), "/usr/local/cuda", "/opt/cuda"});
  llvm::append_range(roots, foldersIn("/usr/local", "cuda-"));
  roots.emplace_back("/usr/lib/cuda");
  return roots;
}

std::string rootWith(const Paths& roots, llvm::StringRef file) {
  const auto found = llvm::find_if(roots, [&](const std::string& root) { return fs::exists(root + file); });
  return found == roots.end() ? "" : *found;
}

/// conda keeps a toolkit's headers two folders down, and splits them between packages.
std::string rootWithHeaders(const Paths& roots) {
  constexpr std::array parts = {"/bin", "/include/cuda_runtime.h", "/include/crt/host_runtime.h",
                                "/include/cuda_profiler_api.h"};
  for (const std::string& root : roots)
    for (const std::string& folder : {root, root + "/targets/x86_64-linux"})
      if (llvm::all_of(parts, [&](const char* part) { return fs::exists(folder + part); }))
        return folder;
  return "";
}

void findCuda(Toolchain& tools) {
  Paths roots = cudaRoots();
  Paths candidates = onPath("ptxas");
  for (const std::string& root : roots)
    candidates.push_back(root + "/bin/ptxas");
  tools.ptxas = findProgram("GPULS_PTXAS", candidates);
  if (std::string toolkit = prefixOf(tools.ptxas); !toolkit.empty())
    roots.insert(roots.begin(), std::move(toolkit));
  constexpr llvm::StringLiteral libdevice = "/nvvm/libdevice/libdevice.10.bc";
  if (const std::string root = rootWith(roots, libdevice); !root.empty())
    tools.libdevice = root + libdevice.str();
  tools.cudaRoot = rootWithHeaders(roots);
}

std::string findFlang() {
  // A plain `flang` comes last, since it may be of another LLVM, or AMD's or Arm's older compiler of that name.
  Paths candidates = onPath("flang-" + llvmMajor);
  if (const std::string own = userToolsFolder(); !own.empty())
    candidates.push_back(own + "/bin/flang-" + llvmMajor);
  candidates.emplace_back(GPULS_LLVM_TOOLS_DIR "/flang");
  llvm::append_range(candidates, onPath("flang"));
  return findProgram("GPULS_FLANG", candidates);
}

} // namespace

std::string Toolchain::missingFor(const gpu::Target& target) const {
  if (worker.empty())
    return "Kernels are not compiled, because gpuls-worker was not found: install it beside gpuls.";
  if (!target.isNvidia())
    return rocm.libraryFolder.empty() ? missingDeviceLibraries.str() : "";
  if (!ptxas.empty() && !libdevice.empty())
    return "";
  return std::string("Kernels are not compiled for NVIDIA targets, because ") +
         (ptxas.empty() ? "ptxas" : "libdevice") +
         " was not found: set CUDA_HOME to a CUDA toolkit, or install cuda-nvcc-tools from conda-forge, as "
         "'gpuls --doctor' shows; it needs neither root nor a GPU.";
}

std::string Toolchain::missingForFortran(const gpu::Target& target) const {
  std::string missing = missingFor(target);
  if (!flang.empty() || worker.empty())
    return missing;
  return "Fortran kernels are not compiled, because flang was not found: install the package flang-" + llvmMajor +
         ", or flang " + llvmMajor + " from conda-forge, as 'gpuls --doctor' shows." +
         (missing.empty() ? "" : " " + missing);
}

std::string Toolchain::missingForReadingHip() const {
  if (rocm.root.empty())
    return missingHipHeaders.str();
  return host.gcc.empty() ? missingHostHeaders.str() : "";
}

std::vector<std::string> Toolchain::missingCondaPackages() const {
  std::vector<std::string> packages;
  if (flang.empty())
    packages.push_back("flang=" + llvmMajor);
  // CUDA 12.9 takes the most targets: it has sm_70 still, and sm_121 already.
  if (ptxas.empty() || libdevice.empty())
    packages.emplace_back("cuda-nvcc-tools=12.9");
  // These lack functions that the headers of HIP 5 call.
  if (rocm.libraryFolder.empty() && (rocm.root.empty() || rocm.version.getMajor() >= 6))
    packages.emplace_back("rocm-device-libs=6");
  if (host.gcc.empty())
    packages.emplace_back("gxx=14");
  return packages;
}

Paths Toolchain::headerFolders() const {
  Paths folders = {"/usr/include",  "/usr/lib",  rocm.root + "/include", cudaRoot, host.clang,
                   host.cxxLibrary, host.sysroot};
  std::erase(folders, "");
  return folders;
}

Toolchain findToolchain() {
  Toolchain tools{.worker = findWorker(), .flang = findFlang(), .rocm = findRocm(), .host = findHostHeaders()};
  findCuda(tools);
  return tools;
}

} // namespace gpuls::backend
