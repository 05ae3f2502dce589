// What the fake's libcuda has and IDriver lacks, in the columns of rows_begin.inc.
// The 32-bit first revisions need no row: see UnlistedExport.

#include "cuseam/driver/rows_begin.inc"

#include "cuseam/fake_driver/model/arrays/entry_points.inc"
#include "cuseam/fake_driver/model/graphs/entry_points.inc"

// Devices, contexts and the log.
CUSEAM_ROW(DeviceGetProperties, cuDeviceGetProperties, 2000, cuDeviceGetProperties,
    (CUdevprop* properties, CUdevice device), (properties, device))
CUSEAM_ROW(DeviceGetLuid, cuDeviceGetLuid, 10000, cuDeviceGetLuid,
    (char* luid, unsigned* node_mask, CUdevice device), (luid, node_mask, device))
CUSEAM_ROW(DeviceGetExecAffinitySupport, cuDeviceGetExecAffinitySupport, 11040,
    cuDeviceGetExecAffinitySupport,
    (int* is_supported, CUexecAffinityType type, CUdevice device), (is_supported, type, device))
CUSEAM_ROW(DeviceGetHostAtomicCapabilities, cuDeviceGetHostAtomicCapabilities, 13000,
    cuDeviceGetHostAtomicCapabilities,
    (unsigned* capabilities, const CUatomicOperation* operations, unsigned count, CUdevice device),
    (capabilities, operations, count, device))
CUSEAM_ROW(DeviceGetP2PAtomicCapabilities, cuDeviceGetP2PAtomicCapabilities, 13000,
    cuDeviceGetP2PAtomicCapabilities,
    (unsigned* capabilities, const CUatomicOperation* operations, unsigned count, CUdevice device,
     CUdevice peer),
    (capabilities, operations, count, device, peer))
CUSEAM_ROW(DeviceRegisterAsyncNotification, cuDeviceRegisterAsyncNotification, 12040,
    cuDeviceRegisterAsyncNotification,
    (CUdevice device, CUasyncCallback callback, void* data, CUasyncCallbackHandle* handle),
    (device, callback, data, handle))
CUSEAM_ROW(DeviceUnregisterAsyncNotification, cuDeviceUnregisterAsyncNotification, 12040,
    cuDeviceUnregisterAsyncNotification,
    (CUdevice device, CUasyncCallbackHandle handle), (device, handle))
CUSEAM_ROW(CtxAttach, cuCtxAttach, 2000, cuCtxAttach,
    (CUcontext* context, unsigned flags), (context, flags))
CUSEAM_ROW(CtxDetach, cuCtxDetach, 2000, cuCtxDetach, (CUcontext context), (context))
CUSEAM_ROW(CtxGetExecAffinity, cuCtxGetExecAffinity, 11040, cuCtxGetExecAffinity,
    (CUexecAffinityParam* affinity, CUexecAffinityType type), (affinity, type))
CUSEAM_ROW(CtxGetSharedMemConfig, cuCtxGetSharedMemConfig, 4020, cuCtxGetSharedMemConfig,
    (CUsharedconfig* config), (config))
CUSEAM_ROW(CtxSetSharedMemConfig, cuCtxSetSharedMemConfig, 4020, cuCtxSetSharedMemConfig,
    (CUsharedconfig config), (config))
CUSEAM_ROW(CtxResetPersistingL2Cache, cuCtxResetPersistingL2Cache, 11000,
    cuCtxResetPersistingL2Cache,
    (), ())
CUSEAM_ROW(FlushGPUDirectRDMAWrites, cuFlushGPUDirectRDMAWrites, 11030, cuFlushGPUDirectRDMAWrites,
    (CUflushGPUDirectRDMAWritesTarget target, CUflushGPUDirectRDMAWritesScope scope),
    (target, scope))
CUSEAM_ROW(LogsCurrent, cuLogsCurrent, 12090, cuLogsCurrent,
    (CUlogIterator* position, unsigned flags), (position, flags))
