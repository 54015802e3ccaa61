#include "analysis/backend/tool.h"
#include "analysis/backend/toolchain.h"
#include "analysis/gpu/target_groups.h"
#include "test/support/sandbox.h"

#include <llvm/ADT/StringExtras.h>

#include <catch2/catch.hpp>

using namespace gpuls::gpu;

namespace {

std::string selected(const std::vector<std::string>& listed, Vendor native, bool takeAll = false) {
  const auto targets = selectTargets(listed, native, takeAll);
  return llvm::join(llvm::map_range(targets, [](const Target* target) { return target->name; }), " ");
}

} // namespace

TEST_CASE("targets are found by any of their names") {
  const auto [name, target] = GENERATE(table<std::string, std::string>({{"sm_90", "sm_90"},
                                                                        {"CC120", "sm_120"},
                                                                        {"cc8.6", "sm_86"},
                                                                        {"H100", "sm_90"},
                                                                        {"cc90a", "sm_90a"},
                                                                        {"compute_100f", "sm_100f"},
                                                                        {"B300", "sm_103"},
                                                                        {"GB10", "sm_121"},
                                                                        {"H20", "sm_90"},
                                                                        {"A800", "sm_80"},
                                                                        {"A6000", "sm_86"},
                                                                        {"gfx9-4-generic", "gfx9-4-generic"},
                                                                        {"RTX 4090", "sm_89"},
                                                                        {"GFX90A", "gfx90a"},
                                                                        {"mi300x", "gfx942"}}));
  REQUIRE(findTarget(name));
  CHECK(findTarget(name)->name == target);
}

TEST_CASE("an unknown target gets the nearest name") {
  CHECK_FALSE(findTarget(""));
  CHECK_FALSE(findTarget("mi250y"));
  CHECK_THAT(unknownTargetMessage("mi250y"), Catch::Contains("did you mean 'mi250"));
}

TEST_CASE("a language takes its own vendor's targets, else the other's") {
  CHECK(selected({}, Vendor::Nvidia) == "sm_80");
  CHECK(selected({}, Vendor::Amd) == "gfx90a");
  CHECK(selected({"sm_90", "gfx942", "h100"}, Vendor::Nvidia) == "sm_90");
  CHECK(selected({"gfx942"}, Vendor::Nvidia) == "gfx942");
  CHECK(selected({"sm_90", "gfx942"}, Vendor::Amd, true) == "sm_90 gfx942");
}

TEST_CASE("no other GPU takes the place of an unknown one") {
  CHECK(selected({"sm_999"}, Vendor::Nvidia) == "sm_999");
  CHECK(selected({"sm_999", "gfx90a"}, Vendor::Nvidia) == "sm_999");
  CHECK(selected({"sm_90", "gfx1999"}, Vendor::Amd) == "gfx1999");
  CHECK(selected({"ccnative", "native"}, Vendor::Nvidia) == "ccnative");
  CHECK_FALSE(targetNamed("sm_999").isKnown());
  CHECK_FALSE(findKnownTarget("sm_999"));
}

TEST_CASE("every target of the installed LLVM and ptxas is known") {
  std::string help = gpuls::backend::runTool(GPULS_LLC, {"-mtriple=amdgcn", "-mcpu=help"}).output;
  help = llvm::StringRef(help).split("Available features").first.str();
  if (const std::string ptxas = gpuls::backend::findToolchain().ptxas; !ptxas.empty())
    help += gpuls::backend::runTool(ptxas, {"--help"}).output;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(help, words, " \n',.");
  llvm::erase_if(words, [](llvm::StringRef word) {
    return !((word.consume_front("gfx") || word.consume_front("sm_")) && !word.empty() && llvm::isDigit(word[0]));
  });
  REQUIRE(words.size() > 50);
  for (const llvm::StringRef word : words) {
    CAPTURE(word.str());
    CHECK(findKnownTarget(word));
  }
}

TEST_CASE("only the forms for one architecture take more than 48 KiB of static shared memory") {
  CHECK(targetNamed("sm_90a").maxStaticSharedBytes == 0x38c00);
  CHECK(targetNamed("sm_120a").maxStaticSharedBytes == 0x18c00);
  CHECK(targetNamed("sm_100f").maxStaticSharedBytes == 0xc000);
}

TEST_CASE("the machine's GPUs are read from the drivers' files") {
  const gpuls::test::Sandbox machine;
  CHECK(installedTargets(Vendor::Nvidia, machine.root()).empty());
  machine.write("proc/driver/nvidia/gpus/0/information", "Model: \t\t NVIDIA A100-SXM4-80GB\nIRQ: 7\n");
  machine.write("proc/driver/nvidia/gpus/1/information", "Model: \t\t NVIDIA GeForce RTX 4090\n");
  machine.write("proc/driver/nvidia/gpus/2/information", "Model: \t\t NVIDIA RTX A1000\n");
  machine.write("sys/class/kfd/kfd/topology/nodes/0/properties", "simd_count 0\ngfx_target_version 0\n");
  machine.write("sys/class/kfd/kfd/topology/nodes/1/properties", "simd_count 440\ngfx_target_version 90010\n");
  machine.write("sys/class/kfd/kfd/topology/nodes/2/properties", "gfx_target_version 110501\n");
  CHECK(llvm::join(installedTargets(Vendor::Nvidia, machine.root()), " ") == "sm_80 sm_89");
  CHECK(llvm::join(installedTargets(Vendor::Amd, machine.root()), " ") == "gfx1151 gfx90a");
}
