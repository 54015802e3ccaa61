// Renames in programs that have more than one build.
#include "analysis/fortran/ide/rename.h"
#include "test/fortran_ide/ide_fixture.h"
#include "test/support/sandbox.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

namespace gpuls::test {
namespace {

using namespace fortran;
using Catch::Contains;

std::string replaced(llvm::StringRef text, llvm::StringRef mark, llvm::StringRef by) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, mark);
  return llvm::join(parts, by);
}

/// A project in which each `~` stands for the name `kount`, and `^~` has the cursor.
class MarkedProject : public IdeProject {
public:
  explicit MarkedProject(const std::string& marked, FileSettings settings = {})
      : IdeProject(replaced(replaced(marked, "^", ""), "~", "kount"), std::move(settings)) {
    const auto [before, after] = llvm::StringRef(marked).split('^');
    const auto [name, text] = before.rsplit("!- ").second.split('\n');
    cursorFile_ = file(name.str());
    offset_ = replaced(text, "~", "kount").size();
  }

  template <typename Feature>
  auto atCursor(Feature feature) {
    const FileAnalysisPtr analysis = workspace.analyse(cursorFile_);
    const FileView view(*analysis);
    return feature(Query{workspace, view, offset_});
  }

  /// Gives the refusal, if there is one.
  std::string renameTo(llvm::StringRef name, const CSources& cSources = {}) {
    Renaming renaming = atCursor([&](const Query& query) { return rename(query, name, cSources); });
    if (renaming.refusal.empty())
      apply({.edits = std::move(renaming.edits)});
    return renaming.refusal;
  }

private:
  FileId cursorFile_;
  uint32_t offset_;
};

std::string withCarriageReturns(llvm::StringRef text) {
  std::string result;
  for (const llvm::StringRef line : llvm::split(text.rtrim(), '\n'))
    result += line.str() + (line.starts_with("!- ") ? "\n" : "\r\n");
  return result;
}

/// Each `~` must change, and nothing else.
void checkRenames(const std::string& text) {
  for (const std::string& marked : {text, withCarriageReturns(text)}) {
    CAPTURE(marked);
    MarkedProject project(marked);
    CHECK(project.atCursor(prepareRename).refusal.empty());
    CHECK_FALSE(project.atCursor(prepareRename).span.empty());
    CHECK(project.renameTo("items").empty());
    CHECK(project.allText() == IdeProject(replaced(replaced(marked, "^", ""), "~", "items")).allText());
  }
}

const std::string counter = "!- m.f90\nmodule m\ninteger :: ^~ = 7\nend\n";

TEST_CASE("rename follows a USE, a declaration or an include that is itself inactive") {
  checkRenames(counter + GENERATE(as<std::string>(), R"(!- a.F90
#ifdef GPU
use m, only: &
  ~
print *, ~
#endif
end
)",
                                  R"(!- a.F90
#if defined(GPU) && !defined(CPU)
subroutine s
use m
print *, ~
end
#elif LEVEL > 2
subroutine s
USE M, ONLY: own => ~
print *, own
end
#else
subroutine s
kount = 1
end
#endif
)",
                                  R"(!- a.f90
!$ use m, only: ~
!$ print *, ~
end
!- b.f90
subroutine b
!@acc use m
!@acc print *, ~
end
)",
                                  R"(!- a.F90
#if 0
use m, only: ~
print *, ~
#endif
end
)",
                                  R"(!- body.inc
use m, only: ~
print *, ~
!- a.F90
#ifdef GPU
#include "body.inc"
#endif
end
)",
                                  R"(!- relay.F90
module relay
#ifdef GPU
use m
#endif
end
!- a.f90
use relay
implicit none
print *, ~
end
)",
                                  R"(!- a.F
#ifdef GPU
      SUBROUTINE S
      USE M, ONLY:
     &~
      PRINT*,~
      END
#endif
)",
                                  R"(!- a.F90
