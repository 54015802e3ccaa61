#include "server/check/configuration_report.h"

#include "analysis/base/wording.h"
#include "analysis/project/files/language.h"
#include "analysis/project/files/paths.h"
#include "server/check/report.h"
#include "server/engine/engine.h"
#include "server/engine/kernel_figures.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace gpuls {
namespace {

using configuration::Configuration;
using configuration::ConfigurationPtr;

/// A row for each line of a build file that gave options.
std::vector<TableRow> originsOf(const Configuration& configuration, Places& places) {
  using Options = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;
  std::map<std::tuple<bool, std::string, uint32_t>, Options> byLine;
  std::set<const build::Command*> seen;
  for (const configuration::FlagsPtr& flags : llvm::make_second_range(configuration.sources))
    if (seen.insert(flags->command.get()).second)
      for (const build::Word& word : flags->command->words) {
        const bool isInferred =
            llvm::any_of(configuration.inferred, [&](const build::Word& other) { return other.origin == word.origin; });
        const Place place = word.origin.valid() ? places.of(word.origin) : Place{.file = "built in"};
        byLine[{isInferred, place.file, word.origin.valid() ? place.line : 0}].insert(word.text);
      }
  std::vector<TableRow> rows;
  for (auto& [key, options] : byLine) {
    const auto& [isInferred, file, line] = key;
    rows.push_back({"    " + printable(file) + (line > 0 ? ":" + std::to_string(line) : ""),
                    printable(llvm::join(options, " ")) + (isInferred ? " (inferred)" : "")});
  }
  return rows;
}

void writeBuild(llvm::ArrayRef<configuration::Configurations::Use> all, Engine& engine, Places& places,
                llvm::raw_ostream& out) {
  const std::string& file = all.front().configuration->buildFile;
  out << "\nConfigurations of "
      << (file.empty() ? "the files that no build has" : printable(places.nameOf(engine.files().idOf(file)))) << '\n';
  for (const auto& [key, each] : all) {
    out << "  " << printable(each->name) << ": " << counted(each->sources.size(), "source")
        << (each == all.front().configuration && all.size() > 1 ? ", the main configuration" : "")
        << (file.empty() || each->isWhole() ? "" : "; some options could not be read") << '\n';
    if (const std::vector<TableRow> rows = originsOf(*each, places); !rows.empty())
      out << layOutTable(rows, 1);
  }
}

std::string optionsOf(const FileSettings& settings, llvm::StringRef folder) {
  std::vector<std::string> words;
  words.reserve(settings.macros.size());
  for (const MacroSetting& macro : settings.macros)
    words.push_back(macro.value ? "-D" + macro.name + "=" + *macro.value : "-U" + macro.name);
  for (const std::string& path : settings.includeDirs)
    words.push_back("-I" + (path == folder ? "." : pathBelow(folder, path).str()));
  llvm::append_range(words, settings.clangOptions);
  if (!settings.targets.empty())
    words.push_back("--target " + llvm::join(settings.targets, ","));
  return llvm::join(words, " ");
}

/// A row for each set of options.
void writeHipOptions(Project& project, const std::string& folder, llvm::raw_ostream& out) {
  llvm::MapVector<std::string, std::vector<std::string>, std::map<std::string, unsigned>> filesByOptions;
  const FoundFiles found = project.findSources({folder});
  for (const std::string& path : found.paths)
    if (languageOfPath(path) != Language::Fortran)
      filesByOptions[optionsOf(project.settingsOf(path), folder)].push_back(path);
  if (!filesByOptions.empty())
    out << "\nOptions of the HIP files, from their builds and the settings\n";
  for (const auto& [options, paths] : filesByOptions)
    out << "  " << printable(pathBelow(folder, paths.front()))
        << (paths.size() > 1 ? " and " + std::to_string(paths.size() - 1) + " more" : "") << ": "
        << (options.empty() ? "none" : printable(options)) << '\n';
}

} // namespace

void writeConfigurations(Engine& engine, const std::string& folder, llvm::raw_ostream& out) {
  Places places(engine.files(), folder);
  std::set<ConfigurationPtr> written;
  for (const std::string& path : engine.project().findFortranSources(folder))
    if (const auto all = engine.configurations().allOf(engine.files().idOf(path));
        !all.empty() && written.insert(all.front().configuration).second)
      writeBuild(all, engine, places, out);
  writeHipOptions(engine.project(), folder, out);
  for (const Diagnostic& problem : engine.configurations().problems())
    out << '\n' << printable(places.nameOf(problem.location.file) + ": " + problem.message) << '\n';
}

} // namespace gpuls
