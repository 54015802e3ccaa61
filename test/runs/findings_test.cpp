#include "analysis/runs/findings.h"

#include "analysis/runs/conclusion.h"
#include "test/runs/launches.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using namespace runs;
using Kind = Fault::Kind;

Location at(uint32_t offset) { return {FileId{1}, {offset, offset + 4}}; }

/// Four blocks of 256 for `n = 1000`. Sites 1 and 2 are in one statement, and site 3 in the next.
Judged judged(Question::Language language, const std::vector<Fault>& faults, const std::string& target = "sm_80") {
  TestLaunch launch;
  const Term n = launch.terms.input("n");
  launch.grid[0] = launch.roundedUp(n);
  std::vector<std::optional<int64_t>> values(launch.terms.nodes.size());
  values[n] = 1000;
  launch.terms.evaluate(values);
  Scenario scenario;
  for (const std::optional<int64_t> value : values)
    scenario.values.push_back({value});
  Judged run{
      .subject = {.kernel = {.name = "k", .location = at(0)},
                  .question = {.language = language, .targets = {target}, .launches = {launch}},
                  .sites = {{}, {at(10), {10, 30}, "a", 4}, {at(20), {10, 30}, "a", 4}, {at(40), {40, 50}, "a", 4}},
                  .launchPlaces = {at(90)}},
      .verdict = {.verified = gpu::Verified::Run}};
  for (const Fault& fault : faults)
    run.verdict.witnesses.push_back({fault, 0, scenario});
  return run;
}

Diagnostic findingOf(Question::Language language, const Fault& fault) {
  const Judged run = judged(language, {fault});
  return describe(run.subject, run.verdict.witnesses.front());
}

Fault overrun(Site site, Step::Kind kind = Step::Kind::Write) {
  return {.kind = Kind::Subscript,
          .step = {site, {{3}, {232}}, kind, {1001}, 4000, 4},
          .value = 1001,
          .lower = 1,
          .upper = 1000};
}

struct OneFix : Repairs {
  std::vector<Judged> after;
  unsigned runs = 0;

  std::vector<Fix> candidatesFor(const Subject&, const Witness&) override {
    return {{.title = "Add a guard", .edits = {{at(10), "if (i <= n) "}}}};
  }
  std::vector<Judged> runWith(const Fix&) override {
    ++runs;
    return after;
  }
};

constexpr auto fortran = Question::Language::Fortran;

TEST_CASE("a finding gives its witness as the language counts") {
  CHECK(findingOf(fortran, overrun(1)).message ==
        "with n = 1000 and 4 blocks of 256, thread 233 of block 4 writes a(1001), but a ends at 1000");
  const Fault pastBuffer{
      .kind = Kind::Overrun, .step = {1, {{3}, {232}}, Step::Kind::Read, {}, 4000, 4}, .memory = "d_a", .upper = 4000};
  CHECK(findingOf(Question::Language::Hip, pastBuffer).message ==
        "with n = 1000 and 4 blocks of 256, thread 232 of block 3 reads a[1000], but d_a has only 1000 elements");
}

TEST_CASE("a race stands at its write, and links to the other access and to the launch") {
  const Diagnostic finding = findingOf(fortran, {.kind = Kind::Race,
                                                 .step = {3, {{0}, {1}}, Step::Kind::Read, {1}, 0, 4},
                                                 .other = {1, {{0}, {0}}, Step::Kind::Write, {1}, 0, 4},
                                                 .space = Space::Shared});
  CHECK(finding.location == at(10));
  CHECK(
      finding.message ==
      "with n = 1000 and 4 blocks of 256, thread 1 writes a(1) while thread 2 reads it, with no barrier between them");
  REQUIRE(finding.related.size() == 2);
  CHECK(finding.related[0].location == at(40));
  CHECK(finding.related[1].location == at(90));
}

TEST_CASE("a statement gets one finding, which names the targets only if some are spared") {
  OneFix repairs;
  const Judged nvidia = judged(fortran, {overrun(2, Step::Kind::Read), overrun(1), overrun(3)});
  const Judged amd = judged(fortran, {overrun(1)}, "gfx90a");
  std::vector<gpu::KernelReport> reports{{.target = "sm_80"}, {.target = "gfx1100"}};
  std::vector<Diagnostic> findings = conclude({nvidia, amd}, repairs, reports, {});
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].location == at(10));
  CHECK(findings[0].targets.empty());
  CHECK(findings[1].targets == std::vector<std::string>{"sm_80"});
  CHECK(reports[0].verified == gpu::Verified::Run);
  CHECK(reports[1].verified == gpu::Verified::No);

  CHECK(conclude({nvidia, amd}, repairs, {}, findings[1]).size() == 1);
  repairs.runs = 0;
  CHECK(conclude({nvidia, amd}, repairs, {}, findings).empty());
  CHECK(repairs.runs == 0);
}

TEST_CASE("what follows from a launch that is reported to be wrong is not reported again") {
  const auto countAfter = [](const char* code, Location place) {
    OneFix repairs;
    return conclude(judged(fortran, {overrun(1)}), repairs, {}, Diagnostic({code, Severity::Warning}, place, ""))
        .size();
  };
  CHECK(countAfter("dynamic-shared-too-small", at(91)) == 0);
  CHECK(countAfter("dynamic-shared-too-small", at(70)) == 1);
  CHECK(countAfter("stale-copy", at(91)) == 1);
}

TEST_CASE("a fix is offered only if a second run with it is clean, and as complete") {
  const auto fixesAfter = [](std::vector<Judged> after) {
    OneFix repairs;
    repairs.after = std::move(after);
    const std::vector<Diagnostic> findings = conclude(judged(fortran, {overrun(1), overrun(3)}), repairs, {}, {});
    CHECK(repairs.runs == 1);
    return findings.at(0).fixes.size();
  };
  Judged clean = judged(fortran, {});
  CHECK(fixesAfter({clean}) == 1);
  CHECK(fixesAfter({judged(fortran, {overrun(3)})}) == 0);
  CHECK(fixesAfter({}) == 0);
  clean.verdict.verified = gpu::Verified::Partly;
  CHECK(fixesAfter({clean}) == 0);
}

} // namespace
} // namespace gpuls::test
