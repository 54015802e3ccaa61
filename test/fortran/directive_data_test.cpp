#include "test/fortran/fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::Contains;

const std::string declarations = R"(!- case.f90
module resident
  real :: table(64)
  !$acc declare create(table)
  real :: loose(64)
end module
subroutine s(given, flag, queue)
  use resident
  use openacc
  real :: given(64), a(64), b(64), row(4)
  real, allocatable :: heap(:)
  logical :: flag, probe(1)
  integer :: i, queue, sizes(2)
  a = 1
  b = 2
)";

std::string inProcedure(const std::string& code) { return declarations + code + "\nend subroutine\n"; }

/// `mark` goes on the loop's statement.
std::string loop(const std::string& directive, const std::string& statement, const std::string& mark = "") {
  return directive + "\ndo i = 1, 64\n" + statement + (mark.empty() ? "" : " !! warning: " + mark) + "\nend do\n";
}

std::string acc(const std::string& clauses, const std::string& statement, const std::string& mark = "") {
  return loop("!$acc parallel loop " + clauses, statement, mark);
}

std::string omp(const std::string& clauses, const std::string& statement, const std::string& mark = "") {
  return loop("!$omp target teams distribute parallel do " + clauses, statement, mark);
}

std::string inData(const std::string& clauses, const std::string& code) {
  return "!$acc data " + clauses + "\n" + code + "!$acc end data\n";
}

const std::string printsStale = "print *, a(1) !! warning: stale-copy\n";
const std::string printsEarly = "print *, a(1) !! warning: missing-synchronization\n";
const std::string prints = "print *, a(1)\n";
const std::string absent = " !! warning: data-not-present";

TEST_CASE("the faults in the data of directives are found") {
  const std::string code = GENERATE(values<std::string>({
      acc("present(a)" + absent, "a(i) = 0"),
      acc("default(present)", "a(i) = 0", "data-not-present"),
      "!$acc update self(a)" + absent,
      "!$acc enter data copyin(a)\n!$acc exit data delete(a)\n" + acc("present(a)" + absent, "a(i) = 0"),
      "call acc_copyin(a)\ncall acc_delete(a)\n" + acc("present(a)" + absent, "a(i) = 0"),
      "allocate(heap(64))\n" + acc("present(heap)" + absent, "heap(i) = 0"),
      acc("copyin(a)", "a(i) = a(i) + 1") + printsStale,
      inData("copy(a)", acc("", "a(i) = 0") + printsStale),
      inData("copy(a)", acc("copy(a)", "a(i) = 0") + printsStale),
      "!$acc enter data copyin(a)\n" + acc("", "a(i) = 0") + "!$acc exit data delete(a)\n" + printsStale,
      inData("copy(a, b)", "b = 3\n" + acc("", "a(i) = b(i)", "stale-copy")),
      "table = 1\n" + acc("", "a(i) = table(i)", "stale-copy"),
      acc("present(given)", "given(i) = 0") + "print *, given(1) !! warning: stale-copy",
      inData("create(b)", acc("", "a(i) = b(i)", "uninitialized-read")),
      acc("copyout(a)", "a(i) = a(i) + 1", "uninitialized-read"),
      inData("copy(a)", acc("async(1)", "a(i) = 0") + "!$acc update self(a) async(1)\n" + printsEarly + "!$acc wait\n"),
      acc("copy(a) async(1)", "a(i) = 0") + "!$acc wait(2)\n" + printsEarly,
      inData("copy(a, b)",
             acc("async(1)", "a(i) = 0") + acc("async(2)", "b(i) = a(i)", "missing-synchronization") + "!$acc wait\n"),
      omp("map(to: a)", "a(i) = 0") + printsStale,
      omp("map(from: a)", "a(i) = a(i) + 1", "uninitialized-read"),
      omp("map(a) nowait", "a(i) = 0") + printsEarly,
      "!$omp target enter data map(to: b)\nb = 3\n" + omp("map(to: b)", "a(i) = b(i)", "stale-copy"),
  }));
  CAPTURE(code);
  checkMarks(inProcedure(code));
}

