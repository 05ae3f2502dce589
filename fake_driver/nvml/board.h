// What only NVML shows of a GPU. The readings are fixed: they are those of a healthy card that is
// ready for work and doing none. docs/nvml.md lists them.
#ifndef CUSEAM_FAKE_DRIVER_NVML_BOARD_H_
#define CUSEAM_FAKE_DRIVER_NVML_BOARD_H_

#include <chrono>
#include <cstdint>
#include <string>

#include "cuseam/driver/nvml_compat.h"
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

inline constexpr unsigned kFanPercent = 30;

// Of the built-in model that a GPU was copied from.
struct Card {
  unsigned least_watts;
  unsigned least_graphics_megahertz;
  unsigned slow_memory_megahertz;  // In the slower performance state, or 0 if there is only one.
  nvmlBrandType_t brand = NVML_BRAND_NVIDIA;
  unsigned fans = 0;
  bool can_have_ecc = true;
};

Card CardOf(const GpuModel& gpu);

inline bool IsGeForce(const GpuModel& gpu) { return CardOf(gpu).brand == NVML_BRAND_GEFORCE; }
inline bool HasGsp(const GpuModel& gpu) { return gpu.compute_capability() >= 75; }

// Before Ampere, a GPU retires pages.
inline bool RemapsRows(const GpuModel& gpu) { return gpu.compute_capability() >= 80; }

inline std::string SerialOf(int gpu) { return std::to_string(1'650'000'000'001 + gpu); }

inline unsigned PowerLimit(const GpuModel& gpu) { return gpu.power_limit_watts * 1000; }
inline unsigned PowerDraw(const GpuModel& gpu) { return PowerLimit(gpu) / 6; }
unsigned LeastPowerLimit(const GpuModel& gpu);

// The draw since the host started, so that it rises, and is the same in every process.
std::uint64_t Millijoules(const GpuModel& gpu);

inline bool HasEcc(const GpuModel& gpu) { return gpu.Attribute(CU_DEVICE_ATTRIBUTE_ECC_ENABLED); }

// Of the GPUs here, those that have NVLink have MIG, from Ampere on.
inline unsigned MostInstances(const GpuModel& gpu) {
  return gpu.nvlinks > 0 && gpu.compute_capability() >= 80 ? 7 : 0;
}

inline unsigned PcieGeneration(const GpuModel& gpu) {
  return gpu.compute_capability() >= 90 ? 5 : gpu.compute_capability() >= 80 ? 4 : 3;
}

// As NVML stamps its readings: in microseconds since 1970.
inline std::int64_t Now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace cuseam::nvml::board

#endif  // CUSEAM_FAKE_DRIVER_NVML_BOARD_H_
