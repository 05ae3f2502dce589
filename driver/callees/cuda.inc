// libcuda, but for graphs and arrays.

CUSEAM_CALLEE(kCuda, cuInit, .sweep_error = CUDA_ERROR_NO_DEVICE)
CUSEAM_CALLEE(kCuda, cuDriverGetVersion)
CUSEAM_CALLEE(kCuda, cuGetErrorName)
CUSEAM_CALLEE(kCuda, cuGetErrorString)
CUSEAM_CALLEE(kCuda, cuLogsRegisterCallback, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuLogsUnregisterCallback, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuDeviceGetCount, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuDeviceGet, .sweep_error = CUDA_ERROR_INVALID_DEVICE, .device = {"ordinal"})
CUSEAM_CALLEE(kCuda, cuDeviceGetName, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetUuid, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceTotalMem, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetAttribute, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceComputeCapability, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetPCIBusId, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetByPCIBusId, .sweep_error = CUDA_ERROR_INVALID_DEVICE)
CUSEAM_CALLEE(kCuda, cuDevicePrimaryCtxRetain, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kPrimaryContext, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDevicePrimaryCtxRelease, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kPrimaryContext, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDevicePrimaryCtxReset, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kPrimaryContext, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDevicePrimaryCtxGetState, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDevicePrimaryCtxSetFlags, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuCtxCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kContext,
    .device = {"device"}, .arrays = {{"affinities", "count"}})
CUSEAM_CALLEE(kCuda, cuCtxDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kContext)
CUSEAM_CALLEE(kCuda, cuCtxPushCurrent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxPopCurrent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSetCurrent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetCurrent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSynchronize, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetDevice, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetId, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetApiVersion, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetFlags, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSetFlags, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetLimit, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSetLimit, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetCacheConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSetCacheConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetStreamPriorityRange, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxRecordEvent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxWaitEvent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuProfilerStart, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuProfilerStop, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuDeviceCanAccessPeer, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetP2PAttribute, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuCtxEnablePeerAccess, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxDisablePeerAccess, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemGetInfo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemAlloc, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemAllocPitch, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemAllocManaged, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemFree, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemAdvise, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device", "location"})
CUSEAM_CALLEE(kCuda, cuMemPrefetchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device", "location"})
CUSEAM_CALLEE(kCuda, cuStreamAttachMemAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemAllocHost, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kPinnedMemory)
CUSEAM_CALLEE(kCuda, cuMemHostAlloc, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kPinnedMemory)
CUSEAM_CALLEE(kCuda, cuMemFreeHost, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kPinnedMemory)
CUSEAM_CALLEE(kCuda, cuMemHostRegister, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kRegisteredMemory)
CUSEAM_CALLEE(kCuda, cuMemHostUnregister, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kRegisteredMemory)
CUSEAM_CALLEE(kCuda, cuMemHostGetDevicePointer, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemHostGetFlags, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemGetAddressRange, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuPointerGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuPointerGetAttributes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"attributes", "count"}, {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuPointerSetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyHtoD, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyHtoDAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyDtoH, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyDtoHAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyDtoD, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyDtoDAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyPeer, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpyPeerAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy2D, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy2DUnaligned, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemcpy2DAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD8, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD16, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD32, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD8Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD16Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD32Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D8, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D16, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D32, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D8Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D16Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemsetD2D32Async, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemAllocAsync, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemAllocFromPoolAsync, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemFreeAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuMemPoolCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kPool,
    .device = {"properties"})
CUSEAM_CALLEE(kCuda, cuMemPoolDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kPool)
CUSEAM_CALLEE(kCuda, cuMemPoolTrimTo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemPoolGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemPoolSetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemPoolGetAccess, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemPoolSetAccess, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"grants", "count"}})
CUSEAM_CALLEE(kCuda, cuDeviceGetDefaultMemPool, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetMemPool, .sweep_error = CUDA_ERROR_INVALID_VALUE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceSetMemPool, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMemGetAllocationGranularity, .sweep_error = CUDA_ERROR_NOT_SUPPORTED,
    .device = {"properties"})
CUSEAM_CALLEE(kCuda, cuMemAddressReserve, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kReservation)
CUSEAM_CALLEE(kCuda, cuMemAddressFree, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kReservation)
CUSEAM_CALLEE(kCuda, cuMemCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kMemoryHandle,
    .device = {"properties"})
CUSEAM_CALLEE(kCuda, cuMemRelease, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kMemoryHandle)
CUSEAM_CALLEE(kCuda, cuMemRetainAllocationHandle, .sweep_error = CUDA_ERROR_NOT_SUPPORTED,
    .creates = kMemoryHandle)
CUSEAM_CALLEE(kCuda, cuMemGetAllocationPropertiesFromHandle,
    .sweep_error = CUDA_ERROR_NOT_SUPPORTED)
