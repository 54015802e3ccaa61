#include "analysis/fortran/ide/include_guesses.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace gpuls::fortran {

namespace fs = llvm::sys::fs;

void IncludeGuesses::listFolders() {
  std::set<std::string> withSources;
  for (const FileId file : workspace_.projectFiles())
    withSources.insert(llvm::sys::path::parent_path(workspace_.files().pathOf(file)).str());
  std::set<std::string> all = withSources;
  for (const std::string& folder : withSources) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end; !error && entry != end;
         entry.increment(error))
      if (entry->type() == fs::file_type::directory_file && !llvm::sys::path::filename(entry->path()).starts_with("."))
        all.insert(entry->path());
  }
  folders_.assign(all.begin(), all.end());
}

std::vector<IncludeGuesses::Guess> IncludeGuesses::find(llvm::StringRef name) {
  // With more, the name is that of each program's own header.
  constexpr size_t mostGuesses = 8;
  const std::scoped_lock lock(mutex_);
  if (answers_.empty())
    listFolders();
  const auto [answer, isNew] = answers_.try_emplace(name);
  if (!isNew || name.contains("..") || llvm::sys::path::is_absolute(name))
    return answer->second;
  FileStore& files = workspace_.files();
  for (const std::string& folder : folders_)
    if (const auto file = files.read(files.idOf(folder + "/" + name.str())))
      answer->second.push_back({folder, *file});
  if (answer->second.size() > mostGuesses)
    answer->second.clear();
  return answer->second;
}

} // namespace gpuls::fortran
