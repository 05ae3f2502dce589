// The door to the model. Its header is light, so that the C shells can include it.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_

#include <memory>
#include <optional>
#include <string>

#include "cuseam/driver/driver.h"

struct CuseamLaunch;

namespace cuseam::internal {
struct Export;
}

namespace cuseam::model {

class DriverInstance;
struct LiveMachine;
enum class NoteKind : char;

// What the fake runtime needs to know before most calls.
struct ContextStatus {
  CUcontext context = nullptr;
  CUdevice device = 0;
  bool is_primary = false;
  bool is_alive = false;
};

// Every export of libcuda but the lookup.
class IAllEntryPoints : public IDriver {
 public:
#define CUSEAM_METHOD(method, parameters, arguments) virtual CUresult method parameters = 0;
#include "cuseam/fake_driver/model/other_entry_points.inc"

  // For an export with no row in either table of entry points.
  virtual CUresult Unlisted(const char* symbol) = 0;

  // The rest is for the runtime and the libraries. These are no calls: nothing traces or fails
  // them.

  // Of the device's primary context, or with no device, of the current one.
  virtual CUresult Peek(std::optional<CUdevice> device, ContextStatus* status) = 0;
  virtual bool IsKernel(const void* handle) = 0;

  // Why this thread's latest refused call, or Peek, was refused.
  virtual std::string LastReason() const = 0;

  // Its export, if that was because this driver lacks it. Otherwise null.
  virtual const internal::Export* WhatLastCallLacked() const = 0;
  virtual bool Exports(const internal::Export& function) const = 0;

  // Tells why a call failed, if the run asked for explanations. `error` is the name of its result.
  virtual void TellRefusal(const char* symbol, const std::string& error,
                           const std::string& reason) = 0;

  // Journals that the runtime needs a newer driver, and prints nothing.
  virtual void NoteRuntimeTooNew(const std::string& sentence) = 0;

  // Takes one reference to a handle out of the ledger: it is not the program's to release.
  virtual void Disown(const void* handle) = 0;

  // As Notices::Tell.
  virtual void Tell(NoteKind kind, const std::string& subject, const std::string& text) = 0;

  // It replaces none that the kernel has already.
  virtual void AddStandIn(const std::string& kernel, void (*stand_in)(const CuseamLaunch&)) = 0;
};

// The driver behind one loaded libcuda.so.1. It is never destroyed.
class ILibcuda {
 public:
  virtual IAllEntryPoints& driver(StreamMode mode) = 0;

  virtual CUresult GetProcAddress(const char* name, void** function, int version,
                                  cuuint64_t flags) = 0;
  virtual CUresult GetProcAddressV2(const char* name, void** function, int version,
                                    cuuint64_t flags, CUdriverProcAddressQueryResult* status) = 0;

  // Says which library asked for one of NVIDIA's private tables, from the address of its code.
  virtual CUresult RefuseExportTable(const void* caller) = 0;

 protected:
  ~ILibcuda() = default;
};

// `visible_devices` replaces CUDA_VISIBLE_DEVICES, and `rank` a launcher's variable.
std::shared_ptr<DriverInstance> NewInstance(std::shared_ptr<const LiveMachine> live_machine,
                                            std::optional<std::string> visible_devices,
                                            std::optional<int> rank);

// Calls the model for the entry points that the machine's driver has. Throws nothing.
std::unique_ptr<IAllEntryPoints> NewDispatcher(std::shared_ptr<DriverInstance> instance,
                                               StreamMode mode);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_DISPATCHER_H_
