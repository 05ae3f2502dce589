// The functions of libcudart that are modelled, in the driver's types, which have the same ABI.
// Each row is (symbol, function, parameters, arguments), and serves a _ptsz or _ptds export too.
//
//   CUSEAM_RUNTIME_ROW   a function of this folder
//   CUSEAM_CONTEXT_ROW   a method of the driver, called once a context is current
//   CUSEAM_DRIVER_ROW    a method of the driver, called once it is initialised
//
// The last two expand as the first unless they are defined. CUSEAM_RUNTIME_MAJOR leaves out the
// rows of the other major version.
// clang-format off

#ifndef CUSEAM_CONTEXT_ROW
#define CUSEAM_CONTEXT_ROW CUSEAM_RUNTIME_ROW
#define CUSEAM_DRIVER_ROW CUSEAM_RUNTIME_ROW
#endif

// Versions, lookups and devices.
CUSEAM_RUNTIME_ROW(cudaRuntimeGetVersion, RuntimeGetVersion, (int* version), (version))
CUSEAM_RUNTIME_ROW(cudaDriverGetVersion, DriverGetVersion, (int* version), (version))
CUSEAM_RUNTIME_ROW(cudaGetDriverEntryPoint, GetDriverEntryPoint,
    (const char* name, void** function, unsigned long long flags,
     CUdriverProcAddressQueryResult* status),
    (name, function, flags, status))
CUSEAM_RUNTIME_ROW(cudaGetDriverEntryPointByVersion, GetDriverEntryPointByVersion,
    (const char* name, void** function, unsigned version, unsigned long long flags,
     CUdriverProcAddressQueryResult* status),
    (name, function, version, flags, status))
CUSEAM_RUNTIME_ROW(cudaGetDeviceCount, GetDeviceCount, (int* count), (count))
CUSEAM_RUNTIME_ROW(cudaGetDevice, GetDevice, (int* device), (device))
CUSEAM_RUNTIME_ROW(cudaSetDevice, SetDevice, (int device), (device))
CUSEAM_RUNTIME_ROW(cudaInitDevice, InitDevice,
    (int device, unsigned device_flags, unsigned flags), (device, device_flags, flags))
CUSEAM_RUNTIME_ROW(cudaDeviceReset, DeviceReset, (), ())
CUSEAM_RUNTIME_ROW(cudaGetDeviceFlags, GetDeviceFlags, (unsigned* flags), (flags))
CUSEAM_RUNTIME_ROW(cudaSetDeviceFlags, SetDeviceFlags, (unsigned flags), (flags))
CUSEAM_RUNTIME_ROW(cudaGetDeviceProperties, GetDeviceProperties,
    (void* properties, int device), (properties, device))
CUSEAM_RUNTIME_ROW(cudaDeviceEnablePeerAccess, EnablePeerAccess,
    (int peer, unsigned flags), (peer, flags))
CUSEAM_RUNTIME_ROW(cudaDeviceDisablePeerAccess, DisablePeerAccess, (int peer), (peer))
CUSEAM_RUNTIME_ROW(cudaProfilerStop, ProfilerStop, (), ())
CUSEAM_CONTEXT_ROW(cudaProfilerStart, ProfilerStart, (), ())
CUSEAM_CONTEXT_ROW(cudaDeviceSynchronize, CtxSynchronize, (), ())
CUSEAM_CONTEXT_ROW(cudaDeviceGetLimit, CtxGetLimit, (size_t* value, CUlimit limit), (value, limit))
CUSEAM_CONTEXT_ROW(cudaDeviceSetLimit, CtxSetLimit, (CUlimit limit, size_t value), (limit, value))
CUSEAM_CONTEXT_ROW(cudaDeviceGetCacheConfig, CtxGetCacheConfig, (CUfunc_cache* config), (config))
CUSEAM_CONTEXT_ROW(cudaDeviceSetCacheConfig, CtxSetCacheConfig, (CUfunc_cache config), (config))
CUSEAM_CONTEXT_ROW(cudaDeviceGetStreamPriorityRange, CtxGetStreamPriorityRange,
    (int* least, int* greatest), (least, greatest))
CUSEAM_DRIVER_ROW(cudaDeviceGetAttribute, DeviceGetAttribute,
    (int* value, CUdevice_attribute attribute, int device), (value, attribute, device))
CUSEAM_DRIVER_ROW(cudaDeviceGetPCIBusId, DeviceGetPCIBusId,
    (char* bus_id, int length, int device), (bus_id, length, device))
