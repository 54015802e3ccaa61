#include "analysis/hip/ide/unincluded_names.h"

#include "analysis/base/text_search.h"
#include "analysis/hip/ide/header_names.h"
#include "analysis/hip/ide/text_structure.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Tooling/Inclusions/StandardLibrary.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace gpuls::hip {
namespace {

using namespace clang;
using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr size_t mostNames = 50;
constexpr size_t mostEntries = 500;

struct Library {
  /// What each of its names begins with.
  StringRef prefix;
  StringRef header;
  /// The header that holds the declarations, if that is another.
  StringRef declarations;
};

constexpr Library libraries[] = {
    {"hiprtc", "hip/hiprtc.h"},
    {"hipblas", "hipblas/hipblas.h"},
    {"hipfft", "hipfft/hipfft.h"},
    {"hiprand", "hiprand/hiprand.h"},
    {"hipsparse", "hipsparse/hipsparse.h"},
    {"rocblas", "rocblas/rocblas.h", "rocblas/internal/rocblas-functions.h"},
    {"rocfft", "rocfft/rocfft.h"},
    {"hip", "hip/hip_runtime.h", "hip/hip_runtime_api.h"},
    {"__", "hip/hip_fp16.h", "hip/amd_detail/amd_hip_fp16.h"},
    {"__", "hip/hip_bf16.h", "hip/amd_detail/amd_hip_bf16.h"},
    {"hip", "hip/hip_complex.h", "hip/amd_detail/amd_hip_complex.h"},
    {"make_hip", "hip/hip_complex.h", "hip/amd_detail/amd_hip_complex.h"},
    {"hipExt", "hip/hip_ext.h"},
    {"cooperative_groups", "hip/hip_cooperative_groups.h", "hip/amd_detail/amd_hip_cooperative_groups.h"}};

bool isOnlyAnnounced(const NamedDecl* declaration) {
  const auto* pattern = dyn_cast<ClassTemplateDecl>(declaration);
  const auto* record = pattern ? pattern->getTemplatedDecl() : dyn_cast<CXXRecordDecl>(declaration);
  return record && !record->hasDefinition();
}

class Search {
public:
  Search(const NameStart& start, const SourceFile& file, Sema& sema)
      : start_(start), file_(file), sema_(sema), search_(sema.getPreprocessor().getHeaderSearchInfo()),
        disk_(sema.getSourceManager().getFileManager().getVirtualFileSystem()) {}

  std::vector<Completion> run() && {
    if (start_.scope.empty()) {
      addOwnHeaders();
      addLibraries();
    }
    if (!start_.isInDeviceCode)
      addStandardLibrary();
    const auto items = llvm::make_second_range(found_);
    return {items.begin(), items.end()};
  }

private:
  void addOwnHeaders() {
    addHeadersIn(path::parent_path(file_.path()));
    for (const DirectoryLookup& folder : search_.search_dir_range())
      if (folder.isNormalDir() && !folder.isSystemHeaderDirectory())
        addHeadersIn(folder.getName());
  }

  void addHeadersIn(StringRef folder) {
    std::error_code error;
    llvm::vfs::directory_iterator entry = disk_.dir_begin(folder, error);
    for (size_t count = 0; !error && entry != llvm::vfs::directory_iterator() && count < mostEntries;
         entry.increment(error), ++count)
      if (llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh"}, path::extension(entry->path())) &&
          entry->path() != file_.path())
        addNamesIn(entry->path(), "", "\"" + path::filename(entry->path()).str() + "\"");
  }

  void addLibraries() {
    for (const auto& [prefix, header, declarations] : libraries) {
      if (!prefix.starts_with_insensitive(start_.letters) && !start_.letters.starts_with_insensitive(prefix))
        continue;
      for (const DirectoryLookup& folder : search_.search_dir_range())
        if (disk_.exists(folder.getName() + "/" + header)) {
          addNamesIn(folder.getName() + "/" + (declarations.empty() ? header : declarations), prefix,
                     "<" + header.str() + ">");
          break;
        }
    }
  }

  void addNamesIn(const llvm::Twine& headerPath, StringRef prefix, const std::string& header) {
    const OptionalFileEntryRef entry = sema_.getSourceManager().getFileManager().getOptionalFileRef(headerPath.str());
    if (!entry || isIncluded(*entry))
      return;
    const auto text = disk_.getBufferForFile(headerPath);
    if (!text || !containsInAnyCase((*text)->getBuffer(), start_.letters))
      return;
    for (const HeaderName& each : namesDeclaredIn((*text)->getBuffer()))
      if (each.name.starts_with(prefix) && (!start_.isInDeviceCode || !each.isHostFunction))
        add(each.name, each.kind, header);
  }

  bool isIncluded(FileEntryRef header) const {
    // This has the preamble tell what it knows of the file.
    search_.getExistingFileInfo(header);
    return sema_.getPreprocessor().alreadyIncluded(header);
  }

  void addStandardLibrary() {
    static const std::vector<tooling::stdlib::Symbol> symbols = tooling::stdlib::Symbol::all();
    for (const tooling::stdlib::Symbol& symbol : symbols)
      if (symbol.scope() == start_.scope && symbol.name().starts_with_insensitive(start_.letters))
        if (const std::optional<tooling::stdlib::Header> header = symbol.header())
          add(symbol.name(), EntityKind::Function, header->name().str());
  }

  bool isDeclared(StringRef name) const {
    IdentifierInfo* identifier = sema_.getPreprocessor().getIdentifierInfo(name);
    LookupResult lookup(sema_, identifier, SourceLocation(), Sema::LookupOrdinaryName);
    lookup.suppressDiagnostics();
    if (start_.scope.empty())
      sema_.LookupName(lookup, sema_.getCurScope());
    else if (sema_.getStdNamespace())
      sema_.LookupQualifiedName(lookup, sema_.getStdNamespace());
    return identifier->hasMacroDefinition() || !llvm::all_of(lookup, isOnlyAnnounced);
  }

  void add(StringRef name, EntityKind kind, const std::string& header) {
    if (found_.size() >= mostNames || !name.starts_with_insensitive(start_.letters) || found_.contains(name.str()) ||
        isDeclared(name))
      return;
    if (!insertion_)
      insertion_ = placeForInclude(file_);
    const llvm::StringRef lineEnd = file_.lineEnd();
    // The directive may stand in a branch that this pass skips, or after the cursor.
    if (!file_.text().contains("include " + header))
      found_[name.str()] = {
          .label = name.str(),
          .kind = kind,
          .detail = "adds #include " + header,
          .furtherEdits = {{{file_.id(), {*insertion_, *insertion_}}, "#include " + header + lineEnd.str()}}};
  }

  NameStart start_;
  const SourceFile& file_;
  Sema& sema_;
  HeaderSearch& search_;
  llvm::vfs::FileSystem& disk_;
  std::map<std::string, Completion> found_;
  std::optional<uint32_t> insertion_;
};

} // namespace

std::vector<Completion> unincludedNames(const NameStart& start, const SourceFile& file, Sema& sema) {
  return start.scope.empty() || start.scope == "std::" ? Search(start, file, sema).run() : std::vector<Completion>();
}

} // namespace gpuls::hip
