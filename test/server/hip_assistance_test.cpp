#include "test/server/hip_editor.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Catch::Contains;

const std::string checkMacro = "#define CHECK(call) do { puts(#call); if (call) abort(); } while (0)\n";

/// Each starts a server and compiles HIP's headers, so a test asks it many things.
class Assisted : public HipEditor {
public:
  Strings firstCompletions(const std::string& code, size_t count) {
    Strings labels = complete(code);
    labels.resize(std::min(count, labels.size()));
    return labels;
  }

  /// `LINE:TEXT` for the further edit of the item, or empty if it has none.
  std::string includeFor(const std::string& label, const std::string& text, const std::string& name = "a.hip") {
    const Json list = ask("completion", text, Json::object(), name);
    for (const Json& item : list["items"])
      if (item["label"] == label) {
        const Json edits = item.value("additionalTextEdits", Json::array());
        return edits.empty() ? "" : edits[0]["range"]["start"]["line"].dump() + ":" + edits[0].value("newText", "");
      }
    return "not offered";
  }

  std::string hover(const std::string& code) { return ask("hover", declarations + code)["contents"]["value"]; }

  /// The code, with each hint in brackets.
  std::string hinted(const std::string& code) {
    const size_t first = llvm::StringRef(declarations).count('\n');
    const Json hints =
        ask("inlayHint", declarations + code, {{"range", {{"start", position(first, 0)}, {"end", position(99, 0)}}}});
    const auto parts = llvm::split(code, '\n');
    Strings lines(parts.begin(), parts.end());
    for (const Json& hint : llvm::reverse(hints))
      lines.at(hint["position"].value("line", 0U) - first)
          .insert(hint["position"].value("character", 0U), "[" + hint.value("label", "") + "]");
    return llvm::join(lines, "\n");
  }

  void checkHints(const std::string& expected) {
    std::string code;
    for (llvm::StringRef rest = expected; !rest.empty(); rest = rest.split('[').second.split(']').second)
      code += rest.split('[').first;
    CHECK(hinted(code) == expected);
  }

  void checkRanking() {
    const Strings kinds{"hipMemcpyDefault", "hipMemcpyDeviceToDevice", "hipMemcpyDeviceToHost"};
    CHECK(firstCompletions("void f(float* p) { hipMemcpy(p, p, 4, $", 3) == kinds);
    CHECK(firstCompletions(checkMacro + "void f(float* p) { CHECK(hipMemcpy(p, p, 4, hip$)); }", 3) == kinds);
    CHECK(firstCompletions(checkMacro + "void f() { CHECK(hipMall$", 1) == Strings{"hipMalloc"});
    CHECK(firstCompletions("void f(int a, float* b, Cell* z) { my_kernel<<<1, 1>>>($", 2) == Strings{"z", "a"});
    CHECK(firstCompletions("enum class Way { Up }; void go(Way); void f() { go(U$", 1) == Strings{"Way::Up"});
    CHECK(complete("void f() { puts(\"my_$").empty());
  }

  void checkIncludes() {
    write("tools.cuh",
          "#pragma once\nstruct ToolBox { int tool_count; };\n__device__ int tool_gpu();\nvoid tool_cpu();");
    CHECK(complete("__device__ void f() { tool_$") == Strings{"tool_gpu"});
    CHECK(firstCompletions("void f() { tool$", 1) == Strings{"ToolBox"});
    CHECK(includeFor("tool_cpu", declarations + "void f() { tool$") == "1:#include \"tools.cuh\"\n");
    CHECK(includeFor("tool_cpu", declarations + "#include \"tools.cuh\"\nvoid f() { tool$").empty());
    CHECK(includeFor("__half", declarations + "__global__ void k() { __hal$") == "1:#include <hip/hip_fp16.h>\n");
    CHECK(includeFor("deque", declarations + "void f() { std::deq$") == "1:#include <deque>\n");
    CHECK(includeFor("deque", declarations + "__global__ void k() { std::deq$") == "not offered");
    CHECK(includeFor("hipMalloc", declarations + "void f() { hipMall$").empty());

    CHECK(complete("#include <hip/hip_fp1$") == Strings{"hip_fp16.h>"});
    CHECK(complete("#include \"too$\"") == Strings{"tools.cuh"});
    CHECK(complete("#include <tools$").empty());
    const Json slash = {{"context", {{"triggerKind", 2}, {"triggerCharacter", "/"}}}};
    CHECK(!ask("completion", declarations + "#include <hip/$", slash)["items"].empty());
    CHECK(ask("completion", declarations + "int n = 4 /$", slash).is_null());
  }

