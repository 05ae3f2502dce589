// What the runtime's scenes of arrays have in common.

#ifndef CUSEAM_TESTS_ARRAYS_RUNTIME_SUPPORT_H_
#define CUSEAM_TESTS_ARRAYS_RUNTIME_SUPPORT_H_

#include "cuseam/tests/arrays/notes.h"
#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {

inline constexpr cudaChannelFormatDesc kWord{16, 16, 0, 0, cudaChannelFormatKindUnsigned};
inline constexpr cudaChannelFormatDesc kByte{8, 0, 0, 0, cudaChannelFormatKindUnsigned};
inline constexpr cudaChannelFormatDesc kFloat{32, 0, 0, 0, cudaChannelFormatKindFloat};

inline cudaArray_t NewArray(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t made = nullptr;
  Must(cudaMalloc3DArray(&made, &format, extent, flags));
  return made;
}

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_ARRAYS_RUNTIME_SUPPORT_H_
