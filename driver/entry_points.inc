// The entry points of IDriver. rows_begin.inc gives the columns, and how to expand them.
// A row is a promise: its method and signature never change. A new revision gets a new row.

#include "cuseam/driver/rows_begin.inc"

// Initialisation and errors.
CUSEAM_ROW(Init, cuInit, 2000, cuInit, (unsigned flags), (flags))
CUSEAM_ROW(DriverGetVersion, cuDriverGetVersion, 2020, cuDriverGetVersion,
    (int* version), (version))
CUSEAM_ROW(GetErrorName, cuGetErrorName, 6000, cuGetErrorName,
    (CUresult error, const char** name), (error, name))
CUSEAM_ROW(GetErrorString, cuGetErrorString, 6000, cuGetErrorString,
    (CUresult error, const char** description), (error, description))
CUSEAM_ROW(LogsRegisterCallback, cuLogsRegisterCallback, 12090, cuLogsRegisterCallback,
    (CUlogsCallback callback, void* data, CUlogsCallbackHandle* handle), (callback, data, handle))
CUSEAM_ROW(LogsUnregisterCallback, cuLogsUnregisterCallback, 12090, cuLogsUnregisterCallback,
    (CUlogsCallbackHandle handle), (handle))

// Devices.
CUSEAM_ROW(DeviceGetCount, cuDeviceGetCount, 2000, cuDeviceGetCount, (int* count), (count))
CUSEAM_ROW(DeviceGet, cuDeviceGet, 2000, cuDeviceGet,
    (CUdevice* device, int ordinal), (device, ordinal))
CUSEAM_ROW(DeviceGetName, cuDeviceGetName, 2000, cuDeviceGetName,
    (char* name, int length, CUdevice device), (name, length, device))
CUSEAM_ROW(DeviceGetUuid, cuDeviceGetUuid, 11040, cuDeviceGetUuid_v2,
    (CUuuid* uuid, CUdevice device), (uuid, device))
CUSEAM_ROW(DeviceTotalMem, cuDeviceTotalMem, 3020, cuDeviceTotalMem_v2,
    (size_t* bytes, CUdevice device), (bytes, device))
CUSEAM_ROW(DeviceGetAttribute, cuDeviceGetAttribute, 2000, cuDeviceGetAttribute,
    (int* value, CUdevice_attribute attribute, CUdevice device), (value, attribute, device))
CUSEAM_ROW(DeviceComputeCapability, cuDeviceComputeCapability, 2000, cuDeviceComputeCapability,
    (int* major, int* minor, CUdevice device), (major, minor, device))
CUSEAM_ROW(DeviceGetPCIBusId, cuDeviceGetPCIBusId, 4010, cuDeviceGetPCIBusId,
    (char* bus_id, int length, CUdevice device), (bus_id, length, device))
CUSEAM_ROW(DeviceGetByPCIBusId, cuDeviceGetByPCIBusId, 4010, cuDeviceGetByPCIBusId,
    (CUdevice* device, const char* bus_id), (device, bus_id))

// Contexts.
CUSEAM_ROW(DevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000, cuDevicePrimaryCtxRetain,
    (CUcontext* context, CUdevice device), (context, device))
CUSEAM_ROW(DevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease, 11000, cuDevicePrimaryCtxRelease_v2,
    (CUdevice device), (device))
CUSEAM_ROW(DevicePrimaryCtxReset, cuDevicePrimaryCtxReset, 11000, cuDevicePrimaryCtxReset_v2,
    (CUdevice device), (device))
CUSEAM_ROW(DevicePrimaryCtxGetState, cuDevicePrimaryCtxGetState, 7000, cuDevicePrimaryCtxGetState,
    (CUdevice device, unsigned* flags, int* active), (device, flags, active))
CUSEAM_ROW(DevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags, 11000,
    cuDevicePrimaryCtxSetFlags_v2,
    (CUdevice device, unsigned flags), (device, flags))
CUSEAM_ROW(CtxCreate, cuCtxCreate, 3020, cuCtxCreate_v2,
    (CUcontext* context, unsigned flags, CUdevice device), (context, flags, device))
CUSEAM_ROW(CtxDestroy, cuCtxDestroy, 4000, cuCtxDestroy_v2, (CUcontext context), (context))
CUSEAM_ROW(CtxPushCurrent, cuCtxPushCurrent, 4000, cuCtxPushCurrent_v2,
    (CUcontext context), (context))
CUSEAM_ROW(CtxPopCurrent, cuCtxPopCurrent, 4000, cuCtxPopCurrent_v2,
    (CUcontext* context), (context))
CUSEAM_ROW(CtxSetCurrent, cuCtxSetCurrent, 4000, cuCtxSetCurrent, (CUcontext context), (context))
CUSEAM_ROW(CtxGetCurrent, cuCtxGetCurrent, 4000, cuCtxGetCurrent, (CUcontext* context), (context))
CUSEAM_ROW(CtxSynchronize, cuCtxSynchronize, 2000, cuCtxSynchronize, (), ())
CUSEAM_ROW(CtxGetDevice, cuCtxGetDevice, 2000, cuCtxGetDevice, (CUdevice* device), (device))
CUSEAM_ROW(CtxGetId, cuCtxGetId, 12000, cuCtxGetId,
    (CUcontext context, unsigned long long* id), (context, id))
CUSEAM_ROW(CtxGetApiVersion, cuCtxGetApiVersion, 3020, cuCtxGetApiVersion,
    (CUcontext context, unsigned* version), (context, version))
CUSEAM_ROW(CtxGetFlags, cuCtxGetFlags, 7000, cuCtxGetFlags, (unsigned* flags), (flags))
CUSEAM_ROW(CtxSetFlags, cuCtxSetFlags, 12010, cuCtxSetFlags, (unsigned flags), (flags))
CUSEAM_ROW(CtxGetLimit, cuCtxGetLimit, 3010, cuCtxGetLimit,
    (size_t* value, CUlimit limit), (value, limit))
CUSEAM_ROW(CtxSetLimit, cuCtxSetLimit, 3010, cuCtxSetLimit,
    (CUlimit limit, size_t value), (limit, value))
CUSEAM_ROW(CtxGetCacheConfig, cuCtxGetCacheConfig, 3020, cuCtxGetCacheConfig,
    (CUfunc_cache* config), (config))
CUSEAM_ROW(CtxSetCacheConfig, cuCtxSetCacheConfig, 3020, cuCtxSetCacheConfig,
    (CUfunc_cache config), (config))
CUSEAM_ROW(CtxGetStreamPriorityRange, cuCtxGetStreamPriorityRange, 5050,
    cuCtxGetStreamPriorityRange,
    (int* least, int* greatest), (least, greatest))
CUSEAM_ROW(CtxRecordEvent, cuCtxRecordEvent, 12050, cuCtxRecordEvent,
    (CUcontext context, CUevent event), (context, event))
CUSEAM_ROW(CtxWaitEvent, cuCtxWaitEvent, 12050, cuCtxWaitEvent,
    (CUcontext context, CUevent event), (context, event))
CUSEAM_ROW(ProfilerStart, cuProfilerStart, 4000, cuProfilerStart, (), ())
CUSEAM_ROW(ProfilerStop, cuProfilerStop, 4000, cuProfilerStop, (), ())

// Peers.
CUSEAM_ROW(DeviceCanAccessPeer, cuDeviceCanAccessPeer, 4000, cuDeviceCanAccessPeer,
    (int* can_access, CUdevice device, CUdevice peer), (can_access, device, peer))
