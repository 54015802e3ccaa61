// Commands that run other CMake code: a file, a module, a folder or a text.

#include "analysis/project/build/cmake/commands.h"
#include "analysis/project/build/cmake/guesses.h"
#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::cmake {
namespace {

bool isStandardModule(llvm::StringRef name) {
  constexpr llvm::StringLiteral starts =
      "AddFileDependencies BundleUtilities Check CMake CPack CTest Dart Documentation ExternalData ExternalProject "
      "FeatureSummary FetchContent Find FortranCInterface GenerateExportHeader GetPrerequisites GNUInstallDirs "
      "GoogleTest InstallRequiredSystemLibraries ProcessorCount SelectLibraryConfigurations Test Use Write";
  return llvm::any_of(llvm::split(starts, ' '), [&](llvm::StringRef start) { return name.starts_with(start); });
}

/// What one of CMake's own modules defines, besides commands.
void includeStandardModule(Run& run, llvm::StringRef name, Location place) {
  if (name == "GNUInstallDirs") {
    for (const auto& [kind, folder] : {std::pair("BINDIR", "bin"),
                                       {"LIBDIR", "lib"},
                                       {"INCLUDEDIR", "include"},
                                       {"DATADIR", "share"},
                                       {"DATAROOTDIR", "share"},
                                       {"LIBEXECDIR", "libexec"},
                                       {"MANDIR", "share/man"},
                                       {"DOCDIR", "share/doc"},
                                       {"SYSCONFDIR", "etc"}}) {
      setUnlessCached(run, std::string("CMAKE_INSTALL_") + kind, Text(folder));
      setUnlessCached(run, std::string("CMAKE_INSTALL_FULL_") + kind, Text(std::string("/usr/local/") + folder));
    }
  } else if (name == "CTest") {
    run.invoke({"option", place, {Text("BUILD_TESTING", place), Text(), Text("ON")}});
  } else if (name.starts_with("Find") && !name.contains('/') && !name.starts_with("FindPackage")) {
    findPackage(run, {"find_package", place, {Text(name.drop_front(4))}});
  }
}

void include(Run& run, const Call& call) {
  llvm::StringRef name = call[0];
  // As in `${CMAKE_ROOT}/Modules/CheckTypeSize.cmake`.
  if (name.consume_front(unknown.str() + "/Modules/"))
    name.consume_back(".cmake");
  const bool isOptional = call.has("OPTIONAL");
  const bool mayBeModule = !name.starts_with("/") && !name.contains('.');
  std::string path = isKnown(name) && !name.starts_with("/") ? run.findModule(name) : "";
  if (path.empty())
    path = run.sourcePath(name);
  const bool isThere = isKnown(name) && !run.isGenerated(path) &&
                       (mayBeModule ? run.disk.isFile(path) : run.read(path).state != Script::State::Missing);
  if (call.has("RESULT_VARIABLE"))
    run.set(call.after("RESULT_VARIABLE"), isThere ? path : mayBeModule ? unknown.str() : "NOTFOUND");
  if (isThere) {
    run.include(path, run.read(path), call.place);
  } else if (mayBeModule && isStandardModule(name)) {
    includeStandardModule(run, name, call.place);
  } else if (!isOptional) {
    run.loseFlags();
    // A file of an installed package knows nothing of this project's sources.
    if (isKnown(name) && !mayBeModule && couldListOwnFiles(run, call[0]))
      run.loseSources();
  }
}

void addSubdirectory(Run& run, const Call& call) {
  const std::string source = run.sourcePath(call[0]);
  if (!isKnown(source) || run.isGenerated(source) ||
      run.read(source + "/CMakeLists.txt").state == Script::State::Missing) {
    if (couldListOwnFiles(run, call[0]))
      run.loseSources();
    return;
  }
  const bool namesBinary = call.size() > 1 && call[1] != "EXCLUDE_FROM_ALL" && call[1] != "SYSTEM";
  const std::string below = namesBinary ? call[1].str().str() : relativePath(run.directory->source, source);
  run.addDirectory(source, absolutePath(run.directory->binary, below), call.place);
}

void cmakeLanguage(Run& run, const Call& call) {
  if (call[0] == "GET_MESSAGE_LOG_LEVEL")
    return run.set(call[1], "STATUS");
  if (call[0] == "CALL" && isKnown(call[1]) && !call[1].str().equals_insensitive("cmake_language"))
    return run.invoke({call[1].str().lower(), call.place, call.from(2).vec()});
  if (call[0] == "EVAL")
    if (const Script& script = run.parse(join(call.from(2), " ").str(), call.place);
        script.state == Script::State::Read)
      return run.runBody(script.statements, call.place);
  run.loseFlags();
  run.loseSources();
}

} // namespace

void addIncludeCommands(CommandTable& table) {
  table["include"] = include;
  table["add_subdirectory"] = addSubdirectory;
  table["cmake_language"] = cmakeLanguage;
  table["include_guard"] = [](Run& run, const Call& call) {
    run.guardedFiles[run.variables.str("CMAKE_CURRENT_LIST_FILE")] = call[0] == "GLOBAL" ? "/" : run.directory->source;
  };
}

} // namespace gpuls::build::cmake
