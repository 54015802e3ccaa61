#include "analysis/backend/kernel_compiler.h"
#include "analysis/backend/scratch_folder.h"
#include "analysis/backend/tool.h"

#include <llvm/ADT/StringExtras.h>

#include <catch2/catch.hpp>

using namespace gpuls;
using namespace gpuls::backend;

namespace {

/// The function `work` of a C file, as a kernel.
BitcodeJob jobFor(const ScratchFolder& folder, llvm::StringRef targetName, const std::string& source) {
  const gpu::Target* target = gpu::findTarget(targetName);
  const std::string file = folder.write("kernel.c", "#include <gpuintrin.h>\n" + source);
  // Clang would take the version of PTX from an installed toolkit, and without one it picks too old a version.
  const ToolResult run =
      runTool(GPULS_CLANG, {"--cuda-feature=+ptx80",
                            target->isNvidia() ? "--target=nvptx64-nvidia-cuda" : "--target=amdgcn-amd-amdhsa",
                            (target->isNvidia() ? "-march=" : "-mcpu=") + targetName.str(), "-nogpulib", "-std=gnu23",
                            "-ffreestanding", "-O3", "-Xclang", "-disable-llvm-passes", "-gline-tables-only",
                            "-emit-llvm", "-c", file, "-o", folder.path("k.bc")});
  INFO(run.output);
  REQUIRE(run.succeeded());
  return {.bitcode = folder.read("k.bc"), .symbol = "work", .target = target, .systemFolders = {GPULS_LLVM_DIR}};
}

std::string withSharedFloats(unsigned count) {
  return "[[clang::loader_uninitialized]] static __gpu_local float tile[" + std::to_string(count) + R"(];
__gpu_kernel void work(float* x, int pick) {
  tile[__gpu_thread_id_x()] = x[__gpu_thread_id_x()];
  __gpu_sync_threads();
  x[__gpu_thread_id_x()] = tile[pick];
})";
}

/// The instructions that a line of the file gave.
std::string codeOfLine(const gpu::Assembly& assembly, const std::string& path, uint32_t line) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(assembly.text).split(lines, '\n');
  std::string code;
  for (const gpu::Assembly::Origin& origin : assembly.origins)
    if (origin.path == path && origin.sourceLine == line)
      code += llvm::join(llvm::ArrayRef(lines).slice(origin.firstLine, origin.lineCount), "\n");
  return code;
}

} // namespace

TEST_CASE("bitcode gives figures, and assembly that maps to source lines") {
  const ScratchFolder folder;
  KernelCompiler compiler({.cacheFolder = ""});
  const auto [target, barrier] = GENERATE(table<std::string, std::string>({{"sm_80", "bar"}, {"gfx90a", "s_barrier"}}));
  const CompiledKernel kernel = compiler.compile(jobFor(folder, target, withSharedFloats(1056)));
  INFO(kernel.reason << kernel.assembly.text);
  REQUIRE(kernel.outcome == Outcome::Compiled);
  CHECK(kernel.resources.sharedBytes == 4224);
  CHECK(kernel.resources.parameterBytes == 12);
  CHECK(kernel.resources.registers > 0);
  CHECK_THAT(codeOfLine(kernel.assembly, folder.path("kernel.c"), 4), Catch::Contains(barrier));
  CHECK_THAT(kernel.assembly.text, !Catch::Contains(".loc\t") && !Catch::Contains("debug"));
}

TEST_CASE("on AMD, only what is stored in memory counts as spilled") {
  const ScratchFolder folder;
  KernelCompiler compiler({.cacheFolder = ""});
  // On gfx908 many of the values go to accumulation registers.
  const CompiledKernel kernel = compiler.compile(jobFor(folder, GENERATE("gfx908", "gfx90a"), R"(
typedef float Four __attribute__((ext_vector_type(4)));
__gpu_kernel void work(Four* x, int n) {
  Four v[28];
  x += __gpu_thread_id_x();
  _Pragma("unroll") for (int i = 0; i < 28; i++) v[i] = x[i * 64];
  for (int k = 0; k < n; k++)
    _Pragma("unroll") for (int i = 0; i < 28; i++) v[i] = v[i] * v[(i + 7) % 28] + v[(i + 3) % 28];
  _Pragma("unroll") for (int i = 0; i < 28; i++) x[i * 64] = v[i];
})"));
  CHECK(kernel.resources.spillBytes > 0);
  CHECK(kernel.resources.spillBytes == 4 * llvm::StringRef(kernel.assembly.text).count("buffer_store_dword "));
}

TEST_CASE("a refusal says what is over the limit, or undefined") {
  const ScratchFolder folder;
  KernelCompiler compiler({.cacheFolder = ""});
  const std::string target = GENERATE("sm_80", "gfx90a");
  const CompiledKernel large = compiler.compile(jobFor(folder, target, withSharedFloats(20000)));
  CHECK(large.outcome == Outcome::SharedOverflow);
  CHECK(large.resources.sharedBytes == 80000);

  const CompiledKernel open =
      compiler.compile(jobFor(folder, target, "void elsewhere(void);\n__gpu_kernel void work() { elsewhere(); }"));
  REQUIRE(open.outcome == Outcome::Undefined);
  CHECK(open.undefined.at(0).name == "elsewhere");
  CHECK(open.undefined.at(0).line == 2);
}
