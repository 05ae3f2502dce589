// What only NVML shows of a GPU. The readings are fixed: they are those of a healthy card that is
// ready for work and doing none. docs/nvml.md lists them.
#ifndef CUSEAM_FAKE_DRIVER_NVML_BOARD_H_
#define CUSEAM_FAKE_DRIVER_NVML_BOARD_H_

#include <chrono>
#include <cstdint>
#include <string>

#include "cuseam/fake_driver/profiles/gpus.h"

namespace cuseam::nvml::board {

// An H100's, for every model.
inline constexpr char kPartNumber[] = "692-2G520-0200-000";
inline constexpr char kVbios[] = "96.00.DA.00.0C";
inline constexpr char kInforomImage[] = "G520.0200.00.05";
inline constexpr char kOemObject[] = "2.1";
inline constexpr char kEccObject[] = "7.16";

inline constexpr int kCelsius = 39;
inline constexpr int kMemoryCelsius = 42;
inline constexpr int kGpuLimitCelsius = 87;
inline constexpr int kSlowdownCelsius = 89;
inline constexpr int kShutdownCelsius = 95;
inline constexpr int kMemoryLimitCelsius = 95;

inline constexpr unsigned kPcieLanes = 16;

// Of the built-in model that a GPU was copied from.
struct Floors {
  unsigned watts;
  unsigned graphics_megahertz;
  unsigned memory_megahertz;  // In the slower performance state, or 0 if there is only one.
};

Floors FloorsOf(const GpuModel& gpu);

inline std::string SerialOf(int gpu) { return std::to_string(1'650'000'000'001 + gpu); }

inline unsigned PowerLimit(const GpuModel& gpu) { return gpu.power_limit_watts * 1000; }
inline unsigned PowerDraw(const GpuModel& gpu) { return PowerLimit(gpu) / 6; }
unsigned LeastPowerLimit(const GpuModel& gpu);

// The draw since the host started, so that it rises, and is the same in every process.
std::uint64_t Millijoules(const GpuModel& gpu);

inline bool HasEcc(const GpuModel& gpu) { return gpu.Attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED); }

// Of the GPUs here, those that have NVLink have MIG.
inline unsigned MostInstances(const GpuModel& gpu) { return gpu.nvlinks > 0 ? 7 : 0; }

inline unsigned PcieGeneration(const GpuModel& gpu) {
  return gpu.compute_capability() >= 90 ? 5 : 4;
}

// As NVML stamps its readings: in microseconds since 1970.
inline std::int64_t Now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace cuseam::nvml::board

#endif  // CUSEAM_FAKE_DRIVER_NVML_BOARD_H_
