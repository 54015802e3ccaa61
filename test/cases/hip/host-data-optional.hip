//! flags: --no-compile
// Data that a launch does not use, or uses under two names, and memory that a size of zero leaves out.
#include <hip/hip_runtime.h>

#include <memory>

#define CHECK(call) do { if ((call) != hipSuccess) abort(); } while (0)
#define UNWRITTEN(name) float* name; CHECK(hipMalloc(&name, 1024))

__device__ float total(const float* x, int n) { float s = 0; while (n--) s += x[n]; return s; }
__global__ void range(const float* x, int from, int to, float* out) { for (int k = from; k < to; ++k) *out += x[k]; }
__global__ void callee(const float* x, int n, float* out) { *out = total(x, n - 1); }
__global__ void rows(const float* x, int n, float* out) {
  if (threadIdx.x >= n || threadIdx.y >= 4) return;
  *out = x[threadIdx.x];
}
struct View { float* values; int n; };
__global__ void member(View view, float* out) { for (int k = 0; k < view.n; ++k) *out += view.values[k]; }
template <class Body> __global__ void once(Body body) { body(); }
__global__ void declared(const float* x, int n, float* out);

void counts_of_zero(float* out) {
  UNWRITTEN(x);
  const int none = 0;
  int count = none;
  range<<<1, 1>>>(x, 0, 0, out);
  range<<<1, 1>>>(x, 5, 5, out);
  callee<<<1, 1>>>(x, 1, out);
  rows<<<1, 64>>>(x, 0, out);
  member<<<1, 1>>>(View{x, 0}, out);
  once<<<1, 1>>>([=] __device__() { for (int k = 0; k < count; ++k) *out += x[k]; });
  declared<<<1, 1>>>(x, 0, out);
  CHECK(hipFree(x));
}
void other_counts(float* out) {
  UNWRITTEN(x); UNWRITTEN(y); UNWRITTEN(z);
  range<<<1, 1>>>(x, 0, 1, out); //! warning: uninitialized-read
  callee<<<1, 1>>>(y, 2, out); //! warning: uninitialized-read
  member<<<1, 1>>>(View{z, 8}, out); //! warning: uninitialized-read
  CHECK(hipFree(x)); CHECK(hipFree(y)); CHECK(hipFree(z));
}

__global__ void chosen(const float* x, bool use, float* out) { const float zero = 0; *out = use ? x[0] : zero; }
__global__ void replaced(const float* x, bool use, float* out) { const float* p = x; if (!use) p = out; out[1] = *p; }
void turned_off(float* out) {
  UNWRITTEN(x);
  chosen<<<1, 1>>>(x, false, out);
  replaced<<<1, 1>>>(x, false, out);
  CHECK(hipFree(x));
}

__global__ void staged(float* room, const float* in, float* out) { *room = 1; *out = *in; }
__global__ void twice(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}
void passed_twice(float* out) {
  UNWRITTEN(x); UNWRITTEN(y);
  staged<<<1, 1>>>(x, x, out);
  twice<<<1, 64>>>(y, y); //! warning: uninitialized-read
  CHECK(hipFree(x)); CHECK(hipFree(y));
}

void allocate_unless_empty(float** p, int n) { if (!n) return; CHECK(hipMalloc(p, n * sizeof(float))); }
void empty_or_not(const float* h, int n, int m) {
  float *x = nullptr, *y = nullptr;
  if (n > 0) CHECK(hipMalloc(&x, n * sizeof(float)));
  allocate_unless_empty(&y, m);
  CHECK(hipMemcpy(x, h, n * sizeof(float), hipMemcpyHostToDevice));
  CHECK(hipMemcpy(y, h, m * sizeof(float), hipMemcpyHostToDevice));
  CHECK(hipFree(x)); CHECK(hipFree(y));
}
void tested_in_one_condition(const float* h, int n, int mode) {
  float *x = nullptr, *y = nullptr;
  if (n > 0 && hipMalloc(&x, n * sizeof(float)) != hipSuccess) abort();
  CHECK(hipMemcpy(x, h, n * sizeof(float), hipMemcpyHostToDevice));
  if (mode > 0 && hipMalloc(&y, n * sizeof(float)) != hipSuccess) abort();
  CHECK(hipMemcpy(y, h, n * sizeof(float), hipMemcpyHostToDevice)); //! warning: unallocated-use
  CHECK(hipFree(x)); CHECK(hipFree(y));
}
void under_another_test(const float* h, int n, int mode) {
  float* x = nullptr;
  if (mode > 0) CHECK(hipMalloc(&x, n * sizeof(float)));
  CHECK(hipMemcpy(x, h, n * sizeof(float), hipMemcpyHostToDevice)); //! warning: unallocated-use
  CHECK(hipFree(x));
}

void freed_by_a_guard() {
  UNWRITTEN(x);
  const std::shared_ptr<void> guard(nullptr, [&](void*) { (void)hipFree(x); });
}
void freed_twice(int n) {
  float* x = nullptr;
  if (n > 0) CHECK(hipMalloc(&x, n * sizeof(float)));
  CHECK(hipFree(x));
  CHECK(hipMemset(x, 0, n * sizeof(float)));  //! warning: unallocated-use
}

__global__ void later_blocks(const float* x, float* out) { if (blockIdx.x > 0) out[blockIdx.x] = x[blockIdx.x - 1]; }
__global__ void earlier_blocks(const float* x, float* out) { if (blockIdx.x + 1 < gridDim.x) out[blockIdx.x] = x[1]; }
__global__ void block_per_row(const float* x, int n, float* out) { if (blockIdx.x < n) out[blockIdx.x] = x[0]; }
__global__ void first_block(const float* x, float* out) { if (blockIdx.x == 0 && threadIdx.x == 0) *out = x[0]; }
__global__ void other_blocks(const float* x, float* out) { const int b = blockIdx.x; if (b == 0) return; out[b] = x[0]; }
void only_the_first(float* out) {
  UNWRITTEN(x);
  other_blocks<<<1, 1>>>(x, out);
  first_block<<<1, 1>>>(x, out); //! warning: uninitialized-read
  CHECK(hipFree(x));
}
void one_block(float* out) {
  UNWRITTEN(x);
  later_blocks<<<1, 1>>>(x, out);
  earlier_blocks<<<1, 1>>>(x, out);
  block_per_row<<<1, 1>>>(x, 1, out); //! warning: uninitialized-read
  CHECK(hipFree(x));
}
