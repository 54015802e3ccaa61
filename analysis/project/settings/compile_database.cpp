#include "analysis/project/settings/compile_database.h"

#include "analysis/project/files/paths.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"
#include "analysis/project/settings/json_document.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

namespace paths = llvm::sys::path;

/// Each entry that Clang's `-MJ` writes ends in a comma, and they are meant to be joined as they are.
std::string withoutLastComma(llvm::StringRef text) {
  std::string result = text.str();
  if (text = text.rtrim(); text.consume_back("]") && text.rtrim().ends_with(","))
    result[text.rtrim().size() - 1] = ' ';
  return result;
}

/// A build may reach a file by other links than the user does. What the file includes should have the user's paths too.
void followUsersPath(std::vector<std::string>& folders, llvm::StringRef inBuild, llvm::StringRef forUser) {
  const auto areTwins = [](llvm::StringRef one, llvm::StringRef other) {
    return one != other && llvm::sys::fs::equivalent(one, other);
  };
  while (areTwins(paths::parent_path(inBuild), paths::parent_path(forUser))) {
    inBuild = paths::parent_path(inBuild);
    forUser = paths::parent_path(forUser);
  }
  for (std::string& folder : folders)
    if (isWithin(inBuild, folder))
      folder = resolvePath(forUser, pathBelow(inBuild, folder));
}

} // namespace

std::optional<CompileDatabase> CompileDatabase::read(const SourceFile& file, std::vector<Diagnostic>& problems) {
  const SourceFile json(file.id(), file.path(), withoutLastComma(file.text()));
  const auto document = JsonDocument::parse(json, /*keepPlaces=*/false, problems);
  if (!document)
    return std::nullopt;
  const auto refuse = [&](std::string message) {
    problems.emplace_back(invalidSettings, Location{file.id(), {}}, std::move(message));
    return std::nullopt;
  };
  if (!document->root().is_array())
    return refuse("the file must hold a list of compile commands");

  CompileDatabase database;
  const std::string ownFolder = paths::parent_path(realPath(file.path())).str();
  size_t number = 0;
  for (const auto& entry : document->root()) {
    ++number;
    try {
      Command command{.folder = resolvePath(ownFolder, entry.value("directory", ""))};
      if (entry.contains("arguments") && !entry.at("arguments").empty())
        entry.at("arguments").get_to(command.arguments);
      else
        entry.at("command").get_to(command.line);
      command.source = resolvePath(command.folder, entry.at("file").get<std::string>());
      std::vector<Command>& ofFile = database.commands_[realPath(command.source)];
      ofFile.push_back(std::move(command));
    } catch (const JsonDocument::Json::exception&) {
      return refuse(llvm::formatv("entry {0} needs 'directory' and 'file' as strings, and either 'command' as a string "
                                  "or 'arguments' as a list of strings",
                                  number));
    }
  }
  return database;
}

SettingsLayer CompileDatabase::chooseAmong(llvm::ArrayRef<Command> commands, Language language, FileStore& files) {
  std::optional<SettingsLayer> first;
  for (const Command& command : commands) {
    const auto arguments = expandResponseFiles(
        command.arguments.empty() ? splitCommand(command.line) : command.arguments, command.folder, files);
    SettingsLayer layer = language == Language::Fortran ? readFortranOptions(arguments, command.folder)
                                                        : readHipOptions(arguments, command.folder);
    if (layer.cuda == true || layer.hip == true)
      return layer;
    if (!first)
      first = std::move(layer);
  }
  return std::move(*first);
}

std::optional<SettingsLayer> CompileDatabase::optionsOf(llvm::StringRef path, Language language,
                                                        FileStore& files) const {
  const auto found = commands_.find(realPath(path));
  if (found == commands_.end())
    return std::nullopt;
  // A file that is linked into several folders may be built in each with other options.
  std::vector<Command> commands;
  llvm::copy_if(found->second, std::back_inserter(commands),
                [&](const Command& command) { return command.source == path; });
  if (!commands.empty())
    return chooseAmong(commands, language, files);
  SettingsLayer layer = chooseAmong(found->second, language, files);
  followUsersPath(layer.includeDirs, found->second.front().source, path);
  return layer;
}

std::optional<SettingsLayer> CompileDatabase::nearestHipOptions(llvm::StringRef path, FileStore& files) const {
  std::call_once(*hipSourcesFound_, [&] {
    for (const auto& [source, commands] : commands_)
      if (const Language language = languageOfPath(source);
          language == Language::Hip ||
          (language != Language::Fortran && chooseAmong(commands, Language::Hip, files).hip == true))
        hipSources_.emplace_back(source);
  });
  if (hipSources_.empty())
    return std::nullopt;
  const std::string real = realPath(path);
  const llvm::StringRef nearest = std::ranges::max(
      hipSources_, {}, [&](llvm::StringRef other) { return std::ranges::mismatch(real, other).in1 - real.begin(); });
  return chooseAmong(commands_.find(nearest)->second, Language::Hip, files);
}

} // namespace gpuls
