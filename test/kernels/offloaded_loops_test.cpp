#include "test/kernels/memory_fixture.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

/// Each loop stands in a procedure of that name.
std::string procedure(const std::string& name, const std::string& code) {
  return "subroutine " + name + "\nuse work\ninteger :: i, j\nreal :: t, row(4)\n" + code + "\nend subroutine\n";
}

const std::string workModule = R"(module work
real :: a(64), b(64), grid(64, 64), counts(2)
contains
real function twice(x)
  !$acc routine seq
  real, intent(in) :: x
  twice = 2 * x
end function
end module
)";

/// `NAME CODE` for each finding.
Strings findingsByFile(const Json& report) {
  Strings found;
  for (const Json& finding : report["diagnostics"])
    found.push_back(finding["file"].get<std::string>() + " " + finding["code"].get<std::string>());
  return found;
}

TEST_CASE("the parallel loops of OpenACC and OpenMP are compiled and verified, but only under --kernels") {
  const KernelProject project;
  project.write("work.f90", workModule);
  const std::pair<std::string, std::string> loops[] = {
      {"calls",
       "t = 0\n!$acc parallel loop reduction(+:t) vector_length(64)\ndo i = 1, 64\nt = t + twice(a(i))\nend do"},
      {"own_row",
       "!$omp target teams distribute parallel do private(row)\ndo i = 1, 64\nrow = a(i)\nb(i) = row(2)\nend do"},
      {"local_row", "!$acc parallel loop\ndo concurrent (i = 1:64) local(row)\nrow = a(i)\nb(i) = row(2)\nend do"},
      {"started_row", "row = 0\nt = 1\n!$acc parallel loop\ndo concurrent (i = 1:64) local_init(row, t)\n"
                      "t = t + a(i)\nrow(2) = row(2) + t\nb(i) = row(2)\nend do"},
      {"inner_local", "k = 2\n!$acc parallel loop\ndo i = 1, 64\ndo concurrent (j = 1:4) local(k)\nk = j + 90\n"
                      "grid(j, i) = k\nend do\nb(i) = a(k)\nend do"},
      {"inner_start", "k = 60\n!$acc parallel loop\ndo i = 1, 64\ndo concurrent (j = 1:4) local_init(k)\nk = k + j\n"
                      "grid(k, i) = 1\nend do\nend do"},
      {"row_race", "!$acc parallel loop\ndo i = 1, 64\ndo concurrent (j = 1:4) local(row)\nrow = a(i) * j\n"
                   "grid(j, i) = row(2)\nend do\nrow(1) = a(i) + i\nend do"},
      {"takes_turns", "!$acc parallel loop\ndo i = 1, 64\n!$acc atomic\ncounts(1) = counts(1) + a(i)\nend do"},
      {"left_to_compiler", "!$acc kernels loop\ndo i = 2, 64\na(i) = a(i - 1)\nend do"},
      {"hidden_race", "!$acc parallel loop\ndo i = 1, 64\nb(mod(i * i, 7) + 1) = a(i) + i\nend do"},
      {"plain_race", "!$acc parallel loop\ndo i = 2, 64\na(i) = a(i - 1) + 1\nend do"},
      {"strided", "!$acc parallel loop collapse(2)\ndo i = 1, 64\ndo j = 1, 64\ngrid(i, j) = 1\nend do\nend do"},
      {"free_inner", "!$acc parallel loop gang\ndo j = 1, 64\ndo i = 1, 64\ngrid(i, j) = 1\nend do\nend do"},
  };
  for (const auto& [name, code] : loops)
    project.write(name + ".f90", procedure(name, code));
  project.write("on_host.f90", procedure("on_host", "!$omp parallel do\ndo i = 1, 64\na(i) = 0\nend do"));

  CHECK(project.check({"--target=sm_80"})["kernels"].empty());
  const Json report = project.check({"--target=sm_80", "--kernels"});
  CHECK(report["kernels"].size() == std::size(loops));
  for (const auto& [name, code] : loops) {
    const Json loop = kernelNamed(report, name);
    CAPTURE(loop);
    CHECK((loop["kind"] == "loop" && loop["status"] == "compiled" && loop["verified"] == "run"));
  }
  CHECK(findingsByFile(report) == Strings{"hidden_race.f90 data-race", "plain_race.f90 data-race",
                                          "row_race.f90 data-race", "strided.f90 uncoalesced-access"});
}

TEST_CASE("what the verifier finds in a directive's loop has a fix that is no CUDA Fortran") {
  // Each has the fault, and then the repair.
  const auto [start, wrong, right] = GENERATE(table<std::string, std::string, std::string>({
      {"!$acc parallel loop\n", "do i = 1, 64\nb(i) = a(i + 1)", "do i = 1, size(a) - 1\nb(i) = a(i + 1)"},
      {"!$omp target teams distribute parallel do private(j)\ndo i = 1, 64\nj = mod(i, 2) + 1\n",
       "counts(j) = counts(j) + a(i)", "!$omp atomic update\ncounts(j) = counts(j) + a(i)"},
  }));
  const KernelProject project;
  project.write("work.f90", workModule);
  const std::string text = procedure("loop", start + wrong + "\nend do");
  project.write("loop.f90", text);
  CHECK(fixedText(text, project.check({"--target=sm_80", "--kernels"})) ==
        procedure("loop", start + right + "\nend do"));
}

TEST_CASE("a directive's loop that does one element's work twice is offered no atomic") {
  const KernelProject project;
  project.write("work.f90", workModule);
  project.write(
      "loop.f90",
      procedure("loop", "!$acc parallel loop private(j)\ndo i = 1, 64\nj = (i + 1) / 2\nb(j) = b(j) + a(j)\nend do"));
  const Json report = project.check({"--target=sm_80", "--kernels"});
  REQUIRE(findingsByFile(report) == Strings{"loop.f90 data-race"});
  CHECK(report["diagnostics"][0].value("fixes", Json::array()).empty());
}

} // namespace
} // namespace gpuls::test
