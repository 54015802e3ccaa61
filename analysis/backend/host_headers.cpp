#include "analysis/backend/host_headers.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls::backend {
namespace {

using llvm::sys::fs::exists;
using llvm::sys::path::filename;

/// The folders `lib/gcc/TRIPLE`, without those of cross-compilers.
Paths nativeTargetsIn(const std::string& prefix) {
  const llvm::StringRef processor = llvm::StringRef(LLVM_HOST_TRIPLE).split('-').first;
  Paths targets = foldersIn(prefix + "/lib/gcc", processor);
  llvm::append_range(targets, foldersIn(prefix + "/lib64/gcc", processor));
  std::erase_if(targets, [](llvm::StringRef target) { return !filename(target).contains("linux"); });
  return targets;
}

/// Clang's own search takes the newest GCC, even if that came without the C++ library.
std::string cxxLibraryOf(const std::string& prefix, const std::string& triple, const std::string& gcc) {
  // Clang refuses a folder without it.
  if (!exists(gcc + "/crtbegin.o"))
    return "";
  const std::string versioned = "/include/c++/" + filename(gcc).str();
  const Paths layouts = {gcc + "/include/c++", prefix + versioned, prefix + "/" + triple + versioned};
  for (const std::string& folder : layouts)
    if (exists(folder + "/cmath"))
      return folder;
  return "";
}

} // namespace

std::vector<std::string> HostHeaders::clangOptions() const {
  std::vector<std::string> options = {"-resource-dir", clang, "--gcc-install-dir=" + gcc};
  if (!sysroot.empty())
    options.push_back("--sysroot=" + sysroot);
  return options;
}

HostHeaders findHostHeaders(const Paths& prefixes, const std::string& systemRoot) {
  const std::string bundled = bundledFolder("clang");
  const std::string clang = exists(bundled) ? bundled : GPULS_CLANG_RESOURCE_DIR;
  constexpr const char* cHeader = "/usr/include/stdio.h";
  const bool hasCLibrary = exists(systemRoot + cHeader);
  for (const std::string& prefix : prefixes)
    for (const std::string& target : nativeTargetsIn(prefix)) {
      const std::string triple = filename(target).str();
      const std::string sysroot = hasCLibrary ? "" : (llvm::Twine(prefix) + "/" + triple + "/sysroot").str();
      if (!hasCLibrary && !exists(sysroot + cHeader))
        continue;
      for (const std::string& gcc : foldersIn(target))
        if (std::string library = cxxLibraryOf(prefix, triple, gcc); !library.empty())
          return {clang, gcc, std::move(library), sysroot};
    }
  return {clang};
}

HostHeaders findHostHeaders() {
  Paths prefixes = {prefixOf(firstProgram(onPath("g++"))), userToolsFolder(), checkoutToolsFolder("llvm")};
  // The system's own compiler comes last, since it is the oldest.
  std::erase_if(prefixes, [](const std::string& prefix) { return prefix.empty() || prefix == "/usr"; });
  for (const std::string& toolset : foldersIn("/opt/rh", "gcc-toolset-"))
    prefixes.push_back(toolset + "/root/usr");
  prefixes.emplace_back("/usr");
  return findHostHeaders(prefixes);
}

} // namespace gpuls::backend
