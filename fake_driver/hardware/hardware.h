// What follows from a machine's description: identities, links and attributes.
// `gpu` is an index into its GPUs, which is the order of the PCI bus and of NVML.
#ifndef CUSEAM_FAKE_DRIVER_HARDWARE_HARDWARE_H_
#define CUSEAM_FAKE_DRIVER_HARDWARE_HARDWARE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

// The same on every run.
CUuuid UuidOf(const MachineDescription& machine, int gpu);

// "GPU-01234567-89ab-cdef-0123-456789abcdef"
std::string FormatUuid(const CUuuid& uuid);

struct PciAddress {
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned device = 0;
  unsigned function = 0;

  bool operator==(const PciAddress&) const = default;
};

PciAddress PciAddressOf(int gpu);

// Takes domain:bus:device.function, without the domain or the function too.
std::optional<PciAddress> ParsePciAddress(const char* text);

// Those that the machine's driver does not ignore, in order.
std::vector<int> DrivenGpus(const MachineDescription& machine);

bool IsOnNvSwitch(const MachineDescription& machine, int gpu);
bool SupportsMulticast(const MachineDescription& machine, int gpu);
bool ArePeers(const MachineDescription& machine, int gpu, int other);

// Fails unless the GPU has the feature, which is an attribute that is 0 on those that do not.
void RequireFeature(const GpuModel& gpu, int attribute,
                    CUresult otherwise = CUDA_ERROR_NOT_SUPPORTED);

// Empty if the machine's release does not know the attribute.
std::optional<int> AttributeOf(const MachineDescription& machine, int gpu, int attribute);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARDWARE_HARDWARE_H_