CUSEAM_ROW(DeviceGetP2PAttribute, cuDeviceGetP2PAttribute, 8000, cuDeviceGetP2PAttribute,
    (int* value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer),
    (value, attribute, device, peer))
CUSEAM_ROW(CtxEnablePeerAccess, cuCtxEnablePeerAccess, 4000, cuCtxEnablePeerAccess,
    (CUcontext peer, unsigned flags), (peer, flags))
CUSEAM_ROW(CtxDisablePeerAccess, cuCtxDisablePeerAccess, 4000, cuCtxDisablePeerAccess,
    (CUcontext peer), (peer))

// Allocation.
CUSEAM_ROW(MemGetInfo, cuMemGetInfo, 3020, cuMemGetInfo_v2,
    (size_t* free, size_t* total), (free, total))
CUSEAM_ROW(MemAlloc, cuMemAlloc, 3020, cuMemAlloc_v2,
    (CUdeviceptr* address, size_t size), (address, size))
CUSEAM_ROW(MemAllocPitch, cuMemAllocPitch, 3020, cuMemAllocPitch_v2,
    (CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned element_size),
    (address, pitch, width, height, element_size))
CUSEAM_ROW(MemAllocManaged, cuMemAllocManaged, 6000, cuMemAllocManaged,
    (CUdeviceptr* address, size_t size, unsigned flags), (address, size, flags))
CUSEAM_ROW(MemFree, cuMemFree, 3020, cuMemFree_v2, (CUdeviceptr address), (address))
CUSEAM_ROW(MemAdvise, cuMemAdvise, 8000, cuMemAdvise,
    (CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device),
    (address, size, advice, device))
CUSEAM_STREAM_ROW(MemPrefetchAsync, cuMemPrefetchAsync, 8000, cuMemPrefetchAsync, 8000, ptsz,
    (CUdeviceptr address, size_t size, CUdevice device, CUstream stream),
    (address, size, device, stream))
CUSEAM_STREAM_ROW(StreamAttachMemAsync, cuStreamAttachMemAsync, 6000, cuStreamAttachMemAsync, 7000,
    ptsz,
    (CUstream stream, CUdeviceptr address, size_t size, unsigned flags),
    (stream, address, size, flags))
CUSEAM_ROW(MemAllocHost, cuMemAllocHost, 3020, cuMemAllocHost_v2,
    (void** pointer, size_t size), (pointer, size))
CUSEAM_ROW(MemHostAlloc, cuMemHostAlloc, 2020, cuMemHostAlloc,
    (void** pointer, size_t size, unsigned flags), (pointer, size, flags))
CUSEAM_ROW(MemFreeHost, cuMemFreeHost, 2000, cuMemFreeHost, (void* pointer), (pointer))
CUSEAM_ROW(MemHostRegister, cuMemHostRegister, 6050, cuMemHostRegister_v2,
    (void* pointer, size_t size, unsigned flags), (pointer, size, flags))
CUSEAM_ROW(MemHostUnregister, cuMemHostUnregister, 4000, cuMemHostUnregister,
    (void* pointer), (pointer))
CUSEAM_ROW(MemHostGetDevicePointer, cuMemHostGetDevicePointer, 3020, cuMemHostGetDevicePointer_v2,
    (CUdeviceptr* address, void* pointer, unsigned flags), (address, pointer, flags))
CUSEAM_ROW(MemHostGetFlags, cuMemHostGetFlags, 2030, cuMemHostGetFlags,
    (unsigned* flags, void* pointer), (flags, pointer))

// Pointers.
CUSEAM_ROW(MemGetAddressRange, cuMemGetAddressRange, 3020, cuMemGetAddressRange_v2,
    (CUdeviceptr* base, size_t* size, CUdeviceptr address), (base, size, address))
CUSEAM_ROW(PointerGetAttribute, cuPointerGetAttribute, 4000, cuPointerGetAttribute,
    (void* value, CUpointer_attribute attribute, CUdeviceptr address), (value, attribute, address))
CUSEAM_ROW(PointerGetAttributes, cuPointerGetAttributes, 7000, cuPointerGetAttributes,
    (unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address),
    (count, attributes, values, address))
CUSEAM_ROW(PointerSetAttribute, cuPointerSetAttribute, 6000, cuPointerSetAttribute,
    (const void* value, CUpointer_attribute attribute, CUdeviceptr address),
    (value, attribute, address))

// Copies.
CUSEAM_STREAM_ROW(Memcpy, cuMemcpy, 4000, cuMemcpy, 7000, ptds,
    (CUdeviceptr to, CUdeviceptr from, size_t size), (to, from, size))
CUSEAM_STREAM_ROW(MemcpyAsync, cuMemcpyAsync, 4000, cuMemcpyAsync, 7000, ptsz,
    (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream), (to, from, size, stream))
CUSEAM_STREAM_ROW(MemcpyHtoD, cuMemcpyHtoD, 3020, cuMemcpyHtoD_v2, 7000, ptds,
    (CUdeviceptr to, const void* from, size_t size), (to, from, size))
CUSEAM_STREAM_ROW(MemcpyHtoDAsync, cuMemcpyHtoDAsync, 3020, cuMemcpyHtoDAsync_v2, 7000, ptsz,
    (CUdeviceptr to, const void* from, size_t size, CUstream stream), (to, from, size, stream))
CUSEAM_STREAM_ROW(MemcpyDtoH, cuMemcpyDtoH, 3020, cuMemcpyDtoH_v2, 7000, ptds,
    (void* to, CUdeviceptr from, size_t size), (to, from, size))
CUSEAM_STREAM_ROW(MemcpyDtoHAsync, cuMemcpyDtoHAsync, 3020, cuMemcpyDtoHAsync_v2, 7000, ptsz,
    (void* to, CUdeviceptr from, size_t size, CUstream stream), (to, from, size, stream))
CUSEAM_STREAM_ROW(MemcpyDtoD, cuMemcpyDtoD, 3020, cuMemcpyDtoD_v2, 7000, ptds,
    (CUdeviceptr to, CUdeviceptr from, size_t size), (to, from, size))
CUSEAM_STREAM_ROW(MemcpyDtoDAsync, cuMemcpyDtoDAsync, 3020, cuMemcpyDtoDAsync_v2, 7000, ptsz,
    (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream), (to, from, size, stream))
CUSEAM_STREAM_ROW(MemcpyPeer, cuMemcpyPeer, 4000, cuMemcpyPeer, 7000, ptds,
    (CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size),
    (to, to_context, from, from_context, size))
CUSEAM_STREAM_ROW(MemcpyPeerAsync, cuMemcpyPeerAsync, 4000, cuMemcpyPeerAsync, 7000, ptsz,
    (CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size,
     CUstream stream),
    (to, to_context, from, from_context, size, stream))
CUSEAM_STREAM_ROW(Memcpy2D, cuMemcpy2D, 3020, cuMemcpy2D_v2, 7000, ptds,
    (const CUDA_MEMCPY2D* copy), (copy))
CUSEAM_STREAM_ROW(Memcpy2DUnaligned, cuMemcpy2DUnaligned, 3020, cuMemcpy2DUnaligned_v2, 7000, ptds,
    (const CUDA_MEMCPY2D* copy), (copy))
CUSEAM_STREAM_ROW(Memcpy2DAsync, cuMemcpy2DAsync, 3020, cuMemcpy2DAsync_v2, 7000, ptsz,
    (const CUDA_MEMCPY2D* copy, CUstream stream), (copy, stream))
CUSEAM_STREAM_ROW(Memcpy3D, cuMemcpy3D, 3020, cuMemcpy3D_v2, 7000, ptds,
    (const CUDA_MEMCPY3D* copy), (copy))
