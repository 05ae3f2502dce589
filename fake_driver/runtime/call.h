// One call into the runtime, and the function for each entry point that is more than a driver call.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_CALL_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_CALL_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/fake_driver/runtime/dispatcher.h"
#include "cuseam/fake_driver/runtime/registry.h"

namespace cuseam::runtime {

using model::Fail;
using model::Require;
using model::RequireOutput;

// For the result of a driver call. Finish asks the driver for the reason.
inline void Check(CUresult result) {
  if (result != CUDA_SUCCESS) Fail(result, "");
}

// The runtime in one process.
struct Runtime {
  const int release;
  LoadedDriver (*const load)();
  Registry registry;

  std::once_flag loaded;
  LoadedDriver driver;

  // Set once. A failure here is that of every later call.
  std::once_flag started;
  std::optional<model::Failure> start_failure;
  int device_count = 0;
  std::atomic<bool> is_running = false;  // Whether it has started, and without a failure.

  std::mutex noting;
  std::set<std::string> too_new;  // What has been journalled. Guarded by `noting`.

  std::mutex retaining;
  std::set<CUdevice> retained;                     // Guarded by `retaining`.
  std::map<CUcontext, CUgreenCtx> green_contexts;  // Likewise.
};

// It has no destructor, because exit handlers still use it.
struct ThreadState {
  struct Configuration {
    LaunchConfig config;
    Configuration* outer;
  };

  CUdevice device;  // For when no context is current.
  // What to try in turn if its compute mode refuses a context. With no count, all the others.
  std::uint8_t other_devices[kMaxGpus];
  std::optional<std::uint8_t> other_device_count;
  CUresult last_error;
  Configuration* configuration;  // Of a <<<>>> whose arguments are being evaluated.
};

// "cudaErrorInvalidValue", as a release of the runtime names it.
const char* NameOfError(CUresult error, int release);

class Call {
 public:
  Call(Runtime& runtime, const char* name, StreamMode mode)
      : runtime_(runtime), name_(name), mode_(mode) {}

  Runtime& runtime() { return runtime_; }
  int major() const { return runtime_.release / 1000; }
  StreamMode mode() const { return mode_; }
  ThreadState& thread();

  // Loads the driver, once. Null if there is none.
  model::ILibcuda* Library();

  // Initialises it too, once, and gives any failure.
  const std::optional<model::Failure>& Start();

  // For a fault rule, which must have no effect.
  CUdevice DeviceWithoutStarting();
  [[noreturn]] void Inject(const model::Failure& fault);

  // Each of these starts it, and fails the call if that failed.
  model::IAllEntryPoints& Driver();
  model::ContextStatus CurrentContext();
  CUdevice CurrentDevice();
  void RequireDevice(int device);
  void RequireExport(std::string_view symbol);  // Of the driver, for a call that needs it.

  // Gives the device's primary context, alive. The runtime holds one reference to it.
  CUcontext Primary(CUdevice device);

  // The driver, with a context current: the program's own, or else the primary one.
  model::IAllEntryPoints& InContext();

  // As Check, for a last step whose result may be "not ready", which is too frequent to throw.
  void Return(CUresult result) { result_ = result; }

  // Gives the call's result, and keeps an error as the thread's last and tells its reason.
  CUresult Finish(std::optional<model::Failure> failure);

  // After Finish, why the call was refused.
  const std::string& reason() const { return reason_; }

 private:
  model::Failure LacksCall(const internal::Export& needed);
  std::string NeedsDriver(int needed, int actual) const;

  Runtime& runtime_;
  const char* name_;
  StreamMode mode_;
  CUresult result_ = CUDA_SUCCESS;
  std::string reason_;
  bool needs_newer_driver_ = false;  // A fault rule may give the same error, for another cause.
  bool is_injected_ = false;
};

#define CUSEAM_PREPEND_CALL(...) (Call & call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments) \
  void function CUSEAM_PREPEND_CALL parameters;
#define CUSEAM_CONTEXT_ROW(...)
#define CUSEAM_DRIVER_ROW(...)
#include "cuseam/fake_driver/runtime/entry_points.inc"
#undef CUSEAM_PREPEND_CALL

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_CALL_H_
