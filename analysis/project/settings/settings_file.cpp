#include "analysis/project/settings/settings_file.h"

#include "analysis/catalogue/rule_catalogue.h"
#include "analysis/catalogue/suggestion.h"
#include "analysis/project/files/paths.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"
#include "analysis/project/settings/json_document.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls {
namespace {

using Json = JsonDocument::Json;
using Pointer = JsonDocument::Pointer;

class SettingsReader {
public:
  SettingsReader(const JsonDocument& document, llvm::StringRef folder, FileStore& files,
                 std::vector<Diagnostic>& problems)
      : document_(document), folder_(folder), files_(files), problems_(problems) {}

  Settings read() {
    const Pointer top;
    const Pointer overrides = top / "overrides";
    Settings settings{readSection(top)};
    if (!document_.root().is_object() || !document_.root().contains("overrides") ||
        !expect(overrides, Json::value_t::array, "a list of objects"))
      return settings;
    for (size_t index = 0; index < at(overrides).size(); ++index) {
      settings.push_back(readSection(overrides / index));
      if (at(overrides / index).is_object() && at(overrides / index).value("files", Json()).empty())
        report(overrides / index, "an override needs 'files', a pattern such as \"src/gpu/**\"");
    }
    return settings;
  }

private:
  using StringTaker = llvm::function_ref<llvm::Error(llvm::StringRef)>;

  const Json& at(const Pointer& pointer) const { return document_.root().at(pointer); }

  void report(const Pointer& pointer, std::string message) {
    problems_.emplace_back(invalidSettings, document_.placeOf(pointer), std::move(message));
  }

  void reportUnknownKey(const Pointer& pointer, llvm::StringRef furtherKey) {
    auto known = llvm::to_vector(settingsKeys);
    known.push_back(furtherKey);
    report(pointer, unknownNameMessage("key", pointer.back(), known));
  }

  bool expect(const Pointer& pointer, Json::value_t type, llvm::StringRef wanted) {
    if (at(pointer).type() == type)
      return true;
    std::string subject = "the settings";
    if (!pointer.empty())
      subject = at(pointer.parent_pointer()).is_array() ? "each item of '" + pointer.parent_pointer().back() + "'"
                                                        : "'" + pointer.back() + "'";
    report(pointer,
           llvm::formatv("{0} must be {1}, but a JSON {2} is given", subject, wanted, at(pointer).type_name()));
    return false;
  }

  void readBoolean(const Pointer& pointer, std::optional<bool>& setting) {
    if (expect(pointer, Json::value_t::boolean, "true or false"))
      setting = at(pointer).get<bool>();
  }

  void readString(const Pointer& pointer, StringTaker take) {
    if (!expect(pointer, Json::value_t::string, "a string"))
      return;
    if (llvm::Error error = take(at(pointer).get_ref<const std::string&>()))
      report(pointer, llvm::toString(std::move(error)));
  }

  void readList(const Pointer& pointer, StringTaker take) {
    if (expect(pointer, Json::value_t::array, "a list of strings"))
      for (size_t index = 0; index < at(pointer).size(); ++index)
        readString(pointer / index, take);
  }

  auto patternsInto(std::vector<PathPattern>& patterns) const {
    return [this, &patterns](llvm::StringRef text) -> llvm::Error {
      auto pattern = PathPattern::create(folder_, text);
      if (pattern)
        patterns.push_back(std::move(*pattern));
      return pattern.takeError();
    };
  }

  void readFlags(const Pointer& pointer, SettingsSection& section) {
    std::vector<std::string> words;
    readList(pointer, [&](llvm::StringRef flags) {
      llvm::append_range(words, splitCommand(flags));
      return llvm::Error::success();
    });
    words = expandResponseFiles(words, folder_, files_);
    section.fortranFlags = readFortranOptions(words, folder_);
    section.hipFlags = readHipOptions(words, folder_);
  }

  /// The index of the word among the choices.
  std::optional<size_t> readChoice(const Pointer& pointer, llvm::ArrayRef<llvm::StringRef> choices) {
    if (!expect(pointer, Json::value_t::string, "a string"))
      return std::nullopt;
    const auto* chosen = llvm::find(choices, llvm::StringRef(at(pointer).get_ref<const std::string&>()).lower());
    if (chosen != choices.end())
      return chosen - choices.begin();
    report(pointer, "'" + pointer.back() + "' must be one of " + llvm::join(choices, ", "));
    return std::nullopt;
  }

  void readNumber(const Pointer& pointer, unsigned least, unsigned most, std::optional<unsigned>& setting) {
    if (const Json& value = at(pointer); value.is_number_unsigned() && value >= least && value <= most)
      setting = value.get<unsigned>();
    else
      report(pointer, llvm::formatv("'{0}' must be a whole number from {1} to {2}", pointer.back(), least, most));
  }

