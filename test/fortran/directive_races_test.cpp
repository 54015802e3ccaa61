#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

/// Each case is the body of a subroutine, with `|` between lines.
void checkBodies(std::initializer_list<std::string> bodies) {
  const std::string start = R"(module m
  implicit none
  type cell
    real :: x, y
  end type
  real :: kept, scratch(3)
  integer :: me, slot
  common /own/ slot
  !$omp threadprivate(scratch, me, /own/)
  integer, external :: omp_get_thread_num, omp_get_num_threads
contains
  subroutine fill(i, v)
    integer, intent(in) :: i
    real, intent(out) :: v(*)
    !$acc routine seq
    v(i) = i
  end subroutine
  subroutine run(a, b, c, g, idx, n, s, w)
    integer :: n, idx(n), i, j, k, l
    real, target :: a(n), b(n), c(n), g(n, n)
    real :: s, t, w(3)
    real, allocatable :: work(:)
    real, pointer :: p(:)
    type(cell) :: v
    logical :: found
)";
  for (std::string body : bodies) {
    INFO(body);
    std::ranges::replace(body, '|', '\n');
    checkMarks(start + body + "\nend subroutine\nend module\n");
  }
}

const std::string accLoop = "!$acc parallel loop|do i = 1, n|";
const std::string ompLoop = "!$omp parallel do|do i = 1, n|";
const std::string needsPrivate = " !! warning: missing-private|";
const std::string needsReduction = " !! warning: missing-reduction|";
const std::string races = " !! warning: data-race|";

} // namespace

TEST_CASE("a sum that only one iteration adds to needs no clause") {
  checkBodies({
      ompLoop + "if (i < 2) s = s + a(i)|end do",
      ompLoop + "if (i > 1) cycle|s = s + a(i)|end do",
      ompLoop + "if (i > 1) s = s + a(i)" + needsReduction + "end do",
      ompLoop + "if (i - n < 0) s = s + a(i)" + needsReduction + "end do",
      "!$omp parallel do|do i = -n, n|if (i < 0) s = s + 1" + needsReduction + "end do",
      ompLoop + "if (i < 9) s = s + a(i)" + needsReduction + "end do",
      ompLoop + "if (idx(i) < 2) s = s + a(i)" + needsReduction + "end do",
      "!$omp parallel do|do i = 1, 2|if (i == 1) then|b(1) = 0|else|s = s + a(i)|end if|end do",
  });
}

TEST_CASE("a temporary that iterations share needs a private clause") {
  checkBodies({
      ompLoop + "t = a(i)" + needsPrivate + "b(i) = t * t|end do",
      ompLoop + "if (i < 2) then|k = n" + needsPrivate + "else|k = i - 1|end if|b(i) = a(k)|end do",
      ompLoop + "kept = a(i)" + needsPrivate + "b(i) = kept|end do",
      ompLoop + "if (a(i) > 0) then|t = 1" + needsPrivate + "else|t = -1|end if|b(i) = t|end do",
      ompLoop + "t = 0" + needsPrivate + "do j = 1, n|t = t + g(j, i)|end do|b(i) = t|end do",
      ompLoop + "if (idx(i) /= 2) cycle|k = idx(i)" + needsPrivate + "b(i) = a(k)|end do",
      ompLoop + "p => g(:, i)" + needsPrivate + "b(i) = sum(p)|end do",
      ompLoop + "allocate(work(n))" + needsPrivate + "work = a(i)|b(i) = sum(work)|deallocate(work)|end do",
      ompLoop + "call fill(i, w)" + needsPrivate + "b(i) = w(1)|end do",
      accLoop + "w(1) = a(i)" + needsPrivate + "w(2) = b(i)|c(i) = w(1) * w(2)|end do",
      accLoop + "do k = 1, 3|w(k) = g(k, i)" + needsPrivate + "end do|c(i) = sum(w)|end do",
      accLoop + "v%x = a(i)" + needsPrivate + "c(i) = v%x|end do",
      "!$acc data create(t)|" + accLoop + "t = a(i)" + needsPrivate + "b(i) = t|end do|!$acc end data",
      "!$acc kernels loop independent|do i = 1, n|w = a(i)" + needsPrivate + "b(i) = w(2)|end do",
      "!$acc parallel loop gang private(w)|do j = 1, n|!$acc loop vector|do i = 1, n|w = g(i, j)" + needsPrivate +
          "g(i, j) = w(2)|end do|end do",
      "!$omp target teams distribute private(t)|do j = 1, n|!$omp parallel do|do i = 1, n|t = g(i, j)" + needsPrivate +
          "g(i, j) = t * t|end do|end do",
      "!$omp parallel|!$omp do|do i = 1, n|t = a(i)" + needsPrivate + "b(i) = t|end do|!$omp end parallel",
      "!$omp parallel|k = omp_get_thread_num()" + needsPrivate + "a(k + 1) = 0|!$omp end parallel",
      "!$omp do|do i = 1, n|kept = a(i)" + needsPrivate + "b(i) = kept|end do",
  });
}

