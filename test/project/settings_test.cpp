#include "analysis/project/settings/add_define.h"
#include "analysis/project/settings/command_splitting.h"
#include "analysis/project/settings/compiler_options.h"
#include "test/project/project_fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

TEST_CASE_METHOD(ProjectFixture, "each source of settings beats the weaker ones") {
  write(".fortls", R"({"pp_defs": {"A": "fortls", "FLAG": "", "N": 4}, "include_dirs": ["f/**"], "nthreads": 2})");
  write("build/compile_commands.json", R"([{"directory": ".", "file": "../src/a.f90",
    "command": "nvfortran -DA=command -I../c -gpu=cc90 -c ../src/a.f90"}])");
  write(".gpuls.json", R"({"defines": ["A=file"], "includeDirs": ["g"], "targets": ["mi250x"]})");
  SettingsSection user;
  user.keys.macros = {{"A", "user"}};
  project.setUserSettings({user});

  const FileSettings settings = settingsOf("src/a.f90");
  CHECK(spelled(settings.macros) == Strings{"A=fortls", "FLAG=1", "N=4", "A=command", "A=file", "A=user"});
  CHECK(relative(settings.includeDirs) == Strings{"g", "c", "f"});
  CHECK(settings.targets == Strings{"gfx90a"});
  CHECK(settings.hasCompileCommand);
  CHECK(problems().empty());
}

TEST_CASE_METHOD(ProjectFixture, "an override holds for its files alone") {
  const std::string text = R"({
    // A comment.
    "flags": ["-r8"],
    "overrides": [{"files": "gpu/**/*.f90", "cuda": true, "memory": "managed", "flags": ["-i8 -r4"]}]
  })";
  write(".gpuls.json", GENERATE(false, true) ? savedOnWindows(text) : text);
  const FileSettings inside = settingsOf("gpu/a.f90");
  CHECK(inside.cuda == true);
  CHECK(inside.memory == MemoryMode::Managed);
  CHECK(inside.defaultRealKind == 4);
  CHECK(inside.defaultIntegerKind == 8);
  CHECK_FALSE(settingsOf("cpu/a.f90").cuda.has_value());
  CHECK(settingsOf("cpu/a.f90").defaultRealKind == 8);
}

TEST_CASE_METHOD(ProjectFixture, "a mistake in the settings gets its line and cause") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"{\n\"cuda\": true,\n\"targtes\": []}", "3: unknown key 'targtes'; the nearest is 'targets'"},
      {"{\n\"cuda\": \"yes\"}", "2: 'cuda' must be true or false"},
      {"{\"defines\": [\n\"A\",\n\"-DB\"]}", "3: '-DB' is not a macro name"},
      {"{\"defines\": [true]}", "1: each item of 'defines' must be a string"},
      {"{\"overrides\": [\n{\"cuda\": true}]}", "2: an override needs 'files'"},
      {"{\"ignore\": [\"invalid-setings\"]}", "1: unknown rule 'invalid-setings'; the nearest is 'invalid-settings'"},
      {"{\"cuda\": true,\n\"cuda\": false}", "2: key 'cuda' is given twice"},
      {"{\"exclude\": [\"[a\"]}", "1: bad pattern '[a'"},
      {"{\n\"cuda\": true,\n}", "3: not valid JSON"},
      {"[]", "1: the settings must be an object"},
      {std::string(1000, '['), "1: the JSON cannot be read: it is nested"},
      {"{\"buildDir\": \"nowhere\"}", "0: there is no compile_commands.json in"},
  }));
  write(".gpuls.json", savedOnWindows(text));
  settingsOf("a.f90");
  REQUIRE(problems().size() == 1);
  CHECK_THAT(problems()[0], Catch::StartsWith(expected));
}

TEST_CASE_METHOD(ProjectFixture, "the last good settings outlive a mistake, but not their file") {
  write(".gpuls.json", R"({"pedantic": true})");
  CHECK(settingsOf("a.f90").pedantic);
  write(".gpuls.json", R"({"pedantic": )");
  project.reloadSettings();
  CHECK(settingsOf("a.f90").pedantic);
  CHECK(problems().size() == 1);
  std::filesystem::remove(path(".gpuls.json"));
  project.reloadSettings();
  CHECK_FALSE(settingsOf("a.f90").pedantic);
  CHECK(problems().empty());
}