CUSEAM_STREAM_ROW(Memcpy3DAsync, cuMemcpy3DAsync, 3020, cuMemcpy3DAsync_v2, 7000, ptsz,
    (const CUDA_MEMCPY3D* copy, CUstream stream), (copy, stream))
CUSEAM_STREAM_ROW(Memcpy3DPeerAsync, cuMemcpy3DPeerAsync, 4000, cuMemcpy3DPeerAsync, 7000, ptsz,
    (const CUDA_MEMCPY3D_PEER* copy, CUstream stream), (copy, stream))
CUSEAM_STREAM_ROW(MemcpyBatchAsync, cuMemcpyBatchAsync, 12080, cuMemcpyBatchAsync, 12080, ptsz,
    (CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
     CUmemcpyAttributes* attributes, size_t* starts, size_t attribute_count, size_t* failed,
     CUstream stream),
    (to, from, sizes, count, attributes, starts, attribute_count, failed, stream))
CUSEAM_STREAM_ROW(Memcpy3DBatchAsync, cuMemcpy3DBatchAsync, 12080, cuMemcpy3DBatchAsync, 12080, ptsz,
    (size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, size_t* failed, unsigned long long flags,
     CUstream stream),
    (count, copies, failed, flags, stream))

// Memsets.
CUSEAM_STREAM_ROW(MemsetD8, cuMemsetD8, 3020, cuMemsetD8_v2, 7000, ptds,
    (CUdeviceptr address, unsigned char value, size_t count), (address, value, count))
CUSEAM_STREAM_ROW(MemsetD16, cuMemsetD16, 3020, cuMemsetD16_v2, 7000, ptds,
    (CUdeviceptr address, unsigned short value, size_t count), (address, value, count))
CUSEAM_STREAM_ROW(MemsetD32, cuMemsetD32, 3020, cuMemsetD32_v2, 7000, ptds,
    (CUdeviceptr address, unsigned value, size_t count), (address, value, count))
CUSEAM_STREAM_ROW(MemsetD8Async, cuMemsetD8Async, 3020, cuMemsetD8Async, 7000, ptsz,
    (CUdeviceptr address, unsigned char value, size_t count, CUstream stream),
    (address, value, count, stream))
CUSEAM_STREAM_ROW(MemsetD16Async, cuMemsetD16Async, 3020, cuMemsetD16Async, 7000, ptsz,
    (CUdeviceptr address, unsigned short value, size_t count, CUstream stream),
    (address, value, count, stream))
CUSEAM_STREAM_ROW(MemsetD32Async, cuMemsetD32Async, 3020, cuMemsetD32Async, 7000, ptsz,
    (CUdeviceptr address, unsigned value, size_t count, CUstream stream),
    (address, value, count, stream))
CUSEAM_STREAM_ROW(MemsetD2D8, cuMemsetD2D8, 3020, cuMemsetD2D8_v2, 7000, ptds,
    (CUdeviceptr address, size_t pitch, unsigned char value, size_t width, size_t height),
    (address, pitch, value, width, height))
CUSEAM_STREAM_ROW(MemsetD2D16, cuMemsetD2D16, 3020, cuMemsetD2D16_v2, 7000, ptds,
    (CUdeviceptr address, size_t pitch, unsigned short value, size_t width, size_t height),
    (address, pitch, value, width, height))
CUSEAM_STREAM_ROW(MemsetD2D32, cuMemsetD2D32, 3020, cuMemsetD2D32_v2, 7000, ptds,
    (CUdeviceptr address, size_t pitch, unsigned value, size_t width, size_t height),
    (address, pitch, value, width, height))
CUSEAM_STREAM_ROW(MemsetD2D8Async, cuMemsetD2D8Async, 3020, cuMemsetD2D8Async, 7000, ptsz,
    (CUdeviceptr address, size_t pitch, unsigned char value, size_t width, size_t height,
     CUstream stream),
    (address, pitch, value, width, height, stream))
CUSEAM_STREAM_ROW(MemsetD2D16Async, cuMemsetD2D16Async, 3020, cuMemsetD2D16Async, 7000, ptsz,
    (CUdeviceptr address, size_t pitch, unsigned short value, size_t width, size_t height,
     CUstream stream),
    (address, pitch, value, width, height, stream))
CUSEAM_STREAM_ROW(MemsetD2D32Async, cuMemsetD2D32Async, 3020, cuMemsetD2D32Async, 7000, ptsz,
    (CUdeviceptr address, size_t pitch, unsigned value, size_t width, size_t height,
     CUstream stream),
    (address, pitch, value, width, height, stream))

// Memory pools.
CUSEAM_STREAM_ROW(MemAllocAsync, cuMemAllocAsync, 11020, cuMemAllocAsync, 11020, ptsz,
    (CUdeviceptr* address, size_t size, CUstream stream), (address, size, stream))
CUSEAM_STREAM_ROW(MemAllocFromPoolAsync, cuMemAllocFromPoolAsync, 11020, cuMemAllocFromPoolAsync,
    11020, ptsz,
    (CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream),
    (address, size, pool, stream))
CUSEAM_STREAM_ROW(MemFreeAsync, cuMemFreeAsync, 11020, cuMemFreeAsync, 11020, ptsz,
    (CUdeviceptr address, CUstream stream), (address, stream))
CUSEAM_ROW(MemPoolCreate, cuMemPoolCreate, 11020, cuMemPoolCreate,
    (CUmemoryPool* pool, const CUmemPoolProps* properties), (pool, properties))
CUSEAM_ROW(MemPoolDestroy, cuMemPoolDestroy, 11020, cuMemPoolDestroy, (CUmemoryPool pool), (pool))
CUSEAM_ROW(MemPoolTrimTo, cuMemPoolTrimTo, 11020, cuMemPoolTrimTo,
    (CUmemoryPool pool, size_t keep), (pool, keep))
CUSEAM_ROW(MemPoolGetAttribute, cuMemPoolGetAttribute, 11020, cuMemPoolGetAttribute,
    (CUmemoryPool pool, CUmemPool_attribute attribute, void* value), (pool, attribute, value))
CUSEAM_ROW(MemPoolSetAttribute, cuMemPoolSetAttribute, 11020, cuMemPoolSetAttribute,
    (CUmemoryPool pool, CUmemPool_attribute attribute, void* value), (pool, attribute, value))
CUSEAM_ROW(MemPoolGetAccess, cuMemPoolGetAccess, 11020, cuMemPoolGetAccess,
    (CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location), (flags, pool, location))
CUSEAM_ROW(MemPoolSetAccess, cuMemPoolSetAccess, 11020, cuMemPoolSetAccess,
    (CUmemoryPool pool, const CUmemAccessDesc* grants, size_t count), (pool, grants, count))
CUSEAM_ROW(DeviceGetDefaultMemPool, cuDeviceGetDefaultMemPool, 11020, cuDeviceGetDefaultMemPool,
    (CUmemoryPool* pool, CUdevice device), (pool, device))
CUSEAM_ROW(DeviceGetMemPool, cuDeviceGetMemPool, 11020, cuDeviceGetMemPool,
    (CUmemoryPool* pool, CUdevice device), (pool, device))
CUSEAM_ROW(DeviceSetMemPool, cuDeviceSetMemPool, 11020, cuDeviceSetMemPool,
    (CUdevice device, CUmemoryPool pool), (device, pool))
CUSEAM_ROW(MemPoolExportToShareableHandle, cuMemPoolExportToShareableHandle, 11020,
    cuMemPoolExportToShareableHandle,
    (void* exported, CUmemoryPool pool, CUmemAllocationHandleType type, unsigned long long flags),
    (exported, pool, type, flags))
