// All that a shell needs of the shared core, which holds the model and the C++ runtime.
#ifndef CUSEAM_FAKE_DRIVER_ABI_CORE_H_
#define CUSEAM_FAKE_DRIVER_ABI_CORE_H_

#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"

namespace cuseam::abi {

// The driver behind one loaded libcuda.so.1. It is never destroyed.
class ILibcuda {
 public:
  virtual model::IAllRevisions& driver(StreamMode mode) = 0;

  virtual CUresult GetProcAddress(const char* name, void** function, int version,
                                  cuuint64_t flags) = 0;
  virtual CUresult GetProcAddressV2(const char* name, void** function, int version,
                                    cuuint64_t flags, CUdriverProcAddressQueryResult* status) = 0;

 protected:
  ~ILibcuda() = default;
};

}  // namespace cuseam::abi

// `addresses` are those of the shell's own functions, in the order of internal::Exports().
extern "C" cuseam::abi::ILibcuda* CuseamAttachLibcuda(int release, void* const* addresses);

extern "C" cuseam::nvml::IAllRevisions* CuseamAttachLibnvml(int release);

#endif  // CUSEAM_FAKE_DRIVER_ABI_CORE_H_