CUSEAM_DRIVER_ROW(cudaDeviceGetByPCIBusId, DeviceGetByPCIBusId,
    (int* device, const char* bus_id), (device, bus_id))
CUSEAM_DRIVER_ROW(cudaDeviceCanAccessPeer, DeviceCanAccessPeer,
    (int* can_access, int device, int peer), (can_access, device, peer))
CUSEAM_DRIVER_ROW(cudaDeviceGetP2PAttribute, DeviceGetP2PAttribute,
    (int* value, CUdevice_P2PAttribute attribute, int device, int peer),
    (value, attribute, device, peer))
CUSEAM_RUNTIME_ROW(cudaSetValidDevices, SetValidDevices,
    (int* devices, int count), (devices, count))
CUSEAM_RUNTIME_ROW(cudaChooseDevice, ChooseDevice,
    (int* device, const void* properties), (device, properties))
CUSEAM_CONTEXT_ROW(cudaDeviceGetSharedMemConfig, CtxGetSharedMemConfig,
    (CUsharedconfig* config), (config))
CUSEAM_CONTEXT_ROW(cudaDeviceSetSharedMemConfig, CtxSetSharedMemConfig,
    (CUsharedconfig config), (config))
CUSEAM_DRIVER_ROW(cudaCtxResetPersistingL2Cache, CtxResetPersistingL2Cache, (), ())
CUSEAM_CONTEXT_ROW(cudaDeviceFlushGPUDirectRDMAWrites, FlushGPUDirectRDMAWrites,
    (CUflushGPUDirectRDMAWritesTarget target, CUflushGPUDirectRDMAWritesScope scope),
    (target, scope))
CUSEAM_DRIVER_ROW(cudaDeviceRegisterAsyncNotification, DeviceRegisterAsyncNotification,
    (int device, CUasyncCallback callback, void* data, CUasyncCallbackHandle* handle),
    (device, callback, data, handle))
CUSEAM_DRIVER_ROW(cudaDeviceUnregisterAsyncNotification, DeviceUnregisterAsyncNotification,
    (int device, CUasyncCallbackHandle handle), (device, handle))

// Memory.
CUSEAM_RUNTIME_ROW(cudaMalloc, Malloc, (CUdeviceptr* address, size_t size), (address, size))
CUSEAM_RUNTIME_ROW(cudaMallocPitch, MallocPitch,
    (CUdeviceptr* address, size_t* pitch, size_t width, size_t height),
    (address, pitch, width, height))
CUSEAM_RUNTIME_ROW(cudaMallocManaged, MallocManaged,
    (CUdeviceptr* address, size_t size, unsigned flags), (address, size, flags))
CUSEAM_RUNTIME_ROW(cudaMallocHost, MallocHost, (void** pointer, size_t size), (pointer, size))
CUSEAM_RUNTIME_ROW(cudaHostAlloc, HostAlloc,
    (void** pointer, size_t size, unsigned flags), (pointer, size, flags))
CUSEAM_RUNTIME_ROW(cudaFree, Free, (CUdeviceptr address), (address))
CUSEAM_RUNTIME_ROW(cudaFreeHost, FreeHost, (void* pointer), (pointer))
CUSEAM_RUNTIME_ROW(cudaPointerGetAttributes, PointerGetAttributes,
    (PointerAttributes* attributes, CUdeviceptr address), (attributes, address))
CUSEAM_CONTEXT_ROW(cudaMemGetInfo, MemGetInfo, (size_t* free, size_t* total), (free, total))
CUSEAM_CONTEXT_ROW(cudaHostRegister, MemHostRegister,
    (void* pointer, size_t size, unsigned flags), (pointer, size, flags))
CUSEAM_CONTEXT_ROW(cudaHostUnregister, MemHostUnregister, (void* pointer), (pointer))
CUSEAM_CONTEXT_ROW(cudaHostGetDevicePointer, MemHostGetDevicePointer,
    (CUdeviceptr* address, void* pointer, unsigned flags), (address, pointer, flags))
CUSEAM_CONTEXT_ROW(cudaHostGetFlags, MemHostGetFlags,
    (unsigned* flags, void* pointer), (flags, pointer))
CUSEAM_CONTEXT_ROW(cudaStreamAttachMemAsync, StreamAttachMemAsync,
    (CUstream stream, CUdeviceptr address, size_t size, unsigned flags),
    (stream, address, size, flags))
