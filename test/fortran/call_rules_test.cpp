#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

TEST_CASE("an actual has what the attributes of its dummy ask for") {
  checkMarks(R"(!- a.f90
module m
contains
  subroutine grow(x)
    real, allocatable :: x(:)
  end subroutine
  subroutine aim(x)
    real, pointer :: x(:)
  end subroutine
  subroutine look(x)
    real, pointer, intent(in) :: x(:)
  end subroutine
  subroutine plain(x)
    real :: x(:)
  end subroutine
  subroutine maybe(x)
    real, optional :: x(:)
  end subroutine
  subroutine watch(x)
    real, volatile :: x(:)
  end subroutine
  subroutine rename(s)
    character(:), allocatable :: s
  end subroutine
  subroutine share(x)
    real :: x[*]
  end subroutine
  subroutine run(rest, any, everywhere)
    real :: rest(*), any(..), everywhere[*], fixed(4)
    real, target :: aimed(4)
    real, allocatable :: heap(:)
    real, pointer :: p(:)
    character(:), allocatable :: free
    character(4), allocatable :: bound
    call grow(heap)
    call grow(heap(:)) !! error: argument-association
    call grow(fixed) !! error: argument-association
    call aim(p)
    call aim(aimed) !! error: argument-association
    call look(aimed)
    call look(fixed) !! error: argument-association
    call look(null())
    call maybe(null())
    call plain(null()) !! error: argument-association
    call plain(rest(1:4))
    call plain(rest) !! error: argument-association
    call plain(any) !! error: argument-association
    call watch(fixed(::2))
    call watch(fixed([1, 3])) !! error: argument-association
    call rename(free)
    call rename(bound) !! error: argument-association
    call share(everywhere)
    call share(everywhere[2]) !! error: argument-association
    call share(fixed(1)) !! error: argument-association
  end subroutine
end module
)");
}

TEST_CASE("what working programs do with an explicit interface needs --pedantic") {
  const std::string text = R"(!- a.f90
module m
  use mpi
  type :: shape
  end type
  type, extends(shape) :: square
  end type
contains
  subroutine keep(x)
    class(shape), allocatable :: x
  end subroutine
  subroutine from(x)
    real :: x(3)
  end subroutine
  subroutine run(p, requests)
    real, pointer :: p(:)
    integer, intent(in) :: requests(2)
    type(square), allocatable :: s
    integer :: ierr
    call keep(s)
    call from(p(2))
    call MPI_Comm_rank(MPI_COMM_WORLD, requests(1), ierr)
  end subroutine
end module
)";
  CHECK(FortranProject(text).summary().empty());
  CHECK(FortranProject(text, {.pedantic = true}).summary() ==
        std::vector<std::string>{"a.f90:19: warning: argument-association", "a.f90:20: warning: argument-association",
                                 "a.f90:21: warning: assignment-to-read-only"});
}

TEST_CASE("a call that lacks an argument points at where the types stop fitting") {
  const auto notesFor = [](const std::string& arguments) {
    FortranProject project("call s(" + arguments + ")\ncontains\nsubroutine s(m, n, x)\nprint *, m, n, x\nend\nend\n");
    return project.findings().at(0).related;
  };
  CHECK(notesFor("1, 2.0").back().message == "this does not fit 'n', so the gap may be ahead of it");
  CHECK(notesFor("1, 2").size() == 1);
}

TEST_CASE("a generic tells an allocatable from a pointer") {
  checkMarks(R"(module m
  interface release
    module procedure of_allocatable, of_pointer
  end interface
contains
  subroutine of_allocatable(x)
    real, allocatable :: x
  end subroutine
  subroutine of_pointer(x)
    real, pointer :: x
  end subroutine
  subroutine run(a, p, x)
    real, allocatable :: a
    real, pointer :: p
    real :: x
    call release(a)
    call release(p)
    call release(x) !! error: argument-association
  end subroutine
end module
)");
}

TEST_CASE("an actual is as large as its dummy") {
  checkMarks(R"(!- a.f90
module m
contains
  subroutine fill(v)
    real, intent(out) :: v(4)
  end subroutine
  subroutine old(v)
    real :: v(4)
  end subroutine
  subroutine label(s)
    character(4) :: s
  end subroutine
  elemental subroutine add(x, total)
    real, intent(in) :: x
    real, intent(inout) :: total
  end subroutine
  subroutine run(unsized)
    real :: unsized(1), short(3), long(2, 3), x
    call fill(long)
    call fill(long(1, 2))
    call fill(long(2, 2)) !! error: argument-size
    call fill(short) !! error: argument-size
    call fill(unsized)
    call old(short) !! warning: argument-size
    call label('four!')
    call label('two') !! warning: argument-size
    call add(x, short)
    call add(short, long(1, :))
    call add(short, long(:, 1)) !! error: argument-size
    call add(short, long) !! error: argument-rank
    call add(short, x) !! error: argument-rank
  end subroutine
end module
)");
}