CUSEAM_ROW(MemPoolImportFromShareableHandle, cuMemPoolImportFromShareableHandle, 11020,
    cuMemPoolImportFromShareableHandle,
    (CUmemoryPool* pool, void* exported, CUmemAllocationHandleType type, unsigned long long flags),
    (pool, exported, type, flags))
CUSEAM_ROW(MemPoolExportPointer, cuMemPoolExportPointer, 11020, cuMemPoolExportPointer,
    (CUmemPoolPtrExportData* data, CUdeviceptr address), (data, address))
CUSEAM_ROW(MemPoolImportPointer, cuMemPoolImportPointer, 11020, cuMemPoolImportPointer,
    (CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data), (address, pool, data))

// Virtual memory.
CUSEAM_ROW(MemGetAllocationGranularity, cuMemGetAllocationGranularity, 10020,
    cuMemGetAllocationGranularity,
    (size_t* granularity, const CUmemAllocationProp* properties,
     CUmemAllocationGranularity_flags option),
    (granularity, properties, option))
CUSEAM_ROW(MemAddressReserve, cuMemAddressReserve, 10020, cuMemAddressReserve,
    (CUdeviceptr* address, size_t size, size_t alignment, CUdeviceptr hint,
     unsigned long long flags),
    (address, size, alignment, hint, flags))
CUSEAM_ROW(MemAddressFree, cuMemAddressFree, 10020, cuMemAddressFree,
    (CUdeviceptr address, size_t size), (address, size))
CUSEAM_ROW(MemCreate, cuMemCreate, 10020, cuMemCreate,
    (CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties,
     unsigned long long flags),
    (handle, size, properties, flags))
CUSEAM_ROW(MemRelease, cuMemRelease, 10020, cuMemRelease,
    (CUmemGenericAllocationHandle handle), (handle))
CUSEAM_ROW(MemRetainAllocationHandle, cuMemRetainAllocationHandle, 11000,
    cuMemRetainAllocationHandle,
    (CUmemGenericAllocationHandle* handle, void* address), (handle, address))
CUSEAM_ROW(MemGetAllocationPropertiesFromHandle, cuMemGetAllocationPropertiesFromHandle, 10020,
    cuMemGetAllocationPropertiesFromHandle,
    (CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle), (properties, handle))
CUSEAM_ROW(MemMap, cuMemMap, 10020, cuMemMap,
    (CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
     unsigned long long flags),
    (address, size, offset, handle, flags))
CUSEAM_ROW(MemUnmap, cuMemUnmap, 10020, cuMemUnmap,
    (CUdeviceptr address, size_t size), (address, size))
CUSEAM_ROW(MemSetAccess, cuMemSetAccess, 10020, cuMemSetAccess,
    (CUdeviceptr address, size_t size, const CUmemAccessDesc* grants, size_t count),
    (address, size, grants, count))
CUSEAM_ROW(MemGetAccess, cuMemGetAccess, 10020, cuMemGetAccess,
    (unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address),
    (flags, location, address))

// Sharing between processes.
CUSEAM_ROW(MemExportToShareableHandle, cuMemExportToShareableHandle, 10020,
    cuMemExportToShareableHandle,
    (void* exported, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type,
     unsigned long long flags),
    (exported, handle, type, flags))
CUSEAM_ROW(MemImportFromShareableHandle, cuMemImportFromShareableHandle, 10020,
    cuMemImportFromShareableHandle,
    (CUmemGenericAllocationHandle* handle, void* exported, CUmemAllocationHandleType type),
    (handle, exported, type))
CUSEAM_ROW(MemGetHandleForAddressRange, cuMemGetHandleForAddressRange, 11070,
    cuMemGetHandleForAddressRange,
    (void* exported, CUdeviceptr address, size_t size, CUmemRangeHandleType type,
     unsigned long long flags),
    (exported, address, size, type, flags))
CUSEAM_ROW(IpcGetMemHandle, cuIpcGetMemHandle, 4010, cuIpcGetMemHandle,
    (CUipcMemHandle* handle, CUdeviceptr address), (handle, address))
CUSEAM_ROW(IpcOpenMemHandle, cuIpcOpenMemHandle, 11000, cuIpcOpenMemHandle_v2,
    (CUdeviceptr* address, CUipcMemHandle handle, unsigned flags), (address, handle, flags))
CUSEAM_ROW(IpcCloseMemHandle, cuIpcCloseMemHandle, 4010, cuIpcCloseMemHandle,
    (CUdeviceptr address), (address))
CUSEAM_ROW(IpcGetEventHandle, cuIpcGetEventHandle, 4010, cuIpcGetEventHandle,
    (CUipcEventHandle* handle, CUevent event), (handle, event))
CUSEAM_ROW(IpcOpenEventHandle, cuIpcOpenEventHandle, 4010, cuIpcOpenEventHandle,
    (CUevent* event, CUipcEventHandle handle), (event, handle))

// Multicast.
CUSEAM_ROW(MulticastGetGranularity, cuMulticastGetGranularity, 12010, cuMulticastGetGranularity,
    (size_t* granularity, const CUmulticastObjectProp* properties,
     CUmulticastGranularity_flags option),
    (granularity, properties, option))
CUSEAM_ROW(MulticastCreate, cuMulticastCreate, 12010, cuMulticastCreate,
    (CUmemGenericAllocationHandle* multicast, const CUmulticastObjectProp* properties),
    (multicast, properties))
CUSEAM_ROW(MulticastAddDevice, cuMulticastAddDevice, 12010, cuMulticastAddDevice,
    (CUmemGenericAllocationHandle multicast, CUdevice device), (multicast, device))
CUSEAM_ROW(MulticastBindMem, cuMulticastBindMem, 12010, cuMulticastBindMem,
    (CUmemGenericAllocationHandle multicast, size_t offset, CUmemGenericAllocationHandle memory,
     size_t memory_offset, size_t size, unsigned long long flags),
    (multicast, offset, memory, memory_offset, size, flags))
CUSEAM_ROW(MulticastBindAddr, cuMulticastBindAddr, 12010, cuMulticastBindAddr,
    (CUmemGenericAllocationHandle multicast, size_t offset, CUdeviceptr address, size_t size,
     unsigned long long flags),
    (multicast, offset, address, size, flags))
CUSEAM_ROW(MulticastUnbind, cuMulticastUnbind, 12010, cuMulticastUnbind,
    (CUmemGenericAllocationHandle multicast, CUdevice device, size_t offset, size_t size),
    (multicast, device, offset, size))

// Streams.
CUSEAM_ROW(StreamCreate, cuStreamCreate, 2000, cuStreamCreate,
    (CUstream* stream, unsigned flags), (stream, flags))
CUSEAM_ROW(StreamCreateWithPriority, cuStreamCreateWithPriority, 5050, cuStreamCreateWithPriority,
    (CUstream* stream, unsigned flags, int priority), (stream, flags, priority))
CUSEAM_ROW(StreamDestroy, cuStreamDestroy, 4000, cuStreamDestroy_v2, (CUstream stream), (stream))
CUSEAM_STREAM_ROW(StreamQuery, cuStreamQuery, 2000, cuStreamQuery, 7000, ptsz,
    (CUstream stream), (stream))
CUSEAM_STREAM_ROW(StreamSynchronize, cuStreamSynchronize, 2000, cuStreamSynchronize, 7000, ptsz,
    (CUstream stream), (stream))
CUSEAM_STREAM_ROW(StreamGetFlags, cuStreamGetFlags, 5050, cuStreamGetFlags, 7000, ptsz,
    (CUstream stream, unsigned* flags), (stream, flags))
