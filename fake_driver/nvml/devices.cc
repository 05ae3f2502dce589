// A device's identity, memory, processes and sensors. The sensors are those of an idle GPU.

#include <algorithm>
#include <limits>
#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

template <class Info>
void ListProcesses(Session& session, nvmlDevice_t device, unsigned* count, Info* processes) {
  const int gpu = session.IndexOf(device);
  Require(count != nullptr, "the pointer to the count is null");
  const auto users = session.accounts->ProcessesOn(gpu);
  const unsigned room = std::exchange(*count, users.size());
  // With no room at all, the caller is asking how many there are.
  Require(room >= users.size(), NVML_ERROR_INSUFFICIENT_SIZE,
          room > 0 ? "the array is too short for the processes" : nullptr);
  for (const auto& [process, used] : users) {
    Info info{static_cast<unsigned>(process), used};
    if constexpr (requires { info.gpuInstanceId; }) {
      info.gpuInstanceId = info.computeInstanceId = std::numeric_limits<unsigned>::max();
    }
    Write(processes++, info);
  }
}

}  // namespace

void DeviceGetIndex(Session& session, nvmlDevice_t device, unsigned* index) {
  Write(index, session.IndexOf(device));
}

void DeviceGetMinorNumber(Session& session, nvmlDevice_t device, unsigned* minor) {
  DeviceGetIndex(session, device, minor);
}

void DeviceGetName(Session& session, nvmlDevice_t device, char* name, unsigned length) {
  WriteText(name, length, session.ModelOf(device).name);
}

void DeviceGetUUID(Session& session, nvmlDevice_t device, char* uuid, unsigned length) {
  WriteText(uuid, length,
            model::FormatUuid(model::UuidOf(session.machine(), session.IndexOf(device))));
}

void DeviceGetArchitecture(Session& session, nvmlDevice_t device,
                           nvmlDeviceArchitecture_t* architecture) {
  // The compute capability at which Turing, Ampere, Ada, Hopper and Blackwell each begin.
  constexpr int kFirst[] = {75, 80, 89, 90, 100};
  const int capability = session.ModelOf(device).compute_capability();
  Write(architecture,
        NVML_DEVICE_ARCH_VOLTA + (std::ranges::upper_bound(kFirst, capability) - kFirst));
}

void DeviceGetBrand(Session& session, nvmlDevice_t device, nvmlBrandType_t* brand) {
  session.IndexOf(device);
  Write(brand, NVML_BRAND_NVIDIA);
}

void DeviceGetCudaComputeCapability(Session& session, nvmlDevice_t device, int* major, int* minor) {
  Write(major, session.ModelOf(device).compute_capability() / 10);
  Write(minor, session.ModelOf(device).compute_capability() % 10);
}

void DeviceGetComputeMode(Session& session, nvmlDevice_t device, nvmlComputeMode_t* mode) {
  Write(mode, session.ModelOf(device).Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE));
}

// Of the GPUs here, those that have NVLink have MIG.
void DeviceGetMigMode(Session& session, nvmlDevice_t device, unsigned* current, unsigned* pending) {
  Require(session.ModelOf(device).nvlinks > 0, NVML_ERROR_NOT_SUPPORTED,
          "the GPU does not have MIG");
  Write(current, NVML_DEVICE_MIG_DISABLE);
  Write(pending, NVML_DEVICE_MIG_DISABLE);
}

// The first revision counts what the driver reserves as used.
void DeviceGetMemoryInfo(Session& session, nvmlDevice_t device, nvmlMemory_t* memory) {
  nvmlMemory_v2_t info{.version = nvmlMemory_v2};
  DeviceGetMemoryInfoV2(session, device, &info);
  Write(memory, nvmlMemory_t{info.total, info.free, info.reserved + info.used});
}

void DeviceGetMemoryInfoV2(Session& session, nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(memory);
  Require(memory->version == nvmlMemory_v2, NVML_ERROR_FUNCTION_NOT_FOUND,
          "the structure's version is not nvmlMemory_v2");
  const std::uint64_t used = session.accounts->Used(session.IndexOf(device));
  *memory = {nvmlMemory_v2, gpu.memory + gpu.reserved_memory, gpu.reserved_memory,
             gpu.memory - used, used};
}

void DeviceGetComputeRunningProcesses(Session& session, nvmlDevice_t device, unsigned* count,
                                      nvmlProcessInfo_t* processes) {
  ListProcesses(session, device, count, processes);
}

void DeviceGetComputeRunningProcessesV1(Session& session, nvmlDevice_t device, unsigned* count,
                                        nvmlProcessInfo_v1_t* processes) {
  ListProcesses(session, device, count, processes);
}

void DeviceGetComputeRunningProcessesV2(Session& session, nvmlDevice_t device, unsigned* count,
                                        nvmlProcessInfo_t* processes) {
  ListProcesses(session, device, count, processes);
}

void DeviceGetUtilizationRates(Session& session, nvmlDevice_t device,
                               nvmlUtilization_t* utilization) {
  session.IndexOf(device);
  Write(utilization, nvmlUtilization_t{});
}

void DeviceGetClockInfo(Session& session, nvmlDevice_t device, nvmlClockType_t type,
                        unsigned* megahertz) {
  session.IndexOf(device);
  Require(static_cast<unsigned>(type) <= NVML_CLOCK_VIDEO, NVML_ERROR_NOT_SUPPORTED,
          "the type of clock is unknown");
  DeviceGetMaxClockInfo(session, device, type, megahertz);
}

void DeviceGetMaxClockInfo(Session& session, nvmlDevice_t device, nvmlClockType_t type,
                           unsigned* megahertz) {
  constexpr int kVideoClock = 1545;
  const int kilohertz = session.ModelOf(device).Attribute(
      type == NVML_CLOCK_MEM ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
                             : CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
  Require(static_cast<unsigned>(type) <= NVML_CLOCK_VIDEO, "the type of clock is unknown");
  Write(megahertz, type == NVML_CLOCK_VIDEO ? kVideoClock : kilohertz / 1000);
}

void DeviceGetPowerUsage(Session& session, nvmlDevice_t device, unsigned* milliwatts) {
  Write(milliwatts, session.ModelOf(device).power_limit_watts * 1000 / 6);
}

void DeviceGetPowerManagementLimit(Session& session, nvmlDevice_t device, unsigned* milliwatts) {
  Write(milliwatts, session.ModelOf(device).power_limit_watts * 1000);
}

void DeviceGetTemperature(Session& session, nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                          unsigned* celsius) {
  session.IndexOf(device);
  Require(sensor == NVML_TEMPERATURE_GPU, "the sensor is unknown");
  Write(celsius, 39);
}

}  // namespace cuseam::nvml
