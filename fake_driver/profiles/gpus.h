// The kinds of GPU that a fake machine can hold.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_GPUS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_GPUS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam {

// To make your own, copy a built-in one and change it.
struct GpuModel {
  std::string key;        // "H100", as a machine's list of GPUs names it.
  std::string base;       // The key of the built-in model that this is, or was copied from.
  std::string name;       // What cuDeviceGetName gives.
  bool recorded = false;  // Read from the hardware, not from public specifications.
  std::uint64_t memory = 0;
  std::uint64_t reserved_memory = 0;  // On top of that. Only NVML shows it.

  // Values by CUdevice_attribute, where they differ from an H100's.
  std::map<int, int> attributes;

  // The SMs of each GPC. Any that are left of the SM count stand alone, in pairs.
  std::vector<int> gpcs;

  int nvlinks = 0;
  int power_limit_watts = 0;
  bool peer_access = true;  // Whether it can reach another GPU's memory. GeForce cards cannot.

  // The releases that drive it, as 12080 for 12.8, where they are not those of its architecture.
  std::optional<int> first_driver;
  std::optional<int> last_driver;

  // Whatever the release. Those that depend on the slot or the topology are the machine's.
  int Attribute(int attribute) const;

  int sm_count() const { return Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT); }
  int compute_capability() const;  // 90 for 9.0.

  int FirstDriver() const;
  std::optional<int> LastDriver() const;  // Empty while the newest release drives it.
  bool IsDrivenBy(int release) const;

  // Also spreads the SMs evenly over as many GPCs as they need.
  void SetSmCount(int count);

  bool operator==(const GpuModel&) const = default;
};

// The H100 is first.
const std::vector<GpuModel>& BuiltInGpus();

namespace internal {

struct DeviceAttribute {
  int id;
  const char* name;  // Without CU_DEVICE_ATTRIBUTE_.
  int first_driver;
  int on_h100;
};

std::span<const DeviceAttribute> DeviceAttributes();

// Null if no release knows it.
const DeviceAttribute* FindDeviceAttribute(int id);

// Those that are too new for some toolkits to name.
inline constexpr int kAttributeDecompressAlgorithms = 136;
inline constexpr int kAttributeDecompressLength = 137;
inline constexpr int kAttributePciDeviceId = 139;
inline constexpr int kAttributePciSubsystemId = 140;
inline constexpr int kAttributeHostNumaVirtualMemory = 141;
inline constexpr int kAttributeHostNumaPools = 142;
inline constexpr int kAttributeHostNumaMultinodeIpc = 143;
inline constexpr int kAttributeHostPools = 144;
inline constexpr int kAttributeHostVirtualMemory = 145;
inline constexpr int kAttributeAtomicReduction = 148;

}  // namespace internal
}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_GPUS_H_
