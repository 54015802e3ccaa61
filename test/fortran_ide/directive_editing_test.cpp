#include "analysis/fortran/ide/completion.h"
#include "analysis/fortran/ide/directive_docs.h"
#include "analysis/fortran/ide/folds.h"
#include "analysis/fortran/ide/hover.h"
#include "analysis/fortran/ide/inlay_hints.h"
#include "analysis/fortran/ide/refactorings.h"
#include "analysis/fortran/ide/region_outline.h"
#include "test/fortran_ide/ide_fixture.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

using namespace fortran;
using Catch::Contains;

/// A procedure around the code, which is asked about its `^`. The text suits both source forms.
template <typename Feature>
auto askIn(const std::string& code, Feature feature, const std::string& file = "a.f90", FileSettings settings = {}) {
  const std::string text = "      subroutine s(a, b, n, q)\n      integer :: n, i\n      real :: a(n), t, total\n"
                           "      real, intent(in) :: b(n), q(*)\n      real, allocatable :: w(:)\n" +
                           code + "\n      end subroutine\n";
  IdeProject project("\n!- " + file + "\n" + std::string(text).erase(text.find('^'), 1),
                     forFragments(std::move(settings)));
  return project.ask(text, [&](const Query& query) { return feature(query, project); });
}

/// The labels, best first, between bars.
std::string offered(const std::string& code, const std::string& file = "a.f90") {
  const auto labels = [](const Query& query, IdeProject& project) {
    SymbolIndex index(project.workspace);
    std::vector<Completion> items = complete(query, index).items;
    std::ranges::sort(items, {}, [](const Completion& item) { return std::tie(item.rank, item.label); });
    std::string all = "|";
    for (const Completion& item : items)
      all += item.label + "|";
    return all;
  };
  return askIn(code, labels, file);
}

std::string hovered(const std::string& code, FileSettings settings = {}) {
  const auto text = [](const Query& query, IdeProject&) {
    const auto found = hover(query.view, query.offset);
    return found ? found->declaration + "\n" + llvm::join(found->paragraphs, "\n") : "";
  };
  return askIn(code, text, "a.f90", std::move(settings));
}

std::string hinted(const std::string& code, FileSettings settings = {}) {
  const auto labels = [](const Query& query, IdeProject&) {
    std::string all;
    for (const InlayHint& hint : inlayHints(query.view, {0, static_cast<uint32_t>(query.view.text().text().size())}))
      all += hint.label;
    return all;
  };
  return askIn("^" + code, labels, "a.f90", std::move(settings));
}

/// The directive's lines afterwards; empty if the action is not offered.
std::string writtenOut(const std::string& directive, const std::string& rest, const std::string& file = "a.f90") {
  const auto lines = [&](const Query& query, IdeProject& project) {
    const std::vector<Fix> offers = refactoringsAt(query);
    if (offers.empty())
      return std::string();
    project.apply(offers.front());
    CHECK(project.summary().empty());
    const std::string text = project.allText();
    const size_t begin = text.find(directive.substr(0, 5));
    return text.substr(begin, text.find("\n" + rest) - begin);
  };
  return askIn(directive + "^\n" + rest, lines, file);
}

std::string loop(const std::string& body) { return "      do i = 1, n\n      " + body + "\n      end do"; }

TEST_CASE("completion offers directives, and then the clauses that they allow") {
  CHECK_THAT(offered("!$acc ^"), Contains("|parallel loop|") && Contains("|enter data|") && !Contains("|copyin|"));
  CHECK_THAT(offered("!$acc ker^"), Catch::StartsWith("|kernels|kernels loop|"));
  CHECK_THAT(offered("!$acc parallel ^"), Contains("|loop|") && Contains("|copyin|") && !Contains("|collapse|"));
  CHECK_THAT(offered("!$acc parallel loop ^"), Contains("|collapse|") && !Contains("|pcopy|") && !Contains("|loop|"));
  CHECK_THAT(offered("!$acc parallel loop collapse(2) &\n!$acc& ^"), Contains("|gang|") && !Contains("|collapse|"));
  CHECK(offered("!$acc enter ^") == "|data|");
  CHECK_THAT(offered("!$acc enter data ^"), Contains("|create|") && !Contains("|copyout|"));
  CHECK_THAT(offered("!$omp target teams dis^"), Contains("|distribute parallel do|"));
  CHECK_THAT(offered("!$OMP PARALLEL DO SCH^"), Catch::StartsWith("|SCHEDULE|"));
  CHECK_THAT(offered("!$acc data copy(a)\na = 1\n!$acc end ^"), Catch::StartsWith("|data|"));
  CHECK_THAT(offered("!$acc data copy(a)\na = 1\n!$acc e^"), Catch::StartsWith("|end data|"));
  CHECK_THAT(offered("c$acc ^", "a.f"), Contains("|parallel loop|"));
  CHECK_THAT(offered("c$acc parallel loop\nc$acc& coll^", "a.f"), Catch::StartsWith("|collapse|"));
  CHECK_THAT(offered("c$omp parallel do\nc$omp+private(^", "a.f"), Contains("|total|"));
  CHECK_THAT(offered("!$omp do\n" + loop("t = 1") + "\n!$omp end do ^"),
             Contains("|nowait|") && !Contains("|private|"));
  CHECK(offered("!$omp parallel default(^") == "|firstprivate|none|private|shared|");
}

