#include "test/server/marked_project.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Texts = MarkedProject::Texts;

const Json withDeclarations = {{"context", {{"includeDeclaration", true}}}};
const Json showsProgress = {{"window", {{"workDoneProgress", true}}}};

Strings namesOf(const Json& items, const std::string& field = "") {
  Strings names;
  for (const Json& item : items)
    names.push_back((field.empty() ? item : item[field])["name"]);
  std::ranges::sort(names);
  return names;
}

/// Gives the closing message.
std::string awaitIndexing(Editor& editor) {
  editor.respond(editor.awaitMethod("window/workDoneProgress/create"), nullptr);
  CHECK(editor.awaitMethod("$/progress")["params"]["value"]["title"] == "Indexing HIP and C++ files");
  for (;;)
    if (const Json value = editor.awaitMethod("$/progress")["params"]["value"]; value["kind"] == "end")
      return value["message"];
}

TEST_CASE_METHOD(MarkedProject, "C++ references take in each file of the program, and no other program") {
  start();
  Texts many{{"s.h", "void @$solve(float*);"},
             {"s.cpp", "#include \"s.h\"\nvoid solve(int) {}\nvoid @solve(float*) {}\nvoid f() { solve(1); }"},
             {"variant.cpp", "void solve(float*) {}\nvoid h(float* x) { solve(x); }"}};
  for (int number = 0; number < 40; ++number)
    many["user" + std::to_string(number) + ".cpp"] = "#include \"s.h\"\nstatic void g() { @solve(nullptr); }";
  for (const Texts& texts : std::vector<Texts>{
           many,
           {{"a.h", "#define @$N 4\n#define M @N"}, {"a.cpp", "#include \"a.h\"\n#if @N\nint a = M + @N;\n#endif"}},
           {{"a.cpp", "int @$n;\n#define NEXT (@n + 1)\nint m = @NEXT;"}},
           {{"a.cpp", "#include <stdlib.h>\nvoid f() { @$abort(); }"},
            {"b.cpp", "#include <stdlib.h>\nauto g = @abort;"}},
           {{"a.cpp", "int n; int f(int @n) {\n#ifdef D\nuse($n);\n#endif\nreturn @n; }"}},
           {{"a.cpp", "int n; // $n"}},
           {{"a.cpp", "struct A { @$A(int); A(); }; A @one(1), other;"}},
           {{"a.cpp", "struct A { int @$operator+(int); }; int n = A() @+ 1;"}},
           {{"a.cpp", "struct A { virtual void f(); }; struct B : A { void @$f(); }; struct C : B { void @f(); };\n"
                      "struct D : A { void f(); }; void g(A& a, B& b, D& d) { a.@f(); b.@f(); d.f(); }"}}}) {
    put(texts);
    CHECK(withMarks(ask("references", withDeclarations)["result"]) == marked());
  }
}

TEST_CASE_METHOD(MarkedProject, "the index follows unsaved texts, changes on disk and headers that appear") {
  start();
  put({{"a.h", "int $f();"}, {"a.cpp", "#include \"a.h\"\nint a = f();"}, {"b.cpp", "#include \"b.h\"\nint b = f();"}});
  const auto count = [&] { return ask("references", withDeclarations)["result"].size(); };
  CHECK(count() == 2);
  open("a.cpp", read("a.cpp"), "cpp");
  edit("a.cpp", 1, 8, 8, "f() + ");
  CHECK(count() == 3);
  write("b.h", "#include \"a.h\"");
  CHECK(count() == 4);
  notify("textDocument/didClose", {{"textDocument", {{"uri", uriOf("a.cpp")}}}});
  CHECK(count() == 3);
  std::filesystem::remove(path("a.cpp"));
  CHECK(count() == 2);
}

TEST_CASE_METHOD(MarkedProject, "an answer that does not wait for many includers says that it is partial") {
  start();
  Texts texts{{"a.h", "int $f();"}};
  for (int number = 0; number < 80; ++number)
    texts["user" + std::to_string(number) + ".cpp"] = "#include \"a.h\"";
  put(texts);
  CHECK(ask("references", withDeclarations)["result"].size() == 1);
  CHECK_THAT(awaitMethod("window/showMessage")["params"].value("message", ""), Catch::Contains("may be partial"));
}

