// Declarations of data: attributes, bounds, types and initial values. Each unmarked line is a near miss.

#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>

using namespace gpuls;
using namespace gpuls::test;

TEST_CASE("attributes must fit each other and what they are given to") {
  checkMarks(R"(!- case.f90
module store
  implicit none
  public :: lost !! error: undeclared-name
  public :: kept
  real :: kept
end module
module settings
  real, public :: shown
  real, protected :: guarded
  private :: shown !! error: conflicting-attributes
  type cell
    real, save :: old !! error: misplaced-attribute
    real, public, private :: both !! error: conflicting-attributes
    real, allocatable, private :: values(:)
  end type
contains
  subroutine work(a, b, c, d, e)
    real, intent(in), value :: a
    real, intent(out), value :: b !! error: conflicting-attributes
    real, save :: c !! error: misplaced-attribute
    real, external, intent(in) :: d !! error: misplaced-attribute
    real, contiguous :: e(:)
    real, intent(in) :: forgotten !! error: misplaced-attribute
    real, allocatable, pointer :: f(:) !! error: conflicting-attributes
    real, allocatable, target :: g(:)
    real, pointer, contiguous :: h !! error: misplaced-attribute
    real, private :: i !! error: misplaced-attribute
    real :: j(3), k
    dimension j(4) !! error: duplicate-attribute
    dimension k(4)
    target g !! error: duplicate-attribute
  end subroutine
end module
)");
}

TEST_CASE("bounds must fit the kind of array, and be known on entry") {
  checkMarks(R"(!- case.f90
module grid
  integer :: count
  integer, parameter :: most = 8
  real :: cells(count) !! error: invalid-bounds
  real :: fixed(most)
  real :: early(late) !! error: invalid-bounds
  integer, parameter :: late = 2
  type sizes
  contains
    procedure, nopass :: width
  end type
contains
  pure integer function width()
    width = 4
  end function
  integer function counted()
    counted = count
  end function
  subroutine work(n, m, a, b, c, x)
    integer, intent(in) :: n
    integer, intent(out) :: m
    real :: a(n, *), x
    real :: b(*, n) !! error: invalid-bounds
    real :: c(:, n) !! error: invalid-bounds
    integer :: local
    type(sizes) :: chooser
    real, allocatable :: d(n) !! error: invalid-bounds
    real :: e(:) !! error: invalid-bounds
    real :: f(local) !! error: invalid-bounds
    real :: g(m) !! error: invalid-bounds
    real :: h(counted()) !! error: invalid-bounds
    real :: i(n, count, width(), chooser%width())
    real, save :: j(n) !! error: invalid-bounds
    real :: k(x) !! error: invalid-bounds
    real :: l[*] !! error: invalid-bounds
    real, save :: shared[n, *]
  end subroutine
end module
)");
}

TEST_CASE("a type specifier needs a kind, a length and parameters that exist") {
  checkMarks(R"(!- case.f90
module shapes
  integer :: variable = 8
  integer, parameter :: dp = kind(1d0)
  type, abstract :: shape
  end type
  type matrix(k)
    integer, kind :: k
    real(k) :: first
  end type
  real(variable) :: a !! error: invalid-type-specifier
  real(7) :: b !! error: invalid-type-specifier
  real(-1) :: negative !! error: invalid-type-specifier
  real(dp) :: c
  real(len=8) :: long !! error: invalid-type-specifier
  double precision(8) :: twice !! error: invalid-type-specifier
  integer*3 :: d !! error: invalid-type-specifier
  type(shape) :: e !! error: invalid-type-specifier
  class(shape) :: f !! error: invalid-type-specifier
  class(shape), allocatable :: g
  character(*) :: h !! error: invalid-type-specifier
  character(*), parameter :: i = 'text'
  character(:) :: j !! error: invalid-type-specifier
  character(:), allocatable :: l
  type(matrix) :: m !! error: invalid-type-specifier
  type(matrix(dp)) :: n
  type(*) :: o !! error: invalid-type-specifier
  type(later) :: p !! error: invalid-type-specifier
  type later
  end type
end module
subroutine letters
  implicit real (a-h), integer (h-n) !! error: duplicate-declaration
end subroutine
)");
}

