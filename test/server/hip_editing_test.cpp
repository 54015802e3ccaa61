#include "test/server/hip_editor.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::VectorContains;

TEST_CASE_METHOD(HipEditor, "HIP completion and signature help follow the cursor's side, in unfinished code") {
  CHECK(complete("__global__ void k(int my_count) { int x = my_$") == Strings{"my_count", "my_device", "my_table"});
  CHECK(complete("void f() { my_$") == Strings{"my_host", "my_host_data", "my_kernel", "my_table"});
  CHECK(complete("__device__ void f(Cell* c) { c->on$ }") == Strings{"on_gpu"});
  CHECK(complete("void f(Cell c) { c.on$ }") == Strings{"on_cpu"});
  CHECK(complete("__global__ void k() { threadI$").at(0) == "threadIdx");
  CHECK(complete("__global__ void k() { syncth$").at(0) == "__syncthreads");
  CHECK_THAT(complete("__global__ void k() { int i = $"), VectorContains<std::string>("blockDim"));
  CHECK_THAT(complete("__global__ void k() { threadIdx.$"), VectorContains<std::string>("x"));
  CHECK_THAT(complete("void f() { threadI$"), !VectorContains<std::string>("threadIdx"));
  CHECK(complete("void f() { hipMalloc$").at(0) == "hipMalloc");
  CHECK_THAT(complete("void f() { hipLaunchK$"), VectorContains<std::string>("hipLaunchKernelGGL"));
  CHECK_THAT(complete("void f() { std::min$"), VectorContains<std::string>("min"));
  CHECK(
      complete("__host__ __device__ void f() {\n#ifdef __HIP_DEVICE_COMPILE__\nint lanes_here;\nlanes_h$\n#endif\n}") ==
      Strings{"lanes_here"});
  CHECK(complete("void f() { // my_$").empty());
  CHECK(complete("void f() { float x = 1.$").empty());

  for (const char* declaring : {"void f() { int my_$", "void f() { const Cell* thr$", "void f(float hip$",
                                "struct S { float co$", "__global__ void hipM$", "void f() { for (int i$"}) {
    CAPTURE(declaring);
    CHECK(complete(declaring).empty());
  }
  CHECK(complete("float Cel$") == Strings{"Cell"});
  CHECK(complete("kernel1$") == Strings{"kernel1d"});
  CHECK(complete("__global__ void k() { gridstr$") == Strings{"gridstride"});
  CHECK_THAT(complete("void f() { launc$"), VectorContains<std::string>("launch"));
  CHECK_THAT(complete("void f() { int n = launc$"), !VectorContains<std::string>("launch"));
  CHECK_THAT(complete("void f() { kernel1$"), !VectorContains<std::string>("kernel1d"));

  const auto itemAt = [&](const std::string& code) { return ask("completion", declarations + code)["items"].at(0); };
  CHECK(itemAt("void f() { my_ker$")["textEdit"] ==
        Json{{"range", range(9, 11, 17)},
             {"newText", "my_kernel<<<${1:grid}, ${2:block}>>>(${3:Cell *cells}, ${4:int n})"}});
  CHECK(itemAt("void f() { hipLaunchKernelGGL(my_ker$, 1, 1, 0, 0); }")["textEdit"]["newText"] == "my_kernel");
  CHECK(itemAt("void f() { const void* p = (const void*)my_ker$; }")["textEdit"]["newText"] == "my_kernel");
  CHECK(itemAt("void f() { hipLaunchKernelGGL(::my_ker$, 1, 1, 0, 0); }")["textEdit"]["newText"] == "my_kernel");
  CHECK(itemAt("__device__ void f() { my_dev$")["documentation"] == "Halves it.");
  const Json colon = {{"context", {{"triggerKind", 2}, {"triggerCharacter", ":"}}}};
  CHECK(ask("completion", declarations + "int n = true ? 1 :$", colon).is_null());

  CHECK(signatures("__device__ void f() { my_device(1, $") == Strings{"float my_device(float x, int times = 1) @1"});
  CHECK(signatures("void f() { my_host($") == Strings{"float my_host(float x) @0", "float my_host(int n, int m) @0"});
  CHECK(signatures("void f() { my_kernel<<<dim3(1, 2), (4 + $") ==
        Strings{"<<<dim3 grid, dim3 block, size_t bytes, hipStream_t stream>>> @1"});
  CHECK(signatures("void f() { my_kernel<<<1, 1>>>(nullptr, $") == Strings{"void my_kernel(Cell *cells, int n) @1"});
  CHECK_THAT(signatures("void f() { hipLaunchKernelGGL(my_kernel, 1, $").at(0),
             Catch::EndsWith("stream, Cell *cells, int n) @2"));
  CHECK_THAT(signatures("template <class T, int N> __global__ void t(T* a, int b);\n"
                        "void f() { hipLaunchKernelGGL(HIP_KERNEL_NAME(t<float, 2>), 1, 1, 0, 0, 0, $); }")
                 .at(0),
             Catch::EndsWith("stream, T *a, int b) @6"));
  CHECK_THAT(signatures("void f() { hipLaunchKernelGGL(unknown, 1, $").at(0), Catch::EndsWith("arguments...) @2"));
  CHECK(signatures("void f() { my_host(1); $").empty());
  const std::string macros =
      "#define AT(row, column) my_host(column, row)\n#define SAY(format, ...) printf(format, __VA_ARGS__)\n";
  CHECK(signatures(macros + "float f() { return AT(1, $); }") == Strings{"AT(row, column) @1"});
  CHECK(signatures(macros + "float f() { return AT($") == Strings{"AT(row, column) @0"});
  CHECK(signatures(macros + "void f() { SAY(\"\", 1, 2, $); }") == Strings{"SAY(format, ...) @1"});
  CHECK(signatures(macros + "float f() { return AT(1, my_host(1, $)); }") == Strings{"float my_host(int n, int m) @1"});
}

