#include "analysis/backend/kernel_compiler.h"
#include "test/hip/hip_fixture.h"

#include <llvm/Support/Regex.h>

namespace gpuls::test {
namespace {

const std::string transpose = R"(__global__ void flip(const float* in, float* out) {
  __shared__ float tile[33][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
)";

uint32_t lineOfInstruction(const gpu::Assembly& assembly, llvm::StringRef mnemonic) {
  const auto line = static_cast<uint32_t>(llvm::StringRef(assembly.text).split(mnemonic).first.count('\n'));
  for (const gpu::Assembly::Origin& origin : assembly.origins)
    if (origin.firstLine <= line && line < origin.firstLine + origin.lineCount)
      return origin.sourceLine;
  return 0;
}

} // namespace

TEST_CASE("a tile takes 4224 bytes on each kind of AMD target") {
  HipProject project;
  project.settings.targets = {"gfx906", "gfx90a", "gfx950", "gfx1010", "gfx1100", "gfx1201", "gfx1250", "gfx9-generic"};
  const GpuFindings findings =
      project.check(project.write("a.hip", "#include <hip/hip_runtime.h>\n" + transpose), true);
  REQUIRE(findings.kernels.size() == 8);
  for (const gpu::KernelReport& kernel : findings.kernels) {
    INFO(kernel.target << ": " << kernel.reason);
    REQUIRE(kernel.resources);
    CHECK(kernel.resources->sharedBytes == 4224);
    CHECK(kernel.resources->registers > 0);
    CHECK(!kernel.standIn);
  }
}

TEST_CASE("-mwavefrontsize64 widens the wavefronts of a 32-lane target") {
  HipProject project;
  project.settings = {.targets = {"gfx1100"}, .clangOptions = {"-mwavefrontsize64"}};
  const GpuFindings findings = project.check(
      project.write("a.hip",
                    "#include <hip/hip_runtime.h>\n__global__ void k(unsigned* p) { *p = __ballot(p[threadIdx.x]); }"),
      true);
  CHECK(project.summary(findings) == Strings{"a.hip:2 warning lane-mask-truncated"});
  REQUIRE(statuses(findings) == Strings{"k compiled"});
  CHECK(findings.kernels[0].limits()->lanes == 64);
  // A mask of 64 lanes takes a pair of registers.
  CHECK(llvm::Regex("v_cmp_ne_u32[_e0-9]* (s\\[|vcc,)").match(findings.kernels[0].assembly->text));
}

TEST_CASE("without CUDA's headers, HIP kernels are skipped for NVIDIA targets and the reason says what to set") {
  backend::KernelCompiler::Options options;
  options.tools.cudaRoot.clear();
  backend::KernelCompiler compiler(options);
  HipProject project;
  project.settings.targets = {"sm_80"};
  const FileId file = project.write("a.hip", "#include <hip/hip_runtime.h>\n" + transpose);
  const GpuFindings findings = HipService(project.files, &compiler).check(file, project.settings, true, {});
  REQUIRE(statuses(findings) == Strings{"flip skipped"});
  CHECK_THAT(findings.kernels[0].reason, Catch::Contains("CUDA_HOME"));
}

TEST_CASE("HIP compiles for NVIDIA targets", "[.nvidia]") {
  HipProject project;
  project.settings.targets = {"sm_80", "sm_90"};
  const GpuFindings findings = project.check(
      project.write("a.hip", "#include <hip/hip_runtime.h>\n" + transpose + "void f() { flip<<<1, 2048>>>(0, 0); }"),
      true);
  CHECK(project.summary(findings) == Strings{"a.hip:8 error block-size-limit"});
  REQUIRE(findings.kernels.size() == 2);
  for (const gpu::KernelReport& kernel : findings.kernels) {
    INFO(kernel.target << ": " << kernel.reason);
    CHECK(kernel.target.starts_with("sm_"));
    REQUIRE(kernel.resources);
    CHECK(kernel.resources->sharedBytes == 4224);
    CHECK(kernel.standIn);
  }
}

TEST_CASE("code that only AMD's platform can read is analysed for gfx90a and skipped for NVIDIA") {
  HipProject project;
  project.settings.targets = {"sm_80"};
  const GpuFindings findings = project.check(project.write("a.hip", R"(#include <hip/hip_runtime.h>
__global__ void k(int* p) { if (__builtin_amdgcn_workitem_id_x()) __syncthreads(); }
__device__ void sum(int v, int* total) {
  __shared__ int row[warpSize];
  for (int step = 16; step > 0; step /= 2) v += __shfl_down(v, step);
  if (threadIdx.x % warpSize == 0) *total = row[0] = v;
})"),
                                             true);
  CHECK(project.summary(findings) == Strings{"a.hip:2 warning divergent-barrier"});
  REQUIRE(statuses(findings) == Strings{"k skipped"});
  CHECK(findings.kernels[0].target == "sm_80");
}

TEST_CASE("each instantiation has its own figures and launches") {
  const GpuFindings findings = sharedProject().checkSource(R"(
template <class T, int N> __global__ void shift(T* p) {
  __shared__ T row[N];
  row[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = row[N - 1 - threadIdx.x];
}
void f(double* d, float* s) { shift<double, 64><<<1, 64>>>(d); shift<float, 256><<<1, 256>>>(s); })",
                                                           true);
  REQUIRE(statuses(findings) == Strings{"shift<double, 64> compiled", "shift<float, 256> compiled"});
  CHECK(findings.kernels[0].resources->sharedBytes == 512);
  CHECK(findings.kernels[1].resources->sharedBytes == 1024);
  CHECK(findings.kernels[0].launches.at(0).block.count() == 64);
  CHECK(findings.kernels[1].launches.at(0).block.count() == 256);
}

TEST_CASE("an error costs only the kernels that it touches") {
  HipProject& project = sharedProject();
  CHECK(statuses(project.checkSource(R"(
__device__ int broken() { return unknown; }
__global__ void calls_it(int* p) { *p = broken(); }
__global__ void whole(int* p) { *p = 1; }
__global__ void too_new(int* p) { *p = __shfl_sync(~0ull, *p, 0); }
__global__ void other_gpu(int* p) { *p = __builtin_amdgcn_permlane64(*p); }
void host() { misspelt(); })",
                                     true)) ==
        Strings{"calls_it failed", "whole compiled", "too_new skipped", "other_gpu failed"});
  CHECK(statuses(project.checkSource(R"(
struct S { unknown u; };
using Alias = S;
constexpr int size = misspelt;
__device__ int third(Alias* s) { return 3; }
__global__ void by_type(int* p) { Alias s; *p = 1; }
__global__ void by_constant(int* p) { *p = size; }
__global__ void by_callee(int* p) { *p = third(nullptr); }
__global__ void whole(int* p) { *p = 1; })",
                                     true)) ==
        Strings{"by_type skipped", "by_constant skipped", "by_callee skipped", "whole compiled"});
  CHECK(statuses(project.checkSource("#error wrong build\n__global__ void k(int* p) { *p = 1; }", true)) ==
        Strings{"k skipped"});
}