#ifdef LOUD
#define SHOW(x) print *, x, ~
#else
#define SHOW(x)
#endif
use m
SHOW(~)
end
)",
                                  R"(!- a.F90
use m
#ifdef GPU
call s
contains
subroutine s
real :: kount
kount = 1
end subroutine
#endif
end
)"));
}

TEST_CASE("rename takes along what a place means in another build") {
  checkRenames(GENERATE(as<std::string>(), R"(!- cpu/m.F90
#ifndef GPU
module m
integer :: ^~
end
#endif
!- gpu/m.F90
#ifdef GPU
module m
integer :: ~
end
#endif
!- a.f90
use m
print *, ~
end
)",
                        R"(!- cpu/m.f90
module m
integer :: ^~
end
!- gpu/m.f90
module m
integer :: ~
end
!- a.f90
use m
print *, ~
end
)",
                        R"(!- a.F90
module m
integer :: ~
contains
subroutine s
#ifndef GPU
integer :: ^~
#endif
~ = 1
end subroutine
end
)",
                        R"(!- a.F90
module m
integer :: on_host, on_device
end
#ifdef GPU
use m, only: ~ => on_device
#else
use m, only: ^~ => on_host
#endif
print *, ~
end
)",
                        R"(!- m.F90
module m
type host_t
  integer :: ^~
end type
type device_t
  integer :: ~
end type
type other_t
  integer :: kount
end type
#ifdef GPU
type(device_t) :: state
#else
type(host_t) :: state
#endif
end
!- a.f90
use m
print *, state%~
end
)",
                        R"(!- m.F90
module m
contains
#ifdef GPU
subroutine s(~, stream)
#else
subroutine s(^~)
#endif
end subroutine
end
!- a.F90
#ifdef GPU
use m, only: s
call s(stream=1., ~=2)
#endif
end
)",
                        R"(!- cpu/work.f90
subroutine ^~
end
!- gpu/work.f90
subroutine ~
end
!- a.f90
use not_in_the_project
call ~
end
)",
                        R"(!- a.F90
subroutine a
common /^~/ x
end
!- b.F90
#ifdef GPU
block data
common /~/ x
end
#endif
)"));
}

TEST_CASE("rename starts from a name that only another build declares") {
  checkRenames(GENERATE(as<std::string>(), "!- a.F90\n#ifdef GPU\ninteger :: ^~\n~ = 1\n#endif\nend\n",
                        "!- a.f90\ncall ^~\nend\n!- b.F90\n#ifdef GPU\nsubroutine ~\nend subroutine ~\n#endif\n",
                        "!- a.f90\nuse ^~\nend\n!- b.F90\n#ifdef GPU\nmodule ~\nend module ~\n#endif\n",
                        "!- a.inc\n^~ = 1\n!- b.F90\ninteger :: ~\n#ifdef GPU\n#include \"a.inc\"\n#endif\nend\n"));
}

TEST_CASE("rename covers the branches of a file with too many tests to combine") {
  std::string text = counter + "!- a.F90\n";
  for (int index = 0; index < 12; ++index)
    text += replaced("subroutine s%\n#if defined(A%)\nuse m, only: ~\nprint *, ~\n#elif B% == 2\nuse m\nprint *, ~\n"
                     "#else\ninteger :: kount\n#endif\nend\n",
                     "%", std::to_string(index));
  // The local is another entity, as no place stands for both.
  checkRenames(text);
}

TEST_CASE("rename reaches compiler directives and debug lines, but no keyword in inactive code") {
  checkRenames("!- a.f90\nsubroutine s(^~)\n!gcc$ attributes no_arg_check :: ~\nend\n");
  checkRenames("!- a.f\n      INTEGER ^~\nD     PRINT *, ~\nC     kount\n      END\n");
  IdeProject project("!- a.F90\nreal :: result\n#ifdef GPU\ncontains\nfunction f() result(r)\nr = result\nend "
                     "function\n#endif\nend\n");
  CHECK(project.ask(":: ^result", [](const Query& query) { return rename(query, "sum2"); }).edits.size() == 2);
}

