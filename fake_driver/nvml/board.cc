#include "cuseam/fake_driver/nvml/board.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace cuseam::nvml::board {

Card CardOf(const GpuModel& gpu) {
  // The H100's were read from one. It stands for any model with no row.
  constexpr Card kH100{200, 345, 1593};
  constexpr std::pair<std::string_view, Card> kOthers[] = {
      {"A100", {100, 210, 0}},
      {"L4", {40, 210, 405}},
      {"B200", {200, 120, 0}},
      {"B300", {200, 120, 0}},
      {"T4", {60, 300, 405}},
      {"V100", {150, 135, 0, NVML_BRAND_TESLA}},
      {"A10G", {100, 210, 405}},
      {"L40S", {100, 210, 405}},
      {"RTX4090", {150, 210, 405, NVML_BRAND_GEFORCE, 2}},
      {"RTX5090", {400, 180, 405, NVML_BRAND_GEFORCE, 2, false}},
  };
  for (const auto& [model, card] : kOthers) {
    if (model == gpu.base) return card;
  }
  return kH100;
}

unsigned LeastPowerLimit(const GpuModel& gpu) {
  return std::min(CardOf(gpu).least_watts * 1000, PowerLimit(gpu));
}

std::uint64_t Millijoules(const GpuModel& gpu) {
  const std::uint64_t milliseconds =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return PowerDraw(gpu) * milliseconds / 1000;
}

}  // namespace cuseam::nvml::board
