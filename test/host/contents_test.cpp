#include "test/host/host_fixture.h"

namespace gpuls::test {
namespace {

const std::string twins = "real :: a(n), b(n), x, y\nreal, device :: a_d(n), b_d(n)";

std::vector<std::string> notesOn(const std::string& body) {
  std::vector<std::string> messages;
  FortranProject project(withProcedures(twins, "---\n" + body));
  for (const Diagnostic& finding : project.findings())
    if (finding.code == "redundant-transfer")
      messages.push_back(finding.message);
  return messages;
}

} // namespace

TEST_CASE("a kernel or a copy reads only what was written") {
  checkMarks(withProcedures(twins, R"(
---
do i = 1, m
  call twice<<<1, n>>>(a_d) !! warning: uninitialized-read
end do
---
call add<<<1, n>>>(a_d, b_d) !! warning: uninitialized-read
---
a = a_d !! warning: uninitialized-read
---
a_d = a !! warning: uninitialized-read
---
a = 1
if (flag) a_d = a
call twice<<<1, n>>>(a_d) !! warning: uninitialized-read
---
a_d = 1
!$cuf kernel do
do i = 1, n
  x = x + a_d(i) !! warning: uninitialized-read
end do
---
call fill<<<1, n>>>(a_d)
call twice<<<1, n>>>(a_d)
call blend<<<1, n>>>(b_d, 0.0)
---
do i = 1, m
  if (i > 1) call add<<<1, n>>>(a_d, b_d)
  call fill<<<1, n>>>(a_d)
end do
---
!$cuf kernel do
do i = 1, n
  x = i
  a_d(i) = x
  b_d(i) = a_d(i)
end do
---
istat = cudaMemset(a_d, 0.0, n)
call twice<<<1, n>>>(a_d)
)"));
}

TEST_CASE("a read on the device is no evidence if a flag or data can turn it off") {
  const auto loop = [](const std::string& body, const std::string& mark = "") {
    return "---\nb_d = 0\n!$cuf kernel do\ndo i = 1, n\n" + body + mark + "\nend do\n";
  };
  const std::string mark = " !! warning: uninitialized-read";
  checkMarks(withProcedures(twins, loop("if (i > m) then\nb_d(i) = 0\nelse if (flag) then\nb_d(i) = a_d(i)\nend if") +
                                       loop("if (b_d(i) > 0) b_d(i) = a_d(i)") +
                                       loop("x = b_d(i)\nif (x == 0) cycle\nb_d(i) = a_d(i)") +
                                       loop("if (i > m) cycle\nb_d(i) = a_d(i)", mark) +
                                       loop("do j = 1, m\nif (flag) exit\nend do\nb_d(i) = a_d(i)", mark)));
}

TEST_CASE("a launch that runs on only some iterations still needs its copies") {
  checkMarks(withProcedures(twins, R"(
---
do i = 1, m
  if (i > 2) call twice<<<1, n>>>(a_d) !! warning: uninitialized-read
end do
---
do i = 1, m
  if (i > 2) call twice<<<1, n>>>(a_d)
  if (i == 1) a_d = 1
end do
---
a = 1
a_d = a
do i = 1, m
  if (i > 2) call twice<<<1, n>>>(a_d)
end do
print *, a !! warning: stale-copy
---
a = 1
a_d = a
if (flag) call twice<<<1, n>>>(a_d)
if (flag) a = a_d
print *, a
---
a = 1
a_d = a
if (flag) call twice<<<1, n>>>(a_d)
if (.not. flag) print *, a
)"));
}

TEST_CASE("a download after the loop is too late for the output in it") {
  const auto steps = [](const std::string& output) {
    return "---\na = 1\na_d = a\ndo i = 1, m\ncall twice<<<1, n>>>(a_d)\n" + output + "\nend do\na = a_d\nprint *, a\n";
  };
  checkMarks(withProcedures(twins, steps("if (mod(i, 10) == 0) print *, a !! warning: stale-copy") +
                                       steps("if (mod(i, 10) == 0) a = a_d\nif (mod(i, 10) == 0) print *, a") +
                                       steps("b = a_d\nprint *, b - a")));
}

TEST_CASE("an upload where a download is meant is turned round") {
  const std::string start = "---\na = 0\ncall fill<<<1, n>>>(a_d)\na_d = a";
  checkMarks(withProcedures(twins, start + " !! warning: stale-copy\nprint *, a\n" + start +
                                       "\ncall twice<<<1, n>>>(a_d)\na = a_d\nprint *, a\n"));
  CHECK_THAT(afterFix(withProcedures(twins, start + "\nprint *, a\n"), "Copy the other way"),
             Catch::Contains("(a_d)\na = a_d\nprint"));
}

TEST_CASE("host code reads only what was written") {
  checkMarks(withProcedures(twins, R"(
---
do i = 1, m
  x = x + i !! warning: uninitialized-read
end do
---
if (flag) x = 1
print *, x !! warning: uninitialized-read
---
if (flag) then
  x = 1
else
  print *, x !! warning: uninitialized-read
end if
---
print *, a(1) !! warning: uninitialized-read
---
if (flag) x = 1
if (flag) print *, x
---
do i = 1, m
  if (i > 1 .and. x > y) exit
  do j = 1, i - 1
    y = a(j)
  end do
  b(1:i - 1) = a(1:i - 1)
  a(i) = 1
  x = 1
  y = 1
end do
---
real :: saved = 0, shared, same, other
common /c/ shared
equivalence (same, other)
namelist /input/ x
other = 1
read (*, input)
print *, saved, shared, same, x
---
real, target :: t
real, pointer :: p
p => t
p = 1
call elsewhere(x)
read *, (a(i), i = 1, n)
write (*, *, iostat=istat) t, x, a, size(b), kind(y)
print *, istat
---
call inner()
print *, x, a
contains
subroutine inner()
  x = 1
  a = 1
end subroutine
---
real, allocatable :: list(:)
data z /1.0/
allocate(list(0))
list = [list, z]
---
!$ x = 1
associate (z => y)
  z = 1
end associate
print *, x, y
)"));
}

TEST_CASE("what an inactive branch names is not judged") {
  checkMarks(R"(!- a.F90
subroutine s(on_gpu)
  logical :: on_gpu
  real, allocatable :: a(:), b(:)
#ifdef NEVER
  allocate(a(3))
#endif
  if (on_gpu) a = 0
  if (on_gpu) b = 0 !! warning: unallocated-use
end subroutine
)");
}

TEST_CASE("a change that never gets to the other side leaves a stale copy") {
  checkMarks(withProcedures(twins + "\na = 1\na_d = a", R"(
---
call twice<<<1, n>>>(a_d)
print *, a !! warning: stale-copy
---
b = 0
call add<<<1, n>>>(a_d, b_d)
print *, b !! warning: stale-copy
---
do i = 1, m
  call twice<<<1, n>>>(a_d)
  if (mod(i, 10) == 0) print *, a !! warning: stale-copy
end do
---
do i = 1, m
  a = a + 1
  call add<<<1, n>>>(a_d, b_d) !! warning: stale-copy
  b = b_d
  print *, b
end do
---
call twice<<<1, n>>>(a_d)
b = a_d
print *, b - 2 * a
---
call twice<<<1, n>>>(a_d)
b = 2 * a
a = a_d
print *, a - b
---
a = 2 * a
call twice<<<1, n>>>(a_d)
b = a_d
print *, a - b
---
a = 0
call twice<<<1, n>>>(a_d)
a = a_d
print *, a
---
call scan_in_place<<<1, n>>>(a_d, b_d)
x = b_d(1)
print *, x - sum(a)
---
call twice<<<1, n>>>(a_d)
print *, maxval(a_d), a(1)
)"));
}

TEST_CASE("a copy that changes nothing, or that nothing reads, gets a note") {
  using Notes = std::vector<std::string>;
  const std::string use = "call add<<<1, n>>>(a_d, b_d)\nb = b_d\nprint *, b\n";
  CHECK(notesOn("a = 1\ndo i = 1, m\na_d = a\n" + use + "end do\n") ==
        Notes{"this copy of 1024 bytes from 'a' changes nothing: neither side was written since the loop's last trip"});
  CHECK(notesOn("a_d = 1\na = a_d\n") ==
        Notes{"this copy of 1024 bytes from 'a_d' is not needed: nothing reads 'a' afterwards"});
  CHECK(notesOn("do i = 1, m\na = i\na_d = a\n" + use + "end do\n").empty());
}

} // namespace gpuls::test
