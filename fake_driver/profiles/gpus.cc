#include "cuseam/fake_driver/profiles/gpus.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cuseam {
namespace {

struct ArchitectureDrivers {
  int from_capability;
  int first;
  std::optional<int> last;
};

// Newest first. From NVIDIA's release notes, and the device tables of its kernel modules.
constexpr ArchitectureDrivers kArchitectureDrivers[] = {
    {100, 12080}, {89, 11080}, {86, 11010}, {80, 11000}, {75, 10000}, {70, 9000, 13000},
};

const ArchitectureDrivers& DriversOf(int capability) {
  return *std::find_if(std::begin(kArchitectureDrivers), std::end(kArchitectureDrivers) - 1,
                       [&](const auto& row) { return row.from_capability <= capability; });
}

}  // namespace

int GpuModel::Attribute(int attribute) const {
  if (const auto own = attributes.find(attribute); own != attributes.end()) return own->second;
  const internal::DeviceAttribute* known = internal::FindDeviceAttribute(attribute);
  return known != nullptr ? known->on_h100 : 0;
}

int GpuModel::compute_capability() const {
  return Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
         Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

int GpuModel::FirstDriver() const {
  return first_driver.value_or(DriversOf(compute_capability()).first);
}

std::optional<int> GpuModel::LastDriver() const {
  return last_driver ? last_driver : DriversOf(compute_capability()).last;
}

bool GpuModel::IsDrivenBy(int release) const {
  return FirstDriver() <= release && release <= LastDriver().value_or(release);
}

void GpuModel::SetSmCount(int count) {
  constexpr int kLargestGpc = 18;
  attributes[CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = count;
  gpcs.assign((count + kLargestGpc - 1) / kLargestGpc, 0);
  for (int pair = 0; pair < count / 2; ++pair) gpcs[pair % gpcs.size()] += 2;
}

namespace internal {

std::span<const DeviceAttribute> DeviceAttributes() {
  static constexpr DeviceAttribute kAttributes[] = {
#include "cuseam/fake_driver/profiles/device_attributes.inc"
  };
  return kAttributes;
}

const DeviceAttribute* FindDeviceAttribute(int id) {
  const std::span<const DeviceAttribute> all = DeviceAttributes();
  return id >= 1 && std::cmp_less_equal(id, all.size()) ? &all[id - 1] : nullptr;
}

}  // namespace internal
}  // namespace cuseam
