// Internal: the settings of a custom GPU.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_GPU_SETTINGS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_GPU_SETTINGS_H_

#include <string_view>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/profiles/gpus.h"

namespace cuseam::internal {

// A copy of the built-in GPU `base`, under a new key.
Result<GpuModel> DeriveGpu(std::string_view key, std::string_view base);

Result<> SetGpuSetting(GpuModel& gpu, std::string_view key, std::string_view value);

// `attribute` is a number, or a name with or without CU_DEVICE_ATTRIBUTE_.
Result<> SetGpuAttribute(GpuModel& gpu, std::string_view attribute, std::string_view value);

}  // namespace cuseam::internal

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_GPU_SETTINGS_H_
