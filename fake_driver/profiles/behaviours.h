// Each way in which the releases differ, other than by their exports, and how we know its date.
// Device attributes and result codes have theirs in their own tables.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_

namespace cuseam::behaviour {

enum class Basis {
  kDriver,    // Seen on the first release's driver, and not on the one before.
  kHeader,    // In the first release's cuda.h, and not in the one before.
  kInferred,  // One of those two was not at hand.
};

struct Behaviour {
  int first_release;
  Basis basis;
  const char* evidence;  // A conformance test, a recording, or a name in NVIDIA's headers.

  constexpr bool IsIn(int release) const { return first_release <= release; }
};

using enum Basis;

// clang-format off
inline constexpr Behaviour

// Lookups and images.
kLookupRefusesANewerVersion{13000, kDriver, "lookup-13.0.tsv"},
kZstdFatbins{12040, kInferred, "no older driver was tried"},
kLargeKernelParameters{12010, kInferred, "PTX 8.1 brought them; no older driver was tried"},
kLazyLoadingByDefault{12020, kInferred, "no older driver was tried"},

// Devices and contexts.
kContextFlagsAboveLmemResize{12010, kHeader, "CU_CTX_SYNC_MEMOPS"},
kSharedMemoryAndCigLimits{12050, kInferred, "CU_LIMIT_SHMEM_SIZE is in 12.6 and not in 12.4"},
kPartialAtomicsPeerAttribute{13000, kHeader, "CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED"},
kNullPeerIsAnInvalidValue{13010, kDriver, "Dated.ANullPeer"},

// Green contexts.
kDeviceSmsShowTheirAlignment{13000, kHeader, "smCoscheduledAlignment"},
kSplitSmsShowTheirAlignment{13010, kDriver, "Dated.TheAlignmentOfASplit"},
kMergeNeedsOneAlignment{13010, kInferred, "13.1 documents it for cuDevResourceGenerateDesc"},
kWorkqueueResources{13010, kHeader, "CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG"},
kStreamsOutliveTheirContextDetached{13010, kHeader, "CUDA_ERROR_STREAM_DETACHED"},

// Memory.
kPointerAttributesUpToBlockId{12000, kInferred, "CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID is in 12.0"},
kDecompressPointerAttribute{12080, kInferred, "CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE is in 12.8 and not in 12.6"},
kHostNumaVirtualMemory{12020, kHeader, "CU_MEM_LOCATION_TYPE_HOST_NUMA"},
kHostVirtualMemory{13000, kHeader, "cuMemCreate's comment names CU_MEM_LOCATION_TYPE_HOST"},
kFabricHandles{12030, kInferred, "CU_MEM_HANDLE_TYPE_FABRIC is in 12.4 and not in 12.2"},
kMulticastBindsHostMemory{13010, kHeader, "the comments on binding name CU_MEM_LOCATION_TYPE_HOST_NUMA"},
kHostNumaPools{12020, kInferred, "CU_MEM_LOCATION_TYPE_HOST_NUMA is in 12.2"},
kHostAndManagedPools{13000, kHeader, "CU_MEM_ALLOCATION_TYPE_MANAGED"},
kRangeLocationTypes{12020, kHeader, "CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE"},
kPoolMaxSize{12020, kHeader, "CUmemPoolProps::maxSize"},
kPoolAttributesAboveUsedHigh{13020, kHeader, "CU_MEMPOOL_ATTR_ALLOCATION_TYPE"},
kFreeAsyncTakesPinnedAndManaged{13020, kDriver, "Dated.FreeingOtherMemoryInStreamOrder"},

// Arrays.
kArraysForVideo{12050, kHeader, "CUDA_ARRAY3D_VIDEO_ENCODE_DECODE"},
kPackedArrayFormat{12070, kInferred, "CU_AD_FORMAT_UNORM_INT_101010_2 is in 12.8 and not in 12.6"},

// Streams, events and graphs.
kNullElapsedTimeIsAnInvalidValue{13010, kDriver, "Dated.ANullElapsedTime"},
kNullHostFunctionIsIgnored{13020, kDriver, "Dated.ANullHostFunction"},
kRefusedCallbackKeepsTheCapture{13020, kDriver, "Dated.ACallbackInACapture"},
kStreamAtomicReductions{13010, kHeader, "CU_STREAM_MEM_OP_ATOMIC_REDUCTION"},
kConditionalNodes{12030, kInferred, "cuGraphConditionalHandleCreate is in 12.3 and not in 12.2"},
kElseAndSwitchNodes{12080, kInferred, "CU_GRAPH_COND_TYPE_SWITCH is in 12.8 and not in 12.6"},
kMovedChildGraphs{12090, kHeader, "CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE"},
kHostNodeSyncMode{13020, kHeader, "CUDA_HOST_NODE_PARAMS_v2::syncMode"},
kDeviceLaunchAndNodePriority{12000, kInferred, "CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH is in 12.0"},

// Launch attributes.
kLaunchAttributesUpToPriority{12000, kInferred, "CU_LAUNCH_ATTRIBUTE_PRIORITY is in 12.0"},
kLaunchMemorySyncDomains{12000, kInferred, "CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN is in 12.0"},
kLaunchCompletionEvent{12030, kInferred, "CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT is in 12.4 and not in 12.2"},
kLaunchUpdatableNode{12040, kInferred, "CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE is in 12.4 and not in 12.2"},
kLaunchCarveout{12050, kInferred, "CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT is in 12.6 and not in 12.4"},
kLaunchPreferredCluster{12070, kInferred, "CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION is in 12.8 and not in 12.6"},
kLaunchNvlinkScheduling{13000, kHeader, "CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING"},
kLaunchPortabilityModes{13020, kHeader, "CU_LAUNCH_ATTRIBUTE_SHARED_MEMORY_MODE"},

// NVML.
kFabricInfoRevision3{13000, kInferred, "no NVML of 13.0 was read"};
// clang-format on

}  // namespace cuseam::behaviour

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_
