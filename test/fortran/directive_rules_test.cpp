#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace gpuls::test {
namespace {

const std::string declarations = "subroutine run(a, g, n, s)\nimplicit none\ninteger :: n, i, j\n"
                                 "integer, parameter :: two = 2\nreal :: a(n), g(n, n), s, t, w(3)\n";

/// With `|` between the lines of the body.
std::string subroutineWith(std::string body) {
  std::ranges::replace(body, '|', '\n');
  return declarations + body + "\nend subroutine\n";
}

void checkBodies(std::initializer_list<std::string> bodies) {
  for (const std::string& body : bodies) {
    INFO(body);
    checkMarks(subroutineWith(body));
  }
}

const std::string loop = "|do i = 1, n|a(i) = 0|end do|";
const std::string nest = "|do j = 1, n|do i = 1, n|g(i, j) = 0|end do|end do|";

std::string error(const std::string& code) { return " !! error: " + code; }

} // namespace

TEST_CASE("the directives of both standards and of their vendors are read") {
  checkBodies({
      "!$acc parallel loop gang(dim: 1, static: *), vector(length: 32) collapse(force: two) pcopy(g(:, 1:n))" + nest,
      "!$acc kernels loop independent tile(*, 8) async(1) wait(devnum: 0: queues: 1, 2) default(present)" + nest,
      "!$acc parallel loop &|! a remark|!$acc & copyin(readonly: g) &|!$acc copyout(zero: a)" + loop +
          "!$acc end parallel",
      "!$ACC PARALLEL LOOP&|!$ACC&PRESENT(A) DEVICE_TYPE(NVIDIA) VECTOR_LENGTH(64)" + loop + "!$ACC ENDPARALLELLOOP",
      "!!$omp parallel &|!$omp& default(shared)",
      "!$acc region|!$acc do unroll(2)" + loop + "!$acc end region",
      "!$acc update self(a(1:n)) device(g) if_present async|!$acc wait(1) async(2)|!$acc set default_async(1)",
      "!$acc data copy(a)|block|a = 0|end block|s = 0",
      "!$omp target|block|a = 0|end block|s = 0|!$omp end target",
      "!$omp target teams loop map(always, close, tofrom: a) num_teams(1:4) if(target: n > 1) order(concurrent)" + loop,
      "!$omp target_data map(ompx_hold, to: a) priority(1)|!$omp target update from(a(1:n:2))|!$omp end target data",
      "!$omp parallel|!$omp do schedule(monotonic: dynamic, two)" + loop + "!$omp end do nowait|!$omp end parallel",
      "!$omp task depend(iterator(k = 1:n), in: a(k)) depend(out: omp_all_memory)|s = 0|!$omp end task",
      "!$omp critical (name) hint(0)|s = 0|!$omp end critical (name)|!$omp flush(s)",
      "!$omp atomic capture|t = s|s = s + 1|!$omp end atomic",
      "!$omp metadirective when(device = {kind(gpu)}: teams loop) otherwise(parallel do)" + loop,
      "!$omp parallel do|!$omp tile sizes(4, 4)" + nest,
      "!$acc parallel loop|!$omp parallel do" + loop + "!$omp end parallel do|!$acc end parallel loop",
  });
}

TEST_CASE("what a compiler refuses in a directive is an error") {
  checkBodies({
      "!$acc paralel loop" + error("invalid-directive") + loop + "!$acc end parallel",
      "!$omp target teams distribute parallel for" + error("invalid-directive") + loop,
      "!$acc parallel lop" + error("invalid-clause") + loop,
      "!$acc parallel loop map(to: a)" + error("invalid-clause") + loop,
      "!$acc enter data copyout(a)" + error("invalid-clause"),
      "!$acc update async" + error("invalid-clause"),
      "!$acc parallel loop default(shared)" + error("invalid-clause") + loop,
      "!$omp target enter data map(too: a)" + error("invalid-clause"),
      "!$omp parallel do reduction(s)" + error("invalid-clause") + loop,
      "!$omp parallel do reduction(.and.: s)" + error("invalid-clause") + loop,
      "!$omp parallel do private(t) shared(t)" + error("invalid-clause") + loop,
      "!$omp parallel do private(two)" + error("invalid-clause") + loop,
      "!$omp parallel do collapse(n)" + error("invalid-clause") + nest,
      "!$omp parallel do schedule(static) schedule(dynamic)" + error("invalid-clause") + loop,
      "!$acc parallel loop copy(a" + error("syntax-error") + loop,
      "!$acc parallel loop copy(a g)" + error("syntax-error") + loop,
      "!$acc parallel loop copy(a,)" + error("syntax-error") + loop,
      "!$acc parallel loop private" + error("syntax-error") + loop,
      "!$acc update host(a(1:m))" + error("undeclared-name"),
      "!$acc parallel loop collapse(3)" + error("directive-needs-loop") + nest,
      "!$omp parallel do" + error("directive-needs-loop") + "|s = 0" + loop,
      "!$omp parallel do|do while (s > 0)" + error("directive-needs-loop") + "|end do",
      "!$acc parallel loop default(none) copy(a)|do i = 1, n|a(i) = g(i, 1)" + error("unlisted-variable") + "|end do",
      "!$acc data copy(a)|!$acc parallel loop default(none)" + loop + "!$acc end data",
      ("!$omp parallel default(none) shared(a, n)|!$omp do private(t)|do i = 1, n|t = i|a(i) = t|end do|!$omp end "
       "parallel"),
  });
}

