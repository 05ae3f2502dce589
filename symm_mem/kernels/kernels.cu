// The GPU's side of steps.h.

#include "cuseam/symm_mem/kernels/steps.h"

// Without multimem, a sum gives zeros and a store does nothing, which the self-test notices.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1202
#define CUSEAM_MULTIMEM(...) asm volatile(__VA_ARGS__)
#else
#define CUSEAM_MULTIMEM(...)
#endif

namespace cuseam::symm {
namespace {

struct Gpu {
  template <class T>
  using Word = std::conditional_t<sizeof(T) == 16, uint4, T>;

  template <class T>
  CUSEAM_SHARED T Load(std::uint64_t address) const {
    __builtin_assume(__isGlobal(reinterpret_cast<const void*>(address)));
    const Word<T> word = *reinterpret_cast<const Word<T>*>(address);
    return BitCast<T>(word);
  }

  template <class T>
  CUSEAM_SHARED void Store(std::uint64_t address, const T& value) const {
    __builtin_assume(__isGlobal(reinterpret_cast<const void*>(address)));
    *reinterpret_cast<Word<T>*>(address) = BitCast<Word<T>>(value);
  }

  template <class Element>
  CUSEAM_SHARED auto MulticastSum([[maybe_unused]] std::uint64_t address) const {
    uint4 sum = {};
#define CUSEAM_REDUCE(type)                                        \
  CUSEAM_MULTIMEM("multimem.ld_reduce.relaxed.sys.global.add" type \
                  " {%0, %1, %2, %3}, [%4];" : "=r"(sum.x),        \
                  "=r"(sum.y), "=r"(sum.z), "=r"(sum.w) : "l"(address) : "memory")
    if constexpr (std::is_same_v<Element, Float32>) {
      CUSEAM_REDUCE(".v4.f32");
    } else if constexpr (std::is_same_v<Element, BFloat16>) {
      CUSEAM_REDUCE(".acc::f32.v4.bf16x2");
    } else {
      CUSEAM_REDUCE(".acc::f32.v4.f16x2");
    }
    return BitCast<Pack<Element, kLanesOfAVector<Element>>>(sum);
  }

  template <class T>
  CUSEAM_SHARED void MulticastStore([[maybe_unused]] std::uint64_t address, const T& value) const {
    [[maybe_unused]] const auto words = BitCast<uint4>(value);
    CUSEAM_MULTIMEM(
        "multimem.st.relaxed.sys.global.v4.f32 [%0], {%1, %2, %3, %4};" : : "l"(address),
        "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w) : "memory");
  }

  CUSEAM_SHARED std::uint32_t Acquire(std::uint64_t address, bool on_one_gpu) const {
    std::uint32_t word;
    if (on_one_gpu) {
      asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    } else {
      asm volatile("ld.acquire.sys.global.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    }
    return word;
  }

  CUSEAM_SHARED void Release(std::uint64_t address, std::uint32_t word, bool on_one_gpu) const {
    if (on_one_gpu) {
      asm volatile("st.release.gpu.global.u32 [%0], %1;" : : "l"(address), "r"(word) : "memory");
    } else {
      asm volatile("st.release.sys.global.u32 [%0], %1;" : : "l"(address), "r"(word) : "memory");
    }
  }

  CUSEAM_SHARED void Relaxed(std::uint64_t address, std::uint32_t word) const {
    asm volatile("st.relaxed.sys.global.u32 [%0], %1;" : : "l"(address), "r"(word) : "memory");
  }

  CUSEAM_SHARED std::uint64_t Now() const {
    std::uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  }

  // The host's words are across the bus.
  CUSEAM_SHARED bool Pause(unsigned spins) const { return spins % 1024 == 0; }
};

// Orders accesses through a multicast address with those through the members' own.
CUSEAM_SHARED void FenceAliases(const Transfer& transfer) {
  if ((transfer.multicast_source | transfer.multicast_destination) != 0) {
    CUSEAM_MULTIMEM("fence.proxy.alias;" : : : "memory");
  }
}

template <class Element>
CUSEAM_SHARED void RunTransfer(const Transfer& transfer) {
  Gpu gpu;
  const bool meets =
      transfer.has_barriers && static_cast<int>(threadIdx.x) < transfer.waiting.ranks;
  BlockBarrier barrier(gpu, transfer, blockIdx.x, meets ? threadIdx.x : 0);
  bool stops = IsAborted(gpu, transfer.waiting);
  if (meets && !stops) {
    barrier.ArriveBefore(gpu);
    stops = !barrier.Wait(gpu);
  }
  if (__syncthreads_or(stops)) return;

  FenceAliases(transfer);
  MoveShare<Element>(gpu, transfer, blockIdx.x * kThreads + threadIdx.x, gridDim.x * kThreads);
  FenceAliases(transfer);

  __syncthreads();
  if (!meets) return;
  barrier.ArriveAfter(gpu);
  barrier.Wait(gpu);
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
CUSEAM_TRANSFER_KERNEL(cuseam_copy, Byte)

// One thread for each rank. No thread waits for a signal until all have been put.
extern "C" __global__ void cuseam_signal(const __grid_constant__ Signal signal) {
  Gpu gpu;
  const bool stops = IsAborted(gpu, signal.waiting) || !PutSignal(gpu, signal, threadIdx.x);
  if (!__syncthreads_or(stops)) TakeSignal(gpu, signal, threadIdx.x);
}

}  // namespace cuseam::symm