  void readSeverities(const Pointer& pointer, Severities& severities) {
    if (!expect(pointer, Json::value_t::object, "an object"))
      return;
    for (const auto& member : at(pointer).items()) {
      const std::string code = llvm::StringRef(member.key()).lower();
      if (const auto problem = checkRuleCode(code))
        report(pointer / member.key(), *problem);
      else if (const auto severity = readChoice(pointer / member.key(), {"error", "warning", "note"}))
        severities[code] = static_cast<Severity>(*severity);
    }
  }

  void readStyle(const Pointer& pointer, CodeStyle& style) {
    if (!expect(pointer, Json::value_t::object, "an object"))
      return;
    for (const auto& member : at(pointer).items()) {
      const Pointer key = pointer / member.key();
      if (member.key() == "indent") {
        readNumber(key, 1, CodeStyle::mostIndent, style.indent);
        style.usesTabs = false;
      } else if (member.key() == "lineLength") {
        readNumber(key, CodeStyle::leastLineLength, CodeStyle::mostLineLength, style.lineLength);
      } else if (member.key() != "keywordCase") {
        report(key, unknownNameMessage("key", member.key(), {"indent", "lineLength", "keywordCase"}));
      } else if (const auto wanted = readChoice(key, {"keep", "lower", "upper"})) {
        style.keywordCase = static_cast<KeywordCase>(*wanted);
      }
    }
  }

  /// False if there is no such key.
  bool readKey(const Pointer& pointer, SettingsSection& section) {
    const std::string& key = pointer.back();
    SettingsLayer& keys = section.keys;
    if (key == "targets")
      readList(pointer, [&](llvm::StringRef name) { return keys.addTarget(name); });
    else if (key == "defines")
      readList(pointer, [&](llvm::StringRef definition) { return keys.define(definition); });
    else if (key == "ignore")
      readList(pointer, [&](llvm::StringRef code) { return keys.ignoreRule(code); });
    else if (key == "includeDirs")
      readList(pointer, [&](llvm::StringRef path) {
        keys.includeDirs.push_back(resolvePath(folder_, path));
        return llvm::Error::success();
      });
    else if (key == "exclude")
      readList(pointer, patternsInto(section.exclude));
    else if (key == "flags")
      readFlags(pointer, section);
    else if (key == "severity")
      readSeverities(pointer, section.severities);
    else if (key == "format")
      readStyle(pointer, section.style);
    else if (key == "pedantic")
      readBoolean(pointer, keys.pedantic);
    else if (key == "cuda")
      readBoolean(pointer, keys.cuda);
    else if (key == "compile")
      readBoolean(pointer, keys.compile);
    else if (key == "allTargets")
      readBoolean(pointer, keys.allTargets);
    else if (key == "memory")
      readString(pointer, [&](llvm::StringRef mode) { return keys.setMemory(mode); });
    else if (key == "config")
      readString(pointer, [&](llvm::StringRef name) {
        keys.configuration = name.empty() ? std::nullopt : std::optional(name.str());
        return llvm::Error::success();
      });
    else if (key == "buildDir")
      readString(pointer, [&](llvm::StringRef path) {
        section.buildDir = path.empty() ? "" : resolvePath(folder_, path);
        return llvm::Error::success();
      });
    else
      return false;
    return true;
  }

  SettingsSection readSection(const Pointer& pointer) {
    SettingsSection section;
    if (!expect(pointer, Json::value_t::object, "an object"))
      return section;
    const bool isTop = pointer.empty();
    for (const auto& member : at(pointer).items()) {
      const std::string& key = member.key();
      // Editors send null for a setting that the user left alone.
      if (member.value().is_null() || (isTop && (key == "overrides" || key == "$schema")))
        continue;
      if (!isTop && key == "files" && member.value().is_array())
        readList(pointer / key, patternsInto(section.files));
      else if (!isTop && key == "files")
        readString(pointer / key, patternsInto(section.files));
      else if (!readKey(pointer / key, section))
        reportUnknownKey(pointer / key, isTop ? "overrides" : "files");
    }
    return section;
  }

  const JsonDocument& document_;
  llvm::StringRef folder_;
  FileStore& files_;
  std::vector<Diagnostic>& problems_;
};

} // namespace

void SettingsSection::applyTo(FileSettings& settings, Language language) const {
  (language == Language::Fortran ? fortranFlags : hipFlags).applyTo(settings);
  keys.applyTo(settings);
}

std::optional<Settings> readSettings(const SourceFile& file, llvm::StringRef folder, FileStore& files,
                                     std::vector<Diagnostic>& problems) {
  if (file.text().substr(file.contentBegin()).trim().empty())
    return Settings();
  const size_t problemsBefore = problems.size();
  const auto document = JsonDocument::parse(file, /*keepPlaces=*/true, problems);
  if (!document)
    return std::nullopt;
  Settings settings = SettingsReader(*document, folder, files, problems).read();
  if (problems.size() > problemsBefore)
    return std::nullopt;
  return settings;
}

} // namespace gpuls
