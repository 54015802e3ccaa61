// Read before each HIP file, so that this Clang accepts the headers of HIP releases made for other ones.
#pragma clang system_header
#include <hip/hip_version.h>

#if HIP_VERSION < 50300000
// hip_fp16.h expects these from Clang's own headers, which have dropped them.
typedef _Float16 __gpuls_half2 __attribute__((ext_vector_type(2)));
__device__ inline _Float16 __llvm_amdgcn_rcp_f16(_Float16 x) { return __builtin_amdgcn_rcph(x); }
__device__ inline __gpuls_half2 __llvm_amdgcn_rcp_2f16(__gpuls_half2 x) {
  return {__llvm_amdgcn_rcp_f16(x.x), __llvm_amdgcn_rcp_f16(x.y)};
}

// atomicInc and atomicDec declare, then call, an intrinsic that is gone. The last argument tells the two apart.
#define __builtin_amdgcn_atomic_inc(p, v, order, scope, last) __gpuls_atomic_##last(inc, p, v)
#define __builtin_amdgcn_atomic_dec(p, v, order, scope, last) __gpuls_atomic_##last(dec, p, v)
#define __gpuls_atomic_bool(op, p, v) __gpuls_unused_##op()
#define __gpuls_atomic_false(op, p, v) __builtin_amdgcn_atomic_##op##32(p, v, __ATOMIC_RELAXED, "agent")

#ifdef __GFX12__
// The library's grid barrier needs an instruction that gfx12 lacks. This one is only measured, never run.
extern "C" __device__ inline void __ockl_grid_sync() { __builtin_amdgcn_s_barrier(); }
#endif
#endif

#if HIP_VERSION_MAJOR < 6
// `float4` and its kin are plain bytes, but these headers give them an assignment of their own.
#pragma clang diagnostic ignored "-Wnontrivial-memcall"

// These headers make `threadIdx.x` an object that converts to a number, which `auto` and `max` trip over. Their template
// is specialised here, so that it is the number that it is in CUDA and in later HIP.
extern "C" __device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_local_id(unsigned), __ockl_get_group_id(unsigned),
    __ockl_get_local_size(unsigned), __ockl_get_num_groups(unsigned);
struct dim3;
template <typename T, unsigned int rank> struct HIP_vector_type;
template <typename F> struct __HIP_Coordinates;
#define __gpuls_axis(axis, index, read)                                                                                \
  __declspec(property(get = __get_##axis)) unsigned axis;                                                              \
  __attribute__((always_inline)) static __device__ unsigned __get_##axis() { return read(index); }
#define __gpuls_coordinates(tag, read)                                                                                 \
  struct tag;                                                                                                          \
  template <> struct __HIP_Coordinates<tag> {                                                                          \
    struct __X {}; struct __Y {}; struct __Z {};                                                                       \
    __gpuls_axis(x, 0, read) __gpuls_axis(y, 1, read) __gpuls_axis(z, 2, read)                                         \
    template <class D, class = char[__is_same(D, dim3) || __is_same(D, HIP_vector_type<unsigned, 3>) ? 1 : -1]>        \
    __device__ operator D() const { return D(x, y, z); }                                                               \
  };
__gpuls_coordinates(__HIP_ThreadIdx, __ockl_get_local_id)
__gpuls_coordinates(__HIP_BlockIdx, __ockl_get_group_id)
__gpuls_coordinates(__HIP_BlockDim, __ockl_get_local_size)
__gpuls_coordinates(__HIP_GridDim, __ockl_get_num_groups)
#undef __gpuls_axis
#undef __gpuls_coordinates
#endif

#if !__has_builtin(__builtin_amdgcn_is_invocable)
#define __builtin_amdgcn_is_invocable(builtin) __has_builtin(builtin)
#endif

#if HIP_VERSION_MAJOR < 7
// Warp functions and overloads of later releases. They are declared so that the rules can read code that uses them,
// and in such a way that any other declaration, the user's or HIP's, is the better match.
struct __half;
struct __half2;
inline namespace __gpuls_later_hip {
struct __lane_mask {
  __device__ __lane_mask(unsigned long long);
};
template <class T> __device__ T __shfl_sync(__lane_mask mask, T value, ...);
template <class T> __device__ T __shfl_up_sync(__lane_mask mask, T value, ...);
template <class T> __device__ T __shfl_down_sync(__lane_mask mask, T value, ...);
template <class T> __device__ T __shfl_xor_sync(__lane_mask mask, T value, ...);
template <class T> __device__ T __reduce_add_sync(__lane_mask mask, T value);
template <class T> __device__ T __reduce_min_sync(__lane_mask mask, T value);
template <class T> __device__ T __reduce_max_sync(__lane_mask mask, T value);
template <class T> __device__ T __reduce_and_sync(__lane_mask mask, T value);
template <class T> __device__ T __reduce_or_sync(__lane_mask mask, T value);
template <class T> __device__ T __reduce_xor_sync(__lane_mask mask, T value);
template <class = void> __device__ int __all_sync(...);
template <class = void> __device__ int __any_sync(...);
template <class = void> __device__ unsigned long long __ballot_sync(...);
template <class = void> __device__ unsigned long long __activemask(...);
template <class = void> __device__ unsigned long long __match_any(...);
template <class = void> __device__ unsigned long long __match_all(...);
template <class = void> __device__ unsigned long long __match_any_sync(...);
template <class = void> __device__ unsigned long long __match_all_sync(...);
template <class = void> __device__ void __syncwarp(...);
template <class = void> __device__ long long atomicMin(long long*, ...);
template <class = void> __device__ long long atomicMax(long long*, ...);
#define __gpuls_shuffles(T)                                                                                            \
  template <class = void> __device__ T __shfl(T, int, int = 0);                                                        \
  template <class = void> __device__ T __shfl_up(T, unsigned, int = 0);                                                \
  template <class = void> __device__ T __shfl_down(T, unsigned, int = 0);                                              \
  template <class = void> __device__ T __shfl_xor(T, int, int = 0);
__gpuls_shuffles(__half)
__gpuls_shuffles(__half2)
#undef __gpuls_shuffles
} // namespace __gpuls_later_hip
#endif
