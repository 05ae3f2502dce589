// The resources that green contexts are made of, and their form in a caller's CUdevResource.
#ifndef CUSEAM_FAKE_DRIVER_HARDWARE_RESOURCE_H_
#define CUSEAM_FAKE_DRIVER_HARDWARE_RESOURCE_H_

#include <optional>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/hardware/chip.h"

namespace cuseam::model {

struct SmResource {
  CUdevice device = 0;
  TpcSet tpcs;
  unsigned min_partition = 0;
  unsigned alignment = 0;
  unsigned flags = 0;
  bool for_large_clusters = false;
  bool from_split = false;  // It cannot be split again until a context has been made of it.
};

// Laid out as CUdevWorkqueueConfigResource, which toolkits before 13.1 lack.
struct WorkqueueConfig {
  CUdevice device = 0;
  unsigned concurrency_limit = 0;
  unsigned sharing_scope = 0;
};

struct Resources {
  SmResource sms;
  WorkqueueConfig workqueues;
};

// What cuDevResourceGenerateDesc makes.
struct ResourceDescription {
  CUdevResourceDesc handle = nullptr;
  std::optional<SmResource> sms;
  std::optional<WorkqueueConfig> workqueues;
};

Resources WholeDevice(CUdevice device, const GpuModel& model);

// Fills in the public fields that a driver of this version does.
CUdevResource EncodeResource(const SmResource& sms, int driver_version);
CUdevResource EncodeResource(const Resources& resources, CUdevResourceType type,
                             int driver_version);

// These fail unless the resource is of the type, and one that the fake made.
SmResource DecodeSms(const CUdevResource& resource);
WorkqueueConfig DecodeWorkqueues(const CUdevResource& resource);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARDWARE_RESOURCE_H_
