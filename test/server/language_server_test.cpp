#include "test/server/editor.h"
#include "test/server/samples.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::Contains;

std::string textOf(const Json& value) { return value.get<std::string>(); }

Json hoverAt(const Editor& editor, const std::string& name, const Json& where) {
  return {{"textDocument", {{"uri", editor.uriOf(name)}}}, {"position", where}};
}

const std::string brokenHip = "#include <hip/hip_runtime.h>\n__global__ void k(float* out) { oud[0] = 1; }\n";

TEST_CASE_METHOD(Editor, "an edit raises an error, and its quick fix clears it") {
  const auto [encoding, column] = GENERATE(table<std::string, int>({{"utf-16", 42}, {"utf-8", 45}}));
  CHECK(initialize({{"general", {{"positionEncodings", {encoding, "utf-16"}}}}})["positionEncoding"] == encoding);
  open("a é#.cuf", kernelModule + launchingProgram);
  awaitDiagnostics("a é#.cuf", 0);

  edit("a é#.cuf", 5, 11, 18, "");
  const Json finding = awaitDiagnostics("a é#.cuf", 1)[0];
  CHECK(finding["code"] == "kernel-scalar-needs-value");
  CHECK(finding["source"] == "gpuls");
  CHECK(finding["range"] == range(14, column, column + 1));

  const Json actions = codeActions("a é#.cuf", finding["range"]);
  REQUIRE_FALSE(actions.empty());
  apply(actions[0]["edit"]);
  awaitDiagnostics("a é#.cuf", 0);

  // An edit behind the wide characters lands where the client means it.
  edit("a é#.cuf", 14, column, column + 1, "nn");
  CHECK(awaitDiagnostics("a é#.cuf", 1)[0]["range"] == range(14, column, column + 2));
  CHECK(request("shutdown", nullptr)["result"].is_null());
  notify("exit", nullptr);
  CHECK(hangUp() == 0);
}