CUSEAM_STREAM_ROW(StreamGetPriority, cuStreamGetPriority, 5050, cuStreamGetPriority, 7000, ptsz,
    (CUstream stream, int* priority), (stream, priority))
CUSEAM_STREAM_ROW(StreamGetId, cuStreamGetId, 12000, cuStreamGetId, 12000, ptsz,
    (CUstream stream, unsigned long long* id), (stream, id))
CUSEAM_STREAM_ROW(StreamGetCtx, cuStreamGetCtx, 9020, cuStreamGetCtx, 9020, ptsz,
    (CUstream stream, CUcontext* context), (stream, context))
CUSEAM_STREAM_ROW(StreamGetDevice, cuStreamGetDevice, 12080, cuStreamGetDevice, 12080, ptsz,
    (CUstream stream, CUdevice* device), (stream, device))
CUSEAM_STREAM_ROW(StreamWaitEvent, cuStreamWaitEvent, 3020, cuStreamWaitEvent, 7000, ptsz,
    (CUstream stream, CUevent event, unsigned flags), (stream, event, flags))
CUSEAM_STREAM_ROW(StreamAddCallback, cuStreamAddCallback, 5000, cuStreamAddCallback, 7000, ptsz,
    (CUstream stream, CUstreamCallback callback, void* data, unsigned flags),
    (stream, callback, data, flags))
CUSEAM_STREAM_ROW(LaunchHostFunc, cuLaunchHostFunc, 10000, cuLaunchHostFunc, 10000, ptsz,
    (CUstream stream, CUhostFn function, void* data), (stream, function, data))
CUSEAM_STREAM_ROW(StreamWriteValue32, cuStreamWriteValue32, 11070, cuStreamWriteValue32_v2, 11070,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWriteValue64, cuStreamWriteValue64, 11070, cuStreamWriteValue64_v2, 11070,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWaitValue32, cuStreamWaitValue32, 11070, cuStreamWaitValue32_v2, 11070,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamWaitValue64, cuStreamWaitValue64, 11070, cuStreamWaitValue64_v2, 11070,
    ptsz,
    (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
    (stream, address, value, flags))
CUSEAM_STREAM_ROW(StreamBatchMemOp, cuStreamBatchMemOp, 11070, cuStreamBatchMemOp_v2, 11070, ptsz,
    (CUstream stream, unsigned count, CUstreamBatchMemOpParams* operations, unsigned flags),
    (stream, count, operations, flags))
CUSEAM_STREAM_ROW(StreamGetAttribute, cuStreamGetAttribute, 11000, cuStreamGetAttribute, 11000,
    ptsz,
    (CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value),
    (stream, attribute, value))
CUSEAM_STREAM_ROW(StreamSetAttribute, cuStreamSetAttribute, 11000, cuStreamSetAttribute, 11000,
    ptsz,
    (CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value),
    (stream, attribute, value))
CUSEAM_STREAM_ROW(StreamCopyAttributes, cuStreamCopyAttributes, 11000, cuStreamCopyAttributes,
    11000, ptsz,
    (CUstream to, CUstream from), (to, from))

// Events.
CUSEAM_ROW(EventCreate, cuEventCreate, 2000, cuEventCreate,
    (CUevent* event, unsigned flags), (event, flags))
CUSEAM_ROW(EventDestroy, cuEventDestroy, 4000, cuEventDestroy_v2, (CUevent event), (event))
CUSEAM_STREAM_ROW(EventRecord, cuEventRecord, 2000, cuEventRecord, 7000, ptsz,
    (CUevent event, CUstream stream), (event, stream))
CUSEAM_STREAM_ROW(EventRecordWithFlags, cuEventRecordWithFlags, 11010, cuEventRecordWithFlags,
    11010, ptsz,
    (CUevent event, CUstream stream, unsigned flags), (event, stream, flags))
CUSEAM_ROW(EventQuery, cuEventQuery, 2000, cuEventQuery, (CUevent event), (event))
CUSEAM_ROW(EventSynchronize, cuEventSynchronize, 2000, cuEventSynchronize, (CUevent event), (event))
CUSEAM_ROW(EventElapsedTime, cuEventElapsedTime, 2000, cuEventElapsedTime,
    (float* milliseconds, CUevent start, CUevent end), (milliseconds, start, end))

// Capture and graphs.
CUSEAM_STREAM_ROW(StreamBeginCapture, cuStreamBeginCapture, 10010, cuStreamBeginCapture_v2, 10010,
    ptsz,
    (CUstream stream, CUstreamCaptureMode mode), (stream, mode))
CUSEAM_STREAM_ROW(StreamEndCapture, cuStreamEndCapture, 10000, cuStreamEndCapture, 10000, ptsz,
    (CUstream stream, CUgraph* graph), (stream, graph))
CUSEAM_STREAM_ROW(StreamIsCapturing, cuStreamIsCapturing, 10000, cuStreamIsCapturing, 10000, ptsz,
    (CUstream stream, CUstreamCaptureStatus* status), (stream, status))
CUSEAM_STREAM_ROW(StreamGetCaptureInfo, cuStreamGetCaptureInfo, 11030, cuStreamGetCaptureInfo_v2,
    11030, ptsz,
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
     const CUgraphNode** dependencies, size_t* count),
    (stream, status, id, graph, dependencies, count))
CUSEAM_STREAM_ROW(StreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies, 11030,
    cuStreamUpdateCaptureDependencies, 11030, ptsz,
    (CUstream stream, CUgraphNode* dependencies, size_t count, unsigned flags),
    (stream, dependencies, count, flags))
CUSEAM_ROW(ThreadExchangeStreamCaptureMode, cuThreadExchangeStreamCaptureMode, 10010,
    cuThreadExchangeStreamCaptureMode,
    (CUstreamCaptureMode* mode), (mode))
CUSEAM_ROW(GraphCreate, cuGraphCreate, 10000, cuGraphCreate,
    (CUgraph* graph, unsigned flags), (graph, flags))
CUSEAM_ROW(GraphDestroy, cuGraphDestroy, 10000, cuGraphDestroy, (CUgraph graph), (graph))
CUSEAM_ROW(GraphGetNodes, cuGraphGetNodes, 10000, cuGraphGetNodes,
    (CUgraph graph, CUgraphNode* nodes, size_t* count), (graph, nodes, count))
CUSEAM_ROW(GraphGetRootNodes, cuGraphGetRootNodes, 10000, cuGraphGetRootNodes,
    (CUgraph graph, CUgraphNode* nodes, size_t* count), (graph, nodes, count))
CUSEAM_ROW(GraphGetEdges, cuGraphGetEdges, 10000, cuGraphGetEdges,
    (CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count), (graph, from, to, count))
CUSEAM_ROW(GraphNodeGetType, cuGraphNodeGetType, 10000, cuGraphNodeGetType,
    (CUgraphNode node, CUgraphNodeType* type), (node, type))
CUSEAM_ROW(GraphNodeGetDependencies, cuGraphNodeGetDependencies, 10000, cuGraphNodeGetDependencies,
    (CUgraphNode node, CUgraphNode* nodes, size_t* count), (node, nodes, count))
CUSEAM_ROW(GraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes, 10000,
    cuGraphNodeGetDependentNodes,
    (CUgraphNode node, CUgraphNode* nodes, size_t* count), (node, nodes, count))
CUSEAM_ROW(GraphInstantiateWithFlags, cuGraphInstantiateWithFlags, 11040,
    cuGraphInstantiateWithFlags,
    (CUgraphExec* executable, CUgraph graph, unsigned long long flags), (executable, graph, flags))
