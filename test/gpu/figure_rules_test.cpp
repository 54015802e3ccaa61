#include "analysis/gpu/figure_rules.h"

#include <catch2/catch.hpp>

using namespace gpuls;
using namespace gpuls::gpu;

namespace {

Location at(uint32_t offset) { return {FileId{1}, {offset, offset}}; }

const Kernel kernel{.name = "k",
                    .location = at(1),
                    .launchBoundInsertion = at(2),
                    .launchBoundKeyword = "launch_bounds",
                    .localArrays = {{"small", at(3), 16}, {"work", at(4), 4000}}};

KernelReport reportOf(const std::string& target, Resources resources, int64_t threads, bool standIn = false) {
  return {.target = target,
          .status = KernelStatus::Compiled,
          .resources = resources,
          .standIn = standIn,
          .launches = {{.block = {{threads, 1, 1}, at(9)}}}};
}

Diagnostic onlyFinding(llvm::ArrayRef<KernelReport> reports) {
  const std::vector<Diagnostic> findings = checkFigures(kernel, reports);
  REQUIRE(findings.size() == 1);
  return findings.front();
}

} // namespace

TEST_CASE("a lean kernel, or one without figures, gets no finding") {
  CHECK(checkFigures(kernel, {reportOf("sm_80", {.registers = 64}, 1024), {.target = "sm_70"}}).empty());
}

TEST_CASE("low occupancy is no news to a launch that opts in to more shared memory") {
  KernelReport report = reportOf("sm_90", {.registers = 16}, 64);
  report.launches.front().dynamicBytes = 40000;
  CHECK(onlyFinding(report).code == "low-occupancy");
  report.launches.front().dynamicBytes = 200000;
  CHECK(checkFigures(kernel, report).empty());
}

TEST_CASE("a block with too many registers is an error, unless the count is a stand-in") {
  const Diagnostic finding =
      onlyFinding({reportOf("sm_80", {.registers = 72}, 1024), reportOf("sm_90", {.registers = 72}, 1024)});
  CHECK(finding.message == "a block of 1024 threads cannot be launched on sm_80 and sm_90: 'k' takes 72 registers, "
                           "which leaves room for 896 threads");
  CHECK(finding.severity == Severity::Error);
  CHECK(finding.location == at(9));
  CHECK(finding.fixes.at(0).edits.at(0).text == "launch_bounds(1024) ");
  CHECK(onlyFinding(reportOf("sm_80", {.registers = 72}, 1024, true)).severity == Severity::Warning);
}

TEST_CASE("low occupancy comes with the next step") {
  CHECK(onlyFinding(reportOf("sm_80", {.registers = 72}, 256)).message ==
        "'k' reaches 38% occupancy at 256 threads a block on sm_80, limited by registers; at 64 registers instead of "
        "72, 38% becomes 50%");
  CHECK_THAT(onlyFinding(reportOf("sm_80", {.registers = 32, .sharedBytes = 49152}, 256)).message,
             Catch::EndsWith("at 40960 bytes of shared memory instead of 49152, 38% becomes 50%"));
}

TEST_CASE("spills are told apart from arrays in local memory") {
  const Diagnostic spill =
      onlyFinding(reportOf("gfx90a", {.registers = 128, .localBytes = 4000, .spillBytes = 4000}, 256));
  CHECK(spill.code == "register-spill");
  CHECK(spill.fixes.at(0).title == "Add launch_bounds(256)");
  const Diagnostic array = onlyFinding(reportOf("sm_80", {.registers = 20, .localBytes = 4000}, 256));
  CHECK(array.code == "large-local-array");
  CHECK(array.location == at(4));
}

TEST_CASE("constant memory and parameters are limited on NVIDIA only") {
  const std::vector<const Target*> targets{findTarget("sm_80"), findTarget("gfx90a")};
  CHECK(checkConstantMemory("module 'm'", {{"a", at(1), 65536}}, targets).empty());
  const auto findings = checkConstantMemory("module 'm'", {{"a", at(1), 65536}, {"b", at(2), 4}}, targets);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].location == at(2));
  CHECK(findings[0].targets == std::vector<std::string>{"sm_80"});
  CHECK(checkParameterBytes(kernel, 32764, targets).empty());
  CHECK(checkParameterBytes(kernel, 32765, targets).size() == 1);
}
