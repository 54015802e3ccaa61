#include "test/server/samples.h"
#include "test/support/checked_project.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::Contains;

struct Check : CheckedProject {
  void writeBadLaunch() const {
    write("lib/kernels.cuf", replaced(kernelModule, ", value", ""));
    write("app/main.cuf", launchingProgram);
  }
};

TEST_CASE_METHOD(Check, "what cannot be done as asked gets status 2 and a message that names it") {
  write("a.f90", "end\n");
  write("notes.txt", "");
  const auto [arguments, message] = GENERATE(table<Strings, std::string>({
      {{"--check", "--pedantc"}, "'--pedantic'"},
      {{"--check", "missing.f90"}, "cannot check 'missing.f90': No such file"},
      {{"--check", "notes.txt"}, "cannot check 'notes.txt': its extension"},
      {{"--check", "--target", "sm_80,abacus"}, "abacus"},
      {{"--check", "--format", "xml"}, "unknown format 'xml'"},
      {{"--check", "--memory", "shared"}, "unknown memory mode 'shared'"},
      {{"--check", "--ignore", "syntax-eror"}, "the nearest is 'syntax-error'"},
      {{"--check", "-j0"}, "-j takes a number"},
      {{"--check", "-p", "."}, "there is no compile_commands.json"},
      {{"--check", "--diff", "--format", "json"}, "--diff prints a patch"},
      {{"--explain", "syntax-eror"}, "the nearest is 'syntax-error'"},
      {{"a.f90"}, "add --check"},
      {{"--fix"}, "--fix needs --check"},
  }));
  const Outcome outcome = gpuls(arguments);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, Contains(message));
}

TEST_CASE_METHOD(Check, "help, the version and a rule's page are printed") {
  CHECK_THAT(gpuls({"--help"}).out, Contains("--unsafe-fixes") && !Contains("--help-hidden"));
  CHECK_THAT(gpuls({"--version"}).out, Catch::StartsWith("gpuls "));
  CHECK_THAT(gpuls({"--explain", "kernel-scalar-needs-value"}).out, Contains("Wrong") && Contains("Right"));
}

TEST_CASE_METHOD(Check, "a mistake in the settings stops the check") {
  write("a.f90", "end\n");
  write(".gpuls.json", "{\n  \"define\": []\n}");
  const Outcome outcome = check();
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains(".gpuls.json:2:3: error: unknown key 'define'; the nearest is 'defines'"));
}

