#include "cuseam/driver/owners.h"

#include <unistd.h>

#include <cstdio>

#include "cuseam/driver/check.h"

namespace cuseam {
namespace internal {

Provenance::Provenance(IDriver& driver) : driver_(&driver), process_(getpid()) {}

IDriver* Provenance::DriverForCleanUp() const {
  return driver_ != nullptr && process_ == getpid() ? driver_ : nullptr;
}

Result<> CheckRelease(const IDriver& driver, EntryPoint entry, CUresult code) {
  return Check(driver, entry, code == CUDA_ERROR_DEINITIALIZED ? CUDA_SUCCESS : code);
}

void WarnIfFailed(const Result<>& released) noexcept {
  if (!released) std::fprintf(stderr, "cuseam: %s\n", released.error().message.c_str());
}

}  // namespace internal

Result<OwnedStream> CreateStream(IDriver& driver, unsigned flags, int priority) {
  CUstream stream = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, StreamCreateWithPriority, &stream, flags, priority);
  return OwnedStream(driver, stream);
}

Result<OwnedEvent> CreateEvent(IDriver& driver, unsigned flags) {
  CUevent event = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, EventCreate, &event, flags);
  return OwnedEvent(driver, event);
}

Result<OwnedDeviceMemory> AllocateDeviceMemory(IDriver& driver, std::size_t size) {
  CUdeviceptr address = 0;
  CUSEAM_CALL_OR_RETURN(driver, MemAlloc, &address, size);
  return OwnedDeviceMemory(driver, address);
}

Result<OwnedHostMemory> AllocateHostMemory(IDriver& driver, std::size_t size, unsigned flags) {
  void* pointer = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, MemHostAlloc, &pointer, size, flags);
  return OwnedHostMemory(driver, pointer);
}

Result<PrimaryContext> PrimaryContext::Retain(IDriver& driver, CUdevice device) {
  PrimaryContext primary;
  CUSEAM_CALL_OR_RETURN(driver, DevicePrimaryCtxRetain, &primary.context_, device);
  primary.reference_ = {driver, device};
  return primary;
}

Result<ScopedContext> ScopedContext::Enter(IDriver& driver, CUcontext context) {
  CUSEAM_CALL_OR_RETURN(driver, CtxPushCurrent, context);
  return ScopedContext(driver);
}

}  // namespace cuseam