TEST_CASE("a macro is added to the settings in their own layout") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"", "{\n  \"defines\": [\"M\"]\n}\n"},
      {"{}", R"({"defines": ["M"]})"},
      {"{\r\n\t\"cuda\": true\r\n}", "{\r\n\t\"defines\": [\"M\"],\r\n\t\"cuda\": true\r\n}"},
      {R"({"defines": []})", R"({"defines": ["M"]})"},
      {R"({"overrides": [{"defines": []}], "defines": ["A"]})",
       R"({"overrides": [{"defines": []}], "defines": ["M", "A"]})"},
  }));
  const auto edit = addDefine(SourceFile(FileId(1), "", before), "M");
  REQUIRE(edit);
  CHECK(std::string(before).insert(edit->location.span.begin, edit->text) == after);
  CHECK_FALSE(addDefine(SourceFile(FileId(1), "", before + "{"), "M"));
}

FileSettings read(decltype(readFortranOptions) reader, llvm::StringRef command) {
  FileSettings settings;
  reader(splitCommand(command), "/work").applyTo(settings);
  return settings;
}

TEST_CASE("the options of Fortran compilers are understood") {
  const FileSettings nvidia = read(
      readFortranOptions, "nvfortran -cuda -gpu=cc35,cc80,mem:unified:nomanagedalloc -acc=gpu -mp -Mextend -Mfixed "
                          "-r8 -D A -D'B(x)=x y' -UC -I inc -module mods -cudalib=cublas");
  CHECK(nvidia.cuda == true);
  CHECK(nvidia.targets == Strings{"sm_35", "sm_80"});
  CHECK(nvidia.memory == MemoryMode::Unified);
  CHECK((nvidia.openAcc && nvidia.openMp));
  CHECK(nvidia.form == SourceForm::Fixed);
  CHECK(nvidia.fixedLineLength == 132U);
  CHECK(nvidia.defaultRealKind == 8);
  CHECK(spelled(nvidia.macros) == Strings{"A=1", "B(x)=x y", "-C"});
  CHECK(nvidia.includeDirs == Strings{"/work/inc", "/work/mods"});

  CHECK(read(readFortranOptions, "-Mcuda=cc90 -ta=tesla:managed").memory == MemoryMode::Managed);
  CHECK(read(readFortranOptions, "flang -x cuda").cuda == true);
  const FileSettings gnu = read(readFortranOptions, "gfortran -ffree-form -ffixed-line-length-100 -fdefault-integer-8");
  CHECK(gnu.form == SourceForm::Free);
  CHECK(gnu.fixedLineLength == 100U);
  CHECK(gnu.defaultIntegerKind == 8);
  CHECK_FALSE(gnu.cuda.has_value());
}

TEST_CASE("other vendors' spellings of forms, kinds and OpenMP are read") {
  const auto [spelling, plain] = GENERATE(table<std::string, std::string>({
      {"-extend_source", "-Mextend"},
      {"-N 132", "-Mextend"},
      {"-Nlibomp", ""},
      {"-qfixed=132", "-Mfixed -Mextend"},
      {"-FI", "-Mfixed"},
      {"-qfree=f90", "-Mfree"},
      {"-real_size 64 -integer_size 64", "-r8 -i8"},
      {"-double", "-r8"},
      {"-qsmp=omp", "-mp"},
      {"-qsmp=auto:noomp", ""},
      {"-openmp", "-mp"},
  }));
  CAPTURE(spelling);
  CHECK(read(readFortranOptions, spelling) == read(readFortranOptions, plain));
}

TEST_CASE("the last option on saving locals holds") {
  CHECK(read(readFortranOptions, "-fno-automatic").savesLocals);
  CHECK_FALSE(read(readFortranOptions, "-Msave -Mnosave").savesLocals);
}

TEST_CASE("module folders, promoted reals and the register limit are read") {
  const FileSettings settings =
      read(readFortranOptions, "-Jj -J k -module-dir m -module-suffix .m -Ii -freal-4-real-8 -gpu=cc80,maxregcount:64");
  CHECK(settings.includeDirs == Strings{"/work/i", "/work/j", "/work/k", "/work/m"});
  CHECK(settings.defaultRealKind == 8);
  CHECK(settings.promotesReal4);
  CHECK(settings.maxRegisters == 64);
}