CUSEAM_STREAM_ROW(GraphUpload, cuGraphUpload, 11010, cuGraphUpload, 11010, ptsz,
    (CUgraphExec executable, CUstream stream), (executable, stream))
CUSEAM_STREAM_ROW(GraphLaunch, cuGraphLaunch, 10000, cuGraphLaunch, 10000, ptsz,
    (CUgraphExec executable, CUstream stream), (executable, stream))
CUSEAM_ROW(GraphExecDestroy, cuGraphExecDestroy, 10000, cuGraphExecDestroy,
    (CUgraphExec executable), (executable))
CUSEAM_ROW(GraphAddEmptyNode, cuGraphAddEmptyNode, 10000, cuGraphAddEmptyNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count),
    (node, graph, dependencies, count))
CUSEAM_ROW(GraphAddEventRecordNode, cuGraphAddEventRecordNode, 11010, cuGraphAddEventRecordNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUevent event),
    (node, graph, dependencies, count, event))
CUSEAM_ROW(GraphAddEventWaitNode, cuGraphAddEventWaitNode, 11010, cuGraphAddEventWaitNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUevent event),
    (node, graph, dependencies, count, event))
CUSEAM_ROW(GraphAddDependencies, cuGraphAddDependencies, 10000, cuGraphAddDependencies,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count),
    (graph, from, to, count))
CUSEAM_ROW(GraphDebugDotPrint, cuGraphDebugDotPrint, 11030, cuGraphDebugDotPrint,
    (CUgraph graph, const char* path, unsigned flags), (graph, path, flags))
CUSEAM_ROW(UserObjectCreate, cuUserObjectCreate, 11030, cuUserObjectCreate,
    (CUuserObject* object, void* data, CUhostFn destroy, unsigned references, unsigned flags),
    (object, data, destroy, references, flags))
CUSEAM_ROW(UserObjectRetain, cuUserObjectRetain, 11030, cuUserObjectRetain,
    (CUuserObject object, unsigned count), (object, count))
CUSEAM_ROW(UserObjectRelease, cuUserObjectRelease, 11030, cuUserObjectRelease,
    (CUuserObject object, unsigned count), (object, count))
CUSEAM_ROW(GraphRetainUserObject, cuGraphRetainUserObject, 11030, cuGraphRetainUserObject,
    (CUgraph graph, CUuserObject object, unsigned count, unsigned flags),
    (graph, object, count, flags))
CUSEAM_ROW(GraphReleaseUserObject, cuGraphReleaseUserObject, 11030, cuGraphReleaseUserObject,
    (CUgraph graph, CUuserObject object, unsigned count), (graph, object, count))

// Building and updating graphs.
CUSEAM_ROW(GraphAddMemsetNode, cuGraphAddMemsetNode, 10000, cuGraphAddMemsetNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context),
    (node, graph, dependencies, count, parameters, context))
CUSEAM_ROW(GraphAddNode, cuGraphAddNode, 12030, cuGraphAddNode_v2,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
     const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters),
    (node, graph, dependencies, edges, count, parameters))
CUSEAM_ROW(GraphAddKernelNode, cuGraphAddKernelNode, 12000, cuGraphAddKernelNode_v2,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_KERNEL_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphAddMemcpyNode, cuGraphAddMemcpyNode, 10000, cuGraphAddMemcpyNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_MEMCPY3D* parameters, CUcontext context),
    (node, graph, dependencies, count, parameters, context))
CUSEAM_ROW(GraphAddHostNode, cuGraphAddHostNode, 10000, cuGraphAddHostNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     const CUDA_HOST_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphAddChildGraphNode, cuGraphAddChildGraphNode, 10000, cuGraphAddChildGraphNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUgraph child),
    (node, graph, dependencies, count, child))
CUSEAM_ROW(GraphAddMemAllocNode, cuGraphAddMemAllocNode, 11040, cuGraphAddMemAllocNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUDA_MEM_ALLOC_NODE_PARAMS* parameters),
    (node, graph, dependencies, count, parameters))
CUSEAM_ROW(GraphAddMemFreeNode, cuGraphAddMemFreeNode, 11040, cuGraphAddMemFreeNode,
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
     CUdeviceptr address),
    (node, graph, dependencies, count, address))
CUSEAM_ROW(GraphConditionalHandleCreate, cuGraphConditionalHandleCreate, 12030,
    cuGraphConditionalHandleCreate,
    (CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context, unsigned value,
     unsigned flags),
    (handle, graph, context, value, flags))
CUSEAM_STREAM_ROW(StreamBeginCaptureToGraph, cuStreamBeginCaptureToGraph, 12030,
    cuStreamBeginCaptureToGraph, 12030, ptsz,
    (CUstream stream, CUgraph graph, const CUgraphNode* dependencies, const CUgraphEdgeData* edges,
     size_t count, CUstreamCaptureMode mode),
    (stream, graph, dependencies, edges, count, mode))
CUSEAM_ROW(GraphKernelNodeGetParams, cuGraphKernelNodeGetParams, 12000,
    cuGraphKernelNodeGetParams_v2,
    (CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphKernelNodeSetParams, cuGraphKernelNodeSetParams, 12000,
    cuGraphKernelNodeSetParams_v2,
    (CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters), (node, parameters))
CUSEAM_ROW(GraphKernelNodeSetAttribute, cuGraphKernelNodeSetAttribute, 11000,
    cuGraphKernelNodeSetAttribute,
    (CUgraphNode node, CUkernelNodeAttrID attribute, const CUkernelNodeAttrValue* value),
    (node, attribute, value))
CUSEAM_ROW(GraphNodeSetParams, cuGraphNodeSetParams, 12020, cuGraphNodeSetParams,
    (CUgraphNode node, CUgraphNodeParams* parameters), (node, parameters))
CUSEAM_ROW(GraphRemoveDependencies, cuGraphRemoveDependencies, 10000, cuGraphRemoveDependencies,
    (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count),
    (graph, from, to, count))
CUSEAM_ROW(GraphDestroyNode, cuGraphDestroyNode, 10000, cuGraphDestroyNode,
    (CUgraphNode node), (node))
CUSEAM_ROW(GraphClone, cuGraphClone, 10000, cuGraphClone,
    (CUgraph* clone, CUgraph original), (clone, original))
CUSEAM_STREAM_ROW(GraphInstantiateWithParams, cuGraphInstantiateWithParams, 12000,
    cuGraphInstantiateWithParams, 12000, ptsz,
    (CUgraphExec* executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* parameters),
    (executable, graph, parameters))
CUSEAM_ROW(GraphExecUpdate, cuGraphExecUpdate, 12000, cuGraphExecUpdate_v2,
    (CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* details),
    (executable, graph, details))
CUSEAM_ROW(GraphExecNodeSetParams, cuGraphExecNodeSetParams, 12020, cuGraphExecNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* parameters),
    (executable, node, parameters))
CUSEAM_ROW(GraphExecKernelNodeSetParams, cuGraphExecKernelNodeSetParams, 12000,
    cuGraphExecKernelNodeSetParams_v2,
    (CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters),
    (executable, node, parameters))
CUSEAM_ROW(GraphExecMemcpyNodeSetParams, cuGraphExecMemcpyNodeSetParams, 10020,
    cuGraphExecMemcpyNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* parameters, CUcontext context),
    (executable, node, parameters, context))
CUSEAM_ROW(GraphExecMemsetNodeSetParams, cuGraphExecMemsetNodeSetParams, 10020,
    cuGraphExecMemsetNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters,
     CUcontext context),
    (executable, node, parameters, context))