TEST_CASE("right uses of the data of directives get no finding") {
  const std::string code = GENERATE(values<std::string>({
      acc("present(given, loose)", "given(i) = loose(i)"),
      acc("", "a(i) = a(i) + b(i)") + prints,
      acc("copyout(a) copyin(a)", "a(i) = a(i) + 1") + prints,
      acc("private(row)", "row = i\na(i) = row(2)") + prints,
      acc("copyin(given)", "given(i) = 0") + "!$acc update self(given)\nprint *, given(1)",
      "sizes = 64\n" + inData("copy(a)", acc("default(present)", "a(i) = sizes(2)")),
      "call somewhere(a)\n" + acc("present(a)", "a(i) = 0"),
      "!$acc enter data copyin(a) if(flag)\n" + acc("present(a) if(flag)", "a(i) = 0") + prints,
      "!$acc update self(a) if_present",
      "if (.not. acc_is_present(a)) return\n" + acc("present(a)", "a(i) = 0"),
      inData("copy(a)", acc("", "a(i) = 0") + "!$acc update self(a(1:2))\n" + prints),
      inData("copy(a)", acc("", "a(i) = 0") + "call acc_update_self(a)\n" + prints),
      inData("copy(a)", "!$acc exit data delete(a)\n" + acc("present(a)", "a(i) = 0")) + prints,
      inData("create(b)",
             "!$acc host_data use_device(b)\ncall fill(b)\n!$acc end host_data\n" + acc("", "a(i) = b(i)")),
      "table = 1\n!$acc update device(table)\n" + acc("", "a(i) = table(i)"),
      acc("copy(a) async(1)", "a(i) = 0") + "!$acc wait(1)\n" + prints,
      acc("copy(a) async", "a(i) = 0") + "call acc_wait_all()\n" + prints,
      acc("copy(a) async(queue)", "a(i) = 0") + prints,
      acc("async(1)", "a(i) = b(i)") + "print *, b(1)\n!$acc wait",
      inData("copy(a, b)", acc("async(1)", "a(i) = 0") + acc("async(2) wait(1)", "b(i) = a(i)") + "!$acc wait(2)\n"),
      "probe = .true.\n" + acc("copyin(probe)", "probe(1) = .false.") + "if (probe(1)) return",
      "!$acc parallel loop copy(a)\n" + loop("!$omp parallel do", "a(i) = 0") + prints,
      omp("map(a) nowait", "a(i) = 0") + "!$omp taskwait\n" + prints,
      "!$omp taskgroup\n" + omp("map(a) nowait", "a(i) = 0") + "!$omp end taskgroup\n" + prints,
      "!$omp target enter data map(to: b)\nb = 3\n" + omp("map(always, to: b)", "a(i) = b(i)"),
      "!$omp target update from(a)",
  }));
  CAPTURE(code);
  checkMarks(inProcedure(code));
}

TEST_CASE("managed and unified memory leave one copy") {
  const std::string onHeap = "allocate(heap(64))\n" + acc("present(heap)", "heap(i) = 0") + "print *, heap(1)\n";
  checkMarks(inProcedure(onHeap + acc("copyin(a)", "a(i) = 0") + printsStale), {.memory = MemoryMode::Managed});
  checkMarks(inProcedure(onHeap + acc("copyin(a)", "a(i) = 0") + prints), {.memory = MemoryMode::Unified});
  checkMarks(inProcedure("!$omp requires unified_shared_memory\n" + omp("map(to: a)", "a(i) = 0") + prints));
}

TEST_CASE("an update that changes nothing gets a note") {
  const auto notes = [](const std::string& code) {
    return llvm::count_if(FortranProject(inProcedure(inData("copy(a)", code))).findings(),
                          [](const Diagnostic& finding) { return finding.code == "redundant-transfer"; });
  };
  CHECK(notes("!$acc update device(a)\n") == 1);
  CHECK(notes("a = 3\n!$acc update device(a)\n") == 0);
}

TEST_CASE("the missing update or wait is offered") {
  CHECK_THAT(
      afterFix(inProcedure(inData("copy(a, b)", "b = 3\n" + acc("", "a(i) = b(i)"))), "Update 'b' on the device first"),
      Contains("b = 3\n!$acc update device(b)\n!$acc parallel loop"));
  CHECK_THAT(afterFix(inProcedure(inData("copy(a)", acc("", "a(i) = 0") + prints)), "Update 'a' on the host first"),
             Contains("end do\n!$acc update self(a)\nprint"));
  CHECK_THAT(afterFix(inProcedure(omp("map(a) nowait", "a(i) = 0") + prints), "Wait for the queues first"),
             Contains("end do\n!$omp taskwait\nprint"));
}

