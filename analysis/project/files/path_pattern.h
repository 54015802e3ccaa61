#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/GlobPattern.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpuls {

/// A glob as in `.gitignore`. `*` stays within one name and `**` crosses folders; a pattern with no `/` before its
/// end matches at any depth; a folder stands for all that it holds.
class PathPattern {
public:
  /// `folder` is absolute, and what the pattern is relative to.
  static llvm::Expected<PathPattern> create(llvm::StringRef folder, llvm::StringRef pattern);

  bool matches(llvm::StringRef path) const;

private:
  std::string folder_;
  /// GlobPattern refers to its text.
  std::shared_ptr<const std::string> text_;
  /// One for each name in the path; empty for `**`.
  std::vector<std::optional<llvm::GlobPattern>> parts_;
};

bool matchesAny(llvm::ArrayRef<PathPattern> patterns, llvm::StringRef path);

} // namespace gpuls
