#include "cuseam/fake_driver/hardware/resource.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/profiles/declarations.h"

namespace cuseam::model {
namespace {

// Callers copy resources freely, so all that we know of one must travel in its private bytes.
template <class T>
struct Private {
  static constexpr unsigned kMark = 0x5ea3c0de;
  unsigned mark = kMark;
  T value;
};

// Laid out as CUdevSmResource, whose fields grew with the toolkits.
struct PublicSms {
  unsigned count;
  unsigned min_partition;
  unsigned alignment;
  unsigned flags;
};

template <class T, class Public>
CUdevResource Encode(CUdevResourceType type, const T& value, const Public& visible) {
  static_assert(std::is_trivially_copyable_v<T>);
  static_assert(sizeof(Private<T>) <= sizeof CUdevResource::_internal_padding);
  const Private<T> hidden{.value = value};
  CUdevResource resource;
  std::memset(&resource, 0, sizeof resource);
  resource.type = type;
  std::memcpy(resource._internal_padding, &hidden, sizeof hidden);
  std::memcpy(resource._oversize, &visible, sizeof visible);
  return resource;
}

template <class T>
T Decode(const CUdevResource& resource) {
  Private<T> hidden;
  std::memcpy(&hidden, resource._internal_padding, sizeof hidden);
  Require(hidden.mark == Private<T>::kMark, CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION,
          "the resource is not one that the driver filled in");
  return hidden.value;
}

unsigned MaxConnections() {
  const char* setting = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS");
  const unsigned long wanted = setting != nullptr ? std::strtoul(setting, nullptr, 10) : 0;
  return wanted == 0 ? 8 : std::min(wanted, 32UL);
}

}  // namespace

Resources WholeDevice(CUdevice device, const GpuModel& model) {
  const Chip chip(model);
  return {{device, chip.all(), chip.min_partition(), chip.alignment()}, {device, MaxConnections()}};
}

CUdevResource EncodeResource(const SmResource& sms, int driver_version) {
  PublicSms visible{SmCountOf(sms.tpcs)};
  if (sms.from_split ? behaviour::kSplitSmsShowTheirAlignment.IsIn(driver_version)
                     : declared::k_CUdevSmResource_smCoscheduledAlignment.IsIn(driver_version)) {
    visible = {visible.count, sms.min_partition, sms.alignment, sms.flags};
  }
  return Encode(CU_DEV_RESOURCE_TYPE_SM, sms, visible);
}

CUdevResource EncodeResource(const Resources& resources, CUdevResourceType type,
                             int driver_version) {
  if (type == CU_DEV_RESOURCE_TYPE_SM) return EncodeResource(resources.sms, driver_version);
  const bool is_config = type == CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG;
  Require(is_config || type == CU_DEV_RESOURCE_TYPE_WORKQUEUE, CUDA_ERROR_INVALID_RESOURCE_TYPE,
          "this driver does not know the type of resource");
  return Encode(type, resources.workqueues, is_config ? resources.workqueues : WorkqueueConfig{});
}

SmResource DecodeSms(const CUdevResource& resource) {
  Require(resource.type == CU_DEV_RESOURCE_TYPE_SM, CUDA_ERROR_INVALID_RESOURCE_TYPE,
          "the resource is not one of SMs");
  return Decode<SmResource>(resource);
}

WorkqueueConfig DecodeWorkqueues(const CUdevResource& resource) {
  if (resource.type == CU_DEV_RESOURCE_TYPE_WORKQUEUE) {
    return {.device = Decode<WorkqueueConfig>(resource).device};
  }
  Require(resource.type == CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG, CUDA_ERROR_INVALID_RESOURCE_TYPE,
          "the resource is neither of SMs nor of work queues");
  WorkqueueConfig config;  // Callers fill these in themselves.
  std::memcpy(&config, resource._oversize, sizeof config);
  return config;
}

}  // namespace cuseam::model
