#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

using namespace gpuls;
using namespace gpuls::test;
using Catch::Contains;

namespace {

std::map<std::string, int> countByCode(const std::vector<Diagnostic>& findings) {
  std::map<std::string, int> counts;
  for (const Diagnostic& finding : findings)
    ++counts[finding.code];
  return counts;
}

std::string upperCaseWithCrlf(llvm::StringRef text) {
  std::string result;
  for (const char c : text)
    result += c == '\n' ? std::string("\r\n") : std::string(1, llvm::toUpper(c));
  return result;
}

/// Gives the number of fixes.
int checkEveryFix(const std::string& text, const FileSettings& settings) {
  FortranProject project(text, settings);
  const std::vector<Diagnostic> findings = project.findings();
  const std::string original = project.text(project.ids.front());
  auto before = countByCode(findings);
  int fixes = 0;
  for (const Diagnostic& finding : findings) {
    for (const Fix& fix : finding.fixes) {
      ++fixes;
      project.setText(project.ids.front(), original);
      project.apply(fix);
      const std::string fixed = project.text(project.ids.front());
      INFO(finding.code << ": " << fix.title << "\n" << fixed);
      const std::vector<Diagnostic> left = project.findings();
      auto after = countByCode(left);
      const auto isSame = [&](const Diagnostic& other) {
        return other.code == finding.code && other.message == finding.message;
      };
      CHECK(llvm::count_if(left, isSame) < llvm::count_if(findings, isSame));
      for (const char* broken : {"syntax-error", "misplaced-statement", "missing-end", "mismatched-end",
                                 "undeclared-name", "duplicate-declaration"})
        CHECK(after[broken] <= before[broken]);
      for (const auto& [code, count] : after)
        CHECK((fix.safety == Safety::Unsafe || count <= before[code]));
      if (text.find('\r') != std::string::npos)
        CHECK(llvm::count(fixed, '\r') == llvm::count(fixed, '\n'));
    }
  }
  return fixes;
}

const std::string kernel = R"(module m
contains
  attributes(global) subroutine k(a, n)
    real :: a(*)
    integer, value :: n
  end subroutine
end module
)";

} // namespace

TEST_CASE("every fix removes its finding and leaves a file that parses") {
  int fixes = 0;
  for (const auto& samples : {caseFiles(), wrongExamples()}) {
    for (const Sample& sample : samples) {
      INFO(sample.name);
      const int count = checkEveryFix(sample.text, sample.settings);
      CHECK(checkEveryFix(upperCaseWithCrlf(sample.text), sample.settings) == count);
      fixes += count;
    }
  }
  CHECK(fixes > 200);
}

TEST_CASE("a fix is safe only if every build reads its statement alike") {
  const auto safeFixesIn = [](const std::string& text) {
    size_t fixes = 0;
    size_t safe = 0;
    for (const Diagnostic& finding : FortranProject("!- a.F90\n" + text).findings())
      for (const Fix& fix : finding.fixes) {
        ++fixes;
        safe += fix.safety == Safety::Safe ? 1 : 0;
      }
    REQUIRE(fixes > 0);
    return safe;
  };
  CHECK(safeFixesIn("subroutine one\nend subroutine oen\n") == 1);
  CHECK(safeFixesIn("real, save, save :: x\nend\n") == 1);
  for (const char* text : {
           "module m\ncontains\nsubroutine one\nprint *, 1\nsubroutine two\nend subroutine one\nend module\n",
           "subroutine one\nend subroutine two\nsubroutine two\nend subroutine one\n",
           "subroutine NAME(x)\nend subroutine NAME2\n",
           "#define NAME one\nsubroutine NAME(x)\nend subroutine two\n",
           "#ifdef GPU\nsubroutine on_gpu\n#else\nsubroutine on_cpu\n#endif\nend subroutine on_gpu\n",
           "#define KEPT save\nreal, KEPT, save :: x\nend\n",
           "real, &\n#ifndef X\nsave, &\n#endif\ntarget, save :: x\nend\n",
       }) {
    INFO(text);
    CHECK(safeFixesIn(text) == 0);
  }
}

