//! flags: --no-compile
#include <hip/hip_runtime.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <vector>

#define CHECK(call) do { const hipError_t status = (call); if (status != hipSuccess) exit(status); } while (0)
inline void check(hipError_t status) { if (status != hipSuccess) throw status; }
void show(float);

__device__ float at(const float* x, int i) { return x[i]; }
__global__ void twice(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * at(in, i);
}
__global__ void fill(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
__global__ void count(int* total) { atomicAdd(total, 1); }
struct View { float* values; __device__ float& operator[](int i) const { return values[i]; } };
__global__ void scale(View view) { view[threadIdx.x] *= 2; }
template <class Body> __global__ void forEach(Body body) { body(threadIdx.x); }

template <class T> class Buffer {
public:
  explicit Buffer(size_t n) : size_(n) { check(hipMalloc(&data_, n * sizeof(T))); }
  ~Buffer() { (void)hipFree(data_); }
  T* data() const { return data_; }
  void upload(const std::vector<T>& from) { check(hipMemcpy(data_, from.data(), size_ * sizeof(T), hipMemcpyDefault)); }

private:
  T* data_ = nullptr;
  size_t size_;
};
struct Release { void operator()(void* p) const { (void)hipFree(p); } };
float* allocate(size_t n) { float* p; CHECK(hipMalloc(&p, n * sizeof(float))); return p; }

void upload_forgotten(float* out, int n) {
  float* in = allocate(n);
  twice<<<n, 1>>>(in, out, n); //! warning: uninitialized-read
  CHECK(hipFree(in));
}
void upload_forgotten_in_class(float* out, int n) {
  Buffer<float> in(n);
  hipLaunchKernelGGL(twice, n, 1, 0, 0, in.data(), out, n); //! warning: uninitialized-read
}
void sum_not_cleared() {
  Buffer<int> total(1);
  count<<<1, 64>>>(total.data()); //! warning: uninitialized-read
}
void read_through_member() {
  Buffer<float> x(64);
  scale<<<1, 64>>>(View{x.data()}); //! warning: uninitialized-read
}
void read_in_lambda(float* out) {
  float* in = allocate(64);
  forEach<<<1, 64>>>([=] __device__(int i) { out[i] = in[i]; }); //! warning: uninitialized-read
  CHECK(hipFree(in));
}
void launched_with_array(float* out, int n) {
  float* in = allocate(n);
  void* arguments[] = {&in, &out, &n};
  CHECK(hipLaunchKernel((void*)twice, n, 1, arguments, 0, 0)); //! warning: uninitialized-read
  CHECK(hipFree(in));
}
void host_never_filled(float* d, int n) {
  std::unique_ptr<float[]> h(new float[n]);
  CHECK(hipMemcpy(d, h.get(), n * sizeof(float), hipMemcpyHostToDevice)); //! warning: uninitialized-read
}
void size_not_set(float** d) {
  int n;
  CHECK(hipMalloc(d, n * sizeof(float))); //! warning: uninitialized-read
}

void download_forgotten(int n) {
  std::vector<float> result(n);
  float* d;
  CHECK(hipMalloc(&d, n * sizeof(float)));
  fill<<<n, 1>>>(d, n);
  CHECK(hipFree(d));
  show(std::accumulate(result.begin(), result.end(), 0.f)); //! warning: stale-copy
}
void download_forgotten_in_place() {
  std::array<float, 64> h;
  h.fill(1);
  float* d = allocate(64);
  CHECK(hipMemcpy(d, h.data(), sizeof h, hipMemcpyHostToDevice));
  scale<<<1, 64>>>({d});
  for (float value : h) show(value); //! warning: stale-copy
  CHECK(hipFree(d));
}
void changed_after_upload(float* out, int n) {
  std::vector<float> h(n);
  Buffer<float> d(n);
  d.upload(h);
  std::iota(h.begin(), h.end(), 1);
  twice<<<n, 1>>>(d.data(), out, n); //! warning: stale-copy
}

void never_allocated(const float* h) {
  float* d = nullptr;
  CHECK(hipMemcpy(d, h, 64, hipMemcpyHostToDevice)); //! warning: unallocated-use
}
void used_after_free(int n) {
  float* d = allocate(n);
  float* second = d + 1;
  CHECK(hipFree(d));
  fill<<<1, 1>>>(second, 1); //! warning: unallocated-use
}
void freed_by_hand_and_by_owner(int n) {
  std::unique_ptr<float, Release> owner(allocate(n));
  CHECK(hipFree(owner.get()));
} //! warning: unallocated-use
void owner_copied(int n) {
  Buffer<float> first(n);
  { const Buffer<float> second = first; }
  fill<<<1, 1>>>(first.data(), 1); //! warning: unallocated-use
} //! warning: unallocated-use

void leak_in_loop(int n) {
  float* d;
  for (int step = 0; step < n; ++step) {
    CHECK(hipMalloc(&d, 256)); //! warning: device-memory-leak
    fill<<<1, 64>>>(d, 64);
  }
  CHECK(hipFree(d));
}
void leak_of_helpers_memory(int n) {
  float* d = allocate(n); //! warning: device-memory-leak
  fill<<<n, 1>>>(d, n);
}
bool leak_on_early_return(int n) {
  float* d;
  CHECK(hipMalloc(&d, 256)); //! warning: device-memory-leak
  if (n > 64) return false;
  CHECK(hipFree(d));
  return true;
}

float read_before_stream_ends(const float* d, hipStream_t stream) {
  float* h;
  CHECK(hipHostMalloc(&h, 256));
  CHECK(hipMemcpyAsync(h, d, 256, hipMemcpyDeviceToHost, stream));
  return h[3]; //! warning: missing-synchronization
}
void waits_for_other_stream(const float* d) {
  std::vector<float> h(64);
  CHECK(hipHostRegister(h.data(), 256, 0));
  hipStream_t streams[2];
  for (hipStream_t& stream : streams) CHECK(hipStreamCreate(&stream));
  CHECK(hipMemcpyAsync(h.data(), d, 256, hipMemcpyDeviceToHost, streams[0]));
  CHECK(hipStreamSynchronize(streams[1]));
  show(h[0]); //! warning: missing-synchronization
}
void managed_read_early(int n) {
  float* x;
  CHECK(hipMallocManaged(&x, n * sizeof(float)));
  fill<<<n, 1>>>(x, n);
  for (int i = 0; i < n; ++i) show(x[i]); //! warning: missing-synchronization
  CHECK(hipFree(x));
}
void copy_beside_non_blocking_stream(float* h, int n) {
  Buffer<float> d(n);
  hipStream_t stream;
  CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  fill<<<n, 1, 0, stream>>>(d.data(), n);
  CHECK(hipMemcpy(h, d.data(), n * sizeof(float), hipMemcpyDeviceToHost)); //! warning: missing-synchronization
}
void timed_too_early(hipEvent_t start, float* ms) {
  hipEvent_t stop;
  CHECK(hipEventCreate(&stop));
  CHECK(hipEventRecord(stop));
  CHECK(hipEventElapsedTime(ms, start, stop)); //! warning: missing-synchronization
}

__constant__ float table[16];
void too_much_for_symbol(const float* h) {
  CHECK(hipMemcpyToSymbol(HIP_SYMBOL(table), h, 16 * sizeof(float), 4)); //! warning: out-of-bounds
}
void too_much_for_vector(int n) {
  Buffer<float> d(n + 2);
  d.upload(std::vector<float>(n, 1)); //! warning: out-of-bounds
}
void too_many_rows(float* d, size_t pitch) {
  float h[4][8] = {{1}};
  CHECK(hipMemcpy2D(d, pitch, h, sizeof h[0], sizeof h[0], 5, hipMemcpyHostToDevice)); //! warning: out-of-bounds
}
void allocated_in_elements(float** out, int n) {
  CHECK(hipMalloc(out, n)); //! warning: out-of-bounds
  fill<<<n, 1>>>(*out, n);
}
void written_sizes(float* d, const float* h, double* wide, const std::vector<float>& v, int n) {
  CHECK(hipMemcpy(d, h, sizeof(h), hipMemcpyHostToDevice)); //! warning: out-of-bounds
  CHECK(hipMemcpy(d, v.data(), v.size(), hipMemcpyHostToDevice)); //! warning: out-of-bounds
  CHECK(hipMemcpy(d, v.data(), sizeof v, hipMemcpyHostToDevice)); //! warning: out-of-bounds
  CHECK(hipMemset(wide, 0, n * sizeof(float))); //! warning: out-of-bounds
  CHECK(hipMemcpy2D(d, 512, h, n * sizeof(float), n, 4, hipMemcpyHostToDevice)); //! warning: out-of-bounds
  constexpr int length = 1024;
  CHECK(hipMalloc(&d, length * sizeof(float)));
  CHECK(hipMemset(d, 0, length)); //! warning: out-of-bounds
}
void filled_by_for_each(int n) {
  std::vector<float> h(n);
  std::for_each(h.begin(), h.end(), [](float& x) { x = 1; });
  Buffer<float> d(n);
  d.upload(h);
  scale<<<1, n>>>(View{d.data()});
  show(h[0]); //! warning: stale-copy
}
__global__ void move(float* out, float value) { asm volatile("v_mov_b32 %0, %1" : "=v"(out[threadIdx.x]) : "v"(value)); }
void written_in_assembly(int n) {
  std::vector<float> h(n);
  Buffer<float> d(n);
  move<<<1, n>>>(d.data(), 1);
  show(h[0]); //! warning: stale-copy
}
void launched_on_some_iterations(int n) {
  Buffer<float> d(n);
  for (int i = 0; i < n; ++i)
    if (i % 2)
      scale<<<1, n>>>(View{d.data()}); //! warning: uninitialized-read
}
void uploaded_instead(int n) {
  std::vector<float> h(n);
  Buffer<float> d(n);
  fill<<<n, 1>>>(d.data(), n);
  CHECK(hipMemcpy(d.data(), h.data(), n * sizeof(float), hipMemcpyHostToDevice)); //! warning: stale-copy
  show(h[0]);
}
