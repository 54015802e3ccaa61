#include "analysis/project/files/hip_includes.h"

#include "analysis/project/files/paths.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
namespace {

constexpr size_t maxHeaders = 32;

struct Include {
  llvm::StringRef name;
  /// It lies in an `#if` other than the file's guard, or the `#else` of a test for CUDA.
  bool isConditional = false;
};

std::vector<Include> includesOf(const SourceFile& file) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(file.text().substr(file.contentBegin()), lines, "\r\n");
  std::vector<llvm::StringRef> directives;
  for (llvm::StringRef line : lines)
    if (line = line.trim(); line.consume_front("#") && !line.ltrim().starts_with("pragma"))
      directives.push_back(line.ltrim());
  const bool hasGuard = directives.size() > 2 && directives[0].starts_with("ifndef") &&
                        directives[1].starts_with("define") && directives.back().starts_with("endif");
  std::vector<Include> includes;
  static const llvm::Regex forCuda(
      "^if(def)?[ \t]*(defined)?[ \t(]*__(NVCC|CUDACC|HIP_PLATFORM_NVIDIA)__[ \t)]*(/[/*].*)?$");
  enum class Branch : uint8_t { Certain, ForCuda, Doubtful };
  std::vector<Branch> open;
  for (const llvm::StringRef directive : llvm::drop_begin(directives, hasGuard ? 1 : 0))
    if (directive.starts_with("if"))
      open.push_back(forCuda.match(directive) ? Branch::ForCuda : Branch::Doubtful);
    else if (directive.starts_with("el") && !open.empty())
      open.back() =
          open.back() == Branch::ForCuda && directive.starts_with("else") ? Branch::Certain : Branch::Doubtful;
    else if (directive.starts_with("endif") && !open.empty())
      open.pop_back();
    else if (const size_t quote = directive.find_first_of("\"<");
             directive.starts_with("include") && quote != llvm::StringRef::npos)
      includes.push_back({directive.slice(quote + 1, directive.find_first_of("\">", quote + 1)),
                          llvm::any_of(open, [](Branch each) { return each != Branch::Certain; })});
  return includes;
}

} // namespace

bool includesHipRuntime(const SourceFile& file) {
  static constexpr llvm::StringLiteral header = "hip/hip_runtime";
  return file.text().contains(header) &&
         llvm::any_of(includesOf(file), [](const Include& include) { return include.name.contains(header); });
}

bool mayInclude(const SourceFile& file, llvm::StringRef header) {
  return file.text().contains(llvm::sys::path::filename(header)) &&
         llvm::any_of(includesOf(file), [&](const Include& include) {
           llvm::StringRef name = include.name;
           while (name.starts_with("./") || name.starts_with("../"))
             name = name.split('/').second;
           return header.ends_with(("/" + name).str());
         });
}

bool alwaysReachesHipRuntime(const SourceFilePtr& file, llvm::ArrayRef<std::string> includeDirs, FileStore& files) {
  llvm::SetVector<FileId> reached;
  reached.insert(file->id());
  for (size_t next = 0; next < std::min(reached.size(), maxHeaders); ++next) {
    const auto text = files.read(reached[next]);
    if (!text)
      continue;
    std::vector<std::string> folders{llvm::sys::path::parent_path((*text)->path()).str()};
    llvm::append_range(folders, includeDirs);
    for (const auto [name, isConditional] : includesOf(**text)) {
      if (isConditional)
        continue;
      if (name == "hip/hip_runtime.h")
        return true;
      const auto folder = llvm::find_if(
          folders, [&](const std::string& each) { return llvm::sys::fs::is_regular_file(resolvePath(each, name)); });
      if (folder != folders.end())
        reached.insert(files.idOf(resolvePath(*folder, name)));
    }
  }
  return false;
}

} // namespace gpuls