TEST_CASE("an attribute is added in place, or by splitting the list") {
  const auto fixed = [](const std::string& declaration) {
    return afterFix(kernel + "program p\n  use m\n" + declaration + "\n  call k<<<1, 1>>>(x, 1)\nend\n",
                    "Add 'device' to 'x'");
  };
  CHECK_THAT(fixed("  real :: x(4) ! data"), Contains("\n  real, device :: x(4) ! data\n"));
  CHECK_THAT(fixed("  real x(4)"), Contains("\n  real, device :: x(4)\n"));
  CHECK_THAT(fixed("\tREAL,DIMENSION(4) :: x"), Contains("\n\tREAL,DIMENSION(4),DEVICE :: x\n"));
  CHECK_THAT(fixed("  real :: w, x(4), y"), Contains("\n  real :: w, y\n  real, device :: x(4)\n"));
  CHECK_THAT(fixed("  real :: w(2), &\n    x(4)"), Contains("\n  real :: w(2)\n  real, device :: x(4)\n"));
  CHECK_THAT(fixed("  real :: x(4), y; integer :: i"), Contains("\n  real :: y; real, device :: x(4); integer :: i\n"));
  CHECK_THAT(fixed("  !@cuf real :: x(4), y"), Contains("\n  !@cuf real :: y\n  !@cuf real, device :: x(4)\n"));
  CHECK_THAT(fixed("  dimension x(4)"), Contains("\n  dimension x(4)\n  attributes(device) :: x\n"));
  CHECK_THAT(fixed("#define FLOAT real(4)\n  FLOAT :: x(4), y"), Contains("\n  FLOAT :: y\n  FLOAT, device :: x(4)\n"));
}

TEST_CASE("a split name stays ahead of the bounds that need it") {
  CHECK_THAT(afterFix(R"(module m
contains
  attributes(global) subroutine k(n, a)
    integer :: n, a(n)
  end subroutine
  subroutine run(a)
    integer, device :: a(4)
    call k<<<1, 4>>>(4, a)
  end subroutine
end module
)",
                      "Add 'value' to 'n'"),
             Contains("    integer, value :: n\n    integer :: a(n)\n"));
}

TEST_CASE("value is added in the kernel's file, and in an interface body too") {
  FortranProject project(R"(
!- kernel.cuf
attributes(global) subroutine k(n)
  integer :: n
end subroutine
!- main.cuf
program p
  interface
    attributes(global) subroutine k(count)
      integer :: count
    end subroutine
  end interface
  call k<<<1, 1>>>(3)
end
)");
  project.apply(project.findings().at(0).fixes.at(0));
  CHECK_THAT(project.text(project.file("kernel.cuf")), Contains("integer, value :: n"));
  CHECK_THAT(project.text(project.file("main.cuf")), Contains("integer, value :: count"));
  CHECK(project.summary().empty());
}

TEST_CASE("value is not offered for a dummy that the kernel defines") {
  CHECK(afterFix(R"(module m
contains
  attributes(global) subroutine k(total)
    integer :: total, old
    old = atomicAdd(total, 1)
  end subroutine
  subroutine run()
    integer :: total
    call k<<<1, 1>>>(total)
  end subroutine
end module
)",
                 "Add 'value' to 'total'") == "no such fix among: Add 'device' to 'total'; Add 'managed' to 'total'; ");
}

TEST_CASE("a barrier that leaves its IF stays between what it parted") {
  const auto guarded = [](const std::string& rest) {
    return R"(attributes(global) subroutine k(a, n)
  real :: a(*)
  integer, value :: n
  real, shared :: s(32)
  if (threadIdx%x <= n) then
    s(threadIdx%x) = 1
)" + rest + "  a(1) = 0\nend subroutine\n";
  };
  const std::string barrier = "    call syncthreads()\n";
  const std::string move = "Move the barrier after the IF";
  const std::string split = "Split the IF around the barrier";
  CHECK(afterFix(guarded(barrier + "  end if\n"), move) == guarded("  end if\n  call syncthreads()\n"));
  const std::string readsAfter = guarded(barrier + "    a(2) = s(1)\n  end if\n");
  CHECK(afterFix(readsAfter, move) == "no such fix among: " + split + "; ");
  CHECK(afterFix(readsAfter, split) ==
        guarded("  end if\n  call syncthreads()\n  if (threadIdx%x <= n) then\n    a(2) = s(1)\n  end if\n"));
  CHECK(afterFix(guarded("    n = 0\n" + barrier + "    a(2) = s(1)\n  end if\n"), split) == "no such fix among: ");
  CHECK(afterFix(guarded(barrier + "    a(2) = s(1)\n  else\n    a(3) = 0\n  end if\n"), split) ==
        "no such fix among: ");

  const std::string inactive = "#ifdef TWICE\n    a(2) = s(1)\n#endif\n";
  const auto preprocessed = [&](const std::string& rest) { return "!- k.CUF\n" + guarded(rest); };
  CHECK(afterFix(preprocessed(barrier + inactive + "  end if\n"), move) == "no such fix among: ");
  CHECK(afterFix(preprocessed(barrier + "    a(3) = s(1)\n" + inactive + "  end if\n"), split) ==
        "no such fix among: ");
  CHECK(afterFix(preprocessed(barrier + "  end if\n" + inactive), move) ==
        guarded("  end if\n  call syncthreads()\n" + inactive));
}

