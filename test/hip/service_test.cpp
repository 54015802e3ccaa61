#include "analysis/backend/kernel_compiler.h"
#include "test/hip/hip_fixture.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace gpuls::test {

TEST_CASE("a finding names its targets only if it does not hold for all") {
  HipProject project;
  project.settings.targets = {"gfx90a", "gfx1100"};
  const GpuFindings findings = project.checkSource(R"(__global__ void k(unsigned* p) {
  *p = __ballot(1);
  *p = everywhere;
#ifdef __gfx1100__
  *p = only_there;
#endif
})");
  REQUIRE(project.summary(findings) == Strings{"2 warning lane-mask-truncated", "3 error clang", "5 error clang"});
  CHECK(findings.diagnostics[0].targets == Strings{"gfx90a"});
  CHECK(findings.diagnostics[1].targets.empty());
  CHECK(findings.diagnostics[2].targets == Strings{"gfx1100"});
  CHECK_THAT(findings.diagnostics[2].message, Catch::EndsWith("(on gfx1100)"));
}

TEST_CASE("beside clangd, the errors that only the device pass has keep a code of their own") {
  const char* source = "int host;\n__global__ void k(int* p) { *p = host; }\nint n = both;";
  HipProject& project = sharedProject();
  CHECK(project.summary(project.checkSource(source)) == Strings{"2 error clang", "3 error clang"});
  project.settings.ignoredRules = {"clang"};
  CHECK(project.summary(project.checkSource(source)) == Strings{"2 error device-pass-error", "3 error clang"});
}

TEST_CASE("a header is followed on disk and in the editor, and read as part of its includer") {
  HipProject project;
  const std::string guarded = "template <class T> __global__ void k(T* p) {\n  if (threadIdx.x < limit)\n"
                              "    __syncthreads();\n}\n";
  const FileId header = project.write("kernels.h", guarded);
  const std::string text = "#include <hip/hip_runtime.h>\n#define limit 4\n#include \"kernels.h\"\n"
                           "void f(int* p) { k<<<1, 2048>>>(p); }";
  project.write("main.hip", text);
  const FileId main = project.open("main.hip", text);
  const Strings all{"kernels.h:3 warning divergent-barrier", "main.hip:4 error block-size-limit"};
  CHECK(project.summary(project.check(main)) == all);
  CHECK(project.summary(project.check(main)) == all);

  project.open("kernels.h", "\n" + guarded);
  const GpuFindings ofHeader = project.check(header, true);
  CHECK(project.summary(ofHeader) == Strings{"kernels.h:4 warning divergent-barrier"});
  REQUIRE(ofHeader.kernels.size() == 1);
  CHECK(ofHeader.kernels[0].status == gpu::KernelStatus::Compiled);
}

TEST_CASE("a missing header gives one message") {
  HipProject project;
  const auto summaryWith = [&](const std::string& header) {
    return project.summary(project.check(project.open("a.hip", "#include " + header + "\nunknown_type u = f(g);\n")));
  };
  CHECK(summaryWith("\"absent.h\"") == Strings{"a.hip:1 note library-header-unavailable"});
  CHECK(summaryWith("<hipblas/absent.h>") == Strings{"a.hip:1 note library-header-unavailable"});
  CHECK(summaryWith("<cuda_runtime.h>") == Strings{"a.hip:1 error cuda-api-name"});
}

TEST_CASE("without a compile command, a project's headers are found where they are") {
  HipProject project;
  for (const char* path : {".git", "app", "common/include/model"})
    REQUIRE(!llvm::sys::fs::create_directories(project.folder.path(path)));
  project.write("common/include/model/rates.h", "#include \"units.h\"\nint rate = second;");
  project.write("common/units.h", "constexpr int second = 1;");
  const FileId file = project.write("app/main.hip", "#include <model/rates.h>\nstatic_assert(second == 2);");
  CHECK(project.summary(project.check(file)) == Strings{"main.hip:2 error clang"});
  project.settings.hasCompileCommand = true;
  CHECK(project.summary(project.check(file)) == Strings{"main.hip:1 note library-header-unavailable"});
}

TEST_CASE("without a compile command, angle brackets find a header beside the file") {
  HipProject project;
  project.write("rates.h", "constexpr int second = 1;");
  CHECK(project.check(project.write("main.hip", "#include <rates.h>\nint n = second;")).diagnostics.empty());
}

TEST_CASE("headers are found through a link, and not among CMake's copies") {
  HipProject project;
  const backend::ScratchFolder library;
  library.write("rates.h", "constexpr int second = 1;");
  REQUIRE(!llvm::sys::fs::create_link(library.path(""), project.folder.path("external")));
  REQUIRE(!llvm::sys::fs::create_directories(project.folder.path("CMakeFiles")));
  project.write("CMakeFiles/rates.h", "");
  CHECK(project.check(project.write("main.hip", "#include <rates.h>\nint n = second;")).diagnostics.empty());
}

