#include "analysis/backend/rocm_install.h"

#include "analysis/backend/tool_places.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace gpuls::backend {
namespace {

using llvm::sys::fs::exists;

llvm::VersionTuple headerVersion(const std::string& root) {
  const auto header = llvm::MemoryBuffer::getFile(root + "/include/hip/hip_version.h");
  if (!header)
    return {};
  const auto valueOf = [&](llvm::StringRef macro) {
    unsigned value = 0;
    (*header)->getBuffer().split(macro).second.ltrim().consumeInteger(10, value);
    return value;
  };
  return llvm::VersionTuple(valueOf("HIP_VERSION_MAJOR"), valueOf("HIP_VERSION_MINOR"));
}

std::string libraryFolderIn(const std::string& root) {
  std::vector<std::string> parents = {root, root + "/lib", root + "/lib64"};
  // Debian keeps them in its multiarch folder, and ROCm from 6.1 on among its Clang's resources.
  for (const char* folder : {"/lib", "/lib/llvm/lib/clang"})
    for (const std::string& entry : foldersIn(root + folder))
      parents.insert(parents.end(), {entry, entry + "/lib"});
  for (const std::string& parent : parents)
    if (exists(parent + "/amdgcn/bitcode/ocml.bc"))
      return parent + "/amdgcn/bitcode";
  return {};
}

llvm::StringRef forerunnerOf(const gpu::Target& target) {
  if (target.version <= 9)
    return target.maxThreadRegisters > 256 ? "940" : "900";
  return target.name.starts_with("gfx10-1") ? "1010" : "1030";
}

} // namespace

unsigned RocmInstall::codeObjectVersion() const { return exists(libraryFolder + "/oclc_abi_version_600.bc") ? 6 : 5; }

std::vector<std::string> RocmInstall::deviceLibraries(const gpu::Target& target, DeviceMath math) const {
  const auto file = [&](const llvm::Twine& name) { return (libraryFolder + "/" + name + ".bc").str(); };
  const auto option = [&](const llvm::Twine& name, bool on) { return file("oclc_" + name + (on ? "_on" : "_off")); };
  std::string isa = file("oclc_isa_version_" + target.name.drop_front(3));
  // Libraries older than the target serve it as they would its nearest forerunner.
  if (!exists(isa))
    isa = file("oclc_isa_version_" + forerunnerOf(target));
  std::vector<std::string> files = {file("hip"),
                                    file("ocml"),
                                    file("ockl"),
                                    option("daz_opt", math.flushDenormals),
                                    option("unsafe_math", math.fast),
                                    option("finite_only", math.fast),
                                    option("correctly_rounded_sqrt", true),
                                    option("wavefrontsize64", target.lanes == 64),
                                    isa,
                                    file("oclc_abi_version_" + llvm::Twine(codeObjectVersion() * 100))};
  // Each release has only some of them.
  std::erase_if(files, [](const std::string& path) { return !exists(path); });
  return files;
}

RocmInstall findRocm(llvm::ArrayRef<std::string> roots) {
  RocmInstall found;
  for (const std::string& root : roots) {
    if (found.root.empty() && exists(root + "/include/hip/hip_runtime.h")) {
      found.root = root;
      found.version = headerVersion(root);
      // Old headers call functions that newer libraries have dropped, so their own libraries are best.
      if (std::string own = libraryFolderIn(root); !own.empty())
        found.libraryFolder = std::move(own);
    }
    if (found.libraryFolder.empty())
      found.libraryFolder = libraryFolderIn(root);
  }
  return found;
}

RocmInstall findRocm() {
  std::vector<std::string> roots;
  for (const char* variable : {"ROCM_PATH", "HIP_PATH"})
    if (auto root = llvm::sys::Process::GetEnv(variable); root && llvm::sys::path::is_absolute(*root))
      roots.push_back(std::move(*root));
  roots.insert(roots.end(),
               {"/opt/rocm", "/usr", userToolsFolder(), checkoutToolsFolder("rocm"), bundledFolder("rocm")});
  std::erase(roots, "");
  return findRocm(roots);
}

} // namespace gpuls::backend
