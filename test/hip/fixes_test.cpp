#include "test/hip/hip_fixture.h"

namespace gpuls::test {
namespace {

/// `@` in the text stands for the part that the fix changes.
void checkFixIn(llvm::StringRef text, const char* before, const char* after, Safety safety = Safety::Unsafe) {
  const auto [head, tail] = text.split('@');
  checkFix((head + before + tail).str(), (head + after + tail).str(), safety);
}

void checkNoFixIn(llvm::StringRef text, const char* part, Severity severity = Severity::Warning) {
  const auto [head, tail] = text.split('@');
  INFO(part);
  const GpuFindings findings = sharedProject().checkSource((head + part + tail).str());
  REQUIRE(findings.diagnostics.size() == 1);
  CHECK(findings.diagnostics[0].severity == severity);
  CHECK(findings.diagnostics[0].fixes.empty());
}

} // namespace

TEST_CASE("hip_pinned_shadow is removed in every spelling") {
  const char* texture = "@texture<float, 1> t;";
  checkFixIn(texture, "__attribute__((hip_pinned_shadow)) ", "", Safety::Safe);
  checkFixIn(texture, "__attribute__ (( __hip_pinned_shadow__ )) ", "", Safety::Safe);
  checkFixIn(texture, "[[clang::hip_pinned_shadow]] ", "", Safety::Safe);
  checkFixIn(texture, "__attribute__((hip_pinned_shadow, used)) ", "__attribute__((used)) ", Safety::Safe);
  checkFixIn("texture<float, 1> t@;", " __attribute__((hip_pinned_shadow))", "", Safety::Safe);
  checkFixIn("#define PINNED __attribute__((hip_pinned_shadow, used))\n@texture<float, 1> t;", "PINNED ", "");
  checkFixIn("@int n;", "[[hip_pinned_shadow]] ", "__managed__ ");
  checkFix("int n __attribute__((hip_pinned_shadow));", "__managed__ int n;");
}

TEST_CASE("CUDA names become HIP's") {
  checkFixIn("void f() { @ p; (void)p; }", "cudaDeviceProp", "hipDeviceProp_t", Safety::Safe);
  checkFixIn("#define OK(call) ((call) == @)\nbool f() { return OK(hipDeviceReset()); }", "cudaSuccess", "hipSuccess",
             Safety::Safe);

  HipProject& project = sharedProject();
  const GpuFindings findings =
      project.checkSource("void f(float* a) { (void)cudaMemcpy(a, a, 4, cudaMemcpyDeviceToDevice); }");
  REQUIRE(project.summary(findings) == Strings{"1 error cuda-api-name", "1 error cuda-api-name"});
  CHECK(project.applied(findings.diagnostics[0].fixes.at(1)) ==
        "void f(float* a) { (void)hipMemcpy(a, a, 4, hipMemcpyDeviceToDevice); }");
}

TEST_CASE("a CUDA name is safe to change only in a file that is HIP alone") {
  checkFixIn("#ifndef QUIET\nvoid f() { (void)@(); }\n#endif", "cudaDeviceReset", "hipDeviceReset");
  checkFixIn("#ifdef OLD\nint cudaDeviceReset();\n#endif\nvoid f() { (void)@(); }", "cudaDeviceReset",
             "hipDeviceReset");
  checkFixIn("#ifdef __NVCC__\nint n;\n#endif\nvoid f() { (void)@(); }", "cudaDeviceReset", "hipDeviceReset");
  checkFixIn("#ifndef A_H\n#define A_H\nvoid f() { (void)@(); }\n#endif", "cudaDeviceReset", "hipDeviceReset",
             Safety::Safe);

  HipProject& project = sharedProject();
  const GpuFindings broken = project.checkSource("void f() { (void)cudaDeviceReset(); }\nint g() { return 1 }");
  CHECK(broken.diagnostics.at(0).fixes.at(0).safety == Safety::Unsafe);
  CHECK(project.summary(project.checkSource("struct P {};\nvoid f(P p) { p.cudaFree(); }")) ==
        Strings{"2 error clang"});
}

TEST_CASE("the CUDA branch of a file for both platforms is left as it is") {
  const char* text = GENERATE("#ifdef USE_HIP\n(void)hipFree(p);\n#else\n(void)cudaFree(p);\n#endif",
                              "#if !defined(USE_HIP)\r\n(void)cudaFree(p);\r\n#endif");
  const GpuFindings findings = sharedProject().checkSource(std::string("void f(int* p) {\n") + text + "\n}");
  REQUIRE(findings.diagnostics.size() == 1);
  CHECK(findings.diagnostics[0].severity == Severity::Note);
  CHECK(findings.diagnostics[0].fixes.empty());
  CHECK(findings.diagnostics[0].missingDefine == "USE_HIP");
}

TEST_CASE("Clang's fix-its are offered") {
  checkFixIn("int f(int count) { return @; }", "counts", "count");
  checkFixIn("int f() { return 1@ }", "", ";");
}

TEST_CASE("a launch bound is raised, unless it is worked out from a template argument") {
  const char* kernel = "template <int N> __global__ void __launch_bounds__(@) k(float* x) { x[threadIdx.x] = N; }\n"
                       "void run(float* x) { k<128><<<1, 256>>>(x); }";
  checkFixIn(kernel, "128", "256");
  checkNoFixIn(kernel, "N / 2", Severity::Error);
}

TEST_CASE("32-lane habits are widened") {
  const char* kernel = "__global__ void k(int* p) { @ }";
  checkFixIn(kernel, "const unsigned int m = __ballot(*p); *p = m != 0;",
             "const unsigned long long m = __ballot(*p); *p = m != 0;");
  checkFixIn(kernel, "int m; m = __ballot(*p); *p = m != 0;", "unsigned long long m; m = __ballot(*p); *p = m != 0;");
  checkFixIn(kernel, "*p = __clz(__ballot(*p));", "*p = __clzll(__ballot(*p));");
  checkFixIn(kernel, "*p = __ballot(*p) != ~0u;", "*p = __ballot(*p) != __ballot(1);");
  checkFixIn(kernel, "*p = (*p << __lane_id()) > 0;", "*p = (static_cast<unsigned long long>(*p) << __lane_id()) > 0;");
  checkFixIn(kernel, "p[threadIdx.x & 31] = __shfl(*p, 0);", "p[threadIdx.x & 31] = __shfl(*p, 0, 32);");
}

TEST_CASE("a lane mask is widened all the way to its uses") {
  const char* kernel = "__global__ void k(int* p) { @ }";
  checkFixIn(kernel, "*p = __popc((unsigned)__ballot(*p));", "*p = __popcll((unsigned long long)__ballot(*p));");
  checkFixIn(kernel, "unsigned m = __ballot(*p); *p = __popc(m & ~1ull) + __clz(~m);",
             "unsigned long long m = __ballot(*p); *p = __popcll(m & ~1ull) + __clzll(~m);");
  checkFixIn(kernel, "unsigned bit = 1u << __lane_id(); *p = __popc(bit - 1);",
             "unsigned long long bit = 1ull << __lane_id(); *p = __popcll(bit - 1);");
  checkNoFixIn(kernel, "*p = (int)__ballot(*p);");
  checkNoFixIn(kernel, "int m = __ballot(*p); p = &m;");
}

TEST_CASE("a barrier stays where it needs its branch") {
  const char* kernel = "__global__ void k(int* p) { if (threadIdx.x < 4) { @ } }";
  checkNoFixIn(kernel, "int v = *p; __syncthreads_count(v);");
  checkNoFixIn(kernel, "__syncthreads_or(p[threadIdx.x]);");
}

TEST_CASE("a barrier moves out of its branch, whatever the line ends") {
  checkFixIn("__global__ void k(int* p) {\n  if (threadIdx.x) {\n    *p = 1;@\n}", "\n    __syncthreads();\n  }",
             "\n  }\n  __syncthreads();");
  HipProject project;
  const GpuFindings findings = project.check(project.write(
      "saved.hip",
      "\xEF\xBB\xBF#include <hip/hip_runtime.h>\r\n// caf\xE9\r\n__global__ void k() {\r\n\tif (threadIdx.x) "
      "{\r\n\t\t__syncthreads();\r\n\t}\r\n}"));
  REQUIRE(project.summary(findings) == Strings{"saved.hip:5 warning divergent-barrier"});
  CHECK(project.applied(findings.diagnostics[0].fixes.at(0)).ends_with("{\r\n\t}\r\n\t__syncthreads();\r\n}"));
}

TEST_CASE("memory is released by the call that matches its allocation") {
  checkFixIn("void f() { int* p = new int[2]; @; }", "(void)hipFree(p)", "delete[] p", Safety::Safe);
  checkFixIn("void f() { int* p; (void)hipHostMalloc(&p, 4); @; }", "delete p", "(void)hipHostFree(p)", Safety::Safe);

  const GpuFindings used = sharedProject().checkSource("bool f() { void* p = malloc(4); return hipFree(p) == 0; }");
  REQUIRE(used.diagnostics.size() == 1);
  CHECK(used.diagnostics[0].fixes.empty());
}

TEST_CASE("a release is safe to change only if the same allocation reaches it in every configuration") {
  for (const char* text :
       {"void f() { int* p;\n#ifdef CPU\np = (int*)malloc(4);\n#else\n(void)hipMalloc(&p, 4);\n#endif\n@; }",
        "#define GET(p) (void)hipMalloc(&p, 4)\nvoid f() { int* p; GET(p); @; }",
        "constexpr bool on = 1;\nvoid f() { int* p; if (on) (void)hipMalloc(&p, 4); else p = (int*)malloc(4); @; }",
        "template <class T> void f() { T* p; (void)hipMalloc(&p, 4); @; }\ntemplate void f<int>();",
        "struct S { ~S(); };\nvoid f() { S* p; (void)hipMalloc(&p, 4); @; }"})
    checkFixIn(text, "free(p)", "(void)hipFree(p)");
  checkNoFixIn("template <bool Gpu> void f() { int* p; if constexpr (Gpu) (void)hipMalloc(&p, 4); else p = "
               "(int*)malloc(4); @; }\n"
               "template void f<true>();\ntemplate void f<false>();",
               "free(p)");
}

TEST_CASE("a mask is not widened where 32-bit arithmetic would stay behind") {
  const char* kernel = "__global__ void k(int* o, int b) { unsigned m = __ballot(o[0]); @ }";
  checkNoFixIn(kernel, "o[1] = 31 - __clz(m);");
  checkNoFixIn(kernel, "m ^= 1 << b; o[1] = m != 0;");
}

TEST_CASE("device variables are reached through their symbols") {
  const char* host = "__device__ int a[4]; __global__ void k(int*) {}\nvoid f(int i) {\n  @\n}";
  checkFixIn(host, "a[i + 1] = 2;",
             "int a_value4 = 2;\n  (void)hipMemcpyToSymbol(HIP_SYMBOL(a), &a_value4, sizeof a_value4, (i + 1) * sizeof "
             "a_value4);");
  checkFixIn(host, "i = a[i];",
             "int a_value4;\n  (void)hipMemcpyFromSymbol(&a_value4, HIP_SYMBOL(a), sizeof a_value4, i * sizeof "
             "a_value4);\n  i = a_value4;");
  checkFixIn(host, "(void)hipMemcpy(a, &i, 4, hipMemcpyHostToDevice);",
             "(void)hipMemcpyToSymbol(HIP_SYMBOL(a), &i, 4, 0, hipMemcpyHostToDevice);");
  checkFixIn(host, "k<<<1, 1>>>(a);",
             "void* a_address4 = nullptr;\n  (void)hipGetSymbolAddress(&a_address4, HIP_SYMBOL(a));\n  k<<<1, "
             "1>>>(static_cast<int *>(a_address4));");
}

TEST_CASE("a copy whose arguments come from one macro is not rewritten") {
  const GpuFindings findings =
      sharedProject().checkSource("__constant__ float table[4];\n#define ALL_OF(p) p, 16\n"
                                  "void f(float* h) { (void)hipMemcpy(table, ALL_OF(h), hipMemcpyHostToDevice); }");
  REQUIRE(findings.diagnostics.size() == 1);
  CHECK(findings.diagnostics[0].fixes.empty());
}

TEST_CASE("the locals that a symbol's copy needs compile where they stand") {
  const char* host = "namespace { __device__ int a[4]; __device__ void (*g)(); }\nvoid f(int i) {\n  @\n}";
  checkFixIn(host, "switch (i) { case 0: a[0] = 1; break; default:; }",
             "switch (i) { case 0: int a_value4;\n  a_value4 = 1;\n  (void)hipMemcpyToSymbol(HIP_SYMBOL(a), &a_value4, "
             "sizeof a_value4, 0 * sizeof a_value4); break; default:; }");
  checkFixIn(host, "int g_value4 = i; g = nullptr;",
             "int g_value4 = i; void (*g_value4b)() = nullptr;\n  (void)hipMemcpyToSymbol(HIP_SYMBOL(g), &g_value4b, "
             "sizeof g_value4b);");
  checkNoFixIn(host, "int j = i, v = a[j];");
  checkNoFixIn(host, "int j = ++i, v = a[i];");

  HipProject& project = sharedProject();
  const GpuFindings twice = project.checkSource("__device__ int n; int f() { return n + n; }");
  REQUIRE(twice.diagnostics.size() == 2);
  CHECK(project.applied(twice.diagnostics[0].fixes.at(0)).ends_with("return n_value2 + n; }"));
  CHECK(project.applied(twice.diagnostics[1].fixes.at(0)).ends_with("return n + n_value2_2; }"));
}

TEST_CASE("shared memory is counted in the elements that the kernel uses") {
  const char* raw = "template <class T> __global__ void k(T* p) { extern __shared__ char s[]; *p = ((T*)s)[0]; }\n@";
  checkFixIn(raw, "void f(double* p) { k<<<1, 64>>>(p); }",
             "void f(double* p) { k<<<1, 64, 64 * sizeof(double)>>>(p); }");
  checkNoFixIn(raw, "template <class T> void f(T* p) { k<<<1, 64>>>(p); } template void f(double*);");
}

TEST_CASE("launches get their shared memory and their shape") {
  const char* host = "__global__ void k(double* p) { extern __shared__ double s[]; *p = s[0]; }\n"
                     "void f(double* p, int n, dim3 b) { @; }";
  checkFixIn(host, "k<<<1, n + 1>>>(p)", "k<<<1, n + 1, (n + 1) * sizeof(double)>>>(p)");
  checkFixIn(host, "hipLaunchKernelGGL(k, 1, b, 0, 0, p)",
             "hipLaunchKernelGGL(k, 1, b, b.x * b.y * b.z * sizeof(double), 0, p)");
  checkFixIn(host, "hipLaunchKernelGGL(k, dim3(64), 4096, n, 0, p)", "hipLaunchKernelGGL(k, 4096, dim3(64), n, 0, p)");
  checkFixIn(host, "k<<<100 / 256, 256, n>>>(p)", "k<<<(100 + 256 - 1) / 256, 256, n>>>(p)");
}

TEST_CASE("guards learn of HIP") {
  checkFixIn("__global__ void k(int* p) {\n#@\n  *p = 1;\n#endif\n}", "ifdef __CUDA_ARCH__",
             "if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)");
  checkFixIn("__host__ __device__ void f(int* p) {\n#@\n  ++*p;\n#else\n  atomicAdd(p, 1);\n#endif\n}",
             "ifndef __CUDA_ARCH__", "if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)");
  checkFixIn("#if defined(@)\nint lanes = 64;\n#endif\n", "__HIP_PLATFORM_HCC__", "__HIP_PLATFORM_AMD__");
}

} // namespace gpuls::test
