#include "analysis/project/files/path_pattern.h"

#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls {

llvm::Expected<PathPattern> PathPattern::create(llvm::StringRef folder, llvm::StringRef pattern) {
  constexpr size_t maxBraceAlternatives = 256;
  if (pattern.empty())
    return llvm::createStringError("a pattern cannot be empty");
  PathPattern result;
  result.folder_ = pattern.starts_with("/") ? "/" : folder;
  result.text_ = std::make_shared<const std::string>(pattern);
  if (!pattern.rtrim('/').contains('/'))
    result.parts_.emplace_back();
  for (const llvm::StringRef part : llvm::split(*result.text_, '/')) {
    if (part == "..") {
      result.folder_ = resolvePath(result.folder_, part);
    } else if (part == "**") {
      result.parts_.emplace_back();
    } else if (!part.empty() && part != ".") {
      auto glob = llvm::GlobPattern::create(part, maxBraceAlternatives);
      if (!glob)
        return llvm::createStringError("bad pattern '" + pattern + "': " + llvm::toString(glob.takeError()));
      result.parts_.emplace_back(std::move(*glob));
    }
  }
  return result;
}

bool PathPattern::matches(llvm::StringRef path) const {
  if (!isWithin(folder_, path))
    return false;
  llvm::SmallVector<llvm::StringRef, 16> names;
  pathBelow(folder_, path).split(names, '/', -1, /*KeepEmpty=*/false);
  // Whether the parts so far can match the first so many names.
  llvm::SmallVector<bool, 17> reached(names.size() + 1, false);
  reached[0] = true;
  for (const auto& part : parts_) {
    if (!part) {
      std::fill(llvm::find(reached, true), reached.end(), true);
      continue;
    }
    for (size_t count = names.size(); count > 0; --count)
      reached[count] = reached[count - 1] && part->match(names[count - 1]);
    reached[0] = false;
  }
  return llvm::is_contained(reached, true);
}

bool matchesAny(llvm::ArrayRef<PathPattern> patterns, llvm::StringRef path) {
  return llvm::any_of(patterns, [&](const PathPattern& pattern) { return pattern.matches(path); });
}

} // namespace gpuls
