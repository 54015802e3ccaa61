#include "analysis/backend/kernel_compiler.h"
#include "analysis/catalogue/rule_catalogue.h"
#include "analysis/catalogue/rule_manual.h"
#include "analysis/project/files/language.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"
#include "server/engine/hip/service.h"
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <nlohmann/json.hpp>

#include <set>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;
/// Each is `LINE SEVERITY: CODE`.
using Findings = std::set<std::string>;

const fs::path repository = GPULS_SOURCE_DIR;

Findings checkWithProgram(const std::string& name, const std::string& text, Strings flags) {
  const Sandbox sandbox;
  sandbox.write(name, text);
  flags.insert(flags.end(), {"--check", "--format", "json", name});
  const Outcome outcome = sandbox.gpuls(flags);
  INFO(outcome.err);
  REQUIRE((outcome.status == 0 || outcome.status == 1));
  Findings findings;
  bool hasError = false;
  const auto report = nlohmann::json::parse(outcome.out);
  for (const auto& finding : report["diagnostics"]) {
    findings.insert(finding["line"].dump() + " " + finding.value("severity", "") + ": " + finding.value("code", ""));
    hasError |= finding["severity"] == "error";
  }
  CHECK(outcome.status == (hasError ? 1 : 0));
  return findings;
}

/// Reads HIP texts as edits of one open file, so that they share a worker and the preamble of HIP's runtime header.
class HipReader {
public:
  /// Empty for a text that has other includes, or flags that only the program reads.
  std::optional<Findings> check(llvm::StringRef text, llvm::ArrayRef<std::string> flags) {
    const bool compile = flags.empty() || flags.back() != "--no-compile";
    flags = flags.drop_back(compile ? 0 : 1);
    llvm::SmallVector<llvm::StringRef> parts;
    const llvm::Regex start("^(\xEF\xBB\xBF)?(((//[^\n]*)?\r?\n)*)(#include <hip/hip_runtime.h>\r?\n)(.*)$");
    if (!start.match(text, &parts) || text.count("#include") > 1 ||
        !(flags.empty() || (flags.size() == 2 && flags[0] == "--target")))
      return std::nullopt;
    FileSettings settings;
    for (const llvm::StringRef target : llvm::split(flags.empty() ? "gfx90a" : llvm::StringRef(flags[1]), ','))
      settings.targets.push_back(target.str());
    // A preamble includes the comments ahead of it, so those go behind.
    const FileId id = files_.idOf(folder_.path(parts[1].empty() ? "case.hip" : "windows.hip"));
    const SourceFilePtr file = files_.setOverlay(id, (parts[1] + parts[5] + parts[2] + parts[6]).str());
    const GpuFindings found = service_.check(id, settings, compile, {});
    CHECK(found.missingTools.empty());
    constexpr std::array severities{" error: ", " warning: ", " note: "};
    Findings findings;
    for (const Diagnostic& finding : found.diagnostics)
      findings.insert(std::to_string(file->lineOf(finding.location.span.begin) + 1) +
                      severities.at(static_cast<size_t>(finding.severity)) + finding.code);
    return findings;
  }

private:
  Sandbox folder_;
  FileStore files_;
  backend::KernelCompiler compiler_{{.cacheFolder = ""}};
  HipService service_{files_, &compiler_};
};

Findings check(const std::string& name, const std::string& text, const Strings& flags) {
  if (name.ends_with(".hip")) {
    static HipReader reader;
    if (std::optional<Findings> findings = reader.check(text, flags))
      return *findings;
  }
  return checkWithProgram(name, text, flags);
}

Findings withoutNotes(Findings findings) {
  std::erase_if(findings, [](llvm::StringRef finding) { return finding.contains(" note: "); });
  return findings;
}

std::vector<fs::path> filesBelow(std::initializer_list<const char*> folders) {
  std::vector<fs::path> files;
  for (const char* folder : folders)
    for (const auto& entry : fs::recursive_directory_iterator(repository / folder))
      if (entry.is_regular_file())
        files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

/// The groups of each match.
std::vector<llvm::SmallVector<llvm::StringRef>> matchAll(const llvm::Regex& pattern, llvm::StringRef text) {
  std::vector<llvm::SmallVector<llvm::StringRef>> matches;
  for (llvm::SmallVector<llvm::StringRef> groups; pattern.match(text, &groups);) {
    matches.push_back(groups);
    text = text.substr(groups[0].end() - text.begin());
  }
  return matches;
}

struct Case {
  /// Without the marks.
  std::string text;
  Strings flags;
  Findings expected;
};

Case readCase(const fs::path& path) {
  const llvm::Regex mark("[ \t]*(!!|//!) ((error|warning|flags): .*)$");
  const llvm::Regex expectation("(error|warning): [a-z0-9-]+");
  const std::string marked = readFile(path);
  Case result;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(marked).rtrim('\n'), '\n')) {
    ++number;
    for (const auto& groups : matchAll(mark, line)) {
      line = line.drop_back(groups[0].size());
      if (groups[3] == "flags")
        result.flags = splitCommand(groups[2].split(':').second);
      for (const auto& found : matchAll(expectation, groups[2]))
        result.expected.insert(std::to_string(number) + " " + found[0].str());
    }
    result.text += line.str() + "\n";
  }
  return result;
}

