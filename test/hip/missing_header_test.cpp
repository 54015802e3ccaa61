#include "test/hip/hip_fixture.h"

namespace gpuls::test {
namespace {

/// The header is on line 1.
GpuFindings checkWithout(const std::string& header, const std::string& text, bool compile = true) {
  return sharedProject().checkSource("#include <" + header + ">\n" + text, compile);
}

Strings summaryOf(const GpuFindings& findings) { return sharedProject().summary(findings); }

const std::string noted = "1 note library-header-unavailable";

} // namespace

TEST_CASE("a missing header costs only the kernels that need it") {
  const GpuFindings findings = checkWithout("absent.h", R"(struct Cell { lib::real value; int n; };
struct Grid { Cell first; };
constexpr int tile() { return LIB_TILE; }
__device__ float noise() { return lib_random(); }
__global__ void plain(int* p) { *p = 1; }
template <int N> __global__ void bounded(int* p) { *p = N; }
__global__ void by_type(Grid* p) { p[1].first.n = 1; }
__global__ void by_size(int* p) { __shared__ int s[tile()]; *p = s[*p]; }
__global__ void by_callee(float* p) { *p = noise(); }
__global__ void by_macro(float* LIB_RESTRICT p) { *p = 1; }
template <class T> __global__ void by_launch(T* p) { *p = 1; }
void run(int* p) { lib::vector<float> v; bounded<2><<<1, 64>>>(p); by_launch<<<1, 1>>>(v.data()); })");
  CHECK(statuses(findings) == Strings{"plain compiled", "bounded<2> compiled", "by_type skipped", "by_size skipped",
                                      "by_callee skipped", "by_macro skipped", "by_launch skipped"});
  CHECK(summaryOf(findings) == Strings{noted, "10 note kernel-not-checked", "11 note kernel-not-checked",
                                       "12 note kernel-not-checked", "8 note kernel-not-checked",
                                       "9 note kernel-not-checked"});
  CHECK_THAT(findings.kernels.at(3).reason, Catch::Contains("'LIB_TILE'") && Catch::Contains("'absent.h'"));
}

TEST_CASE("a launch with an unknown argument still has the kernel that it names in full compiled") {
  CHECK(statuses(checkWithout("absent.h", R"(typedef lib_real real;
template <int N> __global__ void named(int* p) { p[0] = N; }
template <class T> __global__ void guessed(T* p) { *p = 1; }
template <int N, class T = int> __global__ void partly(T* p) { *p = N; }
void run() {
  named<2><<<1, 1>>>(lib_data());
  hipLaunchKernelGGL(named<3>, 1, 1, 0, lib_stream(), nullptr);
  partly<2><<<1, 1>>>(lib_data());
}
void guess() { guessed<real><<<1, 1>>>(lib_data()); })")) ==
        Strings{"named<2> compiled", "named<3> compiled", "guessed<int> skipped", "partly skipped"});
}

TEST_CASE("a kernel that Clang passes over after an unknown macro is still listed") {
  CHECK(statuses(checkWithout("absent.h", R"(LIB_NAMESPACE_BEGIN
__global__ void first(int* p) { *p = 1; }
__global__ void declared(int* p);
__global__ void __launch_bounds__(64) second(int* p) { *p = 1; })")) == Strings{"first skipped", "second compiled"});
}

TEST_CASE("faults that no header could cure are found past a missing one") {
  CHECK(summaryOf(checkWithout("absent.h", R"(float gain;
__global__ void a(float* p) { *p = gain; }
__global__ void b(float* p) { if (threadIdx.x) __syncthreads(); }
__global__ void c(float* p) { *p = 1 }
void d(float* p) { b<<<1, 1>>>(p, p); }
void e(float* p) { lib_start(); b<<<1, 2048>>>(p); })",
                               false)) == Strings{noted, "3 error clang", "4 warning divergent-barrier",
                                                  "5 error clang", "6 error clang", "7 error block-size-limit"});
}

TEST_CASE("no rule speaks of what a missing header's code may change") {
  CHECK(summaryOf(checkWithout("absent.h", R"(__global__ void k(float* p) { *p = 1; }
struct V { float x; };
V sum(V a, V b) { return a + b; }
int first() { return lib::get<0>(); }
void print(long n) { printf("%" LIB_FORMAT, n); }
typedef lib_real real;
template <class T> T half(T v) { static_assert(sizeof(T) == 8); return v; }
void run() {
  int threads = 2048;
  float* p = (float*)malloc(4);
  lib::tune<lib::fast>(threads, p);
  dim3 block(threads);
  k<<<1, block>>>(p);
  half<real>(1);
}
double measure() {
  lib::Timer timer;
  double seconds = timer.seconds();
  return seconds;
})",
                               false)) == Strings{noted});
}

TEST_CASE("figures do not rest on a macro that a missing header may set") {
  const std::string text = R"(#ifndef TILE
#define TILE 65536
#endif
#ifdef SINGLE
typedef float real;
#else
typedef double real;
#endif
__global__ void sized(int* p) { __shared__ int s[TILE / 64]; s[*p] = 1; *p = s[0]; }
__global__ void typed(real* p) { *p = 1; }
__global__ void plain(int* p) {
#ifdef __CUDACC__
  *p = 1;
#endif
})";
  CHECK(statuses(checkWithout("config.h", text)) == Strings{"sized skipped", "typed skipped", "plain compiled"});
  CHECK(statuses(checkWithout("tiles/absent.h", text)) == Strings{"sized skipped", "typed compiled", "plain compiled"});
  CHECK(statuses(checkWithout("rocblas/absent.h", text)) ==
        Strings{"sized compiled", "typed compiled", "plain compiled"});
}

TEST_CASE("MPI and OpenMP need not be installed") {
  const GpuFindings findings = checkWithout("mpi.h", R"(#include <omp.h>
__global__ void k(double* p) { *p = 1; }
void run(double* p) {
  MPI_Comm comm = MPI_COMM_WORLD, none = NULL;
  MPI_Request request = 0;
  if (comm != MPI_COMM_NULL && none == 0 && omp_get_thread_num() == 0)
    MPI_Isend(p, 1, MPI_DOUBLE, 0, 0, comm, &request);
}
void rare(MPI_Message* message) { MPI_Mrecv(0, 0, MPI_INT, message, MPI_STATUS_IGNORE); }
void wrong() { MPI_Barrier(); }
void slip() { misspelt(); })");
  CHECK(summaryOf(findings) == Strings{"11 error clang", "12 error clang"});
  CHECK(statuses(findings) == Strings{"k compiled"});
}

TEST_CASE("a header that the build generates is no error, and a slip for one that is there is") {
  HipProject project;
  project.write("rates.h", "");
  const FileId file = project.write("main.hip", "#include \"shader.spv.h\"\n#include \"Rates.h\"\n#include \"rate.h\"");
  CHECK(project.summary(project.check(file)) ==
        Strings{"main.hip:1 note library-header-unavailable", "main.hip:2 error clang", "main.hip:3 error clang"});
}

TEST_CASE("a project's header is found though a library's is missing before it") {
  HipProject project;
  project.write("rates.h", "constexpr int second = 1;");
  const FileId file = project.write("main.hip", "#include <absent.h>\n#include <rates.h>\nint n = second;");
  CHECK(project.summary(project.check(file)) == Strings{"main.hip:1 note library-header-unavailable"});
}

} // namespace gpuls::test