TEST_CASE("completion offers what a clause takes") {
  CHECK_THAT(offered("!$acc data copy(a, ^"), Contains("|b|") && !Contains("|a|") && !Contains("|sqrt|"));
  CHECK_THAT(offered("!$acc data copy(a(1:^"), Contains("|n|") && Contains("|size|"));
  CHECK_THAT(offered("!$acc parallel loop reduction(^"), Contains("|max|") && !Contains("|total|"));
  CHECK(offered("!$acc parallel loop reduction(+:tot^") == "|total|");
  CHECK(offered("!$acc parallel default(^") == "|none|present|");
  CHECK_THAT(offered("!$omp target map(^"), Contains("|tofrom|") && Contains("|a|"));
  CHECK_THAT(offered("!$omp target map(to: ^"), !Contains("|tofrom|") && Contains("|a|"));
  CHECK_THAT(offered("external f\n!$acc routine(^"), Contains("|f|"));
}

TEST_CASE("each directive and clause of OpenACC has its summary") {
  Strings lacking;
  for (const DirectiveForm& form : directiveForms(Dialect::OpenAcc))
    if (!form.isExtension && documentationOf(form).size() != form.leaves.size())
      lacking.push_back(form.name.str());
  for (const ClauseForm& clause : clauseForms(Dialect::OpenAcc))
    if (!clause.isExtension && summaryOfClause(Dialect::OpenAcc, clause.name).empty())
      lacking.push_back(clause.spelling.str());
  CAPTURE(lacking);
  CHECK(lacking.empty());
}

TEST_CASE("hover explains directives and clauses") {
  const std::string body = "\n" + loop("a(i) = 0");
  CHECK_THAT(hovered("!$acc par^allel loop" + body), Contains("parallel: Runs the region") && Contains("loop: Says"));
  CHECK_THAT(hovered("!$acc parallel loop pcopy^in(b)" + body), Contains("pcopyin(b)\nCopies to the device"));
  CHECK_THAT(hovered("!$omp parallel do schedule(sta^tic)" + body), Contains("fixed chunks"));
  CHECK(hovered("!$acc paral^el loop" + body).empty());
}

TEST_CASE("hover says what a variable is in a region, and why") {
  const auto [directive, statement, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"!$acc parallel loop private(t)", "^t = 1", "no value. The clause 'private' on line 6 lists it."},
      {"!$acc parallel loop private(^t)", "t = 1", "Private: each thread"},
      {"!$acc parallel loop", "a(i) = ^t", "First-private"},
      {"!$acc kernels loop", "a(i) = ^t", "OpenACC's default for a scalar in 'kernels loop'"},
      {"!$acc parallel loop", "^a(i) = t", "Copied to the device at the start and back"},
      {"!$acc parallel loop", "a(^i) = t", "the index of a loop"},
      {"!$acc parallel loop default(present)", "^a(i) = t", "so 'default' on line 6 decides"},
      {"!$acc parallel loop reduction(+:t)", "^t = t + 1", "Reduced"},
      {"!$omp target teams loop", "a(i) = ^t", "its teams and threads share one copy"},
      {"!$omp target teams loop map(to: b)", "a(i) = ^b(i)", "and not back. The clause 'map'"},
  }));
  CAPTURE(directive, statement);
  CHECK_THAT(hovered(directive + "\n" + loop(statement)), Contains(expected) && !Contains("host memory"));
}