TEST_CASE("a procedure that is passed fits its dummy") {
  checkMarks(R"(!- a.f90
module m
  interface either
    module procedure single
  end interface
contains
  real function single(x)
    real, intent(in) :: x
    single = x
  end function
  real function double(x)
    real(8), intent(in) :: x
    double = 0
  end function
  elemental real function each(x)
    real, intent(in) :: x
    each = x
  end function
  subroutine solve(f)
    procedure(single) :: f
  end subroutine
  subroutine show(x)
    real, intent(in) :: x
  end subroutine
  subroutine run()
    real, external :: declared
    integer, external :: whole
    real :: undeclared
    intrinsic :: sin, dim
    call solve(single)
    call solve(declared)
    call solve(sin)
    call solve(dim) !! error: procedure-argument
    call solve(whole) !! error: procedure-argument
    call solve(undeclared) !! error: procedure-argument
    call solve(double) !! error: procedure-argument
    call solve(show) !! error: procedure-argument
    call solve(each) !! error: procedure-argument
    call solve(either) !! error: procedure-argument
    call show(single) !! error: procedure-argument
  end subroutine
end module
)");
}

TEST_CASE("only a procedure can be called, and only as what it is") {
  checkMarks(R"(!- a.f90
subroutine run(n)
  real, parameter :: pi = 3.14
  real, save :: x
  real :: typed, twice, y
  twice(y) = 2 * y
  x = typed(1) + twice(x)
  x = twice(x, x) !! error: argument-count
  y = x(1) !! error: not-callable
  call n%step() !! error: not-callable
  call pi !! error: not-callable
  call typed(1) !! error: wrong-procedure-kind
  call step(1)
  call step(2)
  y = step(3) !! error: wrong-procedure-kind
  call run(n - 1) !! error: not-recursive
  call branch(*10)
  call branch(1) !! error: argument-type
10 continue
contains
  subroutine branch(*)
  end subroutine
end subroutine
module run !! error: global-name-clash
end module
)");
}

TEST_CASE("recursion needs its prefix unless the build has threads") {
  const std::string text = "subroutine again(n)\n  call again(n - 1)\nend subroutine\n";
  CHECK(afterFix(text, "Add 'recursive'") == "recursive " + text);
  checkMarks("recursive " + text);
  checkMarks(text, {.openMp = true});
  checkMarks(R"(recursive function first(n) result(k)
entry second(n) result(k)
  k = second(n - 1)
end function
)");
}

TEST_CASE("what a dummy returns a value in can be changed") {
  checkMarks(R"(!- a.f90
module m
  type :: box
    integer :: held
    integer, pointer :: aimed
  end type
contains
  subroutine set(k)
    integer, intent(out) :: k
  end subroutine
  subroutine run(b, n, x)
    type(box), intent(in) :: b
    real, intent(in) :: x
    call set(n)
    call set((n)) !! error: assignment-to-read-only
    call set(b%aimed)
    call set(b%held) !! error: assignment-to-read-only
    call random_number(x) !! error: assignment-to-read-only
    associate (same => n, sum => n + 1)
      call set(same)
      call set(sum) !! error: assignment-to-read-only
    end associate
  end subroutine
end module
)");
}

TEST_CASE("what code that nvfortran builds changes all the same needs --pedantic") {
  const std::string component = R"(subroutine run(b)
  type :: box
    sequence
    real, allocatable :: held(:)
  end type
  type(box), intent(in) :: b
  b%held(1) = 0 !! error: assignment-to-read-only
end subroutine
)";
  checkMarks(component);
  CHECK(FortranProject(component, {.openAcc = true}).summary().empty());
  const std::string table = R"(module m
  real, constant :: table(4)
contains
  pure subroutine upload()
    table = 0 !! warning: not-allowed-in-pure
  end subroutine
end module
)";
  checkMarks(table, {.pedantic = true});
  CHECK(FortranProject(table).summary().empty());
}

TEST_CASE("a pure procedure has no side effects") {
  checkMarks(R"(!- a.f90
module m
  real, target :: global
  type :: link
    real :: weight
    real, pointer :: to
  end type
contains
  real function noisy()
    noisy = global
  end function
  pure real function f(x, y)
    real, intent(in) :: x
    real :: y !! error: not-allowed-in-pure
    real :: total = 0 !! error: not-allowed-in-pure
    real, target :: own
    real, pointer :: p
    type(link) :: l
    character(20) :: text
    own = global + sqrt(x) + some_extension(x)
    global = own !! error: not-allowed-in-pure
    p => own
    p => global !! error: not-allowed-in-pure
    l = link(global, own)
    l = link(own, global) !! error: not-allowed-in-pure
    write (text, *) x
    print *, x !! error: not-allowed-in-pure
    if (x < 0) error stop
    if (x > 1) stop !! error: not-allowed-in-pure
    f = noisy() !! error: impure-call
  end function
  elemental real function g(x, v)
    real, intent(in) :: x
    real, intent(in) :: v(2) !! error: not-allowed-in-elemental
    g = x
  end function
  subroutine run(a)
    real :: a(4)
    do concurrent (i = 1:int(noisy()))
      a(i) = f(a(i), 1.0)
      a(i) = noisy() !! error: impure-call
    end do
  end subroutine
end module
)");
}

