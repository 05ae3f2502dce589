// cuGetProcAddress.
#ifndef CUSEAM_FAKE_DRIVER_HARNESS_LOOKUP_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_LOOKUP_H_

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"

namespace cuseam::model {

struct LookupRequest {
  const char* name;
  void** function;
  int version;
  cuuint64_t flags;
};

// `addresses` are in the order of internal::Exports(). Neither throws.

// The first revision fails with CUDA_ERROR_NOT_FOUND, and then writes nothing.
CUresult LookUp(const LiveMachine& live_machine, void* const* addresses,
                const LookupRequest& request);

// The second succeeds with a null pointer.
CUresult LookUpWithStatus(const LiveMachine& live_machine, void* const* addresses,
                          const LookupRequest& request, CUdriverProcAddressQueryResult* status);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_LOOKUP_H_
