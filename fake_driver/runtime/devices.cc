// Versions, lookups, and each thread's device.

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

// Host memory can always be mapped, and the driver refuses the flag for it.
void SetPrimaryFlags(Call& call, CUdevice device, unsigned flags) {
  Check(call.Driver().DevicePrimaryCtxSetFlags(device, flags & ~CU_CTX_MAP_HOST));
}

// How many of the things that are asked for the device has. A field that is 0 asks for nothing.
template <class Properties>
int Merit(Call& call, int device, const void* request) {
  Properties wanted;
  Properties has{};
  std::memcpy(&wanted, request, sizeof wanted);
  (call.major() == 12 ? GetDevicePropertiesV2 : GetDeviceProperties)(call, &has, device);
  return (std::strncmp(wanted.identity.name, has.identity.name, sizeof has.identity.name) == 0) +
         (std::pair(has.major, has.minor) >= std::pair(wanted.major, wanted.minor)) +
         (has.major == wanted.major && has.minor == wanted.minor) +
         (has.identity.totalGlobalMem >= wanted.identity.totalGlobalMem) +
         (has.multiProcessorCount >= wanted.multiProcessorCount);
}

}  // namespace

void RuntimeGetVersion(Call& call, int* version) {
  RequireOutput(version);
  *version = call.runtime().release;
}

void DriverGetVersion(Call& call, int* version) {
  RequireOutput(version);
  call.Start();
  model::ILibcuda* library = call.Library();
  *version = library != nullptr ? library->driver(call.mode()).Version() : 0;
}

void GetDriverEntryPoint(Call& call, const char* name, void** function, unsigned long long flags,
                         CUdriverProcAddressQueryResult* status) {
  GetDriverEntryPointByVersion(call, name, function, call.runtime().release, flags, status);
}

void GetDriverEntryPointByVersion(Call& call, const char* name, void** function, unsigned version,
                                  unsigned long long flags,
                                  CUdriverProcAddressQueryResult* status) {
  call.Driver();
  if (flags == CU_GET_PROC_ADDRESS_DEFAULT && call.mode() == StreamMode::kPerThread) {
    flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  }
  const CUresult result =
      call.Library()->GetProcAddressV2(name, function, static_cast<int>(version), flags, status);
  Require(result != CUDA_ERROR_DEINITIALIZED, result, "the driver's exit handler has run");
  Require(
      result == CUDA_SUCCESS, result,
      name == nullptr || function == nullptr ? "the name, or the pointer for the result, is null"
      : flags > (CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
          ? "the flags are unknown"
          : "the version that is asked for is newer than the driver");
}

void GetDeviceCount(Call& call, int* count) {
  RequireOutput(count);
  call.Driver();
  *count = call.runtime().device_count;
}

void GetDevice(Call& call, int* device) {
  RequireOutput(device);
  *device = call.CurrentDevice();
}

void SetDevice(Call& call, int device) {
  Check(call.Driver().CtxSetCurrent(call.Primary(device)));
  call.thread().device = device;
  call.thread().other_device_count = 0;
}

void SetValidDevices(Call& call, int* devices, int count) {
  call.Driver();
  Require(count >= 0 && count <= call.runtime().device_count,
          "the count is not from 0 to that of the devices");
  Require(count == 0 || devices != nullptr, "the array of devices is null");
  for (const int device : std::span(devices, count)) call.RequireDevice(device);
  ThreadState& thread = call.thread();
  thread.device = count > 0 ? devices[0] : 0;
  thread.other_device_count.reset();
  if (count == 0) return;
  std::copy(devices + 1, devices + count, thread.other_devices);
  thread.other_device_count = count - 1;
}

void ChooseDevice(Call& call, int* device, const void* properties) {
  call.Driver();
  RequireOutput(device);
  Require(properties != nullptr, "the properties are null");
  for (int candidate = 0, best = -1; candidate < call.runtime().device_count; ++candidate) {
    const int merit = (call.major() == 12 ? Merit<DeviceProperties12>
                                          : Merit<DeviceProperties13>)(call, candidate, properties);
    if (merit > best) best = merit, *device = candidate;
  }
}

// Every GPU has had doubles since CUDA 7, so there is nothing to convert.
void KeepDouble(Call& call, double* /*number*/) { call.Driver(); }

void InitDevice(Call& call, int device, unsigned device_flags, unsigned flags) {
  constexpr unsigned kFlagsAreValid = 1;
  if ((flags & kFlagsAreValid) != 0) SetPrimaryFlags(call, device, device_flags);
  call.Primary(device);
}

// A context that the program made itself survives.
void DeviceReset(Call& call) {
  const model::ContextStatus current = call.CurrentContext();
  if (current.is_primary) Check(call.Driver().DevicePrimaryCtxReset(current.device));
}

void GetDeviceFlags(Call& call, unsigned* flags) {
  RequireOutput(flags);
  const model::ContextStatus current = call.CurrentContext();
  if (current.is_alive && !current.is_primary) return Check(call.Driver().CtxGetFlags(flags));
  int active = 0;
  Check(call.Driver().DevicePrimaryCtxGetState(call.CurrentDevice(), flags, &active));
  if (current.is_alive || current.context == nullptr) *flags |= CU_CTX_MAP_HOST;
}

void SetDeviceFlags(Call& call, unsigned flags) {
  SetPrimaryFlags(call, call.CurrentDevice(), flags);
  call.InContext();
}

void EnablePeerAccess(Call& call, int peer, unsigned flags) {
  IDriver& driver = call.InContext();
  Check(driver.CtxEnablePeerAccess(call.Primary(peer), flags));
}

void DisablePeerAccess(Call& call, int peer) {
  IDriver& driver = call.InContext();
  Check(driver.CtxDisablePeerAccess(call.Primary(peer)));
}

void ProfilerStop(Call& call) {
  if (call.CurrentContext().context != nullptr) Check(call.InContext().ProfilerStop());
}

}  // namespace cuseam::runtime
