#include "analysis/fortran/ide/occurrences.h"
#include "analysis/fortran/ide/rename.h"
#include "test/fortran_ide/ide_fixture.h"
#include "test/support/sandbox.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <random>

namespace gpuls::test {
namespace {

using namespace fortran;
using Catch::Contains;

/// Gives the refusal, if there is one.
std::string renameAt(IdeProject& project, const std::string& place, const char* name) {
  Renaming renaming = project.ask(place, [&](const Query& query) { return rename(query, name); });
  if (renaming.refusal.empty())
    project.apply({.edits = std::move(renaming.edits)});
  return renaming.refusal;
}

TEST_CASE("rename takes along all that must keep the same name") {
  const auto [place, count] = GENERATE(table<std::string, size_t>({{"d%^area", 3},
                                                                   {"(^factor=", 6},
                                                                   {"(^level=", 6},
                                                                   {"call ^reset", 4},
                                                                   {"^twice_real = ", 4},
                                                                   {"call ^outside", 3},
                                                                   {"^doubled(i)", 3},
                                                                   {"interface ^twice", 2},
                                                                   {"pass(^me)", 4},
                                                                   {"exit ^rows", 3},
                                                                   {"module ^base_m", 5}}));
  CAPTURE(place);
  IdeProject project(shapesProject);
  CHECK(renameAt(project, place, "fresh").empty());
  CHECK(llvm::StringRef(project.allText()).count("fresh") == count);
  CHECK(project.summary().empty());
}

TEST_CASE("rename refuses a clash and says why") {
  const auto [place, name, why] = GENERATE(table<std::string, const char*, std::string>(
      {{"i, ^total", "I", "'i' is already in use where the renamed entity is visible (main.f90, line 7)"},
       {"i, ^total", "abs", "would hide the procedure 'abs'"},
       {"i, ^total", "doubled", "'doubled' already names something else"},
       {"i, ^total", "rows", "'rows' names a construct"},
       {"real :: ^radius", "id", "the type 'disc' already has a member 'id'"},
       {"function ^twice_int", "k", "'k' already names something else"},
       {"module ^disc_m", "outside", "outside"},
       {"i, ^total", "2nd", "no Fortran name"},
       {"^abs(", "magnitude", "is an intrinsic procedure"}}));
  IdeProject project(shapesProject);
  CHECK_THAT(renameAt(project, place, name), Contains(why));
}

TEST_CASE("rename may hide a name that the scope does not use") {
  IdeProject project(shapesProject);
  CHECK(renameAt(project, "in) :: ^x", "twice_int").empty());
  CHECK(renameAt(project, "real :: ^radius", "total").empty());
}

TEST_CASE("rename keeps an implicit type, and the name by which a library is linked") {
  IdeProject project("!- a.f90\nexternal dgemm\nn = 1\ncall dgemm(n)\nend\n");
  CHECK_THAT(renameAt(project, "^n = 1", "x"), Contains("another type"));
  CHECK_THAT(renameAt(project, "call ^dgemm", "product"), Contains("outside this project"));
  CHECK(renameAt(project, "^n = 1", "m").empty());
}

TEST_CASE("rename reaches includes, macros, directives and inactive code") {
  IdeProject project(R"(
!- sizes.h
#define LAST width
integer, parameter :: width = 4
!- a.F90
subroutine a
#include "sizes.h"
  !$acc data copyin(width)
  print *, LAST ! width
#ifdef LOUD
  print *, 'width', width
#endif
  !$ print *, width
  !$acc end data
end
!- b.F90
subroutine b
#include "sizes.h"
  print *, width, width
end
)");
  CHECK(renameAt(project, "*, ^width, width", "span").empty());
  CHECK(llvm::StringRef(project.allText()).count("span") == 7);
  CHECK(llvm::StringRef(project.allText()).count("width") == 2);
}

TEST_CASE("rename reads an inactive statement across its lines") {
  const std::string code = R"(
subroutine draw(width, height)
end
subroutine a
  interface
    subroutine fill(width, height)
    end
  end interface
  real :: @
#ifdef LOUD
  call fill(height=1., & ! width
    ! width
    width=@)
  print *, &
    & @, 'a &
    & width'
#endif
  call draw(1., &
#ifdef LOUD
    @)
#else
    2.)
#endif
  !$ call fill(height=@, &
  !$   width=1.)
end
)";
  const auto naming = [&](llvm::StringRef name) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(code).split(parts, '@');
    return llvm::join(parts, name);
  };
  IdeProject project("!- a.F90" + naming("width"));
  CHECK(renameAt(project, ":: ^width", "span").empty());
  CHECK(llvm::StringRef(project.allText()).trim().str() == llvm::StringRef(naming("span")).trim().str());
}

