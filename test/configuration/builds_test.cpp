#include "test/configuration/samples.h"

namespace gpuls::test {
namespace {

using Catch::Contains;

struct SolverProject : CheckedProject {
  SolverProject() {
    write("solver.F90", solver);
    write("Makefile", solverMakefile);
  }
};

} // namespace

TEST_CASE("the GPU and the CPU configuration are both checked, and each finding names its own") {
  const SolverProject project;
  if (GENERATE(false, true)) {
    project.write("solver.F90", savedOnWindows(solver));
    project.write("Makefile", savedOnWindows(solverMakefile));
  }
  CHECK(project.summary() == Strings{gpuMistake, cpuMistake});
  const Json findings = project.findings();
  CHECK(findings.at(0)["configurations"] == Json{"CUDA=1"});
  CHECK(findings.at(1)["configurations"] == Json{"default"});
  CHECK_THAT(findings.at(0)["message"], Contains("(in configuration 'CUDA=1')"));
}

TEST_CASE("a finding that holds everywhere is given once, and names no configuration") {
  const SolverProject project;
  project.write("solver.F90", "subroutine s()\nimplicit none\nx = 1\n#ifdef USE_CUDA\ncontinue\n#endif\nend\n");
  REQUIRE(project.summary() == Strings{"solver.F90:3 undeclared-name"});
  CHECK(project.findings().at(0)["configurations"].empty());
}

TEST_CASE("a name that only the GPU build declares is missing from the default, also in another file") {
  const SolverProject project;
  project.write("solver.F90", "module solver\n#ifdef USE_CUDA\nreal, device :: x\n#endif\nend module\n");
  project.write("main.F90", "use solver, only: x\nend\n");
  project.write("Makefile", solverMakefile + "app: main.o\n");
  REQUIRE(project.summary() == Strings{"main.F90:1 name-not-exported"});
  CHECK(project.findings().at(0)["configurations"] == Json{"default"});
}

TEST_CASE("one configuration can be chosen") {
  const SolverProject project;
  CHECK(project.summary({"--config", "CUDA=1"}) == Strings{gpuMistake});
  project.write(".gpuls.json", R"({"config": "default"})");
  CHECK(project.summary() == Strings{cpuMistake});
  const Outcome unknown = project.check({"--config", "OPENCL=1"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, Contains("unknown configuration 'OPENCL=1'; the build has 'CUDA=1', 'default'"));
}

TEST_CASE("the user's macros choose among the configurations, and a compile command replaces them") {
  const SolverProject project;
  CHECK(project.summary({"-DUSE_CUDA"}) == Strings{gpuMistake});
  CHECK(project.summary({"-UUSE_CUDA"}) == Strings{"solver.F90:6 inactive-cuda-code", cpuMistake});
  project.write(
      "compile_commands.json",
      Json::array({{{"directory", project.root()}, {"file", "solver.F90"}, {"command", "gfortran -c solver.F90"}}})
          .dump());
  CHECK_FALSE(llvm::is_contained(project.summary(), gpuMistake));
  CHECK(llvm::is_contained(project.summary(), cpuMistake));
}

TEST_CASE("the value of a user's macro chooses among the configurations too") {
  const CheckedProject project;
  project.write("Makefile", "ifdef DOUBLE\nFFLAGS = -DP=8 -DCHECKED\nelse\nFFLAGS = -DP=4\nendif\n"
                            "app:\n\tnvfortran $(FFLAGS) m.F90\n");
  project.write("m.F90", "implicit none\n#if P == 8\nreal(8) :: x\n#endif\n#ifdef CHECKED\nx = 1\n#endif\nend\n");
  CHECK(project.summary({"-DP=4"}).empty());
  CHECK(project.summary({"-DP=8"}).empty());
}

TEST_CASE("the user's macros leave directives checked, until options say whether they are compiled") {
  const CheckedProject project;
  project.write("m.F90", "subroutine s(a)\nreal :: a(9)\n!$acc update slef(a)\nend\n");
  const Strings misspelt{"m.F90:3 invalid-clause"};
  CHECK(project.summary({"-DX"}) == misspelt);
  project.write(".gpuls.json", R"({"defines": ["X"]})");
  CHECK(project.summary() == misspelt);
  project.write(".gpuls.json", R"({"flags": ["-DX -noacc"]})");
  CHECK(project.summary().empty());
  project.write(".gpuls.json", R"({"defines": ["X"]})");
  project.write("Makefile", "app:\n\tnvfortran m.F90\n");
  CHECK(project.summary().empty());
}

TEST_CASE("macros that no build has together are never checked together") {
  const CheckedProject project;
  project.write("Makefile", "ifeq ($(KIND),a)\nFFLAGS = -DA\nelse ifeq ($(KIND),b)\nFFLAGS = -DB\nendif\n"
                            "app: m.F90\n\tgfortran $(FFLAGS) m.F90\n");
  project.write("m.F90", wrongIf("defined(A) && defined(B) || defined(C)"));
  CHECK(project.summary().empty());
  project.write("m.F90", wrongIf("defined(B)"));
  CHECK(project.summary() == Strings{"m.F90:6 undeclared-name"});
}

TEST_CASE("the GPU build is found by its goal, its Makefile, its template or its option") {
  const CheckedProject project;
  project.write("solver.F90", solver);
  const std::string gpu = "nvfortran -cuda -DUSE_CUDA -DDEVICE_ARRAYS";
  const std::string name = GENERATE("app_gpu", "Makefile_summit", "make.inc.cluster", "FAST=ON");
  if (name == "app_gpu") {
    project.write("Makefile", "app: solver.F90\n\tgfortran $<\napp_gpu: solver.F90\n\t" + gpu + " $<\n");
  } else if (name == "Makefile_summit") {
    project.write("Makefile", "app: solver.F90\n\tgfortran $<\n");
    project.write("Makefile_summit", "app: solver.F90\n\t" + gpu + " $<\n");
  } else if (name == "make.inc.cluster") {
    project.write("Makefile", "include make.inc\napp: solver.F90\n\t$(FC) $<\n");
    project.write("make.inc.laptop", "FC = gfortran\n");
    project.write("make.inc.cluster", "FC = " + gpu + "\n");
  } else {
    project.write("CMakeLists.txt", R"(project(p Fortran)
option(FAST "" OFF)
add_executable(app solver.F90)
if(FAST)
  target_compile_options(app PRIVATE -cuda)
  target_compile_definitions(app PRIVATE USE_CUDA DEVICE_ARRAYS)
endif())");
  }
  CHECK(project.summary() == Strings{gpuMistake, cpuMistake});
  CHECK(project.findings().at(0)["configurations"] == Json{name});
  CHECK(project.summary({"--config", name}) == Strings{gpuMistake});
}

TEST_CASE("a Makefile in a folder of its own is found") {
  const CheckedProject project;
  project.write("src/solver.F90", solver);
  project.write("compile/Makefile", "VPATH = ../src\n" + solverMakefile);
  CHECK(project.findings().at(0)["configurations"] == Json{"CUDA=1"});
}

TEST_CASE("a source that is compiled twice is checked with the modules of each way") {
  const CheckedProject project;
  project.write(
      "Makefile",
      "all: single double\nsingle:\n\tgfortran -DK=4 lib.F90 s.F90\ndouble:\n\tgfortran -DK=8 lib.F90 d.F90\n");
  project.write("lib.F90", "module lib\ncontains\nsubroutine f(x)\nreal(K) :: x\nend subroutine\nend module\n");
  project.write("s.F90", "use lib\ncall f(1.0)\nend\n");
  project.write("d.F90", "use lib\ncall f(1.0d0)\ncall f(1.0)\nend\n");
  CHECK(project.summary() == Strings{"d.F90:3 argument-type"});
}

TEST_CASE("of two modules of one name, a configuration takes the one that it compiles") {
  const CheckedProject project;
  project.write("Makefile", "app:\n\tgfortran real/io.f90 main.f90\n");
  project.write("real/io.f90", "module io\ninteger :: unit\nend module\n");
  project.write("io.f90", "module io\ninteger :: stub\nend module\n");
  project.write("main.f90", "use io, only: unit, stub\nend\n");
  REQUIRE(project.summary() == Strings{"main.f90:1 name-not-exported"});
  CHECK_THAT(project.findings().at(0)["message"], Contains("stub"));
}

TEST_CASE("the findings of a file that no build compiles fold into one note") {
  const SolverProject project;
  project.write("solver.F90", "end\n");
  project.write("attic/old.f90", "implicit none\na = 1\nb = 2\nend\n");
  const Strings all{"attic/old.f90:2 undeclared-name", "attic/old.f90:3 undeclared-name"};
  REQUIRE(project.summary() == Strings{"attic/old.f90:1 file-not-built"});
  CHECK_THAT(project.findings().at(0)["message"], Contains("'Makefile'") && Contains("2 findings"));
  CHECK(project.check().status == 0);
  CHECK(project.summary({".", "attic/old.f90"}) == all);
  CHECK(project.summary({"attic"}) == all);
  CHECK(project.summary({"--ignore=file-not-built"}) == all);
  const std::string more = GENERATE("app: $(shell ls attic/*.f90)\n", "ifdef OLD\napp: attic/old.o\nendif\n",
                                    "include missing.mk\n", "tools:\n\tgfortran attic/old.f90\n");
  project.write("Makefile", solverMakefile + more);
  CHECK(project.summary() == all);
}

TEST_CASE("a file that a built one includes is not folded, and the input of a generator is not checked") {
  const CheckedProject project;
  project.write("CMakeLists.txt",
                "project(p Fortran)\nconfigure_file(pattern.f90 made.f90)\nadd_executable(app main.f90)\n");
  project.write("pattern.f90", "integer :: n = @SIZE@\nend\n");
  project.write("main.f90", "implicit none\ninclude 'piece.f90'\nend\n");
  project.write("piece.f90", "x = 1\n");
  CHECK(project.summary() == Strings{"piece.f90:1 undeclared-name"});
}

TEST_CASE("a build with no Fortran in it folds nothing") {
  const CheckedProject project;
  project.write("Makefile", "app: main.c\n\tcc main.c\n");
  project.write("main.c", "");
  project.write("example.f90", "implicit none\na = 1\nend\n");
  CHECK(project.summary() == Strings{"example.f90:2 undeclared-name"});
}

TEST_CASE("two choices that bring the GPU only together are found") {
  const CheckedProject project;
  project.write("solver.F90", solver);
  project.write("Makefile", "ifeq ($(COMPILER),nvidia)\nFC = nvfortran\nendif\nifeq ($(GPU),1)\n"
                            "ifeq ($(COMPILER),nvidia)\nFFLAGS = -cuda -DUSE_CUDA -DDEVICE_ARRAYS\nendif\nendif\n"
                            "solver.o: solver.F90\n\t$(FC) $(FFLAGS) -c $<\n");
  REQUIRE(project.summary() == Strings{gpuMistake, cpuMistake});
  CHECK(project.findings().at(0)["configurations"] == Json{"COMPILER=nvidia GPU=1"});
}

TEST_CASE("a choice that leaves a name undeclared is a slip, and one that leaves many is made by nobody") {
  const CheckedProject project;
  project.write("Makefile",
                "ifneq ($(HEAT),0)\nFFLAGS = -DHEAT\nendif\nmain.o: main.F90\n\tnvfortran -cuda $(FFLAGS) -c $<\n");
  const std::string declarations = "implicit none\n#ifdef HEAT\nreal :: a, b, c\n#else\nreal :: cold\n#endif\n";
  project.write("main.F90", declarations + "a = 1\nend\n");
  CHECK(project.summary() == Strings{"main.F90:7 undeclared-name"});
  project.write("main.F90", declarations + "read *, a, b, c\nend\n");
  CHECK(project.summary().empty());
}

TEST_CASE("a switch that a header shows is turned on, and other macros that no build defines are not") {
  const CheckedProject project;
  project.write("Makefile", "m.o: m.F90\n\tnvfortran -cuda -c $<\n");
  project.write("m.F90", "#include \"options.h\"\n" + wrongIf("defined(PARTICLES)"));
  project.write("options.h", GENERATE("#define noPARTICLES\n", "!#define PARTICLES\r\n", "/* #define PARTICLES */"));
  REQUIRE(project.summary() == Strings{"m.F90:7 undeclared-name"});
  CHECK(project.findings().at(0)["configurations"] == Json{"PARTICLES"});
  CHECK(project.summary({"--config", "PARTICLES"}) == Strings{"m.F90:7 undeclared-name"});
  project.write("options.h", "#define FLUID\n");
  CHECK(project.summary().empty());
}

TEST_CASE("a source that two builds share has each one's options for that build's other sources") {
  const CheckedProject project;
  project.write(".gpuls.json", "{}");
  project.write("common/state.F90",
                "module state\n#ifdef ICE\nreal :: ice\n#else\nreal :: water\n#endif\nend module\n");
  for (const std::string name : {"ice", "water"}) {
    project.write(name + "/main.f90", "use state, only: " + name + "\nend\n");
    project.write(name + "/Makefile",
                  "app: ../common/state.F90 main.f90\n\tnvfortran -cuda -D" + llvm::StringRef(name).upper() + " $^\n");
  }
  CHECK(project.summary().empty());
  project.write("water/main.f90", "use state, only: ice\nend\n");
  CHECK(project.summary() == Strings{"water/main.f90:1 name-not-exported"});
}

TEST_CASE("of several definitions, the one that the build compiles is meant, also through a link") {
  const CheckedProject project;
  project.write(".gpuls.json", "{}");
  project.write("a_cpu/step.f90", "subroutine step()\nend\n");
  project.write("b_gpu/step.cuf", "attributes(global) subroutine step()\nend\n");
  project.write("c_gpu/main.cuf", "call step()\nend\n");
  project.write("c_gpu/Makefile", "app: main.cuf step.cuf\n\tnvfortran $^\n");
  std::filesystem::create_symlink("../b_gpu/step.cuf", project.root() + "/c_gpu/step.cuf");
  CHECK(project.summary() == Strings{"c_gpu/main.cuf:1 kernel-call-without-chevrons"});
}

TEST_CASE("a file that the configuration leaves out may use what its modules have under other macros") {
  const CheckedProject project;
  project.write("Makefile", "app:\n\tnvfortran -cuda state.F90\n");
  project.write("state.F90", "module state\n#ifdef SOLVER\ninteger :: grid\n#endif\nend module\n");
  project.write("solver.f90", "use state, only: grid\nuse state, only: absent\nend\n");
  CHECK(project.summary({"solver.f90"}) == Strings{"solver.f90:2 name-not-exported"});
}

TEST_CASE("a file that the configuration leaves out may have a memory mode that the build mentions") {
  const CheckedProject project;
  const std::string rules = "TEST = first\napp:\n\tnvfortran $(FFLAGS) $(TEST).cuf\n";
  project.write("first.cuf", "end\n");
  project.write("second.cuf",
                "module m\ncontains\nattributes(global) subroutine k(a)\nreal :: a(8)\nend subroutine\n"
                "subroutine s()\nreal, allocatable :: a(:)\ncall k<<<1, 8>>>(a)\nend subroutine\nend module\n");
  project.write("Makefile", "# -gpu=managed\n" + rules);
  CHECK(project.summary({"second.cuf"}) == Strings{"second.cuf:8 host-argument-to-device-dummy"});
  project.write("Makefile", rules + "ifneq ($(TEST),first)\nFFLAGS = -gpu=nordc,managed\nendif\n");
  CHECK(project.summary({"second.cuf"}).empty());
}

TEST_CASE("options that are alternatives are checked apart, and nested ones together") {
  const CheckedProject project;
  project.write("Makefile", "ifdef CUDA\nFFLAGS += -cuda -DCUDA\nendif\nifdef ACC\nFFLAGS += -acc -DACC\nendif\n"
                            "ifdef MPI\nFFLAGS += -DMPI\nendif\nifdef NCCL\nFFLAGS += -DNCCL\nendif\n"
                            "app:\n\tnvfortran $(FFLAGS) main.F90\n");
  const std::string head = "implicit none\n#ifdef CUDA\nreal, device :: a(8)\n#endif\n";
  project.write("main.F90", head + "#ifdef ACC\nreal :: a(8)\n#endif\nend\n");
  CHECK(project.summary().empty());
  project.write("main.F90",
                head + "#if defined(CUDA) && defined(MPI)\ncontinue\n#ifdef NCCL\nwrong = 1\n#endif\n#endif\nend\n");
  CHECK(project.summary() == Strings{"main.F90:8 undeclared-name"});
  project.write("main.F90", head + "#ifdef MPI\ninteger :: ranks\n#endif\n#ifdef NCCL\nranks = 1\n#endif\nend\n");
  CHECK(project.summary().empty());
  project.write("main.F90", head + "#ifdef MPI\nleft = middle + right\n#endif\nend\n");
  CHECK(project.summary().size() == 3);
}

TEST_CASE("a build that reaches CUDA with no option for it needs no inference") {
  const CheckedProject project;
  project.write("Makefile", "ifdef CUDA\nFFLAGS = -DWITH_CUDA\nendif\napp:\n\tgfortran $(FFLAGS) m.F90\n");
  project.write("m.F90", "implicit none\n#ifdef WITH_CUDA\ncall cudaStart(wrong)\n#endif\nend\n");
  REQUIRE(project.summary() == Strings{"m.F90:3 undeclared-name"});
  CHECK(project.findings().at(0)["configurations"] == Json{"CUDA=1"});
}

TEST_CASE("where the list of sources is not whole, those that are listed keep their own options") {
  const CheckedProject project;
  project.write("Makefile", "first:\n\tnvfortran -cuda a.F90 $(shell ls extra)\n"
                            "second:\n\tnvfortran -cuda -DSECOND b.F90 $(shell ls extra)\n");
  project.write("a.F90", "end\n");
  project.write("b.F90", wrongIf("!defined(SECOND)"));
  project.write("c.F90", "end\n");
  CHECK(project.summary().empty());
}

TEST_CASE("any variable of the build can be chosen") {
  const CheckedProject project;
  project.write("Makefile", "PREC ?= DOUBLE\napp:\n\tnvfortran -D$(PREC) m.F90\n");
  project.write("m.F90", wrongIf("defined(SINGLE)"));
  CHECK(project.summary({"--config", "PREC=SINGLE"}) == Strings{"m.F90:6 undeclared-name"});
}

TEST_CASE("macros are inferred where a CUDA build leaves all GPU code out") {
  const SolverProject project;
  project.write("Makefile", "app:\n\tnvfortran -cuda $(DEFS) solver.F90\n");
  CHECK(project.summary() == Strings{gpuMistake, cpuMistake});
}

TEST_CASE("a library stays whole though a test of it is compiled in two ways") {
  const CheckedProject project;
  project.write("Makefile", "all:\n\tnvfortran -cuda -c device.F90\n\tnvfortran -DHOST -c host.F90\n"
                            "\tnvfortran -cuda test.F90\n\tnvfortran -DHOST test.F90\n");
  project.write("device.F90", wrongIf("defined(_CUDA)", "device"));
  project.write("host.F90", wrongIf("defined(HOST)", "host"));
  project.write("test.F90", "program test\nend\n");
  CHECK(project.summary() == Strings{"device.F90:6 undeclared-name", "host.F90:6 undeclared-name"});
}

TEST_CASE("a broken build file costs one note") {
  const CheckedProject project;
  project.write("main.f90", "implicit none\na = 1\nend\n");
  const auto [name, text] = GENERATE(table<std::string, std::string>({{"Makefile", "include Makefile\n"},
                                                                      {"CMakeLists.txt", "project(p Fortran)\nif(\n"},
                                                                      {"fpm.toml", "name = \n"}}));
  project.write(name, text);
  const Strings found = project.summary();
  CHECK(llvm::count_if(found, [](const std::string& line) { return line.ends_with("unreadable-build-file"); }) == 1);
  CHECK(llvm::is_contained(found, "main.f90:2 undeclared-name"));
}

TEST_CASE("no command of a build file is run") {
  const CheckedProject project;
  project.write("solver.F90", solver);
  project.write("Makefile", "A := $(shell touch ran)\nB != touch ran\n$(file >ran,x)\n-include made.mk\n" +
                                solverMakefile + "\t+touch ran\nmade.mk:\n\ttouch ran\n");
  project.write("CMakeLists.txt", "project(p Fortran)\nexecute_process(COMMAND touch ${CMAKE_SOURCE_DIR}/ran)\n"
                                  "file(WRITE ${CMAKE_SOURCE_DIR}/ran x)\nadd_executable(app solver.F90)\n");
  CHECK(llvm::is_contained(project.summary(), gpuMistake));
  CHECK(project.gpuls({"--doctor"}).status == 0);
  CHECK(project.run({"ls"}).out == "CMakeLists.txt\nMakefile\nsolver.F90\n");
}

TEST_CASE("the doctor lists each configuration with the lines that its options came from") {
  const SolverProject project;
  const std::string report = project.gpuls({"--doctor"}).out;
  CHECK_THAT(report, Catch::Matches(R"([\s\S]*CUDA=1: 1 source[\s\S]*Makefile:4 +-cuda -DUSE_CUDA\n)"
                                    R"( +Makefile:5 +-DDEVICE_ARRAYS[\s\S]*default: 1 source[\s\S]*)"));
}

} // namespace gpuls::test
