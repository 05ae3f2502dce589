// What the runtime's callers name a kernel by.
#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_KERNELS_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_KERNELS_H_

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

// Takes a registered kernel or the handle of one. Null for anything else.
CUkernel FindKernel(Call& call, const void* kernel);

// In the current context. From CUDA 13 on, it takes a function's handle too.
CUfunction FindFunction(Call& call, const void* kernel);

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_KERNELS_H_