CUSEAM_ROW(LogsDumpToFile, cuLogsDumpToFile, 12090, cuLogsDumpToFile,
    (CUlogIterator* position, const char* path, unsigned flags), (position, path, flags))
CUSEAM_ROW(LogsDumpToMemory, cuLogsDumpToMemory, 12090, cuLogsDumpToMemory,
    (CUlogIterator* position, char* buffer, size_t* size, unsigned flags),
    (position, buffer, size, flags))

// Memory.
CUSEAM_ROW(MemGetDefaultMemPool, cuMemGetDefaultMemPool, 13000, cuMemGetDefaultMemPool,
    (CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type), (pool, location, type))
CUSEAM_ROW(MemGetMemPool, cuMemGetMemPool, 13000, cuMemGetMemPool,
    (CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type), (pool, location, type))
CUSEAM_ROW(MemSetMemPool, cuMemSetMemPool, 13000, cuMemSetMemPool,
    (CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool), (location, type, pool))
CUSEAM_ROW(MemRangeGetAttribute, cuMemRangeGetAttribute, 8000, cuMemRangeGetAttribute,
    (void* data, size_t data_size, CUmem_range_attribute attribute, CUdeviceptr address,
     size_t size),
    (data, data_size, attribute, address, size))
CUSEAM_ROW(MemRangeGetAttributes, cuMemRangeGetAttributes, 8000, cuMemRangeGetAttributes,
    (void** data, size_t* data_sizes, CUmem_range_attribute* attributes, size_t count,
     CUdeviceptr address, size_t size),
    (data, data_sizes, attributes, count, address, size))
CUSEAM_STREAM_ROW(MemPrefetchBatchAsync, cuMemPrefetchBatchAsync, 13000,
    cuMemPrefetchBatchAsync, 13000, ptsz,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, CUmemLocation* places, size_t* starts,
     size_t place_count, unsigned long long flags, CUstream stream),
    (addresses, sizes, count, places, starts, place_count, flags, stream))
CUSEAM_STREAM_ROW(MemDiscardBatchAsync, cuMemDiscardBatchAsync, 13000, cuMemDiscardBatchAsync,
    13000, ptsz,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, unsigned long long flags,
     CUstream stream),
    (addresses, sizes, count, flags, stream))
CUSEAM_STREAM_ROW(MemDiscardAndPrefetchBatchAsync, cuMemDiscardAndPrefetchBatchAsync, 13000,
    cuMemDiscardAndPrefetchBatchAsync, 13000, ptsz,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, CUmemLocation* places, size_t* starts,
     size_t place_count, unsigned long long flags, CUstream stream),
    (addresses, sizes, count, places, starts, place_count, flags, stream))
CUSEAM_STREAM_ROW(MemBatchDecompressAsync, cuMemBatchDecompressAsync, 12060,
    cuMemBatchDecompressAsync, 12060, ptsz,
    (CUmemDecompressParams* operations, size_t count, unsigned flags, size_t* failed,
     CUstream stream),
    (operations, count, flags, failed, stream))

// Functions.
CUSEAM_ROW(FuncGetParamCount, cuFuncGetParamCount, 13020, cuFuncGetParamCount,
    (CUfunction function, size_t* parameters), (function, parameters))
CUSEAM_ROW(KernelGetParamCount, cuKernelGetParamCount, 13020, cuKernelGetParamCount,
    (CUkernel kernel, size_t* parameters), (kernel, parameters))
CUSEAM_ROW(FuncIsLoaded, cuFuncIsLoaded, 12040, cuFuncIsLoaded,
    (CUfunctionLoadingState* state, CUfunction function), (state, function))
CUSEAM_ROW(FuncLoad, cuFuncLoad, 12040, cuFuncLoad, (CUfunction function), (function))
CUSEAM_ROW(FuncSetSharedMemConfig, cuFuncSetSharedMemConfig, 4020, cuFuncSetSharedMemConfig,
    (CUfunction function, CUsharedconfig config), (function, config))
