#include "test/server/editor.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::test {
namespace {

const std::string helper = R"(module helpers
contains
attributes(device) real function doubled(x)
  real, value :: x
  doubled = 3 * x
end function
end module
)";

const std::string kernel = R"(module kernels
use helpers
contains
attributes(global) subroutine mirror(x, y)
  real :: x(64), y(64)
  real, shared :: row(64)
  row(threadIdx%x) = x(threadIdx%x)
  call syncthreads()
  y(threadIdx%x) = doubled(row(65 - threadIdx%x))
end subroutine
subroutine total(x, s)
  real, device :: x(64)
  !$cuf kernel do
  do i = 1, 64
    s = s + x(i)
  end do
end subroutine
end module
)";

class KernelEditor : public Editor {
public:
  explicit KernelEditor(const Json& capabilities = Json::object()) {
    write(".gpuls.json", R"({"targets": ["sm_80", "gfx90a"], "allTargets": true})");
    write("helpers.cuf", helper);
    initialize(capabilities);
    open("k.cuf", kernel);
  }

  Json ask(const std::string& method, Json params = Json::object()) {
    params["textDocument"]["uri"] = uriOf("k.cuf");
    return request(method, params);
  }

  /// The instructions that a source line gave.
  std::string codeOf(const Json& assembly, const std::string& file, int line) const {
    const std::string text = assembly.at("text");
    const auto lines = llvm::to_vector(llvm::split(text, '\n'));
    std::string code;
    for (const Json& run : assembly.at("lineMap"))
      if (run["uri"] == uriOf(file) && run["sourceLine"] == line)
        code += llvm::join(llvm::ArrayRef(lines).slice(run["firstLine"], run["lineCount"]), "\n");
    return code;
  }
};

TEST_CASE("a lens over each kernel follows edits, and the client is told when to ask again") {
  KernelEditor editor(Json::parse(R"({"workspace": {"codeLens": {"refreshSupport": true}}})"));
  editor.ask("gpuls/kernels");
  editor.awaitMethod("workspace/codeLens/refresh");
  Json lenses = editor.ask("textDocument/codeLens")["result"];
  REQUIRE(lenses.size() == 4);
  CHECK(lenses[0]["range"] == range(3, 30, 36));
  CHECK_THAT(lenses[0]["command"].value("title", ""),
             Catch::Matches("sm_80: [0-9]+ registers, 256 B shared, occupancy 100%.*"));
  CHECK(lenses[2]["range"]["start"]["line"] == 12);

  editor.edit("k.cuf", 5, 22, 24, "128)\n  real :: unused(2");
  CHECK(editor.ask("textDocument/codeLens")["result"][2]["range"]["start"]["line"] == 13);
  editor.ask("gpuls/kernels");
  CHECK_THAT(editor.ask("textDocument/codeLens")["result"][1]["command"].value("title", ""),
             Catch::StartsWith("gfx90a") && Catch::Contains("512 B shared"));
}

TEST_CASE("hover has the table, and the extension has the curves") {
  KernelEditor editor;
  const Json kernels = editor.ask("gpuls/kernels")["result"];
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[1]["kind"] == "loop");
  CHECK(kernels[0]["targets"][0]["curve"].size() == 32);
  CHECK(kernels[0]["targets"][0]["curve"][0] == Json{{"blockSize", 32}, {"occupancy", 0.5}, {"limitedBy", "blocks"}});
  CHECK_THAT(editor.ask("textDocument/hover", {{"position", position(3, 32)}})["result"]["contents"].value("value", ""),
             Catch::Contains("registers  shared") && Catch::Contains("gfx90a") && Catch::Contains("nvfortran"));
}

TEST_CASE("the curves against registers and shared memory give the end of each step") {
  KernelEditor editor;
  const Json targets = editor.ask("gpuls/kernels")["result"][0]["targets"];
  const Json registers = targets[0].at("registerCurve");
  CHECK(registers.front() == Json{{"registers", 32}, {"occupancy", 1}, {"limitedBy", "threads"}});
  CHECK(registers[1] == Json{{"registers", 40}, {"occupancy", 0.75}, {"limitedBy", "registers"}});
  CHECK(registers.back()["registers"] == 255);
  // Eight blocks share 164 KiB, and the system takes 1 KiB for each.
  CHECK(targets[0].at("sharedCurve").front()["sharedBytes"] == 19968);
  CHECK(targets[1].at("sharedCurve").front()["sharedBytes"] == 8192);
  CHECK(targets[1].at("sharedCurve").back() ==
        Json{{"sharedBytes", 65536}, {"occupancy", 0.125}, {"limitedBy", "shared"}});
}

