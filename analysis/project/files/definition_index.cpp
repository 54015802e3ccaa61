#include "analysis/project/files/definition_index.h"

#include "analysis/project/files/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace gpuls {

void DefinitionIndex::remove(llvm::StringRef name, FileId file) {
  llvm::erase_if(definitions_[name], [&](const Definition& definition) { return definition.file == file; });
}

std::optional<DefinitionIndex::Choice>
DefinitionIndex::nearest(llvm::StringRef name, llvm::StringRef fromPath, bool fromGpuCode,
                         llvm::function_ref<bool(FileId)> isBuiltWithUser) const {
  const auto found = definitions_.find(name);
  if (found == definitions_.end() || found->second.empty())
    return std::nullopt;
  const auto& all = found->second;
  if (all.size() == 1)
    return Choice{all.front(), false, false};
  auto likely = all;
  if (isBuiltWithUser)
    llvm::erase_if(likely, [&](const Definition& definition) { return !isBuiltWithUser(definition.file); });
  if (likely.empty())
    likely = all;
  const auto remoteness = [&](const Definition& definition) {
    return std::tuple(definition.besideMainProgram, stepsBetween(fromPath, definition.path),
                      fromGpuCode && !definition.forGpu);
  };
  const Definition& best = *llvm::min_element(likely, [&](const Definition& left, const Definition& right) {
    return std::tuple(remoteness(left), left.path, left.ordinal) <
           std::tuple(remoteness(right), right.path, right.ordinal);
  });
  const auto hasRival = [&](llvm::ArrayRef<Definition> among) {
    return llvm::count_if(among, [&](const Definition& other) { return remoteness(other) <= remoteness(best); }) > 1;
  };
  const bool sameFolder = llvm::sys::path::parent_path(best.path) == llvm::sys::path::parent_path(fromPath);
  return Choice{best, hasRival(likely) || (!sameFolder && likely.size() > 1), hasRival(all)};
}

} // namespace gpuls
