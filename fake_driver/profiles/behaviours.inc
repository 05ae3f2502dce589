// CUSEAM_BEHAVIOUR(name, first release, basis, summary, evidence): see behaviours.h.

// Lookups and images.
CUSEAM_BEHAVIOUR(kLookupRefusesANewerVersion, 13000, kDriver,
    "refusing a lookup for a version above the driver's", "lookup-13.0.tsv")
CUSEAM_BEHAVIOUR(kZstdFatbins, 12040, kInferred,
    "a fatbin compressed with zstd", "no older driver was tried")
CUSEAM_BEHAVIOUR(kLargeKernelParameters, 12010, kInferred,
    "a kernel with more than 4,352 bytes of parameters",
    "PTX 8.1 brought them; no older driver was tried")
CUSEAM_BEHAVIOUR(kLazyLoadingByDefault, 12020, kInferred,
    "lazy loading by default", "no older driver was tried")

// Devices and contexts.
CUSEAM_BEHAVIOUR(kNoSyncDepthFromHopper, 12000, kHeader,
    "refusing CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH from compute capability 9.0",
    "the comment on cuCtxSetLimit")
CUSEAM_BEHAVIOUR(kEmptyAffinitiesAreRefused, 13020, kInferred,
    "refusing an array of no affinities", "arguments-driver-on-13.2.tsv")
CUSEAM_BEHAVIOUR(kNullCodeIsAnInvalidValue, 13020, kInferred,
    "CUDA_ERROR_INVALID_VALUE for a query of a null module or function",
    "arguments-driver-on-13.2.tsv")
CUSEAM_BEHAVIOUR(kNullArrayIsAnInvalidHandle, 13020, kInferred,
    "CUDA_ERROR_INVALID_HANDLE for the layout of a null array", "arguments-driver-on-13.2.tsv")
CUSEAM_BEHAVIOUR(kNullPeerIsAnInvalidValue, 13010, kDriver,
    "CUDA_ERROR_INVALID_VALUE for a null peer", "Dated.ANullPeer")

// Green contexts.
CUSEAM_BEHAVIOUR(kMergedResources, 12050, kHeader,
    "a description of more than one resource", "the comment on cuDevResourceGenerateDesc")
CUSEAM_BEHAVIOUR(kFirstStreamGetCtxTakesGreenStreams, 13000, kHeader,
    "the first revision of cuStreamGetCtx on a stream from cuGreenCtxStreamCreate",
    "the comment on cuStreamGetCtx")
CUSEAM_BEHAVIOUR(kSplitSmsShowTheirAlignment, 13010, kDriver,
    "an alignment in the resources that a split gives", "Dated.TheAlignmentOfASplit")
CUSEAM_BEHAVIOUR(kMergeNeedsOneAlignment, 13010, kHeader,
    "refusing to merge SMs of different alignments", "the comment on cuDevResourceGenerateDesc")
CUSEAM_BEHAVIOUR(kStreamsOutliveTheirContextDetached, 13010, kHeader,
    "destroying a stream after its green context", "the comment on cuGreenCtxDestroy")

// Memory.
CUSEAM_BEHAVIOUR(kHostVirtualMemory, 13000, kHeader,
    "virtual memory at CU_MEM_LOCATION_TYPE_HOST", "the comment on cuMemCreate")
CUSEAM_BEHAVIOUR(kHostPools, 13000, kHeader,
    "a pool at CU_MEM_LOCATION_TYPE_HOST", "the comment on cuMemPoolCreate")
CUSEAM_BEHAVIOUR(kMulticastBindsHostMemory, 13010, kHeader,
    "binding host memory to a multicast object", "the comment on cuMulticastBindMem_v2")
CUSEAM_BEHAVIOUR(kFreeAsyncTakesPinnedAndManaged, 13020, kDriver,
    "cuMemFreeAsync of pinned or managed memory", "Dated.FreeingOtherMemoryInStreamOrder")

// Streams, events and launches.
CUSEAM_BEHAVIOUR(kPriorityOutsideGraphs, 12000, kHeader,
    "CU_LAUNCH_ATTRIBUTE_PRIORITY on a stream or a launch", "the comment on that attribute")
CUSEAM_BEHAVIOUR(kOccupancyOfKernels, 12050, kHeader,
    "a CUkernel in a query of occupancy", "the comments on the cuOccupancy functions")
CUSEAM_BEHAVIOUR(kNullElapsedTimeIsAnInvalidValue, 13010, kDriver,
    "CUDA_ERROR_INVALID_VALUE for a null elapsed time", "Dated.ANullElapsedTime")
CUSEAM_BEHAVIOUR(kBatchesNeedNoContext, 13020, kInferred,
    "a batch of copies from a thread with no context", "arguments-driver-on-13.2.tsv")
CUSEAM_BEHAVIOUR(kNullHostFunctionIsIgnored, 13020, kDriver,
    "ignoring a null host function", "Dated.ANullHostFunction")

// Graphs.
CUSEAM_BEHAVIOUR(kUpdatesOf2dMemsets, 12060, kHeader,
    "updating a memset of more than one row in an executable graph",
    "the comments on cuGraphExecMemsetNodeSetParams and cuGraphExecUpdate")
CUSEAM_BEHAVIOUR(kElseBodies, 12080, kInferred,
    "a second body in an IF node", "the comment on CU_GRAPH_COND_TYPE_IF in 12.8 and not in 12.6")
CUSEAM_BEHAVIOUR(kRefusedCallbackKeepsTheCapture, 13020, kDriver,
    "a capture that outlives a refused callback", "Dated.ACallbackInACapture")

// NVML.
CUSEAM_BEHAVIOUR(kFabricInfoRevision3, 13000, kHeader,
    "the third revision of NVML's fabric information", "nvmlGpuFabricInfo_v3_t")

#undef CUSEAM_BEHAVIOUR