TEST_CASE("a lens has a command only for a client that can run it") {
  const bool hasCommand = GENERATE(false, true);
  KernelEditor editor(hasCommand ? Json::parse(R"({"experimental": {"commands": {"commands": ["gpuls.showKernel"]}}})")
                                 : Json::object());
  editor.ask("gpuls/kernels");
  const Json command = editor.ask("textDocument/codeLens")["result"][1]["command"];
  REQUIRE(command["command"] == (hasCommand ? "gpuls.showKernel" : ""));
  if (!hasCommand)
    return;
  const Json assembly = editor.request("gpuls/assembly", command["arguments"][0]).at("result");
  CHECK(assembly["name"] == "mirror");
  CHECK(assembly["target"] == "gfx90a");
  CHECK(assembly.at("range")["end"]["character"].get<int>() - assembly["range"]["start"]["character"].get<int>() == 6);
}

TEST_CASE("the targets are listed with their products, and a file has those of its language") {
  Editor editor;
  editor.write(".gpuls.json", R"({"targets": ["RTX 4090", "mi300x"]})");
  editor.initialize();
  const auto targetsOf = [&](const std::string& name) {
    return editor.request("gpuls/targets", {{"textDocument", {{"uri", editor.uriOf(name)}}}}).at("result");
  };
  CHECK(editor.request("gpuls/targets", Json::object())["result"]["known"][0] ==
        Json::parse(R"({"name": "sm_50", "vendor": "nvidia", "isDefault": false, "products": []})"));
  CHECK(editor.request("gpuls/targets", Json::object())["result"]["known"][6] ==
        Json::parse(R"({"name": "sm_70", "vendor": "nvidia", "isDefault": false, "products": ["V100", "Titan V"]})"));
  CHECK(targetsOf("a.cuf")["listed"] == Json::array({"sm_89", "gfx942"}));
  CHECK(targetsOf("a.cuf")["inForce"] == Json::array({"sm_89"}));
  CHECK(targetsOf("a.hip")["inForce"] == Json::array({"gfx942"}));
  editor.open("plain.cpp", "int main() {}\n", "cpp");
  CHECK(targetsOf("plain.cpp")["language"].is_null());
  CHECK(editor.request("gpuls/targets", {{"textDocument", 3}}).contains("error"));
}

TEST_CASE("progress is shown while kernels compile") {
  const Sandbox tools;
  tools.write("flang", "#!/bin/sh\nuntil [ -e \"$0.may-end\" ]; do sleep 0.01; done\nexit 1\n");
  std::filesystem::permissions(tools.path("flang"), std::filesystem::perms::owner_all);
  Editor editor(Editor::Channel::Pipes, {"GPULS_FLANG=" + tools.path("flang")});
  editor.initialize(Json::parse(R"({"window": {"workDoneProgress": true}})"));
  editor.open("k.cuf", helper + kernel);
  const Json create = editor.await([](const Json& message) {
    return message.value("method", "") == "window/workDoneProgress/create" &&
           message["params"]["token"].dump().starts_with("\"gpuls/compiling");
  });
  const auto nextReport = [&] {
    return editor.await([&](const Json& message) {
      return message.value("method", "") == "$/progress" && message["params"]["token"] == create["params"]["token"];
    })["params"]["value"];
  };
  editor.respond(create, nullptr);
  CHECK(nextReport() == Json{{"kind", "begin"}, {"title", "Compiling kernels"}, {"message", "k.cuf"}});
  tools.write("flang.may-end", "");
  CHECK(nextReport()["kind"] == "end");
}

