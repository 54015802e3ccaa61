#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuls::test {
namespace {

using llvm::StringRef;

/// The count depends on the version of ptxas.
std::string withoutRegisters(StringRef text) { return llvm::Regex("sm_80 +[0-9]+").sub("sm_80", text); }

/// What follows a prompt is a command, and then its output, of which `…` stands for some lines.
void checkCommand(const Sandbox& sandbox, StringRef session) {
  const auto [command, shown] = session.split('\n');
  const Outcome outcome = sandbox.run(
      {"/bin/sh", "-c", "export PATH=\"$0:$PATH\" GPULS_CACHE_DIR=\"$PWD/.cache\"; exec 2>&1; " + command.str(),
       GPULS_BIN_DIR});
  INFO(command.str() << "\n" << outcome.out);
  const std::string output = withoutRegisters(outcome.out);
  size_t at = 0;
  for (const StringRef part : llvm::split(shown, "…")) {
    INFO("the page has:\n" << part.str());
    at = output.find(withoutRegisters(part.trim('\n')), at);
    REQUIRE(at != std::string::npos);
  }
}

TEST_CASE("the tutorial's commands print what it shows, and end with a right and fast program", "[.tutorial]") {
  const Sandbox sandbox;
  sandbox.write("transpose.cuf", readFile(GPULS_SOURCE_DIR "/docs/tutorial/transpose.cuf"));
  const std::string page = readFile(GPULS_SOURCE_DIR "/docs/tutorial.md");
  for (StringRef block : llvm::split(page, "```")) {
    if (block.consume_front("fortran\n"))
      CHECK_THAT(sandbox.read("transpose.cuf"), Catch::Contains(block.str()));
    else if (block.consume_front("console\n$ "))
      for (const StringRef session : llvm::split(block, "\n$ "))
        checkCommand(sandbox, session);
  }
  const Outcome last = sandbox.gpuls({"--check", "--warnings-as-errors", "--baseline", "kernels.json"});
  CHECK(last.status == 0);
  CHECK(last.out.empty());
}

} // namespace
} // namespace gpuls::test
