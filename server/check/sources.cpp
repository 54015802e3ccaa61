#include "server/check/sources.h"

#include "analysis/project/files/paths.h"
#include "server/check/console.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

namespace fs = llvm::sys::fs;

class SourceFinder {
public:
  SourceFinder(Engine& engine, const CheckOptions& options, std::vector<std::string>& failures)
      : engine_(engine), options_(options), failures_(failures) {}

  std::optional<std::vector<Source>> run() {
    engine_.project().setUserSettings({options_.settings});
    find();
    return checkSettings() ? std::optional(std::move(sources_)) : std::nullopt;
  }

private:
  Places places() { return {engine_.files(), options_.folder}; }

  void find() {
    Project& project = engine_.project();
    std::vector<std::string> folders;
    std::vector<std::string> files;
    for (const std::string& path : options_.paths)
      (fs::is_directory(path) ? folders : files).push_back(path);
    std::vector<std::string> working = folders;
    working.insert(working.begin(), options_.folder);
    project.setWorkingFolders(std::move(working));

    std::map<std::string, Language> found;
    for (const std::string& path : files)
      if (!matchesAny(options_.settings.exclude, path))
        if (const Language language = languageOfNamed(path); language != Language::None)
          found.emplace(path, language);
    FoundFiles inFolders = project.findSources(folders);
    llvm::append_range(failures_, inFolders.errors);
    for (const std::string& path : inFolders.paths)
      found.emplace(path, project.languageOf(path));
    const llvm::StringSet<> named(llvm::from_range, files);
    llvm::StringSet<> realPaths;
    for (const auto& [path, language] : found) {
      // The walk gives no file twice, but one that is named may be a link to another.
      if (!files.empty() && !realPaths.insert(realPath(path)).second)
        continue;
      project.searchProjectOf(llvm::sys::path::parent_path(path));
      sources_.push_back({engine_.files().idOf(path), language, /*isFound=*/!named.contains(path)});
    }
  }

  Language languageOfNamed(const std::string& path) {
    const std::string name = places().nameOf(engine_.files().idOf(path));
    if (const auto error = fs::access(path, fs::AccessMode::Exist)) {
      failures_.push_back("cannot check '" + name + "': " + error.message());
      return Language::None;
    }
    const Language language = engine_.languageOf(engine_.files().idOf(path));
    if (language == Language::None)
      failures_.push_back("cannot check '" + name + "': " +
                          (languageOfPath(path) == Language::None
                               ? "its extension is not one of Fortran or HIP"
                               : "nothing shows it to be HIP; name its compile command with -p, or put \"-x hip\" in "
                                 "the 'flags' setting"));
    return language;
  }

  bool checkSettings() {
    for (const Source& source : sources_)
      engine_.project().settingsOf(engine_.files().pathOf(source.file));
    Report problems;
    bool good = true;
    for (const Diagnostic& problem : engine_.project().settingsProblems()) {
      good = good && problem.severity != Severity::Error;
      if (problem.location.valid())
        problems.diagnostics.push_back(problem);
      else
        failures_.push_back(problem.message);
    }
    sortFindings(problems.diagnostics, engine_.files());
    Places named = places();
    useColourIfWanted(llvm::errs());
    writeText(problems, named, llvm::errs());
    return good;
  }

  Engine& engine_;
  const CheckOptions& options_;
  std::vector<std::string>& failures_;
  std::vector<Source> sources_;
};

} // namespace

std::optional<std::vector<Source>> findSources(Engine& engine, const CheckOptions& options,
                                               std::vector<std::string>& failures) {
  return SourceFinder(engine, options, failures).run();
}

} // namespace gpuls
