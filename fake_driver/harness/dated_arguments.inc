// The arguments in which a release may not know something.
//
//   CUSEAM_VALUE(function, declaration, reader, error)
//   CUSEAM_POINTER(function, declaration, reader, error)
//   CUSEAM_ARRAY(function, declaration, name of the count, reader, error)
//
// A row serves each revision that declares the argument so, and a function's rows stay together.
// The readers are in argument_readers.h. The error is what the function gives for a value that no
// release has.

// Devices and contexts.
CUSEAM_VALUE(cuDeviceGetAttribute, CUdevice_attribute attribute, Enumerator<kDeviceAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuDeviceGetP2PAttribute, CUdevice_P2PAttribute attribute, Enumerator<kPeerAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuCtxCreate, unsigned flags, Flags<kContextFlags>, INVALID_VALUE)
CUSEAM_VALUE(cuCtxSetFlags, unsigned flags, Flags<kContextFlags>, INVALID_VALUE)
CUSEAM_VALUE(cuDevicePrimaryCtxSetFlags, unsigned flags, Flags<kContextFlags>, INVALID_VALUE)
CUSEAM_VALUE(cuCtxGetLimit, CUlimit limit, Enumerator<kLimits>, INVALID_VALUE)
CUSEAM_VALUE(cuCtxSetLimit, CUlimit limit, Enumerator<kLimits>, INVALID_VALUE)

// Green contexts.
CUSEAM_VALUE(cuDeviceGetDevResource, CUdevResourceType type, Enumerator<kResourceTypes>,
    INVALID_RESOURCE_TYPE)
CUSEAM_VALUE(cuCtxGetDevResource, CUdevResourceType type, Enumerator<kResourceTypes>,
    INVALID_RESOURCE_TYPE)
CUSEAM_VALUE(cuGreenCtxGetDevResource, CUdevResourceType type, Enumerator<kResourceTypes>,
    INVALID_RESOURCE_TYPE)
CUSEAM_VALUE(cuStreamGetDevResource, CUdevResourceType type, Enumerator<kResourceTypes>,
    INVALID_RESOURCE_TYPE)
CUSEAM_VALUE(cuDevSmResourceSplitByCount, unsigned flags, Flags<kSplitFlags>, INVALID_VALUE)
CUSEAM_ARRAY(cuDevSmResourceSplit, CU_DEV_SM_RESOURCE_GROUP_PARAMS* requests, count, Group,
    INVALID_RESOURCE_CONFIGURATION)
CUSEAM_VALUE(cuDevResourceGenerateDesc, unsigned count, ResourceCount, INVALID_VALUE)
CUSEAM_ARRAY(cuDevResourceGenerateDesc, CUdevResource* resources, count, Resource,
    INVALID_RESOURCE_TYPE)
CUSEAM_VALUE(cuGreenCtxCreate, unsigned flags, GreenFlags, INVALID_VALUE)

// Pointers and managed memory.
CUSEAM_VALUE(cuPointerGetAttribute, CUpointer_attribute attribute, Enumerator<kPointerAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuPointerSetAttribute, CUpointer_attribute attribute, Enumerator<kPointerAttributes>,
    INVALID_VALUE)
CUSEAM_ARRAY(cuPointerGetAttributes, CUpointer_attribute* attributes, count,
    Enumerator<kPointerAttributes>, INVALID_VALUE)
CUSEAM_VALUE(cuMemRangeGetAttribute, CUmem_range_attribute attribute, Enumerator<kRangeAttributes>,
    INVALID_VALUE)
CUSEAM_ARRAY(cuMemRangeGetAttributes, CUmem_range_attribute* attributes, count,
    Enumerator<kRangeAttributes>, INVALID_VALUE)
CUSEAM_VALUE(cuMemAdvise, CUmemLocation location, AdvisedLocation, INVALID_VALUE)
CUSEAM_VALUE(cuMemPrefetchAsync, CUmemLocation location, Location, INVALID_VALUE)
CUSEAM_ARRAY(cuMemPrefetchBatchAsync, CUmemLocation* places, place_count, Location, INVALID_VALUE)
CUSEAM_ARRAY(cuMemDiscardAndPrefetchBatchAsync, CUmemLocation* places, place_count, Location,
    INVALID_VALUE)

// Pools.
CUSEAM_POINTER(cuMemPoolCreate, const CUmemPoolProps* properties, Pool, INVALID_VALUE)
CUSEAM_VALUE(cuMemPoolGetAttribute, CUmemPool_attribute attribute, Enumerator<kPoolAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuMemPoolSetAttribute, CUmemPool_attribute attribute, Enumerator<kPoolAttributes>,
    INVALID_VALUE)
