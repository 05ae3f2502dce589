// The fake's own layouts of NVML's structures, because toolkits differ in which they have, and in
// which revision a name stands for. layouts_test.cc compares them with NVIDIA's.
#ifndef CUSEAM_FAKE_DRIVER_NVML_LAYOUTS_H_
#define CUSEAM_FAKE_DRIVER_NVML_LAYOUTS_H_

#include <cstddef>
#include <cstdint>

#include "cuseam/fake_driver/nvml/arguments.h"

namespace cuseam::nvml::layout {

// Each of these shapes serves several functions.

struct Number {
  unsigned version, value;
};

struct WideNumber {
  unsigned version;
  std::uint64_t value;
};

template <std::size_t kLength>
struct Text {
  unsigned version;
  char text[kLength];
};

// The system.

struct ConfidentialSettings {
  unsigned version, environment, feature, developer_mode, multi_gpu_mode;
};

struct Uuid {
  static constexpr unsigned kText = 1, kBytes = 2;

  unsigned version, form;
  char value[41];
};

struct SystemEventSet {
  unsigned version;
  void* set;
};

struct SystemEventRegistration {
  unsigned version;
  std::uint64_t types;
  void* set;
};

struct SystemEventWait {
  unsigned version, milliseconds;
  void *set, *events;
  unsigned room, count;
};

// Links.

struct ExtendedPci {
  unsigned version, domain, bus, device, device_id, subsystem_id, base_class, subclass;
  char bus_id[32];
};

// The first revision has no version, and ends with the state. The second lacks the summary.
struct Fabric {
  unsigned char cluster_uuid[16];
  nvmlReturn_t status;
  unsigned clique;
  unsigned char state;
  unsigned health_mask;
  unsigned char health_summary;
};

inline constexpr unsigned kFabric2 =
    VersionOf(sizeof(unsigned) + offsetof(Fabric, health_summary), 2);
inline constexpr unsigned kFabric3 = VersionOf(sizeof(unsigned) + sizeof(Fabric), 3);

struct Platform {
  unsigned version;
  unsigned char guid[16], chassis[16], slot, tray, host, peer_type, module;
};

// Memory.

struct ConfidentialMemory {
  std::uint64_t protected_kibibytes, unprotected_kibibytes;
};

struct SramErrors {
  unsigned version;
  std::uint64_t counters[11];
  unsigned is_over_threshold;
};

struct Repairs {
  unsigned version, is_channel_pending, is_tpc_pending;
};

// Clocks and temperatures.

struct ClockOffsets {
  unsigned version, type, state;
  int current, least, most;
};

struct DomainLoads {
  struct Domain {
    unsigned is_present, percent, raise_at, lower_at;
  };

  unsigned flags;
  Domain domains[8];
};

struct PowerMizer {
  unsigned current, requested, supported;
};

struct Temperature {
  unsigned version, sensor;
  int celsius;
};

struct ThermalSensors {
  struct Sensor {
    int controller, least, most, celsius, target;
  };

  unsigned count;
  Sensor sensors[3];
};

// Processes.

struct ProcessDetail {
  unsigned process;
  std::uint64_t used;
  unsigned gpu_instance, compute_instance;
  std::uint64_t used_protected;
};

struct ProcessDetails {
  static constexpr unsigned kCompute = 0, kKinds = 3;

  unsigned version, kind, count;
  ProcessDetail* processes;
};

struct ProcessSamples {
  unsigned version, count;
  std::uint64_t since;
  void* samples;
};

// Of these, the fake reads only the version.
inline constexpr unsigned kCooler = VersionOf(16, 1);
inline constexpr unsigned kCurrentPowerProfiles = VersionOf(100, 1);
inline constexpr unsigned kFanSpeed = VersionOf(12, 1);
inline constexpr unsigned kGpmSupport = 1;
inline constexpr unsigned kNvLinkInfo1 = VersionOf(8, 1);
inline constexpr unsigned kNvLinkInfo2 = VersionOf(1612, 2);
inline constexpr unsigned kPowerProfiles = VersionOf(11256, 1);
inline constexpr unsigned kUniqueSramErrors = VersionOf(16, 1);

}  // namespace cuseam::nvml::layout

#endif  // CUSEAM_FAKE_DRIVER_NVML_LAYOUTS_H_