TEST_CASE("rename reaches a name right after a continuation mark in inactive code") {
  const std::string mark = GENERATE("     &", "     1", "     X", "     #", "\t1", "&");
  CAPTURE(mark);
  IdeProject project("!- a.F\n      REAL WIDTH\n#ifdef LOUD\n      PRINT *,\n" + mark +
                     "WIDTH\n  ! WIDTH\n#endif\n      END\n");
  CHECK(renameAt(project, "REAL ^WIDTH", "span").empty());
  CHECK_THAT(project.allText(), Contains(mark + "span\n  ! WIDTH"));
}

TEST_CASE("rename continues a fixed-form line that would pass column 72") {
  IdeProject project("!- a.f\n      IMPLICIT NONE\n      REAL X\n      X = " + std::string(56, ' ') +
                         "X + 1.\n      END\n",
                     forFragments());
  CHECK(renameAt(project, "REAL ^X", "LONGER").empty());
  CHECK(project.summary().empty());
  CHECK_THAT(project.allText(), Contains("     &LONGER\n"));
}

const std::string namesProject = R"(
!- m.f90
module m
  implicit none
  integer :: level
  integer, bind(c) :: counter
  type box
  end type
contains
  subroutine work() bind(c)
    integer :: i, j, spare
    integer, parameter :: most = 2
    common /state/ spare
    save /state/
    !$omp threadprivate(/state/)
    rows: do i = 1, most
      columns: do j = 1, level
        block
          spare = i / j / 2
        end block
      end do columns
    end do rows
  end subroutine
  subroutine other() bind(c, name='other')
    integer :: state
    common /state/ state
  end subroutine
end module
!- legacy.f
      SUBROUTINE OLD
      COMMON /STATE/ N, /MORE/ X, /SHARED/ Y
      BIND(C) :: /SHARED/
      ENTRY OLDER
      ENTRY OLDEST() BIND(C)
      END
      PROGRAM MAIN
      LOOP: DO
      END DO LOOP
      END
)";

TEST_CASE("rename knows constructs, COMMON blocks, intrinsic types and C's names") {
  const auto [place, name, why] =
      GENERATE(table<std::string, const char*, std::string>({{"^rows:", "columns", "names a construct"},
                                                             {":: ^level", "rows", "names a construct"},
                                                             {"i, j, ^spare", "columns", "columns"},
                                                             {"type ^box", "Real", "intrinsic type"},
                                                             {"module ^m", "state", "COMMON block"},
                                                             {":: ^most", "state", "COMMON block"},
                                                             {"common /^state/", "more", "COMMON block"},
                                                             {"common /^state/", "old", "program unit"},
                                                             {"common /^state/", "most", "already names"},
                                                             {"subroutine ^work", "toil", "bind(c, name='work')"},
                                                             {"/^SHARED/", "own", "bind(c, name='shared')"},
                                                             {"ENTRY ^OLDEST", "first", "bind(c, name='oldest')"},
                                                             {"SUBROUTINE ^OLD", "older", "program unit"},
                                                             {"COMMON /^STATE/", "older", "program unit"},
                                                             {"^LOOP:", "main", "program unit"},
                                                             {":: ^counter", "tally", "bind(c, name='counter')"}}));
  CAPTURE(place, name);
  IdeProject project(namesProject);
  CHECK_THAT(renameAt(project, place, name), Contains(why));
}

TEST_CASE("rename reaches a separate function's result, a parent component and a BLOCK DATA") {
  const auto [place, count] =
      GENERATE(table<std::string, size_t>({{"result(^answer)", 3}, {"type ^base", 6}, {"block data ^start", 2}}));
  CAPTURE(place);
  IdeProject project(R"(
!- m.f90
module m
  type base
    integer :: id
  end type
  type, extends(base) :: derived
  end type
  interface
    module function f() result(answer)
      real :: answer
    end function
  end interface
end module
block data start
end
!- s.f90
submodule (m) s
contains
  module procedure f
    external start
    type(derived) :: one
    one = derived(base=base(1))
#ifdef OTHER
    one = derived(base=base(2))
#endif
    answer = 1
  end procedure
end submodule
)");
  CHECK(renameAt(project, place, "fresh").empty());
  CHECK(llvm::StringRef(project.allText()).count("fresh") == count);
}

