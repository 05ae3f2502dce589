// All that a shell needs of the shared core, which holds the model and the C++ runtime.
#ifndef CUSEAM_FAKE_DRIVER_ABI_CORE_H_
#define CUSEAM_FAKE_DRIVER_ABI_CORE_H_

#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"

namespace cuseam::runtime {
class IRuntime;
}  // namespace cuseam::runtime

// `addresses` are those of the shell's own functions, in the order of internal::Exports().
extern "C" cuseam::model::ILibcuda* CuseamAttachLibcuda(int release, void* const* addresses);

extern "C" cuseam::runtime::IRuntime* CuseamAttachLibcudart(int release);

extern "C" cuseam::nvml::IAllEntryPoints* CuseamAttachLibnvml(int release);

#endif  // CUSEAM_FAKE_DRIVER_ABI_CORE_H_
