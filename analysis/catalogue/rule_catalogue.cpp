#include "analysis/catalogue/rule_catalogue.h"

#include "analysis/base/embedded_file.h"
#include "analysis/catalogue/suggestion.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace gpuls {

llvm::ArrayRef<EmbeddedFile> rulePageFiles();

namespace {

RuleFamily parseRuleFamily(llvm::StringRef markdown) {
  llvm::SmallVector<llvm::StringRef> sections;
  markdown.split(sections, "\n## `");
  const auto [title, introduction] = sections.front().split('\n');
  RuleFamily family{.title = title.ltrim("# "), .introduction = introduction.trim()};
  for (const llvm::StringRef section : llvm::drop_begin(sections)) {
    const auto [heading, body] = section.split('\n');
    family.pages.push_back({.code = heading.split('`').first, .body = body.trim()});
  }
  return family;
}

} // namespace

std::string RulePage::summary() const {
  std::string text = body.split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(text, '\n', ' ');
  const size_t stop = text.find(". ");
  return stop == std::string::npos ? text : text.substr(0, stop + 1);
}

llvm::ArrayRef<RuleFamily> ruleFamilies() {
  static const std::vector<RuleFamily> families = [] {
    std::vector<RuleFamily> parsed;
    for (const EmbeddedFile& file : rulePageFiles())
      if (RuleFamily family = parseRuleFamily(file.text); !family.pages.empty())
        parsed.emplace_back(std::move(family)).path = file.name;
    return parsed;
  }();
  return families;
}

std::vector<const RulePage*> rulePages(llvm::StringRef code) {
  std::vector<const RulePage*> pages;
  for (const RuleFamily& family : ruleFamilies())
    for (const RulePage& page : family.pages)
      if (page.code == code)
        pages.push_back(&page);
  return pages;
}

std::optional<std::string> checkRuleCode(llvm::StringRef code) {
  if (!rulePages(code).empty())
    return std::nullopt;
  std::vector<llvm::StringRef> codes;
  for (const RuleFamily& family : ruleFamilies())
    for (const RulePage& page : family.pages)
      codes.push_back(page.code);
  return unknownNameMessage("rule", code, codes);
}

} // namespace gpuls