CUSEAM_CONTEXT_ROW(cudaIpcGetMemHandle, IpcGetMemHandle,
    (CUipcMemHandle* handle, CUdeviceptr address), (handle, address))
CUSEAM_CONTEXT_ROW(cudaIpcOpenMemHandle, IpcOpenMemHandle,
    (CUdeviceptr* address, CUipcMemHandle handle, unsigned flags), (address, handle, flags))
CUSEAM_CONTEXT_ROW(cudaIpcCloseMemHandle, IpcCloseMemHandle, (CUdeviceptr address), (address))
CUSEAM_DRIVER_ROW(cudaMemRangeGetAttribute, MemRangeGetAttribute,
    (void* data, size_t data_size, CUmem_range_attribute attribute, CUdeviceptr address,
     size_t size),
    (data, data_size, attribute, address, size))
CUSEAM_DRIVER_ROW(cudaMemRangeGetAttributes, MemRangeGetAttributes,
    (void** data, size_t* data_sizes, CUmem_range_attribute* attributes, size_t count,
     CUdeviceptr address, size_t size),
    (data, data_sizes, attributes, count, address, size))

// Pools.
CUSEAM_CONTEXT_ROW(cudaMallocAsync, MemAllocAsync,
    (CUdeviceptr* address, size_t size, CUstream stream), (address, size, stream))
CUSEAM_CONTEXT_ROW(cudaMallocFromPoolAsync, MemAllocFromPoolAsync,
    (CUdeviceptr* address, size_t size, CUmemoryPool pool, CUstream stream),
    (address, size, pool, stream))
CUSEAM_CONTEXT_ROW(cudaFreeAsync, MemFreeAsync,
    (CUdeviceptr address, CUstream stream), (address, stream))
CUSEAM_DRIVER_ROW(cudaMemPoolCreate, MemPoolCreate,
    (CUmemoryPool* pool, const CUmemPoolProps* properties), (pool, properties))
CUSEAM_DRIVER_ROW(cudaMemPoolDestroy, MemPoolDestroy, (CUmemoryPool pool), (pool))
CUSEAM_DRIVER_ROW(cudaMemPoolTrimTo, MemPoolTrimTo, (CUmemoryPool pool, size_t keep), (pool, keep))
CUSEAM_DRIVER_ROW(cudaMemPoolGetAttribute, MemPoolGetAttribute,
    (CUmemoryPool pool, CUmemPool_attribute attribute, void* value), (pool, attribute, value))
CUSEAM_DRIVER_ROW(cudaMemPoolSetAttribute, MemPoolSetAttribute,
    (CUmemoryPool pool, CUmemPool_attribute attribute, void* value), (pool, attribute, value))
CUSEAM_DRIVER_ROW(cudaMemPoolGetAccess, MemPoolGetAccess,
    (CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location), (flags, pool, location))
CUSEAM_DRIVER_ROW(cudaMemPoolSetAccess, MemPoolSetAccess,
    (CUmemoryPool pool, const CUmemAccessDesc* grants, size_t count), (pool, grants, count))
CUSEAM_RUNTIME_ROW(cudaDeviceGetDefaultMemPool, GetDefaultMemPool,
    (CUmemoryPool* pool, int device), (pool, device))
CUSEAM_DRIVER_ROW(cudaDeviceGetMemPool, DeviceGetMemPool,
    (CUmemoryPool* pool, int device), (pool, device))
CUSEAM_DRIVER_ROW(cudaDeviceSetMemPool, DeviceSetMemPool,
    (int device, CUmemoryPool pool), (device, pool))
CUSEAM_DRIVER_ROW(cudaMemPoolExportToShareableHandle, MemPoolExportToShareableHandle,
    (void* exported, CUmemoryPool pool, CUmemAllocationHandleType type, unsigned flags),
    (exported, pool, type, flags))
CUSEAM_DRIVER_ROW(cudaMemPoolImportFromShareableHandle, MemPoolImportFromShareableHandle,
    (CUmemoryPool* pool, void* exported, CUmemAllocationHandleType type, unsigned flags),
    (pool, exported, type, flags))
CUSEAM_DRIVER_ROW(cudaMemPoolExportPointer, MemPoolExportPointer,
    (CUmemPoolPtrExportData* data, CUdeviceptr address), (data, address))
