#include "cuseam/fake_driver/runtime/call.h"

#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::runtime {
namespace {

constexpr char kThisDriver[] = ", and this is driver ";

// A thread that has not chosen a device takes the first that will have it.
CUcontext PrimaryOfAValidDevice(Call& call) {
  ThreadState& thread = call.thread();
  const int others = thread.other_device_count.value_or(call.runtime().device_count - 1);
  CUdevice device = thread.device;
  for (int tried = 0;; ++tried) {
    try {
      CUcontext primary = call.Primary(device);
      thread.device = device;
      return primary;
    } catch (const model::Failure& failure) {
      if (failure.code != CUDA_ERROR_DEVICE_UNAVAILABLE || tried == others) throw;
    }
    device = thread.other_device_count ? thread.other_devices[tried] : (device + 1) % (others + 1);
  }
}

}  // namespace

// A process may have a runtime of each major version.
ThreadState& Call::thread() {
  thread_local ThreadState states[2];
  return states[major() % 2];
}

model::ILibcuda* Call::Library() {
  std::call_once(runtime_.loaded, [this] { runtime_.driver = runtime_.load(); });
  return runtime_.driver.library;
}

const std::optional<model::Failure>& Call::Start() {
  std::call_once(runtime_.started, [this] {
    runtime_.start_failure = model::Attempt([this] {
      if (Library() == nullptr) Fail(runtime_.driver.error, "the machine has no driver to load");
      model::IAllEntryPoints& driver = Library()->driver(mode_);
      if (driver.Version() / 1000 < major())
        Fail(kInsufficientDriver, NeedsDriver(major() * 1000, driver.Version()));
      CUresult result = driver.Init(0);
      if (result == CUDA_SUCCESS) result = driver.DeviceGetCount(&runtime_.device_count);
      if (result != CUDA_SUCCESS) {
        const internal::Export* needed = driver.WhatLastCallLacked();
        throw needed != nullptr ? LacksCall(*needed) : model::Failure{result, driver.LastReason()};
      }
      runtime_.is_running = true;
    });
  });
  return runtime_.start_failure;
}

std::string Call::NeedsDriver(int needed, int actual) const {
  return "runtime " + FormatVersion(runtime_.release) + " needs driver " + FormatVersion(needed) +
         " or later" + kThisDriver + FormatVersion(actual);
}

// The runtime cannot tell a call that is hidden from one that is too new.
model::Failure Call::LacksCall(const internal::Export& needed) {
  needs_newer_driver_ = true;
  const int actual = Library()->driver(mode_).Version();
  return {kCallRequiresNewerDriver,
          name_ + (needed.IsIn(actual) ? " needs " + std::string(needed.name) + ", which is hidden"
                                       : " of " + NeedsDriver(needed.first_driver, actual))};
}

CUresult Call::Finish(std::optional<model::Failure> failure) {
  CUresult result = failure ? failure->code : result_;
  if (result == CUDA_SUCCESS || result == CUDA_ERROR_NOT_READY) return result;
  // With no reason of the runtime's own, the result is that of its last call of the driver.
  if (result == CUDA_ERROR_NOT_SUPPORTED && (!failure || failure->reason.empty())) {
    model::Attempt([&] {
      if (const internal::Export* needed = Driver().WhatLastCallLacked())
        result = failure.emplace(LacksCall(*needed)).code;
    });
  }
  thread().last_error = result;
  model::Attempt([&] {
    if (failure) reason_ = failure->reason;
    if (Library() == nullptr) return;
    model::IAllEntryPoints& driver = Library()->driver(mode_);
    const bool is_too_new =
        driver.Version() / 1000 < major() ? result == kInsufficientDriver : needs_newer_driver_;
    if (reason_.empty()) reason_ = driver.LastReason();
    driver.TellRefusal(name_, NameOfError(result, runtime_.release), reason_);
    if (!is_too_new || is_injected_) return;
    const std::lock_guard lock(runtime_.noting);
    // Without the driver's number, so that releases which fail alike have one cause.
    const std::string need = failure->reason.substr(0, failure->reason.find(kThisDriver));
    if (runtime_.too_new.insert(need).second) driver.NoteRuntimeTooNew(need);
  });
  return result;
}

CUdevice Call::DeviceWithoutStarting() {
  CUdevice device = thread().device;
  if (runtime_.is_running) model::Attempt([&] { device = CurrentDevice(); });
  return device;
}

void Call::Inject(const model::Failure& fault) {
  is_injected_ = true;
  Fail(fault.code, fault.reason);
}

model::IAllEntryPoints& Call::Driver() {
  if (const std::optional<model::Failure>& failure = Start()) Fail(failure->code, failure->reason);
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
  Driver();
  Require(device >= 0 && device < runtime_.device_count, CUDA_ERROR_INVALID_DEVICE,
          "the process sees no device of that number");
}

void Call::RequireExport(std::string_view symbol) {
  const internal::Export& needed = *internal::FindExport(symbol);
  if (!Driver().Exports(needed)) throw LacksCall(needed);
}

CUcontext Call::Primary(CUdevice device) {
  model::IAllEntryPoints& driver = Driver();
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

model::IAllEntryPoints& Call::InContext() {
  const model::ContextStatus current = CurrentContext();
  if (current.context == nullptr) {
    Check(Driver().CtxSetCurrent(PrimaryOfAValidDevice(*this)));
  } else if (current.is_primary) {
    Primary(current.device);
  } else {
    Require(current.is_alive, CUDA_ERROR_INVALID_CONTEXT, "the current context has been destroyed");
  }
  return Driver();
}

}  // namespace cuseam::runtime