TEST_CASE("what is private by a clause, a default or its declaration is no fault") {
  checkBodies({
      accLoop + "t = a(i)|b(i) = t * t|end do",
      "!$acc kernels loop independent|do i = 1, n|t = a(i)|b(i) = t * t|end do",
      "!$acc kernels loop|do i = 1, n|w = a(i)|b(i) = w(2)|end do",
      "!$acc serial loop|do i = 1, n|w = a(i)|b(i) = w(2)|end do",
      "!$acc parallel private(w)|!$acc loop gang|do i = 1, n|w = a(i)|b(i) = w(2)|end do|!$acc end parallel",
      "!$acc parallel loop gang|do j = 1, n|!$acc loop private(w)|do i = 1, n|w = g(i, j)|g(i, j) = w(1)|end do|end do",
      "!$omp parallel do default(private) shared(a, b, n)|do i = 1, n|t = a(i)|b(i) = t|end do",
      "!$omp parallel private(t)|!$omp do|do i = 1, n|t = a(i)|b(i) = t|end do|!$omp end parallel",
      "!$omp do|do i = 1, n|t = a(i)|b(i) = t|end do",
      "!$omp taskloop|do i = 1, n|t = a(i)|b(i) = t|end do",
      "!$omp simd|do i = 1, n|t = a(i)|b(i) = t|end do",
      ompLoop + "block|real :: u|u = a(i)|b(i) = u|end block|end do",
      ompLoop + "scratch = a(i)|slot = i|b(i) = scratch(2) + slot|end do",
      ompLoop + "do j = 1, n|g(j, i) = j|end do|end do",
      ompLoop + "t = s * 2|b(i) = t|end do",
      ompLoop + "if (a(i) < 0) found = .true.|end do|print *, found",
      ompLoop + "if (i == 1) then|t = a(i)|s = t|end if|end do",
      ompLoop + "call fill(i, a)|b(i) = a(i)|end do",
      ompLoop + "!$omp critical|t = a(i)|s = s + t|!$omp end critical|end do",
      "!$omp parallel|k = omp_get_num_threads()|print *, k|!$omp end parallel",
      "!$omp parallel|!$omp single|k = omp_get_thread_num()|print *, k|!$omp end single|!$omp end parallel",
  });
}

TEST_CASE("a mold is not read, and what is handed out by its address may be written") {
  checkBodies({
      "!$omp parallel do private(t)|do i = 1, n|t = transfer(idx(i), t)|b(i) = t|end do",
      accLoop + "t = transfer(idx(i), t)|b(i) = t|end do",
      "!$omp parallel do private(w)|do i = 1, n|call set(loc(w))|b(i) = w(1)|end do",
  });
}

TEST_CASE("a simd loop is judged only for its reductions into scalars") {
  const std::string simdLoop = "!$omp simd|do i = 1, n|";
  checkBodies({
      simdLoop + "s = s + a(i)" + needsReduction + "end do",
      "!$omp simd reduction(max:s)|do i = 1, n|s = s + a(i)" + needsReduction + "end do",
      "!$omp parallel do private(t)|do j = 1, n|t = 0|" + simdLoop + "t = t + g(i, j)" + needsReduction +
          "end do|b(j) = t|end do",
      "!$omp simd reduction(+:s)|do i = 1, n|s = s + a(i)|end do",
      "!$omp simd safelen(1)|do i = 1, n|s = s + a(i)|end do",
      simdLoop + "t = 0|do j = 1, n|t = t + g(j, i)|end do|b(i) = t|end do",
      simdLoop + "!$omp ordered simd|s = s + a(i)|!$omp end ordered|end do",
      "k = 0|" + simdLoop + "k = k + 1|b(k) = a(i)|end do",
      "!$omp simd safelen(2)|do i = 3, n|a(i) = a(i - 2)|end do",
  });
}

