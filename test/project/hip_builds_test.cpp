#include "test/project/project_fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

struct BuiltProject : ProjectFixture {
  BuiltProject() {
    write(".git/HEAD", "");
    write("src/k.hip", "");
    write("src/main.cpp", "int main() {}");
  }

  Strings macrosOf(const std::string& name) { return spelled(settingsOf(name).macros); }
};

TEST_CASE_METHOD(BuiltProject, "a Makefile gives HIP sources their flags, and says which C++ is HIP") {
  write("src/tool.cpp", "");
  write("Makefile", "HIPFLAGS = -O0 -Wall -Wno-shadow -std=c++17 -fgpu-rdc -DTILE=16 -Iinclude -include made.h "
                    "--offload-arch=gfx942\n"
                    "all: src/k.o src/main.o tool\n"
                    "%.o: %.hip\n\t$(ROCM_PATH)/bin/hipcc $(HIPFLAGS) -c $< -o $@\n"
                    "%.o: %.cpp\n\thipcc $(HIPFLAGS) -c $< -o $@\n"
                    "tool: src/tool.cpp\n\tg++ -DTOOL $< -o $@\n");
  const FileSettings settings = settingsOf("src/k.hip");
  CHECK(spelled(settings.macros) == Strings{"TILE=16"});
  CHECK(relative(settings.includeDirs) == Strings{"include"});
  CHECK(settings.targets == Strings{"gfx942"});
  CHECK(settings.clangOptions == Strings{"-Wno-shadow", "-std=c++17", "-fgpu-rdc"});
  CHECK(macrosOf("src/tool.cpp") == Strings{"TOOL=1"});
  CHECK(sources() == Strings{"src/k.hip", "src/main.cpp"});
}

TEST_CASE_METHOD(BuiltProject, "the choice that builds for HIP is made, and a command for CUDA is never taken") {
  const std::string rules = "app: src/main.cpp\n\t$(CXX) $(FLAGS) $< -o $@\n";
  write("Makefile",
        "ifeq ($(GPU),hip)\nCXX = hipcc\nFLAGS = -DON_AMD\nelse\nCXX = nvcc\nFLAGS = -DON_NVIDIA\nendif\n" + rules);
  CHECK(macrosOf("src/main.cpp") == Strings{"ON_AMD=1"});

  write("Makefile", "# Not for HIP.\nCXX = nvcc\nFLAGS = -DON_NVIDIA\n" + rules);
  CHECK(project.hipBuildsRestOn(path("Makefile")));
  CHECK(!project.hipBuildsRestOn(path("src/main.cpp")));
  project.reloadSettings();
  CHECK(macrosOf("src/main.cpp").empty());
}

TEST_CASE_METHOD(BuiltProject, "CMake's HIP language gives flags and targets") {
  const auto buildFor = [&](const std::string& targets) {
    write("CMakeLists.txt", "project(p CXX)\noption(WITH_HIP \"\" OFF)\nif(WITH_HIP)\nset(CMAKE_HIP_ARCHITECTURES " +
                                targets +
                                ")\nenable_language(HIP)\nadd_executable(app src/k.hip src/main.cpp)\n"
                                "set_source_files_properties(src/main.cpp PROPERTIES LANGUAGE HIP)\n"
                                "target_compile_definitions(app PRIVATE TILE=8)\nendif()\n");
  };
  SECTION("a few targets") {
    buildFor("gfx942 gfx1100");
    CHECK(macrosOf("src/k.hip") == Strings{"TILE=8"});
    CHECK(settingsOf("src/main.cpp").targets == Strings{"gfx942", "gfx1100"});
    CHECK(project.languageOf(path("src/main.cpp")) == Language::Hip);
  }
  SECTION("many") {
    buildFor("gfx906 gfx908 gfx90a gfx942");
    CHECK(settingsOf("src/k.hip").targets == Strings{"gfx90a"});
  }
  SECTION("the user's settings are stronger") {
    buildFor("gfx942");
    write(".gpuls.json", R"({"targets": ["gfx1100"], "defines": ["TILE=4"]})");
    CHECK(settingsOf("src/k.hip").targets == Strings{"gfx1100"});
    CHECK(macrosOf("src/k.hip").back() == "TILE=4");
  }
  SECTION("a compile command stands in for the build") {
    buildFor("gfx942");
    write("compile_commands.json",
          R"([{"directory": ")" + root() + R"(", "file": "src/k.hip", "command": "hipcc -DLISTED src/k.hip"}])");
    CHECK(macrosOf("src/k.hip") == Strings{"LISTED=1"});
  }
}

TEST_CASE_METHOD(BuiltProject, "FindHIP's commands give the marked sources to hipcc") {
  write("src/gpu.cpp", "");
  write("CMakeLists.txt", "project(p CXX)\nset(CMAKE_CXX_STANDARD 11)\nfind_package(HIP REQUIRED)\n"
                          "set(HIP_HIPCC_FLAGS \"-DA --offload-arch=gfx942\")\n"
                          "set_source_files_properties(src/gpu.cpp PROPERTIES HIP_SOURCE_PROPERTY_FORMAT 1)\n"
                          "hip_add_executable(app src/main.cpp src/gpu.cpp HIPCC_OPTIONS -DB NVCC_OPTIONS -DC)\n"
                          "target_compile_definitions(app PRIVATE ALL)\n");
  CHECK(macrosOf("src/gpu.cpp") == Strings{"ALL=1", "A=1", "B=1"});
  CHECK(settingsOf("src/gpu.cpp").targets == Strings{"gfx942"});
  CHECK(settingsOf("src/gpu.cpp").clangOptions.back() == "-std=gnu++17");
  CHECK(macrosOf("src/main.cpp") == Strings{"ALL=1"});
  CHECK(settingsOf("src/main.cpp").clangOptions.empty());
  CHECK(sources() == Strings{"src/gpu.cpp", "src/k.hip"});
}

TEST_CASE_METHOD(BuiltProject, "a source is HIP if its header takes HIP wherever the compiler is not CUDA's") {
  write("src/either.h",
        "#if defined(__NVCC__)\n#include <cuda_runtime.h>\n#else\n#include <hip/hip_runtime.h>\n#endif\n");
  write("src/maybe.h", "#ifdef CPU\n#else\n#include <hip/hip_runtime.h>\n#endif\n");
  write("src/either.cpp", "#include \"either.h\"\n");
  write("src/maybe.cpp", "#include \"maybe.h\"\n");
  CHECK(sources() == Strings{"src/either.cpp", "src/k.hip"});
}

} // namespace
} // namespace gpuls::test
