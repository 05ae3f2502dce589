#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {

// A process may have a runtime of each major version.
ThreadState& Call::thread() {
  thread_local ThreadState states[2];
  return states[major() % 2];
}

CUresult Call::Start() {
  std::call_once(runtime_.started, [this] {
    auto& [library, error] = runtime_.driver = runtime_.load();
    if (library == nullptr) return;
    IDriver& driver = library->driver(mode_);
    error = driver.Version() / 1000 < major() ? kInsufficientDriver : driver.Init(0);
    if (error == CUDA_SUCCESS) error = driver.DeviceGetCount(&runtime_.device_count);
  });
  return runtime_.driver.error;
}

CUresult Call::Finish(CUresult failure) {
  const CUresult result = failure != CUDA_SUCCESS ? failure : result_;
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY) thread().last_error = result;
  return result;
}

model::IAllRevisions& Call::Driver() {
  Check(Start());
  return runtime_.driver.library->driver(mode_);
}

model::ContextStatus Call::CurrentContext() {
  model::ContextStatus current;
  Check(Driver().Peek(std::nullopt, &current));
  return current;
}

CUdevice Call::CurrentDevice() {
  const model::ContextStatus current = CurrentContext();
  return current.context != nullptr ? current.device : thread().device;
}

void Call::RequireDevice(int device) {
  Check(Start());
  Require(device >= 0 && device < runtime_.device_count, CUDA_ERROR_INVALID_DEVICE);
}

void Call::RequireDriver(int version) {
  Require(Driver().Version() >= version, kCallRequiresNewerDriver);
}

CUcontext Call::Primary(CUdevice device) {
  model::IAllRevisions& driver = Driver();
  model::ContextStatus primary;
  Check(driver.Peek(device, &primary));  // Before the lock, which a forked child must not take.
  const std::lock_guard lock(runtime_.retaining);
  Check(driver.Peek(device, &primary));
  if (runtime_.retained.contains(device)) {
    if (primary.is_alive) return primary.context;
    driver.DevicePrimaryCtxRelease(device);  // It fails if the program has released ours.
    runtime_.retained.erase(device);
  }
  Check(driver.DevicePrimaryCtxRetain(&primary.context, device));
  driver.Disown(primary.context);
  runtime_.retained.insert(device);
  return primary.context;
}

model::IAllRevisions& Call::InContext() {
  const model::ContextStatus current = CurrentContext();
  if (current.context == nullptr) {
    Check(Driver().CtxSetCurrent(Primary(thread().device)));
  } else if (current.is_primary) {
    Primary(current.device);
  } else {
    Require(current.is_alive, CUDA_ERROR_INVALID_CONTEXT);
  }
  return Driver();
}

}  // namespace cuseam::runtime
