#include "test/server/marked_project.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using Texts = MarkedProject::Texts;

struct Refusal {
  Texts texts;
  std::string newName;
  std::string reason;
};

// Plain C++ with no headers is read in milliseconds, so most cases are that.
Texts alone(const std::string& text) { return {{"a.cpp", text}}; }

void checkRenames(MarkedProject& project, const std::vector<Texts>& cases) {
  for (const Texts& texts : cases) {
    project.put(texts);
    CHECK(project.renamed("fresh") == project.expected("fresh"));
  }
}

void checkRefusals(MarkedProject& project, const std::vector<Refusal>& cases) {
  for (const auto& [texts, newName, reason] : cases) {
    CAPTURE(texts);
    project.put(texts);
    CHECK_THAT(project.renamed(newName)[""], Catch::Contains(reason));
  }
}

TEST_CASE_METHOD(MarkedProject, "a C++ rename changes each place of an entity, and none of its namesakes") {
  start();
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a long case takes several lines.
  for (const char* text : {
           "int @$n; int f(int n) { return n + ::@n; } // n\nconst char* s = \"n\";",
           "void f() { for (int @$i = 0; @i < 3; ++@i) {} for (int i = 0; i < 3; ++i) {} }",
           "void @$g(int); void g(float); void @g(int) {} void g(float) { @g(1); g(1.f); }",
           "struct @$A { @A(); @A(const @A&); ~@A(); @A& operator=(const @A&); }; @A::@A() {} @A::~@A() {}\n"
           "struct B : @A { using @A::@A; B() : @A() {} }; void f(@A* a) { a->~@A(); new @A; @A b; }",
           "struct @A { @$A() {} }; @A a = @A();",
           "struct A { int @$x; A(int x) : @x(x) {} }; struct B { int x; }; int A::*p = &A::@x;",
           "struct A { int @$x; }; A a{.@x = 1}; int n = __builtin_offsetof(A, @x);",
           "struct A { union { int @$x; float y; }; }; int f(A a) { return a.@x; }",
           "struct A { virtual void @f() = 0; }; struct B : A { void @$f() override {} };\n"
           "struct C : A { void @f() override {} }; struct D { void f() {} }; void g(A& a) { a.@f(); }",
           "enum class E { @$a, b }; E e = E::@a; int a;",
           "enum @$E : int; enum @E : int { a }; @E e = @E::a;",
           "namespace @$n { int x; } namespace @n { int y; } using namespace @n; namespace m = @n; int z = @n::x;",
           "namespace n { int x; } namespace @$m = n; int z = @m::x;",
           "namespace n { void @$f() {} } using n::@f; void g() { @f(); }",
           "typedef struct { int x; } @$P; @P p; using Q = @P*;",
           "int f(int @$x) { auto g = [@x, y = @x] { return @x + y; }; return [&] { return @x; }(); }",
           "int f() { return [@$y = 1] { return @y; }(); }",
           "struct P { int a, b; }; int f(P p) { auto [@$u, v] = p; return @u + v; }",
           "void f() { goto @out; @$out: ; }",
           "constexpr int @$N = 8; alignas(@N) int a[@N]; static_assert(@N); void f() noexcept(@N > 1);\n"
           "struct B { int b : @N; }; enum { e = @N }; template <int M = @N> struct T {};",
           "class A { friend void @f(A); }; void @$f(A) {}",
           // Templates.
           "template <class T> T @$id(T x) { return x; } template <> int @id<int>(int x) { return 0; }\n"
           "template float @id<float>(float); extern template long @id(long); char c = @id('c');",
           "template <class T> struct @$V { @V(); @V* next; }; template <class T> @V<T>::@V() {}\n"
           "template <> struct @V<int> { @V() {} }; template <class T> struct @V<T*> {}; template struct @V<char>;\n"
           "template <template <class> class W> struct U {}; U<@V> u; @V(int) -> @V<int>;",
           "template <class @$T, class... R> @T f(@T t, R...) { return @T(t); } template <class T> T g();",
           "template <class... @$R> int f(@R...) { return sizeof...(@R); }",
           "struct A { int @$w; }; struct B { int @w; }; struct C { int w; };\n"
           "template <class T> int f(T t) { return t.@w; } int n = f(A()) + f(B());",
           "struct A { using @$type = int; }; template <class T> typename T::@type f(); int n = f<A>();",
           "template <class T> struct S { static const int @$v = 1; }; template <> struct S<int> { static const int @v "
           "= "
           "2; };",
           "template <class T> struct A { T @$x; }; template <class T> struct B : A<T> {\n"
           "using A<T>::@x; T f() { return @x + this->@x; } }; int n = B<int>().f();",
           "struct A { int @$w; }; int n = [](auto a) { return a.@w; }(A());",
           "void @$h(int) {} void @h(float) {} template <class T> void f(T t) { @h(t); }",
           "template <class T> concept @$C = true; template <@C T> requires @C<T> void f(T); void g(@C auto);",
           "template <class T> constexpr T @$pi = 3; template <class T> using P = T*; P<int> p; int n = @pi<int>;",
           "struct @$A {}; template <class T> void f(T) {} template void f<@A>(@A);",
           // Macros.
           "#define TWICE(n) ((n) + (n))\nint @$n; int m = TWICE(TWICE(@n));",
           "#define AT(i) (i * @n)\nint f(int @$n) { return AT(1); } int g(int @n) { return AT(2); } int h(int n);",
           "#define CHECK(e) if (e) fail(#e)\nvoid fail(const char*); void f(int @$e) { CHECK(@e); CHECK(@e + 1); }",
           "#define LOG(...)\nvoid f(int @$x) { LOG(@x, other.x); } void g(int x) { LOG(x); }",
           // Code that Clang does not read.
           "#ifdef SINGLE\ntypedef float @real;\n#else\ntypedef double @$real;\n#endif\n@real x;",
           "int f(int @$n) {\n#ifdef DEBUG\n  print(@n, s.n, \"n\");\n#endif\n  return @n;\n}\n#ifdef DEBUG\nint "
           "n;\n#endif",
           "struct S { int n; void f(int @$n) { this->n = @n;\n#ifdef D\ng(@n, this->n);\n#endif\n} }; int n;",
           "void f(int* @$data) {\n#pragma omp target data map(tofrom: @data[0:4])\n  *@data = 1;\n}",
           "int @$x; struct A { int x; };\n#if 0\nint y = x;\n#endif",
           "#include <absent.h>\nvoid f(int @$n) { absent_t a(@n); absent_call(a, @n); }",
           "struct A { int @$weight; }; template <class T> int unused(T t) { return t.@weight; }",
       })
    checkRenames(*this, {alone(text)});
  // NOLINTEND(bugprone-suspicious-missing-comma)
  checkRenames(*this, {alone(savedOnWindows("int @n;\n#define M \\\n  @n\nint m = M + @$n;\n"))});
}

