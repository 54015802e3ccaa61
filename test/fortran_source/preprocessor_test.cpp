#include "test/fortran_source/source_fixture.h"

namespace gpuls::fortran {

TEST_CASE_METHOD(SourceFixture, "macros expand in code, but not in constants, comments or longer words") {
  CHECK(read("#define N 4 ! size\na(N) = NN + 1.0_N // 'N' ! N\n") == Lines{"a(4) = NN + 1.0_N // 'N'"});
  REQUIRE(source->macroUses.size() == 1);
  CHECK(source->macroUses[0].replacement == "4");
  CHECK(source->macroUses[0].definition == source->macroDefinitions.at(0));
  CHECK(read("#define N 4\ns = 'a &\n &N' // N\n") == Lines{"s = 'a N' // 4"});
  CHECK(read("  # define S a // \\\n b\nx = S\n") == Lines{"x = a //  b"});
  CHECK(read("n = __LINE__\nf = __FILE__\n") == Lines{"n = 1", "f = \"/project/src/main.f90\""});
}

TEST_CASE_METHOD(SourceFixture, "arguments keep their place and the rest maps to the use") {
  CHECK(read("#define AT(i, j) (j * n + i)\nx = AT(row, f(1, ',')) + y\n") == Lines{"x = (f(1, ',') * n + row) + y"});
  CHECK(bytesBehind(0, "row") == "row");
  CHECK(bytesBehind(0, "* n") == "AT(row, f(1, ','))");
  CHECK(source->statements[0].isVerbatim(rangeOf(0, "row")));
  CHECK_FALSE(source->statements[0].isVerbatim(rangeOf(0, "+ row")));
}

TEST_CASE_METHOD(SourceFixture, "arguments may span lines") {
  CHECK(read("#define F(a, b) b-a\nx = F(1, & ! one\n  2) + F &\n (3, 4)\nF(p, &\n q) = F\n") ==
        Lines{"x = 2-1 + 4-3", "q-p = F"});
}

TEST_CASE_METHOD(SourceFixture, "macros quote, paste and take any number of arguments") {
  CHECK(read("#define Q(x) #x\n#define QQ(x) Q(x)\n#define N 4\ns = Q(N) // QQ(N) // Q(\"a\")\n") ==
        Lines{R"(s = "N" // "4" // """a""")"});
  CHECK(read("#define A(x) x ## _d\n#define B(x) d_/**/x\n#define P pre\ncall A(P)(B(v), P/**/fix)\n") ==
        Lines{"call P_d(d_v, prefix)"});
  CHECK(read("#define C(f, ...) call f(0, ## __VA_ARGS__)\nC(g)\nC(g, 1, 2)\n") ==
        Lines{"call g(0)", "call g(0,1, 2)"});
  CHECK(read("#define C(...) f(0 __VA_OPT__(,) __VA_ARGS__)\nx = C() + C(1)\n") == Lines{"x = f(0  ) + f(0 , 1)"});
}

TEST_CASE_METHOD(SourceFixture, "replacements are read again, but a macro not within itself") {
  CHECK(read("#define n n+1\n#define ID(x) x\ny = ID(ID(n))\n") == Lines{"y = n+1"});
  CHECK(read("#define A B\n#define B A\n#define G F\n#define F(x) 2*x\ny = A + G(3)\n") == Lines{"y = A + 2*3"});
}

TEST_CASE_METHOD(SourceFixture, "a macro may stand for the structure of a line") {
  CHECK(read("#define OMP !$omp\n#define N 4\nOMP do &\nOMP collapse(N)\n") == Lines{"[omp] do  collapse(4)"});
  CHECK(read("#define OFF !!!\nOFF it's off &\na = 1 OFF + 2\n") == Lines{"a = 1"});
  CHECK(read("#define N 4\n!$cuf kernel do <<<*, N>>>\n") == Lines{"[cuf] kernel do <<<*, 4>>>"});
  CHECK(read("#define TWO a = 1; b = 2\nTWO\nif (c) TWO\n") == Lines{"a = 1", "b = 2", "if (c) a = 1", "b = 2"});
  CHECK(read("#define MORE , &\n#define NONE\ncall f(a MORE\nNONE\n b)\n") == Lines{"call f(a ,  b)"});
  CHECK(codes().empty());
}

TEST_CASE_METHOD(SourceFixture, "C comments go, and Fortran that looks like them stays") {
  CHECK(read("/* one\n#if\n two */ a = /* x */ 1\n#define N 2 /* y\n */\nb = N\n") == Lines{"a =   1", "b = 2"});
  CHECK(read("10 format(a/*(i4))\n20 format(/*)\n! dir/*\ns = '/*'\nt = '*/'\n") ==
        Lines{"10: format(a/*(i4))", "20: format(/*)", "s = '/*'", "t = '*/'"});
}

TEST_CASE_METHOD(SourceFixture, "conditions are evaluated") {
  settings.macros = {{"V", "3"}, {"TWICE(x)", "(2*x)"}, {"__PGI", std::nullopt}};
  const auto holds = [&](const std::string& condition) { return !read("#if " + condition + "\nx\n#endif\n").empty(); };
  for (const char* condition : {"V == 3 && defined V", "TWICE(V) - 1 == 5", "!defined(W) || 1/0",
                                "V .gt. 2 .AND. .not. V .eq. 4", "-1 < 0", "V > 5 ? 0 : 0x10 >> 4", "-8 >> 1 == -4",
                                "defined(_CUDA) // why", "__NVCOMPILER_MAJOR__ >= 20L", "1 + 2 * 3 % 4 == 3"}) {
    INFO(condition);
    CHECK(holds(condition));
    CHECK(codes().empty());
  }
  for (const char* condition : {"W", "defined(__PGI)", "defined _OPENACC", "VERSION_GE(3, 4)", ".false."}) {
    INFO(condition);
    CHECK_FALSE(holds(condition));
    CHECK(codes().empty());
  }
  CHECK_FALSE(holds("(V +"));
  CHECK(codes() == Lines{"preprocessor-error"});
}

TEST_CASE_METHOD(SourceFixture, "inactive branches are recorded with the macro that would enable them") {
  CHECK(read("a = 1\nreal &\n#if defined(GPU) && __linux__\n, device &\n#if X\n#endif\n#endif\n:: x\n"
             "#ifndef MPI\nb = 2\n#else\nc = 3\n#endif\n#if 0\n#elif 1\nd = 4\n#endif\n") ==
        Lines{"a = 1", "real :: x", "b = 2", "d = 4"});
  const auto& branches = source->inactiveBranches;
  REQUIRE(branches.size() == 3);
  CHECK(textAt(branches[0].lines) == ", device &\n#if X\n#endif\n");
  CHECK(branches[0].enablingMacro == "GPU");
  CHECK(branches[0].statement == 1);
  CHECK(textAt(branches[1].directive) == "#else");
  CHECK(branches[1].enablingMacro == "MPI");
  CHECK(branches[1].statement == 3);
  CHECK(branches[2].enablingMacro.empty());
  CHECK_FALSE(source->mentionsCudaMacro);
  cuda = false;
  CHECK(read("#ifdef _CUDA\na = 1\n#endif\n").empty());
  CHECK(source->mentionsCudaMacro);
}

TEST_CASE_METHOD(SourceFixture, "faults of directives are reported once") {
  for (const char* text : {"#if 1\n", "#endif\n", "#if 1\n#else\n#else\n#endif\n", "#define\n", "#define F(a\n",
                           "#ifdef\n#endif\n", "#include\n", "#define F(a) a\nx = F(1, 2)\n"}) {
    INFO(text);
    read(text);
    CHECK(codes() == Lines{"preprocessor-error"});
  }
  read("#error no FFT\n#pragma x\n#line 3\n# 1 \"a.f90\"\n#\n#if 0\n#error never\n#endif\n");
  CHECK(codes() == Lines{"preprocessor-message"});
  CHECK(read("#:for k in KINDS\nreal(${k}$) :: x\n#:endfor\n") == Lines{"real(${k}$) :: x <damaged>"});
  CHECK(codes() == Lines{"unknown-directive"});
}

TEST_CASE_METHOD(SourceFixture, "includes are found beside the includer, in the settings, and in include folders") {
  add("sub/a.h", "#pragma once\n#include \"b.h\"\n");
  add("sub/b.h", "b = 1\n");
  add("b.h", "wrong = 1\n");
  add("../include/c.h", "#define C 2\n");
  add("../lib/d.inc", "d = C\n");
  settings.includeDirs = {"/project/lib"};
  CHECK(read("#include \"sub/a.h\"\n#include \"sub/a.h\"\n#define H <c.h>\n#include H\nINCLUDE 'd.inc' ! x\ne = 3") ==
        Lines{"b = 1", "d = 2", "e = 3"});
  CHECK(source->files.size() == 5);
  CHECK(textAt(source->inclusions.at(1).name) == "b.h");
  CHECK(textAt(source->inclusions.at(1).outermost) == "sub/a.h");
  CHECK(bytesBehind(1, "2") == "C");
}

TEST_CASE_METHOD(SourceFixture, "a missing include gets one note, and a statement each time") {
  CHECK(read("include 'netcdf.inc'\na = 1\ninclude 'netcdf.inc'\n") ==
        Lines{"[missing] netcdf.inc", "a = 1", "[missing] netcdf.inc"});
  CHECK(codes() == Lines{"missing-include"});
  CHECK_FALSE(source->statements[1].mayUseUnknownMacros);
  CHECK(read("call f( &\n#include \"list.h\"\n)\nb = 2\n") ==
        Lines{"call f( ) <damaged>", "[missing] list.h", "b = 2"});
  CHECK(source->statements[2].mayUseUnknownMacros);
}

TEST_CASE_METHOD(SourceFixture, "a file may include itself only with other macros") {
  CHECK(read("#ifndef T\n#define T real\n#include \"main.f90\"\n#else\nT :: x\n#endif\n") == Lines{"real :: x"});
  CHECK(codes().empty());
  CHECK(read("a = 1\ninclude 'main.f90'\n") == Lines{"a = 1"});
  CHECK(codes() == Lines{"include-cycle"});
}

TEST_CASE_METHOD(SourceFixture, "an INCLUDE of a blank name is left to the parser") {
  CHECK(read("include ' '\n") == Lines{"include ' '"});
}

TEST_CASE_METHOD(SourceFixture, "#line and line markers move no place") {
  CHECK(read("#line 90 \"other.F90\"\na = 1\n# 7 \"third.F90\" 2\nb = 2\n") == Lines{"a = 1", "b = 2"});
  CHECK(codes().empty());
  CHECK(bytesBehind(1, "b = 2") == "b = 2");
}

TEST_CASE_METHOD(SourceFixture, "input past a limit is refused") {
  std::string doubling = "#define M0 x\n";
  std::string chain = doubling;
  std::string conditionals;
  for (int level = 1; level <= 300; ++level) {
    const std::string inner = " M" + std::to_string(level - 1);
    const std::string definition = "#define M" + std::to_string(level) + inner;
    doubling += definition + inner + "\n";
    chain += definition + "\n";
    conditionals += "#if 1\n";
  }
  const std::string longLine(5U << 20U, 'a');
  const std::string endless = "#undef A\n#define A\n#include \"main.f90\"\n#include \"main.f90\"\n";
  for (const std::string& text : {doubling + "a = M60\n", chain + "a = M300\n", conditionals, endless, longLine}) {
    CHECK(read("b = 1\n" + text).empty());
    CHECK(codes() == Lines{"source-limit"});
  }
}

} // namespace gpuls::fortran