CUSEAM_POINTER(cuMemPoolGetAccess, CUmemLocation* location, Location, INVALID_VALUE)
CUSEAM_ARRAY(cuMemPoolSetAccess, const CUmemAccessDesc* grants, count, Grant, NOT_SUPPORTED)
CUSEAM_POINTER(cuMemGetDefaultMemPool, CUmemLocation* location, Location, NOT_SUPPORTED)
CUSEAM_VALUE(cuMemGetDefaultMemPool, CUmemAllocationType type, Enumerator<kAllocationTypes>,
    INVALID_VALUE)
CUSEAM_POINTER(cuMemGetMemPool, CUmemLocation* location, Location, NOT_SUPPORTED)
CUSEAM_VALUE(cuMemGetMemPool, CUmemAllocationType type, Enumerator<kAllocationTypes>, INVALID_VALUE)
CUSEAM_POINTER(cuMemSetMemPool, CUmemLocation* location, Location, NOT_SUPPORTED)
CUSEAM_VALUE(cuMemSetMemPool, CUmemAllocationType type, Enumerator<kAllocationTypes>, INVALID_VALUE)
CUSEAM_VALUE(cuMemPoolExportToShareableHandle, CUmemAllocationHandleType type, Flags<kHandleTypes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuMemPoolImportFromShareableHandle, CUmemAllocationHandleType type,
    Flags<kHandleTypes>, NOT_SUPPORTED)

// Virtual memory and multicast.
CUSEAM_POINTER(cuMemCreate, const CUmemAllocationProp* properties, Allocation, INVALID_VALUE)
CUSEAM_ARRAY(cuMemSetAccess, const CUmemAccessDesc* grants, count, VirtualGrant, INVALID_VALUE)
CUSEAM_POINTER(cuMemGetAccess, const CUmemLocation* location, VirtualLocation, INVALID_VALUE)
CUSEAM_VALUE(cuMemExportToShareableHandle, CUmemAllocationHandleType type, Flags<kHandleTypes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuMemImportFromShareableHandle, CUmemAllocationHandleType type, Flags<kHandleTypes>,
    NOT_SUPPORTED)
CUSEAM_VALUE(cuMemGetHandleForAddressRange, unsigned long long flags, WideFlags<kRangeFlags>,
    INVALID_VALUE)
CUSEAM_POINTER(cuMulticastGetGranularity, const CUmulticastObjectProp* properties, Multicast,
    INVALID_VALUE)
CUSEAM_POINTER(cuMulticastCreate, const CUmulticastObjectProp* properties, Multicast, INVALID_VALUE)

// Arrays and textures.
CUSEAM_POINTER(cuArrayCreate, const CUDA_ARRAY_DESCRIPTOR* shape, Array, INVALID_VALUE)
CUSEAM_POINTER(cuArray3DCreate, const CUDA_ARRAY3D_DESCRIPTOR* shape, Array3d, INVALID_VALUE)
CUSEAM_POINTER(cuMipmappedArrayCreate, const CUDA_ARRAY3D_DESCRIPTOR* shape, Array3d, INVALID_VALUE)
CUSEAM_POINTER(cuTexObjectCreate, const CUDA_RESOURCE_DESC* resource, Texels, INVALID_VALUE)
CUSEAM_POINTER(cuTexObjectCreate, const CUDA_TEXTURE_DESC* sampler, Sampler, INVALID_VALUE)
CUSEAM_VALUE(cuDeviceGetTexture1DLinearMaxWidth, CUarray_format format, Enumerator<kArrayFormats>,
    INVALID_VALUE)

