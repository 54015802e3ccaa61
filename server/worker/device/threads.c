// Thread indices, barriers, fences and cooperative groups.
#include "device.h"

/// Reads the component at that offset, or with a negative one all three.
#define READER(name, AXIS, first)                                                                                      \
  void gpuls_##name##_read(Dim3* to, i4 offset) {                                                                      \
    if (offset <= 0)                                                                                                   \
      to->x = AXIS(x) + (first);                                                                                       \
    if (offset < 0 || offset == 4)                                                                                     \
      to->y = AXIS(y) + (first);                                                                                       \
    if (offset < 0 || offset == 8)                                                                                     \
      to->z = AXIS(z) + (first);                                                                                       \
  }

READER(threadidx, THREAD, 1)
READER(blockidx, BLOCK, 1)
READER(blockdim, BLOCK_SIZE, 0)
READER(griddim, GRID_SIZE, 0)
void gpuls_warpsize_read(i4* to, i4) { *to = gpuls_lanes; }
i4 gpuls_on_device0(void) { return 1; }

#ifdef __NVPTX__
void gpuls_syncthreads0(void) { __syncthreads(); }
i4 gpuls_syncthreads_and1_i4(const i4* test) { return __nvvm_bar0_and(*test); }
i4 gpuls_syncthreads_or1_i4(const i4* test) { return __nvvm_bar0_or(*test); }
i4 gpuls_syncthreads_count1_i4(const i4* test) { return __nvvm_bar0_popc(*test); }
void gpuls_syncwarp1_i4(const i4* mask) { __nvvm_bar_warp_sync(*mask); }
void gpuls_threadfence0(void) { __nvvm_membar_gl(); }
void gpuls_threadfence_block0(void) { __nvvm_membar_cta(); }
void gpuls_threadfence_system0(void) { __nvvm_membar_sys(); }
i8 gpuls_clock640(void) { return __nvvm_read_ptx_sreg_clock64(); }
i8 gpuls_globaltimer0(void) { return __nvvm_read_ptx_sreg_globaltimer(); }
#else
i4 __ockl_wgred_and_i32(i4), __ockl_wgred_or_i32(i4), __ockl_wgred_add_i32(i4);

