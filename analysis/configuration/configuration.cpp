#include "analysis/configuration/configuration.h"

#include "analysis/gpu/target.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"

#include <llvm/Support/Path.h>

namespace gpuls::configuration {
namespace {

std::set<std::string> flavourOf(const FileSettings& settings) {
  std::set<std::string> flavour;
  for (const auto& [name, value] : settings.macros)
    flavour.insert(!value ? "-U" + name : "-D" + name + (*value == "1" ? "" : "=" + *value));
  for (const auto& [isOn, option] : {std::pair(settings.cuda == true, "-cuda"),
                                     {settings.openAcc, "-acc"},
                                     {settings.openMp, "-mp"},
                                     {settings.defaultRealKind == 8, "-r8"},
                                     {settings.defaultIntegerKind == 8, "-i8"}})
    if (isOn)
      flavour.insert(option);
  return flavour;
}

/// The most lenient one that the command's build files mention outside comments.
MemoryMode widestMemoryMode(const build::Command& command, FileStore& files) {
  std::set<FileId> buildFiles;
  for (const build::Word& word : command.words)
    if (word.origin.valid())
      buildFiles.insert(word.origin.file);
  MemoryMode widest = MemoryMode::Separate;
  for (const FileId file : buildFiles)
    if (const auto text = files.read(file))
      for (const llvm::StringRef line : llvm::split((*text)->text(), '\n'))
        if (const llvm::StringRef options = line.split('#').first.split("-gpu=").second; !options.empty())
          widest = std::max(
              widest,
              readFortranOptions({"-gpu=" + options.take_until(llvm::isSpace).str()}, "/").memory.value_or(widest));
  return widest;
}

/// For a file whose own command is not known.
FileSettings guessedFrom(const Flags& flags, FileStore& files) {
  FileSettings settings = flags.settings;
  settings.mayLackMacros = true;
  std::call_once(flags.widestMemoryFound, [&] { flags.widestMemory = widestMemoryMode(*flags.command, files); });
  settings.memory = std::max(settings.memory, flags.widestMemory);
  return settings;
}

} // namespace

FlagsPtr readFlags(std::shared_ptr<const build::Command> command, FileStore& files) {
  std::vector<std::string> words;
  for (const build::Word& word : command->words)
    words.push_back(word.text);
  SettingsLayer layer = readFortranOptions(expandResponseFiles(words, command->folder, files), command->folder);
  // A build for every GPU, or for that of a machine elsewhere, names none to give figures for.
  if (llvm::any_of(words, [](llvm::StringRef word) { return word.contains("ccall"); }))
    layer.targets.clear();
  std::erase_if(layer.targets, [](const std::string& target) { return target.ends_with("native"); });
  if (layer.cuda == true && layer.compiler == FortranCompiler::Gnu)
    layer.compiler.reset();
  auto flags = std::make_shared<Flags>();
  flags->command = std::move(command);
  layer.applyTo(flags->settings);
  flags->settings.mayLackMacros = !flags->command->isWhole;
  flags->flavour = flavourOf(flags->settings);
  return flags;
}

FileSettings Configuration::settingsOf(FileId file, FileStore& files) const {
  if (const auto own = sources.find(file); own != sources.end())
    return assumed.contains(file) ? guessedFrom(*own->second, files) : own->second->settings;
  auto similar = nearby.find(llvm::sys::path::parent_path(files.pathOf(file)));
  if (similar == nearby.end())
    similar = nearby.find("");
  FileSettings settings = similar == nearby.end() ? FileSettings() : guessedFrom(*similar->second, files);
  settings.isLeftOut = true;
  // These differ from file to file, and the file's own name and content tell more.
  settings.form.reset();
  settings.fixedLineLength.reset();
  return settings;
}

std::set<std::string> Configuration::flavourOf(FileId file) const {
  const auto own = sources.find(file);
  return own == sources.end() ? std::set<std::string>() : own->second->flavour;
}

bool Configuration::anySource(llvm::function_ref<bool(const Flags&)> test) const {
  return llvm::any_of(sources, [&](const auto& source) { return test(*source.second); });
}

bool Configuration::isWhole() const {
  return !anySource([](const Flags& flags) { return !flags.command->isWhole; });
}

Configuration withOptions(Configuration configuration, llvm::ArrayRef<build::Word> options, FileStore& files,
                          llvm::function_ref<bool(FileId)> applies) {
  std::map<FlagsPtr, FlagsPtr> extended;
  const auto extend = [&](FlagsPtr& flags) {
    FlagsPtr& known = extended[flags];
    if (!known) {
      build::Command command = *flags->command;
      llvm::append_range(command.words, options);
      command.isWhole = false;
      known = readFlags(std::make_shared<const build::Command>(std::move(command)), files);
    }
    flags = known;
  };
  for (auto& [file, flags] : configuration.sources)
    if (applies(file))
      extend(flags);
  llvm::for_each(llvm::make_second_range(configuration.nearby), extend);
  llvm::append_range(configuration.inferred, options);
  return configuration;
}

std::string Wishes::key() const {
  std::string key = !cuda ? "?" : *cuda ? "+" : "-";
  for (const auto& [name, value] : macros)
    key += "\n" + name + (value ? "=" + *value : "");
  return key;
}

unsigned Wishes::unmetBy(const Configuration& configuration) const {
  constexpr unsigned missed = 2;
  constexpr unsigned otherValue = 1;
  std::map<llvm::StringRef, const MacroSetting*> lastByName;
  for (const MacroSetting& macro : macros)
    lastByName[macro.name] = &macro;
  unsigned unmet = 0;
  for (const MacroSetting* wanted : llvm::make_second_range(lastByName)) {
    const bool isDefined = configuration.anySource([&](const Flags& flags) {
      return llvm::any_of(flags.settings.macros,
                          [&](const MacroSetting& macro) { return macro.name == wanted->name && macro.value; });
    });
    const auto hasSameValue = [&](const Flags& flags) { return llvm::is_contained(flags.settings.macros, *wanted); };
    if (isDefined != wanted->value.has_value())
      unmet += missed;
    else if (isDefined && !configuration.anySource(hasSameValue))
      unmet += otherValue;
  }
  if (cuda && *cuda != configuration.anySource([](const Flags& flags) { return flags.settings.cuda == true; }))
    unmet += missed;
  return unmet;
}

} // namespace gpuls::configuration
