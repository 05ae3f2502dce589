// The runtime's types that the driver has no twin of. They are spelled out here because one build
// serves two major versions; tests/runtime/abi_check.cc compares them with NVIDIA's.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_TYPES_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_TYPES_H_

#include <cstddef>
#include <initializer_list>
#include <string>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/runtime/array_types.h"

namespace cuseam::runtime {

// The two sets of errors agree wherever they share a number. These are the runtime's alone.
inline constexpr auto kInvalidConfiguration = static_cast<CUresult>(9);
inline constexpr auto kInvalidPitch = static_cast<CUresult>(12);
inline constexpr auto kInvalidSymbol = static_cast<CUresult>(13);
inline constexpr auto kInvalidDirection = static_cast<CUresult>(21);
inline constexpr auto kInsufficientDriver = static_cast<CUresult>(35);
inline constexpr auto kCallRequiresNewerDriver = static_cast<CUresult>(36);
inline constexpr auto kMissingConfiguration = static_cast<CUresult>(52);
inline constexpr auto kInvalidDeviceFunction = static_cast<CUresult>(98);

// dim3
struct Extent {
  unsigned x, y, z;
};

// For traces.
std::string ToJson(const Extent& extent);

// cudaLaunchConfig_t
struct LaunchConfig {
  Extent grid;
  Extent block;
  std::size_t shared;
  CUstream stream;
  CUlaunchAttribute* attributes;
  unsigned attribute_count;
};

// cudaKernelNodeParams
struct KernelNode {
  const void* kernel;
  Extent grid;
  Extent block;
  unsigned shared;
  void** arguments;
  void** extra;
};

// The rest leave out the reserved words at their ends, which the runtime does not write.

// cudaPointerAttributes
struct PointerAttributes {
  enum Type { kUnregistered, kHost, kDevice, kManaged };

  Type type;
  int device;
  CUdeviceptr on_device;
  CUdeviceptr on_host;
};

// cudaFuncAttributes
struct FunctionAttributes {
  std::size_t shared, constant, local;
  int max_threads;
  int in_the_drivers_order[10];  // From CU_FUNC_ATTRIBUTE_NUM_REGS on.
  int cluster_policy;
  int any_cluster_size;
};

// cudaDeviceProp, with NVIDIA's names for its fields.
#define CUSEAM_PROPERTY(type, field, attribute) type field;
#define CUSEAM_PROPERTIES(field, ...) int field[std::initializer_list<int>{__VA_ARGS__}.size()];

struct DeviceIdentity {
  char name[256];
  CUuuid uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  std::size_t totalGlobalMem;
};

struct DeviceProperties12 {
  DeviceIdentity identity;
#define CUSEAM_RUNTIME_MAJOR 12
#include "cuseam/fake_driver/runtime/device_properties.inc"
#undef CUSEAM_RUNTIME_MAJOR
};

struct DeviceProperties13 {
  DeviceIdentity identity;
#define CUSEAM_RUNTIME_MAJOR 13
#include "cuseam/fake_driver/runtime/device_properties.inc"
#undef CUSEAM_RUNTIME_MAJOR
};

#undef CUSEAM_PROPERTY
#undef CUSEAM_PROPERTIES

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_TYPES_H_
