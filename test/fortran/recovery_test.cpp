#include "analysis/fortran/rules/check.h"
#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

using namespace gpuls;
using namespace gpuls::test;

TEST_CASE("rules that run out of time keep what they have found, and say so") {
  FortranProject project("implicit none\na = 1\nb = 1\nc = 1\nend\n");
  const auto analysis = project.workspace.analyse(project.ids.front(), {});
  std::vector<std::string> codes;
  for (const Diagnostic& finding :
       fortran::check(*analysis, project.summaries, {}, std::chrono::seconds(0)).diagnostics)
    codes.push_back(finding.code);
  CHECK(codes == std::vector<std::string>{"source-limit", "undeclared-name"});
}

TEST_CASE("a half-typed statement costs that statement only") {
  const std::string half = GENERATE("x = ", "call foo(x,", "if (x > ", "print *, (x", "x(", "do i = 1,", "call k<<<1,",
                                    "pri", "a_d", "allocate(", "select case (", "x%", "end d", "associate (y =>");
  checkMarks(R"(subroutine s(x, a_d)
  implicit none
  real :: x
  real, device :: a_d(4)
  integer :: i
  x = 1
  )" + half + R"( !! error: syntax-error
  print *, a_d !! error: device-data-in-host-io
end subroutine
subroutine t()
  implicit none
  y = 1 !! error: undeclared-name
end subroutine
)");
}

TEST_CASE("a broken declaration leaves its names unknown, and no others") {
  const std::string broken =
      GENERATE("real, devic :: b(4)", "real :: b(4", "rael :: b(4)", "real(8 :: b(4)", "real, :: b(4)");
  checkMarks(R"(subroutine s()
  implicit none
  real, device :: a_d(4)
  )" + broken +
             R"( !! error: syntax-error
  b(1, 2) = 0
  c = 1 !! error: undeclared-name
  print *, a_d !! error: device-data-in-host-io
end subroutine
)");
}

TEST_CASE("a broken condition still opens its construct") {
  checkMarks(R"(subroutine s(x)
  if (x > ) then !! error: syntax-error
    x = 1
  else
    x = 2
  end if
end subroutine
)");
}

TEST_CASE("a missing END is reported once, where it is missing") {
  checkMarks(R"(module m
  implicit none
contains
  subroutine first(x) !! error: missing-end
    real :: x
    x = second(x)
  real function second(x)
    real :: x
    integer :: i, j
    do i = 1, 2
      do j = 1, 2 !! error: missing-end
        second = x
    end do
  end function
  subroutine third(x)
    real :: x
    if (x > 0) then !! error: missing-end
      x = 0
  end subroutine
  subroutine fourth(a_d)
    real, device :: a_d(4)
    print *, a_d !! error: device-data-in-host-io
  end subroutine
end module
)");
}

TEST_CASE("an END of the wrong kind or name closes what it stands for") {
  checkMarks(R"(subroutine s(x)
  outer: do i = 1, 2
    if (x > 0) then
      x = 0
    end do !! error: mismatched-end
  end do inner !! error: mismatched-end
end function !! error: mismatched-end
subroutine t()
  end if !! error: mismatched-end
end subroutine
)");
}

TEST_CASE("every prefix of a file is analysed without a new error above the cut") {
  std::mt19937 random(7);
  for (const Sample& sample : caseFiles()) {
    FortranProject project(sample.text, sample.settings);
    const std::vector<Diagnostic> expected = project.findings();
    for (size_t cut = 1; cut < sample.text.size(); cut += 1 + random() % 60) {
      const std::string prefix = sample.text.substr(0, cut);
      const size_t lastEnd = prefix.rfind("end subroutine", prefix.rfind('\n'));
      project.setText(project.ids.front(), prefix);
      for (const Diagnostic& finding : project.findings()) {
        INFO(sample.name << " cut at " << cut << ": " << finding.message);
        const auto isSame = [&](const Diagnostic& other) { return other.location.span == finding.location.span; };
        // An interface block holds whole subroutines, and may be what the cut leaves open.
        const bool isCutOpen = finding.message == "this has no 'end interface'" &&
                               prefix.find("end interface", finding.location.span.begin) == std::string::npos;
        const bool above = lastEnd != std::string::npos && finding.location.span.begin < lastEnd && !isCutOpen;
        CHECK((!above || finding.severity != Severity::Error || llvm::any_of(expected, isSame)));
      }
    }
  }
}

TEST_CASE("mangled files give findings that lie inside them") {
  std::mt19937 random(11);
  for (const Sample& sample : caseFiles()) {
    FortranProject project(sample.text, {.pedantic = true});
    for (int round = 0; round < 12; ++round) {
      std::string text = sample.text;
      for (int edit = 0; edit < 6; ++edit)
        text.replace(random() % text.size(), random() % 12, text.substr(random() % text.size(), random() % 24));
      project.setText(project.ids.front(), text);
      for (const Diagnostic& finding : project.findings())
        REQUIRE(finding.location.span.end <= text.size() + 1);
    }
  }
}

TEST_CASE("nesting past the limits is refused with a note") {
  std::string blocks;
  for (int depth = 0; depth < 5000; ++depth)
    blocks += "block\n";
  const std::string body = GENERATE_COPY("x = " + std::string(5000, '(') + "1" + std::string(5000, ')') + "\n", blocks);
  const std::vector<Diagnostic> findings = FortranProject("program p\n" + body + "end\n").findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings.front().code == "nested-too-deeply");
}

TEST_CASE("a procedure that the file's end cuts off does not judge its callers") {
  const std::string text =
      "module m\ncontains\nsubroutine run()\ncall later(1.0)\nend subroutine\nsubroutine later(n)\n";
  CHECK(FortranProject(text).summary() == std::vector<std::string>{"case.cuf:7: error: missing-end"});
}

TEST_CASE("long chains of modules and of locals do not exhaust the stack") {
  std::string modules = "module m0\nend module\n";
  std::string locals = "i0 = threadIdx%x\n";
  for (int link = 1; link <= 20000; ++link) {
    modules += llvm::formatv("module m{0}\nuse m{1}\nend module\n", link, link - 1);
    locals += llvm::formatv("i{0} = i{1} + 1\n", link, link - 1);
  }
  checkMarks(modules + "attributes(global) subroutine k()\nuse m20000\n" + locals +
             "if (threadIdx%x > i20000) call syncthreads()\nprint *, i1\nend subroutine\n");
}