const std::string externals = R"(!- library.f90
subroutine stretch(factor, n)
  real(8) :: factor
  integer :: n
end subroutine
subroutine use_space(work, values)
  real(8) :: work(*)
  real(8), intent(in) :: values(*)
end subroutine
subroutine fetch(n)
  integer, intent(out) :: n
end subroutine
subroutine clear(x)
  real :: x(:)
end subroutine
subroutine tell(n, loud)
  logical, optional :: loud
end subroutine
subroutine ignore()
end subroutine
real(8) function norm()
  norm = 0
end function
)";

TEST_CASE("a call through an implicit interface is blamed for what goes wrong at run time") {
  checkMarks(externals + R"(!- user.f90
subroutine run(d, s, z, wide, n)
  real(8) :: d(4)
  real(4) :: s(4), x
  complex(8) :: z(4)
  integer(8) :: wide
  call stretch(2d0, n)
  call stretch(2.0, n) !! warning: external-call-mismatch
  call stretch(2, n) !! warning: external-call-mismatch
  call stretch(x, n) !! warning: external-call-mismatch
  call stretch(0.0, n)
  call stretch(d, wide)
  call stretch(2d0) !! warning: external-call-mismatch
  call stretch(2d0, n, n) !! warning: external-call-mismatch
  call stretch(2d0, n=n) !! error: needs-explicit-interface
  call use_space(s, z)
  call use_space(d, s) !! warning: external-call-mismatch
  call ignore(n)
  call fetch(n)
  call fetch(3) !! warning: external-call-mismatch
  call clear(s) !! warning: needs-explicit-interface
  call tell(1, .true.)
  call tell(1) !! warning: needs-explicit-interface
  x = norm() !! warning: external-call-mismatch
  x = fetch(n) !! warning: external-call-mismatch
end subroutine
)");
  checkMarks(externals + R"(!- user.f90
subroutine run(d, z)
  real(8) :: d(4)
  complex(8) :: z(4)
  call use_space(d, d)
  call use_space(z, d) !! warning: external-call-mismatch
  call tell(1, .true.) !! warning: needs-explicit-interface
end subroutine
)",
             {.pedantic = true});
}

TEST_CASE("within one file, such a fault is an error") {
  checkMarks(externals + R"(subroutine run(z)
  complex(8) :: z(4)
  call use_space(z, z)
  call fetch() !! error: external-call-mismatch
end subroutine
)");
}

TEST_CASE("a definition that may not be the one that is linked blames no call") {
  const std::string user = "!- app/user.f90\nsubroutine run()\n  call work()\nend subroutine\n";
  const std::string work = "subroutine work(n)\nend subroutine\n";
  const std::string declaration = "!- app/m.f90\nmodule m\n  interface\n" + work + "  end interface\nend module\n";
  CHECK(FortranProject(user + "!- app/work.f90\n" + work + declaration).summary() ==
        std::vector<std::string>{"app/user.f90:2: warning: external-call-mismatch"});
  checkMarks(user + "!- app/work.f90\n" + work + "!- other/work.f90\nsubroutine work()\nend subroutine\n");
  checkMarks(user + "!- app/work.f90\n" + work + "program test\nend program\n");
  checkMarks(user + "!- app/work.f90\nsubroutine work(n) bind(c)\nend subroutine\n");
}

} // namespace
} // namespace gpuls::test

TEST_CASE("a defined assignment in WHERE that is not elemental gets one finding") {
  gpuls::test::checkMarks(R"(module m
  type t
    integer :: i
  end type
  interface assignment(=)
    module procedure set
  end interface
contains
  subroutine set(a, b)
    type(t), intent(out) :: a(:)
    integer, intent(in) :: b(:)
    a%i = b
  end subroutine
  subroutine s(x, k)
    type(t) :: x(3)
    integer :: k(3)
    where (k > 0) x = k !! error: not-allowed-in-elemental
  end subroutine
end module
)");
}

TEST_CASE("a generic may have one specific for double and one for long double") {
  gpuls::test::checkMarks(R"(module m
  use iso_c_binding, only: c_double, c_long_double
  implicit none
  interface clear
    module procedure narrow, wide
  end interface
contains
  subroutine narrow(x)
    real(c_double) :: x
    x = 0
  end subroutine
  subroutine wide(x)
    real(c_long_double) :: x
    x = 0.0_c_long_double
  end subroutine
end module
)");
}

TEST_CASE("a loop may run past the end of a COMMON array that is declared with one element") {
  gpuls::test::checkMarks(R"(subroutine clear
  real :: pool(1), pair(2)
  common /work/ pair, pool
  do i = 1, 10
    pool(i) = 0
    pair(i) = 0 !! warning: out-of-bounds
  end do
end
)");
}
