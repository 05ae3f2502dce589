#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_VIRTUAL_MEMORY_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_VIRTUAL_MEMORY_H_

#include <memory>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

std::shared_ptr<MemoryHandle> FindMemoryHandle(Call& call, CUmemGenericAllocationHandle handle);

// Fails unless memory of this GPU, or of the host for kOnHost, can be shared in these ways.
void RequireHandleTypes(const Call& call, int gpu, unsigned long long types);

// The device that this process knows a GPU as, or null if the GPU is not visible.
const Device* DeviceOfGpu(const Process& process, int gpu);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_VIRTUAL_MEMORY_H_
