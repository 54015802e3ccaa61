//! flags: --target gfx90a
#include <hip/hip_runtime.h>

__global__ void by_goto(int* data, int n) {
  int i = threadIdx.x;
  if (i >= n) goto skipped;
  __syncthreads(); //! warning: divergent-barrier
skipped:
  if (i >= n) goto joined;
  data[i] = 0;
joined:
  __syncthreads();
again:
  __syncthreads(); //! warning: divergent-barrier
  i += blockDim.x;
  if (i < n) goto again;
  if (i >= n) goto done;
  __syncthreads();
  data[0] = 1;
done:;
}

// The index takes six trips to come to `a`.
__global__ void handed_on(int n) {
  int a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
  for (int k = 0; k < n; ++k) {
    if (a > 0) __syncthreads(); //! warning: divergent-barrier
    a = b, b = c, c = d, d = e, e = f, f = threadIdx.x;
  }
}

__global__ void threads_that_return(int* data, int n) {
  if (n == 1) {
    if (data[threadIdx.x] > 0) return;
    __syncthreads();
    return;
  }
  if (n == 2) {
    for (;;) {
      if (data[threadIdx.x]++ > 0) break;
      if (data[0] < 0) return;
    }
    __syncthreads();
    return;
  }
  for (;;) {
    if (data[threadIdx.x]++ > n) return;
    __syncthreads();
  }
}

template <bool Checked>
__global__ void settled_by_the_right(int n) {
  if (int(threadIdx.x) < n || !Checked) __syncthreads();
}
template __global__ void settled_by_the_right<false>(int);

int after_a_label(bool quick) {
  int* device;
  (void)hipMalloc(&device, 4);
  if (quick) goto read;
  (void)hipMemset(device, 0, 4);
read:
  return *device; //! warning: device-pointer-on-host
}
