#pragma once

#include "analysis/backend/c_function.h"
#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"
#include "analysis/gpu/kernel_report.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

// What gpuls and gpuls-worker say to each other about a HIP file.
namespace gpuls::backend {

/// In a reading, an error of Clang's that the host's pass does not have.
inline constexpr Rule devicePassError{"device-pass-error", Severity::Error};
inline constexpr Rule kernelNotChecked{"kernel-not-checked", Severity::Note};

/// How a file is read where its options leave that open.
enum class HipDialect : uint8_t {
  Cxx20,
  Cxx17,
  /// Host code that only calls HIP's runtime, as a compiler that knows no HIP reads it.
  PlainCxx,
};

struct HipRequest {
  /// The source file that Clang reads.
  std::string path;
  /// The file that is asked about: that one, or a header of it.
  std::string focus;
  /// For a header, its file name and those of the headers that lead to it. They stay out of the preamble.
  std::vector<std::string> focusHeaders;
  /// Unsaved texts, by path.
  std::map<std::string, std::string> overlays;
  /// The user's options for Clang, all of them allowed ones.
  std::vector<std::string> options;
  std::vector<std::string> targets;
  std::string rocmRoot;
  /// `5.2`.
  std::string hipVersion;
  unsigned codeObjectVersion = 5;
  /// Empty without a CUDA toolkit.
  std::string cudaRoot;
  /// The GPU can reach pageable memory.
  bool pageableAccess = false;
  /// The host can reach device memory.
  bool unifiedMemory = false;
  /// The file is open, so its preambles and trees will be of use again.
  bool keep = false;
  bool emitCode = false;
  bool hasCompileCommand = false;
  /// Targets that have wavefronts of either size take 64 lanes.
  bool wave64 = false;
  HipDialect dialect = HipDialect::Cxx20;

  bool namesStandard() const {
    return llvm::any_of(options, [](llvm::StringRef option) { return option.starts_with("-std="); });
  }
  bool operator==(const HipRequest&) const = default;
};

/// A use of a device function or variable that the file does not define.
struct UndefinedUse {
  /// For the linker, and as in the source.
  std::string symbol;
  std::string name;
  bool isFunction = false;
  Location use;
  Location declaration;
  /// A defined name that it may be a slip for.
  std::string nearName;
  Location nearLocation;
};

/// One kernel, or instantiation of one, on one target.
struct HipKernel {
  gpu::Kernel source;
  std::vector<gpu::Launch> launches;
  std::string target;
  std::string symbol;
  /// An unoptimised module with this kernel alone. If it is empty, `status` and `reason` say why.
  std::string bitcode;
  /// The source line for each line that the bitcode names. Both count from 0.
  std::vector<uint32_t> sourceLines;
  gpu::KernelStatus status = gpu::KernelStatus::Skipped;
  std::string reason;
  std::vector<UndefinedUse> undefinedUses;
  /// An encoded `HipSubject`, or empty if the kernel cannot be verified.
  std::string subject;
};

struct HipReading {
  std::vector<Diagnostic> diagnostics;
  std::vector<HipKernel> kernels;
  /// The includes of the user's files that were not found, as they are written.
  std::set<std::string> missingHeaders;
  /// The file name in each `#include` outside the system's headers, found or not.
  std::set<std::string> includedNames;
  CFunctions cFunctions;
};

/// Asks about the name at a place.
struct HipSymbolQuery {
  HipRequest request;
  Location cursor;
  bool findsUses = false;
};

struct HipSymbol {
  /// Empty if there is none.
  std::string name;
  /// The name under the cursor.
  Location location;
  /// Other files can refer to it.
  bool isShared = false;
  /// It is a function with C linkage, so Fortran can too.
  bool hasCLinkage = false;
  bool isKernel = false;
  std::string declaration;
  std::vector<std::string> paragraphs;
  std::vector<Location> definitions;
  /// Those that define nothing.
  std::vector<Location> declarations;
  std::vector<Location> uses;
  /// The uses that assign to it.
  std::vector<Location> writes;
};

std::string encode(const HipRequest& request);
HipRequest decodeHipRequest(llvm::StringRef bytes);

/// Each process has its own file ids, so `files` turns them into paths and back.
std::string encode(const HipReading& reading, FileStore& files);
HipReading decodeHipReading(llvm::StringRef bytes, FileStore& files);
std::string encode(const HipSymbolQuery& query, FileStore& files);
HipSymbolQuery decodeHipSymbolQuery(llvm::StringRef bytes, FileStore& files);
std::string encode(const HipSymbol& symbol, FileStore& files);
HipSymbol decodeHipSymbol(llvm::StringRef bytes, FileStore& files);

} // namespace gpuls::backend
