#include "server/check/edited_text.h"
#include "server/engine/file_writing.h"
#include "server/engine/fix_selection.h"
#include "server/engine/ignore_comments.h"
#include "server/engine/text_position.h"
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>

#include <random>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;

constexpr FileId file{1};

TEST_CASE("columns count bytes, UTF-16 units or characters") {
  const auto text = std::make_shared<const SourceFile>(file, "",
                                                       "\xEF\xBB\xBF"
                                                       "a\r\né😀\xE9x\n");
  const uint32_t offset = text->text().find('x');
  const auto [unit, column] = GENERATE(
      table<ColumnUnit, uint32_t>({{ColumnUnit::Byte, 7}, {ColumnUnit::Utf16, 4}, {ColumnUnit::Character, 3}}));
  Positions positions(unit);
  CHECK(positions.positionOf(text, offset).column == column);
  CHECK(positions.offsetOf(text, {1, column}) == offset);
  CHECK(positions.positionOf(text, 3).column == 0);
  CHECK(positions.offsetOf(text, {0, 99}) == 4);
  CHECK(positions.offsetOf(text, {99, 0}) == text->text().size());
}

TEST_CASE("every place on a huge line is converted, in each version of its file") {
  constexpr uint32_t count = 200'000;
  Positions positions(ColumnUnit::Utf16);
  for (const std::string piece : {"é😀x", "😀😀x"}) {
    std::string line;
    while (line.size() < count * piece.size())
      line += piece;
    const auto text = std::make_shared<const SourceFile>(file, "", "\n" + line + "\n");
    uint32_t right = 0;
    for (uint32_t index = count + 1; index-- > 0;) {
      const uint32_t offset = 1 + index * piece.size();
      const uint32_t column = index * countColumns(piece, ColumnUnit::Utf16);
      right += positions.positionOf(text, offset).column == column && positions.offsetOf(text, {1, column}) == offset;
    }
    CHECK(right == count + 1);
  }
}

/// The finding is at `HERE`. Its statement runs from `[` to `]`, if there are such.
bool isSilenced(const std::string& text, Language language) {
  const auto at = [&](const char* part) { return static_cast<uint32_t>(text.find(part)); };
  Diagnostic finding({"my-rule", Severity::Error}, {file, {at("HERE"), at("HERE") + 4}}, "");
  if (text.find('[') != std::string::npos)
    finding.statement = {at("["), at("]")};
  return IgnoreComments(std::make_shared<SourceFile>(file, "", text), language).silences(finding);
}

TEST_CASE("an ignore comment covers its statement, or the next") {
  const auto [text, silenced] = GENERATE(table<std::string, bool>({
      {"HERE ! gpuls: ignore my-rule", true},
      {"HERE ! it's fine; GPULS: IGNORE other, MY-RULE because", true},
      {"! gpuls: ignore my-rule\r\n\r\n! why\r\nHERE", true},
      {"C gpuls: ignore my-rule\nC why\n      HERE", true},
      {"[call f(a, & ! gpuls: ignore my-rule\n HERE)]", true},
      {"! gpuls: ignore my-rule\n[call f(a, &\n HERE)]", true},
      {"! gpuls: ignore my-rule\n!$cuf kernel do HERE", true},
      {"[x = 2 &\n* HERE] ! gpuls: ignore my-rule", true},
      {"x = 2 &\n* y ! gpuls: ignore my-rule\nHERE", false},
      {"HERE ! gpuls: ignore my-rule-2", false},
      {"x = 1 ! gpuls: ignore my-rule\nHERE", false},
      {"! gpuls: ignore my-rule\nc = 1\nHERE", false},
      {"print *, '! gpuls: ignore my-rule', HERE", false},
  }));
  CAPTURE(text);
  CHECK(isSilenced(text, Language::Fortran) == silenced);
}

TEST_CASE("ignore comments work in HIP") {
  CHECK(isSilenced("HERE(1'000); // gpuls: ignore my-rule", Language::Hip));
  CHECK(isSilenced("/* gpuls: ignore my-rule */\nHERE;", Language::Hip));
  CHECK(isSilenced("// gpuls: ignore my-rule\r\nk<<<1, 1>>>(a,\r\n  HERE);", Language::Hip));
  CHECK(isSilenced("k<<<1, 1>>>(HERE,\n  b); // gpuls: ignore my-rule", Language::Hip));
  CHECK(isSilenced("if (a) // gpuls: ignore my-rule\n  HERE();", Language::Hip));
  CHECK_FALSE(isSilenced("// gpuls: ignore my-rule\nvoid f() {\n  HERE;", Language::Hip));
  CHECK_FALSE(isSilenced("HERE;\n// gpuls: ignore my-rule\nf(a,\n  b);", Language::Hip));
  CHECK_FALSE(isSilenced(R"(HERE("\"// gpuls: ignore my-rule");)", Language::Hip));
}

TEST_CASE("a fix is taken whole or not at all") {
  const auto edit = [](uint32_t begin, uint32_t end) { return TextEdit{{file, {begin, end}}, "x"}; };
  FixSelection selection;
  CHECK(selection.add({.edits = {edit(10, 20)}}));
  CHECK_FALSE(selection.add({.edits = {edit(0, 1), edit(15, 16)}}));
  CHECK_FALSE(selection.add({.edits = {edit(20, 20)}}));
  CHECK(selection.add({.edits = {edit(0, 1)}}));
  CHECK(selection.edits().size() == 2);
}

TEST_CASE("the patch of any rounds of edits gives the edited text") {
  std::mt19937 random(GENERATE(range(0U, 40U)));
  const auto someText = [&](size_t size) {
    std::string text;
    while (text.size() < size)
      text += "ab\n"[random() % 3];
    return text;
  };
  std::string expected = someText(120);
  EditedText text(expected);
  for (int round = 0; round < 3; ++round) {
    std::vector<TextEdit> edits;
    for (uint32_t at = random() % 40; at + 6 <= expected.size(); at += 6 + random() % 80)
      edits.push_back({{file, {at, at + static_cast<uint32_t>(random() % 7)}}, someText(random() % 5)});
    text.apply(edits);
    for (const TextEdit& edit : llvm::reverse(edits))
      expected.replace(edit.location.span.begin, edit.location.span.size(), edit.text);
  }
  REQUIRE(text.current() == expected);
  const Sandbox sandbox;
  sandbox.write("f", text.original());
  CHECK(sandbox.run({"git", "apply"}, "--- a/f\n+++ b/f\n" + text.hunks()).err.find("error") == std::string::npos);
  CHECK(sandbox.read("f") == expected);
}

TEST_CASE_METHOD(Sandbox, "a file is replaced through its link, and keeps its mode") {
  write("100%/real", "old");
  fs::permissions(path("100%/real"), fs::perms(0750));
  fs::create_symlink("100%/real", path("link"));
  CHECK(llvm::toString(replaceFile(path("link"), "other", "new")) == "it was changed in the meantime");
  CHECK(llvm::toString(replaceFile(path("link"), "old", "new")).empty());
  CHECK(read("100%/real") == "new");
  CHECK(fs::is_symlink(path("link")));
  CHECK(fs::status(path("link")).permissions() == fs::perms(0750));
  CHECK(std::distance(fs::directory_iterator(path("100%")), {}) == 1);

  fs::permissions(path("link"), fs::perms(0444));
  CHECK(llvm::toString(replaceFile(path("link"), "new", "newer")) == "it is read-only");
}

} // namespace
} // namespace gpuls::test