TEST_CASE("regions must nest, end, and be left at their end") {
  checkBodies({
      "!$acc data copy(a)" + error("missing-end") + "|!$acc kernels" + loop + "!$acc end kernels",
      "!$acc parallel" + error("missing-end") + "|!$acc loop" + loop + "!$acc parallel loop" + loop,
      "!$acc parallel|!$acc loop" + loop + "!$acc end kernels" + error("mismatched-end"),
      "!$omp parallel do" + loop + "!$omp end parallel" + error("mismatched-end"),
      "if (n > 1) then|!$acc data copy(a)|end if|!$acc end data" + error("mismatched-end"),
      "!$acc parallel|!$acc update self(a)" + error("misplaced-directive") + "|!$acc end parallel",
      "!$acc parallel loop vector|do j = 1, n|!$acc loop gang" + error("misplaced-directive") + loop + "end do",
      "!$acc data copy(a)|!$acc loop !! warning: misplaced-directive" + loop + "!$acc end data",
      "!$omp parallel do|do j = 1, n|!$omp barrier" + error("misplaced-directive") + "|end do",
      "!$omp parallel|if (n < 1) return" + error("branch-out-of-region") + "|!$omp end parallel",
      "goto 10" + error("branch-out-of-region") + "|!$acc kernels|10 a = 0|!$acc end kernels",
      "!$acc data copy(a)|if (n < 1) return !! warning: branch-out-of-region|!$acc end data",
      "!$omp parallel do|do j = 1, n|if (j > 2) cycle|do i = 1, n|if (i > j) exit|end do|end do",
      "!$acc parallel loop|do j = 1, n|!$acc loop seq|do i = 1, n|if (i > j) exit|end do|end do",
      "!$omp parallel do|do 20 i = 1, n|if (i > 2) goto 20|a(i) = 0|20 continue|!$omp end parallel do",
  });
}

TEST_CASE("a directive is checked when the build switches it on, or nothing says how the file is built") {
  const std::string text = subroutineWith("!$acc update self(x)|!$omp flush(y)");
  using Lines = std::vector<std::string>;
  const std::string acc = "case.cuf:6: error: undeclared-name";
  const std::string omp = "case.cuf:7: error: undeclared-name";
  CHECK(FortranProject(text).summary() == Lines{acc, omp});
  CHECK(FortranProject(text, {.openAcc = true}).summary() == Lines{acc});
  CHECK(FortranProject(text, {.openMp = true}).summary() == Lines{omp});
  CHECK(FortranProject(text, {.mayLackMacros = false}).summary().empty());
  checkMarks(subroutineWith("!$ integer :: id|!$omp flush(id)"));
  checkMarks("!- a.F90\n" + subroutineWith("!$acc parallel loop MY_CLAUSES" + loop));
  checkMarks("!- a.F90\n#define ON_GPU present(a)\n" + subroutineWith("!$acc parallel loop ON_GPU" + loop));
  checkMarks("!- a.F90\n" + subroutineWith("!$acc data copy(a)|#ifdef X|!$acc end data|#endif"));
}

TEST_CASE("an include file that is missing may hold an END only if it stands among the statements") {
  checkMarks("subroutine s(a)\ninclude 'mpif.h'\nreal :: a(9)\n!$acc kernels" + error("missing-end") +
             "\na = 0\nend\n");
  checkMarks("subroutine s(a)\nreal :: a(9)\n!$acc kernels\na = 0\ninclude 'finish.h'\nend\n");
}

TEST_CASE("a map type must suit its directive") {
  checkBodies({
      "!$omp target enter data map(from: a)" + error("invalid-clause"),
      "!$omp target exit data map(always, to: a)" + error("invalid-clause"),
      "!$omp target teams loop map(delete: a)" + error("invalid-clause") + loop,
      "!$omp target enter data map(to: a)|!$omp target exit data map(release: a)",
  });
}

