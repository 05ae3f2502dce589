// Advice about managed memory. It changes speed alone, so it is checked and has no effect.

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

void RequireManaged(Call& call, CUdeviceptr address, std::size_t size) {
  Require(size > 0 &&
          RequireRange(call.process(), address, size, false).kind == Allocation::Kind::kManaged);
}

// The CPU stands for any place on the host.
CUdevice DeviceAt(const CUmemLocation& location) {
  constexpr int kLastHostLocation = 4;
  Require(location.type != CU_MEM_LOCATION_TYPE_INVALID &&
          static_cast<unsigned>(location.type) <= kLastHostLocation);
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
}

}  // namespace

void MemAdvise(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device) {
  RequireManaged(call, address, size);
  Require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
  const bool names_device =
      advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
  if (names_device && device != CU_DEVICE_CPU) FindDevice(call, device);
}

void MemAdviseV2(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice,
                 CUmemLocation location) {
  MemAdvise(call, address, size, advice, DeviceAt(location));
}

void MemPrefetchAsync(Call& call, CUdeviceptr address, size_t size, CUdevice device,
                      CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  RequireManaged(call, address, size);
  if (device != CU_DEVICE_CPU) FindDevice(call, device);
  ForbidWhileCapturing(*on);
  Submit(call, on, {});
}

void MemPrefetchAsyncV2(Call& call, CUdeviceptr address, size_t size, CUmemLocation location,
                        unsigned flags, CUstream stream) {
  Require(flags == 0);
  MemPrefetchAsync(call, address, size, DeviceAt(location), stream);
}

void StreamAttachMemAsync(Call& call, CUstream stream, CUdeviceptr address, size_t size,
                          unsigned flags) {
  const StreamPtr on = FindStream(call, stream);
  const Allocation* allocation = call.process().allocations.FindBase(address);
  Require(allocation != nullptr && allocation->kind == Allocation::Kind::kManaged &&
          (size == 0 || size == allocation->size));
  Require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
          (flags == CU_MEM_ATTACH_SINGLE && !on->is_legacy()));
}

}  // namespace cuseam::model