TEST_CASE("an accumulation needs a reduction clause with its operator") {
  checkBodies({
      ompLoop + "s = s + a(i)" + needsReduction + "end do",
      ompLoop + "s = a(i) * b(i) + s - 1" + needsReduction + "end do",
      ompLoop + "s = max(s, abs(a(i)))" + needsReduction + "end do",
      ompLoop + "if (a(i) < s) s = a(i)" + needsReduction + "end do",
      ompLoop + "if (a(i) > 0) k = k + 1" + needsReduction + "end do|print *, k",
      ompLoop + "found = found .or. a(i) < 0" + needsReduction + "end do|print *, found",
      ompLoop + "do j = i + 1, n|b(j) = b(j) - g(i, j)" + needsReduction + "end do|end do",
      accLoop + "w(1) = w(1) + a(i)" + needsReduction + "end do",
      "!$acc parallel loop collapse(2)|do j = 1, n|do i = 1, n|b(j) = b(j) + g(i, j)" + needsReduction +
          "end do|end do",
      "!$acc parallel loop reduction(+:s)|do i = 1, n|s = max(s, a(i))" + needsReduction + "end do",
      "!$omp parallel do firstprivate(s)|do i = 1, n|s = s + a(i)" + needsReduction + "end do",
      "!$omp parallel private(t)|t = 0|!$omp do|do i = 1, n|t = t + a(i)|end do|s = s + t" + needsReduction +
          "!$omp end parallel",
      "!$omp parallel do reduction(-:s)|do i = 1, n|s = s - a(i)|end do",
      ompLoop + "!$omp atomic|s = s + a(i)|end do",
      accLoop + "!$acc atomic update|w(1) = w(1) + a(i)|end do",
      accLoop + "b(idx(i)) = b(idx(i)) + 1|end do",
      accLoop + "!$acc loop seq|do j = 1, n|b(i) = b(i) + g(i, j)|end do|end do",
      ompLoop + "b(me) = b(me) + a(i)|end do",
      ompLoop + "do j = 1, n|if (idx(j) == i) b(j) = b(j) + 1|end do|end do",
      ompLoop + "do j = idx(i), idx(i + 1) - 1|b(j) = b(j) + 1|end do|end do",
      "!$omp parallel do private(k)|do i = 1, n|do k = 1, n|if (idx(k) > i) exit|end do|b(k) = b(k) + 1|end do",
      ("!$omp parallel private(k)|k = omp_get_thread_num()|!$omp do|do i = 1, n|b(k) = b(k) + a(i)|end do|"
       "!$omp end parallel"),
      ("!$omp parallel private(k)|k = 1|!$ k = omp_get_thread_num() + 1|!$omp do|do i = 1, n|b(k) = b(k) + a(i)|end do|"
       "!$omp end parallel"),
      "!$omp parallel do collapse(2)|do j = 1, n|b(j) = b(j) + 1|do i = 1, n|g(i, j) = 0|end do|end do",
  });
}

TEST_CASE("nvfortran infers the reduction of an OpenACC scalar, and other compilers do not") {
  const std::string text =
      "subroutine f(a, s)\nreal a(9)\n!$acc parallel loop\ndo i = 1, 9\ns = s + a(i)\nend do\nend\n";
  for (const auto [compiler, severity] :
       {std::pair(FortranCompiler::Nvidia, Severity::Note), std::pair(FortranCompiler::Gnu, Severity::Warning)}) {
    const auto findings = FortranProject(text, {.compiler = compiler, .openAcc = true}).findings();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].code == "missing-reduction");
    CHECK(findings[0].severity == severity);
  }
}

TEST_CASE("a dependence between iterations is a race where the subscripts show it") {
  checkBodies({
      accLoop + "a(i + 1) = a(i) + b(i)" + races + "end do",
      "!$omp parallel do|do i = 1, n - 1|a(i) = a(i + 1)" + races + "end do",
      ompLoop + "a(i) = b(i)|if (i > 1) c(i) = a(i - 1)" + races + "end do",
      accLoop + "k = i + 1|a(i) = a(k)" + races + "end do",
      accLoop + "a(i) = a(i) / a(1)" + races + "end do",
      accLoop + "a(i) = a(i) + b(i)|a(i + 1) = a(i + 1) - b(i)" + races + "end do",
      accLoop + "g(:, i) = g(:, i + 1)" + races + "end do",
      "!$acc parallel loop collapse(2)|do j = 2, n|do i = 2, n|g(i, j) = g(i - 1, j - 1)" + races + "end do|end do",
      accLoop + "if (a(i) > 0) then|k = k + 1" + races + "b(k) = a(i)|end if|end do",
      "t = 0|" + accLoop + "b(i) = a(i) - t|t = a(i)" + races + "end do",
      ompLoop + "s = s + a(i)" + races + "b(i) = s|end do",
      ompLoop + "s = a(i)" + races + "end do",
      "!$acc parallel loop|do j = 1, n|!$acc loop private(i, j)|do i = 1, n|g(i, j) = 0|end do|end do",
      "!$omp parallel do private(t)|do i = 1, n|a(i) = t * b(i) !! warning: uninitialized-read|end do",
      "!$omp parallel do firstprivate(t)|do i = 1, n|a(i) = t * b(i)|end do",
      "!$omp parallel do lastprivate(s)|do i = 1, n|s = a(i)|end do",
      accLoop + "a(i) = a(i) + b(i + 1)|end do",
      accLoop + "a(2 * i) = a(2 * i - 1)|end do",
      accLoop + "a(i + n) = a(i)|end do",
      accLoop + "if (mod(i, 2) == 0) a(i) = a(i - 1)|end do",
      accLoop + "g(1, i) = g(2, i + 1)|end do",
      accLoop + "do j = 2, n|g(j, i) = g(j - 1, i)|end do|end do",
      accLoop + "do j = 1 + mod(i, 2), n, 2|g(j, i) = g(j, i + 1)|end do|end do",
      accLoop + "do j = 1, n|if (j > 1) g(j, i) = t|t = a(j)|end do|end do",
      "!$acc parallel loop|do i = 2, n, 2|a(i) = a(i - 1)|end do",
      "!$acc parallel loop|do i = 1, 2|a(i + 2) = a(i)|end do",
      "!$acc parallel loop|do i = 2, n|a(i) = a(i) / a(1)|end do",
      "!$acc parallel loop seq|do i = 2, n|a(i) = a(i - 1)|end do",
      "!$acc parallel loop auto|do i = 2, n|a(i) = a(i - 1)|end do",
      "!$acc kernels loop gang|do i = 2, n|a(i) = a(i - 1)|end do",
      "!$omp parallel do ordered|do i = 2, n|!$omp ordered|a(i) = a(i - 1)|!$omp end ordered|end do",
      ("!$omp parallel do ordered(1)|do i = 2, n|!$omp ordered depend(sink: i - 1)|a(i) = a(i - 1)|"
       "!$omp ordered depend(source)|end do"),
  });
}