TEST_CASE("gfortran alone lets a combined construct's bounds pass under default(none)") {
  const std::string text = subroutineWith("!$omp parallel do default(none) shared(a)" + loop);
  CHECK(FortranProject(text).summary() == std::vector<std::string>{"case.cuf:7: warning: unlisted-variable"});
  CHECK(FortranProject(text, {.compiler = FortranCompiler::Gnu}).summary().empty());
}

TEST_CASE("the macros of OpenACC and OpenMP may be defined where nothing says how the file is built") {
  checkMarks("!- a.F90\n" + subroutineWith("print *, _OPENACC, _OPENMP"));
}

TEST_CASE("a device routine can use only the module variables that are declared for the device") {
  const auto moduleWith = [](const std::string& mark) {
    return "module tables\nreal :: loose, kept\nreal, parameter :: fixed(2) = 1\n!$acc declare create(kept)\ncontains\n"
           "real function scaled(i)\n!$acc routine seq\nscaled = kept * fixed(i)\nscaled = scaled * loose" +
           mark + "\nend function\nend module\n";
  };
  checkMarks(moduleWith(" !! warning: missing-declare"));
  checkMarks(moduleWith(""), {.memory = MemoryMode::Unified});
}

TEST_CASE("declarative directives count across files") {
  checkMarks(R"(!- lib.f90
module lib
  real :: own, common_one
  !$omp threadprivate(own)
contains
  subroutine plain()
  end subroutine
  subroutine marked()
    !$acc routine seq
  end subroutine
  subroutine wide()
    !$acc routine vector
  end subroutine
end module
!- use.f90
subroutine run(a)
  use lib, mine => own
  real :: a(9)
  !$acc parallel loop vector
  do i = 1, 9
    call marked()
    call plain() !! error: missing-routine
    call wide() !! error: misplaced-directive
  end do
  !$omp parallel do
  do i = 1, 9
    mine = a(i)
    common_one = a(i) !! warning: missing-private
    a(i) = mine * common_one
  end do
end subroutine
!- near.f90
subroutine near(speed)
  use absent
  implicit none
  real :: speed(9)
  !$acc update self(spede) !! warning: misspelt-name
  !$acc update self(pressure)
end subroutine
)");
}

TEST_CASE("directives keep host data and device data apart") {
  checkMarks(R"(
subroutine run(passed)
  real :: passed(9), a(9)
  real, device :: d(9)
  interface
    attributes(global) subroutine kernel(x)
      real :: x(9)
    end subroutine
  end interface
  !$acc kernels deviceptr(a) !! warning: wrong-address-space
  a = 0
  !$acc end kernels
  !$acc kernels deviceptr(passed) default(none)
  d = passed
  call kernel<<<1, 1>>>(d) !! error: misplaced-directive
  !$acc end kernels
  !$acc update self(d) !! warning: wrong-address-space
  !$acc data copy(a)
  !$acc host_data use_device(a)
  d = a
  call kernel<<<1, 1>>>(a)
  !$acc kernels deviceptr(a)
  a = 0
  !$acc end kernels
  if (a(1) > 0) stop !! warning: wrong-address-space
  !$acc end host_data
  !$acc end data
end subroutine
)");
}