TEST_CASE_METHOD(MarkedProject,
                 "types lead to their bases, derived classes and overriders, and files to their partners") {
  start();
  put({{"include/shapes.h", "struct Shape { virtual int $area() = 0; };\nusing Base = Shape;\nint count();"},
       {"round.cpp", "#include \"shapes.h\"\ntemplate <class T> struct Round : Base { int @area() { return 3; } };\n"
                     "struct Disc : Round<int> { int area(); };\nint Disc::@area() { return 4; }"},
       {"all.cpp", "#include \"shapes.h\"\nint count() { return 0; }"},
       {"grid.cpp", ""},
       {"grid.hpp", ""}});
  CHECK(withMarks(ask("implementation")["result"]) == marked());
  CHECK(request("textDocument/implementation", at("include/shapes.h", "Shape"))["result"].size() == 2);
  const Json round = request("textDocument/prepareTypeHierarchy", at("round.cpp", "Round<int>"))["result"].at(0);
  CHECK(namesOf(request("typeHierarchy/supertypes", {{"item", round}})["result"]) == Strings{"Shape"});
  CHECK(namesOf(request("typeHierarchy/subtypes", {{"item", round}})["result"]) == Strings{"Disc"});

  const auto partnerOf = [&](const std::string& name) {
    return request("textDocument/switchSourceHeader", {{"uri", uriOf(name)}}).at("result");
  };
  CHECK(partnerOf("grid.cpp") == uriOf("grid.hpp"));
  CHECK(partnerOf("include/shapes.h") == uriOf("all.cpp"));
  CHECK(partnerOf("all.cpp") == uriOf("include/shapes.h"));
  CHECK(partnerOf("round.cpp").is_null());
}

TEST_CASE("HIP is indexed in the background with both passes, and a later session needs no reading") {
  const Sandbox cache;
  const Strings environment{"GPULS_CACHE_DIR=" + cache.root()};
  MarkedProject project(environment);
  project.write("k.h", "#include <hip/hip_runtime.h>\nnamespace flow { __global__ void step(float* x); }");
  project.write("k.hip", R"(#include "k.h"
__device__ float on_device() { return 1; }
__host__ __device__ float either() {
#ifdef __HIP_DEVICE_COMPILE__
  return on_device();
#endif
  return 0;
}
__global__ void flow::step(float* x) { *x = either(); })");
  project.write("run.hip", R"(#include "k.h"
void chevrons(float* x) { flow::step<<<1, 1>>>(x); }
void macro(float* x) { hipLaunchKernelGGL(flow::step, 1, 1, 0, 0, x); }
void call(void** x) { (void)hipLaunchKernel((void*)flow::step, 1, 1, x, 0, 0); }
auto address() { return &flow::step; })");
  project.write("steps.f90", "subroutine step_all\nend subroutine\n");
  project.start();

  const auto calls = [&](const std::string& direction, const std::string& name, const std::string& context) {
    const Json item = project.request("textDocument/prepareCallHierarchy", project.at(name, context))["result"].at(0);
    return namesOf(project.request("callHierarchy/" + direction + "Calls", {{"item", item}})["result"],
                   direction == "incoming" ? "from" : "to");
  };
  CHECK(calls("incoming", "k.h", "step") == Strings{"call", "chevrons", "macro"});
  CHECK(calls("incoming", "k.hip", "on_device") == Strings{"either"});
  CHECK(calls("outgoing", "run.hip", "macro") == Strings{"step"});
  CHECK(calls("outgoing", "run.hip", "call") == Strings{"hipLaunchKernel", "step"});
  CHECK(namesOf(project.request("workspace/symbol", {{"query", "step"}})["result"]) == Strings{"step", "step_all"});
  const Json found = project.request("workspace/symbol", {{"query", "flow::stp"}})["result"];
  REQUIRE(found.size() == 1);
  CHECK(found[0]["location"]["uri"] == project.uriOf("k.hip"));
  CHECK(project.request("textDocument/definition", project.at("run.hip", "step"))["result"].at(0) ==
        found[0]["location"]);

  // A worker that reads a file would write its entry again.
  const auto entries = [&] {
    std::map<std::string, int64_t> times;
    for (const auto& entry : std::filesystem::directory_iterator(cache.path("index")))
      if (entry.path().filename().string().starts_with("llvmcache-"))
        times[entry.path()] = entry.last_write_time().time_since_epoch().count();
    return times;
  };
  const auto usesInNewSession = [&] {
    Editor later(Editor::Channel::Pipes, environment);
    Json capabilities = showsProgress;
    later.request("initialize", {{"rootUri", project.uriOf("")}, {"capabilities", capabilities}});
    CHECK(awaitIndexing(later) == "2 files");
    return later.request("textDocument/references", project.at("k.h", "step"))["result"].size();
  };
  std::filesystem::remove(project.path("steps.f90"));
  const auto written = entries();
  const size_t uses = usesInNewSession();
  CHECK(uses >= 4);
  CHECK(entries() == written);

  for (const auto& [path, time] : written)
    std::filesystem::resize_file(path, 40);
  CHECK(usesInNewSession() == uses);
}

} // namespace
} // namespace gpuls::test