TEST_CASE("a faulty instantiation costs no other") {
  HipProject& project = sharedProject();
  const GpuFindings findings = project.checkSource(R"(
template <int N> struct Traits { static_assert(N > 1); static constexpr int n = N; };
template <int N> __device__ int helper() { int a[N - 2]{}; return a[0]; }
template <int N> __global__ void own(int* p) { static_assert(N > 1); *p = N; }
template <int N> __global__ void by_class(int* p) { *p = Traits<N>::n; }
template <int N> __global__ void by_callee(int* p) { *p = helper<N>(); }
struct Host { int get() { return 1; } };
struct Device { __device__ int get() { return 1; } };
template <class T> __host__ __device__ int either() { return T().get(); }
template <class T> __global__ void by_side(int* p) { *p = either<T>(); }
void f(int* p) {
  own<1><<<1, 1>>>(p), own<4><<<1, 1>>>(p), by_class<1><<<1, 1>>>(p), by_class<4><<<1, 1>>>(p);
  by_callee<1><<<1, 1>>>(p), by_callee<4><<<1, 1>>>(p), by_side<Host><<<1, 1>>>(p), by_side<Device><<<1, 1>>>(p);
})",
                                                   true);
  CHECK(statuses(findings) == Strings{"own<1> failed", "own<4> compiled", "by_class<1> failed", "by_class<4> compiled",
                                      "by_callee<1> failed", "by_callee<4> compiled", "by_side<Device> compiled",
                                      "by_side<Host> failed"});
}