TEST_CASE_METHOD(MarkedProject, "a C++ rename reaches all files of a program, and no other program") {
  start();
  const std::string program = "void solve() {}\nint main() { solve(); }";
  checkRenames(*this, {{{"include/s.h", "void @solve();"},
                        {"src/s.cpp", "#include \"s.h\"\nvoid @solve() {}"},
                        {"src/other_version.cpp", "void @solve() {}"},
                        {"src/main.cpp", "#include \"s.h\"\nint main() { @$solve(); }"},
                        {"src/own_declaration.cpp", "void @solve(); void f() { @solve(); }"},
                        {"src/unused.h", "#include \"s.h\"\ninline void g() { @solve(); }"},
                        {"src/private.cpp", "static void solve() {} void h() { solve(); }"},
                        {"example/main.cpp", program}},
                       {{"one/main.cpp", "void @$solve() {}\nint main() { @solve(); }"}, {"two/main.cpp", program}},
                       {{"api.h", "#ifdef __cplusplus\nextern \"C\"\n#endif\nvoid @$work(void);"},
                        {"work.c", "#include \"api.h\"\nvoid @work(void) { int class = 0; }"},
                        {"user.cpp", "#include \"api.h\"\nvoid f() { @work(); }"}},
                       {{"a.h", "struct A { int @$x; };\n#ifdef D\nint n = A().@x;\n#endif"},
                        {"whole.cpp", "#include \"a.h\""},
                        {"lacking.cpp", "#include <absent.h>\n#include \"a.h\""}},
                       {{"t.h", "template <class T> int get(T t) { return t.@value; }"},
                        {"a.cpp", "#include \"t.h\"\nstruct A { int @$value; }; int a = get(A());"},
                        {"b.cpp", "#include \"t.h\"\nstruct B { int @value; }; int b = get(B());"}}});
}

