#include "analysis/project/files/source_walk.h"

#include "analysis/project/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <map>

namespace gpuls {
namespace {

namespace fs = llvm::sys::fs;
using PathFilter = llvm::function_ref<bool(const std::string&)>;

class Walk {
public:
  Walk(PathFilter entersFolder, PathFilter wantsFile) : entersFolder_(entersFolder), wantsFile_(wantsFile) {}

  FoundFiles run(llvm::ArrayRef<std::string> folders) && {
    for (const std::string& folder : folders)
      visit(folder, realPath(folder), fs::file_type::directory_file);
    for (; !links_.empty(); links_.pop_front())
      visit(links_.front(), realPath(links_.front()), fs::get_file_type(links_.front()));
    llvm::sort(found_.paths);
    return std::move(found_);
  }

private:
  void visit(const std::string& path, const std::string& real, fs::file_type type) {
    if (type == fs::file_type::symlink_file)
      links_.push_back(path);
    else if (type == fs::file_type::regular_file && wantsFile_(path) && seen_.insert(real).second)
      found_.paths.push_back(path);
    else if (type == fs::file_type::directory_file && !seen_.contains(real) && entersFolder_(path))
      readFolder(path, real);
  }

  void readFolder(const std::string& folder, const std::string& real) {
    seen_.insert(real);
    // Sorted, so that the same one of two links wins on every run.
    std::map<std::string, fs::file_type> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; !error && entry != end;
         entry.increment(error))
      entries.emplace(entry->path(), entry->type());
    if (error)
      found_.errors.push_back("cannot read folder '" + folder + "': " + error.message());
    for (const auto& [path, type] : entries) {
      const llvm::StringRef name = llvm::sys::path::filename(path);
      if (!name.starts_with(".") && name != "CMakeFiles" && name != "node_modules")
        visit(path, resolvePath(real, name), type);
    }
  }

  PathFilter entersFolder_;
  PathFilter wantsFile_;
  llvm::StringSet<> seen_;
  std::deque<std::string> links_;
  FoundFiles found_;
};

} // namespace

FoundFiles findFiles(llvm::ArrayRef<std::string> folders, PathFilter entersFolder, PathFilter wantsFile) {
  return Walk(entersFolder, wantsFile).run(folders);
}

} // namespace gpuls
