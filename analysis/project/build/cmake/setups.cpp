#include "analysis/project/build/cmake/setups.h"

#include "analysis/project/build/cmake/paths.h"
#include "analysis/project/build/cmake/text.h"
#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace gpuls::build::cmake {
namespace {

namespace json = llvm::json;
using llvm::StringRef;

constexpr size_t maxSetupsOfAKind = 64;

/// The first hint that names a vendor decides.
const Toolchain* compilerHintedBy(std::initializer_list<StringRef> hints) {
  for (const StringRef hint : hints)
    if (const Toolchain* toolchain = toolchainNamedIn(hint))
      return toolchain;
  return nullptr;
}

class PresetReader {
public:
  PresetReader(Disk& disk, const json::Array& presets) : disk_(disk) {
    for (const json::Value& value : presets)
      if (const json::Object* preset = value.getAsObject())
        byName_.try_emplace(preset->getString("name").value_or(""), preset);
  }

  void addTo(std::vector<Setup>& setups) {
    for (const auto& [name, preset] : byName_) {
      if (name.empty() || preset->getBoolean("hidden") == true || setups.size() >= maxSetupsOfAKind)
        continue;
      Setup setup{{Choice::Kind::Goal, "", name.str()}};
      std::set<StringRef> seen;
      if (!gather(name, setup, seen))
        continue;
      const auto variable = [&](const char* key) {
        const auto found = setup.variables.find(key);
        return found == setup.variables.end() ? StringRef() : pathBelow(disk_.top(), found->second);
      };
      setup.compiler = compilerHintedBy({nameOf(variable("CMAKE_Fortran_COMPILER")), nameOf(variable("ENV{FC}")),
                                         variable("CMAKE_TOOLCHAIN_FILE"), name});
      setups.push_back(std::move(setup));
    }
  }

private:
  /// A preset's own values go before those that it inherits. False if a part of it is in another file.
  bool gather(StringRef name, Setup& setup, std::set<StringRef>& seen) {
    const auto found = byName_.find(name);
    if (found == byName_.end() || seen.size() > maxDepth)
      return false;
    if (!seen.insert(name).second)
      return true;
    const json::Object& preset = *found->second;
    if (const std::optional<StringRef> file = preset.getString("toolchainFile"))
      setup.variables.try_emplace("CMAKE_TOOLCHAIN_FILE", expand(*file));
    if (const json::Object* variables = preset.getObject("cacheVariables"))
      for (const auto& [key, value] : *variables)
        setup.variables.try_emplace(key.str(), textOf(value));
    if (const json::Object* variables = preset.getObject("environment"))
      for (const auto& [key, value] : *variables)
        setup.variables.try_emplace("ENV{" + key.str() + "}", textOf(value));
    if (const json::Array* parents = preset.getArray("inherits"))
      return llvm::all_of(
          *parents, [&](const json::Value& parent) { return gather(parent.getAsString().value_or(""), setup, seen); });
    const std::optional<StringRef> parent = preset.getString("inherits");
    return !parent || gather(*parent, setup, seen);
  }

  std::string textOf(const json::Value& value) const {
    if (const json::Object* typed = value.getAsObject(); typed && typed->get("value"))
      return textOf(*typed->get("value"));
    if (const std::optional<bool> isTrue = value.getAsBoolean())
      return *isTrue ? "ON" : "OFF";
    return expand(value.getAsString().value_or(""));
  }

  /// Of the macros, only `${sourceDir}` is known.
  std::string expand(StringRef text) const {
    std::string result;
    for (size_t dollar = 0; (dollar = text.find('$')) != StringRef::npos;) {
      const auto [macro, rest] = text.substr(dollar).split('}');
      result.append(text.take_front(dollar)).append(macro == "${sourceDir" ? StringRef(disk_.top()) : unknown);
      text = rest;
    }
    return result.append(text);
  }

