// Internal: the Machine of waits.h that a GPU is.
#ifndef CUSEAM_SYMM_MEM_KERNELS_GPU_H_
#define CUSEAM_SYMM_MEM_KERNELS_GPU_H_

#ifdef __CUDACC__

#include <type_traits>

#include "cuseam/symm_mem/kernels/elements.h"

// Without multimem, a sum gives zeros and a store does nothing, which the self-test notices.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1202
#define CUSEAM_HAS_MULTIMEM 1
#define CUSEAM_MULTIMEM(...) asm volatile(__VA_ARGS__)
#else
#define CUSEAM_HAS_MULTIMEM 0
#define CUSEAM_MULTIMEM(...)
#endif

// Of a word of 32 or 64 bits.
#define CUSEAM_LOAD(how, word, address)                                              \
  if constexpr (sizeof word == 4) {                                                  \
    asm volatile("ld." how ".u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory"); \
  } else {                                                                           \
    asm volatile("ld." how ".u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory"); \
  }
#define CUSEAM_STORE(how, address, word)                                             \
  if constexpr (sizeof word == 4) {                                                  \
    asm volatile("st." how ".u32 [%0], %1;" : : "l"(address), "r"(word) : "memory"); \
  } else {                                                                           \
    asm volatile("st." how ".u64 [%0], %1;" : : "l"(address), "l"(word) : "memory"); \
  }

namespace cuseam::symm {

struct Gpu {
  // What one instruction moves it as.
  template <class T>
  using Word = std::conditional_t<sizeof(T) == 16, uint4,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, T>>;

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

  template <class Flag>
  CUSEAM_SHARED Flag Acquire(std::uint64_t address, bool on_one_gpu) const {
    Flag word;
    if (on_one_gpu) {
      CUSEAM_LOAD("acquire.gpu.global", word, address)
    } else {
      CUSEAM_LOAD("acquire.sys.global", word, address)
    }
    return word;
  }

  template <class Flag>
  CUSEAM_SHARED void Release(std::uint64_t address, Flag word, bool on_one_gpu) const {
    if (on_one_gpu) {
      CUSEAM_STORE("release.gpu.global", address, word)
    } else {
      CUSEAM_STORE("release.sys.global", address, word)
    }
  }

  template <class Flag>
  CUSEAM_SHARED void Relaxed(std::uint64_t address,
                             Flag word) const {CUSEAM_STORE("relaxed.sys.global", address, word)}

  // These order no data. The comment in their PTX tells them from the accesses that do.
  CUSEAM_SHARED std::uint32_t ReadStatus(std::uint64_t address) const {
    std::uint32_t word;
    asm volatile("ld.acquire.sys.global.u32 %0, [%1]; // status"
                 : "=r"(word)
                 : "l"(address)
                 : "memory");
    return word;
  }

  CUSEAM_SHARED bool IsSet(std::uint64_t address) const {
    std::uint32_t word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1]; // status" : "=r"(word) : "l"(address));
    return word != 0;
  }

  template <class Flag>
  CUSEAM_SHARED void WriteStatus(std::uint64_t address, Flag word) const {
    *reinterpret_cast<volatile Flag*>(address) = word;
  }

  CUSEAM_SHARED std::uint64_t Now() const {
    std::uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  }

  // The host's words are across the bus.
  CUSEAM_SHARED bool Pause(unsigned spins) const { return spins % 1024 == 0; }

  // Orders accesses through a multicast address with those through the members' own.
  CUSEAM_SHARED void FenceAliases() const { CUSEAM_MULTIMEM("fence.proxy.alias;" : : : "memory"); }
};

}  // namespace cuseam::symm

#undef CUSEAM_LOAD
#undef CUSEAM_STORE

#endif  // __CUDACC__

#endif  // CUSEAM_SYMM_MEM_KERNELS_GPU_H_