  void checkHover() {
    CHECK_THAT(hover("__global__ void k(int* p) { *p = threadIdx.$y; }"),
               Contains("unsigned int threadIdx.y") && Contains("index in its block"));
    CHECK_THAT(hover("void f(float* p) { hipMem$cpy(p, p, 4, hipMemcpyDefault); }"),
               Contains("Copy data from src to dst") && Contains("sizeBytes: ") && !Contains("@"));
    CHECK_THAT(hover("void f(float* p) { hipMal$loc(&p, 4); }"), Contains("Allocate memory"));
    CHECK_THAT(hover("int f(hipDeviceProp_t p) { return p.warp$Size; }"), Contains("Warp size") && !Contains("lanes"));
    const Json help = ask("signatureHelp", declarations + "void f() { hipMemcpy(0, 0, $");
    CHECK_THAT(help["signatures"][0]["parameters"][2].value("documentation", ""), Contains("bytes"));
  }

  void checkInlayHints() {
    checkHints("void f(int n, Cell* all) { my_host(n, [m:]2); my_host(/*n=*/1, [m:]n); sqrtf(2); printf(\"\"); }");
    checkHints("void f(Cell* all, int n) { dim3 block(16, 16);\n"
               "my_kernel<<<[grid:]4, block, [bytes:]0, [stream:]0>>>[1024 threads in 4 blocks]([cells:]all, n);\n"
               "hipLaunchKernelGGL(my_kernel, [grid:]n, [block:]64[64 threads per block], [bytes:]0, [stream:]0, "
               "[cells:]all, n); }");
    checkHints("#define RUN(p) my_kernel<<<1, 1>>>(p, 2)\nvoid f(Cell* all) { RUN(all); }");
    checkHints("template <class T> __device__ void f(T t) { auto i[: unsigned int] = threadIdx.x; auto u = t; "
               "auto c = (int)i; }\n__global__ void k() { f([t:]1); }");
    checkHints(checkMacro +
               "void f(size_t sizeBytes) { const int n = 512; float *dst, *src = new float; hipMalloc([devPtr:]&dst, "
               "[size:]4);\nCHECK(hipMemcpy(dst, src, [sizeBytes:]n * sizeof(float), [kind:]hipMemcpyHostToDevice)"
               "[host → device, 2048 bytes (2.0 KiB)]);\n"
               "hipMemcpy(dst, src, sizeBytes, [kind:]hipMemcpyDefault)[host → device]; }");
    checkHints("template <class T> void f(T* dst, T* src) { hipMemcpyDtoD(dst, src, [sizeBytes:]sizeof(T))"
               "[device → device]; }\nvoid g() { f<int>([dst:]0, [src:]0); f<char>([dst:]0, [src:]0); }");
    checkHints("void f() {\n  my_host([n:]1,\n}\nvoid g() { my_host([n:]1, [m:]2); }");
  }

  void checkOpenBrackets() {
    for (const char* open : {"my_host(1,", "if (p[0", "my_kernel<<<1,", "assert(p", "if (p) {", "int a[] = {1,",
                             "for (int i = 0;", "if (p) {\r\n    my_host(1,\r\n  }"}) {
      CAPTURE(open);
      const std::string text = declarations + "namespace n {\nvoid f(int* p) {\n  " + open + "\n}\n}\nint last;";
      const Json outline = ask("documentSymbol", text);
      CHECK(outline.back()["selectionRange"] == range(llvm::StringRef(text).count('\n'), 4, 8));
      CHECK(tokens(text).back() == "last variable declaration");
    }
    const std::string branches = "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\nint local;\n}\n";
    CHECK(ask("documentSymbol", declarations + branches).back()["name"] == "f");
  }
};

TEST_CASE_METHOD(Assisted, "HIP has ranked completion with includes, hover, inlay hints, and bears open brackets") {
  checkRanking();
  checkIncludes();
  checkHover();
  checkInlayHints();
  checkOpenBrackets();
}

TEST_CASE_METHOD(Assisted, "an include is added after those that lead the file, with its line ends") {
  const std::string use = "void f() { std::deq$";
  CHECK(includeFor("deque", "\xEF\xBB\xBF// Title\r\n\r\n" + use) == "2:#include <deque>\r\n");
  CHECK(includeFor("deque", "#ifndef G\n#define G\n#define N 1\n" + use + "\n#endif") == "2:#include <deque>\n");
  CHECK(includeFor("deque", "#if 0\n#include <a>\n#endif\n#define N 1\n" + use) == "3:#include <deque>\n");
}

} // namespace
} // namespace gpuls::test
