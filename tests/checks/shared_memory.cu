// Kernels of one block of 64 threads, which a GPU can run under compute-sanitizer. Each racy_ one
// has a race unless it is `fixed`. A harmless_ one only looks as if it had.

#include "cuseam/tests/checks/planted.h"

KERNEL(racy_read_after_write) {
  __shared__ int tile[64];
  tile[thread] = thread + 1;
  if (fixed) __syncthreads();
  out[thread] = tile[thread ^ 32];
}

KERNEL(racy_write_after_read) {
  __shared__ int tile[64];
  tile[thread] = thread;
  __syncthreads();
  const int theirs = tile[thread ^ 32];
  if (fixed) __syncthreads();
  tile[thread] = theirs;
  __syncthreads();
  out[thread] = tile[63 - thread];
}

KERNEL(racy_write_after_write) {
  __shared__ int tile[32];
  if (thread < 32) tile[thread] = 1;
  if (fixed) __syncthreads();
  if (thread >= 32) tile[thread - 32] = 2;
  __syncthreads();
  out[thread] = tile[thread % 32];
}

KERNEL(racy_in_the_second_turn) {
  __shared__ int tile[64];
  int sum = 0;
  for (int turn = 0; turn < 3 + out[100]; ++turn) {
    tile[thread] = turn;
    __syncthreads();
    sum += tile[63 - thread];
    if (fixed) __syncthreads();
  }
  out[thread] = sum;
}

KERNEL(racy_lanes) {
  __shared__ int tile[64];
  tile[thread] = thread + 1;
  if (fixed) __syncwarp();
  out[thread] = tile[thread ^ 1];
}

KERNEL(racy_lanes_of_one_store) {
  __shared__ int tile[64];
  tile[fixed ? thread : thread / 2] = thread;
  __syncthreads();
  out[thread] = tile[thread / 2];
}

KERNEL(racy_halves_of_a_warp) {
  __shared__ int tile[64];
  tile[thread] = thread + 1;
  __syncwarp(thread % 32 < 16 ? 0xffff : 0xffff0000);
  out[thread] = tile[thread ^ (fixed ? 8 : 16)];
}

KERNEL(racy_row_that_both_halves_read) {
  __shared__ int row[2][16];
  if (thread % 32 < 16) row[thread / 32][thread % 16] = thread + 1;
  __syncwarp();
  const int value = row[thread / 32][thread % 16];
  if (fixed) __syncwarp();
  if (thread % 32 < 16) row[thread / 32][thread % 16] = 0;
  __syncthreads();
  out[thread] = value + row[0][0];
}

KERNEL(racy_row_that_one_half_reuses) {
  __shared__ int row[2][16];
  if (thread % 32 < 16) row[thread / 32][thread % 16] = thread + 1;
  __syncwarp();
  const int value = row[thread / 32][thread % 16];
  __syncwarp(fixed ? ~0U : thread % 32 < 16 ? 0xffff : 0xffff0000);
  if (thread % 32 < 16) row[thread / 32][thread % 16] = 0;
  __syncthreads();
  out[thread] = value + row[0][0];
}

KERNEL(racy_one_byte) {
  __shared__ unsigned char bytes[128];
  bytes[2 * thread] = 1;
  bytes[2 * thread + 1] = 1;
  __syncthreads();
  bytes[2 * thread] = 2;
  out[thread] = bytes[2 * (thread ^ 32) + fixed];
}

KERNEL(racy_atomic_and_read) {
  __shared__ int total;
  if (thread == 0) total = 0;
  __syncthreads();
  if (thread >= 32) atomicAdd(&total, thread);
  if (fixed) __syncthreads();
  if (thread == 0) out[0] = total;
}

KERNEL(racy_named_barrier) {
  __shared__ int tile[32];
  if (thread < 32) {
    if (fixed) tile[thread] = thread + 1;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (!fixed) tile[thread] = thread + 1;
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[thread] = tile[thread - 32];
  }
}

KERNEL(racy_mbarrier) {
  __shared__ int tile[64];
  __shared__ Mbarrier barrier;
  if (thread == 0) barrier.Start(64);
  __syncthreads();
  tile[thread] = thread + 1;
  barrier.Arrive();
  if (fixed) barrier.Wait(0);
  out[thread] = tile[thread ^ 32];
}

KERNEL(racy_copy_not_awaited) {
  __shared__ int tile[2][64];
  for (int* half : tile) {
    CopyAsync(&half[thread], &out[64 + thread]);
    asm volatile("cp.async.commit_group;" ::: "memory");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  out[thread] = tile[fixed ? 0 : 1][thread];
  asm volatile("cp.async.wait_all;" ::: "memory");
}

KERNEL(racy_copy_of_another_warp) {
  __shared__ int tile[64];
  CopyAsync(&tile[thread], &out[64 + thread]);
  if (!fixed) __syncthreads();
  asm volatile("cp.async.wait_all;" ::: "memory");
  if (fixed) __syncthreads();
  out[thread] = tile[thread ^ 32];
}

KERNEL(racy_bulk_copy) {
  __shared__ alignas(16) int tile[2][64];
  __shared__ Mbarrier barriers[2];
  for (int half = 0; half < 2 && thread == 0; ++half) {
    barriers[half].Start(1);
    asm volatile("fence.proxy.async;" ::: "memory");
    barriers[half].Fetch(tile[half], &out[64], sizeof tile[half]);
  }
  __syncthreads();
  barriers[1].Wait(0);
  out[thread] = tile[fixed ? 1 : 0][thread];
  barriers[0].Wait(0);
}

KERNEL(harmless_stores_of_one_value) {
  __shared__ int found;
  found = 7;
  __syncthreads();
  out[thread] = found;
}

KERNEL(harmless_store_of_one_value_and_own_read) {
  __shared__ int table[32];
  table[thread % 32] = thread % 32;
  __syncwarp();
  out[thread] = table[31 - thread % 32];
}

KERNEL(harmless_dead_load) {
  __shared__ int tile[64];
  tile[thread] = thread + 1;
  [[maybe_unused]] int unused;
  asm volatile("ld.shared.u32 %0, [%1];"
               : "=r"(unused)
               : "r"(SharedAddress(&tile[thread ^ 32]))
               : "memory");
  __syncthreads();
  out[thread] = tile[63 - thread];
}

KERNEL(harmless_volatile_flag) {
  __shared__ int data;
  __shared__ volatile int is_ready;
  if (thread == 0) is_ready = 0;
  __syncthreads();
  if (thread == 32) {
    data = 5;
    __threadfence_block();
    is_ready = 1;
  } else if (thread == 0) {
    while (is_ready == 0) continue;
    out[0] = data;
  }
}

KERNEL(harmless_shuffle_between) {
  __shared__ int tile[64];
  tile[thread] = thread + 1;
  const int other = __shfl_xor_sync(~0U, thread, 1);
  out[thread] = tile[other];
}

// As PyTorch's attention does with its sums.
KERNEL(harmless_write_back) {
  __shared__ float sums[64];
  sums[thread] = thread + 1 + out[100];
  __syncthreads();
  out[thread] = sums[thread ^ 32];
  sums[thread] = sums[thread] == 0 ? 1 : sums[thread];
  __syncthreads();
  out[128 + thread] = sums[63 - thread];
}

KERNEL(harmless_atomics) {
  __shared__ int total;
  if (thread == 0) total = 0;
  __syncthreads();
  out[thread] = atomicAdd(&total, 1);
}
