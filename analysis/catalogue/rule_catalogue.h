#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gpuls {

struct RuleExample {
  /// Whether it must get the page's code; otherwise it gets no error or warning.
  bool wrong = false;
  /// What follows the opening fence: the language, then words such as `flags="--pedantic"` or `file=case.f`.
  llvm::StringRef info;
  llvm::StringRef text;
};

struct RulePage {
  llvm::StringRef code;
  /// Markdown, below the heading. It starts with the severity.
  llvm::StringRef body;
  std::vector<RuleExample> examples;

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

RuleFamily parseRuleFamily(llvm::StringRef markdown);

/// Those built into the program.
llvm::ArrayRef<RuleFamily> ruleFamilies();
/// A code that both languages have may have several.
std::vector<const RulePage*> rulePages(llvm::StringRef code);
/// A message that names the nearest code, if there is no such rule.
std::optional<std::string> checkRuleCode(llvm::StringRef code);

} // namespace gpuls
