#include "analysis/fortran/ide/file_view.h"
#include "analysis/fortran/ide/hover.h"
#include "analysis/fortran/rules/check.h"
#include "test/host/host_fixture.h"

namespace gpuls::test {
namespace {

const std::string fieldsFile = R"(!- fields.cuf
module fields
  use kernels
  real, allocatable :: u(:)
  real, device, allocatable :: u_d(:), extra_d(:), forgotten_d(:)
  logical :: wanted
  type grid
    real, device, allocatable :: x_d(:)
  end type
contains
  subroutine reserve()
    allocate(u(n), u_d(n))
    u = 1
  end subroutine
  subroutine reserve_extra()
    allocate(extra_d(n))
  end subroutine
  subroutine upload()
    u_d = u
  end subroutine
  subroutine step()
    call twice<<<1, n>>>(u_d)
    if (wanted) extra_d = 0
  end subroutine
  subroutine rare_step()
    if (wanted) forgotten_d = 0
  end subroutine
  subroutine download()
    u = u_d
  end subroutine
  subroutine show()
    print *, u
  end subroutine
  subroutine build(g)
    type(grid), intent(out) :: g
    allocate(g%x_d(n))
  end subroutine
  subroutine advance(g)
    type(grid) :: g
    call twice<<<1, n>>>(g%x_d)
  end subroutine
  subroutine fill_inside(a)
    real :: a(n)
    call inner()
  contains
    subroutine inner()
      a = 1
    end subroutine
  end subroutine
end module
)";

std::string programOf(const std::string& body) {
  return kernelsFile + fieldsFile + "!- main.cuf\nuse fields\ntype(grid) :: g\nreal :: a(n)\n" + body + "\nend\n";
}

std::string fixed(const std::string& body, const std::string& title) {
  const std::string text =
      afterFix(withProcedures("real :: a(n)\nreal, device :: a_d(n)\na = 1", "---\n" + body), title);
  return llvm::StringRef(text).split("a = 1\n").second.split("end subroutine").first.str();
}

} // namespace

TEST_CASE("data is followed through calls, modules and components") {
  for (const char* body : {
           "call reserve()\ncall upload()\ncall step()\ncall download()\ncall show()",
           "call step() !! warning: unallocated-use",
           "call reserve()\ncall step() !! warning: uninitialized-read",
           "call reserve()\ncall upload()\ncall step()\ncall show() !! warning: stale-copy",
           "call reserve()\ncall reserve() !! warning: unallocated-use",
           "call rare_step() !! warning: unallocated-use",
           "call elsewhere()\ncall step()",
           "type(c_ptr) :: p\nreal, target :: t\np = c_loc(t)\ncall step() !! warning: unallocated-use",
           "namelist /input/ a\nread (*, input)\ncall step() !! warning: unallocated-use",
           "call advance(g) !! warning: unallocated-use",
           "call build(g)\ncall advance(g) !! warning: uninitialized-read",
           "call build(g)\ncall build(g)\ng%x_d = 0\ncall advance(g)",
           "call fill_inside(a)\nprint *, a",
       }) {
    CAPTURE(body);
    checkMarks(programOf(body));
  }
}

TEST_CASE("the compilers' own procedures set their arguments") {
  checkMarks("character(24) :: day\nreal :: times(2), total\ninteger :: facts(13), i\ncall fdate(day)\n"
             "total = etime(times)\ni = stat('a', facts)\nprint *, day, times, facts\nend\n");
}

TEST_CASE("a procedure with a C name may be Fortran, and set a module's data") {
  const std::string calls =
      "interface\nsubroutine setup() bind(c)\nend subroutine\nend interface\ncall setup()\ncall step()";
  checkMarks(programOf(calls) +
             "!- setup.cuf\nsubroutine setup() bind(c)\nuse fields\ncall reserve()\ncall upload()\nend\n");
  checkMarks(programOf(calls + " !! warning: unallocated-use"));
}

TEST_CASE("a size that a callee changes is another afterwards") {
  const auto with = [](const std::string& body) {
    return "module sizes\ninteger :: n\ncontains\nsubroutine shrink()\nn = n - 1\nend subroutine\nsubroutine run()\n"
           "real, allocatable :: a(:)\n" +
           body + "\nend subroutine\nend module\n";
  };
  checkMarks(with("allocate(a(n))\ncall shrink()\na(1:n + 1) = 0"));
  checkMarks(with("call shrink()\nallocate(a(n))\na(1:n + 1) = 0 !! warning: out-of-bounds"));
}

TEST_CASE("some thread of a team takes each way through a test") {
  const std::string start = "subroutine s(me)\ninteger :: me, threads\n";
  checkMarks(start + "!$omp parallel\nif (me == 0) threads = 4\n!$omp end parallel\nprint *, threads\nend\n");
  checkMarks(start + "if (me == 0) threads = 4\nprint *, threads !! warning: uninitialized-read\nend\n");
}

