#include "test/hip/hip_fixture.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

/// `LINE CODE` for each line that ends in `//! CODE`.
Strings marksIn(llvm::StringRef source) {
  Strings marks;
  for (const auto [index, line] : llvm::enumerate(llvm::to_vector(llvm::split(source, '\n'))))
    if (const llvm::StringRef code = line.split("//! ").second; !code.empty())
      marks.push_back(std::to_string(index + 1) + " warning " + code.str());
  return marks;
}

GpuFindings checkMarks(llvm::StringRef source) {
  HipProject& project = sharedProject();
  GpuFindings findings = project.checkSource(source, true);
  for (const Diagnostic& finding : findings.diagnostics)
    UNSCOPED_INFO(finding.message);
  Strings found = project.summary(findings);
  std::erase_if(found,
                [](llvm::StringRef each) { return each.contains(" note ") || each.ends_with("device-memory-leak"); });
  CHECK_THAT(found, Catch::UnorderedEquals(marksIn(source)));
  return findings;
}

void checkAllRun(const GpuFindings& findings) {
  for (const gpu::KernelReport& kernel : findings.kernels) {
    INFO(kernel.name << ": " << kernel.reason << kernel.verifiedReason);
    CHECK(kernel.verified == gpu::Verified::Run);
  }
}

/// A `FILL` kernel writes one element past `n`; a `BARE` one has no guard.
const std::string filling = R"(#include <vector>
#include <cmath>
#define CHECK(call) do { hipError_t e = (call); if (e != hipSuccess) abort(); } while (0)
#define FILL(name) __global__ void name(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i + 1] = 0; }
#define BARE(name) __global__ void name(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
template <class T, class U> constexpr auto ceiling_div(const T& a, const U& b) { return (a + b - 1) / b; }
float* make(size_t n) { float* p; CHECK(hipMalloc(&p, n * sizeof(float))); return p; }
int opaque(int);
)";

} // namespace