TEST_CASE("a build's targets are kept, known or not") {
  const auto [options, targets] = GENERATE(table<std::string, Strings>({
      {"-gpu=cc90a,cuda12.6,lineinfo", {"sm_90a"}},
      {"-gpu=cc999", {"sm_999"}},
      {"-gpu=ccall-major", {"sm_75", "sm_80", "sm_90", "sm_100", "sm_110", "sm_120"}},
      {"--offload-arch=gfx1999:xnack+,gfx11-generic", {"gfx1999", "gfx11-generic"}},
      {"--offload-arch=gfx90a,gfx942 --no-offload-arch=gfx90a", {"gfx942"}},
      {"--offload-arch=gfx90a --no-offload-arch=all --offload-arch=gfx950", {"gfx950"}},
      {"--offload-arch=gfx90a:xnack+,gfx90a:xnack- --no-offload-arch=gfx90a:xnack+", {"gfx90a"}},
      {"-arch=sm_90", {"sm_90"}},
      {"-arch x86_64", {}},
      {"--gpu-architecture compute_80 -code=sm_86,compute_80", {"sm_86"}},
      {"-gencode arch=compute_80,code=compute_80 -gencode=arch=compute_86,code=sm_89", {"sm_80", "sm_89"}},
      {"--generate-code=arch=compute_100a,code=[compute_100a,sm_100a]", {"sm_100a"}},
  }));
  CAPTURE(options);
  CHECK(read(options.starts_with("-gpu") ? readFortranOptions : readHipOptions, options).targets == targets);
}

TEST_CASE("the compiler is known by its name or, behind a wrapper, by its options") {
  using enum FortranCompiler;
  const auto [command, compiler] = GENERATE(table<std::string, FortranCompiler>({
      {"-O2 -c gfortran.f90", Nvidia},
      {"ccache /usr/bin/x86_64-linux-gnu-gfortran-12 -c a.f90", Gnu},
      {"/opt/rocm/bin/amdflang", Flang},
      {"flang-new-19", Flang},
      {"ifx", Intel},
      {"xlf2008_r", Ibm},
      {"ftn -O2 -MD", Cray},
      {"ftn -O2 -cuda -gpu=cc80", Nvidia},
      {"mpif90 -ffree-line-length-none", Gnu},
      {"mpif90 -O2", Nvidia},
  }));
  CAPTURE(command);
  CHECK(read(readFortranOptions, command).compiler == compiler);
}

TEST_CASE("only allowed options reach Clang") {
  const FileSettings settings = read(
      readHipOptions, "/opt/bin/hipcc --offload-arch=gfx90a:xnack+ -std=c++17 -fgpu-rdc -Wall -Werror -isystem sys "
                      "-fplugin=x.so -Xclang -load -Xclang x.so -Wl,-x -Wp,-MD,dep -B/tools --config=x.cfg -MF a.d "
                      "-mllvm -O1 -include-pch a.pch --rocm-path=/x -o a.o -O2 -c a.cpp");
  CHECK(settings.hip);
  CHECK(settings.targets == Strings{"gfx90a"});
  CHECK(settings.clangOptions ==
        Strings{"-std=c++17", "-fgpu-rdc", "-Wall", "-isystem", "/work/sys", "-O2", "--offload-arch=gfx90a:xnack+"});
  CHECK(read(readHipOptions, "clang++ -x hip a.cpp").hip);
  CHECK_FALSE(read(readHipOptions, "hipcc -x c++ a.cpp").hip);
  CHECK_FALSE(read(readHipOptions, "g++ a.cpp").hip);
}

TEST_CASE_METHOD(ProjectFixture, "compile commands may use argument lists and response files") {
  write("out/flags.rsp", savedOnWindows("-DFROM_FILE\n@flags.rsp\n-I../inc\n"));
  write("out/compile_commands.json", R"([
    {"directory": ".", "file": "../k.cpp", "arguments": ["g++", "-DHOST"]},
    {"directory": ".", "file": "../k.cpp", "arguments": ["amdclang++", "-xhip", "@flags.rsp", "@missing"]}])");
  write(".gpuls.json", R"({"buildDir": "out"})");
  CHECK(spelled(settingsOf("k.cpp").macros) == Strings{"FROM_FILE=1"});
  CHECK(project.languageOf(path("k.cpp")) == Language::Hip);

  const FileSettings borrowed = settingsOf("k.hpp");
  CHECK(relative(borrowed.includeDirs) == Strings{"inc"});
  CHECK_FALSE((borrowed.hip || borrowed.hasCompileCommand));
}

