#include "cuseam/driver/owners.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "cuseam/driver/check.h"

namespace cuseam {
namespace internal {
namespace {

// Zero at first, and again in the child of any kind of fork. Null before Linux 4.14.
std::atomic<pid_t>* NewWordWipedByFork() {
  constexpr std::size_t kSize = sizeof(std::atomic<pid_t>);
  void* page = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED || madvise(page, kSize, MADV_WIPEONFORK) != 0) return nullptr;
  return static_cast<std::atomic<pid_t>*>(page);
}

// getpid is a system call, and each owner asks twice.
pid_t ThisProcess() {
  static std::atomic<pid_t>* const remembered = NewWordWipedByFork();
  if (remembered == nullptr) return getpid();
  if (*remembered == 0) *remembered = getpid();
  return *remembered;
}

}  // namespace

Provenance::Provenance(IDriver& driver) : driver_(&driver), process_(ThisProcess()) {}

IDriver* Provenance::DriverForCleanUp() const {
  return driver_ != nullptr && process_ == ThisProcess() ? driver_ : nullptr;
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