TEST_CASE("the fixes of directives edit the clause and keep the line within its length") {
  struct Case {
    std::string before;
    std::string title;
    std::string after;
    std::string statements;
  };
  const std::string temporary = "|do i = 1, n|t = a(i)|a(i) = t * t|end do";
  const std::string sum = "|do i = 1, n|s = s + a(i)|end do";
  const std::string wide = "!$omp parallel do" + std::string(104, ' ');
  const Case cases[] = {
      {"!$omp parallel do ! why", "Make 't' private", "!$omp parallel do private(t) ! why", temporary},
      {"!$OMP PARALLEL DO PRIVATE(I,J)", "Make 't' private", "!$OMP PARALLEL DO PRIVATE(I,J,t)", temporary},
      {"!$omp parallel do shared(a, t)", "Make 't' private", "!$omp parallel do shared(a) private(t)", temporary},
      {"!$omp parallel do shared(t)", "Make 't' private", "!$omp parallel do private(t)", temporary},
      {wide + "shared(a)", "Make 't' private", wide + "shared(a) &|!$omp private(t)", temporary},
      {"!$omp parallel do reduction(max:t)", "Add 'reduction(+:s)'",
       "!$omp parallel do reduction(max:t) reduction(+:s)", sum},
      {"!$omp parallel do private(s, i)", "Add 'reduction(+:s)'", "!$omp parallel do private(i) reduction(+:s)", sum},
      {"!$acc parallel loop|do j = 1, n|!$acc loop", "Add 'reduction(+:s)'",
       "!$acc parallel loop reduction(+:s)|do j = 1, n|!$acc loop reduction(+:s)", sum + "|end do"},
      {"!$acc parallel loop dtype(nvidia) vector", "Add 'reduction(+:s)'",
       "!$acc parallel loop reduction(+:s) dtype(nvidia) vector", sum},
      {"!$omp parallel do &|!$omp shared(t) &|!$omp shared(a)", "Make 't' private",
       "!$omp parallel do &|!$omp private(t) &|!$omp shared(a)", temporary},
      {"!$omp parallel do", "Make 't' last-private", "!$omp parallel do lastprivate(t)", temporary + "|s = t"},
      {"w = 1|!$omp parallel do", "Make 'w' first-private", "w = 1|!$omp parallel do firstprivate(w)",
       "|do i = 1, n|w(1) = a(i)|a(i) = w(1) * w(3)|end do"},
      {"!$omp target|!$omp teams loop", "Add 'reduction(+:s)'",
       "!$omp target map(tofrom:s)|!$omp teams loop reduction(+:s)", sum + "|!$omp end target"},
      {"!$omp teams|!$omp distribute", "Add 'reduction(+:s)'", "!$omp teams reduction(+:s)|!$omp distribute",
       sum + "|!$omp end teams"},
      {"!$acc parallel loop|do j = 1, n|do i = 1, n", "Update 'a' atomically",
       "!$acc parallel loop|do j = 1, n|do i = 1, n|!$acc atomic update", "|a(i) = a(i) + g(i, j)|end do|end do"},
      {"!$omp parallel do" + loop + "!$omp end parallel", "Change to 'end parallel do'",
       "!$omp parallel do" + loop + "!$omp end parallel do", ""},
      {"!$acc parallel loop reduction(*:s)", "Reduce with '+'", "!$acc parallel loop reduction(+:s)", sum},
      {"!$omp parallel do default(none) shared(n)", "Add 'a' to 'shared'",
       "!$omp parallel do default(none) shared(n, a)", loop},
      {"!$ACC PARALLEL LOOP PRESNET(A)", "Change to 'PRESENT'", "!$ACC PARALLEL LOOP PRESENT(A)", loop},
      {"!$acc exit dta delete(a)", "Change to 'data'", "!$acc exit data delete(a)", ""},
      {"!$acc parallel loop collapse(3)", "Collapse 2 loops", "!$acc parallel loop collapse(2)", nest},
      {"  !$acc kernels|a = 0", "Insert '!$acc end kernels'", "  !$acc kernels|a = 0|  !$acc end kernels",
       "|print *, a"},
  };
  for (const Case& each : cases)
    CHECK(afterFix(subroutineWith(each.before + each.statements), each.title) ==
          subroutineWith(each.after + each.statements));
}

TEST_CASE("directives in fixed form are read without blanks, and continued in column 6") {
  const std::string start = "      subroutine f(a)\r\n      real a(9)\r\nc$omp parallel do default(shared) sche\r\n"
                            "c$omp+dule(static)" +
                            std::string(44, ' ') + "shared(a)";
  const std::string rest = "\r\n      do 10 i = 1, 9\r\n      t = a(i)\r\n   10 a(i) = t * t\r\n      end\r\n";
  CHECK(afterFix("!- old.f\n" + start + rest, "Make 't' private") == start + "\r\nc$omp& private(t)" + rest);
}

TEST_CASE("a damaged directive gives findings within the file, and never a crash") {
  const std::string words[] = {"parallel",   "loop",   "do",       "end",  "target",    "data", "collapse(",
                               "reduction(", "map(",   "private(", "(",    ")",         ":",    ",",
                               "a",          "s",      "+",        "/",    "'",         "&",    "2",
                               "wait",       "atomic", "default(", "none", "schedule(", "["};
  std::mt19937 random(7);
  for (int round = 0; round < 150; ++round) {
    std::string body;
    for (int line = 0; line < 6; ++line) {
      body += random() % 2 ? "!$acc " : "!$omp ";
      for (unsigned count = random() % 7; count > 0; --count)
        body += words[random() % (count % 2 ? std::size(words) : 10)] + " ";
      body += random() % 2 ? "|" : "|do i = 1, n|s = s + a(i)|end do|";
    }
    const std::string text = subroutineWith(body);
    INFO(text);
    CHECK(llvm::all_of(FortranProject(text).findings(),
                       [&](const Diagnostic& finding) { return finding.location.span.end <= text.size(); }));
  }
}

} // namespace gpuls::test
