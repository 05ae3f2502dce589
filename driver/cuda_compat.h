// cuda.h, plus what toolkits from 12.0 on lack of it. This is the only place that tests the
// toolkit's version: features depend on the running driver, never on the build.
#ifndef CUSEAM_DRIVER_CUDA_COMPAT_H_
#define CUSEAM_DRIVER_CUDA_COMPAT_H_

#include <cuda.h>  // IWYU pragma: export

#if CUDA_VERSION < 12000
#error "cuseam needs the headers of CUDA 12.0 or later. It still runs on drivers from 11.4."
#endif

namespace cuseam::internal {
inline constexpr int kToolkitVersion = CUDA_VERSION;
}  // namespace cuseam::internal

// NOLINTBEGIN: the names are NVIDIA's.
#if CUDA_VERSION < 12010
struct CUmulticastObjectProp {
  unsigned numDevices;
  size_t size;
  unsigned long long handleTypes;
  unsigned long long flags;
};
enum CUmulticastGranularity_flags : unsigned {
  CU_MULTICAST_GRANULARITY_MINIMUM = 0,
  CU_MULTICAST_GRANULARITY_RECOMMENDED = 1,
};
#define CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED static_cast<CUdevice_attribute>(132)
#endif

#if CUDA_VERSION < 12030
struct CUgraphEdgeData {
  unsigned char from_port, to_port, type, reserved[5];
};
struct CUmemFabricHandle {
  unsigned char data[64];
};
#define CU_MEM_HANDLE_TYPE_FABRIC static_cast<CUmemAllocationHandleType>(8)
#define CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED static_cast<CUdevice_attribute>(128)
#endif

#if CUDA_VERSION < 12040
using CUgreenCtx = struct CUgreenCtx_st*;
using CUdevResourceDesc = struct CUdevResourceDesc_st*;
enum CUdevResourceType : unsigned { CU_DEV_RESOURCE_TYPE_INVALID = 0, CU_DEV_RESOURCE_TYPE_SM = 1 };
struct CUdevSmResource {
  unsigned smCount;
};
struct CUdevResource {
  CUdevResourceType type;
  unsigned char _internal_padding[92];
  union {
    CUdevSmResource sm;
    unsigned char _oversize[48];
  };
};
#define CU_GREEN_CTX_DEFAULT_STREAM 1u
#define CUDA_ERROR_INVALID_RESOURCE_TYPE static_cast<CUresult>(914)
#define CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION static_cast<CUresult>(915)
#endif

#if CUDA_VERSION < 12050
struct CUctxCreateParams {
  CUexecAffinityParam* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
};
#define CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING 1u
#define CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE 2u
#endif

#if CUDA_VERSION < 12090
enum CUlogLevel : unsigned { CU_LOG_LEVEL_ERROR = 0, CU_LOG_LEVEL_WARNING = 1 };
using CUlogsCallbackHandle = struct CUlogsCallbackEntry_st*;
using CUlogsCallback = void (*)(void* data, CUlogLevel level, char* message, size_t length);
#endif

#if CUDA_VERSION < 13010
struct CU_DEV_SM_RESOURCE_GROUP_PARAMS {
  unsigned smCount, coscheduledSmCount, preferredCoscheduledSmCount, flags, reserved[12];
};
#define CU_DEV_SM_RESOURCE_GROUP_BACKFILL 1u
#define CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG static_cast<CUdevResourceType>(1000)
#define CU_DEV_RESOURCE_TYPE_WORKQUEUE static_cast<CUdevResourceType>(10000)
#define CUDA_ERROR_STREAM_DETACHED static_cast<CUresult>(917)
#endif
// NOLINTEND

#endif  // CUSEAM_DRIVER_CUDA_COMPAT_H_
