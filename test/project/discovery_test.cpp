#include "test/project/project_fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("patterns match as in .gitignore") {
  const auto [pattern, path, expected] = GENERATE(table<const char*, const char*, bool>({
      {"old", "/p/src/old/a.f90", true},
      {"old/", "/p/older/a.f90", false},
      {"*.f", "/p/src/a.f", true},
      {"./a.f", "/p/src/a.f", false},
      {"src/*.f", "/p/src/sub/a.f", false},
      {"src/**/*.f", "/p/src/a.f", true},
      {"src/**/*.{f,f90}", "/p/src/x/y/a.f90", true},
      {"../lib", "/lib/a.f", true},
      {"p", "/p/a.f", false},
      {"*.f", "/q/a.f", false},
  }));
  CAPTURE(pattern, path);
  CHECK(llvm::cantFail(PathPattern::create("/p", pattern)).matches(path) == expected);
}

TEST_CASE_METHOD(ProjectFixture, "sources are found by extension, and C++ by what it includes") {
  for (const char* name : {"a.CUF", "b.f77", "c.hip", "notes.txt", "plain.cpp", ".git/x.f90", "build/CMakeFiles/id.F"})
    write(name, "");
  write("d.cpp", "  #  include \"hip/hip_runtime.h\"\n");
  write("d.h", "#include <hip/hip_runtime.h>\n");
  write("commented.cu", "// #include <hip/hip_runtime.h>\n");
  CHECK(sources() == Strings{"a.CUF", "b.f77", "c.hip", "d.cpp"});
  CHECK(project.languageOf(path("d.h")) == Language::Hip);
}

TEST_CASE_METHOD(ProjectFixture, "links are followed, and give no file twice") {
  write("src/a.f90", "");
  write("../outside/b.f90", "");
  fs::create_directory_symlink("..", path("src/loop"));
  fs::create_directory_symlink("src", path("alias"));
  fs::create_directory_symlink("../outside", path("lib"));
  fs::create_symlink("src/a.f90", path("a.f90"));
  fs::create_symlink("self.f90", path("self.f90"));
  CHECK(sources() == Strings{"lib/b.f90", "src/a.f90"});
}

TEST_CASE_METHOD(ProjectFixture, "the settings decide which files belong") {
  for (const char* name : {"src/a.f90", "src/b.inc", "src/c_tmp.f90", "src/old/d.f90", "src/gen/e.f90", "doc/f.f90"})
    write(name, "");
  write(".gpuls.json", R"({"exclude": ["gen"]})");
  write(".fortls", R"({"source_dirs": ["src/**"], "excl_paths": ["src/old"], "incl_suffixes": [".inc"],
                       "excl_suffixes": ["_tmp.f90"]})");
  CHECK(sources() == Strings{"src/a.f90", "src/b.inc"});
}

TEST_CASE_METHOD(ProjectFixture, "modules are looked for in the whole project of a file") {
  write("app/main.f90", "");
  write("lib/m.f90", "");
  Strings expected{"app/main.f90", "lib/m.f90"};
  const std::string top = GENERATE("a repository", "the working folder", "the file's own folder");
  INFO(top);
  if (top == "a repository")
    write(".git/HEAD", "");
  else if (top == "the working folder")
    project.setWorkingFolders({root()});
  else
    expected.pop_back();
  CHECK(project.searchProjectOf(path("app")));
  CHECK_FALSE(project.searchProjectOf(path("app")));
  CHECK(relative(project.findModuleSources()) == expected);
}

TEST_CASE("UTF-16 and binary content are told from text") {
  using namespace std::string_literals;
  CHECK_THAT(whyNotText("\xFF\xFE"
                        "e\0n\0d\0"s)
                 .value(),
             Catch::Contains("UTF-16"));
  CHECK_THAT(whyNotText("e\0n\0d\0"s).value(), Catch::Contains("UTF-16"));
  CHECK_THAT(whyNotText("\x7F"
                        "ELF\2\0\0"s)
                 .value(),
             Catch::Contains("binary"));
  CHECK_FALSE(whyNotText("! caf\xE9\nend"));
  CHECK_FALSE(whyNotText(""));
}

} // namespace
} // namespace gpuls::test