TEST_CASE("hover keeps a variable on the host where the code runs there") {
  CHECK_THAT(hovered("!$omp parallel do\n" + loop("^a(i) = 0")), Contains("Shared") && Contains("host memory"));
  CHECK_THAT(hovered("!$acc data copy(a)\n^a = 0\n!$acc end data"), Contains("uses the host's copy"));
  CHECK_THAT(hovered("!$acc parallel loop\n" + loop("^a(i) = 0"), {.memory = MemoryMode::Unified}),
             Contains("unified memory") && !Contains("Copied"));
}

TEST_CASE("a hint shows the copies that no clause asks for") {
  const std::string body = loop("a(i) = b(i) * w(i) * t");
  CHECK(hinted("!$acc parallel loop\n" + body) == "implicit copy(a, w) copyin(b) unless present");
  CHECK(hinted("!$omp target teams loop map(a, b)\n" + body) == "implicit map(tofrom: w) unless present");
  CHECK(hinted("!$acc kernels loop\n" + body) == "implicit copy(a, w) copyin(b) unless present");
  CHECK(hinted("!$acc parallel loop default(present)\n" + body).empty());
  CHECK(hinted("!$acc data copy(a, b, w)\n!$acc parallel loop\n" + body + "\n!$acc end data").empty());
  CHECK(hinted("!$acc parallel loop\n" + body, {.memory = MemoryMode::Managed}).empty());
}

TEST_CASE("the implicit clauses are written out where that changes nothing") {
  const std::string scales = loop("a(i) = b(i) * t");
  CHECK(writtenOut("!$acc parallel loop", scales) == "!$acc parallel loop firstprivate(n, t) copy(a) copyin(b)");
  CHECK(writtenOut("!$ACC KERNELS LOOP DEFAULT(PRESENT)", scales) ==
        "!$ACC KERNELS LOOP DEFAULT(PRESENT) PRESENT(a, b)");
  CHECK(writtenOut("!$omp parallel do shared(n)", scales) == "!$omp parallel do shared(n, a, b, t)");
  CHECK(writtenOut("!$omp target teams distribute map(a) firstprivate(n, t)", scales) ==
        "!$omp target teams distribute map(a) firstprivate(n, t) map(to:b)");
  // A scalar that is set, an assumed size, an array that is mapped in part, and code of another build.
  CHECK(writtenOut("!$acc parallel loop", loop("t = q(i)\na(i) = t")) == "!$acc parallel loop firstprivate(n) copy(a)");
  CHECK(writtenOut("!$acc kernels loop", loop("a(i) = 0") + "\n!$acc exit data delete(a(2:n))").empty());
  CHECK(writtenOut("!$acc kernels loop", loop("a(i) = 0\n#ifndef X\nw(i) = 0\n#endif"), "a.F90").empty());
  const std::string fixed = writtenOut("c$acc parallel loop gang vector vector_length(128) async(1)", scales, "a.f");
  CHECK_THAT(fixed, Contains("\nc$acc&") && Contains("copyin(b)"));
  CHECK(llvm::all_of(llvm::split(fixed, '\n'), [](llvm::StringRef line) { return line.size() <= 72; }));
}

std::string outlineText(const std::vector<NamedItem>& items) {
  std::string text;
  for (const NamedItem& item : items)
    text += "[" + item.name + outlineText(item.children) + "]";
  return text;
}

TEST_CASE("regions are in the outline, and fold") {
  const std::string code = "^!$acc data copy(a)\n!$acc parallel\n!$acc loop\n" + loop("a(i) = 0") +
                           "\n!$acc end parallel\n!$acc update self(a)\n!$acc end data\n!$omp parallel do\n" + loop("");
  CHECK(askIn(code, [](const Query& query, IdeProject&) { return outlineText(outlineWithRegions(query.view)); }) ==
        "[s[!$acc data[!$acc parallel]][!$omp parallel do]]");
  const auto lines = [](const Query& query, IdeProject&) {
    std::string all;
    for (const Fold& fold : folds(query.view))
      all += std::to_string(fold.firstLine) + "-" + std::to_string(fold.lastLine) + " ";
    return all;
  };
  CHECK(askIn(code, lines) == "0-17 5-12 6-10 7-9 8-9 14-16 15-16 ");
}

} // namespace
} // namespace gpuls::test
