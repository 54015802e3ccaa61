#pragma once

#include "analysis/project/settings/option_reader.h"
#include "analysis/project/settings/settings_layer.h"

namespace gpuls {

/// Gathers the GPUs that a command names. A later option may take back an earlier one.
class TargetOptions {
public:
  /// `--offload-arch` and its kin. False if the next option is another.
  bool readClangOption(OptionReader& reader);
  /// `-arch`, `-code` and `--generate-code`, with which HIP is built for NVIDIA.
  bool readNvccOption(OptionReader& reader);

  void addTo(SettingsLayer& layer) const;

private:
  void add(llvm::StringRef list, bool isNvidia);
  void addCode(llvm::StringRef architecture, llvm::StringRef code);
  void remove(llvm::StringRef list);

  /// With their features, as in `gfx90a:xnack+`.
  std::vector<std::string> added_;
  std::vector<std::string> removed_;
  std::string architecture_;
  std::string code_;
};

} // namespace gpuls