TEST_CASE("a structure's component does not vary because another one does") {
  const auto loopWith = [](const std::string& statements) {
    return "subroutine s(grid, w)\ntype mesh\ninteger :: n, at\nreal :: u(9, 9)\nend type\ntype(mesh) :: grid\n"
           "real :: w(9)\n!$omp parallel do firstprivate(grid)\ndo i = 1, 9\n" +
           statements + "\nend do\nend\n";
  };
  checkMarks(loopWith("w(:grid%n) = grid%u(:grid%n, i) !! warning: missing-private\ngrid%u(1, i) = w(1)"));
  checkMarks(loopWith("grid%at = i\nw(grid%at) = grid%u(1, i)\ngrid%u(2, i) = w(grid%at)"));
}

TEST_CASE("a private variable that nothing in its region sets has no value") {
  const std::string unset = " !! warning: uninitialized-read|";
  checkBodies({
      "t = 2|!$omp parallel private(t)|!$omp do|do i = 1, n|b(i) = t" + unset + "end do|!$omp end parallel",
      "t = 2|!$omp parallel do default(private) shared(b)|do i = 1, n|b(i) = t" + unset + "end do",
      "!$omp parallel do private(n)|do i = 1, 9|do j = 1, n" + unset + "g(j, i) = 0|end do|end do",
      "t = 2|!$omp parallel do default(firstprivate) shared(b)|do i = 1, n|b(i) = t|end do",
      "!$omp parallel private(t)|call somewhere(t)|!$omp do|do i = 1, n|b(i) = t|end do|!$omp end parallel",
  });
}

TEST_CASE("a loop must not start on the elements of other iterations of a loop that it does not wait for") {
  const std::string fills = "do i = 1, n|a(i) = b(i)|end do|";
  const auto inGangs = [&](const std::string& clauses, const std::string& second) {
    return "!$acc parallel " + clauses + "|!$acc loop|" + fills + "!$acc loop|" + second + "end do|!$acc end parallel";
  };
  const auto inThreads = [&](const std::string& end, const std::string& second) {
    return "!$omp parallel|!$omp do|" + fills + end + "|!$omp do|" + second + "end do|!$omp end parallel";
  };
  const std::string stencil = "do i = 2, n|c(i) = a(i)";
  checkBodies({
      inGangs("", "do i = 1, n - 1|c(i) = a(i + 1)" + races),
      inGangs("", "do i = 1, n - 1|b(i + 1) = c(i)" + races),
      inThreads("!$omp end do nowait", stencil + races),

      inGangs("", "do i = 1, n|c(i) = a(i)|"),
      inGangs("", "do i = 0, n - 1|c(i + 1) = a(i + 1)|"),
      inGangs("", "do i = n + 1, 2 * n|c(i) = a(i + 1)|"),
      inGangs("num_gangs(1)", stencil + "|"),
      inThreads("!$omp end do", stencil + "|"),
      inThreads("!$omp end do nowait|!$omp barrier", stencil + "|"),
  });
}

} // namespace gpuls::test
