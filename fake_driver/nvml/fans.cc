// Fans. Only GeForce cards have any, and theirs idle at the least speed that they can be set to.

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

void RequireFan(const GpuModel& gpu, unsigned fan,
                nvmlReturn_t otherwise = NVML_ERROR_INVALID_ARGUMENT) {
  Require(fan < board::CardOf(gpu).fans, otherwise, "the GPU has no such fan");
}

}  // namespace

void DeviceGetFanSpeed(Session& session, nvmlDevice_t device, unsigned* percent) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(percent);
  RequireFan(gpu, 0, NVML_ERROR_NOT_SUPPORTED);
  *percent = board::kFanPercent;
}

void DeviceGetFanSpeedV2(Session& session, nvmlDevice_t device, unsigned fan, unsigned* percent) {
  RequireFan(session.ModelOf(device), fan);
  Write(percent, board::kFanPercent);
}

void DeviceGetTargetFanSpeed(Session& session, nvmlDevice_t device, unsigned fan,
                             unsigned* percent) {
  DeviceGetFanSpeedV2(session, device, fan, percent);
}

void DeviceGetFanControlPolicyV2(Session& session, nvmlDevice_t device, unsigned fan,
                                 unsigned* policy) {
  constexpr unsigned kFollowsTemperature = 0;
  RequireFan(session.ModelOf(device), fan);
  Write(policy, kFollowsTemperature);
}

void DeviceGetMinMaxFanSpeed(Session& session, nvmlDevice_t device, unsigned* least,
                             unsigned* most) {
  RequireFan(session.ModelOf(device), 0);
  Write(least, board::kFanPercent);
  Write(most, 100);
}

void DeviceGetFanSpeedRPM(Session& session, nvmlDevice_t device, void* speed) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireVersion(speed, layout::kFanSpeed);
  RequireFan(gpu, 0);
  session.NotModelled("nvmlDeviceGetFanSpeedRPM");
}

void DeviceGetCoolerInfo(Session& session, nvmlDevice_t device, void* cooler) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireVersion(cooler, layout::kCooler);
  RequireFan(gpu, 0, NVML_ERROR_NOT_SUPPORTED);
  session.NotModelled("nvmlDeviceGetCoolerInfo");
}

}  // namespace cuseam::nvml
