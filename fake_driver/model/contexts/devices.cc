#include <algorithm>
#include <cstdio>
#include <cstring>
#include <limits>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

void RequireOrdinal(const Process& process, CUdevice ordinal, CUresult otherwise) {
  if (ordinal >= 0 && std::cmp_less(ordinal, process.contexts.devices.size())) return;
  Fail(otherwise, "there is no device " + std::to_string(ordinal) + ": the process sees " +
                      internal::Counted(process.contexts.devices.size(), "device"));
}

Device& FindDevice(Call& call, CUdevice ordinal, CUresult otherwise) {
  Process& process = call.process();
  RequireOrdinal(process, ordinal, otherwise);
  return process.contexts.devices[ordinal];
}

void DeviceGetCount(Call& call, int* count) {
  const Process& process = call.process();
  RequireOutput(count);
  *count = static_cast<int>(process.contexts.devices.size());
}

void DeviceGet(Call& call, CUdevice* device, int ordinal) {
  call.process();
  RequireOutput(device);
  *device = FindDevice(call, ordinal).ordinal;
}

void DeviceGetName(Call& call, char* name, int length, CUdevice device) {
  call.process();
  RequireOutput(name);
  const std::string& product = FindDevice(call, device).model->name;
  if (length <= 0) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given no room for the name");
  std::fill_n(name, length, '\0');
  product.copy(name, length - 1);
}

void DeviceGetUuid(Call& call, CUuuid* uuid, CUdevice device) {
  call.process();
  RequireOutput(uuid);
  *uuid = UuidOf(call.machine(), FindDevice(call, device).gpu);
}

void DeviceGetUuidV1(Call& call, CUuuid* uuid, CUdevice device) {
  DeviceGetUuid(call, uuid, device);
}

void DeviceTotalMem(Call& call, size_t* bytes, CUdevice device) {
  call.process();
  RequireOutput(bytes);
  *bytes = FindDevice(call, device).model->memory;
}

void DeviceTotalMemV1(Call& call, unsigned* bytes, CUdevice device) {
  size_t wide = 0;
  DeviceTotalMem(call, bytes != nullptr ? &wide : nullptr, device);
  *bytes = std::min<size_t>(wide, std::numeric_limits<unsigned>::max());
}

void DeviceGetAttribute(Call& call, int* value, CUdevice_attribute attribute, CUdevice device) {
  call.process();
  RequireOutput(value);
  const std::optional<int> known =
      AttributeOf(call.machine(), FindDevice(call, device).gpu, attribute);
  if (!known)
    Fail(CUDA_ERROR_INVALID_VALUE,
         "this driver does not know attribute " + std::to_string(attribute));
  *value = *known;
}

void DeviceGetProperties(Call& call, CUdevprop* properties, CUdevice device) {
  const GpuModel& gpu = *FindDevice(call, device).model;
  RequireOutput(properties);
  *properties = {
      .maxThreadsPerBlock = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .sharedMemPerBlock = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
      .totalConstantMemory = gpu.Attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
      .SIMDWidth = gpu.Attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .memPitch = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
      .regsPerBlock = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
      .clockRate = gpu.Attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
      .textureAlign = gpu.Attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)};
  for (int axis = 0; axis < 3; ++axis) {
    properties->maxThreadsDim[axis] = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    properties->maxGridSize[axis] = gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
  }
}

void DeviceGetLuid(Call& call, char* luid, unsigned* node_mask, CUdevice device) {
  FindDevice(call, device);
  RequireOutput(luid);
  RequireOutput(node_mask);
  Fail(CUDA_ERROR_NOT_SUPPORTED, "only Windows gives a device a LUID");
}

// Execution affinity needs MPS, which no fake machine runs.
void DeviceGetExecAffinitySupport(Call& call, int* is_supported, CUexecAffinityType /*type*/,
                                  CUdevice device) {
  FindDevice(call, device);
  RequireOutput(is_supported);
  *is_supported = 0;
}

// The one notification is of going over a budget that only Windows sets, so none is ever made.
void DeviceRegisterAsyncNotification(Call& call, CUdevice device, CUasyncCallback callback,
                                     void* /*data*/, CUasyncCallbackHandle* handle) {
  Device& found = FindDevice(call, device);
  Require(callback != nullptr, "the callback is null");
  if (handle == nullptr)
    call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given a null pointer for the handle");
  *handle = *found.listeners.insert(reinterpret_cast<CUasyncCallbackHandle>(NewHandle())).first;
}

void DeviceUnregisterAsyncNotification(Call& call, CUdevice device, CUasyncCallbackHandle handle) {
  Require(FindDevice(call, device).listeners.erase(handle) > 0,
          "the callback is not registered for the device");
}

void DeviceComputeCapability(Call& call, int* major, int* minor, CUdevice device) {
  call.process();
  RequireOutput(major);
  RequireOutput(minor);
  DeviceGetAttribute(call, major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  DeviceGetAttribute(call, minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

// Into a short buffer it writes what fits, and fails.
void DeviceGetPCIBusId(Call& call, char* bus_id, int length, CUdevice device) {
  call.process();
  RequireOutput(bus_id);
  Require(length > 0, "the length of the buffer is not positive");
  const PciAddress pci = PciAddressOf(FindDevice(call, device).gpu);
  Require(std::snprintf(bus_id, length, "%04X:%02X:%02X.%X", pci.domain, pci.bus, pci.device,
                        pci.function) < length,
          "the buffer is too short for the bus id");
}

void DeviceGetByPCIBusId(Call& call, CUdevice* device, const char* bus_id) {
  const Process& process = call.process();
  RequireOutput(device);
  Require(bus_id != nullptr, "the bus id is null");
  const std::optional<PciAddress> pci = ParsePciAddress(bus_id);
  Require(pci.has_value(), "the bus id is not of the form domain:bus:device.function");
  const auto found = std::ranges::find_if(process.contexts.devices, [&](const Device& visible) {
    return PciAddressOf(visible.gpu) == pci;
  });
  Require(found != process.contexts.devices.end(), CUDA_ERROR_INVALID_DEVICE,
          "no visible device has that bus id");
  *device = found->ordinal;
}

}  // namespace cuseam::model