CUSEAM_ROW(LibraryGetUnifiedFunction, cuLibraryGetUnifiedFunction, 12000,
    cuLibraryGetUnifiedFunction,
    (void** function, CUlibrary library, const char* name), (function, library, name))
CUSEAM_ROW(OccupancyMaxActiveClusters, cuOccupancyMaxActiveClusters, 11070,
    cuOccupancyMaxActiveClusters,
    (int* clusters, CUfunction function, const CUlaunchConfig* config),
    (clusters, function, config))
CUSEAM_ROW(OccupancyMaxPotentialClusterSize, cuOccupancyMaxPotentialClusterSize, 11070,
    cuOccupancyMaxPotentialClusterSize,
    (int* size, CUfunction function, const CUlaunchConfig* config), (size, function, config))
CUSEAM_ROW(TensorMapEncodeIm2col, cuTensorMapEncodeIm2col, 12000, cuTensorMapEncodeIm2col,
    (CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
     const cuuint64_t* dimensions, const cuuint64_t* strides, const int* lower, const int* upper,
     cuuint32_t channels, cuuint32_t pixels, const cuuint32_t* element_strides,
     CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
     CUtensorMapFloatOOBfill fill),
    (map, type, rank, address, dimensions, strides, lower, upper, channels, pixels, element_strides,
     interleave, swizzle, promotion, fill))
CUSEAM_ROW(TensorMapEncodeIm2colWide, cuTensorMapEncodeIm2colWide, 12080,
    cuTensorMapEncodeIm2colWide,
    (CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
     const cuuint64_t* dimensions, const cuuint64_t* strides, int lower, int upper,
     cuuint32_t channels, cuuint32_t pixels, const cuuint32_t* element_strides,
     CUtensorMapInterleave interleave, CUtensorMapIm2ColWideMode mode, CUtensorMapSwizzle swizzle,
     CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill),
    (map, type, rank, address, dimensions, strides, lower, upper, channels, pixels, element_strides,
     interleave, mode, swizzle, promotion, fill))

// Revisions that only differ by name.
CUSEAM_ROW(DeviceGetUuidV1, cuDeviceGetUuid, 9020, cuDeviceGetUuid,
    (CUuuid* uuid, CUdevice device), (uuid, device))
CUSEAM_ROW(CtxDestroyV1, cuCtxDestroy, 2000, cuCtxDestroy, (CUcontext context), (context))
CUSEAM_ROW(CtxPopCurrentV1, cuCtxPopCurrent, 2000, cuCtxPopCurrent, (CUcontext* context), (context))
CUSEAM_ROW(MemHostRegisterV1, cuMemHostRegister, 4000, cuMemHostRegister,
    (void* pointer, size_t size, unsigned flags), (pointer, size, flags))
CUSEAM_ROW(IpcOpenMemHandleV1, cuIpcOpenMemHandle, 4010, cuIpcOpenMemHandle,
    (CUdeviceptr* address, CUipcMemHandle handle, unsigned flags), (address, handle, flags))
CUSEAM_ROW(StreamDestroyV1, cuStreamDestroy, 2000, cuStreamDestroy, (CUstream stream), (stream))
CUSEAM_ROW(EventDestroyV1, cuEventDestroy, 2000, cuEventDestroy, (CUevent event), (event))
CUSEAM_ROW(EventElapsedTimeV2, cuEventElapsedTime, 12080, cuEventElapsedTime_v2,
    (float* milliseconds, CUevent start, CUevent end), (milliseconds, start, end))

// Older revisions.
CUSEAM_ROW(DeviceTotalMemV1, cuDeviceTotalMem, 2000, cuDeviceTotalMem,
    (unsigned* bytes, CUdevice device), (bytes, device))
CUSEAM_ROW(DevicePrimaryCtxReleaseV1, cuDevicePrimaryCtxRelease, 7000, cuDevicePrimaryCtxRelease,
    (CUdevice device), (device))
CUSEAM_ROW(DevicePrimaryCtxResetV1, cuDevicePrimaryCtxReset, 7000, cuDevicePrimaryCtxReset,
    (CUdevice device), (device))
