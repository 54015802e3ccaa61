#include "analysis/backend/tool_places.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace gpuls::backend {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::sys::Process;

Paths onPath(const std::string& name) {
  Paths candidates;
  const std::string folders = Process::GetEnv("PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(folders, ':'))
    if (path::is_absolute(folder))
      candidates.push_back(folder.str() + "/" + name);
  return candidates;
}

std::string firstProgram(const Paths& candidates) {
  const auto found = llvm::find_if(candidates, [](const std::string& each) { return fs::can_execute(each); });
  return found == candidates.end() ? "" : *found;
}

std::string prefixOf(const std::string& program) {
  llvm::SmallString<128> real;
  if (program.empty() || fs::real_path(program, real))
    return "";
  return path::parent_path(path::parent_path(real)).str();
}

Paths foldersIn(const std::string& folder, llvm::StringRef prefix) {
  Paths found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (path::filename(entry->path()).starts_with(prefix))
      found.push_back(entry->path());
  llvm::sort(found, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  return found;
}

std::string programFolder() {
  static char anchor;
  return path::parent_path(fs::getMainExecutable("gpuls", &anchor)).str();
}

std::string findWorker() {
  const std::string folder = programFolder();
  const auto program = llvm::sys::findProgramByName("gpuls-worker", {folder, folder + "/../bin"});
  return program ? *program : "";
}

std::string userToolsFolder() {
  if (const std::string data = Process::GetEnv("XDG_DATA_HOME").value_or(""); path::is_absolute(data))
    return data + "/gpuls/tools";
  llvm::SmallString<128> home;
  return path::home_directory(home) && path::is_absolute(home) ? (home + "/.local/share/gpuls/tools").str() : "";
}

std::string checkoutToolsFolder(llvm::StringRef name) {
  return (path::parent_path(programFolder()) + "/tools/" + name).str();
}

std::string bundledFolder(llvm::StringRef name) {
  return (path::parent_path(programFolder()) + "/lib/gpuls/" + name).str();
}

} // namespace gpuls::backend