CUSEAM_DRIVER_ROW(cudaMemPoolImportPointer, MemPoolImportPointer,
    (CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data), (address, pool, data))

// Copies and memsets.
CUSEAM_RUNTIME_ROW(cudaMemcpy, Memcpy,
    (CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction),
    (to, from, size, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyAsync, MemcpyAsync,
    (CUdeviceptr to, CUdeviceptr from, size_t size, Direction direction, CUstream stream),
    (to, from, size, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpy2D, Memcpy2D,
    (CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch, size_t width,
     size_t height, Direction direction),
    (to, to_pitch, from, from_pitch, width, height, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpy2DAsync, Memcpy2DAsync,
    (CUdeviceptr to, size_t to_pitch, CUdeviceptr from, size_t from_pitch, size_t width,
     size_t height, Direction direction, CUstream stream),
    (to, to_pitch, from, from_pitch, width, height, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyPeer, MemcpyPeer,
    (CUdeviceptr to, int to_device, CUdeviceptr from, int from_device, size_t size),
    (to, to_device, from, from_device, size))
CUSEAM_RUNTIME_ROW(cudaMemcpyPeerAsync, MemcpyPeerAsync,
    (CUdeviceptr to, int to_device, CUdeviceptr from, int from_device, size_t size,
     CUstream stream),
    (to, to_device, from, from_device, size, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyToSymbol, MemcpyToSymbol,
    (const void* symbol, CUdeviceptr from, size_t size, size_t offset, Direction direction),
    (symbol, from, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyToSymbolAsync, MemcpyToSymbolAsync,
    (const void* symbol, CUdeviceptr from, size_t size, size_t offset, Direction direction,
     CUstream stream),
    (symbol, from, size, offset, direction, stream))
CUSEAM_RUNTIME_ROW(cudaMemcpyFromSymbol, MemcpyFromSymbol,
    (CUdeviceptr to, const void* symbol, size_t size, size_t offset, Direction direction),
    (to, symbol, size, offset, direction))
CUSEAM_RUNTIME_ROW(cudaMemcpyFromSymbolAsync, MemcpyFromSymbolAsync,
    (CUdeviceptr to, const void* symbol, size_t size, size_t offset, Direction direction,
     CUstream stream),
    (to, symbol, size, offset, direction, stream))
CUSEAM_CONTEXT_ROW(cudaMemset, MemsetD8,
    (CUdeviceptr address, int value, size_t size), (address, value, size))
CUSEAM_CONTEXT_ROW(cudaMemsetAsync, MemsetD8Async,
    (CUdeviceptr address, int value, size_t size, CUstream stream), (address, value, size, stream))
CUSEAM_CONTEXT_ROW(cudaMemset2D, MemsetD2D8,
    (CUdeviceptr address, size_t pitch, int value, size_t width, size_t height),
    (address, pitch, value, width, height))
CUSEAM_CONTEXT_ROW(cudaMemset2DAsync, MemsetD2D8Async,
    (CUdeviceptr address, size_t pitch, int value, size_t width, size_t height, CUstream stream),
    (address, pitch, value, width, height, stream))

// Streams and events.
CUSEAM_RUNTIME_ROW(cudaStreamCreate, StreamCreate, (CUstream* stream), (stream))
CUSEAM_CONTEXT_ROW(cudaStreamCreateWithFlags, StreamCreate,
    (CUstream* stream, unsigned flags), (stream, flags))
CUSEAM_CONTEXT_ROW(cudaStreamCreateWithPriority, StreamCreateWithPriority,
    (CUstream* stream, unsigned flags, int priority), (stream, flags, priority))
CUSEAM_CONTEXT_ROW(cudaStreamDestroy, StreamDestroy, (CUstream stream), (stream))
CUSEAM_CONTEXT_ROW(cudaStreamQuery, StreamQuery, (CUstream stream), (stream))
CUSEAM_CONTEXT_ROW(cudaStreamSynchronize, StreamSynchronize, (CUstream stream), (stream))
CUSEAM_CONTEXT_ROW(cudaStreamGetFlags, StreamGetFlags,
    (CUstream stream, unsigned* flags), (stream, flags))
CUSEAM_CONTEXT_ROW(cudaStreamGetPriority, StreamGetPriority,
    (CUstream stream, int* priority), (stream, priority))
CUSEAM_CONTEXT_ROW(cudaStreamGetId, StreamGetId,
    (CUstream stream, unsigned long long* id), (stream, id))
CUSEAM_RUNTIME_ROW(cudaStreamGetDevice, StreamGetDevice,
    (CUstream stream, int* device), (stream, device))
CUSEAM_CONTEXT_ROW(cudaStreamGetAttribute, StreamGetAttribute,
    (CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value),
    (stream, attribute, value))
CUSEAM_CONTEXT_ROW(cudaStreamSetAttribute, StreamSetAttribute,
    (CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value),
    (stream, attribute, value))
CUSEAM_CONTEXT_ROW(cudaStreamCopyAttributes, StreamCopyAttributes,
    (CUstream to, CUstream from), (to, from))
CUSEAM_CONTEXT_ROW(cudaStreamWaitEvent, StreamWaitEvent,
    (CUstream stream, CUevent event, unsigned flags), (stream, event, flags))
CUSEAM_CONTEXT_ROW(cudaStreamAddCallback, StreamAddCallback,
    (CUstream stream, CUstreamCallback callback, void* data, unsigned flags),
    (stream, callback, data, flags))
CUSEAM_CONTEXT_ROW(cudaLaunchHostFunc, LaunchHostFunc,
    (CUstream stream, CUhostFn function, void* data), (stream, function, data))
CUSEAM_RUNTIME_ROW(cudaEventCreate, EventCreate, (CUevent* event), (event))
CUSEAM_CONTEXT_ROW(cudaEventCreateWithFlags, EventCreate,
    (CUevent* event, unsigned flags), (event, flags))
CUSEAM_CONTEXT_ROW(cudaEventDestroy, EventDestroy, (CUevent event), (event))
CUSEAM_CONTEXT_ROW(cudaEventRecord, EventRecord, (CUevent event, CUstream stream), (event, stream))
CUSEAM_CONTEXT_ROW(cudaEventRecordWithFlags, EventRecordWithFlags,
    (CUevent event, CUstream stream, unsigned flags), (event, stream, flags))
CUSEAM_DRIVER_ROW(cudaEventQuery, EventQuery, (CUevent event), (event))
CUSEAM_DRIVER_ROW(cudaEventSynchronize, EventSynchronize, (CUevent event), (event))
CUSEAM_RUNTIME_ROW(cudaEventElapsedTime, EventElapsedTime,
    (float* milliseconds, CUevent start, CUevent end), (milliseconds, start, end))
CUSEAM_CONTEXT_ROW(cudaIpcGetEventHandle, IpcGetEventHandle,
    (CUipcEventHandle* handle, CUevent event), (handle, event))
CUSEAM_CONTEXT_ROW(cudaIpcOpenEventHandle, IpcOpenEventHandle,
    (CUevent* event, CUipcEventHandle handle), (event, handle))

#include "cuseam/fake_driver/runtime/array_entry_points.inc"
#include "cuseam/fake_driver/runtime/graph_entry_points.inc"

// Kernels and variables.
CUSEAM_RUNTIME_ROW(cudaLaunchKernel, LaunchKernel,
    (const void* kernel, Extent grid, Extent block, void** arguments, size_t shared,
     CUstream stream),
    (kernel, grid, block, arguments, shared, stream))
CUSEAM_RUNTIME_ROW(cudaLaunchCooperativeKernel, LaunchCooperativeKernel,
    (const void* kernel, Extent grid, Extent block, void** arguments, size_t shared,
     CUstream stream),
    (kernel, grid, block, arguments, shared, stream))
CUSEAM_RUNTIME_ROW(cudaLaunchKernelExC, LaunchKernelEx,
    (const LaunchConfig* config, const void* kernel, void** arguments), (config, kernel, arguments))
CUSEAM_RUNTIME_ROW(cudaGetKernel, GetKernel, (CUkernel* found, const void* kernel), (found, kernel))
CUSEAM_RUNTIME_ROW(cudaGetFuncBySymbol, GetFuncBySymbol,
    (CUfunction* found, const void* kernel), (found, kernel))
CUSEAM_RUNTIME_ROW(cudaFuncGetAttributes, FuncGetAttributes,
    (FunctionAttributes* attributes, const void* kernel), (attributes, kernel))
CUSEAM_RUNTIME_ROW(cudaFuncSetAttribute, FuncSetAttribute,
    (const void* kernel, CUfunction_attribute attribute, int value), (kernel, attribute, value))
CUSEAM_RUNTIME_ROW(cudaFuncSetCacheConfig, FuncSetCacheConfig,
    (const void* kernel, CUfunc_cache config), (kernel, config))
CUSEAM_RUNTIME_ROW(cudaOccupancyMaxActiveBlocksPerMultiprocessor, MaxActiveBlocks,
    (int* blocks, const void* kernel, int block_size, size_t shared),
    (blocks, kernel, block_size, shared))
CUSEAM_RUNTIME_ROW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, MaxActiveBlocksWithFlags,
    (int* blocks, const void* kernel, int block_size, size_t shared, unsigned flags),
    (blocks, kernel, block_size, shared, flags))
CUSEAM_RUNTIME_ROW(cudaOccupancyAvailableDynamicSMemPerBlock, AvailableSharedMemory,
    (size_t* size, const void* kernel, int blocks, int block_size),
    (size, kernel, blocks, block_size))
CUSEAM_RUNTIME_ROW(cudaGetSymbolAddress, GetSymbolAddress,
    (CUdeviceptr* address, const void* symbol), (address, symbol))
CUSEAM_RUNTIME_ROW(cudaGetSymbolSize, GetSymbolSize,
    (size_t* size, const void* symbol), (size, symbol))
CUSEAM_RUNTIME_ROW(cudaFuncSetSharedMemConfig, FuncSetSharedMemConfig,
    (const void* kernel, CUsharedconfig config), (kernel, config))
CUSEAM_RUNTIME_ROW(cudaFuncGetName, FuncGetName,
    (const char** name, const void* kernel), (name, kernel))
CUSEAM_RUNTIME_ROW(cudaFuncGetParamInfo, FuncGetParamInfo,
    (const void* kernel, size_t index, size_t* offset, size_t* size), (kernel, index, offset, size))
CUSEAM_RUNTIME_ROW(cudaOccupancyMaxActiveClusters, MaxActiveClusters,
    (int* clusters, const void* kernel, const LaunchConfig* config), (clusters, kernel, config))
CUSEAM_RUNTIME_ROW(cudaOccupancyMaxPotentialClusterSize, MaxClusterSize,
    (int* size, const void* kernel, const LaunchConfig* config), (size, kernel, config))

// Libraries.
CUSEAM_DRIVER_ROW(cudaLibraryLoadData, LibraryLoadData,
    (CUlibrary* library, const void* image, CUjit_option* jit_options, void** jit_values,
     unsigned jit_count, CUlibraryOption* options, void** values, unsigned count),
    (library, image, jit_options, jit_values, jit_count, options, values, count))
CUSEAM_DRIVER_ROW(cudaLibraryLoadFromFile, LibraryLoadFromFile,
    (CUlibrary* library, const char* path, CUjit_option* jit_options, void** jit_values,
     unsigned jit_count, CUlibraryOption* options, void** values, unsigned count),
    (library, path, jit_options, jit_values, jit_count, options, values, count))
CUSEAM_DRIVER_ROW(cudaLibraryUnload, LibraryUnload, (CUlibrary library), (library))
CUSEAM_DRIVER_ROW(cudaLibraryGetKernel, LibraryGetKernel,
    (CUkernel* kernel, CUlibrary library, const char* name), (kernel, library, name))
CUSEAM_DRIVER_ROW(cudaLibraryGetKernelCount, LibraryGetKernelCount,
    (unsigned* count, CUlibrary library), (count, library))
CUSEAM_DRIVER_ROW(cudaLibraryEnumerateKernels, LibraryEnumerateKernels,
    (CUkernel* kernels, unsigned count, CUlibrary library), (kernels, count, library))
CUSEAM_CONTEXT_ROW(cudaLibraryGetGlobal, LibraryGetGlobal,
    (CUdeviceptr* address, size_t* size, CUlibrary library, const char* name),
    (address, size, library, name))
CUSEAM_CONTEXT_ROW(cudaLibraryGetManaged, LibraryGetManaged,
    (CUdeviceptr* address, size_t* size, CUlibrary library, const char* name),
    (address, size, library, name))
CUSEAM_CONTEXT_ROW(cudaLibraryGetUnifiedFunction, LibraryGetUnifiedFunction,
    (void** function, CUlibrary library, const char* name), (function, library, name))
CUSEAM_RUNTIME_ROW(cudaKernelSetAttributeForDevice, KernelSetAttributeForDevice,
    (CUkernel kernel, CUfunction_attribute attribute, int value, int device),
    (kernel, attribute, value, device))

#if CUSEAM_RUNTIME_MAJOR != 13
CUSEAM_RUNTIME_ROW(cudaThreadExit, DeviceReset, (), ())
CUSEAM_RUNTIME_ROW(cudaSetDoubleForDevice, KeepDouble, (double* number), (number))
CUSEAM_RUNTIME_ROW(cudaSetDoubleForHost, KeepDouble, (double* number), (number))
CUSEAM_CONTEXT_ROW(cudaThreadGetLimit, CtxGetLimit, (size_t* value, CUlimit limit), (value, limit))
CUSEAM_CONTEXT_ROW(cudaThreadSetLimit, CtxSetLimit, (CUlimit limit, size_t value), (limit, value))
CUSEAM_CONTEXT_ROW(cudaThreadGetCacheConfig, CtxGetCacheConfig, (CUfunc_cache* config), (config))
CUSEAM_CONTEXT_ROW(cudaThreadSetCacheConfig, CtxSetCacheConfig, (CUfunc_cache config), (config))
CUSEAM_CONTEXT_ROW(cudaMemAdvise_v2, MemAdviseV2,
    (CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location),
    (address, size, advice, location))
CUSEAM_CONTEXT_ROW(cudaMemPrefetchAsync_v2, MemPrefetchAsyncV2,
    (CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags, CUstream stream),
    (address, size, location, flags, stream))
CUSEAM_RUNTIME_ROW(cudaGetDeviceProperties_v2, GetDevicePropertiesV2,
    (void* properties, int device), (properties, device))
CUSEAM_CONTEXT_ROW(cudaThreadSynchronize, CtxSynchronize, (), ())
CUSEAM_RUNTIME_ROW(cudaEventElapsedTime_v2, EventElapsedTimeV2,
    (float* milliseconds, CUevent start, CUevent end), (milliseconds, start, end))
CUSEAM_CONTEXT_ROW(cudaMemAdvise, MemAdvise,
    (CUdeviceptr address, size_t size, CUmem_advise advice, int device),
    (address, size, advice, device))
CUSEAM_CONTEXT_ROW(cudaMemPrefetchAsync, MemPrefetchAsync,
    (CUdeviceptr address, size_t size, int device, CUstream stream),
    (address, size, device, stream))
#endif

#if CUSEAM_RUNTIME_MAJOR != 12
CUSEAM_CONTEXT_ROW(cudaLogsRegisterCallback, LogsRegisterCallback,
    (CUlogsCallback callback, void* data, CUlogsCallbackHandle* handle), (callback, data, handle))
CUSEAM_CONTEXT_ROW(cudaLogsUnregisterCallback, LogsUnregisterCallback,
    (CUlogsCallbackHandle handle), (handle))
CUSEAM_CONTEXT_ROW(cudaLogsCurrent, LogsCurrent,
    (CUlogIterator* position, unsigned flags), (position, flags))
CUSEAM_CONTEXT_ROW(cudaLogsDumpToFile, LogsDumpToFile,
    (CUlogIterator* position, const char* path, unsigned flags), (position, path, flags))
CUSEAM_CONTEXT_ROW(cudaLogsDumpToMemory, LogsDumpToMemory,
    (CUlogIterator* position, char* buffer, size_t* size, unsigned flags),
    (position, buffer, size, flags))
CUSEAM_DRIVER_ROW(cudaDeviceGetHostAtomicCapabilities, DeviceGetHostAtomicCapabilities,
    (unsigned* capabilities, const CUatomicOperation* operations, unsigned count, int device),
    (capabilities, operations, count, device))
CUSEAM_DRIVER_ROW(cudaDeviceGetP2PAtomicCapabilities, DeviceGetP2PAtomicCapabilities,
    (unsigned* capabilities, const CUatomicOperation* operations, unsigned count, int device,
     int peer),
    (capabilities, operations, count, device, peer))
CUSEAM_DRIVER_ROW(cudaDeviceGetDevResource, DeviceGetDevResource,
    (int device, CUdevResource* resource, CUdevResourceType type), (device, resource, type))
CUSEAM_DRIVER_ROW(cudaDevSmResourceSplit, DevSmResourceSplit,
    (CUdevResource* groups, unsigned count, const CUdevResource* input, CUdevResource* remainder,
     unsigned flags, CU_DEV_SM_RESOURCE_GROUP_PARAMS* requests),
    (groups, count, input, remainder, flags, requests))
CUSEAM_DRIVER_ROW(cudaDevSmResourceSplitByCount, DevSmResourceSplitByCount,
    (CUdevResource* groups, unsigned* count, const CUdevResource* input, CUdevResource* remainder,
     unsigned flags, unsigned min_count),
    (groups, count, input, remainder, flags, min_count))
CUSEAM_DRIVER_ROW(cudaDevResourceGenerateDesc, DevResourceGenerateDesc,
    (CUdevResourceDesc* description, CUdevResource* resources, unsigned count),
    (description, resources, count))
CUSEAM_RUNTIME_ROW(cudaDeviceGetExecutionCtx, DeviceGetExecutionCtx,
    (CUcontext* context, int device), (context, device))
CUSEAM_RUNTIME_ROW(cudaGreenCtxCreate, GreenCtxCreate,
    (CUcontext* context, CUdevResourceDesc description, int device, unsigned flags),
    (context, description, device, flags))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxDestroy, ExecutionCtxDestroy, (CUcontext context), (context))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxGetDevResource, ExecutionCtxGetDevResource,
    (CUcontext context, CUdevResource* resource, CUdevResourceType type), (context, resource, type))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxGetDevice, ExecutionCtxGetDevice,
    (int* device, CUcontext context), (device, context))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxGetId, ExecutionCtxGetId,
    (CUcontext context, unsigned long long* id), (context, id))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxStreamCreate, ExecutionCtxStreamCreate,
    (CUstream* stream, CUcontext context, unsigned flags, int priority),
    (stream, context, flags, priority))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxSynchronize, ExecutionCtxSynchronize,
    (CUcontext context), (context))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxRecordEvent, ExecutionCtxRecordEvent,
    (CUcontext context, CUevent event), (context, event))
