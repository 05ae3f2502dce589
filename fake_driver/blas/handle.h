#ifndef CUSEAM_FAKE_DRIVER_BLAS_HANDLE_H_
#define CUSEAM_FAKE_DRIVER_BLAS_HANDLE_H_

#include "cuseam/fake_driver/blas/call.h"
#include "cuseam/fake_driver/blas/matrix.h"
#include "cuseam/fake_driver/libraries/host.h"

namespace cuseam::blas {

enum class Math : int { kDefault, kTensorOperations, kPedantic, kTf32 };

// Of either library: cuBLASLt takes one of cuBLAS too.
struct Handle {
  // Its mode, without the flags that may be added to it.
  Math math() const { return static_cast<Math>(math_mode & 3); }

  // Reads a host's value at once.
  Scalar ScalarAt(const Call& call, const void* pointer, DataType type) const;

  template <class Work>
  void Launch(const Call& call, const Work& work) const {
    RequireItsDevice(call);
    libraries::Launch(call.name, stream, work);
  }

  void RequireItsDevice(const Call& call) const;

  CUdevice device = 0;
  int architecture = 0;  // 90 for compute capability 9.0.
  CUdeviceptr workspace = 0;
  CUstream stream = nullptr;
  int pointer_mode = 0;  // 1 if scalars and results are on the device.
  int atomics_mode = 0;
  int math_mode = 0;
  int sm_count_target = 0;
  int emulation_strategy = 0;
};

// Refuses a null handle, and one that has been destroyed.
Handle& Find(const Call& call, Handle* handle);

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_HANDLE_H_
