#include "test/hip/hip_fixture.h"

namespace gpuls::test {

TEST_CASE("a kernel that is called like a function gets its chevrons") {
  const std::string kernel = "__global__ void k(int* p) {}\n";
  checkFix(kernel + "void f(int* p, dim3 grid) { int block_size = 64; k(p); }",
           kernel + "void f(int* p, dim3 grid) { int block_size = 64; k<<<grid, block_size>>>(p); }");
  checkFix(kernel + "void f(int* p, int blocks) { { int threads = 64; } k(p); int block = 1; }",
           kernel + "void f(int* p, int blocks) { { int threads = 64; } k<<<1, 1>>>(p); int block = 1; }");
  CHECK(sharedProject()
            .checkSource(kernel + "#define RUN(p) k(p)\nvoid f() { RUN(0); }")
            .diagnostics.at(0)
            .fixes.empty());
}

TEST_CASE("a launch bound that is a template argument is raised at the launch") {
  const std::string kernel = "template <class T, int N> __global__ void __launch_bounds__(N) k(T* p) {}\n";
  checkFix(kernel + "void f(int* p) { k<int, 64><<<1, 256>>>(p); }",
           kernel + "void f(int* p) { k<int, 256><<<1, 256>>>(p); }");
  CHECK(sharedProject()
            .checkSource(kernel + "template <int N> void f() { k<int, N><<<1, 256>>>(0); }\nvoid g() { f<64>(); }")
            .diagnostics.at(0)
            .fixes.empty());
}

} // namespace gpuls::test