CUSEAM_RUNTIME_ROW(cudaExecutionCtxWaitEvent, ExecutionCtxWaitEvent,
    (CUcontext context, CUevent event), (context, event))
CUSEAM_RUNTIME_ROW(cudaStreamGetDevResource, StreamGetDevResource,
    (CUstream stream, CUdevResource* resource, CUdevResourceType type), (stream, resource, type))
CUSEAM_RUNTIME_ROW(cudaFuncGetParamCount, FuncGetParamCount,
    (const void* kernel, size_t* parameters), (kernel, parameters))
CUSEAM_CONTEXT_ROW(cudaMemGetDefaultMemPool, MemGetDefaultMemPool,
    (CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type), (pool, location, type))
CUSEAM_CONTEXT_ROW(cudaMemGetMemPool, MemGetMemPool,
    (CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type), (pool, location, type))
CUSEAM_CONTEXT_ROW(cudaMemSetMemPool, MemSetMemPool,
    (CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool), (location, type, pool))
CUSEAM_CONTEXT_ROW(cudaMemPrefetchBatchAsync, MemPrefetchBatchAsync,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, CUmemLocation* places, size_t* starts,
     size_t place_count, unsigned long long flags, CUstream stream),
    (addresses, sizes, count, places, starts, place_count, flags, stream))