TEST_CASE("a call under a test of the index may end a loop early") {
  const std::string start = "real :: a(10)\ndo i = 1, 11\n";
  checkMarks(start + "if (i > 10) call die()\na(i) = 0\nend do\nend\n");
  checkMarks(start + "call note()\na(i) = 0 !! warning: out-of-bounds\nend do\nend\n");
}

TEST_CASE("device code reads nothing up to a count of zero") {
  const auto with = [](const std::string& body) {
    return "module m\ncontains\nattributes(global) subroutine k(a, b, n)\nreal :: a(*), b(*)\ninteger, value :: n\n"
           "i = threadIdx%x\nb(i) = 0\nif (i <= n) b(i) = a(i)\nend subroutine\nend module\n"
           "use m\nreal, device :: a(64), b(64)\n" +
           body + "\nend\n";
  };
  checkMarks(with("call k<<<1, 64>>>(a, b, 0)"));
  checkMarks(with("call k<<<1, 64>>>(a, b, 64) !! warning: uninitialized-read"));
  const std::string loop = "\n!$cuf kernel do\ndo i = 1, n\nb(i) = a(i)";
  checkMarks(with("n = 0" + loop + "\nend do"));
  checkMarks(with("n = 9" + loop + " !! warning: uninitialized-read\nend do"));
}

TEST_CASE("a read that only some blocks make is no evidence, since there may be one block") {
  const auto under = [](const std::string& test, const std::string& mark) {
    return "module m\ncontains\nattributes(global) subroutine k(a, b, n)\nreal :: a(*), b(*)\ninteger, value :: n\n"
           "b(1) = 0\nif (" +
           test +
           ") b(1) = a(1)\nend subroutine\nend module\n"
           "use m\nreal, device :: a(64), b(64)\ncall k<<<1, 1>>>(a, b, 1)" +
           mark + "\nend\n";
  };
  checkMarks(under("blockIdx%x > 1", ""));
  checkMarks(under("blockIdx%x < gridDim%x", ""));
  checkMarks(under(".not. blockIdx%x == 1", ""));
  checkMarks(under("blockIdx%x == 1) return\nif (threadIdx%x == 1", ""));
  for (const char* test :
       {"blockIdx%x <= n", "blockIdx%x == 1", "64 > blockIdx%x", "blockIdx%x > 64) return\nif (threadIdx%x == 1"})
    checkMarks(under(test, " !! warning: uninitialized-read"));
}

TEST_CASE("data of no size needs no values") {
  const auto under = [](const std::string& test, const std::string& mark) {
    return "subroutine s(h, n, mode)\nreal :: h(n)\nreal, device :: a(n)\nif (" + test +
           ") a = h\n!$cuf kernel do\n"
           "do i = 1, n\na(i) = 2 * a(i)" +
           mark + "\nend do\nh = a\nend\n";
  };
  checkMarks(under("n > 0", ""));
  checkMarks(under("mode > 0", " !! warning: uninitialized-read"));
}

TEST_CASE("an option may save all local variables") {
  const std::string start =
      "subroutine s(first)\nlogical :: first\nreal, allocatable :: a(:)\nif (first) allocate(a(9))\na(1) = 0";
  checkMarks(start + " !! warning: unallocated-use\nend\n");
  checkMarks(start + "\nend\n", {.savesLocals = true});
}

TEST_CASE("another file may choose the default stream") {
  const std::string main = kernelsFile + R"(!- main.cuf
use kernels
integer(cuda_stream_kind) :: s
real, device :: a_d(n)
real, pinned, allocatable :: a(:)
allocate(a(n))
i = cudaStreamCreateWithFlags(s, cudaStreamNonBlocking)
call fill<<<1, n>>>(a_d)
i = cudaMemcpyAsync(a, a_d, n, s))";
  const std::string rest = "\ni = cudaStreamSynchronize(s)\nprint *, a\nend\n!- other.cuf\n";
  const std::string choice = "use cudafor\ninteger(cuda_stream_kind) :: s = 0\ni = cudaforSetDefaultStream(s)\nend\n";
  checkMarks(main + rest + "subroutine choose()\n" + choice);
  checkMarks(main + " !! warning: missing-synchronization" + rest + "program other\n" + choice);
}

TEST_CASE("a module that two files define is one module") {
  const std::string data = "module data\nreal, device, allocatable :: u_d(:)\nend module\n";
  const auto step = [](const std::string& name, const std::string& statement) {
    return "subroutine " + name + "()\nuse data\n" + statement + "\nend subroutine\n";
  };
  // Each routine takes the definition in its own folder.
  const std::string files = "!- one/data.cuf\n" + data + "!- one/reserve.cuf\n" + step("reserve", "allocate(u_d(8))") +
                            "!- two/data.cuf\n" + data + "!- two/clear.cuf\n" + step("clear", "u_d = 0") +
                            "!- one/main.cuf\nuse data\n";
  checkMarks(files + "call reserve()\ncall clear()\nend\n");
  checkMarks(files + "call clear() !! warning: unallocated-use\nend\n");
}