CUSEAM_CALLEE(kCuda, cuMemMap, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kMapping)
CUSEAM_CALLEE(kCuda, cuMemUnmap, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kMapping)
CUSEAM_CALLEE(kCuda, cuMemSetAccess, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .arrays = {{"grants", "count"}})
CUSEAM_CALLEE(kCuda, cuMemGetAccess, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemExportToShareableHandle, .sweep_error = CUDA_ERROR_NOT_SUPPORTED)
CUSEAM_CALLEE(kCuda, cuMemImportFromShareableHandle, .sweep_error = CUDA_ERROR_NOT_SUPPORTED,
    .creates = kMemoryHandle)
CUSEAM_CALLEE(kCuda, cuMemGetHandleForAddressRange, .sweep_error = CUDA_ERROR_NOT_SUPPORTED)
CUSEAM_CALLEE(kCuda, cuIpcGetMemHandle, .sweep_error = CUDA_ERROR_MAP_FAILED)
CUSEAM_CALLEE(kCuda, cuIpcOpenMemHandle, .sweep_error = CUDA_ERROR_MAP_FAILED,
    .creates = kImportedMemory)
CUSEAM_CALLEE(kCuda, cuIpcCloseMemHandle, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kImportedMemory)
CUSEAM_CALLEE(kCuda, cuIpcGetEventHandle, .sweep_error = CUDA_ERROR_MAP_FAILED)
CUSEAM_CALLEE(kCuda, cuIpcOpenEventHandle, .sweep_error = CUDA_ERROR_MAP_FAILED, .creates = kEvent)
CUSEAM_CALLEE(kCuda, cuMulticastGetGranularity, .sweep_error = CUDA_ERROR_NOT_SUPPORTED)
CUSEAM_CALLEE(kCuda, cuMulticastCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kMemoryHandle)
CUSEAM_CALLEE(kCuda, cuMulticastAddDevice, .sweep_error = CUDA_ERROR_ILLEGAL_STATE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMulticastBindMem, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMulticastBindAddr, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuMulticastUnbind, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuStreamCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kStream)
CUSEAM_CALLEE(kCuda, cuStreamCreateWithPriority, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kStream)
CUSEAM_CALLEE(kCuda, cuStreamDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kStream)
CUSEAM_CALLEE(kCuda, cuStreamQuery, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamSynchronize, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetFlags, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetPriority, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetId, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetCtx, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetDevice, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamWaitEvent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamAddCallback, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLaunchHostFunc, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamWriteValue32, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamWriteValue64, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamWaitValue32, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamWaitValue64, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamBatchMemOp, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"operations", "count"}})
CUSEAM_CALLEE(kCuda, cuEventCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kEvent)
CUSEAM_CALLEE(kCuda, cuEventDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kEvent)
CUSEAM_CALLEE(kCuda, cuEventRecord, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuEventRecordWithFlags, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuEventQuery, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuEventSynchronize, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuEventElapsedTime, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuDeviceGetDevResource, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuCtxGetDevResource, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGreenCtxGetDevResource, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetDevResource, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuDevSmResourceSplitByCount,
    .sweep_error = CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, .arrays = {{"groups", "count"}})
CUSEAM_CALLEE(kCuda, cuDevSmResourceSplit, .sweep_error = CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION,
    .arrays = {{"groups", "count"}, {"requests", "count"}})