TEST_CASE("data that has left the device is copied back by its clause, since an update would find nothing") {
  const std::string sets = acc("", "a(i) = 0");
  const std::string enters = "!$acc enter data copyin(a)\n";
  const std::pair<std::string, std::string> cases[] = {
      {acc("copyin(a(1:64), b)", "a(i) = b(i)"), acc("copyin(b) copy(a(1:64))", "a(i) = b(i)")},
      {omp("map(to: a)", "a(i) = 0"), omp("map(tofrom:a)", "a(i) = 0")},
      {inData("create(a)", sets), inData("copy(a)", sets)},
      {enters + sets + "!$acc exit data delete(a)\n", enters + sets + "!$acc exit data copyout(a)\n"},
  };
  for (const auto& [before, after] : cases)
    CHECK_THAT(afterFix(inProcedure(before + prints), "Copy 'a' back"), Contains(after + prints));
  CHECK_THAT(afterFix(inProcedure(enters + acc("copyin(a)", "a(i) = 0") + prints), "Update 'a' on the host first"),
             Contains("!$acc update self(a)\n" + prints));
}

TEST_CASE("a scalar that a region sets must reach the host before that reads it") {
  const std::string stale = "print *, t !! warning: stale-copy\n";
  const std::string fresh = "print *, t\n";
  const std::string sums = "t = t + a(i)";
  const std::string flags = "if (a(i) < 0) t = 1";
  const std::string sumsInTarget = loop("!$omp teams loop reduction(+:t)", sums) + "!$omp end target\n";
  const std::string code = GENERATE_COPY(values<std::string>({
      omp("", flags) + stale,
      acc("", flags) + stale,
      "!$omp target\n" + sumsInTarget + stale,
      omp("map(to: t) reduction(+:t)", sums) + stale,
      inData("copy(t)", acc("reduction(+:t)", sums) + stale),
      "do while (t < 1) !! warning: stale-copy\n!$omp target\n" + sumsInTarget + "end do",

      omp("map(t)", flags) + fresh,
      "!$omp target map(to: t)\nt = 1\n!$omp end target\n" + fresh,
      omp("defaultmap(tofrom: scalar)", flags) + fresh,
      omp("firstprivate(t)", flags) + fresh,
      omp("reduction(+:t)", sums) + fresh,
      omp("lastprivate(t)", "t = a(i)") + fresh,
      omp("", flags) + "t = 2\n" + fresh,
      acc("", "t = a(i)\nb(i) = t") + fresh,
      loop("!$acc kernels loop", flags) + fresh,
      "!$acc parallel\n" + loop("!$acc loop reduction(+:t)", sums) + "!$acc end parallel\n" + fresh,
      inData("copy(t)", acc("reduction(+:t)", sums)) + fresh,
      inData("copy(t)", acc("reduction(+:t)", sums) + "!$acc update self(t)\n" + fresh),
      inData("copy(t)", acc("reduction(+:t)", sums) + acc("", "b(i) = t")),
      "if (flag) then\n" + omp("", flags) + "else\n" + fresh + "end if",
      "if (flag) then\n" + omp("", flags) + "end if\nif (.not. flag) " + fresh,
  }));
  CAPTURE(code);
  checkMarks(inProcedure("t = 0\n" + code));
}

TEST_CASE("a scalar result that is lost gets a clause or an update") {
  CHECK_THAT(afterFix("function last(a)\n!$omp target\nlast = a\n!$omp end target\nend\n", "Copy 'last' back"),
             Contains("!$omp target map(tofrom:last)\n"));
  CHECK_THAT(afterFix(inProcedure("t = 0\n" + inData("copy(t)", acc("", "if (a(i) < 0) t = 1") + "print *, t\n")),
                      "Update 't' on the host first"),
             Contains("end do\n!$acc update self(t)\nprint"));
}

} // namespace
} // namespace gpuls::test
