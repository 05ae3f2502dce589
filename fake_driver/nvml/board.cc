#include "cuseam/fake_driver/nvml/board.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace cuseam::nvml::board {

Floors FloorsOf(const GpuModel& gpu) {
  // The H100's were read from one. It stands for any model with no row.
  constexpr Floors kH100{200, 345, 1593};
  constexpr std::pair<std::string_view, Floors> kOthers[] = {
      {"A100", {100, 210, 0}},
      {"L4", {40, 210, 405}},
      {"B200", {200, 120, 0}},
  };
  for (const auto& [model, floors] : kOthers) {
    if (model == gpu.base) return floors;
  }
  return kH100;
}

unsigned LeastPowerLimit(const GpuModel& gpu) {
  return std::min(FloorsOf(gpu).watts * 1000, PowerLimit(gpu));
}

std::uint64_t Millijoules(const GpuModel& gpu) {
  const std::uint64_t milliseconds =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return PowerDraw(gpu) * milliseconds / 1000;
}

}  // namespace cuseam::nvml::board
