#include "analysis/fortran/format/format.h"

#include "analysis/fortran/source/logical_source.h"
#include "test/support/sandbox.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

struct Options {
  CodeStyle style;
  std::string name = "a.cuf";
  fortran::FormatScope scope;
};

/// The new text, or why there is none.
std::string formatted(std::string text, const Options& options = {}) {
  FileStore files;
  const SourceFilePtr file = files.setOverlay(files.idOf("/project/" + options.name), text);
  auto edits = fortran::formatFortran(file, {}, files, options.style, options.scope);
  if (!edits)
    return "refused: " + llvm::toString(edits.takeError());
  for (const TextEdit& edit : llvm::reverse(*edits))
    text.replace(edit.location.span.begin, edit.location.span.size(), edit.text);
  return text;
}

/// Also when it is saved on Windows, and for good.
void checkBecomes(const std::string& before, const std::string& after, const Options& options = {}) {
  CHECK(formatted(before, options) == after);
  CHECK(formatted(after, options) == after);
  CHECK(formatted(savedOnWindows(before), options) == savedOnWindows(after));
}

std::string inProgram(const std::string& lines) { return "program p\n" + lines + "\nend\n"; }

TEST_CASE("constructs are indented") {
  checkBecomes(R"(module m
type t
integer :: n
contains
procedure :: f
end type
interface g
module procedure f
end interface
contains
subroutine f(x)
outer: do i=1,3
if(i>1)then
select case(i)
case(2)
cycle outer
case default
do 10 j=1,2
x=1
10 continue
end select
else
  ! why
x=2; y=3
endif
enddo outer
end subroutine
end module
)",
               R"(module m
  type t
    integer :: n
  contains
    procedure :: f
  end type
  interface g
    module procedure f
  end interface
contains
  subroutine f(x)
    outer: do i = 1, 3
      if (i > 1) then
        select case (i)
        case (2)
          cycle outer
        case default
          do 10 j = 1, 2
            x = 1
10        continue
        end select
      else
        ! why
        x = 2; y = 3
      endif
    enddo outer
  end subroutine
end module
)");
}

TEST_CASE("a file keeps its own width, its tabs and what it leaves flat, unless the style says otherwise") {
  const std::string loop = "subroutine s\ndo i = 1, 2\n@do j = 1, 2\n@@x = 1\n y = 2\n@end do\nend do\nend\n";
  const auto with = [](const std::string& text, const std::string& step) {
    return llvm::join(llvm::split(text, '@'), step);
  };
  const std::string mended = "subroutine s\ndo i = 1, 2\n@do j = 1, 2\n@@x = 1\n@@y = 2\n@end do\nend do\nend\n";
  checkBecomes(with(loop, "    "), with(mended, "    "));
  checkBecomes(with(loop, "\t"), with(mended, "\t"));
  checkBecomes(with(loop, "\t"), with(mended, "   "), {{.indent = 3}});
}

TEST_CASE("blanks go where the grammar shows them to belong") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"call k <<< g,b >>> ( a,n )", "call k<<<g, b>>>(a, n)"},
      {"x=-a+b*c-(-d)", "x = -a + b*c - (-d)"},
      {"a(i+1,::2)=1.0e-3+2.d+4", "a(i+1, ::2) = 1.0e-3 + 2.d+4"},
      {"if(1.eq.n.and..not.b)call f(k=1)", "if (1 .eq. n .and. .not. b) call f(k=1)"},
      {"write(*,*)-x,'a=b,  c'", "write(*, *)-x, 'a=b,  c'"},
      {"real(8),dimension(:,:),device::a", "real(8), dimension(:, :), device :: a"},
      {"use m,only:a=>b", "use m, only: a => b"},
      {"p=>q % r", "p => q%r"},
      {"a=(/1,-2/)", "a = (/1, -2/)"},
      {"x = 1!why  ", "x = 1 !why"},
      {"data a/1,-2/", "data a/1,-2/"},
  }));
  checkBecomes(inProgram(before), inProgram("  " + after));
}

TEST_CASE("what is lined up by hand, protected, or the preprocessor's stays as it is") {
  const std::string kept = GENERATE(
      as<std::string>(), "  real    :: a,b\n  integer :: n", "  a = [  1,   20, &\n       300, 4000]",
      "  x = 1    ! one\n  yyy = 22 ! two\n           ! more",
      "  ! gpuls: format off\nx=1\n     y =2\n  ! gpuls: format on", "#define SHOW(x) print *, #x\n  SHOW(a+b)",
      "#if 0\nit's   no Fortran (\n#endif", "  x = 1 /* a C\n   comment,with=code */", "  s = 'one,&\ntwo  ,three'",
      "  x = 1.0e&\n      &-3", "!$acc parallel  loop\n!call old(a,b)", "1 format(3Ha,b,i2)");
  checkBecomes(inProgram(kept), inProgram(kept));
}

