// One call into the runtime, and the function for each entry point that is more than a driver call.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_CALL_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_CALL_H_

#include <mutex>
#include <optional>
#include <set>

#include "cuseam/fake_driver/model/failure.h"
#include "cuseam/fake_driver/runtime/dispatcher.h"
#include "cuseam/fake_driver/runtime/registry.h"

namespace cuseam::runtime {

using model::Fail;
using model::Require;

inline void Check(CUresult result) { Require(result == CUDA_SUCCESS, result); }

// The runtime in one process.
struct Runtime {
  const int release;
  LoadedDriver (*const load)();
  Registry registry;

  // Set once. An error here is that of every later call.
  std::once_flag started;
  LoadedDriver driver;
  int device_count = 0;

  std::mutex retaining;
  std::set<CUdevice> retained;  // Guarded by `retaining`.
};

// It has no destructor, because exit handlers still use it.
struct ThreadState {
  struct Configuration {
    LaunchConfig config;
    Configuration* outer;
  };

  CUdevice device;  // For when no context is current.
  CUresult last_error;
  Configuration* configuration;  // Of a <<<>>> whose arguments are being evaluated.
};

class Call {
 public:
  Call(Runtime& runtime, StreamMode mode) : runtime_(runtime), mode_(mode) {}

  Runtime& runtime() { return runtime_; }
  int major() const { return runtime_.release / 1000; }
  StreamMode mode() const { return mode_; }
  ThreadState& thread();

  // Loads and initialises the driver, once, and gives the outcome.
  CUresult Start();

  // Each of these starts it, and fails the call if that failed.
  model::IAllRevisions& Driver();
  model::ContextStatus CurrentContext();
  CUdevice CurrentDevice();
  void RequireDevice(int device);
  void RequireDriver(int version);

  // Gives the device's primary context, alive. The runtime holds one reference to it.
  CUcontext Primary(CUdevice device);

  // The driver, with a context current: the program's own, or else the primary one.
  model::IAllRevisions& InContext();

  // As Check, for a last step whose result may be "not ready", which is too frequent to throw.
  void Return(CUresult result) { result_ = result; }

  // Gives the call's result, and keeps an error as the thread's last.
  CUresult Finish(CUresult failure);

 private:
  Runtime& runtime_;
  StreamMode mode_;
  CUresult result_ = CUDA_SUCCESS;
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
