#include "test/hip/hip_fixture.h"

#include <llvm/Support/Path.h>

namespace gpuls::test {
namespace {

using Reach = HipService::Reach;

/// At the start of the first `context` in the file.
backend::HipSymbol symbolAt(HipProject& project, FileId file, llvm::StringRef context, Reach reach = Reach::Name) {
  const auto offset = static_cast<uint32_t>((*project.files.read(file))->text().find(context));
  return llvm::cantFail(project.service.symbolAt({file, {offset, offset}}, project.settings, reach, {}));
}

Strings linesOf(HipProject& project, llvm::ArrayRef<Location> places) {
  Strings lines;
  for (const Location place : places) {
    const SourceFilePtr file = *project.files.read(place.file);
    lines.push_back(llvm::sys::path::filename(file->path()).str() + ":" +
                    std::to_string(file->lineOf(place.span.begin) + 1));
  }
  std::ranges::sort(lines);
  return lines;
}

const char* const overloads = R"(#include <hip/hip_runtime.h>
#define SIDE 32
__host__ int pick() { return 1; }
__device__ int pick() { return 2; }
__host__ __device__ int either() { return pick(); }
__constant__ float weights[4];
constexpr int threads = SIDE * 2;
/// Clears one row.
template <class T> __global__ void clear(T* row) {
  __shared__ float tile[33][SIDE];
  int own = pick() + weights[0];
  row[threadIdx.x] = tile[own][0];
}
int run(float* row) {
  hipLaunchKernelGGL(clear<float>, 1, threads, 0, 0, row);
  clear<<<1, threads>>>(row);
  return pick();
})";

} // namespace

TEST_CASE("a hover on a device pointer tells what happens to its memory") {
  HipProject& project = sharedProject();
  const FileId file = project.open("source.hip", R"(#include <hip/hip_runtime.h>
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
void work(float* data) { twice<<<1, 64>>>(data); }
void run(float* onHost) {
  float* onDevice;
  (void)hipMalloc(&onDevice, 256);
  (void)hipMemcpy(onDevice, onHost, 256, hipMemcpyHostToDevice);
  work(onDevice);
  (void)hipMemcpy(onHost, onDevice, 256, hipMemcpyDeviceToHost);
  (void)hipFree(onDevice);
})");
  CHECK(symbolAt(project, file, "onDevice;").paragraphs.back() ==
        "In this file: allocated on line 6; uploaded on line 7; written on line 8; downloaded on line 9; freed on "
        "line 10.");
  CHECK(symbolAt(project, file, "onHost)").paragraphs == Strings{"Lives in host memory."});
}

TEST_CASE("a hover says where data lives and where code runs") {
  HipProject& project = sharedProject();
  const FileId file = project.open("source.hip", overloads);
  const auto hover = [&](llvm::StringRef context) {
    const backend::HipSymbol symbol = symbolAt(project, file, context);
    Strings parts = symbol.paragraphs;
    parts.insert(parts.begin(), symbol.declaration);
    return parts;
  };
  CHECK(hover("tile[own]") ==
        Strings{"__shared__ float tile[33][32]", "Lives in shared memory, one for each block. It takes 4224 bytes."});
  CHECK(hover("own]") == Strings{"int own", "Each thread has its own, in registers or local memory."});
  CHECK(hover("weights[0]").at(0) == "__constant__ float weights[4]");
  CHECK(hover("threads>>>") == Strings{"constexpr int threads = 64"});
  CHECK(hover("pick() +") == Strings{"__device__ int pick()", "Runs on the device only."});
  CHECK(hover("either") == Strings{"__host__ __device__ int either()", "Runs on the host and on the device."});
  CHECK(hover("clear<<<") == Strings{"template <class T>\n__global__ void clear(T *row)",
                                     "A kernel: the host launches it, and it runs on the device.", "Clears one row."});
  CHECK(hover("SIDE]") == Strings{"#define SIDE 32"});
  CHECK(symbolAt(project, file, "return 1").name.empty());
}

TEST_CASE("an include leads to its header, and a call in a template shows its candidates") {
  HipProject project;
  project.write("half.h", "int half(int);\nfloat half(float);\n");
  const FileId file = project.open("a.hip", "#include \"half.h\"\ntemplate <class T> T f(T x) { return half(x); }\n");
  CHECK(linesOf(project, symbolAt(project, file, "alf.h").definitions) == Strings{"half.h:1"});
  CHECK_THAT(symbolAt(project, file, "half(x)").declaration,
             Catch::Contains("int half(int)") && Catch::Contains("float half(float)"));
}

TEST_CASE("the caller's side picks among host and device overloads") {
  HipProject& project = sharedProject();
  const FileId file = project.open("source.hip", overloads);
  CHECK(linesOf(project, symbolAt(project, file, "pick() +").definitions) == Strings{"source.hip:4"});
  CHECK(linesOf(project, symbolAt(project, file, "pick();\n}").definitions) == Strings{"source.hip:3"});
  CHECK(linesOf(project, symbolAt(project, file, "pick(); }").definitions) == Strings{"source.hip:3", "source.hip:4"});
  CHECK(linesOf(project, symbolAt(project, file, "pick() { return 2", Reach::File).uses) ==
        Strings{"source.hip:11", "source.hip:5"});
  CHECK(linesOf(project, symbolAt(project, file, "clear(T", Reach::File).uses) ==
        Strings{"source.hip:15", "source.hip:16"});
  CHECK(linesOf(project, symbolAt(project, file, "threads =", Reach::File).uses) ==
        Strings{"source.hip:15", "source.hip:16"});
}

} // namespace gpuls::test