TEST_CASE_METHOD(Check, "text shows the line, a caret and the fix, with modules from the rest of the project") {
  writeBadLaunch();
  const Outcome outcome = check({"app/main.cuf"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Catch::StartsWith("app/main.cuf:6:42: error: "));
  CHECK_THAT(outcome.out, Contains("[kernel-scalar-needs-value]\n"
                                   "     6 |   print *, 'é😀'; call fill<<<1, 32>>>(a, n)\n"
                                   "       |                                           ^\n"));
  CHECK_THAT(outcome.out, Contains("in lib/kernels.cuf:\n       +     integer, value :: n\n"));
  CHECK_THAT(outcome.err, Catch::StartsWith("Checked 1 file: 1 error."));
}

TEST_CASE_METHOD(Check, "JSON counts characters, and carries the fix") {
  writeBadLaunch();
  const Json report = json();
  CHECK(report["files"] == 2);
  REQUIRE(report["diagnostics"].size() == 1);
  const Json& finding = report["diagnostics"][0];
  CHECK(finding["file"] == "app/main.cuf");
  CHECK(finding["column"] == 42);
  CHECK(finding["endColumn"] == 43);
  CHECK(finding["fixes"][0]["edits"][0]["file"] == "lib/kernels.cuf");
}

TEST_CASE_METHOD(Check, "names and source text stay text in each format") {
  write("a, 100%.F90", "#error 50% \x1B[2J [a](b) caf\xE9\nend\n");
  CHECK_THAT(check().out, !Contains("\x1B") && !Contains("\xE9"));
  CHECK_THAT(check({"--format", "github"}).out,
             Catch::StartsWith("::notice file=a%2C 100%25.F90,line=1,") && Contains("50%25") && !Contains("\x1B"));
  const Json run = Json::parse(check({"--format", "sarif"}).out)["runs"][0];
  const Json& result = run["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%2C%20100%25.F90");
  CHECK_THAT(result["message"]["text"].get<std::string>(), Contains("\\[a\\](b)"));
  const Json& rule = run["tool"]["driver"]["rules"][result["ruleIndex"].get<size_t>()];
  CHECK(rule["id"] == result["ruleId"]);
  CHECK_THAT(rule.at("fullDescription")["text"].get<std::string>(),
             Catch::StartsWith(rule.at("shortDescription")["text"].get<std::string>()));
}

TEST_CASE_METHOD(Check, "options and comments silence what they name") {
  write("src/a.F90", needsMacro);
  CHECK(check().status == 1);
  CHECK(check({"-DREADY"}).status == 0);
  CHECK(check({"-D", "READY=1", "-UREADY"}).status == 1);
  CHECK(check({"--ignore", "preprocessor-error"}).status == 0);
  CHECK(json({"--exclude", "src/*"})["files"] == 0);
  write("src/a.F90", replaced(needsMacro, "#if 1", "! gpuls: ignore preprocessor-error\n#if 1"));
  CHECK(check().status == 0);
}

TEST_CASE_METHOD(Check, "warnings can count as errors") {
  write("a.cuf", replaced(kernelModule, "n) a(threadIdx%x) = 1.0", "1) call syncthreads()\n    a(threadIdx%x) = 1.0"));
  CHECK(json()["diagnostics"][0]["severity"] == "warning");
  CHECK(check().status == 0);
  CHECK(check({"--warnings-as-errors"}).status == 1);
}

TEST_CASE_METHOD(Check, "a finding in an included file is given once, and the order never depends on -j") {
  write("inc/shared.h", "#error shared\n");
  for (int index = 0; index < 20; ++index)
    write("f" + std::to_string(index) + ".F90", "#include \"shared.h\"\n" + needsMacro);
  CHECK(json({"-Iinc"})["diagnostics"].size() == 21);
  CHECK(check({"-Iinc", "-j1"}).out == check({"-Iinc", "-j", "8"}).out);
}

TEST_CASE_METHOD(Check, "a file that is not text gets one message") {
  write(GENERATE("a.f90", "a.hip"), std::string("\xFF\xFE"
                                                "e\0n\0d\0",
                                                8));
  const Json findings = json()["diagnostics"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["code"] == "not-text");
}

TEST_CASE_METHOD(Check, "--fix changes no other byte, and --diff none at all") {
  const std::string before = savedOnWindows("! caf\xE9\n" + misnamedEnd + "! no line end");
  const std::string after = replaced(before, "second", "first");
  write("a b.f90", before);
  const Outcome patch = check({"--diff"});
  CHECK(patch.status == 1);
  REQUIRE(read("a b.f90") == before);
  SECTION("by the patch") { CHECK(run({"git", "apply"}, patch.out).status == 0); }
  SECTION("by --fix") { CHECK(check({"--fix"}).status == 0); }
  CHECK(read("a b.f90") == after);
}

TEST_CASE_METHOD(Check, "a fix that may change behaviour needs --unsafe-fixes") {
  write("a.cuf", kernelModule + replaced(launchingProgram, ", device", ""));
  CHECK(check({"--fix"}).status == 1);
  CHECK(check({"--unsafe-fixes"}).status == 0);
  CHECK(read("a.cuf") == kernelModule + launchingProgram);
}

TEST_CASE_METHOD(Check, "a macro that hides the HIP code can be written to the settings") {
  write("src/a.hip", hipBehindMacro);
  CHECK(json()["diagnostics"].size() == 1);
  CHECK(json({"--unsafe-fixes"})["diagnostics"].empty());
  CHECK(Json::parse(read(".gpuls.json"))["defines"] == Json::array({"USE_HIP"}));
}

TEST_CASE_METHOD(Check, "the kernels of both languages are listed with their figures") {
  write("a.cuf", kernelModule);
  write("b.hip", "#include <hip/hip_runtime.h>\n__global__ void clear(float* a) { a[threadIdx.x] = 0; }\n");
  const Outcome outcome = gpuls({"--check", "--kernels", "--target", "gfx90a"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Catch::Matches(R"([^]*\nfill:4 +gfx90a +[1-9][^]*\nclear:2 +gfx90a +[1-9][^]*)"));
}

TEST_CASE_METHOD(Check, "missing tools are one note, or a failure if the target was asked for") {
  write("a.hip", "__global__ void a() {}\n");
  write("b.hip", "__global__ void b() {}\n");
  // Alone in a folder, gpuls finds no worker.
  std::filesystem::copy_file(GPULS_BIN_DIR "/gpuls", path("gpuls"));
  const Outcome byDefault = run({"./gpuls", "--check", "--format", "json"});
  CHECK(byDefault.status == 0);
  const Json findings = Json::parse(byDefault.out)["diagnostics"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["code"] == "missing-tool");
  CHECK(run({"./gpuls", "--check", "--target", "gfx90a"}).status == 2);
}

TEST_CASE("the doctor lists the options that HIP files take from their build") {
  const Sandbox sandbox;
  sandbox.write("a.hip", "");
  sandbox.write("b.hip", "");
  sandbox.write("include/sizes.h", "");
  sandbox.write("Makefile", "app: a.hip b.hip\n\thipcc -DTILE=16 -Iinclude a.hip b.hip -o app\n");
  CHECK_THAT(sandbox.gpuls({"--doctor"}).out, Catch::Contains("a.hip and 1 more: -DTILE=16 -Iinclude"));
}

} // namespace
} // namespace gpuls::test
