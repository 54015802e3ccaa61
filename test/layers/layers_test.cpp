// Every target sees the whole tree, so it is this test that keeps includes within the layers that a folder links.
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <map>

namespace gpuls::test {
namespace {

using Strings = std::vector<std::string>;
/// By path, from the top of the tree.
using Texts = std::map<std::string, std::string>;

class Layers {
public:
  /// Each line is a target, its folder, and the targets that it links.
  explicit Layers(llvm::StringRef table) {
    for (const llvm::StringRef line : llvm::split(table.trim(), '\n')) {
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(line, words);
      folders_[words[0]] = words[1];
      llvm::append_range(links_[words[1]], llvm::drop_begin(words, 2));
    }
  }

  Strings faultsIn(const Texts& texts) const {
    Strings faults;
    for (const llvm::StringRef folder : llvm::make_first_range(links_))
      if (below(folder).contains(folder))
        faults.push_back(folder.str() + " links itself");
    for (const auto& [path, text] : texts)
      for (llvm::StringRef line : llvm::split(text, '\n'))
        if (line.consume_front("#include ") && !mayInclude(llvm::sys::path::parent_path(path), line))
          faults.push_back(path + " includes " + line.str());
    return faults;
  }

private:
  llvm::SetVector<llvm::StringRef> below(llvm::StringRef folder) const {
    llvm::SetVector<llvm::StringRef> found;
    for (size_t next = 0; next <= found.size(); ++next)
      if (const auto links = links_.find(next == 0 ? folder : found[next - 1]); links != links_.end())
        for (const llvm::StringRef target : links->second)
          if (folders_.contains(target))
            found.insert(folders_.at(target));
    return found;
  }

  bool mayInclude(llvm::StringRef folder, llvm::StringRef header) const {
    if (header.starts_with("<clang/") || header.starts_with("<llvm/IR/"))
      return folder != "server" && !below("server").contains(folder);
    const llvm::StringRef home = llvm::sys::path::parent_path(header.trim('"'));
    return header.starts_with("<") || home == folder || below(folder).contains(home);
  }

  std::map<llvm::StringRef, llvm::StringRef> folders_;
  std::map<llvm::StringRef, std::vector<llvm::StringRef>> links_;
};

TEST_CASE("each folder includes only the layers that it links, and only the worker's include Clang") {
  Texts texts;
  const std::filesystem::path top = GPULS_SOURCE_DIR;
  for (const char* folder : {"analysis", "protocol", "server"})
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top / folder))
      if (const auto& path = entry.path();
          (path.extension() == ".cpp" || path.extension() == ".h") && path.parent_path().filename() != "device")
        texts[path.lexically_relative(top)] = readFile(path);
  REQUIRE(texts.contains("server/main.cpp"));
  const std::string table = readFile(GPULS_LAYERS);
  const std::vector<std::string> faults = Layers(table).faultsIn(texts);
  CAPTURE(faults);
  CHECK(faults.empty());
}

TEST_CASE("an include against the layers is found") {
  const Layers layers("base a/base\nrules a/rules base\nide a/ide base\nmain server rules\nworker w ide");
  CHECK(layers
            .faultsIn({{"server/main.cpp", "#include \"a/base/x.h\"\n#include <map>"},
                       {"a/ide/y.h", "#include \"a/ide/z.h\"\n#include <clang/AST/Decl.h>"}})
            .empty());
  for (const auto& [path, include] : Texts{{"a/base/x.h", "\"a/rules/x.h\""},
                                           {"a/ide/x.h", "\"a/rules/x.h\""},
                                           {"a/new/x.h", "\"a/base/x.h\""},
                                           {"a/rules/x.h", "<clang/AST/Decl.h>"}})
    CHECK(layers.faultsIn({{path, "#include " + include}}).size() == 1);
  CHECK(Layers("one a two\ntwo b one").faultsIn({}) == Strings{"a links itself", "b links itself"});
}

} // namespace
} // namespace gpuls::test