TEST_CASE("sizes are followed from the host code to a launch") {
  checkAllRun(checkMarks(filling + R"(
FILL(by_helper) //! out-of-bounds
void a(int n) { by_helper<<<ceiling_div(n, 256), 256>>>(make(n), n); }
FILL(by_vector) //! out-of-bounds
void b(const std::vector<float>& v) { dim3 block(128), grid; grid.x = std::ceil(v.size() / 128.0);
  hipLaunchKernelGGL(by_vector, grid, block, 0, 0, make(v.size()), v.size()); }
FILL(by_member) //! out-of-bounds
struct Field { int n; float* d; explicit Field(int n) : n(n), d(make(n)) {} void clear() { by_member<<<4, 256>>>(d, n); } };
void c() { Field f(1000); f.clear(); }
FILL(by_array) //! out-of-bounds
void d(int n) { float* x = make(n); void* all[] = {&x, &n}; int blocks = n / 64; if (n % 64) ++blocks;
  CHECK(hipLaunchKernel((void*)by_array, blocks, 64, all, 0, 0)); }
FILL(last_chunk) //! out-of-bounds
void e() { float* x = make(1024); for (int k = 0; k < 4; ++k) last_chunk<<<1, 256>>>(x + k * 256, 256); }
FILL(by_lambda) //! out-of-bounds
void f(int n) { float* x = make(n); auto go = [&] { by_lambda<<<(n - 1) / 32 + 1, 32>>>(x, n); }; go(); }
__global__ void twice(float* to, const float* from) { to[threadIdx.x] = from[63 - threadIdx.x]; } //! data-race
void g(float* x) { twice<<<1, 64>>>(x, x); }
#include <hip/hip_ext.h>
FILL(by_template) //! out-of-bounds
void t(long n) { hipExtLaunchKernelGGL(by_template, dim3((n + 63) / 64), dim3(64), 0, 0, nullptr, nullptr, 0, make(n), n); }
struct View { float* data; int n; };
template <class F> __global__ void each(F f) { f(threadIdx.x); }
void h() { View v{make(63), 63}; each<<<1, 64>>>([=] __device__(int i) { if (i <= v.n) v.data[i] = 0; }); } //! out-of-bounds
)"));
}

TEST_CASE("what the host code rules out, or hides, gives no finding") {
  checkAllRun(checkMarks(filling + R"(
FILL(padded)
void a(int n) { padded<<<ceiling_div(n, 256), 256>>>(make(n + 1), n); }
FILL(shrunk)
void b(int n) { float* x = make(n); --n; shrunk<<<ceiling_div(n, 256), 256>>>(x, n); }
FILL(hidden)
void c() { int n = opaque(500); hidden<<<ceiling_div(n, 256), 256>>>(make(500), n); }
BARE(rounded)
void d(int n) { int m = 256; while (m < n) m *= 2; rounded<<<ceiling_div(m, 256), 256>>>(make(m)); }
BARE(power)
void e(int n) { if (n < 256 || (n & (n - 1))) return; power<<<ceiling_div(n, 256), 256>>>(make(n)); }
BARE(capped)
void e2(int l) { int n = 1 << l, t = std::min(n, 256); capped<<<(n + t - 1) / t, t>>>(make(n)); }
BARE(either)
void f(bool large) { int n = large ? 2048 : 512; either<<<ceiling_div(n, 256), 256>>>(make(n)); }
BARE(regrown)
void grow(float** p);
void g() { float* x = make(8); grow(&x); regrown<<<1, 64>>>(x); }
BARE(swapped)
void h() { float *x = make(8), *y = make(64); std::swap(x, y); swapped<<<1, 64>>>(x); }
BARE(by_warp)
void i() { hipDeviceProp_t p; CHECK(hipGetDeviceProperties(&p, 0)); by_warp<<<1, p.warpSize>>>(make(64)); }
template <int N> __global__ void tabled(int* p) { __shared__ int s[N]; s[threadIdx.x] = 0; }
struct Sizes { int all[2]; constexpr const int& operator[](int at) const { return all[at]; } };
constexpr Sizes sizes{{32, 64}};
void j(int* p, int threads) { if (threads == sizes[0]) tabled<sizes[0]><<<1, threads>>>(p); }
)"));
}

TEST_CASE("a kernel is not run for a warp size that its launch rules out") {
  const GpuFindings findings = checkMarks(R"(
template <int Lanes> __global__ void k(int* p) { __shared__ int s[Lanes]; s[__lane_id()] = 0; }
void narrow(int* p) { k<32><<<1, 64>>>(p); }
void f(int* p) {
  int lanes;
  (void)hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  if (lanes == 32) narrow(p); else k<64><<<1, 64>>>(p);
})");
  REQUIRE(findings.kernels.size() == 2);
  CHECK_THAT(findings.kernels[0].verifiedReason, Catch::Contains("does not come to its launch"));
  CHECK(findings.kernels[1].verified == gpu::Verified::Run);
}

TEST_CASE("host code with an error still launches, but none of its variables is trusted") {
  const GpuFindings findings = sharedProject().checkSource(R"(
__global__ void k(int* p) { p[threadIdx.x] = 0; }
void f() { int* p; int n = 8; n = 64 +; (void)hipMalloc(&p, n * 4); printf("%d", rate); k<<<1, 64>>>(p); (void)hipFree(p); })",
                                                           true);
  CHECK(llvm::all_of(findings.diagnostics, [](const Diagnostic& finding) { return finding.code == "clang"; }));
  CHECK(statuses(findings) == Strings{"k compiled"});
  checkAllRun(findings);
}

TEST_CASE("a launch under a test that no block can pass is not run with another block") {
  const GpuFindings findings = checkMarks(R"(
int opaque(int);
__global__ void k(int* p) { __shared__ int s[2048]; s[threadIdx.x] = 0; __syncthreads(); p[threadIdx.x] = s[2047]; }
void f(int* p) { const auto [threads, blocks] = std::pair(opaque(1), 1); if (threads == 2048) k<<<1, threads>>>(p); })");
  CHECK(findings.kernels.at(0).verified == gpu::Verified::No);
}

TEST_CASE("each dimension of an array is checked, but not an array that stands for a longer one") {
  const GpuFindings findings = checkMarks(R"(
struct Packet { int count; int items[1]; };
__global__ void rows(int* p) {
  __shared__ int tile[8][8];
  if (threadIdx.x == 0) tile[1][threadIdx.x + 8] = 0; //! out-of-bounds
}
__global__ void flat(Packet* packet) {
  __shared__ int tile[8][8];
  tile[0][threadIdx.x] = 1;
  __syncthreads();
  const int* end = &tile[7][8];
  packet->items[threadIdx.x] = end[-1];
}
void f(int* p, Packet* q) { rows<<<1, 64>>>(p); flat<<<1, 64>>>(q); })");
  CHECK_THAT(findings.diagnostics.at(0).message, Catch::Contains("tile[1][8], but dimension 2 of tile ends at 7"));
}

TEST_CASE("shuffles, votes, atomics, groups and library calls are run") {
  checkAllRun(checkMarks(R"(#include <hip/hip_cooperative_groups.h>
__constant__ int shift = 1000;
__global__ void shuffles(int* p) {
  int a[4] = {};
  a[__shfl_down((int)threadIdx.x, 4) - threadIdx.x] = 1; //! out-of-bounds
}
__global__ void later(int* p) {
  __shared__ int s[64];
  s[threadIdx.x] = __shfl_xor_sync(~0ull, (int)threadIdx.x, 1);
  __syncwarp();
  p[s[threadIdx.x ^ 2]] = threadIdx.x;
}
__global__ void votes(int* p) {
  int a[8] = {};
  a[__popcll(__ballot(threadIdx.x < 3)) + __syncthreads_count(threadIdx.x < 5)] = 1; //! out-of-bounds
}
__global__ void groups(int* p) {
  namespace cg = cooperative_groups;
  __shared__ int s[64];
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  s[block.thread_rank()] = 1;
  tile.sync();
  atomicAdd(p, s[block.thread_rank() ^ 1]);
}
__global__ void library(int* p) {
  float s, c;
  int a[2] = {};
  sincosf(threadIdx.x, &s, &c);
  assert(threadIdx.x < 64);
  printf("%f\n", s + sqrtf(c));
  __threadfence();
  p[threadIdx.x] = a[shift];
}
void f(int* p) { shuffles<<<1, 64>>>(p); later<<<1, 64>>>(p); votes<<<1, 64>>>(p); groups<<<1, 64>>>(p); library<<<1, 64>>>(p); })"));
}

TEST_CASE("with no launch in sight, only what no block size takes away is reported") {
  checkMarks(R"(
__global__ void reversed(int* p) {
  __shared__ int s[256];
  s[threadIdx.x] = p[threadIdx.x]; //! data-race
  p[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
__global__ void two_each(int* p) {
  __shared__ int s[512];
  s[threadIdx.x] = s[threadIdx.x + 256] = 1;
  __syncthreads();
  p[threadIdx.x] = s[511 - threadIdx.x];
}
__global__ void odd_size(int* p) {
  __shared__ int s[192];
  s[threadIdx.x] = 1;
  __syncthreads();
  p[threadIdx.x] = s[191 - threadIdx.x];
}
__global__ void alone(int* p) { *p += 1; })");
}

TEST_CASE("moving a kernel down its file changes neither its verdict nor the text of its finding") {
  const std::string source = "__global__ void k(int* p) { int a[4]; a[threadIdx.x] = 0; } //! out-of-bounds\n"
                             "void f(int* p) { k<<<1, 5>>>(p); }";
  const std::string message = checkMarks(source).diagnostics.at(0).message;
  CHECK(message == "with 1 block of 5, thread 4 writes a[4], but a ends at 3");
  CHECK(checkMarks("\n\nint other;\n  " + source).diagnostics.at(0).message == message);
}

TEST_CASE("a fault's fix is one that a second run bears out") {
  const std::string index = "\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n";
  const auto [before, after, grid] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {index + "  x[i] = 0;", index + "  if (i >= n) return;\n  x[i] = 0;", "4"},
      {index + "  if (i <= n) x[i] = 0;", index + "  if (i < n) x[i] = 0;", "4"},
      {"x[0] += 2;", "atomicAdd(&x[0], 2);", "4"},
      {"\n  x[threadIdx.x] = 1;\n  x[threadIdx.x + 256] = x[255 - threadIdx.x];",
       "\n  x[threadIdx.x] = 1;\n  __syncthreads();\n  x[threadIdx.x + 256] = x[255 - threadIdx.x];", "1"},
      {"float s; for (int j = 0; j < 4; ++j) s += j; x[threadIdx.x] = s;",
       "float s = 0; for (int j = 0; j < 4; ++j) s += j; x[threadIdx.x] = s;", "1"},
      {"int v = n * n * n * n; x[threadIdx.x] = v;",
       "long long v = static_cast<long long>(n) * n * n * n; x[threadIdx.x] = v;", "1"},
  }));
  const auto program = [&, blocks = grid](const std::string& body) {
    return "__global__ void k(float* x, int n) {" + body +
           "\n}\nvoid f() { float* x; (void)hipMalloc(&x, 4000); (void)hipMemset(x, 0, 4000); k<<<" + blocks +
           ", 256>>>(x, 1000); (void)hipFree(x); }";
  };
  const GpuFindings findings = sharedProject().checkSource(program(before), true);
  const auto warning =
      llvm::find_if(findings.diagnostics, [](const auto& each) { return each.severity == Severity::Warning; });
  INFO(before);
  REQUIRE(warning != findings.diagnostics.end());
  REQUIRE(warning->fixes.size() == 1);
  CHECK_THAT(sharedProject().applied(warning->fixes[0]), Catch::EndsWith(program(after)));
}

TEST_CASE("a grid is rounded up, and a macro is left alone") {
  const GpuFindings findings = checkMarks(R"(
#define COUNT(x) x[0] += 1
__global__ void counts(int* x) { COUNT(x); } //! data-race
__global__ void k(int* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 0; }
void f(int* y) { const int n = 1000; int* x; (void)hipMalloc(&x, 4 * n); counts<<<1, 64>>>(y); k<<<n / 256, 256>>>(x, n); (void)hipFree(x); } //! elements-not-covered
)");
  CHECK(findings.diagnostics.at(0).fixes.empty());
  REQUIRE(findings.diagnostics.at(1).fixes.size() == 1);
  CHECK_THAT(sharedProject().applied(findings.diagnostics[1].fixes[0]),
             Catch::Contains("k<<<(n + 256 - 1) / 256, 256>>>"));
}

TEST_CASE("NVIDIA's barriers and warps of 32 are run", "[.nvidia]") {
  HipProject project;
  project.settings.targets = {"sm_80"};
  const GpuFindings findings = project.check(project.write("a.hip", R"(#include <hip/hip_runtime.h>
template <int Step> __global__ void k(int* p) {
  __shared__ int s[64];
  s[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1);
  __syncwarp();
  atomicAdd(p, s[threadIdx.x ^ Step]);
}
void f(int* p) { k<16><<<1, 64>>>(p); k<32><<<1, 64>>>(p); })"),
                                             true);
  REQUIRE(project.summary(findings) == Strings{"a.hip:4 warning data-race"});
  checkAllRun(findings);
}

} // namespace gpuls::test