TEST_CASE("rename refuses what would change another build, and names the place") {
  const auto [text, name, why] = GENERATE(table<std::string, const char*, std::string>({
      {counter + "!- a.F90\nuse m\n#ifdef GPU\ninteger :: k\n#endif\nprint *, ~\nend\n", "k", "(a.F90, line"},
      {counter + "!- n.F90\nmodule n\n#ifdef GPU\ninteger :: k\n#endif\nend\n!- a.f90\nuse m\nuse n\nprint *, ~\nend\n",
       "k", "'k' already names something else where this name is used (a.f90, line 3)"},
      {counter + "!- a.F90\nuse m\n#ifdef GPU\n#define k 2\n#endif\nprint *, ~\nend\n", "k", "'k' is a macro"},
      {counter + "!- a.F90\n#ifdef LOUD\n#endif\nend\n", "LOUD", "'LOUD' is a macro in some build (a.F90, line 1)"},
      {counter + "!- a.F90\nuse m\n#ifdef GPU\n#define kount 2\n#endif\nprint *, ~\nend\n", "k", "is a macro in some"},
      {counter + "!- a.f90\nuse m\nuse absent, only: k\nprint *, ~\nend\n", "k", "already names something else"},
      {"!- a.F90\n#ifdef LIB\nuse absent, only: ~\n#else\ninteger :: ^~\n#endif\nprint *, ~\nend\n", "k",
       "comes from a module outside this project in some build (a.F90, line 6)"},
      {"!- a.F90\nmodule m\n#ifdef OLD\ncontains\nfunction ^erf(x)\nend function\n#endif\nend\n"
       "!- b.f90\nuse m\nprint *, erf(1.)\nend\n",
       "own_erf", "stands for an intrinsic procedure in some build (b.f90, line 2)"},
      {"!- a.F\n#define LAST ~\n      INTEGER ^~\n" + std::string(60, ' ') + "N = LAST\n      END\n", "kount_of_all",
       "would make this line too long (a.F, line 3)"},
      {"!- a.F90\n#ifndef GPU\ninteger :: ^~\n#endif\n~ = 1\nend\n", "x", "another type"},
      {"!- a.F90\nmodule m\n#ifdef GPU\ninteger, bind(c) :: ~\n#else\ninteger :: ^~\n#endif\nend\n", "k", "name in C"},
  }));
  CAPTURE(text);
  CHECK_THAT(MarkedProject(text).renameTo(name), Contains(why));
}

TEST_CASE("rename lets branches that exclude each other, and dead code, have the new name") {
  checkRenames("!- a.F90\n#ifdef GPU\ninteger :: items\n#else\ninteger :: ^~\n#endif\nend\n");
  checkRenames("!- a.F90\ninteger :: ^~\n#if 0\ninteger :: items\n~ = items\n#endif\nend\n");
}

TEST_CASE("rename keeps what a namelist reads and writes") {
  const std::string text = GENERATE(
      as<std::string>(), "!- a.f90\ninteger :: ^~\nnamelist /cfg/ ~\nend\n", "!- a.f90\nnamelist /^~/ n\nend\n",
      counter + "!- a.F90\nuse m\n#ifdef GPU\nnamelist /cfg/ ~\n#endif\nend\n",
      "!- m.f90\nmodule m\ntype inner\ninteger :: ^~\nend type\ntype outer\ntype(inner) :: part\nend type\nend\n"
      "!- a.f90\nuse m\ntype(outer) :: all\nnamelist /cfg/ all\nend\n");
  CAPTURE(text);
  CHECK_THAT(MarkedProject(text).renameTo("items"), Contains("reads and writes 'kount' by name"));
}

TEST_CASE("a namelist does not stop the rename of what it knows by another name") {
  checkRenames(counter + "!- a.f90\nuse m, only: n => ~\nnamelist /cfg/ n\nend\n");
}

