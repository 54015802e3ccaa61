#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace gpuls::backend {

using Paths = std::vector<std::string>;

/// Where `PATH` would find a program. Relative entries are left out: they would name folders of the project.
Paths onPath(const std::string& name);
/// Empty if none can be run.
std::string firstProgram(const Paths& candidates);
/// The folder above the `bin` that holds a program, with links followed. Empty if there is no such program.
std::string prefixOf(const std::string& program);
/// The entries whose names begin with the prefix, the highest version first.
Paths foldersIn(const std::string& folder, llvm::StringRef prefix = "");

/// The folder of the running program, with links resolved.
std::string programFolder();
/// The `gpuls-worker` that was installed with the running program; empty if there is none.
std::string findWorker();

/// The conda environment that `--doctor` asks for. It needs no activating, so editors find it too.
/// Empty if the user has no home folder.
std::string userToolsFolder();
/// What a self-contained package carries: `clang` has Clang's own headers, and `rocm` HIP's and the device libraries.
std::string bundledFolder(llvm::StringRef name);
/// Where `./dev` puts tools from conda-forge, for the programs that it builds.
std::string checkoutToolsFolder(llvm::StringRef name);

} // namespace gpuls::backend