TEST_CASE_METHOD(MarkedProject, "a C++ rename that could change or break the program is refused") {
  start();
  const std::string changes = "would refer to something else";
  const std::string unclear = "may mean this or something else";
  checkRefusals(
      *this,
      {{alone("int $a;"), "2b", "no C++ name"},
       {alone("int $a;"), "class", "keyword"},
       {alone("int a$ = 1; int b;"), "b", "already declared in the same scope (a.cpp, line 1)"},
       {alone("void $f(int) {} void g(float) {}"), "g", "already declared"},
       {alone("void f(int $a) { int b; }"), "b", "would not compile: redefinition"},
       {alone("int b; int f(int $a) {\nreturn a + b; }"), "b", changes + " than it does now (a.cpp, line 2)"},
       {alone("int $a; int f(int b) { return a + b; }"), "b", changes},
       {alone("struct A { int x; }; struct B : A { int $y; int f() { return x; } };"), "x", changes},
       {alone("struct A { virtual void f() {} }; struct B : A { void $g() {} };"), "f", changes},
       {alone("struct R { int* $begin() { return 0; } int* end(); }; void f(R r) { for (int i : r) {} }"), "first",
        "would not compile"},
       {alone("#define b 1\nint $a;"), "b", "is a macro"},
       {alone("int $a;\n#ifdef b\n#endif"), "b", "is a macro in some build"},
       {alone("#define $N 1\nint n = N;"), "M", "is a macro"},
       {alone("#define GET(x) get_##x()\nint $get_a() { return 1; } int n = GET(a);"), "b", "a macro makes the name"},
       {alone("#define BOTH(x) x + x##_old\nint $a, a_old, n = BOTH(a);"), "b", "would not compile"},
       {alone("#define READ(x) read(#x, &x)\nvoid read(const char*, int*); void f(int $nx) { READ(nx); }"), "b",
        "into a string"},
       {alone("#include <stdlib.h>\nvoid f() { $abort(); }"), "b", "system header"},
       {alone("#include <stdlib.h>\nint $a;"), "abort", "would not compile"},
       {alone("#include <exception>\nstruct E : std::exception { const char* $what() const noexcept { return 0; } };"),
        "b", "system header"},
       {alone("#include <bits/std_mutex.h>\nstruct L { void $lock() {} void unlock() {} } l; std::lock_guard<L> g(l);"),
        "b", "would not compile"},
       {alone("int $main() {}"), "b", "starts at"},
       {alone("void $f(); void g() { f(); }"), "b", "does not define it"},
       {alone("extern \"C\" void $k() {} const char* name = \"k\";"), "b", "a string has the name"},
       {alone("struct A { int $x; }; struct B { int x; };\n#ifdef D\nint n = p.x;\n#endif"), "b", unclear},
       {alone("struct A { int $x; }; struct B { int x; }; template <class T> int f(T t) { return t.x; }"), "b",
        unclear},
       {alone("int $n; void f(int n) {\n#ifdef D\nuse(n);\n#endif\n}"), "b", unclear},
       {alone("struct S { int n; void f() { { int $n; }\n#ifdef D\nuse(n);\n#endif\n} };"), "b", unclear},
       {alone("#define SWAP(a, b) { int $t = a; a = b; b = t; }\nvoid f(int x, int y) { SWAP(x, y) }"), "x", changes},
       {alone("#include <absent.h>\nstruct A { int $x; };\n#ifdef D\nint n = handle.x;\n#endif"), "b", unclear},
       {alone("#ifndef N\nconst int $N = 4;\n#endif"), "b", "is a macro in some build"},
       {alone("int f(int $a) {\n#ifdef D\nint b = 0;\n#endif\nreturn a; }"), "b", "may confuse the two"},
       {alone(
            "#define AT(i) (i * n)\nint f(int $n) { return AT(1); }\n#ifdef D\nint g(int n) { return AT(2); }\n#endif"),
        "b", "the macro 'AT' names 'n'"},
       {{{"a.cpp", "void $f() {}"}, {"b.cpp", "void g() {}"}}, "g", "already declared"},
       {{{"a.cpp", "void $f() {}"}, {"b.cpp", "#ifdef D\nvoid f();\n#endif"}}, "g", "may be declared again"},
       {{{"a.h", "inline int $a;"},
         {"one.cpp", "#include \"a.h\""},
         {"two.cpp", "#include \"a.h\"\nint f(int b) { return a; }"}},
        "b",
        changes},
       {alone("int a; // $a"), "b", "no name here"}});
}