CUSEAM_CONTEXT_ROW(cudaMemDiscardBatchAsync, MemDiscardBatchAsync,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, unsigned long long flags,
     CUstream stream),
    (addresses, sizes, count, flags, stream))
CUSEAM_CONTEXT_ROW(cudaMemDiscardAndPrefetchBatchAsync, MemDiscardAndPrefetchBatchAsync,
    (CUdeviceptr* addresses, size_t* sizes, size_t count, CUmemLocation* places, size_t* starts,
     size_t place_count, unsigned long long flags, CUstream stream),
    (addresses, sizes, count, places, starts, place_count, flags, stream))
CUSEAM_CONTEXT_ROW(cudaLaunchHostFunc_v2, LaunchHostFuncV2,
    (CUstream stream, CUhostFn function, void* data, unsigned sync_mode),
    (stream, function, data, sync_mode))
CUSEAM_CONTEXT_ROW(cudaMemAdvise, MemAdviseV2,
    (CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location),
    (address, size, advice, location))
CUSEAM_CONTEXT_ROW(cudaMemPrefetchAsync, MemPrefetchAsyncV2,
    (CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags, CUstream stream),
    (address, size, location, flags, stream))
#endif

#undef CUSEAM_RUNTIME_ROW
#undef CUSEAM_CONTEXT_ROW
#undef CUSEAM_DRIVER_ROW
