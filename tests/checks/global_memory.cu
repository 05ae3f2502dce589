// Kernels of four blocks of 64 threads, and others that their tests describe.

#include <cooperative_groups.h>

#include "cuseam/tests/checks/planted.h"

namespace cg = cooperative_groups;

constexpr int kData = 1024;
constexpr int kFlag = 2048;

#define LOAD(how, word)                                                             \
  [&] {                                                                             \
    int value;                                                                      \
    asm volatile("ld." how ".u32 %0, [%1];" : "=r"(value) : "l"(&word) : "memory"); \
    return value;                                                                   \
  }()
#define SET(how, word) asm volatile("st." how ".u32 [%0], 1;" ::"l"(&word) : "memory")

// The first block gives the last some data, through what `set` and `is_set` do to a flag.
template <class Set, class IsSet>
__device__ void HandOver(int* out, int thread, Set set, IsSet is_set) {
  if (blockIdx.x == 0) {
    out[kData + thread] = thread + 1;
    __syncthreads();
    if (thread == 0) set();
  } else if (blockIdx.x == gridDim.x - 1) {
    while (thread == 0 && !is_set()) continue;
    __syncthreads();
    out[thread] = out[kData + thread];
  }
}

KERNEL(racy_blocks) {
  out[kData + blockIdx.x * 64 + thread] = thread + 1;
  if (fixed) cg::this_grid().sync();
  out[blockIdx.x * 64 + thread] = out[kData + (blockIdx.x ^ 1) * 64 + thread];
}

KERNEL(racy_reader_that_did_not_store) {
  if (blockIdx.x < 3) out[kFlag] = 7;
  if (fixed) cg::this_grid().sync();
  if (blockIdx.x == 3) out[thread] = out[kFlag];
}

KERNEL(racy_part_of_a_vector) {
  if (thread != 0) return;
  if (blockIdx.x == 0) out[kData + (fixed ? 1 : 3)] = 7;
  if (blockIdx.x != 1) return;
  int4 four;
  asm volatile("ld.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
               : "l"(&out[kData])
               : "memory");
  out[0] = four.x + four.w;
}

KERNEL(racy_sum_of_blocks) {
  if (thread != 0) return;
  fixed ? void(atomicAdd(out, 1)) : void(++*out);
}

KERNEL(racy_without_release) {
  const auto set = [&] {
    if (fixed) __threadfence();
    *static_cast<volatile int*>(&out[kFlag]) = 1;
  };
  HandOver(out, thread, set, [&] { return *static_cast<volatile int*>(&out[kFlag]); });
}

KERNEL(racy_without_acquire) {
  const auto is_set = [&] {
    return fixed ? LOAD("acquire.gpu", out[kFlag]) : LOAD("relaxed.gpu", out[kFlag]);
  };
  HandOver(out, thread, [&] { SET("release.gpu", out[kFlag]); }, is_set);
}

KERNEL(racy_with_a_narrow_fence) {
  const auto set = [&] {
    fixed ? __threadfence() : __threadfence_block();
    atomicExch(&out[kFlag], 1);
  };
  const auto is_set = [&] {
    const int flag = atomicAdd(&out[kFlag], 0);
    __threadfence();
    return flag;
  };
  HandOver(out, thread, set, is_set);
}

KERNEL(racy_after_the_release) {
  if (thread != 0) return;
  if (blockIdx.x == 0) {
    if (fixed) out[kData] = 1;
    SET("release.gpu", out[kFlag]);
    if (!fixed) out[kData] = 1;
  } else {
    while (LOAD("acquire.gpu", out[kFlag]) == 0) continue;
    out[blockIdx.x] = out[kData];
  }
}

KERNEL(racy_narrow_atomics) { fixed ? atomicAdd(out, 1) : atomicAdd_block(out, 1); }

KERNEL(racy_lock) {
  if (thread % 32 != 0) return;
  while (atomicCAS(&out[kFlag], 0, 1) != 0) continue;
  if (fixed) __threadfence();
  ++*out;
  __threadfence();
  atomicExch(&out[kFlag], 0);
}