CUSEAM_CALLEE(kCuda, cuDevResourceGenerateDesc, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .arrays = {{"resources", "count"}})
CUSEAM_CALLEE(kCuda, cuGreenCtxCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kGreenContext, .device = {"device"})
CUSEAM_CALLEE(kCuda, cuGreenCtxDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kGreenContext)
CUSEAM_CALLEE(kCuda, cuGreenCtxGetId, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxFromGreenCtx, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGreenCtxStreamCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kStream)
CUSEAM_CALLEE(kCuda, cuStreamGetGreenCtx, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGreenCtxRecordEvent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGreenCtxWaitEvent, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuModuleLoad, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kModule)
CUSEAM_CALLEE(kCuda, cuModuleLoadData, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kModule)
CUSEAM_CALLEE(kCuda, cuModuleLoadDataEx, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kModule, .arrays = {{"options", "count"}, {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuModuleLoadFatBinary, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kModule)
CUSEAM_CALLEE(kCuda, cuModuleUnload, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kModule)
CUSEAM_CALLEE(kCuda, cuModuleGetFunction, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuModuleGetFunctionCount, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuModuleEnumerateFunctions, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"functions"}})
CUSEAM_CALLEE(kCuda, cuModuleGetGlobal, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuModuleGetLoadingMode, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuLinkCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kLinker,
    .arrays = {{"options", "count"}, {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuLinkAddData, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .arrays = {{"options", "count"}, {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuLinkAddFile, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .arrays = {{"options", "count"}, {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuLinkComplete, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuLinkDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kLinker)
CUSEAM_CALLEE(kCuda, cuLibraryLoadData, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kLibrary,
    .arrays = {{"jit_options", "jit_count"}, {"jit_values", "jit_count"}, {"options", "count"},
               {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuLibraryLoadFromFile, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kLibrary,
    .arrays = {{"jit_options", "jit_count"}, {"jit_values", "jit_count"}, {"options", "count"},
               {"values", "count"}})
CUSEAM_CALLEE(kCuda, cuLibraryUnload, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kLibrary)
CUSEAM_CALLEE(kCuda, cuLibraryGetKernel, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLibraryGetKernelCount, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLibraryEnumerateKernels, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"kernels"}})
CUSEAM_CALLEE(kCuda, cuLibraryGetModule, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLibraryGetGlobal, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLibraryGetManaged, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetFunction, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetLibrary, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetName, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetParamInfo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuKernelSetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuKernelSetCacheConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuFuncGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncSetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncSetCacheConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncGetModule, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncGetName, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncGetParamInfo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxActiveBlocksPerMultiprocessor,
    .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxPotentialBlockSize, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxPotentialBlockSizeWithFlags,
    .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyAvailableDynamicSMemPerBlock,
    .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLaunchKernel, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"arguments"}, {"extra"}})
CUSEAM_CALLEE(kCuda, cuLaunchCooperativeKernel, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"arguments"}})
CUSEAM_CALLEE(kCuda, cuLaunchKernelEx, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"arguments"}, {"extra"}})
CUSEAM_CALLEE(kCuda, cuTensorMapEncodeTiled, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dimensions", "rank"}, {"strides"}, {"box", "rank"}, {"element_strides", "rank"}})
CUSEAM_CALLEE(kCuda, cuTensorMapReplaceAddress, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemPoolExportToShareableHandle, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuMemPoolImportFromShareableHandle, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kPool)
CUSEAM_CALLEE(kCuda, cuMemPoolExportPointer, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuMemPoolImportPointer, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuStreamGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamSetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamCopyAttributes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuDeviceGetProperties, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetLuid, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetExecAffinitySupport, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceGetHostAtomicCapabilities, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"}, .arrays = {{"capabilities", "count"}, {"operations", "count"}})
CUSEAM_CALLEE(kCuda, cuDeviceGetP2PAtomicCapabilities, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"}, .arrays = {{"capabilities", "count"}, {"operations", "count"}})
CUSEAM_CALLEE(kCuda, cuDeviceRegisterAsyncNotification, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuDeviceUnregisterAsyncNotification, .sweep_error = CUDA_ERROR_INVALID_DEVICE,
    .device = {"device"})
CUSEAM_CALLEE(kCuda, cuCtxAttach, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxDetach, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kContext)
CUSEAM_CALLEE(kCuda, cuCtxGetExecAffinity, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxGetSharedMemConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxSetSharedMemConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuCtxResetPersistingL2Cache, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFlushGPUDirectRDMAWrites, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLogsCurrent, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuLogsDumpToFile, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuLogsDumpToMemory, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuMemGetDefaultMemPool, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"location"})
CUSEAM_CALLEE(kCuda, cuMemGetMemPool, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"location"})
CUSEAM_CALLEE(kCuda, cuMemSetMemPool, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .device = {"location"})
CUSEAM_CALLEE(kCuda, cuMemRangeGetAttribute, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuMemRangeGetAttributes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"data", "count"}, {"data_sizes", "count"}, {"attributes", "count"}})
CUSEAM_CALLEE(kCuda, cuMemPrefetchBatchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"addresses", "count"}, {"sizes", "count"}, {"places", "place_count"}, {"starts", "place_count"}})
CUSEAM_CALLEE(kCuda, cuMemDiscardBatchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"addresses", "count"}, {"sizes", "count"}})
CUSEAM_CALLEE(kCuda, cuMemDiscardAndPrefetchBatchAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"addresses", "count"}, {"sizes", "count"}, {"places", "place_count"}, {"starts", "place_count"}})
CUSEAM_CALLEE(kCuda, cuMemBatchDecompressAsync, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"operations", "count"}})
CUSEAM_CALLEE(kCuda, cuFuncGetParamCount, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuKernelGetParamCount, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncIsLoaded, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuFuncLoad, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuFuncSetSharedMemConfig, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuLibraryGetUnifiedFunction, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxActiveClusters, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuOccupancyMaxPotentialClusterSize, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuTensorMapEncodeIm2col, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dimensions", "rank"}, {"strides"}, {"lower"}, {"upper"}, {"element_strides", "rank"}})
CUSEAM_CALLEE(kCuda, cuTensorMapEncodeIm2colWide, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dimensions", "rank"}, {"strides"}, {"element_strides", "rank"}})