  Disk& disk_;
  std::map<StringRef, const json::Object*> byName_;
};

/// LLVM's parser recurs once for each level.
bool isNestedTooDeeply(StringRef text) {
  size_t depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= maxDepth; ++at) {
    if (text[at] == '"')
      isInString = !isInString;
    else if (isInString)
      at += text[at] == '\\';
    else if (text[at] == '[' || text[at] == '{')
      ++depth;
    else if (depth > 0 && (text[at] == ']' || text[at] == '}'))
      --depth;
  }
  return depth > maxDepth;
}

void addPresets(Disk& disk, Setups& setups) {
  const SourceFilePtr file = disk.ownText(resolvePath(disk.top(), presetsFileName));
  if (!file)
    return;
  const StringRef text = file->text().substr(file->contentBegin());
  llvm::Expected<json::Value> root =
      isNestedTooDeeply(text) ? llvm::createStringError("it is nested too deeply") : json::parse(text);
  if (!root)
    setups.problem = {unreadableBuildFile, Location{file->id(), {}},
                      "this file's presets are unknown: " + llvm::toString(root.takeError())};
  else if (const json::Object* object = root->getAsObject(); object && object->getArray("configurePresets"))
    PresetReader(disk, *object->getArray("configurePresets")).addTo(setups.all);
}

/// Toolchain files name the compiler, and the project does not include them itself.
class ToolchainSearch {
public:
  ToolchainSearch(Disk& disk, std::vector<Setup>& setups)
      : disk_(disk), setups_(setups), mostSetups_(setups.size() + maxSetupsOfAKind),
        topFile_(disk.script(resolvePath(disk.top(), "CMakeLists.txt")).source) {}

  void search(const std::string& folder, size_t depth) {
    constexpr size_t deepest = 6;
    for (const std::string& name : disk_.namesIn(folder)) {
      if (entriesLeft_ == 0 || setups_.size() >= mostSetups_)
        return;
      --entriesLeft_;
      const std::string path = resolvePath(folder, name);
      if (name.ends_with(".cmake"))
        consider(path);
      else if (depth < deepest && (depth > 0 || mayHoldToolchains(name)) && disk_.isFolder(path))
        search(path, depth + 1);
    }
  }

private:
  static bool mayHoldToolchains(StringRef folder) {
    return llvm::any_of(std::array{"cmake", "toolchain", "platform", "arch", "machine", "config", "site", "host"},
                        [&](StringRef word) { return folder.starts_with_insensitive(word); }) &&
           !folder.starts_with("cmake-build") && folder != "CMakeFiles";
  }

  void consider(const std::string& path) {
    const SourceFilePtr file = disk_.ownText(path);
    const StringRef name = nameOf(path);
    if (!file || !file->text().contains("CMAKE_Fortran_COMPILER") || (topFile_ && topFile_->text().contains(name)))
      return;
    const std::vector<Statement>& statements = disk_.script(path).statements;
    const auto naming = llvm::find_if(statements, [](const Statement& statement) {
      return statement.name == "set" && statement.literal(0) == "CMAKE_Fortran_COMPILER";
    });
    if (naming == statements.end())
      return;
    const std::string relative = pathBelow(disk_.top(), path).str();
    const bool hasNvidiaFlags = file->text().contains("-gpu=") || file->text().contains("-Minfo");
    // With a compiler that is not known, the project's tests for it would go wrong.
    if (const Toolchain* compiler =
            compilerHintedBy({nameOf(naming->literal(1)), hasNvidiaFlags ? "nvhpc" : "", relative}))
      setups_.push_back(
          {{Choice::Kind::Variable, "CMAKE_TOOLCHAIN_FILE", relative}, {{"CMAKE_TOOLCHAIN_FILE", path}}, compiler});
  }

  Disk& disk_;
  std::vector<Setup>& setups_;
  size_t mostSetups_;
  SourceFilePtr topFile_;
  size_t entriesLeft_ = 2000;
};

} // namespace

Setups findSetups(Disk& disk) {
  Setups setups;
  addPresets(disk, setups);
  ToolchainSearch(disk, setups.all).search(disk.top(), 0);
  setups.buildFiles = disk.takeUsedFiles();
  return setups;
}

} // namespace gpuls::build::cmake
