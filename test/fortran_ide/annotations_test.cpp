#include "analysis/fortran/ide/completion.h"
#include "analysis/fortran/ide/faded_text.h"
#include "analysis/fortran/ide/folds.h"
#include "analysis/fortran/ide/hover.h"
#include "analysis/fortran/ide/inlay_hints.h"
#include "analysis/fortran/ide/navigation.h"
#include "analysis/fortran/ide/refactorings.h"
#include "analysis/fortran/ide/selections.h"
#include "analysis/fortran/ide/semantic_tokens.h"
#include "analysis/fortran/ide/signature_help.h"
#include "test/fortran_ide/ide_fixture.h"

#include <random>
#include <set>

namespace gpuls::test {
namespace {

using namespace fortran;
using Catch::Contains;

const std::string solver = R"(module solver
  implicit none
contains
  attributes(global) subroutine fill(a, n)
    real :: a(*)
    integer, value :: n
    a(threadIdx%x) = n
  end subroutine
  real function inner(x)
    real :: x
    inner = sqrt(x)
  end function
  real function outer(x)
    real :: x
    outer = inner(x)
  end function
  subroutine run(n, given)
    integer :: n, i, j
    real :: host(16, 8), given(:)
    real, device :: there(16, 8)
    real(8), device, allocatable :: heap(:)
    allocate (heap(100))
    there = host
    host(:, 2) = there(:, 1)
    given = there(1:n, 1)
    heap = given
    there = 0
    call fill<<<2, 64>>>(there, n)
    do j = 1, 8
      do i = 1, 16
        there(i, j) = 1
      end do
    end do
  end subroutine
end module
)";

TEST_CASE("hints mark copies, threads and arguments") {
  IdeProject project(solver);
  Strings labels;
  for (const InlayHint& hint :
       project.ask("^module", [](const Query& query) { return inlayHints(query.view, {0, 9999}); }))
    labels.push_back(hint.label);
  CHECK(labels == Strings{"host → device, 512 bytes", "device → host, 64 bytes", "device → host, 4 bytes per element",
                          "host → device, 800 bytes", "128 threads in 2 blocks", "a=", "host → device, 4 bytes"});
}

TEST_CASE("tokens tell device data from host data") {
  IdeProject project(solver);
  std::set<std::string> onDevice;
  for (const SemanticToken& token :
       project.ask("^module", [](const Query& query) { return semanticTokens(query.view); }))
    if (token.traits & (1U << static_cast<unsigned>(TokenTrait::Device)))
      onDevice.insert(project.textAt(project.ids[0], token.span));
  CHECK(onDevice == std::set<std::string>{"a", "heap", "n", "there", "threadIdx", "x"});
}

TEST_CASE("only text without effect is faded") {
  IdeProject project(R"(
!- a.F90
module m
  use iso_c_binding, only: c_int, c_long, c_ptr
  private
  public :: c_ptr
contains
  subroutine s(ignored)
    integer(c_int) :: idle, busy, shown, sizing, locked
    real :: saved
    save saved
    parameter (sizing = 2)
    real :: a(sizing)
    a = busy
#ifdef LOUD
    print *, shown
#endif
    !$omp flush(locked)
  end subroutine
end module
)");
  Strings texts;
  for (const FadedText& faded : project.ask("^module", [](const Query& query) { return fadedText(query.view); }))
    texts.push_back(project.textAt(project.ids[0], faded.span));
  CHECK(texts == Strings{"c_long", "idle", "saved", "    print *, shown"});
}

TEST_CASE("folds end above the END, and selections grow by syntax") {
  IdeProject project("! one\n! two\nprogram p\nif (x > 0) then\n  x = 2 * (x + y)\nelse\n  x = 1\nend if\nend\n");
  Strings lines;
  for (const Fold& fold : project.ask("^program", [](const Query& query) { return folds(query.view); }))
    lines.push_back(std::to_string(fold.firstLine) + "-" + std::to_string(fold.lastLine));
  CHECK(lines == Strings{"0-1", "2-7", "3-4", "5-6"});
  Strings texts;
  for (const Span span : project.ask("+ ^y", [](const Query& query) { return selectionsAt(query.view, query.offset); }))
    texts.push_back(project.textAt(project.ids[0], span));
  REQUIRE(texts.size() == 8);
  CHECK(Strings(texts.begin(), texts.begin() + 5) ==
        Strings{"y", "x + y", "(x + y)", "2 * (x + y)", "x = 2 * (x + y)"});
}

std::string refactored(const std::string& text, const std::string& place, const std::string& title) {
  IdeProject project(text, forFragments());
  const std::vector<Fix> offers = project.ask(place, refactoringsAt);
  const auto offer = llvm::find_if(offers, [&](const Fix& fix) { return fix.title.starts_with(title); });
  REQUIRE(offer != offers.end());
  project.apply(*offer);
  CHECK(project.summary().empty());
  return project.allText();
}

TEST_CASE("each refactoring leaves code without errors") {
  CHECK_THAT(refactored(solver, "^do j", "Run on the device"), Contains("    !$cuf kernel do(2) <<<*, *>>>\n    do j"));
  CHECK_THAT(refactored(solver, "function ^outer", "Make 'outer' and its callee"),
             Contains("attributes(host,device) real function inner") &&
                 Contains("attributes(host,device) real function outer"));
  CHECK_THAT(refactored(solver, "= ^host", "Declare"), Contains("    real, device :: host_d(16, 8)\n"));
  CHECK_THAT(refactored(solver, "= ^given", "Declare"), Contains("real, device, allocatable :: given_d(:)\n"));
  CHECK_THAT(refactored(solver, "call ^fill", "Check for an error"),
             Contains("use cudafor") && Contains("(there, n)\n    launch_status = cudaGetLastError()\n"));
}

TEST_CASE("code that needs the host is not offered to the device") {
  IdeProject project(R"(
!- a.cuf
module m
  real :: scale
contains
  real function scaled(x)
    scaled = scale * x
  end function
  subroutine run(host, there)
    real :: host(8)
    real, device :: there(8)
    do i = 1, 8
      there(i) = host(i)
    end do
    do j = 1, 8
      there(j) = scaled(1.0)
    end do
  end subroutine
end module
)");
  for (const char* place : {"real ^function scaled", "^do i", "^do j"})
    CHECK(project.ask(place, refactoringsAt).empty());
}

TEST_CASE("a loop is offered to the device as deep as its trips are independent") {
  const auto [body, directive] = GENERATE(table<std::string, std::string>({
      {"t = b(i, j)\na(i, j) = a(i, j) + t * t", "'!$cuf kernel do(2)'"},
      {"s = s + a(i, j)", "'!$cuf kernel do(2)'"},
      {"if (a(i, j) > 0) cycle\ndo k = 1, 8\nif (k > i) exit\nend do", "'!$cuf kernel do(2)'"},
      {"if (a(i, j) > 0) exit", "'!$cuf kernel do'"},
      {"a(1, j) = a(1, j) + b(i, j)", "'!$cuf kernel do'"},
      {"if (a(i, j) > 0) exit outer", ""},
      {"if (a(i, j) > 0) goto 10", ""},
      {"if (a(i, j) > 0) stop", ""},
      {"a(i, j) = a(i, j - 1)", ""},
      {"a(i, j) = t\nt = b(i, j)", ""},
      {"if (b(i, j) > 0) t = 1\na(i, j) = t", ""},
      {"s = s + 1\na(i, j) = s", ""},
      {"s = s + s * a(i, j)", ""},
      {"s = s + a(i, j)\ns = max(s, 0.)", ""},
      {"a(i + j, 1) = b(i, j)", ""},
      {"if (a(i, j) > 0) kept = i", ""},
      {"if (a(i, j) > 0) then\nt = 1\nelse\na(i, j) = t\nend if", ""},
      {"write (7, *) i", ""},
      {"print *, a(i, j)", ""},
      {"call random_number(t)", ""},
  }));
  INFO(body);
  IdeProject project("!- a.cuf\nreal, device :: a(8, 8), b(8, 8)\nouter: do j = 2, 8\ndo i = 1, 8\n" + body +
                     "\nend do\nend do outer\nprint *, kept, s\n10 end\n");
  const std::vector<Fix> offers = project.ask("outer: ^do", refactoringsAt);
  CHECK((offers.empty() ? "" : offers.front().title) ==
        (directive.empty() ? "" : "Run on the device with " + directive));
}

TEST_CASE("a refactoring that would damage the code is not offered") {
  const std::string kernel = "module m\ncontains\nattributes(global) subroutine k()\nend subroutine\nend module\n";
  const std::string arrays = "real, device, target :: a(9)\nreal, device, pointer :: p(:)\n";
  const auto [code, place] = GENERATE_COPY(table<std::string, std::string>({
      {arrays + "p => a\ndo i = 1, 8\np(i) = a(i + 1)\nend do", "^do i"},
      {arrays + "do i = 1, 8\na(i) = 1\n#ifdef X\na(i + 1) = a(i)\n#endif\nend do", "^do i"},
      {arrays + "do i = 1, 8\nblock\nreal, save :: q\nq = q + 1\na(i) = q\nend block\nend do", "^do i"},
      {arrays + "!$omp simd\ndo i = 1, 8\na(i) = 1\nend do", "^do i"},
      {"type t\nreal, device, pointer :: p(:)\nend type\ntype(t), managed :: u, v\ndo i = 1, 8\nu%p(i) = v%p(i + "
       "1)\nend do",
       "^do i"},
      {"type t\nreal :: a(3)\ninteger :: n\nend type\ntype(t) :: v\nv = t([1., 2., 3.], 3)", ":: ^a"},
      {kernel +
           "use m\nuse cudafor\n#ifndef A\ninteger :: i\n#endif\n#ifndef B\nprint *, 1\n#endif\ncall k<<<1, 1>>>()",
       "call ^k"},
      {"type t\nsequence\nreal :: a(3)\nend type", ":: ^a"},
      {"subroutine s(a)\ncharacter(*) :: a(3)", ":: ^a"},
      {kernel + "use m\n!@cuf call k<<<1, 1>>>()", "call ^k"},
      {kernel + "use m\n#ifdef _CUDA\ncall k<<<1, 1>>>()\n#endif", "call ^k"},
      {"module m\ntype, abstract :: b\ncontains\nprocedure(i), nopass, deferred :: f\nend type\nabstract interface\n"
       "subroutine i(g)\ninterface\nsubroutine g\nend\nend interface\nend\nend interface\n"
       "type, extends(b) :: c\nend type",
       ":: ^c"},
  }));
  INFO(code);
  IdeProject project("!- a.CUF\n" + code + "\nend\n");
  CHECK(project.ask(place, refactoringsAt).empty());
}

TEST_CASE("a new declaration stays outside the conditional that the executable part starts with") {
  CHECK_THAT(refactored("!- a.CUF\nmodule m\nuse cudafor\ncontains\nattributes(global) subroutine k()\nend\n"
                        "subroutine s\ninteger :: i\n#ifndef QUIET\nprint *, 1\n#endif\ncall k<<<1, 1>>>()\nend\nend\n",
                        "call ^k", "Check for an error"),
             Contains("integer :: launch_status\n#ifndef QUIET"));
  CHECK_THAT(refactored("!- a.CUF\nmodule m\nuse cudafor\ncontains\nattributes(global) subroutine k()\nend\n"
                        "subroutine s\n#ifndef QUIET\nprint *, 1\n#endif\ncall k<<<1, 1>>>()\nend\nend\n",
                        "call ^k", "Check for an error"),
             Contains("integer :: launch_status\n#ifndef QUIET"));
}

TEST_CASE("a new declaration goes between what other builds declare and what they run") {
  const auto checked = [](const std::string& lines) {
    return refactored(
        "!- a.CUF\nmodule m\nuse cudafor\ncontains\nattributes(global) subroutine k()\nend\nsubroutine s\n" + lines +
            "call k<<<1, 1>>>()\nend\nend\n",
        "call ^k", "Check for an error");
  };
  CHECK_THAT(checked("integer :: i\n#ifdef DEBUG\nprint *, 1\n#endif\n"), Contains("launch_status\n#ifdef DEBUG"));
  CHECK_THAT(checked("#ifndef A\n#ifdef B\nprint *, 1\n#endif\nx = 1\n#endif\n"), Contains("launch_status\n#ifndef A"));
  CHECK_THAT(checked("#ifdef MPI\nuse mpi\n#endif\n"), Contains("#endif\ninteger :: launch_status"));
}

TEST_CASE("hover shows bounds that stand apart from the type") {
  IdeProject project("!- a.f90\nsubroutine s(x, n)\nreal x, y\ndimension x(n, *)\ncommon /c/ y(0:9)\nend\n");
  const auto declaration = [](const Query& query) { return hover(query.view, query.offset).value().declaration; };
  CHECK(project.ask("real ^x", declaration) == "real :: x(n, *)");
  CHECK(project.ask("x, ^y", declaration) == "real :: y(0:9)");
}

TEST_CASE("no refactoring of any sample adds an error or a warning") {
  size_t tried = 0;
  for (const Sample& sample : caseFiles()) {
    FortranProject original(sample.text);
    const size_t before = original.summary().size();
    const FileAnalysisPtr analysis = original.workspace.analyse(original.ids.front());
    const FileView view(*analysis);
    for (uint32_t line = 0; line < view.text().lineCount(); ++line)
      for (const Fix& offer : refactoringsAt({original.workspace, view, view.text().lineSpan(line).end})) {
        if (offer.title.starts_with("Check for an error") && ++tried % 4 != 0)
          continue;
        FortranProject changed(sample.text);
        changed.apply(offer);
        CAPTURE(sample.name, line + 1, offer.title);
        CHECK(changed.summary().size() <= before);
      }
  }
  CHECK(tried > 50);
}

TEST_CASE("a hint counts each copy that an expression makes") {
  IdeProject project("!- a.cuf\nreal, device :: a, b\nx = a + b\nend\n");
  const auto hints = project.ask("^x =", [](const Query& query) { return inlayHints(query.view, {0, 100}); });
  REQUIRE(hints.size() == 1);
  CHECK(hints.front().label == "device → host, 2 copies, 8 bytes");
}

TEST_CASE("the deferred procedures of a type can be added") {
  const std::string text = shapesProject + R"(!- square.f90
module square_m
  use base_m, only: shape
  type, extends(shape) :: square
  end type
end module
)";
  CHECK_THAT(refactored(text, ":: ^square", "Add the deferred"), Contains(R"(  contains
    procedure :: area => square_area
  end type
contains
  function square_area(self, factor) result(area_of)
    real(4) :: area_of
    class(square), intent(in) :: self
    real, intent(in) :: factor
    error stop 'square_area is not implemented'
  end function square_area
end module)"));
}

TEST_CASE("every feature gives places within the text, wherever typing has stopped") {
  std::mt19937 random(5);
  for (const Sample& sample : caseFiles()) {
    const size_t cut = random() % sample.text.size();
    const size_t resume = random() % 2 ? sample.text.find('\n', cut) : sample.text.size();
    IdeProject project("!- " + sample.name + "\n" + std::string(sample.text).erase(cut, resume - cut));
    const FileAnalysisPtr analysis = project.workspace.analyse(project.ids.at(0));
    const FileView view(*analysis);
    const Span whole{0, static_cast<uint32_t>(view.text().text().size())};
    const Query query{project.workspace, view, std::min<uint32_t>(cut, whole.end)};
    SymbolIndex index(project.workspace);
    std::vector<Span> spans = selectionsAt(view, query.offset);
    spans.push_back(complete(query, index).replaced);
    spans.push_back(hover(view, query.offset).value_or(Hover()).span);
    for (const Highlight& highlight : findHighlights(query))
      spans.push_back(highlight.span);
    for (const SemanticToken& token : semanticTokens(view))
      spans.push_back(token.span);
    for (const FadedText& faded : fadedText(view))
      spans.push_back(faded.span);
    for (const InlayHint& hint : inlayHints(view, whole))
      spans.push_back({hint.offset, hint.offset});
    for (const Fix& offer : refactoringsAt(query))
      spans.push_back(offer.edits.front().location.span);
    const SignatureHelp help = signatureHelp(query);
    CAPTURE(sample.name, cut, resume);
    CHECK((help.signatures.empty() || help.active < help.signatures.size()));
    CHECK(llvm::all_of(spans, [&](Span span) { return span.begin <= span.end && whole.contains(span); }));
  }
}

} // namespace
} // namespace gpuls::test