TEST_CASE("a COMMON block is renamed in every file, apart from a variable of its name") {
  IdeProject project(namesProject);
  CHECK(renameAt(project, "COMMON /^STATE/", "fresh").empty());
  CHECK(llvm::StringRef(project.allText()).count("/fresh/") == 5);
  CHECK(llvm::StringRef(project.allText()).count("fresh") == 5);
  CHECK(renameAt(project, "subroutine ^other", "another").empty());
  CHECK(renameAt(project, "i, j, ^spare", "more").empty());
}

void checkCompiles(IdeProject& project) {
  CHECK(project.summary().empty());
  const auto gfortran = llvm::sys::findProgramByName("gfortran");
  REQUIRE(gfortran);
  const Sandbox sandbox;
  sandbox.write("all.f90", project.allText());
  const Outcome outcome = sandbox.run({*gfortran, "-fsyntax-only", "-J", sandbox.root(), sandbox.path("all.f90")});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("rename continues a free-form line that would pass column 132, and joins it again", "[.gfortran]") {
  std::string sum = "x";
  for (int term = 0; term < 28; ++term)
    sum += " + x";
  IdeProject project("!- a.f90\nreal :: x\nx = 1\nprint *, " + sum + ", 'a!b' ! x\nend\n");
  const std::string before = project.allText();
  CHECK(renameAt(project, ":: ^x", "a_name_that_is_long").empty());
  checkCompiles(project);
  CHECK_THAT(project.allText(), Contains("&\n&a_name_that_is_long"));
  CHECK(renameAt(project, ":: ^a_name", "x").empty());
  CHECK(project.allText() == before);
}

TEST_CASE("any name can be changed and changed back", "[.gfortran]") {
  std::vector<std::string> texts{shapesProject};
  for (const char* name : {"binding-targets/account", "dummy-procedure-interface/roots", "enumerators/walls"})
    texts.push_back("!- a.f90\n" + readFile(GPULS_SOURCE_DIR "/test/cases/navigation/" + std::string(name) + ".f90"));
  std::mt19937 random(5);
  for (const std::string& original : texts) {
    IdeProject project(original);
    const std::string before = project.allText();
    for (int round = 0; round < 15; ++round) {
      const FileAnalysisPtr analysis = project.workspace.analyse(project.ids[random() % project.ids.size()]);
      const FileView view(*analysis);
      const std::vector<Occurrence> occurrences = occurrencesIn(view);
      const Location place = occurrences[random() % occurrences.size()].location;
      const std::string name = view.textAt(place).str();
      CAPTURE(name);
      Renaming there = rename({project.workspace, view, place.span.begin}, "zq_fresh");
      REQUIRE(there.refusal.empty());
      project.apply({.edits = std::move(there.edits)});
      checkCompiles(project);
      CHECK(renameAt(project, "^zq_fresh", name.c_str()).empty());
      REQUIRE(project.allText() == before);
    }
  }
}

TEST_CASE("rename reaches a file whose one mention, or whose USE, is easy to overlook") {
  const std::string user = GENERATE(
      as<std::string>(), "s.f90\nsubroutine s(included)\nuse m\nincluded = width\n",
      "s.f90\nsubroutine s\n10 use m\nprint *, width\n", "s.f90\nsubroutine s\nuse m\nprint *, 'a &\n&!b', width\n",
      "s.f90\nsubroutine s\nuse &\nm ! it's here\nprint *, width\n",
      "s.f\n      subroutine s\n      use m" + std::string(61, ' ') + "SEQ00010\n      print *, width\n");
  INFO(user);
  IdeProject project("!- m.f90\nmodule m\ninteger :: width\nend module\n!- " + user + "      end\n");
  CHECK(renameAt(project, ":: ^width", "fresh").empty());
  CHECK_THAT(project.allText(), !Contains("width"));
}

TEST_CASE("rename follows a variable format, but not the text that a format prints") {
  const auto [before, after] = GENERATE(table<std::string, std::string>(
      {{"10 format(<n>i4, f<n + 2>.1, '<n>', 3h<n>)", "10 format(<k>i4, f<k + 2>.1, '<n>', 3h<n>)"},
       {"print '(''<n>'', <n>i4)', 1", "print '(''<n>'', <k>i4)', 1"},
       {"if (n > 0) write (*, fmt='(\"<n>\", <n>i4)') '(<n>)'",
        "if (k > 0) write (*, fmt='(\"<n>\", <k>i4)') '(<n>)'"}}));
  IdeProject project("!- a.f90\ninteger :: n\n" + before + "\nend\n");
  CHECK(renameAt(project, ":: ^n", "k").empty());
  CHECK_THAT(project.allText(), Contains(after));
}

} // namespace
} // namespace gpuls::test
