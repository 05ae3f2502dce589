// Cooperative groups, and libcu++'s barriers, pipelines and atomics.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "cuseam/tests/ptx/whole_kernels/scenes.h"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

namespace {

__global__ void Tiles(unsigned* out) {
  const cg::thread_block block = cg::this_thread_block();
  const unsigned i = block.thread_rank();
  const auto eight = cg::tiled_partition<8>(block);
  unsigned result =
      cg::reduce(eight, Scramble(i), cg::plus<unsigned>()) + cg::inclusive_scan(eight, i);
  result += cg::reduce(cg::tiled_partition<64>(block), Scramble(i), cg::greater<unsigned>());
  const cg::coalesced_group alike =
      cg::labeled_partition(cg::tiled_partition<32>(block), Scramble(i) >> 30);
  result += alike.size() * 1000 + alike.shfl(i, 0) + cg::exclusive_scan(alike, i);
  if (i % 3 == 0) result += cg::coalesced_threads().thread_rank() << 20;
  out[i] = result;
}

__global__ void Relax(unsigned* values, unsigned count) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < 5; ++step) {
    const unsigned across = values[(grid.thread_rank() * 31 + 700) % count];
    grid.sync();
    values[grid.thread_rank()] += Scramble(across + grid.thread_rank());
    grid.sync();
  }
}

__global__ void __cluster_dims__(2, 2, 1) CountInCluster(unsigned* out) {
  __shared__ unsigned bins[16];
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  cluster.sync();
  const unsigned bin = Scramble(cg::this_grid().thread_rank()) >> 26;
  atomicAdd(cluster.map_shared_rank(bins, bin / 16) + bin % 16, cluster.block_rank() + 1);
  cluster.sync();
  if (threadIdx.x < 16)
    out[(blockIdx.y * gridDim.x + blockIdx.x) * 16 + threadIdx.x] = bins[threadIdx.x];
}

__global__ void Stage(const unsigned* in, unsigned* out) {
  __shared__ alignas(16) unsigned stages[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  auto pipeline = cuda::make_pipeline(block, &state);
  unsigned sum = 0;
  for (int i = 0; i < 6; ++i) {
    pipeline.producer_acquire();
    cuda::memcpy_async(block, stages[i % 2], in + 128 * i, sizeof stages[0], pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    sum = sum * 3 + stages[i % 2][127 - threadIdx.x];
    pipeline.consumer_release();
  }
  block.sync();
  cuda::memcpy_async(block, stages[0], in + 1024, cuda::aligned_size_t<16>(sizeof stages[0]),
                     barrier);
  barrier.arrive_and_wait();
  cg::memcpy_async(block, stages[1], in + 2048, sizeof stages[1]);
  cg::wait(block);
  out[threadIdx.x] = sum + stages[0][threadIdx.x ^ 77] * stages[1][threadIdx.x ^ 5];
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);

__global__ void TakeTurns(unsigned* out) {
  turn.acquire();
  out[0] += blockIdx.x + threadIdx.x;
  turn.release();
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(out[1]).fetch_max(Scramble(threadIdx.x));
}

// Each block waits for a later one, so all must be resident.
__global__ void PassBackwards(unsigned* out) {
  const cuda::atomic_ref<unsigned, cuda::thread_scope_device> next(out[blockIdx.x + 1]);
  if (blockIdx.x + 1 < gridDim.x) next.wait(0);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(out[blockIdx.x]).store(next.load() + 2);
}

}  // namespace

void GroupScenes() {
  unsigned count = 40 * 96;
  unsigned* out = NewArray<unsigned>(count);
  Tiles<<<1, 128>>>(out);
  Show("tiles", out, 128);

  void* arguments[] = {&out, &count};
  cudaLaunchCooperativeKernel(Relax, 40, 96, arguments);
  Show("grid", out, count);

  unsigned* staged = NewArray<unsigned>(128);
  Stage<<<1, 128>>>(out, staged);
  Show("pipeline", staged, 128);

  CountInCluster<<<dim3(4, 2), 100>>>(out);
  Show("cluster", out, 8 * 16);

  out = NewArray<unsigned>(101);
  TakeTurns<<<5, 40>>>(out);
  Show("semaphore", out, 2);

  out = NewArray<unsigned>(101);
  PassBackwards<<<100, 1>>>(out);
  Show("blocks that wait", out, 100);
}
