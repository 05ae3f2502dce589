// Allocation, and what a pointer is. Unlike the driver, the runtime allocates and frees nothing
// without complaint.

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

// Clears the result, and says whether there is anything to allocate.
template <class Pointer>
bool Prepare(Call& call, Pointer* result, size_t size) {
  call.InContext();
  RequireOutput(result);
  *result = {};
  return size > 0;
}

}  // namespace

void Malloc(Call& call, CUdeviceptr* address, size_t size) {
  if (Prepare(call, address, size)) Check(call.Driver().MemAlloc(address, size));
}

void MallocPitch(Call& call, CUdeviceptr* address, size_t* pitch, size_t width, size_t height) {
  constexpr unsigned kElementSize = 4;
  const bool has_rows = Prepare(call, pitch, height);
  if (Prepare(call, address, width) && has_rows) {
    Check(call.Driver().MemAllocPitch(address, pitch, width, height, kElementSize));
  }
}

void MallocManaged(Call& call, CUdeviceptr* address, size_t size, unsigned flags) {
  if (Prepare(call, address, size)) Check(call.Driver().MemAllocManaged(address, size, flags));
}

void MallocHost(Call& call, void** pointer, size_t size) { HostAlloc(call, pointer, size, 0); }

void HostAlloc(Call& call, void** pointer, size_t size, unsigned flags) {
  if (Prepare(call, pointer, size)) Check(call.Driver().MemHostAlloc(pointer, size, flags));
}

void Free(Call& call, CUdeviceptr address) {
  IDriver& driver = call.InContext();
  if (address != 0) Check(driver.MemFree(address));
}

void FreeHost(Call& call, void* pointer) {
  IDriver& driver = call.InContext();
  if (pointer != nullptr) Check(driver.MemFreeHost(pointer));
}

void GetDefaultMemPool(Call& call, CUmemoryPool* pool, int device) {
  call.RequireDevice(device);
  Check(call.Driver().DeviceGetDefaultMemPool(pool, device));
}

void PointerGetAttributes(Call& call, PointerAttributes* attributes, CUdeviceptr address) {
  constexpr int kNoDevice = -2;
  RequireOutput(attributes);
  unsigned type = 0;
  unsigned is_managed = 0;
  PointerAttributes found{};
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                 CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void* answers[] = {&type, &is_managed, &found.device, &found.on_device, &found.on_host};
  Check(call.Driver().PointerGetAttributes(std::size(asked), asked, answers, address));
  found.type =
      is_managed != 0 ? PointerAttributes::kManaged : static_cast<PointerAttributes::Type>(type);
  *attributes = type != 0
                    ? found
                    : PointerAttributes{PointerAttributes::kUnregistered, kNoDevice, 0, address};
}

}  // namespace cuseam::runtime
