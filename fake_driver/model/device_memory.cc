#include <utility>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

using Kind = Allocation::Kind;

void MemGetInfo(Call& call, size_t* free, size_t* total) {
  const Device& device = *CurrentWideContext(call)->device;
  SetIfWanted(free, device.model->memory - call.process().arena->accounts().Used(device.gpu));
  SetIfWanted(total, device.model->memory);
}

void MemAlloc(Call& call, CUdeviceptr* address, size_t size) {
  const ContextPtr context = CurrentWideContext(call);
  ForbidUnsafeCall(call);
  Require(address != nullptr);
  *address = 0;
  Require(size > 0);
  *address = Allocate(call.process(), context, Kind::kDevice, size).base;
  call.Hand(HandleKind::kDeviceMemory, *address, size);
}

void MemAllocPitch(Call& call, CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                   unsigned element_size) {
  CurrentWideContext(call);
  Require(pitch != nullptr && (element_size == 4 || element_size == 8 || element_size == 16));
  *pitch = RoundUp(width, kAllocationAlignment);  // An overflow gives 0, which is refused below.
  MemAlloc(call, address, CheckedSize(*pitch, height));
}

// Its pages stay on the host, so it takes none of the device's capacity.
void MemAllocManaged(Call& call, CUdeviceptr* address, size_t size, unsigned flags) {
  const ContextPtr context = CurrentWideContext(call);
  ForbidUnsafeCall(call);
  Require(address != nullptr && size > 0 &&
          (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
  *address = Allocate(call.process(), context, Kind::kManaged, size).base;
  call.Hand(HandleKind::kDeviceMemory, *address, size);
}

void MemFree(Call& call, CUdeviceptr address) {
  Process& process = call.process();
  if (!call.thread().context_stack.empty()) CurrentWideContext(call);
  ForbidUnsafeCall(call);
  if (address == 0) return;
  Allocation* allocation = process.allocations.FindBase(address);
  Require(allocation != nullptr && !allocation->of_module);
  if (allocation->graph != nullptr) return FreeOutsideGraph(process, *allocation, nullptr);
  if (allocation->kind == Kind::kPooled) return FreeToPool(process, address, 0, nullptr);
  Require(allocation->kind == Kind::kDevice || allocation->kind == Kind::kManaged);
  SynchronizeAndFree(call, address);
}

}  // namespace cuseam::model