void checkCase(const fs::path& path) {
  const Case marked = readCase(path);
  const std::string name = "case" + path.extension().string();
  const Findings findings = check(name, marked.text, marked.flags);
  CHECK(withoutNotes(findings) == marked.expected);
  // In HIP, line ends matter only where a rule reads the text instead of Clang's tree.
  if (path.extension() != ".hip" || llvm::Regex("#if|asm|attribute").match(marked.text))
    CHECK(check(name, savedOnWindows(marked.text), marked.flags) == findings);
}

void checkCases(Language language) {
  for (const fs::path& path : filesBelow({"test/cases/core", "test/cases/fortran", "test/cases/hip"}))
    if (languageOfPath(path.string()) == language)
      DYNAMIC_SECTION(path.filename().string()) { checkCase(path); }
}

TEST_CASE("each Fortran case gets the findings that it marks, however it is saved") { checkCases(Language::Fortran); }

TEST_CASE("each HIP case gets the findings that it marks, however it is saved", "[.hip_cases]") {
  checkCases(Language::Hip);
}

struct RuleExample {
  /// Whether it must get the page's code; otherwise it gets no error or warning.
  bool wrong = false;
  /// What follows the opening fence: the language, then words such as `flags="--pedantic"` or `file=case.f`.
  llvm::StringRef info;
  llvm::StringRef text;
};

std::vector<RuleExample> findExamples(llvm::StringRef body) {
  constexpr llvm::StringLiteral fence = "```";
  std::vector<RuleExample> examples;
  while (body.contains(fence)) {
    const auto [prose, rest] = body.split(fence);
    const auto [block, after] = rest.split(fence);
    const auto [info, text] = block.split('\n');
    const llvm::StringRef label = prose.rtrim().substr(prose.rtrim().rfind('\n') + 1);
    if (label.starts_with("Wrong") || label.starts_with("Right"))
      examples.push_back({.wrong = label.starts_with("Wrong"), .info = info, .text = text});
    body = after;
  }
  return examples;
}

Findings checkExample(const RuleExample& example, bool compile) {
  Strings flags;
  std::string name = example.info.starts_with("hip") ? "case.hip" : "case.cuf";
  for (const std::string& word : splitCommand(example.info)) {
    const auto [key, value] = llvm::StringRef(word).split('=');
    if (key == "flags")
      flags = splitCommand(value);
    else if (key == "file")
      name = value;
  }
  if (!compile)
    flags.emplace_back("--no-compile");
  return check(name, example.text.str(), flags);
}

void checkPage(const RulePage& page) {
  const std::string severity = page.body.take_while(llvm::isAlpha).lower();
  CHECK((severity == "error" || severity == "warning" || severity == "note"));
  const auto hasCode = [&](const Findings& findings) {
    return llvm::any_of(findings, [&](llvm::StringRef finding) { return finding.ends_with((": " + page.code).str()); });
  };
  // Compiling is slow, so it is left to the pages whose wrong example needs it.
  bool compile = false;
  for (const RuleExample& example : findExamples(page.body)) {
    Findings findings = checkExample(example, compile);
    if (example.wrong && !hasCode(findings) && !std::exchange(compile, true))
      findings = checkExample(example, compile);
    CAPTURE(example.text.str(), findings);
    CHECK(hasCode(findings) == example.wrong);
    if (!example.wrong)
      CHECK(withoutNotes(findings).empty());
  }
}

void checkPages(Language language) {
  for (const RuleFamily& family : ruleFamilies())
    for (const RulePage& page : family.pages)
      if (page.body.contains("```hip") == (language == Language::Hip))
        DYNAMIC_SECTION(family.title.str() << ": " << page.code.str()) { checkPage(page); }
}

TEST_CASE("the Fortran examples are what their pages say") { checkPages(Language::Fortran); }

TEST_CASE("the HIP examples are what their pages say", "[.hip_pages]") { checkPages(Language::Hip); }

TEST_CASE("each rule has a page that states its severity, and each page has a rule") {
  const llvm::Regex definition(
      R"re(constexpr Rule [A-Za-z0-9]+[ ={(]+[^";]*"([a-z0-9-]+)",[^;]*Severity::([A-Za-z]+))re");
  std::set<std::string> codes;
  for (const fs::path& path : filesBelow({"analysis", "server"})) {
    const std::string text = readFile(path);
    for (const auto& groups : matchAll(definition, text)) {
      CAPTURE(path, groups[1].str(), groups[2].str());
      codes.insert(groups[1].str());
      CHECK(llvm::any_of(rulePages(groups[1]), [&](const RulePage* page) {
        return page->body.split("\n\n").first.contains_insensitive(groups[2]);
      }));
    }
  }
  for (const RuleFamily& family : ruleFamilies())
    for (const RulePage& page : family.pages) {
      CAPTURE(page.code.str());
      CHECK(codes.contains(page.code.str()));
    }
}

TEST_CASE("docs/rules.md is current") {
  const bool isCurrent = readFile(repository / "docs/rules.md") == rulesManual();
  INFO("./dev docs writes it");
  CHECK(isCurrent);
}

} // namespace
} // namespace gpuls::test
