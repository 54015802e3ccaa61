#include "test/kernels/kernel_fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

TEST_CASE("a pure kernel compiles, whatever it does") {
  const KernelProject project;
  project.write("a.cuf", R"(module m
real, device :: last
contains
attributes(global) pure subroutine fill(x)
  real, intent(inout) :: x(32)
  real, shared :: t(32)
  t(threadIdx%x) = x(1)
  call syncthreads()
  last = t(1)
end subroutine
end module
)");
  CHECK(kernelNamed(project.check(), "fill")["sharedBytes"] == 128);
}

TEST_CASE("-freal-4-real-8 promotes a kind that is written out") {
  const KernelProject project;
  project.write(".gpuls.json", R"({"flags": ["-freal-4-real-8"]})");
  project.write("a.cuf", R"(module m
contains
attributes(device) real function twice(v)
  real, value :: v
  twice = 2 * v
end function
attributes(global) subroutine fill(x)
  real*4 :: x(32)
  real(4), shared :: t(32)
  t(threadIdx%x) = twice(x(1)) + twice(1.0_4) + twice(real(threadIdx%x, 4))
  call syncthreads()
  x(1) = t(1)
end subroutine
end module
)");
  CHECK(kernelNamed(project.check(), "fill")["sharedBytes"] == 256);
}

} // namespace
} // namespace gpuls::test
