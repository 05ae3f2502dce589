// The stand-in's declarations against NVIDIA's nccl.h. against_nvidia compiles it.

#include <nccl.h>

#include <cstddef>
#include <type_traits>

#include "cuseam/fake_driver/nccl/types.h"

namespace ours = cuseam::nccl;

#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments) \
  static_assert(std::is_same_v<decltype(symbol), ncclResult_t parameters>);
#include "cuseam/fake_driver/nccl/entry_points.inc"

#define CUSEAM_NCCL_ERROR(code, name, description) static_assert(name == code);
#include "cuseam/driver/nccl_errors.inc"

#define SAME_VALUE(name) static_assert(int{ours::name} == int{name})
SAME_VALUE(ncclInt8);
SAME_VALUE(ncclUint8);
SAME_VALUE(ncclInt32);
SAME_VALUE(ncclUint32);
SAME_VALUE(ncclInt64);
SAME_VALUE(ncclUint64);
SAME_VALUE(ncclFloat16);
SAME_VALUE(ncclFloat32);
SAME_VALUE(ncclFloat64);
SAME_VALUE(ncclBfloat16);
SAME_VALUE(ncclFloat8e4m3);
SAME_VALUE(ncclFloat8e5m2);
SAME_VALUE(ncclNumTypes);
SAME_VALUE(ncclSum);
SAME_VALUE(ncclProd);
SAME_VALUE(ncclMax);
SAME_VALUE(ncclMin);
SAME_VALUE(ncclAvg);
SAME_VALUE(ncclNumOps);
SAME_VALUE(ncclScalarDevice);
SAME_VALUE(ncclScalarHostImmediate);

static_assert(ours::kUnset == NCCL_CONFIG_UNDEF_INT && ours::kConfigMagic == NCCL_API_MAGIC);
static_assert(ours::kNoColor == NCCL_SPLIT_NOCOLOR && ours::kShrinkAbort == NCCL_SHRINK_ABORT);
static_assert(ours::kWindowAlignment == NCCL_WIN_REQUIRED_ALIGNMENT);
static_assert(sizeof(ours::ncclUniqueId) == sizeof(ncclUniqueId));

// The fields that the stand-in reads.
#define SAME_FIELD(type, field)                                         \
  static_assert(offsetof(ours::type, field) == offsetof(type, field) && \
                std::is_same_v<decltype(ours::type::field), decltype(type::field)>)
SAME_FIELD(ncclConfig_t, size);
SAME_FIELD(ncclConfig_t, magic);
SAME_FIELD(ncclConfig_t, version);
SAME_FIELD(ncclConfig_t, blocking);
SAME_FIELD(ncclConfig_t, cgaClusterSize);
SAME_FIELD(ncclConfig_t, minCTAs);
SAME_FIELD(ncclConfig_t, maxCTAs);
SAME_FIELD(ncclConfig_t, splitShare);
SAME_FIELD(ncclConfig_t, collnetEnable);
SAME_FIELD(ncclConfig_t, CTAPolicy);
SAME_FIELD(ncclConfig_t, shrinkShare);
SAME_FIELD(ncclConfig_t, nvlsCTAs);
SAME_FIELD(ncclConfig_t, nChannelsPerNetPeer);
SAME_FIELD(ncclConfig_t, nvlinkCentricSched);
SAME_FIELD(ncclCollConfig_t, size);
SAME_FIELD(ncclCollConfig_t, magic);
SAME_FIELD(ncclCollConfig_t, algSelection);
SAME_FIELD(ncclCollConfig_t, forceAlgSelection);
SAME_FIELD(ncclCollConfig_t, launchCompletionEvent);