void gpuls_syncthreads0(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
i4 gpuls_syncthreads_and1_i4(const i4* test) { return __ockl_wgred_and_i32(*test != 0); }
i4 gpuls_syncthreads_or1_i4(const i4* test) { return __ockl_wgred_or_i32(*test != 0); }
i4 gpuls_syncthreads_count1_i4(const i4* test) { return __ockl_wgred_add_i32(*test != 0); }
void gpuls_syncwarp1_i4(const i4*) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
void gpuls_threadfence0(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
void gpuls_threadfence_block0(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
void gpuls_threadfence_system0(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
i8 gpuls_clock640(void) { return __builtin_readcyclecounter(); }
i8 gpuls_globaltimer0(void) { return __builtin_readsteadycounter(); }
#endif

void gpuls_syncwarp0(void) { gpuls_syncwarp1_i4(&(i4){-1}); }
i4 gpuls_clock0(void) { return gpuls_clock640(); }
void gpuls_gpu_time1_i8(i8* time) { *time = gpuls_clock640(); }

/// As cooperative_groups.f90 declares them. A function returns a derived type through a first argument.
typedef struct {
  void* handle;
  i4 size, rank;
} Group;

void gpuls_this_thread_block0(Group* group) { *group = (Group){0, blockThreads(), threadRank() + 1}; }
void gpuls_this_warp0(Group* group) { *group = (Group){0, gpuls_lanes, threadRank() % gpuls_lanes + 1}; }
void gpuls_syncthreads1_thread_group(const Group*) { gpuls_syncthreads0(); }
void gpuls_syncthreads1_coalesced_group(const Group*) { gpuls_syncwarp0(); }

INLINE i4 gridBlocks(void) { return GRID_SIZE(x) * GRID_SIZE(y) * GRID_SIZE(z); }

void gpuls_this_grid0(Group* group) {
  const i4 block = BLOCK(x) + GRID_SIZE(x) * (BLOCK(y) + GRID_SIZE(y) * BLOCK(z));
  *group = (Group){0, gridBlocks() * blockThreads(), block * blockThreads() + threadRank() + 1};
}

void gpuls_syncthreads1_grid_group(const Group*) {
  static uint32_t arrivals;
  gpuls_syncthreads0();
  if (threadRank() == 0) {
    gpuls_threadfence0();
    const uint32_t round = __atomic_fetch_add(&arrivals, 1, __ATOMIC_RELAXED) / gridBlocks();
    while (*(volatile uint32_t*)&arrivals < (round + 1) * gridBlocks()) {
    }
    gpuls_threadfence0();
  }
  gpuls_syncthreads0();
}

#ifdef __NVPTX__
// As assembly, so that ptxas says which target they need.
#define SPECIAL_REGISTER(name)                                                                                         \
  ({                                                                                                                   \
    i4 value;                                                                                                          \
    __asm__("mov.u32 %0, %%" name ";" : "=r"(value));                                                                  \
    value;                                                                                                             \
  })

void gpuls_this_cluster0(Group* group) {
  *group = (Group){0, SPECIAL_REGISTER("cluster_nctarank"), SPECIAL_REGISTER("cluster_ctarank") + 1};
}
void gpuls_cluster_block_index0(Dim3* to) {
  *to = (Dim3){SPECIAL_REGISTER("cluster_ctaid.x") + 1, SPECIAL_REGISTER("cluster_ctaid.y") + 1,
               SPECIAL_REGISTER("cluster_ctaid.z") + 1};
}
void gpuls_cluster_dim_blocks0(Dim3* to) {
  *to = (Dim3){SPECIAL_REGISTER("cluster_nctaid.x"), SPECIAL_REGISTER("cluster_nctaid.y"),
               SPECIAL_REGISTER("cluster_nctaid.z")};
}
void gpuls_syncthreads1_cluster_group(const Group*) {
  __asm__ volatile("barrier.cluster.arrive;\n\tbarrier.cluster.wait;" ::: "memory");
}

#define MAP_SHARED_RANK(T)                                                                                             \
  i8 gpuls_cluster_map_shared_rank2_##T(T* own, const i4* rank) {                                                      \
    i8 other;                                                                                                          \
    __asm__("mapa.u64 %0, %1, %2;" : "=l"(other) : "l"(own), "r"(*rank - 1));                                          \
    return other;                                                                                                      \
  }
MAP_SHARED_RANK(i4)
MAP_SHARED_RANK(i8)
MAP_SHARED_RANK(r4)
MAP_SHARED_RANK(r8)
MAP_SHARED_RANK(c4)
MAP_SHARED_RANK(c8)

#define IF_ASYNC_COPIES(...)                                                                                           \
  if (gpuls_sm >= 80) {                                                                                                \
    __asm__ volatile(__VA_ARGS__ : "memory");                                                                          \
    return;                                                                                                            \
  }
#else
#define IF_ASYNC_COPIES(...)
#endif

// Where there are no asynchronous copies, a copy is done at once, and there is nothing to wait for.
#define COPY_ASYNC(T)                                                                                                  \
  void gpuls_pipelinememcpyasync2_##T(T* to, const T* from) {                                                          \
    IF_ASYNC_COPIES("cp.async.ca.shared.global [%0], [%1], %2;" : : "l"((__attribute__((address_space(3))) T*)to),     \
                    "l"(from), "n"(sizeof(T)))                                                                         \
    *to = *from;                                                                                                       \
  }
COPY_ASYNC(i4)
COPY_ASYNC(i8)
COPY_ASYNC(r4)
COPY_ASYNC(r8)
COPY_ASYNC(c4)
COPY_ASYNC(c8)
void gpuls_pipelinecommit0(void) { IF_ASYNC_COPIES("cp.async.commit_group;" : :) }
void gpuls_pipelinewaitprior1_i4(const i4*) { IF_ASYNC_COPIES("cp.async.wait_all;" : :) }