TEST_CASE("rename checks each caller of an external procedure") {
  const auto [caller, name, why] = GENERATE(table<std::string, const char*, std::string>({
      {"print *, ~(1)", "iabs", "would reach the intrinsic procedure 'iabs' (a.f90, line 1)"},
      {"integer :: ~\nprint *, ~(1)", "iabs", "would reach the intrinsic"},
      {"print *, ~(1)", "area", "would give it another type (a.f90, line 1)"},
      {"external ~\nprint *, ~(1)", "area", "another type"},
      {"integer :: list(2)\nprint *, ~(1)", "list", "already names"},
      {"call library", "library", "already uses an external procedure"},
      {"external ~\nprint *, ~(1)", "iabs", ""},
      {"integer :: ~\nprint *, ~(1)", "area", ""},
      {"print *, iabs(1)", "iabs", ""},
  }));
  CAPTURE(caller, name);
  const std::string refusal =
      MarkedProject("!- f.f90\ninteger function ^~(n)\n~ = n\nend\n!- a.f90\n" + caller + "\nend\n").renameTo(name);
  CHECK_THAT(refusal, Contains(why));
  CHECK(refusal.empty() == why.empty());
}

TEST_CASE("rename refuses a name that the preprocessor pastes or quotes") {
  const auto [macro, use] =
      GENERATE(table<std::string, std::string>({{"F(x) x/**/nt", "F(kou)"},
                                                {"F(x) x##nt", "F(kou)"},
                                                {"G(x) x##nt\n#define F(x) G(x)", "F(kou)"},
                                                {"F(x) x, x##_d", "F(~)"},
                                                {"F(x) x\n#ifdef GPU\n#define F(x) x##_d\n#endif", "F(~)"},
                                                {"F(x) #x, x", "F(~)"},
                                                {"F(x) 'x', x", "F(~)"},
                                                {"F(items) items + ~", "F(1)"}}));
  CAPTURE(macro);
  CHECK_THAT(
      MarkedProject(counter + "!- a.F90\n#define " + macro + "\nuse m\nprint *, " + use + "\nend\n").renameTo("items"),
      Contains("(a.F90, line"));
}

TEST_CASE("a macro that pastes other names does not stop a rename") {
  checkRenames(counter + "!- a.F90\n#define F(x, y) x##_d(y) + ~\nuse m\nreal :: a_d(9)\nprint *, F(a, ~)\nend\n");
}

TEST_CASE("rename reaches a kind in a macro, a directive that a macro makes, and a repeated declaration") {
  checkRenames(counter + "!- a.F90\n#define TINY 1.0e-6_~ + 1._~\nuse m\nprint *, TINY\nend\n");
  checkRenames(counter + "!- a.F90\n#define FETCH !$acc update host(~)\nuse m\nFETCH\nend\n");
  checkRenames(counter + "!- a.F90\n#ifdef GPU\nuse m\nreal(~) :: x\nreal(~) :: x(~)\n#endif\nend\n");
}

TEST_CASE("rename follows a macro to a module, and to a name that a USE gave") {
  checkRenames(counter + "!- a.F90\n#define LIBRARY m\nuse LIBRARY\nprint *, ~\nend\n");
  checkRenames("!- a.F90\n#define LAST ~\nmodule m\nreal :: x\nend\nuse m, only: ^~ => x\nprint *, LAST\nend\n");
}

TEST_CASE("rename reads each file that an include may stand for, if the settings find none") {
  checkRenames(counter + "!- a.F90\n#include \"body.inc\"\nend\n!- cpu/body.inc\nuse m, only: ~\n!- cpu/c.f90\n!\n"
                         "!- gpu/body.inc\nuse m\nprint *, ~\n!- gpu/g.f90\n!\n");
}