KERNEL(racy_last_block) {
  __shared__ bool is_last;
  out[kData + blockIdx.x * 64 + thread] = thread + 1;
  if (fixed) __threadfence();
  __syncthreads();
  if (thread == 0) is_last = atomicAdd(&out[kFlag], 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block)
    out[thread] += out[kData + block * 64 + 63 - thread];
  if (thread == 0) out[kFlag] = 0;
}

KERNEL(racy_bulk_store) {
  __shared__ alignas(16) int tile[4];
  if (thread != 0) return;
  for (int& word : tile) word = 1;
  asm volatile(
      "fence.proxy.async; cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
      "cp.async.bulk.commit_group;" ::"l"(&out[4 * blockIdx.x]),
      "r"(SharedAddress(tile))
      : "memory");
  if (fixed) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  tile[0] = 2;
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

extern "C" __global__ void __cluster_dims__(2) racy_cluster(int* out, int fixed) {
  __shared__ int tile[64];
  const cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  tile[threadIdx.x] = threadIdx.x + 1;
  fixed ? cluster.sync() : __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] =
      cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

KERNEL(harmless_loop_of_swaps) {
  for (int old = *out, assumed = old + 1; old != assumed;) {
    assumed = old;
    old = atomicCAS(out, assumed, assumed * 3 + thread);
  }
}

KERNEL(harmless_stores_of_all_blocks) {
  out[kFlag] = 1;
  __syncthreads();
  out[blockIdx.x * 64 + thread] = out[kFlag];
}

KERNEL(harmless_stores_of_all_blocks_and_later_reads) {
  out[kFlag] = 1;
  __syncthreads();
  if (thread == 0) {
    atomicAdd(&out[kData], 1);
    while (atomicAdd(&out[kData], 0) < gridDim.x) continue;
  }
  __syncthreads();
  out[blockIdx.x * 64 + thread] = out[kFlag];
}

KERNEL(harmless_flags_past_the_caches) {
  if (thread != 0) return;
  while (blockIdx.x > 0 && __ldcg(&out[kFlag + blockIdx.x - 1]) == 0) __threadfence();
  __stcg(&out[kFlag + blockIdx.x], 1);
}

// A pipeline of two stages, whose first warp fetches and whose second adds.
KERNEL(harmless_pipeline) {
  __shared__ alignas(16) int tiles[2][32];
  __shared__ Mbarrier full[2], empty[2];
  for (int stage = 0; stage < 2 && thread == 0; ++stage) {
    full[stage].Start(1);
    empty[stage].Start(32);
  }
  __syncthreads();
  int sum = 0;
  for (int turn = 0; turn < 9; ++turn) {
    const int stage = turn % 2;
    if (thread == 0) {
      if (turn >= 2) empty[stage].Wait(turn / 2 % 2 ^ 1);
      full[stage].Fetch(tiles[stage], &out[kData + 32 * turn], sizeof tiles[stage]);
    } else if (thread >= 32) {
      full[stage].Wait(turn / 2 % 2);
      sum += tiles[stage][63 - thread];
      empty[stage].Arrive();
    }
  }
  out[blockIdx.x * 64 + thread] = sum;
}

// For tests of several launches. `fixed` is a value, or chooses the system's scope.
KERNEL(fill) { out[kData + thread] = fixed ? thread + 1 : -1 - thread; }
KERNEL(add_up) { atomicAdd(out, out[kData + thread]); }
KERNEL(count) { atomicAdd(&out[kData], 1); }

KERNEL(give) {
  out[kData + thread] = thread + 1;
  __syncthreads();
  if (thread == 0 && fixed) SET("release.sys", out[kFlag]);
  if (thread == 0 && !fixed) SET("release.gpu", out[kFlag]);
}

KERNEL(take) {
  while (thread == 0 && LOAD("acquire.sys", out[kFlag]) == 0) continue;
  __syncthreads();
  out[thread] = out[kData + thread];
}