CUSEAM_ROW(GraphExecChildGraphNodeSetParams, cuGraphExecChildGraphNodeSetParams, 11010,
    cuGraphExecChildGraphNodeSetParams,
    (CUgraphExec executable, CUgraphNode node, CUgraph child), (executable, node, child))
CUSEAM_ROW(GraphNodeSetEnabled, cuGraphNodeSetEnabled, 11060, cuGraphNodeSetEnabled,
    (CUgraphExec executable, CUgraphNode node, unsigned is_enabled), (executable, node, is_enabled))

// Green contexts.
CUSEAM_ROW(DeviceGetDevResource, cuDeviceGetDevResource, 12040, cuDeviceGetDevResource,
    (CUdevice device, CUdevResource* resource, CUdevResourceType type), (device, resource, type))
CUSEAM_ROW(CtxGetDevResource, cuCtxGetDevResource, 12040, cuCtxGetDevResource,
    (CUcontext context, CUdevResource* resource, CUdevResourceType type), (context, resource, type))
CUSEAM_ROW(GreenCtxGetDevResource, cuGreenCtxGetDevResource, 12040, cuGreenCtxGetDevResource,
    (CUgreenCtx green, CUdevResource* resource, CUdevResourceType type), (green, resource, type))
CUSEAM_STREAM_ROW(StreamGetDevResource, cuStreamGetDevResource, 13010, cuStreamGetDevResource,
    13010, ptsz,
    (CUstream stream, CUdevResource* resource, CUdevResourceType type), (stream, resource, type))
CUSEAM_ROW(DevSmResourceSplitByCount, cuDevSmResourceSplitByCount, 12040,
    cuDevSmResourceSplitByCount,
    (CUdevResource* groups, unsigned* count, const CUdevResource* input, CUdevResource* remainder,
     unsigned flags, unsigned min_count),
    (groups, count, input, remainder, flags, min_count))
CUSEAM_ROW(DevSmResourceSplit, cuDevSmResourceSplit, 13010, cuDevSmResourceSplit,
    (CUdevResource* groups, unsigned count, const CUdevResource* input, CUdevResource* remainder,
     unsigned flags, CU_DEV_SM_RESOURCE_GROUP_PARAMS* requests),
    (groups, count, input, remainder, flags, requests))
CUSEAM_ROW(DevResourceGenerateDesc, cuDevResourceGenerateDesc, 12040, cuDevResourceGenerateDesc,
    (CUdevResourceDesc* description, CUdevResource* resources, unsigned count),
    (description, resources, count))
CUSEAM_ROW(GreenCtxCreate, cuGreenCtxCreate, 12040, cuGreenCtxCreate,
    (CUgreenCtx* green, CUdevResourceDesc description, CUdevice device, unsigned flags),
    (green, description, device, flags))
CUSEAM_ROW(GreenCtxDestroy, cuGreenCtxDestroy, 12040, cuGreenCtxDestroy,
    (CUgreenCtx green), (green))
CUSEAM_ROW(GreenCtxGetId, cuGreenCtxGetId, 12090, cuGreenCtxGetId,
    (CUgreenCtx green, unsigned long long* id), (green, id))
CUSEAM_ROW(CtxFromGreenCtx, cuCtxFromGreenCtx, 12040, cuCtxFromGreenCtx,
    (CUcontext* context, CUgreenCtx green), (context, green))
CUSEAM_ROW(GreenCtxStreamCreate, cuGreenCtxStreamCreate, 12050, cuGreenCtxStreamCreate,
    (CUstream* stream, CUgreenCtx green, unsigned flags, int priority),
    (stream, green, flags, priority))
CUSEAM_ROW(StreamGetGreenCtx, cuStreamGetGreenCtx, 12040, cuStreamGetGreenCtx,
    (CUstream stream, CUgreenCtx* green), (stream, green))
CUSEAM_ROW(GreenCtxRecordEvent, cuGreenCtxRecordEvent, 12040, cuGreenCtxRecordEvent,
    (CUgreenCtx green, CUevent event), (green, event))
CUSEAM_ROW(GreenCtxWaitEvent, cuGreenCtxWaitEvent, 12040, cuGreenCtxWaitEvent,
    (CUgreenCtx green, CUevent event), (green, event))

// Modules and linking.
CUSEAM_ROW(ModuleLoad, cuModuleLoad, 2000, cuModuleLoad,
    (CUmodule* module, const char* path), (module, path))
CUSEAM_ROW(ModuleLoadData, cuModuleLoadData, 2000, cuModuleLoadData,
    (CUmodule* module, const void* image), (module, image))
CUSEAM_ROW(ModuleLoadDataEx, cuModuleLoadDataEx, 2010, cuModuleLoadDataEx,
    (CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values),
    (module, image, count, options, values))
CUSEAM_ROW(ModuleLoadFatBinary, cuModuleLoadFatBinary, 2000, cuModuleLoadFatBinary,
    (CUmodule* module, const void* image), (module, image))
CUSEAM_ROW(ModuleUnload, cuModuleUnload, 2000, cuModuleUnload, (CUmodule module), (module))
CUSEAM_ROW(ModuleGetFunction, cuModuleGetFunction, 2000, cuModuleGetFunction,
    (CUfunction* function, CUmodule module, const char* name), (function, module, name))
CUSEAM_ROW(ModuleGetFunctionCount, cuModuleGetFunctionCount, 12040, cuModuleGetFunctionCount,
    (unsigned* count, CUmodule module), (count, module))
CUSEAM_ROW(ModuleEnumerateFunctions, cuModuleEnumerateFunctions, 12040, cuModuleEnumerateFunctions,
    (CUfunction* functions, unsigned count, CUmodule module), (functions, count, module))
CUSEAM_ROW(ModuleGetGlobal, cuModuleGetGlobal, 3020, cuModuleGetGlobal_v2,
    (CUdeviceptr* address, size_t* size, CUmodule module, const char* name),
    (address, size, module, name))
CUSEAM_ROW(ModuleGetLoadingMode, cuModuleGetLoadingMode, 11070, cuModuleGetLoadingMode,
    (CUmoduleLoadingMode* mode), (mode))
CUSEAM_ROW(LinkCreate, cuLinkCreate, 6050, cuLinkCreate_v2,
    (unsigned count, CUjit_option* options, void** values, CUlinkState* state),
    (count, options, values, state))
CUSEAM_ROW(LinkAddData, cuLinkAddData, 6050, cuLinkAddData_v2,
    (CUlinkState state, CUjitInputType type, void* data, size_t size, const char* name,
     unsigned count, CUjit_option* options, void** values),
    (state, type, data, size, name, count, options, values))
CUSEAM_ROW(LinkAddFile, cuLinkAddFile, 6050, cuLinkAddFile_v2,
    (CUlinkState state, CUjitInputType type, const char* path, unsigned count,
     CUjit_option* options, void** values),
    (state, type, path, count, options, values))
CUSEAM_ROW(LinkComplete, cuLinkComplete, 5050, cuLinkComplete,
    (CUlinkState state, void** image, size_t* size), (state, image, size))
CUSEAM_ROW(LinkDestroy, cuLinkDestroy, 5050, cuLinkDestroy, (CUlinkState state), (state))

// Libraries.
CUSEAM_ROW(LibraryLoadData, cuLibraryLoadData, 12000, cuLibraryLoadData,
    (CUlibrary* library, const void* image, CUjit_option* jit_options, void** jit_values,
     unsigned jit_count, CUlibraryOption* options, void** values, unsigned count),
    (library, image, jit_options, jit_values, jit_count, options, values, count))