TEST_CASE("an initial value must be constant, and fit what gets it") {
  checkMarks(R"(!- case.f90
module start
  type bag
    real, allocatable :: items(:)
  end type
  real, target :: origin
  real :: plain
  real :: a = plain !! error: invalid-initial-value
  real :: b = epsilon(plain)
  real, parameter :: c !! error: invalid-initial-value
  integer :: d(3) = [1, 2] !! error: invalid-initial-value
  integer :: e(3) = [(i, i = 1, 3)]
  character(4) :: f = 1 !! error: invalid-initial-value
  real, allocatable :: g(:) = 0 !! error: invalid-initial-value
  real, pointer :: h = 0 !! error: invalid-initial-value
  real, pointer :: j => plain !! error: invalid-initial-value
  real, pointer :: k => origin
  type(bag) :: full = bag([1.]) !! error: invalid-initial-value
  type(bag) :: empty = bag(null())
  procedure(takes_real), pointer :: wrong => takes_integer !! error: invalid-initial-value
  procedure(takes_real), pointer :: right => takes_real
  enum, bind(c)
    enumerator :: red = 1.5 !! error: invalid-initial-value
    enumerator :: green = 2
  end enum
contains
  subroutine takes_real(x)
    real :: x
  end subroutine
  subroutine takes_integer(n)
    integer :: n
  end subroutine
  subroutine converted
    use iso_c_binding
    use iso_fortran_env, only: dp => real64
    integer, parameter :: dp = 8 !! error: duplicate-declaration
    type(c_ptr) :: zero = 0 !! error: invalid-initial-value
    type(c_ptr) :: nothing = c_null_ptr
    integer :: letter = 'a'
    integer :: truncated = 1.5
    parameter (x = 2, n = 2)
    integer :: x !! error: invalid-initial-value
    integer :: n
  end subroutine
  subroutine preset(x) !! error: invalid-initial-value
    real :: x = 1
  end subroutine
end module
)");
}

TEST_CASE("BIND(C) needs what C has") {
  checkMarks(R"(!- case.f90
module shared
  use iso_c_binding
  type, bind(c) :: record
    real(c_float), allocatable :: values(:) !! error: not-interoperable
    character(c_char) :: title(8)
  end type
  integer(c_int), bind(c, name='total') :: first
  integer(c_int), bind(c, name='total') :: second !! error: duplicate-declaration
  integer(c_int), bind(c, name='Total') :: third
  integer(c_int), bind(c, name='pair') :: left, right !! error: not-interoperable
contains
  subroutine show(text) bind(c) !! error: not-interoperable
    character(len=8) :: text
    integer, bind(c) :: local !! error: not-interoperable
  end subroutine
  subroutine show_all(texts, text) bind(c)
    character(len=8) :: texts(:)
    character(len=*) :: text
  end subroutine
  function several() bind(c) !! error: not-interoperable
    real(c_float) :: several(3)
  end function
end module
)");
}

TEST_CASE("IMPORT takes operators and assignment") {
  checkMarks(R"(!- case.f90
module m
  implicit none
  interface operator(+)
    logical function either(a, b)
      logical, intent(in) :: a, b
    end function
  end interface
  interface assignment(=)
    subroutine set(a, b)
      logical, intent(out) :: a
      character, intent(in) :: b
    end subroutine
  end interface
  interface
    subroutine s()
      import :: operator(+), assignment(=)
      import operator(.none.) !! error: undeclared-name
    end subroutine
  end interface
end module
)");
}

