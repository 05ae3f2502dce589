// Move-only owners of driver resources, and a scoped current context.
#ifndef CUSEAM_DRIVER_OWNERS_H_
#define CUSEAM_DRIVER_OWNERS_H_

#include <sys/types.h>

#include <cstddef>
#include <utility>

#include "cuseam/driver/driver.h"

namespace cuseam {
namespace internal {

// The driver that a resource came from, and the process that made it.
class Provenance {
 public:
  Provenance() = default;
  explicit Provenance(IDriver& driver);

  explicit operator bool() const { return driver_ != nullptr; }

  // Null in a forked child, where the resource is still the parent's.
  IDriver* DriverForCleanUp() const;

 private:
  IDriver* driver_ = nullptr;
  pid_t process_ = 0;
};

// During process exit the driver has already released everything, which counts as success.
Result<> CheckRelease(const IDriver& driver, EntryPoint entry, CUresult code);

// For destructors, which have nobody to return an error to.
void WarnIfFailed(const Result<>& released) noexcept;

}  // namespace internal

// Releases a handle when destroyed. The driver must outlive it.
//
// A failure to release is printed to standard error; call Reset to get it instead. In a forked
// child, and once the driver has shut down, releasing does nothing and says nothing.
template <class Handle, EntryPoint kEntry, CUresult (IDriver::*kRelease)(Handle)>
class Owner {
 public:
  Owner() = default;
  Owner(IDriver& driver, Handle handle) : provenance_(driver), handle_(handle) {}

  Owner(Owner&& other) noexcept
      : provenance_(std::exchange(other.provenance_, {})),
        handle_(std::exchange(other.handle_, {})) {}

  Owner& operator=(Owner&& other) noexcept {
    Owner taken(std::move(other));
    std::swap(provenance_, taken.provenance_);
    std::swap(handle_, taken.handle_);
    return *this;
  }

  ~Owner() { internal::WarnIfFailed(Reset()); }

  explicit operator bool() const { return static_cast<bool>(provenance_); }
  Handle get() const { return handle_; }

  // Gives the handle to the caller, unreleased.
  [[nodiscard]] Handle Detach() {
    provenance_ = {};
    return std::exchange(handle_, {});
  }

  // Releases now. The owner is empty afterwards, even on failure.
  Result<> Reset() {
    IDriver* driver = provenance_.DriverForCleanUp();
    const Handle handle = Detach();
    if (driver == nullptr) return {};
    return internal::CheckRelease(*driver, kEntry, (driver->*kRelease)(handle));
  }

 private:
  internal::Provenance provenance_;
  Handle handle_{};
};

using OwnedContext = Owner<CUcontext, EntryPoint::kCtxDestroy, &IDriver::CtxDestroy>;
using OwnedGreenContext =
    Owner<CUgreenCtx, EntryPoint::kGreenCtxDestroy, &IDriver::GreenCtxDestroy>;
using OwnedStream = Owner<CUstream, EntryPoint::kStreamDestroy, &IDriver::StreamDestroy>;
using OwnedEvent = Owner<CUevent, EntryPoint::kEventDestroy, &IDriver::EventDestroy>;
using OwnedDeviceMemory = Owner<CUdeviceptr, EntryPoint::kMemFree, &IDriver::MemFree>;
using OwnedHostMemory = Owner<void*, EntryPoint::kMemFreeHost, &IDriver::MemFreeHost>;
using OwnedMemoryHandle =
    Owner<CUmemGenericAllocationHandle, EntryPoint::kMemRelease, &IDriver::MemRelease>;
using OwnedModule = Owner<CUmodule, EntryPoint::kModuleUnload, &IDriver::ModuleUnload>;
using OwnedGraph = Owner<CUgraph, EntryPoint::kGraphDestroy, &IDriver::GraphDestroy>;
using OwnedGraphExec =
    Owner<CUgraphExec, EntryPoint::kGraphExecDestroy, &IDriver::GraphExecDestroy>;

// These create in the current context.
Result<OwnedStream> CreateStream(IDriver& driver, unsigned flags = CU_STREAM_NON_BLOCKING,
                                 int priority = 0);
Result<OwnedEvent> CreateEvent(IDriver& driver, unsigned flags = CU_EVENT_DISABLE_TIMING);
Result<OwnedDeviceMemory> AllocateDeviceMemory(IDriver& driver, std::size_t size);
Result<OwnedHostMemory> AllocateHostMemory(IDriver& driver, std::size_t size, unsigned flags = 0);

// One reference to a device's primary context, which is the one that the CUDA runtime uses.
class PrimaryContext {
 public:
  // Does not make the context current.
  static Result<PrimaryContext> Retain(IDriver& driver, CUdevice device);

  PrimaryContext() = default;

  explicit operator bool() const { return static_cast<bool>(reference_); }
  CUcontext get() const { return reference_ ? context_ : nullptr; }
  CUdevice device() const { return reference_.get(); }
  Result<> Reset() { return reference_.Reset(); }

 private:
  Owner<CUdevice, EntryPoint::kDevicePrimaryCtxRelease, &IDriver::DevicePrimaryCtxRelease>
      reference_;
  CUcontext context_ = nullptr;
};

// Makes a context current on this thread, and restores the previous one when destroyed.
// Destroy scopes in reverse order, on the thread that entered them.
class ScopedContext {
 public:
  static Result<ScopedContext> Enter(IDriver& driver, CUcontext context);

 private:
  explicit ScopedContext(IDriver& driver) : pop_(driver, nullptr) {}

  Owner<CUcontext*, EntryPoint::kCtxPopCurrent, &IDriver::CtxPopCurrent> pop_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_OWNERS_H_