TEST_CASE("every branch is formatted, and alternatives open one construct") {
  checkBecomes(inProgram("#ifdef A\ndo i=1,2\n#else\ndo i=1,3\n#endif\nx=1\nend do"),
               inProgram("#ifdef A\n  do i = 1, 2\n#else\n  do i = 1, 3\n#endif\n    x = 1\n  end do"));
  checkBecomes(inProgram("if (a .and. &\n#ifdef A\n  b) then\n#else\n  c) then\n#endif\nx=1\nend if"),
               inProgram("  if (a .and. &\n#ifdef A\n    b) then\n#else\n    c) then\n#endif\n    x = 1\n  end if"));
}

TEST_CASE("a continuation line follows what it stood under, and a long line is broken") {
  checkBecomes(inProgram("x=f(a,&\n    b)\ny=1+&\n2"), inProgram("  x = f(a, &\n        b)\n  y = 1 + &\n      2"));
  checkBecomes(inProgram("call long_name(first(1, 2), second(3, 4), third(5, 6)) ! stays"),
               inProgram("  call long_name(first(1, 2), &\n      second(3, 4), third(5, 6)) ! stays"),
               {{.lineLength = 40}});
}

TEST_CASE("only keywords change their case, and not into a macro") {
  checkBecomes(
      inProgram("integer, intent(in) :: value, end\nif (value > 0 .and. end == 1) then\ncall if('if')\nend if"),
      "PROGRAM p\n  INTEGER, INTENT(IN) :: value, end\n  IF (value > 0 .AND. end == 1) THEN\n    CALL if('if')\n"
      "  END IF\nEND\n",
      {{.keywordCase = KeywordCase::Upper}});
  checkBecomes("#define REAL real*8\nreal :: x\nend\n", "#define REAL real*8\nreal :: x\nEND\n",
               {{.keywordCase = KeywordCase::Upper}});
}

TEST_CASE("fixed form keeps its columns") {
  const std::string full = "      X=" + std::string(64, 'A');
  const std::string number = "SEQ00010";
  const auto card = [&](const std::string& line) { return line + std::string(72 - line.size(), ' ') + number + "\n"; };
  checkBecomes("C a  comment\n      DO10I=1,2\n" + card("      Y=F(A,") + "     &    B)\n" + full +
                   "\n   10 CONTINUE\n      END\n",
               "C a  comment\n      DO10I = 1, 2\n" + card("        Y = F(A,") + "     &        B)\n" + full +
                   "\n   10 CONTINUE\n      END\n",
               {.name = "a.f"});
}

TEST_CASE("fixed form is not pushed past the card, nor is a Hollerith constant changed") {
  const std::string tabs = "\t\t\t\tX=" + std::string(56, 'A') + "+B";
  const std::string format = "    1 FORMAT(1X70HA\n     &B)\n";
  checkBecomes("      DO I=1,2\n" + tabs + "\n" + format + "      END DO\n      END\n",
               "      DO I = 1, 2\n\t  X = " + std::string(56, 'A') + " + B\n" + format + "      END DO\n      END\n",
               {.name = "a.f"});
}

TEST_CASE("a line of up to 132 columns stays so, whatever the style allows") {
  const std::string name(128, 'a');
  checkBecomes(inProgram("x=" + name + "+b"), inProgram("x=" + name + "+b"), {{.lineLength = 200}});
  checkBecomes(inProgram("x=" + name + "+b+c"), inProgram("  x = " + name + " + b + c"), {{.lineLength = 200}});
}

TEST_CASE("what a header that was not read could make a macro is left alone") {
  const std::string header =
      GENERATE(as<std::string>(), "#include \"absent.h\"\n", "#ifdef GPU\n#include \"gpu.h\"\n#endif\n");
  checkBecomes(
      header + inProgram("REAL :: x\nx=JOIN(a,b)\ncall check(first(1,2),second(3,4),third(5,6))\ny=f(a,b)"),
      header + inProgram("  REAL :: x\n  x=JOIN(a,b)\ncall check(first(1,2),second(3,4),third(5,6))\n  y = f(a, b)"),
      {{.lineLength = 40, .keywordCase = KeywordCase::Lower}});
}

