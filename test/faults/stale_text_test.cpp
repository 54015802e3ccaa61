// Changes on disk that come with no event for the file itself.
#include "test/server/editor.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;

const std::string user = "program p\n  use m\n  real :: x\n  print *, n\n  call k<<<1, 1>>>(x)\nend\n";

/// All are of one size, and each has its names in other places.
std::string moduleText(unsigned variant) {
  const unsigned blanks = variant % 8;
  return "module m\n" + std::string(blanks, ' ') + "integer :: n\n" + std::string(8 - blanks, ' ') +
         "real :: weight\ncontains\n" + "attributes(global) subroutine k(rate)\n" + std::string(blanks, ' ') +
         "real :: rate" + std::string(8 - blanks, ' ') + "\nend subroutine\nend module\n";
}

/// The one edit of `m.cuf`, applied to what is on disk now.
std::string edited(const Editor& editor, const Json& workspaceEdit) {
  const Json& edits = workspaceEdit.at("changes").at(editor.uriOf("s/m.cuf"));
  REQUIRE(edits.size() == 1);
  std::string text = editor.read("s/m.cuf");
  const auto offsetOf = [&](const Json& place) {
    size_t offset = 0;
    for (int line = 0; line < place["line"]; ++line)
      offset = text.find('\n', offset) + 1;
    return offset + place["character"].get<size_t>();
  };
  const size_t begin = offsetOf(edits[0]["range"]["start"]);
  return text.replace(begin, offsetOf(edits[0]["range"]["end"]) - begin, edits[0]["newText"].get<std::string>());
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

void changeOnDisk(const Editor& editor, unsigned way, const std::string& text, const std::string& fresh) {
  const fs::path folder = editor.path("s");
  const fs::path file = folder / "m.cuf";
  if (way == 0) {
    // Through whatever links there are, and with the time set back.
    const auto time = fs::last_write_time(file);
    editor.write("s/m.cuf", text);
    fs::last_write_time(file, time);
  } else if (way == 1) {
    editor.write(".new/m.cuf", text);
    fs::rename(folder, editor.path("../old" + fresh));
    fs::rename(editor.path(".new"), folder);
  } else if (way == 2) {
    editor.write("../" + fresh + "/m.cuf", text);
    fs::rename(folder, editor.path("../old" + fresh));
    fs::create_symlink(editor.path("../" + fresh), folder);
  } else {
    editor.write("../" + fresh + ".cuf", text);
    fs::remove(file);
    way == 3 ? fs::create_symlink(editor.path("../" + fresh + ".cuf"), file)
             : fs::create_hard_link(editor.path("../" + fresh + ".cuf"), file);
  }
}

TEST_CASE_METHOD(Editor, "no edit lands on text that it was not made for, however the disk changes") {
  // With so many files, the server does not look at all of them for each request.
  const int others = GENERATE(0, 1500);
  for (int other = 0; other < others; ++other)
    write("others/" + std::to_string(other) + ".f90", "");
  write("s/m.cuf", moduleText(0));
  initialize(Json::object(), {{"compile", false}});
  open("main.cuf", user);
  std::mt19937 random(1);
  for (unsigned round = 1; round < 40; ++round) {
    const std::string text = moduleText(round);
    const unsigned way = random() % 2 == 0 ? 0 : random() % 5;
    CAPTURE(others, round, way);
    changeOnDisk(*this, way, text, std::to_string(round));
    if (random() % 2 == 0) {
      const Json renamed = request(
          "textDocument/rename",
          {{"textDocument", {{"uri", uriOf("main.cuf")}}}, {"position", position(3, 11)}, {"newName", "ncell"}});
      REQUIRE(edited(*this, renamed.at("result")) == replaced(text, ":: n", ":: ncell"));
    } else {
      const Json actions = codeActions("main.cuf", range(4, 20, 20));
      REQUIRE(edited(*this, actions.at(0).at("edit")) == replaced(text, "real :: rate", "real, value :: rate"));
    }
  }
}

TEST_CASE_METHOD(Editor, "a change behind a link, or in a response file, updates the findings unasked") {
  write("../elsewhere/m.f90", "module m\n  integer :: n\nend module\n");
  write("../elsewhere/flags.txt", "-DFIRST");
  write(
      "compile_commands.json",
      Json::array({{{"directory", root()}, {"file", "a.F90"}, {"command", "nvfortran @../elsewhere/flags.txt a.F90"}}})
          .dump());
  fs::create_symlink("../elsewhere/m.f90", path("m.f90"));
  initialize();
  open("a.F90", "use m\nimplicit none\n#ifdef FIRST\nprint *, n\n#else\nprint *, k(\n#endif\nend\n");
  awaitDiagnostics("a.F90", 0);
  write("../elsewhere/m.f90", "module m\n  integer :: k\nend module\n");
  CHECK(awaitFinding("a.F90", "undeclared-name")["range"]["start"]["line"] == 3);
  write("../elsewhere/flags.txt", "-DOTHER");
  CHECK(awaitFinding("a.F90", "syntax-error")["range"]["start"]["line"] == 5);
}

TEST_CASE_METHOD(Editor, "a client without code action literals gets commands, whose edits are made when they run") {
  write("s/m.cuf", moduleText(0));
  initialize({{"textDocument", {{"codeAction", Json::object()}}}, {"workspace", {{"applyEdit", true}}}},
             {{"compile", false}});
  open("main.cuf", user);
  const Json command = codeActions("main.cuf", range(4, 20, 20)).at(0);
  CHECK(command.size() == 3);
  write("s/m.cuf", moduleText(3));
  const Json run = {{"command", command.at("command")}, {"arguments", command.at("arguments")}};
  CHECK(request("workspace/executeCommand", run).at("result").is_null());
  CHECK(edited(*this, awaitMethod("workspace/applyEdit")["params"]["edit"]) ==
        replaced(moduleText(3), "real :: rate", "real, value :: rate"));
  edit("main.cuf", 0, 0, 0, "\n");
  CHECK(request("workspace/executeCommand", run).contains("error"));
}

} // namespace
} // namespace gpuls::test
