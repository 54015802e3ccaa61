#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"
#include "analysis/project/files/language.h"
#include "analysis/project/settings/settings_layer.h"

#include <map>
#include <mutex>

namespace gpuls {

/// A `compile_commands.json`. Its commands are read for their options, and never run.
class CompileDatabase {
public:
  static constexpr llvm::StringLiteral fileName = "compile_commands.json";

  static std::optional<CompileDatabase> read(const SourceFile& file, std::vector<Diagnostic>& problems);

  /// Of several commands for one file, the first that builds it for a GPU counts.
  std::optional<SettingsLayer> optionsOf(llvm::StringRef path, Language language, FileStore& files) const;
  /// For a header or a new file: the options of the HIP file that lies nearest.
  std::optional<SettingsLayer> nearestHipOptions(llvm::StringRef path, FileStore& files) const;

private:
  struct Command {
    std::string folder;
    /// With the links that the build took.
    std::string source;
    /// One of the two is given. Most commands are never asked for, so the line is split late.
    std::string line;
    std::vector<std::string> arguments;
  };

  static SettingsLayer chooseAmong(llvm::ArrayRef<Command> commands, Language language, FileStore& files);

  /// By real path.
  std::map<std::string, std::vector<Command>, std::less<>> commands_;
  /// Found when first needed, since that means reading every command.
  mutable std::vector<llvm::StringRef> hipSources_;
  std::unique_ptr<std::once_flag> hipSourcesFound_ = std::make_unique<std::once_flag>();
};

} // namespace gpuls
