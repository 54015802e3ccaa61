#pragma once

#include "analysis/backend/scratch_folder.h"
#include "server/engine/hip/service.h"

#include <catch2/catch.hpp>

namespace gpuls::test {

using Strings = std::vector<std::string>;

/// A folder of files, and a service of its own.
class HipProject {
public:
  FileId write(llvm::StringRef name, llvm::StringRef text) { return files.idOf(folder.write(name, text)); }
  /// As an editor holds it; nothing is written to the disk.
  FileId open(llvm::StringRef name, llvm::StringRef text);

  GpuFindings check(FileId file, bool compile = false) { return service.check(file, settings, compile, {}); }
  /// The text follows a line that includes HIP's runtime header, as one open file, so that its preamble is reused.
  GpuFindings checkSource(llvm::StringRef text, bool compile = false);

  /// `LINE SEVERITY CODE` for each finding; the file's name comes first unless it is that of `checkSource`.
  Strings summary(const GpuFindings& findings);
  std::string applied(const Fix& fix);

  backend::ScratchFolder folder;
  FileStore files;
  FileSettings settings;
  HipService service{files};
};

/// `NAME STATUS` for each kernel.
Strings statuses(const GpuFindings& findings);

/// For tests that only call `checkSource`. It has the default settings.
HipProject& sharedProject();

/// The first fix of the first finding turns `before` into `after`, which gets no error or warning.
void checkFix(llvm::StringRef before, llvm::StringRef after, Safety safety = Safety::Unsafe);

} // namespace gpuls::test