TEST_CASE("only the files used last keep their trees") {
  HipProject project;
  // The service is not told of a change to this header, so only a new tree shows it.
  project.write("late.h", "int late;");
  const FileId first = project.open("a.hip", "int early;\n#include \"late.h\"\nint n = late;");
  const auto hover = [&](FileId file, uint32_t offset) {
    return llvm::cantFail(project.service.symbolAt({file, {offset, offset}}, {}, HipService::Reach::Name, {}))
        .declaration;
  };
  const std::array others{project.open("b.hip", "int b;"), project.open("c.hip", "int c;")};
  CHECK(hover(first, 38) == "int late");
  project.write("late.h", "long late;");
  hover(others[0], 4);
  CHECK(hover(first, 38) == "int late");
  for (const FileId other : others)
    hover(other, 4);
  CHECK(hover(first, 38) == "long late");
}

TEST_CASE("code written for C++17 passes where no standard is named") {
  CHECK(sharedProject()
            .checkSource("const char* name = u8\"a\";\n__device__ void count(volatile int* n) { ++*n; }")
            .diagnostics.empty());
}

TEST_CASE("a file is read as C++17, or as plain C++, if that takes errors away") {
  HipProject project;
  const auto summaryOf = [&](const char* name, const std::string& text) {
    return project.summary(project.check(project.write(name, text)));
  };
  const std::string aggregate = "struct P { P() = default; int n; };\nP p{1};\n";
  CHECK(summaryOf("a.hip", aggregate + "int n = m;") == Strings{"a.hip:3 error clang"});
  CHECK(summaryOf("b.hip", aggregate + "consteval int f() { return 1; }") == Strings{"b.hip:2 error clang"});
  project.settings.hasCompileCommand = true;
  const std::string ownMin =
      "#include <hip/hip_runtime.h>\nstatic int min(int a, int) { return a; }\nint n = min(1, 2);";
  CHECK(summaryOf("host.cpp", ownMin).empty());
  project.settings.hip = true;
  CHECK(!summaryOf("device.cpp", ownMin).empty());
}

TEST_CASE("code for a later HIP gets no error") {
  HipProject& project = sharedProject();
  for (const Diagnostic& finding : project
                                       .checkSource(R"(#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
__global__ void k(long long* most, __half* h) {
  const dim3 place = threadIdx;
  for (auto i = threadIdx.x; i < std::min(place.y, gridDim.y); i += blockDim.x * gridDim.x)
    printf("%u %u", threadIdx.y, max(blockIdx.x, 1u));
  atomicMax(most, wall_clock64());
  atomicMin(most, 1);
  *h = __shfl_down(*h, 1);
  *most = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).meta_group_rank();
}
void clear(float4* p) { memset(p, 0, sizeof *p); }
bool isManaged(const hipPointerAttribute_t& pointer) { return pointer.type == 3; })")
                                       .diagnostics) {
    INFO(finding.message);
    CHECK(finding.code == "later-hip-name");
  }
  CHECK(project.summary(project.checkSource("struct S {};\nint f(S s) { return s.type; }")) ==
        Strings{"2 error clang"});
}

TEST_CASE("only a device definition in another file excuses an undefined symbol") {
  HipProject project;
  project.write("other.hip",
                "#define LIMIT 1\nfloat host(float) { return 0; }\nstatic __device__ float own(float) { return 0; }\n"
                "__global__ void kernel(float) {}\nON_GPU float shared(float) { return 0; }\n");
  const FileId file = project.write("a.hip", R"(#include <hip/hip_runtime.h>
__device__ float host(float), own(float), kernel(float), shared(float);
__global__ void k(float* p) {
  p[0] = host(1);
  p[1] = own(1);
  p[2] = kernel(1);
  p[3] = shared(1);
})");
  CHECK(project.summary(project.check(file, true)) ==
        Strings{"a.hip:4 error undefined-device-symbol", "a.hip:5 error undefined-device-symbol",
                "a.hip:6 error undefined-device-symbol", "a.hip:7 note undefined-device-symbol"});
}

