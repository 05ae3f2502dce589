// What the kernels with planted faults share.
#ifndef CUSEAM_TESTS_CHECKS_PLANTED_H_
#define CUSEAM_TESTS_CHECKS_PLANTED_H_

// `out` is 4,096 zeros. `thread` is its place in the block.
#define KERNEL(name)                                                             \
  __device__ __forceinline__ void name##_body(int* out, bool fixed, int thread); \
  extern "C" __global__ void name(int* out, int fixed) {                         \
    name##_body(out, fixed != 0, threadIdx.x);                                   \
  }                                                                              \
  __device__ __forceinline__ void name##_body(int* out, bool fixed, int thread)

__device__ inline unsigned SharedAddress(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__device__ inline void CopyAsync(int* to, const int* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(SharedAddress(to)), "l"(from)
               : "memory");
}

struct Mbarrier {
  __device__ void Start(int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(SharedAddress(this)), "r"(count)
                 : "memory");
  }

  __device__ void Arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(SharedAddress(this)) : "memory");
  }

  __device__ void Wait(int parity) {
    for (int is_over = 0; is_over == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(is_over)
          : "r"(SharedAddress(this)), "r"(parity)
          : "memory");
    }
  }

  // Arrives, and holds the phase open until the copy is over.
  __device__ void Fetch(void* to, const void* from, int size) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::
            "r"(SharedAddress(this)),
        "r"(SharedAddress(to)), "l"(from), "r"(size)
        : "memory");
  }

  unsigned long long state;
};

#endif  // CUSEAM_TESTS_CHECKS_PLANTED_H_
