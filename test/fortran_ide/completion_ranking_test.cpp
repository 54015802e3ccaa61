#include "analysis/fortran/ide/completion.h"
#include "test/fortran_ide/ide_fixture.h"

namespace gpuls::test {
namespace {

using namespace fortran;

/// The best completion at the `^` of a file.
std::optional<Completion> bestOf(const std::string& text, const std::string& others = "") {
  IdeProject project("\n" + others + "!- user.cuf\n" + std::string(text).erase(text.find('^'), 1));
  SymbolIndex index(project.workspace);
  const auto items = project.ask(text, [&](const Query& query) { return complete(query, index); }).items;
  if (items.empty())
    return std::nullopt;
  return std::ranges::min(items, {}, [](const Completion& item) { return std::tie(item.rank, item.label); });
}

/// With what it adds.
std::string firstOffered(const std::string& text, const std::string& others = "") {
  const Completion best = bestOf(text, others).value_or(Completion());
  return best.furtherEdits.empty() ? best.label : best.label + ", " + best.detail;
}

std::string inKernel(const std::string& code) { return "attributes(global) subroutine k\n" + code + "\nend\n"; }
std::string inProgram(const std::string& code) { return "program p\n" + code + "\nend\n"; }

TEST_CASE("completion ranks by what was typed, by scope and by the code around") {
  CHECK(firstOffered(inKernel("i = thr^")) == "threadIdx");
  CHECK(firstOffered(inKernel("call sync^")) == "syncthreads");
  CHECK(firstOffered(inProgram("real :: a_mass, mass_of_all\nx = mas^")) == "mass_of_all");
  CHECK(firstOffered("module m\nreal :: width_a\nend\nprogram p\nuse m\nreal :: width_b\nx = wid^\nend\n") ==
        "width_b");
  CHECK(firstOffered(inProgram("real :: flux_a, flux_b\nflux_b = 1\nx = flu^")) == "flux_b");
  CHECK(firstOffered(inProgram("real :: flux_a, flux_b\nflux_a = 1\nx = flu^")) == "flux_a");
  CHECK(firstOffered(inProgram("use absent\ncall Swap_Halo(1)\ncall swa^")) == "Swap_Halo");
}

TEST_CASE("completion ranks by the order and the company that names had before") {
  const std::string data = "real :: flux_x, flux_y, flux_z, area_y\n";
  CHECK(firstOffered(inProgram(data + "flux_x = 1\nflux_z = 1\nflux_y = 1\nt = flux_x + flu^")) == "flux_z");
  CHECK(firstOffered(inProgram(data + "flux_x = 1\nflux_y = 1\nflux_z = 1\nt = flux_x + flu^")) == "flux_y");
  CHECK(firstOffered(inProgram(data + "area_y = flu^")) == "flux_y");
  CHECK(firstOffered(inProgram("real :: RATE_a, Rate_b\nx = Rat^")) == "Rate_b");
}

TEST_CASE("a function is completed with its arguments, unless it is passed on or has them") {
  const auto [code, snippet] = GENERATE(table<std::string, std::string>({
      {"x = are^", "area(${1:r})"},
      {"x = sqr^", "sqrt(${1:x})"},
      {"i = cufftExecD^", "cufftExecD2Z($1)"},
      {"x = are^(2.0)", ""},
      {"call plot(are^", ""},
      {"pointed => are^", ""},
  }));
  const std::string text = inProgram(code + "\ncontains\nreal function area(r, s)\noptional s\nend function\n"
                                            "subroutine plot(f)\nreal, external :: f\nend subroutine");
  CHECK(bestOf(text).value_or(Completion{.snippet = "none"}).snippet == snippet);
}

TEST_CASE("completion ranks by the type and the memory that are expected") {
  const std::string data = "integer :: part_a\nlogical :: part_b\nreal :: part_c(4)\nreal, device :: part_d(4)\n";
  const auto argumentFor = [&](const std::string& dummy) {
    return firstOffered(inProgram(data + "call s(par^\ncontains\nsubroutine s(x)\n" + dummy + "\nend subroutine"));
  };
  CHECK(argumentFor("integer :: x") == "part_a");
  CHECK(argumentFor("logical :: x") == "part_b");
  CHECK(argumentFor("real :: x(4)") == "part_c");
  CHECK(argumentFor("real, device :: x(4)") == "part_d");
  CHECK(firstOffered(inProgram(data + "if (par^")) == "part_b");
  CHECK(firstOffered(inProgram("use cufft\ni = cufftExecZ2Z(plan, a, b, ^")) == "CUFFT_FORWARD");
  CHECK(firstOffered(inProgram("use cufft\ni = cufftExecZ2Z(plan, a, b, cufft_i^")) == "CUFFT_INVERSE");
}

TEST_CASE("completion repeats an undeclared name only if a missing module may declare it") {
  CHECK(firstOffered(inProgram("use absent\nimplicit none\nprint *, qz_used, qz^")) == "qz_used");
  CHECK(firstOffered("subroutine s\nimplicit none\nprint *, qz_used, qz^\n").empty());
}

TEST_CASE("completion offers the names of a library that is not in use yet") {
  CHECK(firstOffered(inProgram("i = cufftExecD^")) == "cufftExecD2Z, adds: use cufft");
  CHECK(firstOffered(inProgram("call cublasDax^")) == "cublasDaxpy, adds: use cublas");
  CHECK(firstOffered(inProgram("i = acc_get_num^")) == "acc_get_num_devices, adds: use openacc");
  CHECK(firstOffered(inProgram("use mpi_f08, only: mpi_init\ncall mpi_barr^")) == "MPI_Barrier, adds: use mpi_f08");
  CHECK(firstOffered(inProgram("call nvtxStartR^")) == "nvtxStartRange, adds: use nvtx");
  CHECK(firstOffered(inProgram("call nvtxStartR^"), "!- nvtx.f90\nmodule nvtx\nend module\n").empty());
  CHECK(firstOffered(inKernel("i = cufftExecD^")).empty());
}

} // namespace
} // namespace gpuls::test
