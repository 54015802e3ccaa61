#include "test/kernels/kernel_fixture.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> caseFiles() {
  std::vector<fs::path> files(fs::directory_iterator(GPULS_SOURCE_DIR "/test/cases/kernels"), {});
  std::ranges::sort(files);
  return files;
}

/// `fails`, `spills` or `FIELD=NUMBER`.
void checkExpectation(const Json& kernel, llvm::StringRef expectation) {
  CAPTURE(kernel, expectation.str());
  CHECK(kernel["status"] == (expectation == "fails" ? "failed" : "compiled"));
  if (expectation == "spills")
    CHECK(kernel.value("spillBytes", 0) > 0);
  if (const auto [field, number] = expectation.split('='); !number.empty())
    CHECK(kernel.value(field.str(), -1) == std::stoi(number.str()));
}

TEST_CASE("each case has the figures that it marks on NVIDIA, and compiles for AMD") {
  const fs::path path = GENERATE(from_range(caseFiles()));
  CAPTURE(path);
  const std::string text = readFile(path);
  const KernelProject project;
  project.write("case.cuf", text);
  const Json report =
      project.check({"--all-targets", "--target", "sm_80,sm_90,gfx90a"}, llvm::StringRef(text).contains(" fails\n"));

  size_t marks = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    marks += line.starts_with("!$cuf") || line.starts_with("! expect:");
    if (line.consume_front("! expect: kernel "))
      for (const Json& kernel : report["kernels"])
        if (kernel["name"] == line.split(' ').first.str() && kernel["target"] != "gfx90a")
          checkExpectation(kernel, line.split(' ').second);
  }
  CHECK(report["kernels"].size() == 3 * marks);
  for (const Json& kernel : report["kernels"])
    if (kernel["kind"] == "loop" || kernel["target"] == "gfx90a")
      checkExpectation(kernel, "");
}

TEST_CASE("both languages have figures on each kind of target that the tools accept") {
  const KernelProject project;
  project.write("a.cuf", readFile(GPULS_SOURCE_DIR "/test/cases/kernels/warps-and-loops.cuf"));
  project.write("b.hip", "#include <hip/hip_runtime.h>\n__global__ void wave(float* x) { *x = sinf(*x); }\n");
  const Strings names{"sm_70",  "sm_75",  "sm_88",  "sm_90a",  "sm_100f", "sm_121",  "gfx803",
                      "gfx908", "gfx90a", "gfx950", "gfx1010", "gfx1151", "gfx1250", "gfx11-generic"};
  const Outcome outcome =
      project.runGpuls({"--check", "--format", "json", "--all-targets", "--target", llvm::join(names, ",")});
  const Json report = Json::parse(outcome.out);
  CHECK(report["kernels"].size() == 3 * names.size());
  for (const Json& kernel : report["kernels"]) {
    CAPTURE(kernel);
    const bool isRefused =
        llvm::StringRef(outcome.err).contains("not compiled for " + kernel.value("target", "") + ", because");
    CHECK(kernel["status"] == (isRefused ? "skipped" : "compiled"));
    CHECK((isRefused || kernel["registers"] > 0));
  }
}

} // namespace
} // namespace gpuls::test
