// The manual page and the completion scripts, each read by its real reader.
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gpuls::test {
namespace {

using Words = std::set<std::string>;

/// The first word of each line.
Words firstWords(llvm::StringRef text) {
  Words words;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty())
      words.insert(llvm::getToken(line, " \t=").first.str());
  return words;
}

Words optionsOfHelp(const Sandbox& sandbox) {
  Words options = firstWords(sandbox.gpuls({"--help"}).out);
  std::erase_if(options, [](const std::string& word) { return !word.starts_with('-'); });
  REQUIRE(options.contains("--check"));
  return options;
}

std::string outputOf(const Sandbox& sandbox, std::vector<std::string> command) {
  command.insert(command.begin(), {"/usr/bin/env", "HOME=" + sandbox.root()});
  const Outcome outcome = sandbox.run(command);
  CHECK(outcome.err.empty());
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

/// What Tab offers for the last word of `gpuls ARGUMENTS`.
Words completions(const Sandbox& sandbox, const std::string& shell, const std::string& arguments) {
  sandbox.write("_gpuls", sandbox.gpuls({"--generate", shell}).out);
  const std::string driver = GPULS_SOURCE_DIR "/test/install/complete." + shell;
  return firstWords(outputOf(sandbox, {shell, driver, sandbox.root(), "gpuls " + arguments}));
}

TEST_CASE("the manual page has every option, and man has nothing to say against it", "[.man]") {
  const Sandbox sandbox;
  sandbox.write("gpuls.1", sandbox.gpuls({"--generate", "man"}).out);
  const Words page =
      firstWords(outputOf(sandbox, {"MANWIDTH=200", "man", "--warnings", "-l", sandbox.path("gpuls.1")}));
  for (const std::string& option : optionsOfHelp(sandbox)) {
    INFO(option);
    CHECK(page.contains(option));
  }
}

TEST_CASE("each shell completes options and their values", "[.shells]") {
  const std::string shell = GENERATE("bash", "zsh", "fish");
  INFO(shell);
  const Sandbox sandbox;
  CHECK(completions(sandbox, shell, "-") == optionsOfHelp(sandbox));
  CHECK(completions(sandbox, shell, "--check --format s") == Words{"sarif"});
  CHECK(completions(sandbox, shell, "--explain divergent-barri") == Words{"divergent-barrier"});
  CHECK(completions(sandbox, shell, "--check --target h100,gfx115") ==
        Words{"h100,gfx1150", "h100,gfx1151", "h100,gfx1152", "h100,gfx1153"});
}

TEST_CASE("each value that is offered is accepted") {
  const Sandbox sandbox;
  for (const std::string option : {"--format", "--memory", "--target", "--ignore"}) {
    const Words values = completions(sandbox, "bash", option + " ");
    REQUIRE(!values.empty());
    const bool isList = option == "--target" || option == "--ignore";
    for (const std::string& value : isList ? Words{llvm::join(values, ",")} : values) {
      sandbox.write("a.f90", "end\n");
      const Outcome outcome = sandbox.gpuls({"--check", "--no-compile", option, value});
      INFO(outcome.err);
      CHECK(outcome.status == 0);
    }
  }
}

TEST_CASE("an unknown format of usage is refused") {
  const Outcome outcome = Sandbox().gpuls({"--generate", "csh"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Catch::Contains("man, bash, zsh or fish"));
}

} // namespace
} // namespace gpuls::test
