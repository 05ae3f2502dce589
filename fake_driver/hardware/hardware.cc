#include "cuseam/fake_driver/hardware/hardware.h"

#include <cstdio>
#include <numeric>
#include <random>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/profiles/declarations.h"

namespace cuseam::model {

CUuuid UuidOf(const MachineDescription& machine, int gpu) {
  const std::string identity = machine.gpus[gpu].name + "#" + std::to_string(gpu);
  std::seed_seq seed(identity.begin(), identity.end());
  std::uint32_t words[sizeof(CUuuid::bytes)];
  seed.generate(std::begin(words), std::end(words));
  CUuuid uuid;
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) uuid.bytes[i] = static_cast<char>(words[i]);
  return uuid;
}

std::string FormatUuid(const CUuuid& uuid) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text = "GPU";
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[i]);
    text += {kDigits[byte >> 4], kDigits[byte & 15]};
  }
  return text;
}

PciAddress PciAddressOf(int gpu) { return {.bus = 0x18 + 3 * static_cast<unsigned>(gpu)}; }

std::optional<PciAddress> ParsePciAddress(const char* text) {
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the driver is as lenient.
  if (PciAddress pci;
      std::sscanf(text, "%x:%x:%x.%x", &pci.domain, &pci.bus, &pci.device, &pci.function) >= 3) {
    return pci;
  }
  if (PciAddress pci; std::sscanf(text, "%x:%x.%x", &pci.bus, &pci.device, &pci.function) == 3) {
    return pci;
  }
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  return std::nullopt;
}

std::vector<int> DrivenGpus(const MachineDescription& machine) {
  std::vector<int> gpus(machine.gpus.size());
  std::iota(gpus.begin(), gpus.end(), 0);
  std::erase_if(gpus,
                [&](int gpu) { return !machine.gpus[gpu].IsDrivenBy(machine.release.version); });
  return gpus;
}

bool IsOnNvSwitch(const MachineDescription& machine, int gpu) {
  return machine.gpus[gpu].nvlinks > 0 && machine.EffectiveTopology() != Topology::kPcie;
}

// A machine file can take it away, and only a switch can give it.
bool SupportsMulticast(const MachineDescription& machine, int gpu) {
  const GpuModel& model = machine.gpus[gpu];
  const auto own = model.attributes.find(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED);
  return (own == model.attributes.end() || own->second != 0) && IsOnNvSwitch(machine, gpu) &&
         machine.HasPeerAccess(model) && model.compute_capability() >= 90;
}

bool ArePeers(const MachineDescription& machine, int gpu, int other) {
  const auto can_be = [&](const GpuModel& model) {
    return machine.HasPeerAccess(model) &&
           model.Attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) != 0;
  };
  return gpu != other && can_be(machine.gpus[gpu]) && can_be(machine.gpus[other]) &&
         machine.gpus[gpu].compute_capability() == machine.gpus[other].compute_capability();
}

void RequireFeature(const GpuModel& gpu, int attribute, CUresult otherwise) {
  if (gpu.Attribute(attribute) != 0) return;
  Fail(otherwise, std::string("the GPU's CU_DEVICE_ATTRIBUTE_") +
                      internal::FindDeviceAttribute(attribute)->name + " is 0");
}

std::optional<int> AttributeOf(const MachineDescription& machine, int gpu, int attribute) {
  constexpr int kSmsInALocalityDomain = 157;
  const internal::DeviceAttribute* known = internal::FindDeviceAttribute(attribute);
  if (known == nullptr || known->first_driver > machine.release.version) return std::nullopt;
  const int of_model = machine.gpus[gpu].Attribute(attribute);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID:
      return PciAddressOf(gpu).domain;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
      return PciAddressOf(gpu).bus;
    case CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID:
      return PciAddressOf(gpu).device;
    case CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID:
      return gpu;
    case kSmsInALocalityDomain:  // There is one.
      return machine.gpus[gpu].Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    case CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED:
      return SupportsMulticast(machine, gpu);
    case CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES:
      return declared::k_CU_MEM_HANDLE_TYPE_FABRIC.IsIn(machine.release.version)
                 ? of_model
                 : of_model & ~CU_MEM_HANDLE_TYPE_FABRIC;
    default:
      return of_model;
  }
}

}  // namespace cuseam::model
