#include "analysis/backend/host_headers.h"
#include "analysis/backend/rocm_install.h"
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/Config/llvm-config.h>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

Outcome doctor(const Sandbox& sandbox, std::vector<std::string> environment) {
  environment.insert(environment.begin(), "/usr/bin/env");
  environment.insert(environment.end(),
                     {"XDG_DATA_HOME=" + sandbox.path("my data"), GPULS_BIN_DIR "/gpuls", "--doctor"});
  return sandbox.run(environment);
}

TEST_CASE("an installed tree checks, verifies and formats after it is moved") {
  const Sandbox sandbox;
  const std::string buildFolder = GPULS_BIN_DIR "/..";
  for (const char* component : {"programs", "data"})
    REQUIRE(
        sandbox
            .run({GPULS_CMAKE, "--install", buildFolder, "--prefix", sandbox.path("first"), "--component", component})
            .status == 0);
  fs::rename(sandbox.path("first"), sandbox.path("moved here"));
  fs::create_symlink(sandbox.path("moved here/bin/gpuls"), sandbox.path("link"));

  const Outcome outcome =
      sandbox.run({"/usr/bin/env", "GPULS_CACHE_DIR=", sandbox.path("link"), "--check", "--kernels", "--target",
                   "gfx90a", sandbox.path("moved here/share/doc/gpuls/examples/heat.cuf")});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("[kernel-scalar-needs-value]") && Contains("100% at 256 threads"));
  CHECK_THAT(sandbox
                 .run({"/usr/bin/env", "GPULS_CACHE_DIR=", sandbox.path("link"), "--check", "--target", "gfx90a",
                       sandbox.path("moved here/share/doc/gpuls/examples/race.cuf")})
                 .out,
             Contains("[data-race]"));
  sandbox.write("own/a.f90", "x=1\nend\n");
  sandbox.write("own/a.hip", "int  x=1;\n");
  CHECK(sandbox.run({sandbox.path("link"), "--format-code", "own"}).status == 0);
  CHECK(sandbox.read("own/a.f90") + sandbox.read("own/a.hip") == "x = 1\nend\nint x = 1;\n");
  for (const char* file :
       {"man/man1/gpuls.1", "zsh/site-functions/_gpuls", "gpuls/neovim/lsp/gpuls.lua", "doc/gpuls/LICENSE"})
    CHECK(!sandbox.read(std::string("moved here/share/") + file).empty());
}

TEST_CASE("the programs load no library from the working directory") {
  const Sandbox sandbox;
  sandbox.write("libstdc++.so.6", "not a library");
  CHECK(sandbox.gpuls({"--version"}).status == 0);
  CHECK_THAT(sandbox.run({GPULS_BIN_DIR "/gpuls-worker"}).err, Contains("is started by gpuls"));
}

TEST_CASE("the doctor gives one command for all that is missing") {
  const Sandbox sandbox;
  const std::vector<std::string> hidden = {"GPULS_FLANG=/no/flang", "GPULS_PTXAS=/no/ptxas"};
  const std::string rest = " -y -p \"" + sandbox.path("my data/gpuls/tools") +
                           "\" --override-channels -c conda-forge flang=22 cuda-nvcc-tools=12.9\n";
  const std::string report = doctor(sandbox, hidden).out;
  CHECK_THAT(report, Catch::EndsWith("micromamba create" + rest));
  CHECK(llvm::StringRef(report).count("because flang was not found") == 1);
  CHECK(llvm::StringRef(report).count("because ptxas was not found") == 1);
  sandbox.write("my data/gpuls/tools/conda-meta/history", "");
  CHECK_THAT(doctor(sandbox, hidden).out, Catch::EndsWith("micromamba install" + rest));
}

TEST_CASE("the doctor gives its verdict for the chosen GPUs, and marks what is optional") {
  const Sandbox sandbox;
  sandbox.write("src/a.f90", "end\n");
  const std::string program = GPULS_BIN_DIR "/gpuls";
  const auto reportFor = [&](const std::string& targets) {
    return sandbox.run({"/usr/bin/env", "GPULS_PTXAS=/no/ptxas", program, "--doctor", "--target", targets, "src"}).out;
  };
  const auto hasLine = [](const std::string& pattern) { return Catch::Matches("[^]*\n" + pattern + "\n[^]*"); };
  CHECK_THAT(reportFor("gfx803"), Catch::StartsWith("Everything works") && hasLine("  HIP kernels on gfx803 +yes") &&
                                      hasLine("ptxas +not found; needed only for kernels on NVIDIA GPUs") &&
                                      hasLine("project folder +/.*/project") &&
                                      hasLine(R"(.fortls +none \(optional\))"));
  CHECK_THAT(reportFor("h100,mi300x"), Catch::StartsWith("Not everything works") &&
                                           hasLine("  CUDA Fortran kernels on sm_90 +no") &&
                                           hasLine("  HIP kernels on gfx942 +yes"));
  CHECK_THAT(sandbox.gpuls({"--doctor", "src/a.f90"}).err, Contains("takes one folder"));
  CHECK_THAT(sandbox.gpuls({"--doctor", "--fix"}).err, Contains("not for --doctor"));
}

