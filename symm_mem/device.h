// Symmetric memory for your own kernels. It needs C++17, and nothing to link.
//
//   __global__ void Pull(cuseam::SymmetricView view, float* out) {
//     if (!cuseam::BlockBarrier(view, blockIdx.x)) return;
//     out[threadIdx.x] = cuseam::BufferOf<float>(view, 0)[threadIdx.x];
//   }
//
// Each wait ends by the group's deadline. One that gives false has broken the group, or found it
// broken: return, and the host's Synchronize says why. A rank or channel that is out of range
// traps.
#ifndef CUSEAM_SYMM_MEM_DEVICE_H_
#define CUSEAM_SYMM_MEM_DEVICE_H_

#include <cstdint>

#include "cuseam/symm_mem/kernels/gpu.h"
#include "cuseam/symm_mem/kernels/waits.h"

namespace cuseam {

// A kernel's argument, from SymmetricMemory::ForKernels. It is good while that memory is.
struct SymmetricView {
  int rank;
  int ranks;
  unsigned channels;
  std::uint64_t buffers;    // The address of every rank's, in an array on the device.
  std::uint64_t pads;       // Likewise.
  std::uint64_t multicast;  // 0 where there is none.
  symm::Waiting internal;
};

#ifdef __CUDACC__

namespace symm {

__device__ inline void TrapUnless(bool holds) {
  if (!holds) __trap();
}

__device__ inline Signal SignalOf(const SymmetricView& view, int peer, unsigned channel) {
  TrapUnless(peer >= 0 && peer < view.ranks && channel < view.channels);
  return {view.internal, view.pads, channel, peer, peer};
}

template <class Element, class Vector>
__device__ Vector SumOfAll(const Vector* address) {
  TrapUnless(CUSEAM_HAS_MULTIMEM);
  return BitCast<Vector>(Gpu().MulticastSum<Element>(reinterpret_cast<std::uint64_t>(address)));
}

}  // namespace symm

template <class T>
__device__ T* BufferOf(const SymmetricView& view, int rank) {
  symm::TrapUnless(rank >= 0 && rank < view.ranks);
  return reinterpret_cast<T* const*>(view.buffers)[rank];
}

// One thread calls each of these two, and they pair with the host's calls of the same names. All
// that is ordered before the put is then ordered before all that follows the wait.

// It first waits until the peer has taken the one before it.
[[nodiscard]] __device__ inline bool PutSignal(const SymmetricView& view, int to,
                                               unsigned channel) {
  symm::Gpu gpu;
  return !symm::IsAborted(gpu, view.internal) &&
         symm::PutSignal(gpu, symm::SignalOf(view, to, channel), to);
}

[[nodiscard]] __device__ inline bool WaitSignal(const SymmetricView& view, int from,
                                                unsigned channel) {
  symm::Gpu gpu;
  return !symm::IsAborted(gpu, view.internal) &&
         symm::TakeSignal(gpu, symm::SignalOf(view, from, channel), from);
}

// All threads of a block call it, and meet the block on each peer that gives the same channel.
// Those blocks must be able to run at the same time.
[[nodiscard]] __device__ inline bool BlockBarrier(const SymmetricView& view, unsigned channel) {
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int threads = blockDim.x * blockDim.y * blockDim.z;
  __syncthreads();
  bool has_met = true;
  for (int peer = thread; peer < view.ranks; peer += threads)
    has_met = has_met && (peer == view.rank || PutSignal(view, peer, channel));
  for (int peer = thread; peer < view.ranks; peer += threads)
    has_met = has_met && (peer == view.rank || WaitSignal(view, peer, channel));
  return __syncthreads_and(has_met) != 0;
}

// Null where there is no multicast. Only the functions below may use it, and they trap unless they
// were compiled for sm_90 or later by CUDA 12.2 or later.
template <class T>
__device__ T* MulticastBuffer(const SymmetricView& view) {
  return reinterpret_cast<T*>(view.multicast);
}

// The sum of every rank's four floats, or eight halves, which is accumulated in fp32.
__device__ inline float4 MultimemSum(const float4* address) {
  return symm::SumOfAll<symm::Float32>(address);
}
__device__ inline uint4 MultimemSumBFloat16(const uint4* address) {
  return symm::SumOfAll<symm::BFloat16>(address);
}
__device__ inline uint4 MultimemSumFloat16(const uint4* address) {
  return symm::SumOfAll<symm::Float16>(address);
}

// Stores 16 bytes to every rank.
template <class Vector>
__device__ void MultimemStore(Vector* address, const Vector& value) {
  static_assert(sizeof(Vector) == 16);
  symm::TrapUnless(CUSEAM_HAS_MULTIMEM);
  symm::Gpu().MulticastStore(reinterpret_cast<std::uint64_t>(address), value);
}

// Beside a barrier, it must come between a write and a later access of the same bytes if just one
// of them is through the multicast address, unless the writer's kernel has ended.
__device__ inline void FenceAliases() { symm::Gpu().FenceAliases(); }

#endif  // __CUDACC__

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_DEVICE_H_