// Modules and kernels.
CUSEAM_ARRAY(cuModuleLoadDataEx, CUjit_option* options, count, JitOptions, INVALID_VALUE)
CUSEAM_ARRAY(cuLinkCreate, CUjit_option* options, count, JitOptions, INVALID_VALUE)
CUSEAM_ARRAY(cuLinkAddData, CUjit_option* options, count, JitOptions, INVALID_VALUE)
CUSEAM_ARRAY(cuLinkAddFile, CUjit_option* options, count, JitOptions, INVALID_VALUE)
CUSEAM_ARRAY(cuLibraryLoadData, CUjit_option* jit_options, jit_count, JitOptions, INVALID_VALUE)
CUSEAM_ARRAY(cuLibraryLoadFromFile, CUjit_option* jit_options, jit_count, JitOptions, INVALID_VALUE)
CUSEAM_VALUE(cuFuncGetAttribute, CUfunction_attribute attribute, Enumerator<kFunctionAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuFuncSetAttribute, CUfunction_attribute attribute, Enumerator<kFunctionAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuFuncSetAttribute, int value, FunctionSetting, INVALID_VALUE)
CUSEAM_VALUE(cuKernelGetAttribute, CUfunction_attribute attribute, Enumerator<kFunctionAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuKernelSetAttribute, CUfunction_attribute attribute, Enumerator<kFunctionAttributes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuKernelSetAttribute, int value, FunctionSetting, INVALID_VALUE)
CUSEAM_POINTER(cuLaunchKernelEx, const CUlaunchConfig* config, Launch, INVALID_VALUE)
CUSEAM_POINTER(cuOccupancyMaxActiveClusters, const CUlaunchConfig* config, Launch, INVALID_VALUE)
CUSEAM_POINTER(cuOccupancyMaxPotentialClusterSize, const CUlaunchConfig* config, Launch,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeTiled, CUtensorMapDataType type, Enumerator<kTensorTypes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeTiled, CUtensorMapSwizzle swizzle, Enumerator<kSwizzles>,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeIm2col, CUtensorMapDataType type, Enumerator<kTensorTypes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeIm2col, CUtensorMapSwizzle swizzle, Enumerator<kSwizzles>,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeIm2colWide, CUtensorMapDataType type, Enumerator<kTensorTypes>,
    INVALID_VALUE)
CUSEAM_VALUE(cuTensorMapEncodeIm2colWide, CUtensorMapSwizzle swizzle, Enumerator<kSwizzles>,
    INVALID_VALUE)

// Streams.
CUSEAM_VALUE(cuStreamGetAttribute, CUstreamAttrID attribute, StreamAttribute, INVALID_VALUE)
CUSEAM_VALUE(cuStreamSetAttribute, CUstreamAttrID attribute, StreamAttribute, INVALID_VALUE)
CUSEAM_ARRAY(cuStreamBatchMemOp, CUstreamBatchMemOpParams* operations, count, WordOperations,
    INVALID_VALUE)

// Graphs.
CUSEAM_POINTER(cuGraphAddNode, CUgraphNodeParams* parameters, Node, INVALID_VALUE)
CUSEAM_POINTER(cuGraphNodeSetParams, CUgraphNodeParams* parameters, Node, INVALID_VALUE)
CUSEAM_POINTER(cuGraphExecNodeSetParams, CUgraphNodeParams* parameters, Node, INVALID_VALUE)
CUSEAM_POINTER(cuGraphAddMemAllocNode, CUDA_MEM_ALLOC_NODE_PARAMS* parameters, AllocationNode,
    INVALID_VALUE)
CUSEAM_POINTER(cuGraphAddBatchMemOpNode, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters, WordsNode,
    INVALID_VALUE)
CUSEAM_POINTER(cuGraphBatchMemOpNodeSetParams, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters,
    WordsNode, INVALID_VALUE)
CUSEAM_POINTER(cuGraphExecBatchMemOpNodeSetParams, const CUDA_BATCH_MEM_OP_NODE_PARAMS* parameters,
    WordsNode, INVALID_VALUE)
CUSEAM_POINTER(cuGraphExecMemsetNodeSetParams, const CUDA_MEMSET_NODE_PARAMS* parameters,
    MemsetUpdate, INVALID_VALUE)
CUSEAM_VALUE(cuGraphKernelNodeGetAttribute, CUkernelNodeAttrID attribute,
    Enumerator<kLaunchAttributes>, INVALID_VALUE)
CUSEAM_VALUE(cuGraphKernelNodeSetAttribute, CUkernelNodeAttrID attribute,
    Enumerator<kLaunchAttributes>, INVALID_VALUE)
CUSEAM_POINTER(cuGraphKernelNodeSetAttribute, const CUkernelNodeAttrValue* value, NodeSetting,
    INVALID_VALUE)
CUSEAM_VALUE(cuGraphInstantiateWithFlags, unsigned long long flags, WideFlags<kInstantiationFlags>,
    INVALID_VALUE)
CUSEAM_POINTER(cuGraphInstantiateWithParams, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters,
    Instantiation, INVALID_VALUE)
CUSEAM_VALUE(cuGraphDebugDotPrint, unsigned flags, Flags<kDotFlags>, INVALID_VALUE)

#undef CUSEAM_VALUE
#undef CUSEAM_POINTER
#undef CUSEAM_ARRAY
