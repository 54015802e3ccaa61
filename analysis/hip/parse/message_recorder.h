#pragma once

#include "analysis/hip/parse/tree.h"

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace gpuls::hip {

constexpr Rule clangRule{"clang", Severity::Error};

/// Appends Clang's errors and warnings, with their notes and fix-its, to `messages`. With the compiler whose tree is
/// kept, they also tell which instantiation they are about.
std::unique_ptr<clang::DiagnosticConsumer> recordMessages(std::vector<ClangMessage>& messages, FileStore& files,
                                                          const clang::CompilerInstance* compiler = nullptr);

} // namespace gpuls::hip