TEST_CASE("CUDA's headers are found where conda puts them, once all their packages are there") {
  const Sandbox sandbox;
  const std::string toolkit = "my data/gpuls/tools/targets/x86_64-linux";
  const std::vector<std::string> alone = {"GPULS_PTXAS=/no/ptxas", "CUDA_HOME=" + sandbox.path("my data/gpuls/tools")};
  sandbox.write(toolkit + "/include/cuda_runtime.h", "");
  sandbox.write(toolkit + "/include/crt/host_runtime.h", "");
  sandbox.write(toolkit + "/bin/nvcc", "");
  CHECK_THAT(doctor(sandbox, alone).out, !Contains(toolkit));
  sandbox.write(toolkit + "/include/cuda_profiler_api.h", "");
  CHECK_THAT(doctor(sandbox, alone).out, Contains(toolkit));
}

TEST_CASE("tools in the user's folder are found with nothing on PATH") {
  const Sandbox sandbox;
  const std::string flang = "my data/gpuls/tools/bin/flang-" + std::to_string(LLVM_VERSION_MAJOR);
  sandbox.write(flang, "#!/bin/sh\nexit 1\n");
  fs::permissions(sandbox.path(flang), fs::perms::owner_all);
  CHECK_THAT(doctor(sandbox, {"PATH="}).out, Contains(sandbox.path(flang)));
}

TEST_CASE("the C++ headers are those of the newest native GCC that has them") {
  const Sandbox sandbox;
  const std::string triple = LLVM_HOST_TRIPLE;
  const std::string windows = triple.substr(0, triple.find('-')) + "-w64-mingw32";
  sandbox.write("system/usr/include/stdio.h", "");
  const std::string compilers = "system/usr/lib/gcc/" + triple + "/";
  for (const std::string version : {"9", "11", "12"})
    sandbox.write(compilers + version + "/crtbegin.o", "");
  for (const std::string version : {"9", "11"})
    sandbox.write("system/usr/include/c++/" + version + "/cmath", "");
  sandbox.write("system/usr/lib/gcc/" + windows + "/13/include/c++/cmath", "");
  sandbox.write("system/usr/lib/gcc/" + windows + "/13/crtbegin.o", "");
  sandbox.write("conda/lib/gcc/" + triple + "/14.2.0/include/c++/cmath", "");
  sandbox.write("conda/lib/gcc/" + triple + "/14.2.0/crtbegin.o", "");
  sandbox.write("headers alone/lib/gcc/" + triple + "/14.2.0/include/c++/cmath", "");
  sandbox.write("conda/" + triple + "/sysroot/usr/include/stdio.h", "");
  const std::string system = sandbox.path("system");

  CHECK(backend::findHostHeaders({sandbox.path("headers alone"), system + "/usr"}, system).gcc ==
        system + "/usr/lib/gcc/" + triple + "/11");
  CHECK(backend::findHostHeaders({sandbox.path("conda")}, system).sysroot.empty());
  CHECK(backend::findHostHeaders({sandbox.path("conda")}, sandbox.path("bare")).sysroot ==
        sandbox.path("conda/" + triple + "/sysroot"));
  CHECK(backend::findHostHeaders({system + "/usr"}, sandbox.path("bare")).gcc.empty());
}

TEST_CASE("HIP's headers get the device libraries that came with them") {
  const Sandbox sandbox;
  sandbox.write("conda/lib/amdgcn/bitcode/ocml.bc", "");
  sandbox.write("bundled/amdgcn/bitcode/ocml.bc", "");
  sandbox.write("bundled/include/hip/hip_runtime.h", "");
  CHECK(backend::findRocm({sandbox.path("conda"), sandbox.path("bundled")}).libraryFolder ==
        sandbox.path("bundled/amdgcn/bitcode"));
}

} // namespace
} // namespace gpuls::test
