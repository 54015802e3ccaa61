#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gpuls {

struct RulePage {
  llvm::StringRef code;
  /// Markdown, below the heading. It starts with the severity.
  llvm::StringRef body;

  /// The first sentence after the severity, on one line.
  std::string summary() const;
};

/// One Markdown file that lies beside the checks it describes.
struct RuleFamily {
  llvm::StringRef title;
  llvm::StringRef introduction;
  std::vector<RulePage> pages;
  /// From the top of the source tree.
  llvm::StringRef path;
};

/// Those built into the program.
llvm::ArrayRef<RuleFamily> ruleFamilies();
/// A code that both languages have may have several.
std::vector<const RulePage*> rulePages(llvm::StringRef code);
/// A message that names the nearest code, if there is no such rule.
std::optional<std::string> checkRuleCode(llvm::StringRef code);

} // namespace gpuls
