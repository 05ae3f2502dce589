// Kernels such as users write with device.h. Each rank's buffer starts with a value for each
// thread.

#include "cuseam/symm_mem/device.h"

// Then each has the sum of all.
extern "C" __global__ void sum_by_pulling(cuseam::SymmetricView view) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (!cuseam::BlockBarrier(view, blockIdx.x)) return;
  float sum = 0;
  for (int rank = 0; rank < view.ranks; ++rank) sum += cuseam::BufferOf<float>(view, rank)[at];
  if (!cuseam::BlockBarrier(view, blockIdx.x)) return;
  cuseam::BufferOf<float>(view, view.rank)[at] = sum;
}

// The same, and then the first of each block doubles its own.
extern "C" __global__ void sum_in_the_switch(cuseam::SymmetricView view) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (!cuseam::BlockBarrier(view, blockIdx.x)) return;
  if (view.rank == 0 && at % 4 == 0) {
    float4* all = cuseam::MulticastBuffer<float4>(view) + at / 4;
    cuseam::MultimemStore(all, cuseam::MultimemSum(all));
    cuseam::FenceAliases();
  }
  if (!cuseam::BlockBarrier(view, blockIdx.x)) return;
  if (threadIdx.x == 0) cuseam::BufferOf<float>(view, view.rank)[at] *= 2;
}

extern "C" __global__ void wait_for_rank_1(cuseam::SymmetricView view) {
  if (threadIdx.x != 0 || blockIdx.x != 0) return;
  cuseam::BufferOf<float>(view, view.rank)[0] = cuseam::WaitSignal(view, 1, 0) ? 1 : -1;
}