TEST_CASE_METHOD(HipEditor, "HIP completion knows the types that hang on the body of a method") {
  const std::string owner = R"(
template <class T> struct Owner {
  T item;
  constexpr Owner() : item() {}
  constexpr ~Owner() {}
  constexpr T& plain() { return item; }
  constexpr auto& deduced() { return item; }
  constexpr int count() const { return 1; }
  static constexpr int rank() { return 1; }
};
template <int> struct Pick {};
template <> struct Pick<1> { int one; };
)";
  CHECK(complete(owner + "void f() { Owner<Cell> o; o.plain().on$") == Strings{"on_cpu"});
  CHECK(complete(owner + "void f() { Owner<Cell> o; o.deduced().on$") == Strings{"on_cpu"});
  CHECK(complete(owner + "void f() { Owner<int> o; o.rank(); Pick<Owner<int>::rank()> p; p.on$") == Strings{"one"});
  CHECK(complete(owner + "void f() { Pick<Owner<int>().count()> p; p.on$") == Strings{"one"});
  CHECK(complete(owner + "void f() { constexpr int n = Owner<int>().count(); Pick<n> p; p.on$") == Strings{"one"});
  CHECK(complete(owner + "void f() { constexpr Owner<int> o; Pick<o.item + 1> p; p.on$") == Strings{"one"});
  CHECK(complete(owner + "void f() { auto n = [] { return Owner<int>().count(); }; Pick<n()> p; p.on$") ==
        Strings{"one"});
  CHECK(complete(owner + "constexpr int n() { return Owner<int>().count(); }\n" +
                 "void f() { Owner<int> o; o.count(); Pick<n()> p; p.on$") == Strings{"one"});
  CHECK(complete(owner + "void f() { Owner<float> o; o.count(); Pick<Owner<int>().count()> p; p.on$") ==
        Strings{"one"});
}

