#include "analysis/configuration/header_switches.h"

#include "analysis/fortran/source/predefined_macros.h"

#include <llvm/Support/Regex.h>

namespace gpuls::configuration {
namespace {

using llvm::StringRef;
using Switches = std::map<std::string, Location>;

constexpr size_t mostSwitches = 32;

/// The macro that the line would define if it were not disabled; else empty.
StringRef disabledMacroIn(StringRef line, const llvm::StringSet<>& tested) {
  static const llvm::Regex commentedOut("^(!+|//|/\\*)[ \t]*#[ \t]*define[ \t]+([[:alnum:]_]+)[ \t]*($|!|/|\\*/)");
  static const llvm::Regex misspelt("^#[ \t]*define[ \t]+((no|NO)_?([[:alnum:]_]+))");
  llvm::SmallVector<StringRef> parts;
  if (commentedOut.match(line, &parts))
    return parts[2];
  return misspelt.match(line, &parts) && !tested.contains(parts[1]) ? parts[3] : "";
}

void addSwitches(const SourceFile& file, const llvm::StringSet<>& tested, Switches& switches) {
  const StringRef text = file.text();
  for (size_t at = text.find("define"); at != StringRef::npos; at = text.find("define", at + 1)) {
    const size_t end = std::min(text.find('\n', at), text.size());
    const StringRef line = text.slice(std::max<size_t>(text.rfind('\n', at) + 1, file.contentBegin()), end).trim();
    const StringRef macro = disabledMacroIn(line, tested);
    if (tested.contains(macro) && !fortran::isCompilerMacro(macro)) {
      const auto begin = static_cast<uint32_t>(line.data() - text.data());
      switches.try_emplace(macro.str(), Location{file.id(), {begin, begin + static_cast<uint32_t>(line.size())}});
    }
    at = end;
  }
}

} // namespace

std::vector<ConfigurationPtr> withHeaderSwitches(const Configuration& configuration, Coverage& coverage) {
  llvm::StringSet<> tested;
  std::map<StringRef, FileId> filesByPath;
  for (const auto& [source, flags] : configuration.sources)
    for (const FileId file : coverage.of(source, *flags).files)
      if (filesByPath.try_emplace(coverage.files().pathOf(file), file).second)
        for (const Region& region : coverage.surveyOf(file).regions)
          tested.insert_range(region.tested);
  Switches switches;
  for (const FileId file : llvm::make_second_range(filesByPath))
    addSwitches(*coverage.surveyOf(file).text, tested, switches);
  std::vector<ConfigurationPtr> switched;
  for (const auto& [macro, place] : switches) {
    if (switched.size() == mostSwitches)
      break;
    const build::Word option{"-D" + macro, place};
    Configuration made = withOptions(configuration, option, coverage.files(), [](FileId) { return true; });
    made.name = (configuration.name == defaultName ? "" : configuration.name + " ") + macro;
    switched.push_back(std::make_shared<const Configuration>(std::move(made)));
  }
  return switched;
}

} // namespace gpuls::configuration
