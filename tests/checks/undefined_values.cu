// Kernels of one block of 64 threads. Here only the first 64 words of `out` have been written, and
// unless it is `fixed`, each unsound_ kernel makes something of a later one.

#include "cuseam/tests/checks/planted.h"

__device__ int Source(const int* out, bool fixed, int thread) {
  return out[fixed ? thread : thread + 1];
}

__device__ __noinline__ void Mark(int* at) { *at = 1; }

KERNEL(unsound_branch) {
  if (Source(out, fixed, thread) * 3 + 1 == 5) Mark(&out[128 + thread]);
}

KERNEL(unsound_address) { out[128 + thread] = out[Source(out, fixed, thread) & 7]; }

KERNEL(unsound_through_shared_memory_and_a_shuffle) {
  __shared__ int tile[64];
  tile[63 - thread] = Source(out, fixed, thread);
  __syncthreads();
  int sum = tile[thread ^ 5];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (thread == 0 && sum == 5) Mark(&out[128]);
}

KERNEL(unsound_shared_memory) {
  __shared__ int tile[65];
  tile[thread] = thread;
  __syncthreads();
  if (tile[fixed ? 63 - thread : thread + 1] == 5) Mark(&out[128 + thread]);
}

KERNEL(unsound_counter) {
  if (atomicAdd(&out[fixed ? 0 : 64], 1) == 63) Mark(&out[128]);
}

KERNEL(unsound_after_a_copy) {
  __shared__ int tile[64];
  CopyAsync(&tile[thread], &out[fixed ? thread : thread + 1]);
  asm volatile("cp.async.wait_all;" ::: "memory");
  if (tile[thread] == 5) Mark(&out[128 + thread]);
}

KERNEL(unsound_bit_that_is_added) {
  if ((Source(out, fixed, thread) | 1 << thread % 32) == 5) Mark(&out[128 + thread]);
}

KERNEL(unsound_odd_number) {
  out[256 + thread] = Source(out, fixed, thread) * 2 + 1;
  __syncthreads();
  if (out[256 + (thread ^ 1)] == 5) Mark(&out[128 + thread]);
}

KERNEL(unsound_sum_of_a_warp) {
  if (__reduce_add_sync(~0U, Source(out, fixed, thread)) == 5) Mark(&out[128 + thread]);
}

KERNEL(harmless_field) {
  out[256 + thread] = out[64 + thread] & ~0xff | 6;
  __syncthreads();
  if ((out[256 + (thread ^ 1)] & 0xff) == 5) Mark(&out[128 + thread]);
}

KERNEL(harmless_copy) { out[256 + thread] = out[64 + thread] + 1; }

KERNEL(harmless_selection) {
  const int loaded = *static_cast<volatile int*>(&out[thread + 1]);
  if ((thread < 63 ? loaded : 0) == 5) Mark(&out[128 + thread]);
  if (thread < 63 & loaded == 6) Mark(&out[128 + thread]);
}

KERNEL(harmless_part_of_a_vector) {
  const int2 pair = *reinterpret_cast<const int2*>(&out[64 + 2 * thread]);
  out[512 + 2 * thread] = pair.x;
  out[513 + 2 * thread] = thread;
  __syncthreads();
  int2 mixed;
  asm volatile("ld.v2.u32 {%0, %1}, [%2];"
               : "=r"(mixed.x), "=r"(mixed.y)
               : "l"(&out[512 + 2 * thread])
               : "memory");
  if (mixed.y == 5) out[1024] = mixed.x;
}

KERNEL(harmless_padding) {
  reinterpret_cast<char*>(&out[64 + thread])[0] = 3;
  if ((*static_cast<volatile int*>(&out[64 + thread]) & 255) == 5) Mark(&out[128 + thread]);
}

KERNEL(harmless_shuffle_past_the_end) {
  const int next = __shfl_up_sync(~0U, out[thread + 1], 1);
  if (next == 5) Mark(&out[128 + thread]);
}

KERNEL(copy_on) { out[thread] = out[64 + thread] + 1; }

__global__ void Square(const int* from, int* to) {
  to[threadIdx.x] = from[threadIdx.x] * from[threadIdx.x];
}
