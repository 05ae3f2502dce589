// Between the runtime's descriptions of copies and the driver's.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_COPIES_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_COPIES_H_

#include <optional>

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

// Without one, the call is synchronous.
using OnStream = std::optional<CUstream>;

// Makes the runtime's own checks, unless the copy is empty.
CUDA_MEMCPY3D ToDriver(Call& call, const Copy3D& copy);
Copy3D FromDriver(Call& call, const CUDA_MEMCPY3D& copy);

// Fails if the direction is unknown.
CUDA_MEMCPY3D LinearCopy(CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction);

// The address of a range in a variable, or 0 for an empty range. `with_host` is the direction that
// suits the copy if its other end is host memory.
CUdeviceptr WithinVariable(Call& call, const void* symbol, size_t size, size_t offset,
                           Direction direction, Direction with_host);

// Submits a copy of depth 1 as a 2D one.
void CopyPlane(IDriver& driver, const CUDA_MEMCPY3D& copy, OnStream stream);

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_COPIES_H_
