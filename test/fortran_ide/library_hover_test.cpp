#include "analysis/fortran/ide/hover.h"

#include "analysis/fortran/ide/signature_help.h"
#include "test/fortran_ide/ide_fixture.h"

namespace gpuls::test {

TEST_CASE("hover shows the types and memories that a library takes") {
  IdeProject project(R"(
use cudafor
use cublas_v2
use mpi
real(8) :: a(8)
real(8), device :: a_d(8)
type(cublasHandle) :: h
i = cudaMemcpy(a_d, a, 8)
i = cublasDscal(h, 8, 2d0, a_d, 1)
call MPI_Bcast(a_d, 8, MPI_REAL8, 0, MPI_COMM_WORLD, i)
call MPI_Send()
end
)");
  const auto at = [&](const char* place) {
    return project.ask(place, [](const fortran::Query& query) { return hover(query.view, query.offset).value(); });
  };
  CHECK_THAT(at("^cudaMemcpy").declaration, Catch::StartsWith("function cudaMemcpy(dst, src, count, kdir)\n"
                                                              "  real(8), device :: dst(*)  ! host or device\n"
                                                              "  real(8) :: src(*)  ! host or device\n"));
  CHECK_THAT(at("^cudaMemcpy").paragraphs.at(0), Catch::StartsWith("Copies `count` elements"));
  CHECK_THAT(at("^cublasDscal").declaration,
             Catch::StartsWith("function cublasDscal(h, ") && Catch::Contains("\n  real(8), device :: x(*)\n"));
  CHECK(at("^cublasDscal").paragraphs == Strings{"Computes `x = alpha * x`."});
  CHECK_THAT(at("^MPI_Bcast").declaration, Catch::Contains("real(8), device :: buffer(*)  ! any type, host or device"));
  CHECK_THAT(at("^MPI_Send").declaration, Catch::Contains("type(*) :: buf(*)  ! any type, host or device"));
}

TEST_CASE("a library's signature has the name by which it is called") {
  IdeProject project("use cublas\ncall cublasDgemm('n', )\nend\n");
  const SignatureHelp help = project.ask("'n', ^", fortran::signatureHelp);
  REQUIRE(!help.signatures.empty());
  for (const Signature& signature : help.signatures)
    CHECK_THAT(signature.label, Catch::StartsWith("cublasDgemm("));
}

} // namespace gpuls::test
