#include "test/server/editor.h"
#include "test/server/samples.h"
#include "test/support/checked_project.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Saving = std::function<std::string(const std::string&)>;

Saving replacing(const char* from, const std::string& to) {
  return [=](const std::string& text) { return llvm::join(llvm::split(text, from), to); };
}

const std::map<std::string, Saving> waysToSave = {
    {"windows", savedOnWindows},
    {"carriage-returns", replacing("\n", "\r")},
    {"latin-1", replacing("remark", "caf\xE9 \xB5m")},
    {"upper-case", [](const std::string& text) { return llvm::StringRef(text).upper(); }},
    {"tabs", replacing(" ", "\t")},
    {"trailing-blanks", replacing("\n", " \t \n")},
    {"no-final-newline", [](const std::string& text) { return llvm::StringRef(text).rtrim().str(); }},
    {"long-lines", replacing("remark", std::string(1U << 20U, 'r'))},
    {"wide-indent", replacing("\n    ", "\n" + std::string(10'000, ' '))},
    {"page-breaks", replacing("contains", "\fcontains")},
    {"control-z", [](const std::string& text) { return text + "\x1A"; }},
};

TEST_CASE_METHOD(CheckedProject, "however Fortran is saved, its findings are the same and a fix keeps the rest") {
  const std::string mended =
      "! remark\nmodule m\n  implicit none\ncontains\n  attributes(global) subroutine k(a) ! remark\n"
      "    real, device :: &\n    & a(*)\n    a(threadIdx%x) = 1 ! remark\n"
      "  end subroutine k\nend module m\n";
  const std::string broken = replaced(mended, "end module m", "end module n");
  for (const auto& [name, save] : waysToSave) {
    CAPTURE(name);
    write("a.cuf", save(broken));
    CHECK(summary() == Strings{"a.cuf:10 mismatched-end"});
    CHECK(check({"--fix"}).status == 0);
    CHECK((read("a.cuf") == save(mended)));
  }
}

TEST_CASE_METHOD(CheckedProject, "however HIP is saved, its findings are the same and a fix keeps the rest") {
  const auto save = [](std::string text) {
    for (const char* way : {"latin-1", "tabs", "trailing-blanks", "no-final-newline", "windows"})
      text = waysToSave.at(way)(text);
    return text;
  };
  const std::string mended = "// remark\n#include <hip/hip_runtime.h>\n#line 90 \"other.hip\"\n"
                             "hipError_t wait() { /* remark */ return hipDeviceSynchronize(); }\n";
  write("a.hip", save(replaced(mended, "hipDevice", "cudaDevice")));
  CHECK(summary() == Strings{"a.hip:4 cuda-api-name"});
  CHECK(check({"--unsafe-fixes"}).status == 0);
  CHECK(read("a.hip") == save(mended));
}

TEST_CASE_METHOD(Editor, "Latin-1 bytes that an editor passes on cost nothing") {
  initialize();
  const Json document = {{"uri", uriOf("a.f90")}, {"text", "! caf@\n" + misnamedEnd}};
  const Json message = {{"method", "textDocument/didOpen"}, {"params", {{"textDocument", document}}}};
  sendBytes(protocol::encodeFrame(replaced(message.dump(), "caf@", "caf\xE9")));
  CHECK(awaitDiagnostics("a.f90", 1)[0]["range"]["start"]["line"] == 2);
}

const std::string oddFolder = "a b/100%20 #1 é 'q' $(x) [*]/";

TEST_CASE_METHOD(CheckedProject, "odd characters in paths change nothing") {
  write(oddFolder + ".gpuls.json", R"({"includeDirs": ["in c%"], "exclude": ["attic"]})");
  write(oddFolder + "attic/old.f90", misnamedEnd);
  write(oddFolder + "in c%/é #.h", "");
  write(oddFolder + "-%#é .F90", "#include \"é #.h\"\n" + misnamedEnd);
  write(oddFolder + "k.cuf", kernelModule);
  CHECK(summary() == Strings{oddFolder + "-%#é .F90:3 mismatched-end"});
  const Outcome fixed = gpuls({"--check", "--fix", "--format", "json", "--target", "gfx90a"});
  CHECK(fixed.status == 0);
  CHECK(Json::parse(fixed.out)["kernels"][0]["status"] == "compiled");
}

TEST_CASE_METHOD(Editor, "odd characters in paths survive the way to an editor") {
  write(oddFolder + "k #%.cuf", replaced(kernelModule, ", value", ""));
  initialize(takesRelatedInformation());
  open(oddFolder + "m é.cuf", launchingProgram);
  const Json finding = awaitDiagnostics(oddFolder + "m é.cuf", 1)[0];
  CHECK(finding["relatedInformation"][0]["location"]["uri"] == uriOf(oddFolder + "k #%.cuf"));
}

TEST_CASE_METHOD(CheckedProject, "links give no file twice, and their loops end") {
  write("src/a.f90", misnamedEnd);
  fs::create_symlink("src/a.f90", path("twin.f90"));
  fs::create_symlink("..", path("src/up"));
  fs::create_symlink("loop.f90", path("loop.f90"));
  fs::create_symlink("nowhere", path("dangling.f90"));
  CHECK(summary() == Strings{"src/a.f90:2 mismatched-end"});
  CHECK_THAT(check({"loop.f90"}).err, Contains("cannot check 'loop.f90': Too many levels of symbolic links"));
  CHECK(check({"--fix", "twin.f90", "src/a.f90"}).status == 0);
  CHECK(fs::is_symlink(path("twin.f90")));
}

TEST_CASE_METHOD(CheckedProject, "--fix writes nothing outside the project, and keeps hard links one file") {
  write("../library/outside.f90", misnamedEnd);
  write("../folder/inside.f90", misnamedEnd);
  write("a.f90", misnamedEnd);
  fs::create_symlink("../library/outside.f90", path("link.f90"));
  fs::create_symlink("../folder", path("linked"));
  fs::create_hard_link(path("a.f90"), path("b.f90"));
  check({"--fix"});
  CHECK(summary() == Strings{"link.f90:2 mismatched-end", "linked/inside.f90:2 mismatched-end"});
  CHECK(read("../library/outside.f90") == misnamedEnd);
  CHECK(fs::equivalent(path("a.f90"), path("b.f90")));
  CHECK(std::distance(fs::directory_iterator(root()), fs::directory_iterator()) == 4);
}

TEST_CASE_METHOD(Editor, "a file that is opened through a link is the project's own") {
  write("src/kernels.cuf", kernelModule);
  write("main.cuf", launchingProgram);
  fs::create_symlink("project", path("../root"));
  fs::create_symlink("src", path("folder"));
  fs::create_symlink("src/kernels.cuf", path("file.cuf"));
  const std::string link = GENERATE("../root/src/kernels.cuf", "folder/kernels.cuf", "file.cuf");
  initialize(takesRelatedInformation(), {{"compile", false}});
  open("main.cuf", launchingProgram);
  awaitDiagnostics("main.cuf", 0);
  open(link, replaced(kernelModule, ", value", ""));
  CHECK(awaitDiagnostics("main.cuf", 1)[0]["relatedInformation"][0]["location"]["uri"] == uriOf(link));
  const Json cursor = {{"textDocument", {{"uri", uriOf(link)}}}, {"position", position(3, 33)}, {"newName", "set"}};
  const Json changes = request("textDocument/rename", cursor)["result"]["changes"];
  CHECK(changes.size() == 2);
  CHECK((changes.contains(uriOf(link)) && changes.contains(uriOf("main.cuf"))));

  // A second buffer of the same file keeps its own text.
  open("src/kernels.cuf", kernelModule + misnamedEnd);
  awaitFinding("src/kernels.cuf", "mismatched-end");
  edit(link, 5, 11, 11, ", value");
  awaitDiagnostics(link, 0);
  awaitDiagnostics("main.cuf", 0);
}

TEST_CASE_METHOD(Editor, "closing a file clears the findings under the link that it was opened by") {
  write("a.f90", misnamedEnd);
  fs::create_symlink("a.f90", path("link.f90"));
  initialize();
  open("link.f90", misnamedEnd);
  awaitDiagnostics("link.f90", 1);
  notify("textDocument/didClose", {{"textDocument", {{"uri", uriOf("link.f90")}}}});
  CHECK(awaitMethod("textDocument/publishDiagnostics")["params"] ==
        Json{{"uri", uriOf("link.f90")}, {"diagnostics", Json::array()}});
}

TEST_CASE_METHOD(Editor, "a source that is linked into another folder includes what lies there") {
  write("common/solver.F90", "#include \"case.h\"\nend\n");
  write("case/case.h", "");
  fs::create_symlink("../common/solver.F90", path("case/solver.F90"));
  initialize();
  open("case/solver.F90", read("common/solver.F90"));
  const Json links = request("textDocument/documentLink", {{"textDocument", {{"uri", uriOf("case/solver.F90")}}}});
  CHECK(links["result"][0]["target"] == uriOf("case/case.h"));
}

TEST_CASE_METHOD(CheckedProject, "'..' after a link leads where it does for a compiler") {
  write("../scratch/generated/config.h", "");
  write("../scratch/sizes.h", "");
  write("../scratch/library/b.F90", "#include \"../sizes.h\"\nend\n");
  write(
      "../scratch/build/compile_commands.json",
      Json::array({{{"directory", path("build")}, {"file", path("a.F90")}, {"command", "f95 -I../generated"}}}).dump());
  write("a.F90", "#include \"config.h\"\nend\n");
  fs::create_symlink("../scratch/build", path("build"));
  fs::create_symlink("../scratch/library", path("library"));
  CHECK(check().err == "Checked 2 files: no findings.\n");
}

TEST_CASE_METHOD(CheckedProject, "what is not text gets one message that names the cause") {
  using namespace std::string_literals;
  const auto [bytes, cause] = GENERATE(table<std::string, std::string>({{"\xFE\xFF\0e\0n\0d"s, "UTF-16"},
                                                                        {"e\0n\0d\0"s, "UTF-16"},
                                                                        {"\177ELF\2\1\1\0\0"s, "binary"},
                                                                        {std::string(9000, '\n') + '\0', "binary"}}));
  write("a.f90", bytes);
  const Json found = findings();
  REQUIRE(found.size() == 1);
  CHECK_THAT(found[0].value("message", ""), Contains(cause));
  write("a.f90", "end\n");
  write(".gpuls.json", bytes.substr(bytes.size() - std::min<size_t>(bytes.size(), 8)));
  CHECK(check().status == 2);
}

TEST_CASE_METHOD(CheckedProject, "settings may be saved on Windows") {
  write("a.F90", needsMacro);
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{".gpuls.json", "{\n\t\"defines\": [\"READY\"] // caf\xE9\n}"},
       {".fortls", "{\n\"pp_defs\": {\"READY\": \"\"}\n}\n"},
       {"compile_commands.json", R"([{"directory": ".", "file": "a.F90", "command": "f95 @options"}])"}}));
  write("options", savedOnWindows("-DREADY\n"));
  write(name, savedOnWindows(text));
  CHECK(summary().empty());
}

TEST_CASE_METHOD(CheckedProject, "a piece that is included through a link is not checked as a whole file") {
  write("m.F90", "module m\ntype t\nend type\ncontains\n#include \"solver.f90\"\nend module\n");
  write("fast.f90", "subroutine solve(a)\nimplicit none\ntype(t) :: a\nend subroutine\n");
  REQUIRE(shell("ln -s fast.f90 solver.f90").status == 0);
  CHECK(summary().empty());
}

} // namespace
} // namespace gpuls::test