CUSEAM_ROW(DevicePrimaryCtxSetFlagsV1, cuDevicePrimaryCtxSetFlags, 7000,
    cuDevicePrimaryCtxSetFlags,
    (CUdevice device, unsigned flags), (device, flags))
CUSEAM_ROW(CtxCreateV1, cuCtxCreate, 2000, cuCtxCreate,
    (CUcontext* context, unsigned flags, CUdevice device), (context, flags, device))
CUSEAM_ROW(CtxPushCurrentV1, cuCtxPushCurrent, 2000, cuCtxPushCurrent,
    (CUcontext context), (context))
CUSEAM_STREAM_ROW(StreamWriteValue32V1, cuStreamWriteValue32, 8000, cuStreamWriteValue32, 8000,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWriteValue64V1, cuStreamWriteValue64, 9000, cuStreamWriteValue64, 9000,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWaitValue32V1, cuStreamWaitValue32, 8000, cuStreamWaitValue32, 8000, ptsz,
    (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWaitValue64V1, cuStreamWaitValue64, 9000, cuStreamWaitValue64, 9000, ptsz,
    (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamBatchMemOpV1, cuStreamBatchMemOp, 8000, cuStreamBatchMemOp, 8000, ptsz,
    (CUstream stream, unsigned count, CUstreamBatchMemOpParams* operations, unsigned flags),
    (stream, count, operations, flags))

// Newer revisions.
CUSEAM_ROW(CtxCreateV3, cuCtxCreate, 11040, cuCtxCreate_v3,
    (CUcontext* context, CUexecAffinityParam* affinities, int count, unsigned flags,
     CUdevice device),
    (context, affinities, count, flags, device))
CUSEAM_ROW(CtxCreateV4, cuCtxCreate, 12050, cuCtxCreate_v4,
    (CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device),
    (context, parameters, flags, device))
CUSEAM_ROW(CtxGetDeviceV2, cuCtxGetDevice, 13000, cuCtxGetDevice_v2,
    (CUdevice* device, CUcontext context), (device, context))
CUSEAM_ROW(CtxSynchronizeV2, cuCtxSynchronize, 13000, cuCtxSynchronize_v2,
    (CUcontext context), (context))
CUSEAM_ROW(MulticastBindMemV2, cuMulticastBindMem, 13010, cuMulticastBindMem_v2,
    (CUmemGenericAllocationHandle multicast, CUdevice device, size_t offset,
     CUmemGenericAllocationHandle memory, size_t memory_offset, size_t size,
     unsigned long long flags),
    (multicast, device, offset, memory, memory_offset, size, flags))
CUSEAM_ROW(MulticastBindAddrV2, cuMulticastBindAddr, 13010, cuMulticastBindAddr_v2,
    (CUmemGenericAllocationHandle multicast, CUdevice device, size_t offset, CUdeviceptr address,
     size_t size, unsigned long long flags),
    (multicast, device, offset, address, size, flags))
CUSEAM_STREAM_ROW(StreamGetCtxV2, cuStreamGetCtx, 12050, cuStreamGetCtx_v2, 12050, ptsz,
    (CUstream stream, CUcontext* context, CUgreenCtx* green), (stream, context, green))
CUSEAM_STREAM_ROW(LaunchHostFuncV2, cuLaunchHostFunc, 13010, cuLaunchHostFunc_v2, 13010, ptsz,
    (CUstream stream, CUhostFn function, void* data, unsigned sync_mode),
    (stream, function, data, sync_mode))
CUSEAM_ROW(MemAdviseV2, cuMemAdvise, 12020, cuMemAdvise_v2,
    (CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location),
    (address, size, advice, location))
CUSEAM_STREAM_ROW(MemPrefetchAsyncV2, cuMemPrefetchAsync, 12020, cuMemPrefetchAsync_v2, 12020,
    ptsz,
    (CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags, CUstream stream),
    (address, size, location, flags, stream))

#include "cuseam/driver/rows_end.inc"