TEST_CASE("no host copy is made where OpenMP's threads would share it") {
  const auto fixed = [](const std::string& before, const std::string& after) {
    return afterFix("subroutine s(a_d)\n  real, device :: a_d(4)\n  integer :: i\n" + before +
                        "  do i = 1, 4\n    print *, a_d(i)\n  end do\n" + after + "end subroutine\n",
                    "Copy 'a_d' to the host first");
  };
  const auto copies = Contains("    a_h = a_d\n    print *, a_h(i)\n");
  const auto isRefused = Catch::Matches("no such fix among: .*managed.*");
  const std::string loop = "  do i = 1, 4\n  end do\n";
  CHECK_THAT(fixed("", ""), copies);
  CHECK_THAT(fixed("!$omp parallel do\n", ""), isRefused);
  CHECK_THAT(fixed("!$OMP PARALLEL\n", "!$OMP END PARALLEL\n"), isRefused);
  CHECK_THAT(fixed("!$omp parallel\n!$omp parallel do\n" + loop + "!$omp end parallel do\n", "!$omp end parallel\n"),
             isRefused);
  CHECK_THAT(fixed("!$omp parallel do\n" + loop, ""), copies);
  CHECK_THAT(fixed("!$omp parallel\n!$omp cancel parallel\n" + loop + "!$omp end parallel\n", ""), copies);
}

TEST_CASE("chevrons take fitting names from the scope") {
  const auto caller = [](const std::string& declarations) {
    return kernel + "program p\n  use m\n  use cudafor\n  real, device :: x(4)\n" + declarations +
           "  call k(x, 4)\nend\n";
  };
  CHECK_THAT(afterFix(caller(""), "Insert <<<1, 1>>>"), Contains("call k<<<1, 1>>>(x, 4)"));
  CHECK_THAT(afterFix(caller("  type(dim3) :: grid, tBlock\n"), "Insert <<<grid, tBlock>>>"),
             Contains("call k<<<grid, tBlock>>>(x, 4)"));
}

TEST_CASE("a fix in fixed form stays within 72 columns") {
  const std::string source = "!- m.cuf\n" + kernel + R"(!- old.f
      PROGRAM P
      USE M
      REAL X(1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1)
      CALL K<<<1, 1>>>(X, 1)
      END
)";
  FortranProject project(source);
  project.apply(project.findings().at(0).fixes.at(0));
  const std::string fixed = project.text(project.file("old.f"));
  for (const llvm::StringRef line : llvm::split(fixed, '\n'))
    CHECK(line.size() <= 72);
  CHECK_THAT(fixed, Contains("DEVICE"));
  CHECK(project.summary().empty());
}

TEST_CASE("a misspelt name gets the nearest one") {
  CHECK_THAT(
      afterFix("program p\n  implicit none\n  real :: Density, dense\n  densiyt = 1\nend\n", "Change to 'Density'"),
      Contains("  Density = 1\n"));
}

TEST_CASE("a split keeps the order that bounds need, and yields to comments and conditional lines") {
  const auto fixed = [](const std::string& declaration) {
    return afterFix(kernel + "program p\n  use m\n" + declaration + "\n  call k<<<1, 1>>>(x, 1)\nend\n",
                    "Add 'device' to 'x'");
  };
  CHECK_THAT(fixed("  real :: x(4), y(size(x))"), Contains("\n  real, device :: x(4)\n  real :: y(size(x))\n"));
  CHECK_THAT(fixed("  real :: w, & ! kept\n    x(4)"), Contains("! kept\n    x(4)\n  attributes(device) :: x\n"));
  CHECK_THAT(fixed("  real :: w, &\n  !@cuf y, &\n    x(4)"),
             Contains("!@cuf y, &\n    x(4)\n  attributes(device) :: x\n"));
}

TEST_CASE("a variable that is made allocatable is allocated") {
  CHECK_THAT(afterFix("subroutine s()\n  real, pinned :: p(0:9, 2)\n  p = 1\nend\n", "Make 'p' allocatable"),
             Contains("  real, pinned, allocatable :: p(:,:)\n  allocate(p(0:9, 2))\n  p = 1\n"));
}

TEST_CASE("a fix at the start of a numbered fixed-form line keeps the statement and the number in place") {
  std::string source = "!- old.f\n";
  for (std::string line :
       {"      SUBROUTINE S", "      END SUBROUTINE S", "      FUNCTION F()", "      F = 1", "      END SUBROUTINE"})
    source += line.append(72 - line.size(), ' ') + "SEQ00010\n";
  FortranProject project(source);
  project.apply(project.findings().at(0).fixes.at(0));
  CHECK_THAT(project.text(project.ids.front()), Contains("\n      END FUNCTION F"));
  CHECK(project.summary().empty());
}