TEST_CASE("a file that cannot be read is refused, with the line") {
  CHECK_THAT(formatted(inProgram("x = (1 +")), Catch::StartsWith("refused: line 2: "));
  CHECK(formatted(inProgram("do i = 1, 2")) == "refused: line 2: what opens here has no end");
  CHECK(formatted("").empty());
}

TEST_CASE("a range takes whole statements, and typing indents the new line of an unfinished file") {
  CHECK(formatted(inProgram("x=1\ny=2+&\n3\nz=4"), {.scope = {{20, 20}}}) ==
        inProgram("x=1\n  y = 2 + &\n      3\nz=4"));
  const std::string typed = "program p\n  do i=1,2\n";
  const auto end = static_cast<uint32_t>(typed.size());
  CHECK(formatted(typed, {.scope = {{10, end}, true}}) == "program p\n  do i = 1, 2\n    ");
}

/// Right programs in careless layouts.
class Scrambler {
public:
  explicit Scrambler(unsigned seed) : random_(seed) {}

  std::string program() { return "program p\n" + block(0) + "end program\n"; }

private:
  std::string block(unsigned depth) {
    std::string text;
    for (unsigned count = 1 + random_() % 4; count > 0; --count)
      switch (random_() % (depth < 4 ? 9 : 6)) {
      case 0: text += line("call|k|<<<|n|/|32|,|32|>>>|(|a|(|:|,|1|)|,|'it''s, =! &'|)"); break;
      case 1:
        text += line("total|=|total|-|1.5e-3|*|(|a|(|i|+|1|)|+|-|b|)|+|c|%|d|+|long_name|(|1|,|22|,|333|)");
        break;
      case 2: text += line("if|(|x|.lt.|1|.and.|y|>=|2|)|x|=|1|;|y|=|2"); break;
      case 3: text += blanks(6) + "! remark\n"; break;
      case 4: text += blanks(6) + "!$acc wait\n" + blanks(3) + "\n"; break;
      case 5: text += line("n|=|12"); break;
      case 6: text += line("do i|=|1|,|n") + block(depth + 1) + line("end do"); break;
      case 7:
        text += line("if|(|n|==|1|)|then") + block(depth + 1) + line("else") + block(depth + 1) + line("end if");
        break;
      default: text += "#ifdef A\n" + block(depth + 1) + "#else\n" + block(depth + 1) + "#endif\n";
      }
    return text;
  }

  std::string line(llvm::StringRef tokens) {
    std::string text = blanks(9);
    const bool isTidy = random_() % 2 == 0;
    for (const llvm::StringRef token : llvm::split(tokens, '|')) {
      if (token.begin() != tokens.begin() && random_() % 14 == 0)
        text += blanks(4) + (random_() % 4 == 0 ? "& ! so\n" : "&\n") + blanks(20) + (random_() % 3 == 0 ? "& " : "");
      text += (token == "k" ? " " : "") + token.str() + blanks(isTidy ? 2 : 3);
    }
    return text + (random_() % 4 == 0 ? blanks(9) + "! why\n" : "\n");
  }

  std::string blanks(unsigned limit) { return std::string(random_() % limit, ' '); }

  std::mt19937 random_;
};

std::vector<std::string> statementsOf(const std::string& text, const std::vector<MacroSetting>& macros) {
  FileStore files;
  const auto source =
      fortran::readSource(files.setOverlay(files.idOf("/a.cuf"), text), {.macros = macros}, true, files);
  std::vector<std::string> statements;
  for (const fortran::SourceStatement& statement : source->statements)
    std::erase(statements.emplace_back(statement.text.lower()), ' ');
  return statements;
}

TEST_CASE("any layout keeps its statements in each branch, and a second run changes nothing") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const std::string text = Scrambler(seed).program();
    const Options options{{.lineLength = seed % 2 ? 60 : 132, .keywordCase = static_cast<KeywordCase>(seed % 3)}};
    const std::string once = formatted(text, options);
    INFO("seed " << seed << "\n" << text);
    REQUIRE(formatted(once, options) == once);
    REQUIRE(statementsOf(once, {}) == statementsOf(text, {}));
    REQUIRE(statementsOf(once, {{"A", "1"}}) == statementsOf(text, {{"A", "1"}}));
  }
}

} // namespace
} // namespace gpuls::test
