#include "test/server/editor.h"
#include "test/server/samples.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

using Strings = std::vector<std::string>;

const std::string caller = R"(program main
  interface
    subroutine launch(n) bind(c)
      integer :: n
    end subroutine
  end interface
  call launch(3)
end program
)";
const std::string takesValue = "extern \"C\" void launch(int n) {}\n";
const std::string takesAddress = "extern \"C\" void launch(int* n) {}\n";

/// `FILE:LINE SEVERITY: CODE` for each.
Strings findingsOf(const Sandbox& project, Strings arguments) {
  arguments.insert(arguments.end(), {"--check", "--no-compile", "--format", "json"});
  const Json report = Json::parse(project.gpuls(arguments).out);
  Strings findings;
  for (const Json& each : report["diagnostics"])
    findings.push_back(each.value("file", "") + ":" + each["line"].dump() + " " + each.value("severity", "") + ": " +
                       each.value("code", ""));
  return findings;
}

TEST_CASE_METHOD(Sandbox,
                 "the bridge case gets the findings that it marks, once on each side, and its fixes mend them") {
  Strings marked;
  for (const std::string name : {"launchers.f90", "launchers.hip"}) {
    const std::string text = readFile(GPULS_SOURCE_DIR "/test/cases/bridge/" + name);
    write(name, savedOnWindows(text));
    const llvm::SmallVector<llvm::StringRef> lines(llvm::split(text, '\n'));
    for (const auto [index, line] : llvm::enumerate(lines))
      if (const llvm::StringRef mark = line.split(name.ends_with("hip") ? "//! " : "!! ").second; !mark.empty())
        marked.push_back(name + ":" + std::to_string(index + 1) + " " + mark.str());
  }
  CHECK(findingsOf(*this, {}) == marked);

  const std::string hip = read("launchers.hip");
  CHECK(findingsOf(*this, {"--unsafe-fixes", "launchers.f90"}).empty());
  CHECK(read("launchers.hip") == hip);
  for (const char* mended : {"integer(c_int), intent(in), value :: n", "use iso_c_binding, only: c_float",
                             "real(c_double), intent(inout) :: a(n)", "too_few(a, by, n)",
                             "real(c_double), value :: by", "too_many(n) bind", "real(c_double) function total"})
    CHECK_THAT(read("launchers.f90"), Catch::Contains(mended));
}

TEST_CASE_METHOD(Sandbox, "a descriptor is no pointer to numbers, and a large struct is no number") {
  write("a.f90", R"(module m
  type, bind(c) :: box
    double precision :: low, high
  end type
  interface
    subroutine f(shaped, described, whole, part) bind(c)
      import
      real :: shaped(:)
      real :: described(:)
      type(box), value :: whole
      integer, value :: part
    end subroutine
  end interface
end module
)");
  write("a.hip", "struct Box { double low, high; };\nextern \"C\" void f(float*, struct CFI_cdesc_t*, int, Box) {}\n");
  CHECK(findingsOf(*this, {"a.f90"}) ==
        Strings{"a.f90:8 error: bind-c-type", "a.f90:10 error: bind-c-type", "a.f90:11 error: bind-c-type"});
}

TEST_CASE_METHOD(Sandbox, "of several functions with one name, an interface is held to the nearest or to none") {
  for (const std::string folder : {"by_value", "by_address", "without", "in_c", "in_fortran", "unreadable"})
    write(folder + "/main.f90", caller);
  write("by_value/launch.hip", takesValue);
  write("by_value/user.cpp", "extern \"C\" void launch(int n);\nvoid user() {\n  launch(1);\n}\n");
  write("by_address/launch.hip", takesAddress);
  CHECK(findingsOf(*this, {}) ==
        Strings{"by_value/launch.hip:1 error: bind-c-value", "by_value/main.f90:4 error: bind-c-value"});

  std::filesystem::remove_all(path("by_address"));
  write("in_c/launch.c", "void launch(int* n)\n{\n}\n");
  write("in_fortran/launch.f90", "subroutine launch(n) bind(c)\n  integer :: n\nend subroutine\n");
  write("unreadable/launch.hip", "#include <mpi/absent.h>\n" + replaced(takesValue, "int", "lib_int"));
  CHECK(findingsOf(*this, {"in_c", "in_fortran", "unreadable/main.f90", "without"}).empty());
}

TEST_CASE_METHOD(Editor, "a mismatch comes and goes on both sides as either is edited") {
  write("main.f90", caller);
  write("types.h", "typedef int Count;\n");
  write("launch.hip", "#include \"types.h\"\n" + replaced(takesValue, "int", "Count"));
  initialize(takesRelatedInformation(), {{"compile", false}});
  open("main.f90", caller);
  // Fortran's own findings do not wait for Clang.
  awaitDiagnostics("main.f90", 0);
  const Json finding = awaitDiagnostics("main.f90", 1)[0];
  CHECK(finding["code"] == "bind-c-value");
  CHECK(finding["relatedInformation"][0]["location"]["uri"] == uriOf("launch.hip"));

  open("launch.hip", read("launch.hip"), "hip");
  CHECK(awaitDiagnostics("launch.hip", 1)[0]["range"] == range(1, 23, 30));
  apply(codeActions("main.f90", finding["range"])[0]["edit"]);
  awaitDiagnostics("main.f90", 0);
  awaitDiagnostics("launch.hip", 0);

  edit("launch.hip", 1, 28, 28, "*");
  awaitDiagnostics("launch.hip", 1);
  CHECK_THAT(awaitDiagnostics("main.f90", 1)[0].value("message", ""), Catch::Contains("by value"));
  edit("launch.hip", 1, 28, 29, "");
  awaitDiagnostics("main.f90", 0);

  write("types.h", "typedef long Count;\n");
  CHECK(awaitDiagnostics("main.f90", 1)[0]["code"] == "bind-c-kind");
}

TEST_CASE_METHOD(Editor, "a C definition leads to its interface, and beside clangd only Fortran's places are given") {
  write("main.f90", caller);
  initialize(Json::object(), {{"compile", false}});
  open("launch.hip", takesAddress + "void again() { launch(nullptr); }", "hip");
  const auto placesOf = [&](const std::string& method, const std::string& name, const Json& at) {
    const Json response = request(
        "textDocument/" + method,
        {{"textDocument", {{"uri", uriOf(name)}}}, {"position", at}, {"context", {{"includeDeclaration", false}}}});
    Strings places;
    for (const Json& place : response.at("result"))
      places.push_back(place.value("uri", "").substr(uriOf("").size()) + ":" + place["range"]["start"]["line"].dump());
    return places;
  };
  CHECK(placesOf("definition", "launch.hip", position(0, 17)) == Strings{"main.f90:2"});
  CHECK(placesOf("definition", "launch.hip", position(1, 17)) == Strings{"launch.hip:0"});
  CHECK(placesOf("references", "launch.hip", position(0, 17)) == Strings{"launch.hip:1", "main.f90:6"});
  CHECK(placesOf("references", "main.f90", position(6, 8)) == Strings{"main.f90:6", "launch.hip:1"});

  notify("workspace/didChangeConfiguration", {{"settings", {{"gpuls", {{"ignore", {"clang"}}, {"compile", false}}}}}});
  CHECK(placesOf("references", "launch.hip", position(0, 17)) == Strings{"main.f90:6"});
  CHECK(placesOf("definition", "launch.hip", position(1, 17)).empty());
  CHECK(placesOf("definition", "main.f90", position(6, 8)) == Strings{"launch.hip:0"});
}

} // namespace
} // namespace gpuls::test
