#include "analysis/project/settings/fortls_file.h"

#include "analysis/project/files/paths.h"
#include "analysis/project/settings/json_document.h"

#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

using Json = JsonDocument::Json;

std::vector<std::string> strings(const Json& root, const char* key) {
  std::vector<std::string> result;
  for (const Json& item : root.value(key, Json()))
    if (item.is_string())
      result.push_back(item);
  return result;
}

/// A path of fortls is always relative to the project's top.
std::vector<PathPattern> patterns(const Json& root, const char* key, llvm::StringRef folder) {
  std::vector<PathPattern> result;
  for (const std::string& text : strings(root, key))
    if (auto pattern =
            llvm::expectedToOptional(PathPattern::create(folder, text.starts_with('/') ? text : "./" + text)))
      result.push_back(std::move(*pattern));
  return result;
}

/// The folder that a pattern such as `include/**` starts from.
std::string fixedFolder(llvm::StringRef folder, llvm::StringRef pattern) {
  const size_t wildcard = pattern.find_first_of("*?[");
  if (wildcard != llvm::StringRef::npos)
    pattern = pattern.take_front(pattern.rfind('/', wildcard) + 1);
  return resolvePath(folder, pattern);
}

void readDefinitions(const Json& root, SettingsLayer& layer) {
  const Json definitions = root.value("pp_defs", Json());
  if (!definitions.is_object()) {
    for (const std::string& name : strings(root, "pp_defs"))
      llvm::consumeError(layer.define(name));
    return;
  }
  for (const auto& member : definitions.items()) {
    const Json& value = member.value();
    // Users of fortls write "" for a plain `-DNAME`.
    const std::string text = value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
    llvm::consumeError(layer.define(text.empty() ? member.key() : member.key() + "=" + text));
  }
}

bool endsWithAny(llvm::StringRef path, llvm::ArrayRef<std::string> suffixes) {
  return llvm::any_of(suffixes, [&](llvm::StringRef suffix) { return !suffix.empty() && path.ends_with(suffix); });
}

} // namespace

bool FortlsSettings::excludesSource(llvm::StringRef path) const {
  return endsWithAny(path, excludedSuffixes) || matchesAny(excludedPaths, path) ||
         (!sourceDirs.empty() && !matchesAny(sourceDirs, path));
}

bool FortlsSettings::addsSource(llvm::StringRef path) const { return endsWithAny(path, includedSuffixes); }

std::optional<FortlsSettings> readFortlsSettings(const SourceFile& file, std::vector<Diagnostic>& problems) {
  std::vector<Diagnostic> found;
  const auto document = JsonDocument::parse(file, /*keepPlaces=*/true, found);
  if (!document) {
    Diagnostic& problem = problems.emplace_back(found.back());
    problem.severity = Severity::Note;
    problem.message = "these settings of fortls are not used: " + problem.message;
    return std::nullopt;
  }
  FortlsSettings settings{.folder = llvm::sys::path::parent_path(file.path()).str()};
  const Json& root = document->root();
  if (!root.is_object())
    return settings;
  readDefinitions(root, settings.layer);
  for (const std::string& path : strings(root, "include_dirs"))
    settings.layer.includeDirs.push_back(fixedFolder(settings.folder, path));
  for (const char* key : {"source_dirs", "ext_source_dirs"})
    for (const std::string& path : strings(root, key))
      if (std::string folder = fixedFolder(settings.folder, path); !isWithin(settings.folder, folder))
        settings.outsideDirs.push_back(std::move(folder));
  settings.excludedPaths = patterns(root, "excl_paths", settings.folder);
  settings.sourceDirs = patterns(root, "source_dirs", settings.folder);
  settings.includedSuffixes = strings(root, "incl_suffixes");
  settings.excludedSuffixes = strings(root, "excl_suffixes");
  return settings;
}

} // namespace gpuls
