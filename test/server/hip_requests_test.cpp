#include "test/server/editor.h"
#include "test/server/samples.h"

#include <catch2/catch.hpp>

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace gpuls::test {
namespace {

const std::string scaling = "#include <hip/hip_runtime.h>\n"
                            "__constant__ float gain;\n"
                            "__global__ void scale(float* a) { /* é😀 */ *a *= gain; }\n";

Json placeIn(const Editor& editor, const std::string& name, int line, int character) {
  return {{"textDocument", {{"uri", editor.uriOf(name)}}}, {"position", position(line, character)}};
}

/// The one that runs in the project's folder; 0 if there is none.
pid_t workerOf(const Editor& editor) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (const fs::path& process : fs::directory_iterator("/proc"))
    if (fs::equivalent(process / "cwd", editor.root(), error) &&
        fs::read_symlink(process / "exe", error).filename() == "gpuls-worker")
      return std::stoi(process.filename());
  return 0;
}

/// Waits until something lies in its standard input.
bool awaitInput(pid_t process) {
  const std::string path = "/proc/" + std::to_string(process) + "/fd/0";
  pollfd input{.fd = ::open(path.c_str(), O_RDONLY | O_NONBLOCK), .events = POLLIN};
  const bool hasInput = ::poll(&input, 1, 60'000) == 1;
  ::close(input.fd);
  return hasInput;
}

TEST_CASE_METHOD(Editor, "HIP has hovers, unless general C++ is left to another server") {
  initialize();
  open("a.hip", scaling, "hip");
  const Json hover = request("textDocument/hover", placeIn(*this, "a.hip", 2, 51))["result"];
  CHECK_THAT(hover["contents"]["value"].get<std::string>(), Catch::Contains("constant memory"));
  CHECK(hover["range"] == range(2, 50, 54));

  notify("workspace/didChangeConfiguration", {{"settings", {{"gpuls", {{"ignore", {"clang"}}}}}}});
  CHECK(request("textDocument/hover", placeIn(*this, "a.hip", 2, 51))["result"].is_null());
}

TEST_CASE_METHOD(Editor, "the hover at a HIP launch has the kernel's figures") {
  initialize();
  open("a.hip", scaling + "void run(float* a) { scale<<<1, 1>>>(a); }\n", "hip");
  request("gpuls/kernels", {{"textDocument", {{"uri", uriOf("a.hip")}}}});
  const Json hover = request("textDocument/hover", placeIn(*this, "a.hip", 3, 23))["result"];
  CHECK_THAT(hover["contents"]["value"].get<std::string>(), Catch::Contains("gfx90a") && Catch::Contains("occupancy"));
  CHECK(hover["range"] == range(3, 21, 26));
}

TEST_CASE_METHOD(Editor, "beside clangd, only the device pass's errors are published") {
  initialize(Json::object(), {{"compile", false}, {"ignore", {"clang"}}});
  open("a.hip", "int host;\n__global__ void k(int* p) { *p = host; }\nint n = both;", "hip");
  CHECK(awaitDiagnostics("a.hip", 1)[0]["code"] == "device-pass-error");
}

TEST_CASE_METHOD(Editor, "a kernel that is not checked is in the summary, and fails --warnings-as-errors") {
  write("a.hip", "#include <absent.h>\n__global__ void k(int* p) { *p = lib_value; }");
  const Outcome outcome = gpuls({"--check", "--warnings-as-errors"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Catch::Contains("Kernels in 1 file were not checked"));
  write("a.hip", "#include <absent.h>\n__global__ void k(int* p) { *p = 1; }\nint n = lib_value;");
  CHECK(gpuls({"--check", "--warnings-as-errors"}).status == 0);
}

TEST_CASE_METHOD(Editor, "a worker that is killed in a request costs that request alone") {
  initialize(Json::object(), {{"compile", false}});
  open("kernels.cuf", kernelModule);
  open("a.hip", "int n;", "hip");
  awaitDiagnostics("a.hip", 0);
  const pid_t worker = workerOf(*this);
  REQUIRE(worker > 0);

  ::kill(worker, SIGSTOP);
  const int doomed = send("textDocument/hover", placeIn(*this, "a.hip", 0, 4));
  CHECK(awaitInput(worker));
  CHECK(request("textDocument/hover", placeIn(*this, "kernels.cuf", 0, 8))["result"].contains("contents"));
  ::kill(worker, SIGKILL);
  CHECK(awaitResponse(doomed).contains("error"));
  CHECK(request("textDocument/hover", placeIn(*this, "a.hip", 0, 4))["result"].contains("contents"));
}

TEST_CASE_METHOD(Editor, "a request on HIP waits for its findings, holds up no other, and can be cancelled") {
  initialize(Json::object(), {{"compile", false}});
  open("a.hip", "int out; int n = out;", "hip");
  awaitDiagnostics("a.hip", 0);
  const pid_t worker = workerOf(*this);
  REQUIRE(worker > 0);

  ::kill(worker, SIGSTOP);
  edit("a.hip", 0, 17, 20, "oud");
  const Json params = {{"textDocument", {{"uri", uriOf("a.hip")}}}, {"range", range(0, 0, 0)}};
  const int cancelled = send("textDocument/codeAction", params);
  const int waiting = send("textDocument/codeAction", params);
  notify("$/cancelRequest", {{"id", cancelled}});
  CHECK(awaitResponse(cancelled)["error"]["code"] == -32800);
  open("a.f90", misnamedEnd);
  awaitDiagnostics("a.f90", 1);
  ::kill(worker, SIGCONT);

  apply(awaitResponse(waiting)["result"].at(0)["edit"]);
  awaitDiagnostics("a.hip", 0);
  hangUp();
  CHECK(std::ranges::none_of(untaken(), [](const Json& message) { return message.contains("id"); }));
}

TEST_CASE_METHOD(Sandbox, "a header gets its includer's command, and a C++ file is HIP by its own headers") {
  write("include/gpu.h", "#pragma once\n#include <hip/hip_runtime.h>\nstatic_assert(WIDTH == 8);\nint fault = g;\n");
  write("include/near.hip", "");
  write("src/main.cpp", "#include \"gpu.h\"\n");
  write("src/flags.rsp", "-DWIDTH=8 -I../include");
  const auto command = [&](const std::string& file, const std::string& options) {
    return Json{
        {"directory", path("src")}, {"file", path(file)}, {"command", "hipcc " + options + " -c " + path(file)}};
  };
  write("compile_commands.json",
        Json{command("src/main.cpp", "@flags.rsp"), command("include/near.hip", "-DWIDTH=4")}.dump());
  const auto report = [&](const std::string& name) {
    return Json::parse(gpuls({"--check", "--no-compile", "--format", "json", name}).out);
  };
  const Json findings = report("include/gpu.h")["diagnostics"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["line"] == 4);

  write("more/always.h", "#ifndef ALWAYS_H\n#define ALWAYS_H\n#include <hip/hip_runtime.h>\n#endif\n");
  write("more/perhaps.h", "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#endif\n");
  write("more/hip.cpp", "#include \"always.h\"\n");
  write("more/plain.cpp", "#include \"perhaps.h\"\n");
  CHECK(report("more")["files"] == 1);

  write("more/hip.cpp", "#include \"always.h\"\n#include \"body.h\"\n");
  write("more/body.h", "dim3 fine;\nint fault = g;\n");
  CHECK(report("more/body.h")["diagnostics"].size() == 1);
}

TEST_CASE_METHOD(Sandbox,
                 "with no mark of a project, headers and includers are found in the folder that is worked in") {
  write("common/sizes.h", "constexpr int width = 8;\ndim3 block(width);\n");
  write("apps/blur/main.hip", "#include <hip/hip_runtime.h>\n#include \"sizes.h\"\nstatic_assert(width == 8);\n");
  for (const std::string name : {"apps/blur", "common/sizes.h"}) {
    const Json report = Json::parse(gpuls({"--check", "--no-compile", "--format", "json", name}).out);
    CHECK(report["files"] == 1);
    CHECK(report["diagnostics"] == Json::array());
  }
}

TEST_CASE_METHOD(Sandbox, "a target may carry its features") {
  write("a.hip",
        "#include <hip/hip_runtime.h>\n__global__ void k(int* p) { *p = 1; }\nvoid f(int n) { k<<<1, 1>>>(&n); }\n");
  const auto statusOn = [&](const std::string& target) {
    return gpuls({"--check", "--no-compile", "--warnings-as-errors", "--target", target}).status;
  };
  CHECK(statusOn("gfx90a:xnack-") == 1);
  CHECK(statusOn("gfx90a:sramecc+:xnack+") == 0);
}

} // namespace
} // namespace gpuls::test
