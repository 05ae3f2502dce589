#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

// Making an array is not modelled, so no handle is one.
void ArrayGetInfo(Call& call, void* /*format*/, void* /*extent*/, unsigned* /*flags*/,
                  CUarray /*array*/) {
  call.InContext();
  Fail(CUDA_ERROR_INVALID_HANDLE, "the handle is not an array: the fake does not model making one");
}

}  // namespace cuseam::runtime
