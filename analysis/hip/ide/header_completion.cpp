#include "analysis/hip/ide/header_completion.h"

#include "analysis/hip/ide/cursor_listener.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace gpuls::hip {
namespace {

namespace path = llvm::sys::path;

/// For each folder; one may hold a run's output.
constexpr size_t mostEntries = 5000;

struct Folder {
  llvm::StringRef path;
  bool isSystem = false;
};

std::vector<Folder> searchedFolders(const SourceFile& file, bool isAngled, const clang::HeaderSearch& search) {
  std::vector<Folder> folders;
  if (!isAngled)
    folders.push_back({path::parent_path(file.path())});
  for (const clang::DirectoryLookup& each :
       llvm::make_range(isAngled ? search.angled_dir_begin() : search.search_dir_begin(), search.search_dir_end()))
    if (each.isNormalDir())
      folders.push_back({each.getName(), each.isSystemHeaderDirectory()});
  return folders;
}

bool isHeader(llvm::StringRef name, const Folder& folder) {
  // The C++ library's headers have no extension.
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"}, path::extension(name)) ||
         (folder.isSystem && !name.contains('.'));
}

Completions headersAt(const SourceFile& file, uint32_t offset, const clang::Preprocessor& preprocessor) {
  llvm::StringRef typed = headerNameBefore(file, offset);
  const llvm::StringRef closer = typed.starts_with("<") ? ">" : "\"";
  typed = typed.drop_front();
  const llvm::StringRef start = typed.substr(typed.rfind('/') + 1);
  const bool isClosed = file.text().slice(offset, file.text().find('\n', offset)).contains(closer);
  llvm::vfs::FileSystem& disk = preprocessor.getFileManager().getVirtualFileSystem();

  std::map<std::string, Completion> byLabel;
  for (const Folder& folder : searchedFolders(file, closer == ">", preprocessor.getHeaderSearchInfo())) {
    std::error_code error;
    llvm::vfs::directory_iterator entry = disk.dir_begin(folder.path + "/" + typed.drop_back(start.size()), error);
    for (size_t count = 0; !error && entry != llvm::vfs::directory_iterator() && count < mostEntries;
         entry.increment(error), ++count) {
      const llvm::StringRef name = path::filename(entry->path());
      if (!name.starts_with_insensitive(start) || name.starts_with(".") || entry->path() == file.path())
        continue;
      const auto status = disk.status(entry->path());
      const bool isFolder = status && status->isDirectory();
      if (!isFolder && !isHeader(name, folder))
        continue;
      const std::string label = (name + (isFolder ? "/" : isClosed ? "" : closer)).str();
      byLabel.try_emplace(label, Completion{.label = label, .kind = EntityKind::Module, .rank = folder.isSystem});
    }
  }
  const auto items = llvm::make_second_range(byLabel);
  return {{static_cast<uint32_t>(offset - start.size()), offset}, {items.begin(), items.end()}};
}

/// Clang's own list lacks `.cuh` files, and does not tell the user's headers from the system's.
class HeaderListener : public CursorListener {
public:
  HeaderListener(const SourceFile& file, uint32_t offset, std::optional<Completions>& found)
      : CursorListener(withoutNames()), file_(file), offset_(offset), found_(found) {}

  void ProcessCodeCompleteResults(clang::Sema& sema, clang::CodeCompletionContext /*context*/,
                                  clang::CodeCompletionResult* /*results*/, unsigned /*count*/) override {
    found_ = headersAt(file_, offset_, sema.getPreprocessor());
  }

private:
  const SourceFile& file_;
  uint32_t offset_;
  std::optional<Completions>& found_;
};

} // namespace

llvm::StringRef headerNameBefore(const SourceFile& file, uint32_t offset) {
  static const llvm::Regex directive("^[ \t]*#[ \t]*include[ \t]*([\"<][^\">]*)$");
  llvm::SmallVector<llvm::StringRef> parts;
  return directive.match(file.text().slice(file.lineSpan(file.lineOf(offset)).begin, offset), &parts) ? parts[1] : "";
}

Completions completeHeaderName(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus,
                               uint32_t offset) {
  std::optional<Completions> found;
  tryViews([&](View& view) {
    view.completeAt(request, focus, offset, std::make_unique<HeaderListener>(focus, offset, found));
    return found.has_value();
  });
  return found.value_or(Completions());
}

} // namespace gpuls::hip
