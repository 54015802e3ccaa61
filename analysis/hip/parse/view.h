#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/parse/tree.h"

namespace clang {
class CodeCompleteConsumer;
class CompilerInvocation;
} // namespace clang

namespace gpuls::hip {

/// Reads one file for one pass, again and again. The includes at its top are compiled once, as a preamble.
class View {
public:
  View(Pass pass, FileStore& files) : pass_(pass), files_(files) {}

  /// Throws `std::runtime_error` if Clang cannot be set up for the file.
  std::unique_ptr<Tree> read(const backend::HipRequest& request);
  /// For many files with the same macros, of which each is read once. With `request.keep` they share a preamble that
  /// holds the forced includes alone. `prepare` sees the compiler before it starts.
  std::unique_ptr<Tree> readOneOfMany(const backend::HipRequest& request, bool skipsLibraryBodies,
                                      llvm::function_ref<void(clang::CompilerInstance&)> prepare);
  /// Reads up to an offset in the file in focus, and tells the consumer what could stand there.
  void completeAt(const backend::HipRequest& request, const SourceFile& focus, uint32_t offset,
                  std::unique_ptr<clang::CodeCompleteConsumer> consumer);

  Pass pass() const { return pass_; }

private:
  struct Input;
  struct Preamble;
  Input inputFor(const backend::HipRequest& request);
  void refreshPreamble(Input& input);
  std::unique_ptr<Tree> parse(Input& input);

  Pass pass_;
  FileStore& files_;
  /// The last command line, and what Clang's driver made of it.
  std::vector<std::string> command_;
  std::shared_ptr<const clang::CompilerInvocation> invocation_;
  std::shared_ptr<const Preamble> preamble_;
};

/// Offers a file's views in turn, until one is accepted.
using ViewSearch = llvm::function_ref<void(llvm::function_ref<bool(View&)> accepts)>;

} // namespace gpuls::hip