TEST_CASE("a zero-length array is an error only for a ROCm that refuses it") {
  HipProject& project = sharedProject();
  const GpuFindings findings = project.checkSource(
      "template <int N> __global__ void k(int* p) { __shared__ int s[N / 64]; s[*p] = 1; *p = s[0]; }\n"
      "void f(int* p) { k<32><<<1, 1>>>(p); k<256><<<1, 1>>>(p); }",
      true);
  const bool isRefused = backend::KernelCompiler::shared().tools().rocm.version >= llvm::VersionTuple(6, 4);
  CHECK(project.summary(findings) == Strings{isRefused ? "1 error clang" : "1 note zero-length-array"});
  CHECK(statuses(findings) == Strings{"k<256> compiled", isRefused ? "k<32> failed" : "k<32> skipped"});
}

TEST_CASE("a kernel that the code generator refuses for its author's fault gets an error") {
  HipProject& project = sharedProject();
  const GpuFindings findings =
      project.checkSource("__global__ void large(int* p) { volatile int w[100000]; w[p[0]] = 1; *p = w[p[1]]; }\n"
                          "__global__ void operand(int* p) { asm volatile(\"s_nop %0\" ::\"n\"(*p)); }",
                          true);
  CHECK(project.summary(findings) == Strings{"1 error hip-kernel-refused", "2 error hip-kernel-refused"});
  CHECK(statuses(findings) == Strings{"large failed", "operand failed"});
}

TEST_CASE("moving a kernel or editing host code compiles nothing, and the assembly map follows") {
  HipProject& project = sharedProject();
  const GpuFindings before = project.checkSource(transpose + "int f() { return 1; }", true);
  const uint64_t compiled = backend::KernelCompiler::shared().compiledCount();
  const GpuFindings after = project.checkSource("\n\nint g() { return 2; } // New.\n" + transpose, true);
  CHECK(backend::KernelCompiler::shared().compiledCount() == compiled);
  REQUIRE(statuses(after) == Strings{"flip compiled"});
  CHECK(lineOfInstruction(*before.kernels.at(0).assembly, "s_barrier") == 4);
  CHECK(lineOfInstruction(*after.kernels[0].assembly, "s_barrier") == 7);
}

TEST_CASE("an undefined device symbol is an error only where no other file can supply it") {
  HipProject project;
  const char* source =
      "__device__ float rate(float);\n__device__ float rates(float v) { return v; }\n"
      "extern __device__ float gain;\n__global__ void k(float* p) {\n  *p = rate(*p);\n  *p *= gain;\n}";
  GpuFindings findings = project.checkSource(source, true);
  CHECK(project.summary(findings) == Strings{"5 error undefined-device-symbol", "6 error undefined-device-symbol"});
  CHECK(findings.diagnostics.at(0).related.at(1).message == "did you mean 'rates'?");
  CHECK(statuses(findings) == Strings{"k failed"});

  project.write("user.hip", "extern __device__ float gain;\n__device__ float f() { if (rate(1)) { return 1; } }");
  CHECK(project.summary(project.checkSource(source, true)) == project.summary(findings));

  project.write("model.hip", "__device__ float gain = 2;\n__device__ float rate(float v)\n{ return v; }");
  findings = project.checkSource(source, true);
  CHECK(project.summary(findings) == Strings{"5 note undefined-device-symbol", "6 note undefined-device-symbol"});
  CHECK(statuses(findings) == Strings{"k skipped"});

  project.settings.hasCompileCommand = true;
  CHECK(statuses(project.checkSource(source, true)) == Strings{"k failed"});

  project.settings.clangOptions = {"-fgpu-rdc"};
  findings = project.checkSource(source, true);
  CHECK(findings.diagnostics.empty());
  CHECK(statuses(findings) == Strings{"k skipped"});
}

} // namespace gpuls::test