TEST_CASE("no loop is offered that would compute something else") {
  const auto hasFix = [](const std::string& statements) {
    return !FortranProject("real, device, allocatable :: a(:), b(:)\n" + statements + "\nend\n")
                .findings()
                .at(0)
                .fixes.empty();
  };
  CHECK(hasFix("allocate(a(1:4), b(4))\na = a * b(1) / (2 * size(a))"));
  CHECK_FALSE(hasFix("a = a / (2 * a(1))"));
  CHECK_FALSE(hasFix("allocate(a(0:3), b(4))\na = b * 2"));
}

TEST_CASE("a wait for the device overwrites no status that is still wanted") {
  const auto fixed = [](const std::string& rest) {
    return afterFix("module m\ncontains\nattributes(global) subroutine k(a)\nreal :: a(*)\na(1) = 1\nend subroutine\n"
                    "subroutine s\nreal, managed :: x(3)\ninteger :: ierr\ncall setup(ierr)\ncall k<<<1, 1>>>(x)\n"
                    "print *, x(1)\n" +
                        rest + "\nend subroutine\nend module\n",
                    "Wait for the device first");
  };
  CHECK_THAT(fixed("ierr = 0\nprint *, ierr"), Contains("ierr = cudaDeviceSynchronize()"));
  CHECK_THAT(fixed("print *, ierr"), Contains("istat = cudaDeviceSynchronize()"));
}

TEST_CASE("a local does not move to a module where another procedure uses its name") {
  const auto hasMove = [](const std::string& other) {
    return llvm::any_of(FortranProject("module m\ncontains\nsubroutine a\nreal, device, save :: x(5)\nend subroutine\n"
                                       "subroutine b\n" +
                                       other + "\nend subroutine\nend module\n")
                            .findings()
                            .at(0)
                            .fixes,
                        [](const Fix& fix) { return fix.title.starts_with("Move"); });
  };
  CHECK(hasMove("real :: x\nx = 1"));
  CHECK_FALSE(hasMove("x = 1"));
}

namespace {

bool offers(const std::string& text, const std::string& title) {
  return llvm::any_of(FortranProject(text).findings(), [&](const Diagnostic& finding) {
    return llvm::is_contained(llvm::map_range(finding.fixes, std::mem_fn(&Fix::title)), title);
  });
}

} // namespace

TEST_CASE("no interface block is offered that would lack what its dummies need") {
  const auto offersBlock = [](const std::string& declarations) {
    return offers("subroutine solve(x, f)\n" + declarations +
                      "\nreal :: x(:)\nend subroutine\nsubroutine run(x)\nreal :: x(3)\ncall solve(x, g)\nend\n",
                  "Insert an interface block");
  };
  CHECK(offersBlock("real :: f"));
  CHECK_FALSE(offersBlock("interface\nsubroutine f()\nend subroutine\nend interface"));
  CHECK_FALSE(offersBlock("type pair\nsequence\nreal :: a, b\nend type\ntype(pair) :: f"));
  CHECK_FALSE(offersBlock("common /sizes/ m\nreal :: f(m)"));
}

TEST_CASE("a new statement that is too long for a line is continued") {
  std::vector<std::string> names;
  for (char letter = 'a'; letter <= 'l'; ++letter)
    names.emplace_back(20, letter);
  const std::string dummies = llvm::join(names, ", &\n");
  const std::string fixed = afterFix("subroutine solve(" + dummies + ")\nreal, dimension(:) :: " + dummies +
                                         "\nend subroutine\nsubroutine run(x)\nreal :: x(3)\n"
                                         "call solve(x, x, x, x, x, x, x, x, x, x, x, x)\nend\n",
                                     "Insert an interface block");
  CAPTURE(fixed);
  CHECK(llvm::all_of(llvm::split(fixed, '\n'), [](llvm::StringRef line) { return line.size() <= 132; }));
  CHECK(FortranProject(fixed).summary().empty());
}

TEST_CASE("no executable statement is put ahead of a statement function") {
  const auto offersAllocation = [](const std::string& line) {
    return offers("subroutine s\nreal, pinned :: buffer(10)\n" + line + "\nbuffer = 1\nend\n",
                  "Make 'buffer' allocatable");
  };
  CHECK(offersAllocation("x = 2"));
  CHECK_FALSE(offersAllocation("twice(x) = 2 * x"));
}
