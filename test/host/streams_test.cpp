#include "test/host/host_fixture.h"

namespace gpuls::test {
namespace {

const std::string streams = R"(real, pinned, allocatable :: a(:)
real :: pageable(n), time
real, device :: a_d(n), b_d(n), long_d(2 * n)
real, managed :: both(n)
integer(cuda_stream_kind) :: one, two, free, streams(4)
type(cudaEvent) :: start, done
allocate(a(n))
a = 1
a_d = 0
istat = cudaStreamCreate(one)
istat = cudaStreamCreate(two)
istat = cudaStreamCreateWithFlags(free, cudaStreamNonBlocking)
istat = cudaEventCreate(start)
istat = cudaEventCreate(done))";

} // namespace

TEST_CASE("creating a stream gives its variable a value, whatever that is called") {
  checkMarks(withProcedures("integer(cuda_stream_kind) :: lanes(4)\nreal, device :: a_d(n)", R"(
---
do i = 1, 4
  istat = cudaStreamCreate(lanes(i))
end do
print *, lanes
---
print *, lanes !! warning: uninitialized-read
)"));
}

TEST_CASE("the host waits before it uses the buffer of a copy") {
  checkMarks(withProcedures(streams, R"(
---
istat = cudaMemcpyAsync(a, a_d, n, one)
istat = cudaStreamSynchronize(two)
print *, a(1) !! warning: missing-synchronization
---
do i = 1, m
  a = i !! warning: missing-synchronization
  istat = cudaMemcpyAsync(a_d, a, n, one)
end do
---
istat = cudaEventRecord(done, one)
istat = cudaMemcpyAsync(a, a_d, n, one)
istat = cudaEventSynchronize(done)
print *, a !! warning: missing-synchronization
---
istat = cudaMemcpyAsync(a, a_d, n, free)
pageable = a_d
print *, a !! warning: missing-synchronization
---
istat = cudaEventRecord(start, 0)
istat = cudaEventRecord(done, 0)
istat = cudaEventElapsedTime(time, start, done) !! warning: missing-synchronization
---
!$cuf kernel do
do i = 1, n
  both(i) = i
end do
print *, both !! warning: managed-read-before-sync
---
istat = cudaMemcpyAsync(a, a_d, n, one)
istat = cudaEventRecord(done, one)
istat = cudaEventSynchronize(done)
print *, a
---
istat = cudaMemcpyAsync(a, a_d, n, one)
pageable = a_d
print *, a
---
istat = cudaMemcpyAsync(pageable, a_d, n, one)
print *, pageable
---
istat = cudaMemcpyAsync(a_d, a, n, one)
print *, a
---
istat = cudaMemcpyAsync(a, a_d, n / 2, one)
a(n) = 1
do while (cudaStreamQuery(one) /= cudaSuccess)
end do
print *, a
---
do j = 1, 4
  istat = cudaStreamCreate(streams(j))
  istat = cudaMemcpyAsync(a(j), a_d(j), 1, streams(j))
end do
do j = 1, 4
  istat = cudaStreamSynchronize(streams(j))
end do
print *, a
)"));
}

TEST_CASE("two streams use the same elements only in order") {
  checkMarks(withProcedures(streams, R"(
---
istat = cudaMemcpyAsync(a_d, a, n, one)
call twice<<<1, n, 0, two>>>(a_d) !! warning: missing-synchronization
---
call fill<<<1, n, 0, one>>>(a_d)
call twice<<<1, n, 0, two>>>(a_d) !! warning: missing-synchronization
---
call fill<<<1, n, 0, free>>>(b_d)
pageable = b_d !! warning: missing-synchronization
---
call fill<<<1, n, 0, one>>>(a_d)
istat = cudaEventRecord(done, one)
istat = cudaStreamWaitEvent(two, done, 0)
call twice<<<1, n, 0, two>>>(a_d)
---
call fill<<<1, n, 0, one>>>(a_d)
call fill<<<1, n>>>(b_d)
call twice<<<1, n, 0, two>>>(a_d)
---
call fill_from<<<1, n / 2, 0, one>>>(a_d, 0)
call fill_from<<<1, n / 2, 0, two>>>(a_d, n / 2)
---
call fill<<<1, n / 2, 0, one>>>(long_d(1))
call fill<<<1, n / 2, 0, two>>>(long_d(n + 1))
---
two = one
call fill<<<1, n, 0, one>>>(a_d)
call twice<<<1, n, 0, two>>>(a_d)
)"));
}

} // namespace gpuls::test