TEST_CASE("a call is not followed into one of two modules that may be meant") {
  const auto version = [](const std::string& file, const std::string& statement) {
    return "!- " + file + "\nmodule setup\ncontains\nsubroutine reserve(a_d)\nreal, device, allocatable :: a_d(:)\n" +
           statement + "\nend subroutine\nend module\n";
  };
  const std::string main = "!- main.cuf\nuse setup\nreal, device, allocatable :: a_d(:)\ncall reserve(a_d)\na_d = 0";
  checkMarks(version("a.cuf", "continue") + version("b.cuf", "allocate(a_d(8))") + main + "\nend\n");
  checkMarks(version("a.cuf", "continue") + main + " !! warning: unallocated-use\nend\n");
}

TEST_CASE("NON_INTRINSIC asks for the project's module of a standard name") {
  const std::string own =
      "!- own.f90\nmodule iso_fortran_env\ninteger, parameter :: code = 0\nend module\n!- main.f90\n";
  checkMarks(own + "use, non_intrinsic :: iso_fortran_env\nimplicit none\nstop code\nend\n");
  checkMarks(own + "use iso_fortran_env\nimplicit none\nprint *, real64\nend\n");
}

TEST_CASE("a cancelled check leaves the rules out") {
  FortranProject project(programOf("call step()"));
  const fortran::FileAnalysisPtr analysis = project.workspace.analyse(project.file("main.cuf"));
  const Cancellation cancellation;
  CHECK(fortran::check(*analysis, project.summaries, cancellation).diagnostics.size() == 1);
  cancellation.cancel();
  CHECK(fortran::check(*analysis, project.summaries, cancellation).diagnostics.empty());
}

TEST_CASE("a finding shows its path through the callees") {
  FortranProject project(programOf("call reserve()\ncall step()"));
  const std::vector<Diagnostic> findings = project.findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].message == "kernel 'twice' reads 'u_d', but nothing has written it, in the call of 'step'");
  CHECK(findings[0].relatedIsPath);
  std::vector<std::string> steps;
  for (const RelatedLocation& step : findings[0].related)
    steps.push_back(step.message);
  CHECK(steps == std::vector<std::string>{"'reserve' is called here", "'u_d' is allocated here, with no values",
                                          "'step' is called here", "kernel 'twice' is launched here",
                                          "it is used here"});
}

TEST_CASE("an edit in a callee's body reaches only the callers that followed it") {
  FortranProject project(programOf("call reserve()\ncall upload()\ncall step()"));
  const auto check = [&](const char* file) {
    return fortran::check(*project.workspace.analyse(project.file(file)), project.summaries);
  };
  const fortran::CheckResult main = check("main.cuf");
  const fortran::CheckResult kernels = check("kernels.cuf");
  CHECK(main.diagnostics.empty());
  CHECK(project.summaries.stillHolds(main.summaries));
  project.edit("fields.cuf", "u_d = u", "continue");
  CHECK(!project.summaries.stillHolds(main.summaries));
  CHECK(project.summaries.stillHolds(kernels.summaries));
  CHECK(project.summary() == std::vector<std::string>{"main.cuf:6: warning: uninitialized-read"});
}

TEST_CASE("the fixes insert the copy or the wait, outside the loops that need it only once") {
  CHECK(fixed("do i = 1, m\n  call twice<<<1, n>>>(a_d)\nend do\n", "Copy 'a' to 'a_d' first") ==
        "a_d = a\ndo i = 1, m\n  call twice<<<1, n>>>(a_d)\nend do\n");
  CHECK(fixed("a_d = a\ndo i = 1, m\n  call twice<<<1, n>>>(a_d)\n  print *, a\nend do\n", "Copy 'a_d' to 'a' first") ==
        "a_d = a\ndo i = 1, m\n  call twice<<<1, n>>>(a_d)\n  a = a_d\n  print *, a\nend do\n");
  CHECK_THAT(afterFix(withProcedures("real, pinned, allocatable :: a(:)\nreal, device :: a_d(n)",
                                     "---\nallocate(a(n))\na_d = 1\nistat = cudaMemcpyAsync(a, a_d, n)\nprint *, a\n"),
                      "Wait for the device first"),
             Catch::Contains("a_d, n)\nistat = cudaDeviceSynchronize()\nprint *, a\n"));
}

TEST_CASE("hover tells what happens to a device array") {
  FortranProject project(kernelsFile + fieldsFile);
  const fortran::FileAnalysisPtr analysis = project.workspace.analyse(project.file("fields.cuf"));
  const auto found = hover(fortran::FileView(*analysis), project.text(analysis->file).find("u_d"));
  REQUIRE(found);
  CHECK(found->paragraphs.back() ==
        "In this file: allocated on line 11; uploaded on line 18; written on line 21; downloaded on line 28.");
}

} // namespace gpuls::test