TEST_CASE_METHOD(MarkedProject, "a HIP rename takes in both passes, launches, and host and device overloads") {
  start();
  const std::string text = R"(#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
struct dim3 { dim3(unsigned = 1); };
int hipConfigureCall(dim3, dim3, unsigned long = 0, void* = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
#define LAUNCH(kernel, ...) (kernel)<<<1, size>>>(__VA_ARGS__)
constexpr int size = 64;
__host__ int pick() { return 1; }
__device__ int pick() { return 2; }
struct Other { int pick; };
__host__ __device__ int either(Other other) {
#ifdef __HIP_DEVICE_COMPILE__
  return pick() + other. pick;
#else
  return 0;
#endif
}
template <class T> __global__ void __attribute__((amdgpu_flat_work_group_size(1, size))) clear(T* p) { *p = 0; }
void run(float* p) { clear<<<1, size>>>(p); LAUNCH(clear<float>, p); }
)";
  for (const std::string name : {"size", "pick()", "clear"}) {
    std::string marked = text;
    for (size_t at = marked.find(name); at != std::string::npos; at = marked.find(name, at + 2))
      if (marked[at - 1] != '_')
        marked.insert(at, "@");
    marked.insert(marked.rfind('@') + 1, "$");
    checkRenames(*this, {{{"a.hip", marked}}});
  }
}

TEST_CASE_METHOD(MarkedProject, "a rename of a C function gives its Fortran partners the new label") {
  start();
  const auto interfaceOf = [](const std::string& head) {
    return "module m\ninterface\n" + head + "\nend subroutine\nend interface\nend module\n";
  };
  const std::string definition = "extern \"C\" void @$launch() {}";
  checkRenames(*this, {{{"one/k.cpp", definition},
                        {"one/m.f90", interfaceOf("subroutine go() bind(c, name='@launch')")},
                        {"two/k.cpp", "extern \"C\" void launch() {}"},
                        {"two/m.f90", interfaceOf("subroutine launch() bind(c)")}},
                       {{"k.cpp", "extern \"C\" void @$back(); void f() { @back(); }"},
                        {"m.f90", "subroutine back() bind(c, name=\"@back\")\nend subroutine\n"}}});

  put({{"k.cpp", definition}, {"m.f90", interfaceOf("SUBROUTINE LAUNCH() BIND(C)")}});
  CHECK(renamed("Start")["m.f90"] == interfaceOf("SUBROUTINE LAUNCH() BIND(C, NAME=\"Start\")"));
  const std::string indent(100, ' ');
  put({{"k.cpp", definition}, {"m.f90", interfaceOf(indent + "subroutine launch() bind(c)")}});
  CHECK(renamed("start")["m.f90"] == interfaceOf(indent + "subroutine launch() bind(c&\n    , name=\"start\")"));

  checkRefusals(
      *this,
      {{{{"k.cpp", definition}, {"m.F90", "#ifdef GPU\n" + interfaceOf("subroutine launch() bind(c)") + "#endif\n"}},
        "b",
        "cannot follow"},
       {{{"k.cpp", "extern \"C\" { int $total; }"}, {"m.f90", "module m\ninteger, bind(c) :: total\nend module\n"}},
        "b",
        "cannot follow"},
       {{{"k.cpp", "extern \"C\" void $work_() {}"}, {"m.f90", "call work\nend\n"}}, "b", "the linker's name"},
       {{{"k.cpp", definition},
         {"twin.cpp", "extern \"C\" void launch() {}"},
         {"m.f90", interfaceOf("subroutine launch() bind(c)")}},
        "b",
        "or for another"}});
}

TEST_CASE_METHOD(MarkedProject, "a rename of a label in Fortran is that of its HIP function") {
  start();
  checkRenames(*this, {{{"k.hip", "extern \"C\" void @launch() {}\nvoid again() { @launch(); }"},
                        {"m.f90", "interface\nsubroutine launch() bind(c, name='@la$unch')\nend subroutine\n"
                                  "end interface\ncall launch\nprint *, 'launch'\nend\n"}}});
  CHECK(ask("prepareRename")["result"] == range(1, 34, 40));
  CHECK(request("textDocument/prepareRename", at("m.f90", "aunch'\nend\n")).at("result").is_null());
}

TEST_CASE_METHOD(MarkedProject, "preparing a C++ rename gives the name, or the reason against it") {
  start();
  put(alone("int to$tal;"));
  CHECK(ask("prepareRename")["result"] == range(0, 4, 9));
  put(alone("in$t total;"));
  CHECK(ask("prepareRename").at("result").is_null());
  put(alone("#define $N 1"));
  CHECK_THAT(ask("prepareRename")["error"].value("message", ""), Catch::Contains("is a macro"));
}

} // namespace
} // namespace gpuls::test
