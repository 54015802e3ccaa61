#include "test/host/host_fixture.h"

namespace gpuls::test {

TEST_CASE("data is used only while it is allocated") {
  checkMarks(withProcedures("real, device, allocatable :: a_d(:), b_d(:)\nreal :: a(n)", R"(
---
call fill<<<1, n>>>(a_d) !! warning: unallocated-use
---
allocate(a_d(n))
deallocate(a_d)
a_d = 0 !! warning: unallocated-use
---
allocate(a_d(n))
deallocate(a_d)
deallocate(a_d) !! warning: unallocated-use
---
do i = 1, m
  allocate(a_d(n)) !! warning: unallocated-use
end do
---
allocate(a_d(n))
do i = 1, m
  a_d = 0 !! warning: unallocated-use
  deallocate(a_d, stat=istat)
end do
---
if (flag) allocate(a_d(n))
a_d = 0 !! warning: unallocated-use
---
allocate(a_d(n))
call move_alloc(a_d, b_d)
b_d = 0
a_d = 0 !! warning: unallocated-use
---
if (flag) allocate(a_d(n))
if (flag) a_d = 0
if (flag) deallocate(a_d)
---
if (m == 1) then
  allocate(a_d(n))
else if (m == 2) then
  allocate(a_d(2 * n))
end if
a_d = 0
---
do i = 1, m
  if (i == 1) allocate(a_d(n))
  a_d = 0
end do
---
allocate(a_d(n))
if (flag) then
  deallocate(a_d)
  call give_up()
end if
a_d = 0
---
if (m > 0) allocate(a_d(m))
do i = 1, m
  a_d(i) = 0
end do
---
a = 1
a_d = a
if (allocated(b_d)) deallocate(b_d)
deallocate(b_d, stat=istat)
---
allocate(a_d(n), stat=istat)
if (istat /= 0) allocate(a_d(n / 2))
---
do i = 1, m
  block
    real, device, allocatable :: c_d(:)
    allocate(c_d(n))
  end block
end do
---
logical :: wanted
wanted = .true.
if (wanted) allocate(a_d(n))
a_d = 0
)"));
}

TEST_CASE("a test does not guard the rest of its own expression") {
  checkMarks(R"(
subroutine s(a, p, x)
  real, allocatable :: a(:)
  real, pointer :: p(:)
  real, optional :: x
  if (allocated(a) .and. size(a) > 1) print *, 1 !! warning: unallocated-use
  if (associated(p) .and. p(1) > 0) print *, 1 !! warning: unallocated-use
  if (present(x) .and. x > 0) print *, 1 !! warning: absent-optional
  if (allocated(a)) then
    if (allocated(a) .and. size(a) > 1) print *, 1
  end if
end subroutine
)");
}

TEST_CASE("an optional argument is used only where it is present") {
  checkMarks(R"(
module m
contains
  subroutine needs(x)
    real :: x
  end subroutine
  subroutine takes(x)
    real, optional :: x
  end subroutine
  subroutine passes(x, y)
    real, optional :: x, y
    call takes(x)
    call needs(y) !! warning: absent-optional
  end subroutine
  subroutine defaults(x)
    real, optional :: x
    if (.not. present(x)) x = 1 !! warning: absent-optional
  end subroutine
  subroutine guarded(x, y, z, mask, mode)
    real, optional :: x, y, z
    logical, optional :: mask(2)
    logical :: given
    print *, sum([1, 2], mask=mask)
    given = present(y)
    if (given) print *, y
    if (mode == 2) print *, z
    if (.not. present(x)) call give_up()
    print *, x
  end subroutine
  subroutine by_build(x)
    real, optional :: x
#ifndef PLAIN
    print *, x
#endif
  end subroutine
  subroutine leaves(x)
    real, optional :: x
    if (.not. present(x)) return
    print *, x
  end subroutine
end module
)");
}

TEST_CASE("a loop hides a fault only if a test may have seen that it is empty") {
  checkMarks(withProcedures("real, allocatable :: a(:)", R"(
---
if (flag) allocate(a(n))
do i = 1, n
  a(i) = 0 !! warning: unallocated-use
end do
---
if (flag) allocate(a(n))
do i = 1, n
  do j = 1, m
    a(i) = 0
  end do
end do
---
if (flag) allocate(a(n))
if (flag) then
  do i = 1, n
    a(i) = 0
  end do
end if
)") + R"(
subroutine scale(a, m, factor, extra)
  real :: a(m)
  real, optional :: factor, extra(:)
  do i = 1, m
    a(i) = extra(i) * factor !! warning: absent-optional
  end do
end subroutine
)");
}

TEST_CASE("an optional argument that all calls give is not absent") {
  const auto findingsWith = [](const std::string& calls) {
    return FortranProject("!- scaling.f90\nmodule scaling\ncontains\nsubroutine scale(a, factor)\n"
                          "real, optional :: factor\na = a * factor\nend subroutine\nend module\n"
                          "!- user.f90\nsubroutine user(a, mine)\nuse scaling\nreal, optional :: mine\n" +
                          calls + "\nend subroutine\n")
        .findings();
  };
  CHECK(findingsWith("call scale(a, 2.0)\ncall scale(factor=3.0, a=a)").empty());
  CHECK(findingsWith("call scale(a, mine)").size() == 1);
  CHECK(findingsWith("continue").size() == 1);
  const std::vector<Diagnostic> findings = findingsWith("call scale(a, 2.0)\ncall scale(a)");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].related.back().message == "this call leaves it out");
}

TEST_CASE("the fix asks in an IF of its own") {
  const auto fixed = [](const std::string& statements) {
    const std::string text =
        afterFix("subroutine s(x, y)\nlogical, optional :: x\nlogical :: y\n" + statements + "end subroutine\n",
                 "Ask in an IF of its own");
    return llvm::StringRef(text).split(":: y\n").second.split("end subroutine").first.str();
  };
  CHECK(fixed("if (present(x) .and. x) y = x ! kept\n") == "if (present(x)) then\nif (x) y = x ! kept\nend if\n");
  CHECK(fixed("IF (PRESENT(x) .AND. y .AND. x) THEN\n  y = x\nEND IF\n") ==
        "IF (PRESENT(x)) THEN\nIF (y .AND. x) THEN\n  y = x\nEND IF\nEND IF\n");
  const std::vector<Diagnostic> withElse =
      FortranProject("subroutine s(x)\nlogical, optional :: x\nif (present(x) .and. x) then\nelse\nend if\nend\n")
          .findings();
  REQUIRE(withElse.size() == 1);
  CHECK(withElse[0].fixes.empty());
}

TEST_CASE("a routine that gets only an address does not allocate") {
  checkMarks(withProcedures("real, device, allocatable :: a_d(:)\nreal, allocatable :: a(:)", R"(
---
istat = cudaforSetDefaultStream(a_d, 0_8)
a_d = 0 !! warning: unallocated-use
---
call elsewhere(a)
deallocate(a) !! warning: unallocated-use
---
istat = cudaMalloc(a_d, n)
a_d = 0
)"));
}

TEST_CASE("the last pointer to device memory is not lost") {
  checkMarks(withProcedures("real, device, pointer :: p(:), q(:)", R"(
---
allocate(p(n)) !! warning: device-memory-leak
p = 0
---
allocate(p(n)) !! warning: device-memory-leak
allocate(q(n))
p => q
deallocate(p)
---
allocate(p(n))
q => p
deallocate(q)
p = 0 !! warning: unallocated-use
---
allocate(p(n))
q => p
nullify(p)
deallocate(q)
---
real, device, pointer, save :: kept(:)
allocate(p(n))
kept => p
---
real, device, pointer :: t(:)
allocate(p(n), q(n))
do i = 1, m
  t => p
  p => q
  q => t
end do
deallocate(p, q)
---
type(c_devptr) :: address
call c_f_pointer(address, p, [n])
p = 0
)"));
}

TEST_CASE("copies and sections stay within both sides") {
  checkMarks(withProcedures(
      "real, device, allocatable :: a_d(:)\nreal, allocatable :: a(:)\nallocate(a(m), a_d(m))\na = 1", R"(
---
istat = cudaMemcpy(a_d, a, 4 * m) !! warning: out-of-bounds
---
istat = cudaMemcpy(a_d(2), a, m) !! warning: out-of-bounds
---
istat = cudaMemset(a_d, 0.0, m + 1) !! warning: out-of-bounds
---
a_d(1:m + 1) = 0 !! warning: out-of-bounds
---
do i = 1, m
  a(i) = a(i - 1) !! warning: out-of-bounds
end do
---
istat = cudaMemcpy(a_d(2), a, m - 1)
istat = cudaMemcpy(a_d, a, size(a))
a_d(m + 1:m) = 0
do i = 1, m
  if (i > 1) a(i) = a(i - 1)
end do
do i = 1, m + 1
  if (i > m) exit
  a(i) = 0
end do
do i = 1, m
  do j = 1, i - 1
    a(j) = a(i - 1)
  end do
end do
)"));
}

} // namespace gpuls::test