TEST_CASE("rename keeps the name that other code links with") {
  const std::string external = "!- w.f90\nsubroutine ^~\nend\n";
  const auto binding = [](const std::string& label) {
    return "!- a.F90\n#ifdef GPU\ninterface\nsubroutine w() &\nbind(c, name='" + label +
           "')\nend\nend interface\n#endif\nend\n";
  };
  CHECK_THAT(MarkedProject(external + binding("kount_")).renameTo("job"), Contains("(a.F90, line 4)"));
  CHECK_THAT(MarkedProject(external + binding("job_")).renameTo("job"), Contains("has it already"));
  CHECK_THAT(MarkedProject(counter + binding("__m_MOD_kount")).renameTo("job"), Contains("linker's name"));
  CHECK(MarkedProject(external + binding("kount")).renameTo("job").empty());

  const auto [code, isLinked] = GENERATE(table<std::string, bool>({{"void kount_(void);", true},
                                                                   {"F77_FUNC(kount, KOUNT)();", true},
                                                                   {"int kount_; void kount(void);", false},
                                                                   {"/* calls kount_() */", false}}));
  CAPTURE(code);
  MarkedProject project(external + "!- c.h\n" + code);
  CHECK(project.renameTo("job", [] { return Strings{"/project/c.h"}; }).ends_with("(c.h, line 1)") == isLinked);
}

std::string outputOf(IdeProject& project, const std::string& name) {
  const auto gfortran = llvm::sys::findProgramByName("gfortran");
  REQUIRE(gfortran);
  const Sandbox sandbox;
  sandbox.write(name, project.allText());
  const Outcome built = sandbox.run(
      {*gfortran, "-fopenmp", "-Werror=line-truncation", sandbox.path(name), "-o", sandbox.path("program")});
  INFO(project.allText() << built.err);
  REQUIRE(built.status == 0);
  return sandbox.run({sandbox.path("program")}).out;
}

TEST_CASE("a program prints the same after its lines are laid out for a new name", "[.gfortran]") {
  const auto padded = [](const std::string& start, const std::string& end, size_t columns) {
    return start + std::string(columns - replaced(start + end, "~", "kount").size(), ' ') + end + "\n";
  };
  const std::string free = "implicit none\ninteger :: ^~\n" + padded("", "~ = 1", 132) + padded("~ =", "2", 132) +
                           padded("!$omp parallel", "firstprivate(~) num_threads(~ - 1)", 132) +
                           padded("!$ print *,", "~, ~", 130) + "!$omp end parallel\nend\n";
  const std::string fixed = "      IMPLICIT NONE\n      INTEGER ^~\n" + padded("", "~ = 2", 72) +
                            padded("C$OMP PARALLEL", "FIRSTPRIVATE(~) NUM_THREADS(1)", 72) +
                            padded("!$    PRINT *,", "~", 72) + "C$OMP END PARALLEL\n" +
                            "      PRINT *, ~, 'short\n     &line', ~, 'and\n     &more'\n" +
                            "\tPRINT *, ~, 'tab\n\t1bed'\n      END\n";
  const auto [file, text] = GENERATE_REF(table<std::string, std::string>({{"a.f90", free}, {"a.f", fixed}}));
  const std::string marked = "!- " + file + "\n" + text;
  MarkedProject original(marked);
  const std::string before = outputOf(original, file);
  for (const char* name : {"n", "a_name_that_is_a_good_deal_longer"}) {
    MarkedProject project(marked);
    REQUIRE(project.renameTo(name).empty());
    CHECK(outputOf(project, file) == before);
  }
}

TEST_CASE("rename refuses to continue a line inside the arguments of a macro") {
  MarkedProject project("!- a.F90\n#define TWICE(x) 2*x\ninteger :: ^~\nprint *," + std::string(110, ' ') +
                        "TWICE(~)\nend\n");
  CHECK_THAT(project.renameTo("much_longer"), Contains("cannot be continued inside a macro (a.F90, line 3)"));
}

} // namespace
} // namespace gpuls::test