TEST_CASE("the assembly has the kernel's loads, stores and barriers, each at its source line") {
  KernelEditor editor;
  using Words = std::array<std::string, 8>;
  const auto [target, load, stage, barrier, unstage, multiply, store, shuffle] = GENERATE(
      Words{"sm_80", "ld.global", "st.shared", "bar.sync", "ld.shared", "mul", "st.global", "shfl.sync"},
      Words{"mi250x", "global_load", "ds_write", "s_barrier", "ds_read", "v_mul", "global_store", "ds_bpermute"});
  const Json assembly = editor.ask("gpuls/assembly", {{"position", position(7, 0)}, {"target", target}}).at("result");
  INFO(assembly.value("text", ""));
  CHECK_THAT(editor.codeOf(assembly, "k.cuf", 6), Catch::Contains(load) && Catch::Contains(stage));
  CHECK_THAT(editor.codeOf(assembly, "k.cuf", 7), Catch::Contains(barrier));
  CHECK_THAT(editor.codeOf(assembly, "k.cuf", 8), Catch::Contains(unstage) && Catch::Contains(store));
  CHECK_THAT(editor.codeOf(assembly, "helpers.cuf", 4), Catch::Contains(multiply));

  const Json loop = editor.ask("gpuls/assembly", {{"position", position(14, 0)}, {"target", target}}).at("result");
  CHECK_THAT(editor.codeOf(loop, "k.cuf", 14), Catch::Contains(load));
  CHECK_THAT(editor.codeOf(loop, "k.cuf", 12), Catch::Contains(shuffle) && Catch::Contains(store));
}

TEST_CASE("the statement that reads a thread's index has the instructions, and no declaration has any") {
  KernelEditor editor;
  editor.open("t.cuf", "module m\ncontains\nattributes(global) subroutine k(a)\nreal :: a(32, 32)\ninteger :: x, y\n"
                       "x = threadIdx%x\ny = threadIdx%y\na(x, y) = 1\nend subroutine\nend module\n");
  const Json place = {{"textDocument", {{"uri", editor.uriOf("t.cuf")}}}, {"position", position(5, 0)}};
  const Json assembly = editor.request("gpuls/assembly", place).at("result");
  CHECK(editor.codeOf(assembly, "t.cuf", 4).empty());
  CHECK_THAT(editor.codeOf(assembly, "t.cuf", 5), Catch::Contains("%tid.x"));
  CHECK_THAT(editor.codeOf(assembly, "t.cuf", 6), Catch::Contains("%tid.y"));
}

TEST_CASE("a skipped target takes little of the lens, and the assembly is that of the next") {
  Editor editor(Editor::Channel::Pipes, {"GPULS_PTXAS=/no/ptxas"});
  editor.write(".gpuls.json", R"({"targets": ["h100", "mi300x"], "allTargets": true})");
  editor.initialize();
  editor.open("k.cuf", helper + kernel);
  const Json place = {{"textDocument", {{"uri", editor.uriOf("k.cuf")}}}, {"position", position(12, 0)}};
  CHECK(editor.request("gpuls/assembly", place).at("result")["target"] == "gfx942");
  const Json command = editor.request("textDocument/codeLens", place).at("result")[0]["command"];
  CHECK(command["title"] == "sm_90: skipped");
  CHECK_THAT(command.value("tooltip", ""), Catch::Contains("ptxas"));
}

TEST_CASE("a change to a callee in another file reaches the figures") {
  KernelEditor editor;
  editor.ask("gpuls/kernels");
  editor.open("helpers.cuf", helper);
  editor.edit("helpers.cuf", 4, 2, 17, "real, shared :: s(8); s(threadIdx%x) = x; doubled = s(1)");
  CHECK(editor.ask("gpuls/kernels")["result"][0]["targets"][0]["sharedBytes"] == 288);
}

TEST_CASE("a request for assembly that there is not says why") {
  KernelEditor editor;
  const auto errorFor = [&](const Json& target) {
    return editor.ask("gpuls/assembly", {{"position", position(4, 0)}, {"target", target}})["error"].value("message",
                                                                                                           "");
  };
  CHECK_THAT(errorFor("sm_90"), Catch::Contains("not among the file's targets"));
  CHECK_THAT(errorFor("sm_99"), Catch::Contains("unknown target"));
  CHECK_THAT(errorFor(80), Catch::Contains("'target' is wrong: type must be string"));
  CHECK(editor.ask("gpuls/assembly", {{"position", position(0, 0)}}).at("result").is_null());
}

} // namespace
} // namespace gpuls::test