TEST_CASE("other spellings of an option mean the same") {
  const auto [spelling, plain] = GENERATE(table<std::string, std::string>({
      {"-DA\u00A0 -D\u00A0B", "-DA -DB"},
      {"-Wp,-DA,-MD,a.d,-UB,-Iinc", "-DA -UB -Iinc"},
      {"--define-macro A --undefine-macro=B --include-directory inc --include-path=more", "-DA -UB -Iinc -Imore"},
      {"--std=c++17", "-std=c++17"},
      {"--std c++17 -stdlib=libc++", "-std=c++17"},
      {"-real-size 64 -integer-size 64", "-r8 -i8"},
      {"-s real64 -sinteger64", "-r8 -i8"},
      {"-s -DA -s default64", "-DA -r8 -i8"},
      {"-h acc,omp", "-mp -acc"},
      {"-mp -hnoomp,acc", "-acc"},
      {"-qrealsize=8 -qintsize=8", "-r8 -i8"},
      {"-WF,-DA,-UB", "-DA -UB"},
      {"-stdpar -gpu=nomanaged", ""},
      {"-gpu=nomanaged -stdpar", ""},
      {"-gpu=unified,nomanaged", "-gpu=mem:unified"},
      {"-h omp -hacc -f fixed", "-mp -acc -Mfixed"},
  }));
  CAPTURE(spelling);
  CHECK(read(readFortranOptions, spelling) == read(readFortranOptions, plain));
  CHECK(read(readHipOptions, spelling) == read(readHipOptions, plain));
}

TEST_CASE_METHOD(ProjectFixture, "compile commands are read as their generators write them") {
  write("includes.rsp", "-Iinc");
  write("compile_commands.json", R"([
{"directory": ".", "file": "a.hip", "arguments": null, "command": "cc -DS=\"\\\"a b\\\"\" -DF=\"a\\\\b\" -I\"in c\""},
{"directory": ".", "file": "b.hip", "output": "b.o", "arguments": ["nvcc", "-DS=a \"b\"", "--options-file", "includes.rsp"]},
]
)");
  CHECK(spelled(settingsOf("a.hip").macros) == Strings{"S=\"a b\"", "F=a\\b"});
  CHECK(relative(settingsOf("a.hip").includeDirs) == Strings{"in c"});
  CHECK(spelled(settingsOf("b.hip").macros) == Strings{"S=a \"b\""});
  CHECK(relative(settingsOf("b.hip").includeDirs) == Strings{"inc"});
  CHECK(problems().empty());
}

TEST_CASE_METHOD(ProjectFixture, "compile commands hold by whatever links the build took") {
  write("src/a.f90", "");
  write("src/b.f90", "");
  std::filesystem::create_symlink("project", path("../link"));
  std::filesystem::create_symlink("src/b.f90", path("b.f90"));
  write("compile_commands.json", R"([
    {"directory": "../link/src", "file": "a.f90", "command": "f95 -I../inc"},
    {"directory": ".", "file": "src/b.f90", "command": "f95 -DTARGET"},
    {"directory": ".", "file": "b.f90", "command": "f95 -DLINK"}])");
  CHECK(settingsOf("src/a.f90").includeDirs == Strings{path("inc")});
  CHECK(spelled(settingsOf("src/b.f90").macros) == Strings{"TARGET=1"});
  CHECK(spelled(settingsOf("b.f90").macros) == Strings{"LINK=1"});
}

TEST_CASE_METHOD(ProjectFixture, "each language takes its own flags") {
  write(".gpuls.json", R"({"flags": ["-gpu=cc90 -std=c++17 -DBOTH"]})");
  CHECK(settingsOf("a.cuf").targets == Strings{"sm_90"});
  CHECK(settingsOf("a.hip").targets.empty());
  CHECK(settingsOf("a.hip").clangOptions == Strings{"-std=c++17"});
  CHECK(spelled(settingsOf("a.hip").macros) == Strings{"BOTH=1"});
}

} // namespace
} // namespace gpuls::test
