#include "analysis/backend/rocm_install.h"
#include "test/hip/hip_fixture.h"

// These run once for each release whose headers `./dev test` installs, with ROCM_PATH set to it.
namespace gpuls::test {
namespace {

unsigned majorRelease() { return backend::findRocm().version.getMajor(); }

} // namespace

TEST_CASE("kernels compile with the headers of a later release", "[.rocm6][.rocm7]") {
  REQUIRE(majorRelease() >= 6);
  HipProject& project = sharedProject();
  const GpuFindings findings = project.checkSource(R"(#include <cassert>
__global__ void maths(float* p) { p[threadIdx.x] = sinf(p[threadIdx.x]) + max(blockDim.x, 2u); }
__global__ void lanes(int* p) { p[threadIdx.x] = __shfl_down(int(threadIdx.x), 1) + __popcll(__ballot(1)) + warpSize; }
__global__ void atomics(unsigned* p, double* q) { atomicInc(p, 9); atomicAdd(q, 1.0); __threadfence(); }
__global__ void talks(float4* p) { assert(p); printf("%f", p[blockIdx.x].x); })",
                                                   /*compile=*/true);
  CHECK(project.summary(findings).empty());
  CHECK(statuses(findings) == Strings{"maths compiled", "lanes compiled", "atomics compiled", "talks compiled"});
}

TEST_CASE("each family of rules knows the headers of a later release", "[.rocm6][.rocm7]") {
  HipProject& project = sharedProject();
  CHECK(project.summary(project.checkSource(R"(__global__ void parted() { if (threadIdx.x < 4) __syncthreads(); }
__global__ void narrow(int* p) { unsigned mask = __ballot(p[threadIdx.x]); p[threadIdx.x] = mask; }
__global__ void racing(int* p) { __shared__ int s[128]; s[threadIdx.x] = 1; p[threadIdx.x] = s[127 - threadIdx.x]; }
void run(int* p) { hipLaunchKernelGGL(racing, dim3(1), dim3(128), 0, 0, p); }
void large(int* p) { narrow<<<1, 2048>>>(p); }
int peek() { int* d; (void)hipMalloc(&d, 4); (void)hipMemset(d, 0, 4); int v = *d; (void)hipFree(d); return v; })",
                                            /*compile=*/true)) ==
        Strings{"1 warning divergent-barrier", "2 warning lane-mask-truncated", "3 warning data-race",
                "5 error block-size-limit", "6 warning device-pointer-on-host"});
}

TEST_CASE("what ROCm 7 refuses is an error with its headers alone, and costs no other kernel", "[.rocm6][.rocm7]") {
  HipProject& project = sharedProject();
  const GpuFindings findings = project.checkSource(R"(__global__ void sized(int* p) { __shared__ int s[warpSize]; }
__global__ void masked(int* p) { p[threadIdx.x] = __shfl_sync(0xffffffff, 1, 0); }
__global__ void plain(int* p) { p[threadIdx.x] = 1; })",
                                                   /*compile=*/true);
  const std::string severity = majorRelease() >= 7 ? "error" : "warning";
  CHECK_THAT(project.summary(findings), Catch::VectorContains("1 " + severity + " warp-size-not-constant"));
  CHECK(statuses(findings).back() == "plain compiled");
}

TEST_CASE("half precision and cooperative groups compile with the headers of ROCm 6", "[.rocm6]") {
  HipProject& project = sharedProject();
  const GpuFindings findings = project.checkSource(R"(#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
namespace cg = cooperative_groups;
__global__ void k(__half* p) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  p[threadIdx.x] = __hadd(p[threadIdx.x], __float2half(tile.shfl_down(1.0f, 1)));
  cg::this_grid().sync();
})",
                                                   /*compile=*/true);
  CHECK(project.summary(findings).empty());
  CHECK(statuses(findings) == Strings{"k compiled"});
}

} // namespace gpuls::test
