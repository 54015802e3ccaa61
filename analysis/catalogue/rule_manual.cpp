#include "analysis/catalogue/rule_manual.h"

#include "analysis/catalogue/rule_catalogue.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls {
namespace {

constexpr llvm::StringLiteral fence = "```";

struct Theme {
  llvm::StringLiteral title;
  /// How the paths of its families start. A family belongs to the theme with the longest match.
  std::array<llvm::StringRef, 3> paths;
};

/// The last takes what no other does.
constexpr Theme themes[] = {
    {"Wrong results and crashes", {"analysis/gpu/run_time", "analysis/gpu/barrier", "analysis/host/"}},
    {"Limits of the GPU, and speed", {"analysis/gpu/", "analysis/runs/", "server/check/baseline"}},
    {"CUDA Fortran and its libraries", {"analysis/fortran/rules/cuda/", "analysis/fortran/rules/libraries/"}},
    {"OpenACC and OpenMP", {"analysis/fortran/rules/directives/"}},
    {"HIP", {"analysis/hip/", "analysis/bridge/", "server/engine/hip/"}},
    {"Standard Fortran", {"analysis/fortran/"}},
    {"Builds, settings and tools", {}},
};

const Theme& themeOf(const RuleFamily& family) {
  const Theme* best = std::end(themes) - 1;
  size_t longest = 0;
  for (const Theme& theme : themes)
    for (const llvm::StringRef start : theme.paths)
      if (start.size() > longest && family.path.starts_with(start)) {
        longest = start.size();
        best = &theme;
      }
  return *best;
}

/// As GitHub makes it of a heading.
std::string anchorOf(llvm::StringRef heading) {
  std::string anchor = heading.lower();
  std::ranges::replace(anchor, ' ', '-');
  std::erase_if(anchor, [](char c) { return !llvm::isAlnum(c) && c != '-'; });
  return anchor;
}

/// Moves each example's options from its fence, where a reader would not see them, to a line above it.
std::string presentBody(llvm::StringRef body, bool markdown) {
  std::string result;
  bool inExample = false;
  for (const llvm::StringRef line : llvm::split(body, '\n')) {
    if (!line.starts_with(fence)) {
      result += (inExample && !markdown && !line.empty() ? "    " : "") + line.str() + "\n";
      continue;
    }
    inExample = !inExample;
    const llvm::StringRef flags = line.split("flags=\"").second.split('"').first;
    if (!flags.empty())
      result += "With `" + flags.str() + "`:\n\n";
    if (markdown)
      result += (line.starts_with("```hip") ? "```cpp" : line.split(' ').first.str()) + "\n";
  }
  return result;
}

std::string indexRowOf(const RulePage& page) {
  // Markdown renderers number the anchors of repeated headings.
  const auto namesakes = rulePages(page.code);
  const auto repeat = llvm::find(namesakes, &page) - namesakes.begin();
  const std::string summary = page.summary();
  return llvm::formatv("| [`{0}`](#{0}{1}) | {2} |\n", page.code, repeat ? "-" + std::to_string(repeat) : "",
                       llvm::join(llvm::split(summary, '|'), "\\|"));
}

std::string indexByTheme() {
  std::string contents;
  std::string tables;
  for (const Theme& theme : themes) {
    contents += llvm::formatv("- [{0}](#{1})\n", theme.title, anchorOf(theme.title));
    tables += llvm::formatv("\n### {0}\n\n| Rule | Means |\n| --- | --- |\n", theme.title);
    for (const RuleFamily& family : ruleFamilies()) {
      if (&themeOf(family) != &theme)
        continue;
      tables += llvm::formatv("| **[{0}](#{1})** | |\n", family.title, anchorOf(family.title));
      for (const RulePage& page : family.pages)
        tables += indexRowOf(page);
    }
  }
  return "## Index by theme\n\n" + contents + tables;
}

} // namespace

std::string explainRule(llvm::StringRef code) {
  std::vector<std::string> texts;
  for (const RuleFamily& family : ruleFamilies())
    for (const RulePage& page : family.pages)
      if (page.code == code)
        texts.push_back(llvm::formatv("{0} ({1})\n\n{2}", code, family.title, presentBody(page.body, false)));
  return llvm::join(texts, "\n");
}

std::string rulesManual() {
  std::string text = "<!-- Written by `./dev docs` from the Markdown files beside the checks. -->\n"
                     "# Rules\n\n"
                     "An error is something that your compiler rejects or that is certain to fail on the GPU.\n"
                     "A warning is very probably a bug. Anything else is a note.\n"
                     "`gpuls --explain CODE` prints one rule; [the command line](command-line.md#silencing-a-rule)\n"
                     "shows how to silence one.\n\n" +
                     indexByTheme();
  for (const RuleFamily& family : ruleFamilies()) {
    text += llvm::formatv("\n## {0}\n", family.title);
    if (!family.introduction.empty())
      text += llvm::formatv("\n{0}\n", family.introduction);
    for (const RulePage& page : family.pages)
      text += llvm::formatv("\n### `{0}`\n\n{1}", page.code, presentBody(page.body, true));
  }
  return text;
}

} // namespace gpuls