TEST_CASE("a user's own warp functions are preferred to those of later HIP") {
  HipProject& project = sharedProject();
  CHECK(project
            .summary(project.checkSource(R"(
template <class T> __device__ T __shfl_sync(unsigned, T v, int lane) { return __shfl(v, lane); }
static __device__ void __syncwarp() {}
__global__ void k(int* p) { *p = __shfl_sync(0xffffffff, *p, 0); __syncwarp(); })"))
            .empty());
}

TEST_CASE("an error in a library's template is shown where the user's code instantiates it") {
  HipProject& project = sharedProject();
  CHECK(project.summary(project.checkSource("struct S {};\nS f(S a) { return std::max(a, a); }")) ==
        Strings{"2 error clang"});
}

TEST_CASE("memory that both sides can reach trips no rule") {
  const char* source = "__global__ void k(int* p) { *p = 1; }\nvoid f(int n) { k<<<1, 1>>>(&n); }\n"
                       "void g() { int* d; (void)hipMalloc(&d, 4); *d = 1; (void)hipFree(d); }";
  HipProject& project = sharedProject();
  CHECK(project.checkSource(source).diagnostics.size() == 2);
  project.settings.memory = MemoryMode::Unified;
  CHECK(project.checkSource(source).diagnostics.empty());
  project.settings = {.clangOptions = {"--offload-arch=gfx90a:xnack+"}};
  CHECK(project.summary(project.checkSource(source)) == Strings{"3 warning device-pointer-on-host"});
}

TEST_CASE("every prefix of a file gets an answer") {
  const auto file = llvm::MemoryBuffer::getFile(GPULS_SOURCE_DIR "/test/cases/hip/launches-in-templates.hip");
  REQUIRE(file);
  const llvm::StringRef text = (*file)->getBuffer().split("hip_runtime.h>\n").second;
  HipProject& project = sharedProject();
  for (size_t size = 100; size < text.size(); size += 97) {
    INFO(text.take_front(size).str());
    for (const Diagnostic& finding : project.checkSource(text.take_front(size), true).diagnostics)
      CHECK(finding.code != "hip-file-unread");
  }
}

TEST_CASE("a file that ends the worker each time is set aside, and others are still answered") {
  HipProject project;
  // Clang's parser has no limit on a run of unary operators, and overflows its stack.
  const FileId fatal = project.open("fatal.hip", "int n = " + std::string(4'000'000, '!') + "1;");
  const auto message = [&] {
    const GpuFindings findings = project.check(fatal);
    REQUIRE(project.summary(findings) == Strings{"fatal.hip:1 warning hip-file-unread"});
    return findings.diagnostics[0].message;
  };
  CHECK_THAT(message(), Catch::Contains("could not be checked: "));
  CHECK(project.summary(project.check(project.write("b.hip", "int n = m;"))) == Strings{"b.hip:1 error clang"});
  message();
  CHECK_THAT(message(), Catch::Contains("set aside") && Catch::Contains("3 times"));
  CHECK_THAT(message(), Catch::Contains("3 times"));

  project.service.forget(fatal);
  CHECK(project.check(project.open("fatal.hip", "int n;")).diagnostics.empty());
}

TEST_CASE("templates that multiply without end are refused") {
  HipProject project;
  const std::string pair = "template <class T> struct A {};\ntemplate <class T> struct B {};\n";
  const std::string runaway =
      GENERATE("template <int N, class T> struct X { X<N - 1, A<T>> a; X<N - 1, B<T>> b; };\n"
               "template <class T> struct X<0, T> {};\nX<40, int> x;",
               "template <int N, class T> void X() { if constexpr (N > 0) X<N - 1, A<T>>(), X<N - 1, B<T>>(); }\n"
               "void f() { X<40, int>(); }");
  const GpuFindings findings = project.check(project.write("a.hip", pair + runaway));
  REQUIRE(project.summary(findings) == Strings{"a.hip:1 warning hip-file-unread"});
  CHECK_THAT(findings.diagnostics[0].message, Catch::Contains("the template 'X' has more than 50000 specialisations"));
}

TEST_CASE("without HIP's headers, one sentence says how to get them") {
  HipProject project;
  backend::KernelCompiler compiler({.tools = {}});
  HipService service(project.files, &compiler);
  const FileId file = project.open("a.hip", "#include <hip/hip_runtime.h>\n__global__ void k() { dim3 d; }");
  const GpuFindings findings = service.check(file, {}, true, {});
  CHECK(findings.diagnostics.empty());
  CHECK(service.isUnread(file));
  REQUIRE(findings.missingTools.size() == 1);
  CHECK_THAT(findings.missingTools[0], Catch::Contains("ROCM_PATH") && Catch::Contains("libamdhip64-dev"));
  CHECK(llvm::cantFail(service.symbolAt({file, {45, 45}}, {}, HipService::Reach::File, {})).name.empty());
}

TEST_CASE("the first ROCm that has headers or libraries gives them") {
  const backend::ScratchFolder folder;
  for (const char* path : {"own/include/hip", "system/include/hip", "system/lib/any-linux-gnu/amdgcn/bitcode"})
    REQUIRE(!llvm::sys::fs::create_directories(folder.path(path)));
  folder.write("own/include/hip/hip_runtime.h", "");
  folder.write("own/include/hip/hip_version.h", "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 2\n");
  folder.write("system/include/hip/hip_runtime.h", "");
  const std::string libraries = folder.path("system/lib/any-linux-gnu/amdgcn/bitcode");
  for (const std::string name : {"ocml", "oclc_isa_version_940"})
    folder.write("system/lib/any-linux-gnu/amdgcn/bitcode/" + name + ".bc", "");

  const backend::RocmInstall rocm = backend::findRocm({folder.path("none"), folder.path("own"), folder.path("system")});
  CHECK(rocm.root == folder.path("own"));
  CHECK(rocm.version == llvm::VersionTuple(6, 2));
  CHECK(rocm.deviceLibraries(*gpu::findTarget("gfx942")) ==
        Strings{libraries + "/ocml.bc", libraries + "/oclc_isa_version_940.bc"});
  CHECK(backend::findRocm({folder.path("none")}).root.empty());
}

} // namespace gpuls::test
