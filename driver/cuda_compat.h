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

// NOLINTBEGIN: the names are NVIDIA's. So are the tags, so that objects built on any toolkit link.
#if CUDA_VERSION < 12010
typedef struct CUmulticastObjectProp_st {
  unsigned numDevices;
  size_t size;
  unsigned long long handleTypes;
  unsigned long long flags;
} CUmulticastObjectProp;
typedef enum CUmulticastGranularity_flags_enum : unsigned {
  CU_MULTICAST_GRANULARITY_MINIMUM = 0,
  CU_MULTICAST_GRANULARITY_RECOMMENDED = 1,
} CUmulticastGranularity_flags;
#define CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED static_cast<CUdevice_attribute>(132)
#endif

#if CUDA_VERSION < 12020
typedef struct CUgraphNodeParams_st {
  CUgraphNodeType type;
  int reserved0[3];
  long long reserved1[29], reserved2;
} CUgraphNodeParams;
#define CU_DEVICE_ATTRIBUTE_NUMA_CONFIG static_cast<CUdevice_attribute>(130)
#define CU_DEVICE_ATTRIBUTE_NUMA_ID static_cast<CUdevice_attribute>(131)
#define CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID static_cast<CUdevice_attribute>(134)
#endif

#if CUDA_VERSION < 12030
using CUgraphConditionalHandle = cuuint64_t;
#define CUDA_ERROR_LOSSY_QUERY static_cast<CUresult>(402)
typedef struct CUgraphEdgeData_st {
  unsigned char from_port, to_port, type, reserved[5];
} CUgraphEdgeData;
typedef struct CUmemFabricHandle_st {
  unsigned char data[64];
} CUmemFabricHandle;
#define CU_MEM_HANDLE_TYPE_FABRIC static_cast<CUmemAllocationHandleType>(8)
#define CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED static_cast<CUdevice_attribute>(128)
#define CU_DEVICE_ATTRIBUTE_MPS_ENABLED static_cast<CUdevice_attribute>(133)
#endif

#if CUDA_VERSION < 12040
using CUasyncCallbackHandle = struct CUasyncCallbackEntry_st*;
using CUasyncCallback = void (*)(struct CUasyncNotificationInfo_st* info, void* data,
                                 CUasyncCallbackHandle callback);
typedef enum CUfunctionLoadingState_enum : unsigned {} CUfunctionLoadingState;
using CUgreenCtx = struct CUgreenCtx_st*;
using CUdevResourceDesc = struct CUdevResourceDesc_st*;
enum CUdevResourceType : unsigned { CU_DEV_RESOURCE_TYPE_INVALID = 0, CU_DEV_RESOURCE_TYPE_SM = 1 };
typedef struct CUdevSmResource_st {
  unsigned smCount;
} CUdevSmResource;
typedef struct CUdevResource_st {
  CUdevResourceType type;
  unsigned char _internal_padding[92];
  union {
    CUdevSmResource sm;
    unsigned char _oversize[48];
  };
} CUdevResource;
#define CU_GREEN_CTX_DEFAULT_STREAM 1u
#define CUDA_ERROR_INVALID_RESOURCE_TYPE static_cast<CUresult>(914)
#define CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION static_cast<CUresult>(915)
#endif

#if CUDA_VERSION < 12050
typedef struct CUctxCreateParams_st {
  CUexecAffinityParam* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
} CUctxCreateParams;
#define CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING 1u
#define CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE 2u
#endif

#if CUDA_VERSION < 12080
using CUmemDecompressParams = struct CUmemDecompressParams_st;
typedef enum CUtensorMapIm2ColWideMode_enum : unsigned {} CUtensorMapIm2ColWideMode;
typedef enum CUmemcpySrcAccessOrder_enum : unsigned {
  CU_MEMCPY_SRC_ACCESS_ORDER_INVALID = 0,
  CU_MEMCPY_SRC_ACCESS_ORDER_STREAM = 1,
  CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL = 2,
  CU_MEMCPY_SRC_ACCESS_ORDER_ANY = 3,
} CUmemcpySrcAccessOrder;
typedef struct CUmemcpyAttributes_st {
  CUmemcpySrcAccessOrder srcAccessOrder;
  CUmemLocation srcLocHint, dstLocHint;
  unsigned flags;
} CUmemcpyAttributes;
typedef enum CUmemcpy3DOperandType_enum : unsigned {
  CU_MEMCPY_OPERAND_TYPE_POINTER = 1,
  CU_MEMCPY_OPERAND_TYPE_ARRAY = 2,
} CUmemcpy3DOperandType;
typedef struct CUoffset3D_st {
  size_t x, y, z;
} CUoffset3D;
typedef struct CUextent3D_st {
  size_t width, height, depth;
} CUextent3D;
typedef struct CUmemcpy3DOperand_st {
  CUmemcpy3DOperandType type;
  union {
    struct {
      CUdeviceptr ptr;
      size_t rowLength, layerHeight;
      CUmemLocation locHint;
    } ptr;
    struct {
      CUarray array;
      CUoffset3D offset;
    } array;
  } op;
} CUmemcpy3DOperand;
typedef struct CUDA_MEMCPY3D_BATCH_OP_st {
  CUmemcpy3DOperand src, dst;
  CUextent3D extent;
  CUmemcpySrcAccessOrder srcAccessOrder;
  unsigned flags;
} CUDA_MEMCPY3D_BATCH_OP;
#define CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID static_cast<CUdevice_attribute>(139)
#define CU_DEVICE_ATTRIBUTE_GPU_PCI_SUBSYSTEM_ID static_cast<CUdevice_attribute>(140)
#define CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED static_cast<CUdevice_attribute>(143)
#endif

#if CUDA_VERSION < 12090
using CUlogIterator = unsigned;
typedef enum CUlogLevel_enum : unsigned {
  CU_LOG_LEVEL_ERROR = 0,
  CU_LOG_LEVEL_WARNING = 1
} CUlogLevel;
using CUlogsCallbackHandle = struct CUlogsCallbackEntry_st*;
using CUlogsCallback = void (*)(void* data, CUlogLevel level, char* message, size_t length);
#endif

#if CUDA_VERSION < 13000
typedef enum CUatomicOperation_enum : unsigned {} CUatomicOperation;
#endif

#if CUDA_VERSION < 13010
typedef struct CU_DEV_SM_RESOURCE_GROUP_PARAMS_st {
  unsigned smCount, coscheduledSmCount, preferredCoscheduledSmCount, flags, reserved[12];
} CU_DEV_SM_RESOURCE_GROUP_PARAMS;
#define CU_DEV_SM_RESOURCE_GROUP_BACKFILL 1u
#define CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG static_cast<CUdevResourceType>(1000)
#define CU_DEV_RESOURCE_TYPE_WORKQUEUE static_cast<CUdevResourceType>(10000)
#define CUDA_ERROR_STREAM_DETACHED static_cast<CUresult>(917)
#endif
// NOLINTEND

#endif  // CUSEAM_DRIVER_CUDA_COMPAT_H_
