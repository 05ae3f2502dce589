// The types of NCCL's interface under its own names, so that the fake builds without nccl.h.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_TYPES_H_
#define CUSEAM_FAKE_DRIVER_NCCL_TYPES_H_

#include <climits>
#include <cstddef>
#include <cstdint>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::nccl {
inline namespace types {

// NOLINTBEGIN(readability-identifier-naming)
enum ncclResult_t : int {
#define CUSEAM_NCCL_ERROR(code, name, description) name = code,
#include "cuseam/driver/nccl_errors.inc"
};

enum ncclDataType_t : int {
  ncclInt8,
  ncclUint8,
  ncclInt32,
  ncclUint32,
  ncclInt64,
  ncclUint64,
  ncclFloat16,
  ncclFloat32,
  ncclFloat64,
  ncclBfloat16,
  ncclFloat8e4m3,
  ncclFloat8e5m2,
  ncclNumTypes,
};

// The values from ncclNumOps on are the program's own operators.
enum ncclRedOp_t : int { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps };

enum ncclScalarResidence_t : int { ncclScalarDevice, ncclScalarHostImmediate };

using ncclComm_t = struct ncclComm*;
using ncclWindow_t = struct ncclWindow*;

struct ncclUniqueId {
  char internal[128];
};

struct ncclSimInfo_t;

inline constexpr int kUnset = INT_MIN;
inline constexpr unsigned kConfigMagic = 0xcafebeef;

// Each release adds fields to the ends of these two. A program's own may stop sooner, or later.
struct ncclConfig_t {
  std::size_t size = sizeof(ncclConfig_t);
  unsigned magic = kConfigMagic;
  unsigned version = 22800;
  int blocking = kUnset;
  int cgaClusterSize = kUnset;
  int minCTAs = kUnset;
  int maxCTAs = kUnset;
  const char* netName = nullptr;
  int splitShare = kUnset;
  int trafficClass = kUnset;
  const char* commName = nullptr;
  int collnetEnable = kUnset;
  int CTAPolicy = kUnset;
  int shrinkShare = kUnset;
  int nvlsCTAs = kUnset;
  int nChannelsPerNetPeer = kUnset;
  int nvlinkCentricSched = kUnset;
};

struct ncclCollConfig_t {
  std::size_t size = sizeof(ncclCollConfig_t);
  unsigned magic = kConfigMagic;
  unsigned version = 23200;
  void* ext = nullptr;
  int minCTAs = kUnset;
  int maxCTAs = kUnset;
  int nvlsCTAs = kUnset;
  int cgaClusterSize = kUnset;
  const char* algSelection = nullptr;
  int forceAlgSelection = 1;
  int CTAPolicy = kUnset;
  std::uint64_t userProfilerTag = 0;
  CUevent launchCompletionEvent = nullptr;
};
// NOLINTEND(readability-identifier-naming)

inline constexpr int kVersion = 23203;  // The release whose exports these are.
inline constexpr int kNoColor = -1;
inline constexpr int kShrinkAbort = 1;
inline constexpr std::size_t kWindowAlignment = 4096;

}  // namespace types
}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_TYPES_H_
