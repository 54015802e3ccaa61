#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class ASTMutationListener;
class CompilerInstance;
} // namespace clang

namespace gpuls::hip {

/// The disk, less what could block or never end: pipes, devices and huge files.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createGuardedFileSystem();

/// For a compiler that has its preprocessor. Clang cannot be stopped, so input past a limit ends the worker.
void enforceLimits(clang::CompilerInstance& compiler);

/// Does the same once that many constant expressions have run into Clang's limit on steps, at a second or so each.
void limitRunawayConstants(unsigned count);
/// And about templates that multiply without end.
std::unique_ptr<clang::ASTMutationListener> limitSpecialisations();

} // namespace gpuls::hip
