#include "cuseam/symm_mem/nvlinks.h"

#include <algorithm>
#include <string>

#include "cuseam/driver/nvml_interface.h"

namespace cuseam::symm {
namespace {

std::string NameOf(const CUuuid& uuid) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string name = "GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  for (const unsigned char byte : uuid.bytes)
    name.replace(name.find('x'), 2, {kDigits[byte >> 4], kDigits[byte & 15]});
  return name;
}

std::uint64_t NumberOf(const nvmlPciInfo_t& pci) {
  return (std::uint64_t{pci.domain} << 16 | pci.bus << 8 | pci.device) + 1;
}

std::uint64_t FarEnd(INvml& nvml, nvmlDevice_t device, unsigned link) {
  nvmlEnableState_t state = NVML_FEATURE_DISABLED;
  if (nvml.DeviceGetNvLinkState(device, link, &state) != NVML_SUCCESS ||
      state != NVML_FEATURE_ENABLED)
    return 0;
  nvmlIntNvLinkDeviceType_t type = NVML_NVLINK_DEVICE_TYPE_UNKNOWN;
  nvml.DeviceGetNvLinkRemoteDeviceType(device, link, &type);
  if (type == NVML_NVLINK_DEVICE_TYPE_SWITCH) return Links::kSwitch;
  nvmlPciInfo_t pci{};
  return nvml.DeviceGetNvLinkRemotePciInfo(device, link, &pci) == NVML_SUCCESS ? NumberOf(pci) : 0;
}

}  // namespace

Links FindLinks(INvml& nvml, const CUuuid& gpu) {
  Links links;
  if (nvml.Init() != NVML_SUCCESS) return links;
  nvmlDevice_t device = nullptr;
  nvmlPciInfo_t pci{};
  if (nvml.DeviceGetHandleByUUID(NameOf(gpu).c_str(), &device) == NVML_SUCCESS &&
      nvml.DeviceGetPciInfo(device, &pci) == NVML_SUCCESS) {
    links.self = NumberOf(pci);
    for (unsigned link = 0; link < links.far_ends.size(); ++link)
      links.far_ends[link] = FarEnd(nvml, device, link);
  }
  nvml.Shutdown();
  return links;
}

std::optional<unsigned> LinksBetween(const Links& ours, const Links& theirs) {
  if (ours.self == 0 || theirs.self == 0) return std::nullopt;
  if (&ours == &theirs) return 0;
  return std::ranges::count(ours.far_ends, theirs.self) +
         std::min(std::ranges::count(ours.far_ends, Links::kSwitch),
                  std::ranges::count(theirs.far_ends, Links::kSwitch));
}

}  // namespace cuseam::symm
