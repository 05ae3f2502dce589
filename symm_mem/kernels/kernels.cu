// The kernels of the collectives and the signals.

#include "cuseam/symm_mem/kernels/gpu.h"
#include "cuseam/symm_mem/kernels/moves.h"
#include "cuseam/symm_mem/kernels/waits.h"

namespace cuseam::symm {
namespace {

// Runs `work(thread, threads)` between the block's two meetings with its peers.
template <class Work>
CUSEAM_SHARED void BetweenMeetings(Gpu& gpu, const Meeting& meeting, const Exchange* with_parts,
                                   Work work) {
  const bool meets = static_cast<int>(threadIdx.x) < meeting.waiting.ranks;
  const int peer = meets ? threadIdx.x : 0;
  BlockMeeting block(gpu, meeting, blockIdx.x, peer);
  bool stops = meets && IsAborted(gpu, meeting.waiting);
  if (meets && !stops) {
    block.ArriveBefore(gpu, with_parts != nullptr ? &with_parts->parts[peer] : nullptr);
    stops = !block.WaitBefore(gpu, with_parts != nullptr ? &with_parts->sizes[peer] : nullptr);
  }
  if (__syncthreads_or(stops)) return;

  work(blockIdx.x * kThreads + threadIdx.x, gridDim.x * kThreads);

  __syncthreads();
  if (!meets) return;
  block.ArriveAfter(gpu);
  block.WaitAfter(gpu);
}

template <class Element>
CUSEAM_SHARED void RunTransfer(const Transfer& transfer) {
  Gpu gpu;
  const bool has_aliases = (transfer.multicast_source | transfer.multicast_destination) != 0;
  BetweenMeetings(gpu, transfer.meeting, nullptr, [&](unsigned thread, unsigned threads) {
    if (has_aliases) gpu.FenceAliases();
    MoveShare<Element>(gpu, transfer, thread, threads);
    if (has_aliases) gpu.FenceAliases();
  });
}

}  // namespace

#define CUSEAM_TRANSFER_KERNEL(name, Element)               \
  extern "C" __global__ void __launch_bounds__(kThreads, 2) \
      name(const __grid_constant__ Transfer transfer) {     \
    RunTransfer<Element>(transfer);                         \
  }

CUSEAM_TRANSFER_KERNEL(cuseam_sum_f32, Float32)
CUSEAM_TRANSFER_KERNEL(cuseam_sum_bf16, BFloat16)
CUSEAM_TRANSFER_KERNEL(cuseam_sum_f16, Float16)
CUSEAM_TRANSFER_KERNEL(cuseam_sum_i32, Integer<std::int32_t>)
CUSEAM_TRANSFER_KERNEL(cuseam_sum_i64, Integer<std::int64_t>)
CUSEAM_TRANSFER_KERNEL(cuseam_copy, Byte)

extern "C" __global__ void __launch_bounds__(kThreads, 2)
    cuseam_exchange(const __grid_constant__ Exchange exchange) {
  Gpu gpu;
  const Meeting& meeting = exchange.meeting;
  BetweenMeetings(gpu, meeting, exchange.has_parts ? &exchange : nullptr,
                  [&](unsigned thread, unsigned threads) {
                    // Each rank starts with another peer, so that all links are busy.
                    for (int turn = 0; turn < meeting.waiting.ranks; ++turn) {
                      const int peer = (meeting.waiting.rank + turn) % meeting.waiting.ranks;
                      const std::uint64_t offset =
                          exchange.has_parts ? PartFrom(gpu, meeting, blockIdx.x, peer).offset : 0;
                      CopyShare(gpu, exchange.destinations[peer], exchange.sources[peer] + offset,
                                exchange.sizes[peer], thread, threads);
                    }
                  });
}

// One thread for each rank. No thread waits for a signal until all have been put.
extern "C" __global__ void cuseam_signal(const __grid_constant__ Signal signal) {
  Gpu gpu;
  const bool stops = IsAborted(gpu, signal.waiting) || !PutSignal(gpu, signal, threadIdx.x);
  if (!__syncthreads_or(stops)) TakeSignal(gpu, signal, threadIdx.x);
}

}  // namespace cuseam::symm