CUSEAM_ROW(LibraryLoadFromFile, cuLibraryLoadFromFile, 12000, cuLibraryLoadFromFile,
    (CUlibrary* library, const char* path, CUjit_option* jit_options, void** jit_values,
     unsigned jit_count, CUlibraryOption* options, void** values, unsigned count),
    (library, path, jit_options, jit_values, jit_count, options, values, count))
CUSEAM_ROW(LibraryUnload, cuLibraryUnload, 12000, cuLibraryUnload, (CUlibrary library), (library))
CUSEAM_ROW(LibraryGetKernel, cuLibraryGetKernel, 12000, cuLibraryGetKernel,
    (CUkernel* kernel, CUlibrary library, const char* name), (kernel, library, name))
CUSEAM_ROW(LibraryGetKernelCount, cuLibraryGetKernelCount, 12040, cuLibraryGetKernelCount,
    (unsigned* count, CUlibrary library), (count, library))
CUSEAM_ROW(LibraryEnumerateKernels, cuLibraryEnumerateKernels, 12040, cuLibraryEnumerateKernels,
    (CUkernel* kernels, unsigned count, CUlibrary library), (kernels, count, library))
CUSEAM_ROW(LibraryGetModule, cuLibraryGetModule, 12000, cuLibraryGetModule,
    (CUmodule* module, CUlibrary library), (module, library))
CUSEAM_ROW(LibraryGetGlobal, cuLibraryGetGlobal, 12000, cuLibraryGetGlobal,
    (CUdeviceptr* address, size_t* size, CUlibrary library, const char* name),
    (address, size, library, name))
CUSEAM_ROW(LibraryGetManaged, cuLibraryGetManaged, 12000, cuLibraryGetManaged,
    (CUdeviceptr* address, size_t* size, CUlibrary library, const char* name),
    (address, size, library, name))
CUSEAM_ROW(KernelGetFunction, cuKernelGetFunction, 12000, cuKernelGetFunction,
    (CUfunction* function, CUkernel kernel), (function, kernel))
CUSEAM_ROW(KernelGetLibrary, cuKernelGetLibrary, 12050, cuKernelGetLibrary,
    (CUlibrary* library, CUkernel kernel), (library, kernel))
CUSEAM_ROW(KernelGetName, cuKernelGetName, 12030, cuKernelGetName,
    (const char** name, CUkernel kernel), (name, kernel))
CUSEAM_ROW(KernelGetParamInfo, cuKernelGetParamInfo, 12040, cuKernelGetParamInfo,
    (CUkernel kernel, size_t index, size_t* offset, size_t* size), (kernel, index, offset, size))
CUSEAM_ROW(KernelGetAttribute, cuKernelGetAttribute, 12000, cuKernelGetAttribute,
    (int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device),
    (value, attribute, kernel, device))
CUSEAM_ROW(KernelSetAttribute, cuKernelSetAttribute, 12000, cuKernelSetAttribute,
    (CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device),
    (attribute, value, kernel, device))
CUSEAM_ROW(KernelSetCacheConfig, cuKernelSetCacheConfig, 12000, cuKernelSetCacheConfig,
    (CUkernel kernel, CUfunc_cache config, CUdevice device), (kernel, config, device))

// Functions and launches.
CUSEAM_ROW(FuncGetAttribute, cuFuncGetAttribute, 2020, cuFuncGetAttribute,
    (int* value, CUfunction_attribute attribute, CUfunction function), (value, attribute, function))
CUSEAM_ROW(FuncSetAttribute, cuFuncSetAttribute, 9000, cuFuncSetAttribute,
    (CUfunction function, CUfunction_attribute attribute, int value), (function, attribute, value))
CUSEAM_ROW(FuncSetCacheConfig, cuFuncSetCacheConfig, 3000, cuFuncSetCacheConfig,
    (CUfunction function, CUfunc_cache config), (function, config))
CUSEAM_ROW(FuncGetModule, cuFuncGetModule, 11000, cuFuncGetModule,
    (CUmodule* module, CUfunction function), (module, function))
CUSEAM_ROW(FuncGetName, cuFuncGetName, 12030, cuFuncGetName,
    (const char** name, CUfunction function), (name, function))
CUSEAM_ROW(FuncGetParamInfo, cuFuncGetParamInfo, 12040, cuFuncGetParamInfo,
    (CUfunction function, size_t index, size_t* offset, size_t* size),
    (function, index, offset, size))
CUSEAM_ROW(OccupancyMaxActiveBlocksPerMultiprocessor, cuOccupancyMaxActiveBlocksPerMultiprocessor,
    6050, cuOccupancyMaxActiveBlocksPerMultiprocessor,
    (int* blocks, CUfunction function, int block_size, size_t dynamic_shared),
    (blocks, function, block_size, dynamic_shared))
CUSEAM_ROW(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 7000,
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int* blocks, CUfunction function, int block_size, size_t dynamic_shared, unsigned flags),
    (blocks, function, block_size, dynamic_shared, flags))
CUSEAM_ROW(OccupancyMaxPotentialBlockSize, cuOccupancyMaxPotentialBlockSize, 6050,
    cuOccupancyMaxPotentialBlockSize,
    (int* grid_size, int* block_size, CUfunction function, CUoccupancyB2DSize shared_of,
     size_t dynamic_shared, int limit),
    (grid_size, block_size, function, shared_of, dynamic_shared, limit))
CUSEAM_ROW(OccupancyMaxPotentialBlockSizeWithFlags, cuOccupancyMaxPotentialBlockSizeWithFlags,
    7000, cuOccupancyMaxPotentialBlockSizeWithFlags,
    (int* grid_size, int* block_size, CUfunction function, CUoccupancyB2DSize shared_of,
     size_t dynamic_shared, int limit, unsigned flags),
    (grid_size, block_size, function, shared_of, dynamic_shared, limit, flags))
CUSEAM_ROW(OccupancyAvailableDynamicSMemPerBlock, cuOccupancyAvailableDynamicSMemPerBlock, 10020,
    cuOccupancyAvailableDynamicSMemPerBlock,
    (size_t* size, CUfunction function, int blocks, int block_size),
    (size, function, blocks, block_size))
CUSEAM_STREAM_ROW(LaunchKernel, cuLaunchKernel, 4000, cuLaunchKernel, 7000, ptsz,
    (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
     unsigned block_y, unsigned block_z, unsigned dynamic_shared, CUstream stream,
     void** arguments, void** extra),
    (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, dynamic_shared, stream,
     arguments, extra))
CUSEAM_STREAM_ROW(LaunchCooperativeKernel, cuLaunchCooperativeKernel, 9000,
    cuLaunchCooperativeKernel, 9000, ptsz,
    (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
     unsigned block_y, unsigned block_z, unsigned dynamic_shared, CUstream stream,
     void** arguments),
    (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, dynamic_shared, stream,
     arguments))
CUSEAM_STREAM_ROW(LaunchKernelEx, cuLaunchKernelEx, 11060, cuLaunchKernelEx, 11060, ptsz,
    (const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra),
    (config, function, arguments, extra))
CUSEAM_ROW(TensorMapEncodeTiled, cuTensorMapEncodeTiled, 12000, cuTensorMapEncodeTiled,
    (CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
     const cuuint64_t* dimensions, const cuuint64_t* strides, const cuuint32_t* box,
     const cuuint32_t* element_strides, CUtensorMapInterleave interleave,
     CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill),
    (map, type, rank, address, dimensions, strides, box, element_strides, interleave, swizzle,
     promotion, fill))
CUSEAM_ROW(TensorMapReplaceAddress, cuTensorMapReplaceAddress, 12000, cuTensorMapReplaceAddress,
    (CUtensorMap* map, void* address), (map, address))

#include "cuseam/driver/rows_end.inc"