TEST_CASE("a name must be reachable, and mean one thing") {
  checkMarks(R"(!- case.f90
module one
  integer, parameter :: dp = 8
  real :: total, unused
  type box
    real :: open
    real, private :: closed
  contains
    procedure, private, nopass :: secret => blind
    procedure, nopass :: shown => seeing
  end type
  interface
    subroutine blind(x)
      real(dp) :: x !! error: inaccessible-name
    end subroutine
    subroutine seeing(x)
      import :: dp
      real(dp) :: x
    end subroutine
  end interface
end module
module two
  real :: total, unused
contains
  subroutine two !! error: duplicate-declaration
  end subroutine
end module
program main
  use one
  use two
  implicit none
  type(box) :: b
  external :: untyped !! error: undeclared-name
  external :: typed, called
  real :: typed
  call b%secret(1d0) !! error: inaccessible-name
  call b%shown(1d0)
  b%closed = 1 !! error: inaccessible-name
  b%open = untyped(1) + typed(1)
  total = 1 !! error: inaccessible-name
  call called
end program
subroutine strict
  implicit none (external)
  external :: listed
  call listed
  call unlisted !! error: undeclared-name
end subroutine
)");
}

TEST_CASE("old extensions to declarations are no errors") {
  checkMarks(R"(!- case.f90
subroutine typed_early
  parameter (length = 3)
  implicit character (l)
  character(length) :: text
end subroutine
subroutine typed_by_value
  parameter on = .true., x = 2
  if (on) print *, x
end subroutine
subroutine odd_letters
  implicit complex ($)
  print *, aimag($a)
end subroutine
subroutine real_bound
  parameter (extent = 2)
  real :: a(extent)
  pointer (p, cells(:, :))
  pointer (q, p)
end subroutine
subroutine records
  structure /pair/
    integer :: a
  end structure
  record /pair/ pair
end subroutine
)");
}

TEST_CASE("what compilers let through is reported only when pedantic") {
  const std::string text = R"(!- case.f90
module base
  real :: level = 'low' !! warning: nonstandard-declaration
contains
  module subroutine lonely !! warning: nonstandard-declaration
  end subroutine
  function same() result(same) !! warning: nonstandard-declaration
  end function
end module
subroutine hiding
  use base
  integer :: level(:) !! error: invalid-bounds, warning: nonstandard-declaration
end subroutine
)";
  checkMarks(text, {.pedantic = true});
  CHECK(FortranProject(text).summary() == std::vector<std::string>{"case.f90:11: error: invalid-bounds"});
}

TEST_CASE("a declaration that an inactive branch may complete is not judged") {
  checkMarks(R"(!- case.F90
subroutine work
  real :: a(:)
  real :: b(:) !! error: invalid-bounds
#ifdef DYNAMIC
  allocatable :: a
#endif
end subroutine
)");
}

TEST_CASE("an undeclared name in capitals may be a macro, unless the build is known") {
  const std::string text = "subroutine work\n  real(WP) :: a(SIZE)";
  checkMarks("!- case.F90\n" + text + "\nend\n");
  const std::string marked = text + " !! error: undeclared-name\nend\n";
  checkMarks("!- case.F90\n" + marked, {.hasCompileCommand = true});
  checkMarks("!- case.f90\n" + marked);
}

TEST_CASE("faulty declarations have fixes") {
  const auto program = [](const std::string& lines) { return "subroutine work\n" + lines + "end subroutine\n"; };
  CHECK(afterFix(program("  real :: a(:)\n"), "Make it allocatable") == program("  real, allocatable :: a(:)\n"));
  CHECK(afterFix(program("  real, allocatable :: a(3, 3)\n"), "Defer the shape") ==
        program("  real, allocatable :: a(:,:)\n"));
  CHECK(afterFix(program("  real, intent(in) :: a\n"), "Remove 'intent(in)'") == program("  real :: a\n"));
  const auto host = [&](const std::string& import) {
    return program("  integer, parameter :: dp = 8\n  interface\n    subroutine inner(x)\n" + import +
                   "      real(dp) :: x\n    end subroutine\n  end interface\n");
  };
  CHECK(afterFix(host(""), "Import 'dp'") == host("      import :: dp\n"));
}
