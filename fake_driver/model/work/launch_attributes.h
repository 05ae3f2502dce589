// The attributes of launches, which kernel nodes have too, and streams in part.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_WORK_LAUNCH_ATTRIBUTES_H_
#define CUSEAM_FAKE_DRIVER_MODEL_WORK_LAUNCH_ATTRIBUTES_H_

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/images/image.h"
#include "cuseam/fake_driver/profiles/gpus.h"

namespace cuseam::model {

struct Context;

inline constexpr int kGreatestPriority = -5;

inline int ClampPriority(int priority) { return std::clamp(priority, kGreatestPriority, 0); }

// For a stream.
inline int ClampPriority(const GpuModel& gpu, int priority) {
  return gpu.Attribute(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED) != 0
             ? ClampPriority(priority)
             : 0;
}

// The ids of CUlaunchAttributeID, some of which older toolkits lack.
enum class Attribute : unsigned {
  kIgnored,
  kAccessWindow,
  kCooperative,
  kSyncPolicy,
  kCluster,
  kClusterScheduling,
  kOverlapsPrevious,
  kProgrammaticEvent,
  kPriority,
  kSyncDomainMap,
  kSyncDomain,
  kPreferredCluster,
  kCompletionEvent,
  kUpdatableNode,
  kCarveout,
  kNvlinkScheduling = 16,
  kClusterMode,
  kSharedMemoryMode
};

// What a launch takes from its stream. They change speed alone.
struct Hints {
  CUaccessPolicyWindow window{};
  int priority = 0;
  std::array<unsigned char, 2> sync_domains = {0, 1};
  unsigned sync_domain = 0;
};

struct LaunchAttributes {
  // Whether a cluster's size, or the shared memory, may be more than every GPU allows.
  enum class Portability : unsigned { kAsTheFunctionSays, kRequired, kWaived };

  Hints hints;
  int cooperative = 0;
  std::optional<images::Extent> cluster;
  images::Extent preferred_cluster{};
  unsigned cluster_scheduling = 0;
  unsigned carveout = 0;
  Portability cluster_mode{};
  Portability shared_memory_mode{};
};

// Whether the id is one of the above.
bool IsKnown(Attribute id);

// These give false if the attribute is not one of the structure's. The setters check the value.
bool GetHint(const Hints& hints, Attribute id, CUlaunchAttributeValue& value);
bool SetHint(const Context& context, Hints& hints, Attribute id,
             const CUlaunchAttributeValue& value);
bool GetLaunchAttribute(const LaunchAttributes& attributes, Attribute id,
                        CUlaunchAttributeValue& value);
bool SetLaunchAttribute(const Context& context, LaunchAttributes& attributes, Attribute id,
                        const CUlaunchAttributeValue& value);

// The start of a value, as the type of one of its members.
template <class T>
T MemberOf(const CUlaunchAttributeValue& value) {
  T member;
  std::memcpy(&member, &value, sizeof member);
  return member;
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_WORK_LAUNCH_ATTRIBUTES_H_