TEST_CASE_METHOD(Editor, "a check that gives way to requests is still finished, and in full") {
  std::string statements;
  for (int count = 0; count < 3000; ++count)
    statements += "x = x + 1\n";
  initialize();
  open("long.f90", "real :: x, y\nx = 0\n" + statements + "print *, x\nend\n");
  awaitDiagnostics("long.f90", 0);
  edit("long.f90", 3002, 9, 10, "y");
  const auto isPublication = [](const Json& message) {
    return message.value("method", "") == "textDocument/publishDiagnostics";
  };
  for (int count = 0; count < 10'000 && std::ranges::none_of(untaken(), isPublication); ++count)
    request("textDocument/hover", hoverAt(*this, "long.f90", position(1, 0)));
  REQUIRE(std::ranges::any_of(untaken(), isPublication));
  const Json findings = awaitMethod("textDocument/publishDiagnostics")["params"]["diagnostics"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["code"] == "uninitialized-read");
}

TEST_CASE_METHOD(Editor, "a change to a module updates the files that use it, and fixes follow its text") {
  write("lib/kernels.cuf", kernelModule);
  initialize();
  open("main.cuf", launchingProgram);
  awaitDiagnostics("main.cuf", 0);
  open("lib/kernels.cuf", replaced(kernelModule, ", value", ""));
  const Json finding = awaitDiagnostics("main.cuf", 1)[0];
  edit("lib/kernels.cuf", 0, 0, 0, "! A new first line.\n");
  CHECK(finding["code"] == "kernel-scalar-needs-value");
  apply(codeActions("main.cuf", finding["range"])[0]["edit"]);
  awaitDiagnostics("main.cuf", 0);
}

TEST_CASE_METHOD(Editor, "files that come, change and go on disk are noticed unasked") {
  initialize();
  open("main.cuf", launchingProgram);
  CHECK(awaitFinding("main.cuf", "missing-module")["severity"] == 3);
  write("new/kernels.cuf", kernelModule);
  awaitDiagnostics("main.cuf", 0);
  write("new/kernels.cuf", replaced(kernelModule, ", value", ""));
  CHECK(awaitFinding("main.cuf", "kernel-scalar-needs-value")["severity"] == 1);
  std::filesystem::rename(path("new"), path("../gone"));
  awaitFinding("main.cuf", "missing-module");
}

TEST_CASE_METHOD(Editor, "the settings file takes effect at once, and a mistake in it is shown") {
  initialize();
  open("a.F90", needsMacro);
  awaitDiagnostics("a.F90", 1);
  write(".gpuls.json", R"({"defines": ["READY"]})");
  awaitDiagnostics("a.F90", 0);
  write(".gpuls.json", "{\n\"define\": []}");
  CHECK(awaitDiagnostics(".gpuls.json", 1)[0]["range"] == range(1, 0, 8));
  CHECK_THAT(textOf(awaitMethod("window/showMessage")["params"]["message"]), Contains(".gpuls.json:2: unknown key"));
  edit("a.F90", 3, 0, 0, " ");
  awaitDiagnostics("a.F90", 0);
  write(".gpuls.json", "{}");
  awaitDiagnostics(".gpuls.json", 0);
  awaitDiagnostics("a.F90", 1);
}

TEST_CASE_METHOD(Editor, "the editor's settings are taken however they come") {
  const Json ready = {{"defines", {"READY"}}};
  initialize({{"workspace", {{"configuration", true}}}}, ready);
  const Json question = awaitMethod("workspace/configuration");
  open("a.F90", needsMacro);
  awaitDiagnostics("a.F90", 0);
  notify("workspace/didChangeConfiguration", {{"settings", {{"gpuls", Json::object()}}}});
  awaitDiagnostics("a.F90", 1);
  respond(question, Json::array({ready}));
  awaitDiagnostics("a.F90", 0);
  notify("workspace/didChangeConfiguration", {{"settings", {{"gpuls", {{"cuda", 1}}}}}});
  CHECK_THAT(textOf(awaitMethod("window/showMessage")["params"]["message"]), Contains("'cuda' must be true or false"));
}

TEST_CASE_METHOD(Editor, "a finding in an included file is shown there until its includer closes") {
  write("inc/a.h", "#error here\n");
  initialize(Json::object(), {{"includeDirs", {"inc"}}});
  open("a.F90", "#include \"a.h\"\nend\n");
  CHECK(awaitDiagnostics("inc/a.h", 1)[0]["code"] == "preprocessor-message");
  notify("textDocument/didClose", {{"textDocument", {{"uri", uriOf("a.F90")}}}});
  awaitDiagnostics("inc/a.h", 0);
}

TEST_CASE_METHOD(Editor, "all safe fixes can be applied at once") {
  initialize();
  open("a.f90", misnamedEnd + replaced(misnamedEnd, "first", "third"));
  awaitDiagnostics("a.f90", 2);
  const Json actions = codeActions("a.f90", range(0, 0, 0), Json::array({"source.fixAll"}));
  REQUIRE(actions.size() == 1);
  apply(actions[0]["edit"]);
  awaitDiagnostics("a.f90", 0);
}

TEST_CASE_METHOD(Editor, "the fix that defines a macro creates the settings file") {
  const bool createsFiles = GENERATE(false, true);
  initialize(
      {{"workspace", {{"workspaceEdit", {{"documentChanges", createsFiles}, {"resourceOperations", {"create"}}}}}}});
  open("a.hip", hipBehindMacro);
  const Json action = codeActions("a.hip", awaitDiagnostics("a.hip", 1)[0]["range"]).at(0);
  if (createsFiles) {
    CHECK(action["edit"]["documentChanges"][0] == Json{{"kind", "create"}, {"uri", uriOf(".gpuls.json")}});
  } else {
    CHECK(request("workspace/executeCommand", action["command"]).contains("result"));
    CHECK_THAT(read(".gpuls.json"), Contains("USE_HIP"));
    awaitDiagnostics("a.hip", 0);
  }
}

TEST_CASE_METHOD(Editor, "hover says where a variable lives, in the client's format") {
  const std::string format = GENERATE("markdown", "plaintext");
  initialize({{"textDocument", {{"hover", {{"contentFormat", {format}}}}}}});
  open("a.cuf", kernelModule + launchingProgram);
  const Json hover = request("textDocument/hover", hoverAt(*this, "a.cuf", position(14, 39)))["result"];
  CHECK(hover["range"] == range(14, 39, 40));
  CHECK(hover["contents"]["kind"] == format);
  CHECK_THAT(textOf(hover["contents"]["value"]), Contains("device"));
  CHECK(textOf(hover["contents"]["value"]).starts_with("```fortran") == (format == "markdown"));
}

TEST_CASE_METHOD(Editor, "the findings of compiling follow those of reading") {
  initialize();
  open("a.hip", "#include <hip/hip_runtime.h>\n__device__ int f();\n__global__ void k(int* a) { *a = f(); }\n", "hip");
  CHECK(awaitDiagnostics("a.hip", 1)[0]["code"] == "undefined-device-symbol");
}

TEST_CASE("each bad message gets an error, and the server goes on") {
  Editor editor(GENERATE(Editor::Channel::Pipes, Editor::Channel::Socket));
  CHECK(editor.request("textDocument/hover", nullptr)["error"]["code"] == -32002);
  editor.initialize();
  CHECK(editor.request("initialize", Json::object())["error"]["code"] == -32600);
  CHECK(editor.request("no/such", nullptr)["error"]["code"] == -32601);
  const Json wrongType = editor.request("textDocument/hover", hoverAt(editor, "a.f90", position(-1, 0)))["error"];
  CHECK(wrongType["code"] == -32602);
  CHECK_THAT(textOf(wrongType["message"]), Contains("'line'"));
  for (const std::string& bytes : {protocol::encodeFrame("{]"), std::string("Content-Length: x\r\n\r\n{}")}) {
    editor.sendBytes(bytes);
    CHECK(editor.awaitResponse(nullptr)["error"]["code"] == -32700);
  }
  editor.edit("closed.f90", 0, 0, 0, "");
  CHECK_THAT(textOf(editor.awaitMethod("window/logMessage")["params"]["message"]), Contains("is not open"));

  editor.open("a.f90", "subroutine first\n");
  editor.edit("a.f90", 50, 7, 9, "end subroutine first\n");
  editor.awaitDiagnostics("a.f90", 0);
  editor.request("shutdown", nullptr);
  CHECK(editor.request("no/such", nullptr)["error"]["code"] == -32600);
  CHECK(editor.hangUp() == 0);
}

TEST_CASE_METHOD(Editor, "the server ends when the client vanishes in the middle of work") {
  initialize();
  open("a.hip", brokenHip, "hip");
  sendBytes("Content-Length: 100\r\n\r\n{");
  CHECK(hangUp() == 1);
}

TEST_CASE_METHOD(Sandbox, "messages may come from a file") {
  const Json document = {{"uri", "untitled:1"}, {"languageId", "fortran"}, {"text", misnamedEnd}};
  std::string input;
  for (const Json& message : {Json{{"id", 1}, {"method", "initialize"}, {"params", Json::object()}},
                              Json{{"method", "textDocument/didOpen"}, {"params", {{"textDocument", document}}}},
                              Json{{"id", 2}, {"method", "shutdown"}}, Json{{"method", "exit"}}})
    input += protocol::encodeFrame(message.dump());
  const Outcome outcome = gpuls({}, input);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains(R"("severity":1)") && Contains(R"("uri":"untitled:1")") && Contains(R"("id":2)"));
}

} // namespace
} // namespace gpuls::test
