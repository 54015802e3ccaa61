#include "test/server/editor.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

const std::string untidy = "program p\ndo i=1,2\nx=1\nend do\nend\n";
const std::string tidy = "program p\n  do i = 1, 2\n    x = 1\n  end do\nend\n";

TEST_CASE("--format-code writes files in place, and --diff only shows what it would do") {
  const Sandbox sandbox;
  sandbox.write("a.f90", savedOnWindows(untidy + "! caf\xE9\n"));
  fs::permissions(sandbox.path("a.f90"), fs::perms::owner_all);
  const Outcome shown = sandbox.gpuls({"--format-code", "--diff"});
  CHECK(shown.status == 1);
  CHECK_THAT(shown.out, Contains("--- a/a.f90\n") && Contains("+    x = 1\r\n"));
  CHECK(sandbox.read("a.f90") == savedOnWindows(untidy + "! caf\xE9\n"));

  CHECK(sandbox.gpuls({"--format-code"}).status == 0);
  CHECK(sandbox.read("a.f90") == savedOnWindows(tidy + "! caf\xE9\n"));
  CHECK(fs::status(sandbox.path("a.f90")).permissions() == fs::perms::owner_all);
  CHECK(sandbox.gpuls({"--format-code", "--diff"}).status == 0);
  CHECK_THAT(sandbox.gpuls({"--format-code", "--fix"}).err, Contains("--fix is for --check"));
}

TEST_CASE("a file that cannot be read is left alone, and the others are formatted") {
  const Sandbox sandbox;
  sandbox.write("a.f90", untidy);
  sandbox.write("b.f90", "x=(1\nend\n");
  const Outcome outcome = sandbox.gpuls({"--format-code"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("'b.f90' is left as it is: line 1"));
  CHECK(sandbox.read("a.f90") == tidy);
  CHECK(sandbox.read("b.f90") == "x=(1\nend\n");
}

TEST_CASE("the style comes from .gpuls.json, then .fprettify.rc, then .editorconfig") {
  const Sandbox sandbox;
  const auto secondLine = [&] {
    sandbox.write("src/a.f90", untidy);
    REQUIRE(sandbox.gpuls({"--format-code"}).status == 0);
    return llvm::StringRef(sandbox.read("src/a.f90")).split('\n').second.split('\n').first.str();
  };
  sandbox.write(
      ".editorconfig",
      savedOnWindows("root = true\n[*]\nindent_size = 7\n[*.{f90,cuf}]\nIndent_Size = 4\n[*.c]\nindent_size = 8\n"));
  CHECK(secondLine() == "    do i = 1, 2");
  sandbox.write(".fprettify.rc", "# ours\nindent=3\ncase=[2,2,2,2]\n");
  CHECK(secondLine() == "   DO i = 1, 2");
  sandbox.write(".gpuls.json", R"({"format": {"indent": 1}})");
  CHECK(secondLine() == " DO i = 1, 2");
  sandbox.write(".gpuls.json", R"({"format": {"indent": 0}})");
  CHECK_THAT(sandbox.gpuls({"--format-code"}).err, Contains("'indent' must be a whole number from 1 to 16"));
}

TEST_CASE("HIP follows .clang-format, but keeps its tokens and its protected lines") {
  const Sandbox sandbox;
  const std::string kept = "// gpuls: format off\nint   t[]={1,   2};\n// gpuls: format on\n";
  sandbox.write(".clang-format", "IndentWidth: 3\nInsertBraces: true\n");
  sandbox.write("a.hip", kept + "void f(int n){\nif(n)\nk<<<n,32>>>( n );\n}\n");
  CHECK(sandbox.gpuls({"--format-code"}).status == 0);
  CHECK(sandbox.read("a.hip") == kept + "void f(int n) {\n   if (n)\n      k<<<n, 32>>>(n);\n}\n");
}

TEST_CASE("an editor can format a document, a range, and as the user types") {
  Editor editor;
  CHECK(editor.initialize().dump().find("documentOnTypeFormattingProvider") != std::string::npos);
  editor.open("a.f90", untidy);
  const Json document = {{"uri", editor.uriOf("a.f90")}};
  const auto linesEdited = [&](const std::string& method, Json params) {
    params["textDocument"] = document;
    std::vector<int> lines;
    const Json response = editor.request("textDocument/" + method, params);
    for (const Json& edit : response.at("result"))
      lines.push_back(edit["range"]["start"]["line"]);
    return lines;
  };
  CHECK(linesEdited("formatting", Json::object()) == std::vector{1, 2, 3});
  CHECK(linesEdited("rangeFormatting", {{"range", {{"start", position(2, 0)}, {"end", position(3, 0)}}}}) ==
        std::vector{2});
  CHECK(linesEdited("onTypeFormatting", {{"position", position(2, 0)}, {"ch", "\n"}}) == std::vector{1, 2});
  editor.edit("a.f90", 2, 2, 2, "(");
  CHECK_THAT(editor.request("textDocument/formatting", {{"textDocument", document}})["error"].dump(),
             Contains("line 3"));
}

TEST_CASE("an include file is formatted only if it shows its source form") {
  Editor editor;
  editor.initialize();
  const auto formatted = [&](const std::string& name, const std::string& text) {
    editor.open(name, text);
    return editor.request("textDocument/formatting", {{"textDocument", {{"uri", editor.uriOf(name)}}}});
  };
  CHECK_THAT(formatted("either.inc", "      integer n\n")["error"].dump(), Contains("fixed or free form"));
  CHECK(formatted("free.inc", "  integer n\n").at("result").size() == 1);
}

} // namespace
} // namespace gpuls::test