TEST_CASE_METHOD(HipEditor, "a HIP header is completed as a part of its includer") {
  write("kernels.h", "");
  write("main.hip", "#define BLOCK_WIDTH 8\n#include \"kernels.h\"\n");
  CHECK(labelsOf(ask("completion", "int n = BLOCK_W$", Json::object(), "kernels.h")) == Strings{"BLOCK_WIDTH"});
}

TEST_CASE_METHOD(HipEditor, "HIP has an outline, tokens, folds and highlights, and none of them beside clangd") {
  const std::string text = R"(#include <hip/hip_runtime.h>
#define SIDE 4
// Two lines
// of comment.
namespace grid {
struct Cell {
  float mass;
};
} // namespace grid
__constant__ float gain;
#ifdef __HIP_DEVICE_COMPILE__
__device__ int only_there() { return SIDE; }
#endif
template <class T> __global__ void scale(T* a) {
  __shared__ float tile[SIDE];
  int own = 0;
  own = tile[own] * gain;
}
void unfinished() { scale<<<1, 1>>>(&gain); if (
)";
  const Json outline = ask("documentSymbol", text);
  Strings items;
  for (const Json& item : outline)
    items.push_back(item.value("name", "") + ": " + item.value("detail", ""));
  CHECK(items ==
        Strings{"grid: ", "gain: float", "only_there: __device__ int ()", "scale: kernel", "unfinished: void ()"});
  CHECK(outline.at(0)["children"].at(0)["children"].at(0)["selectionRange"] == range(6, 8, 12));

  CHECK_THAT(tokens(text),
             Catch::Contains(Strings{"SIDE macro declaration", "SIDE macro", "grid namespace declaration",
                                     "mass property declaration", "gain variable device constant",
                                     "only_there function declaration device", "scale function declaration kernel",
                                     "tile variable device shared", "own variable device"}));

  CHECK(ask("foldingRange", text) == Json::parse(R"([{"startLine": 2, "endLine": 3, "kind": "comment"},
    {"startLine": 4, "endLine": 7}, {"startLine": 5, "endLine": 6}, {"startLine": 10, "endLine": 11, "kind": "region"},
    {"startLine": 13, "endLine": 16}])"));

  const auto at = [&](const std::string& context) { return std::string(text).insert(text.find(context), "$"); };
  CHECK(ask("documentHighlight", at("own]")) == Json{{{"range", range(15, 6, 9)}, {"kind", 2}},
                                                     {{"range", range(16, 2, 5)}, {"kind", 3}},
                                                     {{"range", range(16, 13, 16)}, {"kind", 2}}});
  const Json uses = ask("references", at("SIDE 4"), {{"context", {{"includeDeclaration", false}}}});
  REQUIRE(uses.size() == 2);
  CHECK(uses[0]["range"] == range(11, 37, 41));

  notify("workspace/didChangeConfiguration", {{"settings", {{"gpuls", {{"ignore", {"clang"}}, {"compile", false}}}}}});
  for (const char* method : {"completion", "signatureHelp", "documentSymbol", "semanticTokens/full", "foldingRange",
                             "inlayHint", "documentHighlight", "hover", "definition", "declaration", "references"}) {
    CAPTURE(method);
    CHECK(ask(method, at("gain); if"), {{"context", {{"includeDeclaration", true}}}}).empty());
  }
}

TEST_CASE_METHOD(Editor, "the characters that start a completion in C++ start none in Fortran") {
  initialize();
  open("a.f90", "integer :: n\nend");
  const Json params = {{"textDocument", {{"uri", uriOf("a.f90")}}},
                       {"position", position(0, 10)},
                       {"context", {{"triggerKind", 2}, {"triggerCharacter", ":"}}}};
  CHECK(request("textDocument/completion", params).at("result").is_null());
}

} // namespace
} // namespace gpuls::test
