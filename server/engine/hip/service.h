#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/base/cancellation.h"
#include "analysis/base/file_settings.h"
#include "analysis/base/file_store.h"
#include "analysis/gpu/gpu_findings.h"
#include "server/engine/hip/neighbours.h"

#include <llvm/Support/Error.h>

namespace gpuls::backend {
class KernelCompiler;
}

namespace gpuls {

class HipReadings;

/// Reads HIP files in `gpuls-worker`. Thread-safe; each call blocks until it is answered or cancelled.
class HipService {
public:
  /// Without a compiler it takes the shared one, whose tools are looked for when they are first needed.
  explicit HipService(FileStore& files, backend::KernelCompiler* compiler = nullptr);
  ~HipService();

  /// Both views' diagnostics. With `compile`, also those of compiling, linking and verifying, and the kernels' figures.
  /// `beforeVerdicts` gets all that there is when the verifier starts.
  GpuFindings check(FileId file, const FileSettings& settings, bool compile, const Cancellation& cancellation,
                    const std::function<void(const GpuFindings&)>& beforeVerdicts = nullptr);

  /// Whether a symbol's uses in the file and its headers are wanted too. Those in other files are the index's.
  enum class Reach : uint8_t { Name, File };
  /// The name at the offset. Empty if there is none, or it is cancelled; an error if the worker fails.
  llvm::Expected<backend::HipSymbol> symbolAt(Location cursor, const FileSettings& settings, Reach reach,
                                              const Cancellation& cancellation);

  /// The encoded answer of a `backend::HipEditorMethod`. Empty if it is cancelled or the file cannot be read; an error
  /// if the worker fails.
  llvm::Expected<std::string> answer(llvm::StringRef method, Location cursor, const FileSettings& settings,
                                     const Cancellation& cancellation);

  /// The file itself, or for a header the source file that it is read as a part of. It waits for no worker.
  FileId sourceFor(FileId file, const FileSettings& settings, HipTest isHip);
  /// Whether the last `check` of the file got no reading, as when Clang crashed or HIP's headers are missing.
  bool isUnread(FileId file);
  /// `check` adds to them.
  HipReadings& readings();

  /// The file was closed: what is kept for it can go.
  void forget(FileId file);

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace gpuls
