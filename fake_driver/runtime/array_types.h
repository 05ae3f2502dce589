// The runtime's own types for arrays, textures and copies. See types.h.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::runtime {

// cudaMemcpyKind
enum class Direction : unsigned {
  kHostToHost,
  kHostToDevice,
  kDeviceToHost,
  kDeviceToDevice,
  kInferred
};

// cudaMemcpyAttributes
struct CopyAttributes {
  unsigned source_order;
  CUmemLocation source_hint;
  CUmemLocation target_hint;
  unsigned flags;
};

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_ARRAY_TYPES_H_
