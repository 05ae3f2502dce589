#include "cuseam/fake_driver/hardware/visible_devices.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/hardware/hardware.h"

namespace cuseam::model {
namespace {

std::vector<int> InDeviceOrder(const MachineDescription& machine, std::string_view order) {
  Require(order == "FASTEST_FIRST" || order == "PCI_BUS_ID", CUDA_ERROR_INVALID_DEVICE,
          "CUDA_DEVICE_ORDER is neither FASTEST_FIRST nor PCI_BUS_ID");
  std::vector<int> gpus = DrivenGpus(machine);
  if (gpus.empty()) Fail(CUDA_ERROR_NO_DEVICE, machine.WhyGpusAreIgnored());
  if (order == "PCI_BUS_ID") return gpus;
  // NVIDIA does not publish its measure of speed.
  std::ranges::sort(gpus, {}, [&](int gpu) {
    const GpuModel& model = machine.gpus[gpu];
    return std::pair(
        -std::int64_t{model.sm_count()} * model.Attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE), gpu);
  });
  return gpus;
}

bool IsUuid(std::string_view item) { return item.starts_with("GPU-") || item.starts_with("MIG-"); }

// Dashes and letter case do not count, nor does whatever follows a whole UUID.
std::string DigitsOf(std::string_view uuid) {
  std::string digits;
  for (const char letter : uuid.substr(4)) {
    if (letter != '-') digits += letter >= 'A' && letter <= 'F' ? char(letter - 'A' + 'a') : letter;
  }
  return digits.substr(0, 2 * sizeof(CUuuid::bytes));
}

// Takes any prefix that only one GPU has.
std::optional<int> FindByUuid(const MachineDescription& machine, const std::vector<int>& gpus,
                              const std::string& item) {
  if (!IsUuid(item) || DigitsOf(item).empty()) return std::nullopt;
  const auto matches = [&](int gpu) {
    return DigitsOf(FormatUuid(UuidOf(machine, gpu))).starts_with(DigitsOf(item));
  };
  if (std::ranges::count_if(gpus, matches) != 1) return std::nullopt;
  return *std::ranges::find_if(gpus, matches);
}

// Reads as strtoul does: " +0abc" is 0.
std::optional<int> FindByIndex(const std::vector<int>& gpus, const std::string& item) {
  char* end = nullptr;
  const auto index = static_cast<unsigned>(std::strtoul(item.c_str(), &end, 10));
  if (end == item.c_str() || index >= gpus.size()) return std::nullopt;
  return gpus[index];
}

}  // namespace

std::vector<int> VisibleGpus(const MachineDescription& machine, const char* visible_devices,
                             const char* device_order) {
  Require(!machine.gpus.empty(), CUDA_ERROR_NO_DEVICE, "the machine has no GPU");
  std::vector<int> all =
      InDeviceOrder(machine, device_order != nullptr ? device_order : "FASTEST_FIRST");
  if (visible_devices == nullptr) return all;

  // The first item decides how all are spelled, and the list ends at the first that is invalid.
  const bool by_uuid = IsUuid(visible_devices);
  std::vector<int> visible;
  for (const std::string& item : internal::Split(visible_devices, ',')) {
    const std::optional<int> gpu =
        by_uuid ? FindByUuid(machine, all, item) : FindByIndex(all, item);
    if (!gpu) break;
    Require(std::ranges::find(visible, *gpu) == visible.end(), CUDA_ERROR_INVALID_DEVICE,
            "CUDA_VISIBLE_DEVICES names a GPU twice");
    visible.push_back(*gpu);
  }
  Require(!visible.empty(), CUDA_ERROR_NO_DEVICE,
          "CUDA_VISIBLE_DEVICES does not start with a GPU of the machine");
  return visible;
}

}  // namespace cuseam::model
