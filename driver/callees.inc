// Internal: the facts of every function that the fake models, whether or not an interface has it.
// A row serves all of a function's revisions, and is one of:
//
//   CUSEAM_CALLEE(library, name, the columns of CalleeFacts that apply)
//   CUSEAM_OTHER_NAME(revision, the name of its row)
//
// Define both before including the table, which undefines them. callees_test.cc checks each row
// against the types of its function's arguments.

// ---- libcuda ----

// Initialisation and errors.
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
CUSEAM_CALLEE(kCuda, cuStreamBeginCapture, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamEndCapture, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .creates = kGraph)
CUSEAM_CALLEE(kCuda, cuStreamIsCapturing, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamGetCaptureInfo, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuStreamUpdateCaptureDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuThreadExchangeStreamCaptureMode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY, .creates = kGraph)
CUSEAM_CALLEE(kCuda, cuGraphDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED, .releases = kGraph)
CUSEAM_CALLEE(kCuda, cuGraphGetNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphGetRootNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphGetEdges, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphNodeGetType, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphNodeGetDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphNodeGetDependentNodes, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphInstantiateWithFlags, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY,
    .creates = kGraphExecutable)
CUSEAM_CALLEE(kCuda, cuGraphUpload, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphLaunch, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .creates = kDeviceMemory)
CUSEAM_CALLEE(kCuda, cuGraphExecDestroy, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .releases = kGraphExecutable)
CUSEAM_CALLEE(kCuda, cuGraphAddEmptyNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddEventRecordNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddEventWaitNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphAddMemsetNode, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphMemsetNodeGetParams, .sweep_error = CUDA_ERROR_LAUNCH_FAILED)
CUSEAM_CALLEE(kCuda, cuGraphAddDependencies, .sweep_error = CUDA_ERROR_LAUNCH_FAILED,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kCuda, cuGraphDebugDotPrint, .sweep_error = CUDA_ERROR_OPERATING_SYSTEM)
CUSEAM_CALLEE(kCuda, cuUserObjectCreate, .sweep_error = CUDA_ERROR_OUT_OF_MEMORY)
CUSEAM_CALLEE(kCuda, cuUserObjectRetain, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuUserObjectRelease, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuGraphRetainUserObject, .sweep_error = CUDA_ERROR_DEINITIALIZED)
CUSEAM_CALLEE(kCuda, cuGraphReleaseUserObject, .sweep_error = CUDA_ERROR_DEINITIALIZED)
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

// Revisions with names of their own.
CUSEAM_OTHER_NAME(cuGraphInstantiate, cuGraphInstantiateWithFlags)

// ---- NVML ----

// The library and the system.
CUSEAM_CALLEE(kNvml, nvmlInit, .sweep_error = NVML_ERROR_DRIVER_NOT_LOADED)
CUSEAM_CALLEE(kNvml, nvmlInitWithFlags, .sweep_error = NVML_ERROR_DRIVER_NOT_LOADED)
CUSEAM_CALLEE(kNvml, nvmlShutdown, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlSystemGetDriverVersion, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlSystemGetNVMLVersion)
CUSEAM_CALLEE(kNvml, nvmlSystemGetCudaDriverVersion, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlSystemGetConfComputeState, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlSystemGetConfComputeSettings, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlDeviceGetCount, .sweep_error = NVML_ERROR_UNKNOWN)
CUSEAM_CALLEE(kNvml, nvmlDeviceGetHandleByIndex, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"index"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetHandleByPciBusId, .sweep_error = NVML_ERROR_GPU_IS_LOST)
CUSEAM_CALLEE(kNvml, nvmlDeviceGetHandleByUUID, .sweep_error = NVML_ERROR_GPU_IS_LOST)
CUSEAM_CALLEE(kNvml, nvmlDeviceGetIndex, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMinorNumber, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetName, .sweep_error = NVML_ERROR_GPU_IS_LOST, .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetUUID, .sweep_error = NVML_ERROR_GPU_IS_LOST, .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetArchitecture, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetBrand, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetCudaComputeCapability, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetComputeMode, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMigMode, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMemoryInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetComputeRunningProcesses, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"}, .arrays = {{"processes", "count"}})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetUtilizationRates, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetClockInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMaxClockInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPowerUsage, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPowerManagementLimit, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetTemperature, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetFieldValues, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"}, .arrays = {{"values", "count"}})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPciInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPciInfoExt, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetCurrPcieLinkGeneration, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMaxPcieLinkGeneration, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetCurrPcieLinkWidth, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetMaxPcieLinkWidth, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPcieLinkMaxSpeed, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetP2PStatus, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetNvLinkState, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetNvLinkVersion, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetNvLinkCapability, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetNvLinkRemoteDeviceType, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetNvLinkRemotePciInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetGpuFabricInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetGpuFabricInfoV, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})
CUSEAM_CALLEE(kNvml, nvmlDeviceGetPlatformInfo, .sweep_error = NVML_ERROR_GPU_IS_LOST,
    .device = {"device"})

// Revisions with names of their own.
CUSEAM_OTHER_NAME(nvmlInit_v2, nvmlInit)
CUSEAM_OTHER_NAME(nvmlSystemGetCudaDriverVersion_v2, nvmlSystemGetCudaDriverVersion)
CUSEAM_OTHER_NAME(nvmlDeviceGetCount_v2, nvmlDeviceGetCount)
CUSEAM_OTHER_NAME(nvmlDeviceGetHandleByIndex_v2, nvmlDeviceGetHandleByIndex)
CUSEAM_OTHER_NAME(nvmlDeviceGetHandleByPciBusId_v2, nvmlDeviceGetHandleByPciBusId)
CUSEAM_OTHER_NAME(nvmlDeviceGetMemoryInfo_v2, nvmlDeviceGetMemoryInfo)
CUSEAM_OTHER_NAME(nvmlDeviceGetComputeRunningProcesses_v3, nvmlDeviceGetComputeRunningProcesses)
CUSEAM_OTHER_NAME(nvmlDeviceGetPciInfo_v3, nvmlDeviceGetPciInfo)
CUSEAM_OTHER_NAME(nvmlDeviceGetNvLinkRemotePciInfo_v2, nvmlDeviceGetNvLinkRemotePciInfo)
CUSEAM_OTHER_NAME(nvmlDeviceGetPciInfo_v2, nvmlDeviceGetPciInfo)
CUSEAM_OTHER_NAME(nvmlDeviceGetComputeRunningProcesses_v2, nvmlDeviceGetComputeRunningProcesses)

// ---- libcudart ----
// A sweep fails the driver's calls that these make, and the ledger lists the driver's handles.

// Versions, lookups and devices.
CUSEAM_CALLEE(kRuntime, cudaRuntimeGetVersion)
CUSEAM_CALLEE(kRuntime, cudaDriverGetVersion)
CUSEAM_CALLEE(kRuntime, cudaGetDriverEntryPoint)
CUSEAM_CALLEE(kRuntime, cudaGetDriverEntryPointByVersion)
CUSEAM_CALLEE(kRuntime, cudaGetDeviceCount)
CUSEAM_CALLEE(kRuntime, cudaGetDevice)
CUSEAM_CALLEE(kRuntime, cudaSetDevice, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaInitDevice, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceReset)
CUSEAM_CALLEE(kRuntime, cudaGetDeviceFlags)
CUSEAM_CALLEE(kRuntime, cudaSetDeviceFlags)
CUSEAM_CALLEE(kRuntime, cudaGetDeviceProperties, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceEnablePeerAccess)
CUSEAM_CALLEE(kRuntime, cudaDeviceDisablePeerAccess)
CUSEAM_CALLEE(kRuntime, cudaProfilerStop)
CUSEAM_CALLEE(kRuntime, cudaProfilerStart)
CUSEAM_CALLEE(kRuntime, cudaDeviceSynchronize)
CUSEAM_CALLEE(kRuntime, cudaDeviceGetLimit)
CUSEAM_CALLEE(kRuntime, cudaDeviceSetLimit)
CUSEAM_CALLEE(kRuntime, cudaDeviceGetCacheConfig)
CUSEAM_CALLEE(kRuntime, cudaDeviceSetCacheConfig)
CUSEAM_CALLEE(kRuntime, cudaDeviceGetStreamPriorityRange)
CUSEAM_CALLEE(kRuntime, cudaDeviceGetAttribute, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceGetPCIBusId, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceGetByPCIBusId)
CUSEAM_CALLEE(kRuntime, cudaDeviceCanAccessPeer, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceGetP2PAttribute, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaMalloc)
CUSEAM_CALLEE(kRuntime, cudaMallocPitch)
CUSEAM_CALLEE(kRuntime, cudaMallocManaged)
CUSEAM_CALLEE(kRuntime, cudaMallocHost)
CUSEAM_CALLEE(kRuntime, cudaHostAlloc)
CUSEAM_CALLEE(kRuntime, cudaFree)
CUSEAM_CALLEE(kRuntime, cudaFreeHost)
CUSEAM_CALLEE(kRuntime, cudaPointerGetAttributes)
CUSEAM_CALLEE(kRuntime, cudaArrayGetInfo)
CUSEAM_CALLEE(kRuntime, cudaMemGetInfo)
CUSEAM_CALLEE(kRuntime, cudaHostRegister)
CUSEAM_CALLEE(kRuntime, cudaHostUnregister)
CUSEAM_CALLEE(kRuntime, cudaHostGetDevicePointer)
CUSEAM_CALLEE(kRuntime, cudaHostGetFlags)
CUSEAM_CALLEE(kRuntime, cudaStreamAttachMemAsync)
CUSEAM_CALLEE(kRuntime, cudaIpcGetMemHandle)
CUSEAM_CALLEE(kRuntime, cudaIpcOpenMemHandle)
CUSEAM_CALLEE(kRuntime, cudaIpcCloseMemHandle)
CUSEAM_CALLEE(kRuntime, cudaMallocAsync)
CUSEAM_CALLEE(kRuntime, cudaMallocFromPoolAsync)
CUSEAM_CALLEE(kRuntime, cudaFreeAsync)
CUSEAM_CALLEE(kRuntime, cudaMemPoolCreate, .device = {"properties"})
CUSEAM_CALLEE(kRuntime, cudaMemPoolDestroy)
CUSEAM_CALLEE(kRuntime, cudaMemPoolTrimTo)
CUSEAM_CALLEE(kRuntime, cudaMemPoolGetAttribute)
CUSEAM_CALLEE(kRuntime, cudaMemPoolSetAttribute)
CUSEAM_CALLEE(kRuntime, cudaMemPoolGetAccess)
CUSEAM_CALLEE(kRuntime, cudaMemPoolSetAccess, .arrays = {{"grants", "count"}})
CUSEAM_CALLEE(kRuntime, cudaDeviceGetDefaultMemPool, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceGetMemPool, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaDeviceSetMemPool, .device = {"device"})
CUSEAM_CALLEE(kRuntime, cudaMemcpy)
CUSEAM_CALLEE(kRuntime, cudaMemcpyAsync)
CUSEAM_CALLEE(kRuntime, cudaMemcpy2D)
CUSEAM_CALLEE(kRuntime, cudaMemcpy2DAsync)
CUSEAM_CALLEE(kRuntime, cudaMemcpyPeer)
CUSEAM_CALLEE(kRuntime, cudaMemcpyPeerAsync)
CUSEAM_CALLEE(kRuntime, cudaMemcpyToSymbol)
CUSEAM_CALLEE(kRuntime, cudaMemcpyToSymbolAsync)
CUSEAM_CALLEE(kRuntime, cudaMemcpyFromSymbol)
CUSEAM_CALLEE(kRuntime, cudaMemcpyFromSymbolAsync)
CUSEAM_CALLEE(kRuntime, cudaMemset)
CUSEAM_CALLEE(kRuntime, cudaMemsetAsync)
CUSEAM_CALLEE(kRuntime, cudaMemset2D)
CUSEAM_CALLEE(kRuntime, cudaMemset2DAsync)
CUSEAM_CALLEE(kRuntime, cudaStreamCreate)
CUSEAM_CALLEE(kRuntime, cudaStreamCreateWithFlags)
CUSEAM_CALLEE(kRuntime, cudaStreamCreateWithPriority)
CUSEAM_CALLEE(kRuntime, cudaStreamDestroy)
CUSEAM_CALLEE(kRuntime, cudaStreamQuery)
CUSEAM_CALLEE(kRuntime, cudaStreamSynchronize)
CUSEAM_CALLEE(kRuntime, cudaStreamGetFlags)
CUSEAM_CALLEE(kRuntime, cudaStreamGetPriority)
CUSEAM_CALLEE(kRuntime, cudaStreamGetId)
CUSEAM_CALLEE(kRuntime, cudaStreamGetDevice)
CUSEAM_CALLEE(kRuntime, cudaStreamWaitEvent)
CUSEAM_CALLEE(kRuntime, cudaStreamAddCallback)
CUSEAM_CALLEE(kRuntime, cudaLaunchHostFunc)
CUSEAM_CALLEE(kRuntime, cudaEventCreate)
CUSEAM_CALLEE(kRuntime, cudaEventCreateWithFlags)
CUSEAM_CALLEE(kRuntime, cudaEventDestroy)
CUSEAM_CALLEE(kRuntime, cudaEventRecord)
CUSEAM_CALLEE(kRuntime, cudaEventRecordWithFlags)
CUSEAM_CALLEE(kRuntime, cudaEventQuery)
CUSEAM_CALLEE(kRuntime, cudaEventSynchronize)
CUSEAM_CALLEE(kRuntime, cudaEventElapsedTime)
CUSEAM_CALLEE(kRuntime, cudaIpcGetEventHandle)
CUSEAM_CALLEE(kRuntime, cudaIpcOpenEventHandle)
CUSEAM_CALLEE(kRuntime, cudaStreamBeginCapture)
CUSEAM_CALLEE(kRuntime, cudaStreamEndCapture)
CUSEAM_CALLEE(kRuntime, cudaStreamIsCapturing)
CUSEAM_CALLEE(kRuntime, cudaThreadExchangeStreamCaptureMode)
CUSEAM_CALLEE(kRuntime, cudaGraphCreate)
CUSEAM_CALLEE(kRuntime, cudaGraphDestroy)
CUSEAM_CALLEE(kRuntime, cudaGraphGetNodes, .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphGetRootNodes, .arrays = {{"nodes", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetType)
CUSEAM_CALLEE(kRuntime, cudaGraphAddEmptyNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddEventRecordNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddEventWaitNode, .arrays = {{"dependencies", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphDebugDotPrint)
CUSEAM_CALLEE(kRuntime, cudaGraphInstantiate)
CUSEAM_CALLEE(kRuntime, cudaGraphInstantiateWithFlags)
CUSEAM_CALLEE(kRuntime, cudaGraphUpload)
CUSEAM_CALLEE(kRuntime, cudaGraphLaunch)
CUSEAM_CALLEE(kRuntime, cudaGraphExecDestroy)
CUSEAM_CALLEE(kRuntime, cudaUserObjectCreate)
CUSEAM_CALLEE(kRuntime, cudaUserObjectRetain)
CUSEAM_CALLEE(kRuntime, cudaUserObjectRelease)
CUSEAM_CALLEE(kRuntime, cudaGraphRetainUserObject)
CUSEAM_CALLEE(kRuntime, cudaGraphReleaseUserObject)
CUSEAM_CALLEE(kRuntime, cudaLaunchKernel, .arrays = {{"arguments"}})
CUSEAM_CALLEE(kRuntime, cudaLaunchCooperativeKernel, .arrays = {{"arguments"}})
CUSEAM_CALLEE(kRuntime, cudaLaunchKernelExC, .arrays = {{"arguments"}})
CUSEAM_CALLEE(kRuntime, cudaGetKernel)
CUSEAM_CALLEE(kRuntime, cudaGetFuncBySymbol)
CUSEAM_CALLEE(kRuntime, cudaFuncGetAttributes)
CUSEAM_CALLEE(kRuntime, cudaFuncSetAttribute)
CUSEAM_CALLEE(kRuntime, cudaFuncSetCacheConfig)
CUSEAM_CALLEE(kRuntime, cudaOccupancyMaxActiveBlocksPerMultiprocessor)
CUSEAM_CALLEE(kRuntime, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
CUSEAM_CALLEE(kRuntime, cudaOccupancyAvailableDynamicSMemPerBlock)
CUSEAM_CALLEE(kRuntime, cudaGetSymbolAddress)
CUSEAM_CALLEE(kRuntime, cudaGetSymbolSize)
CUSEAM_CALLEE(kRuntime, cudaThreadSynchronize)
CUSEAM_CALLEE(kRuntime, cudaMemcpyBatchAsync,
    .arrays = {{"to", "count"}, {"from", "count"}, {"sizes", "count"},
               {"attributes", "attribute_count"}, {"starts", "attribute_count"}})
CUSEAM_CALLEE(kRuntime, cudaMemAdvise, .device = {"device", "location"})
CUSEAM_CALLEE(kRuntime, cudaMemPrefetchAsync, .device = {"device", "location"})
CUSEAM_CALLEE(kRuntime, cudaStreamGetCaptureInfo)
CUSEAM_CALLEE(kRuntime, cudaStreamUpdateCaptureDependencies,
    .arrays = {{"dependencies", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphAddDependencies,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphGetEdges,
    .arrays = {{"from", "count"}, {"to", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetDependencies,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})
CUSEAM_CALLEE(kRuntime, cudaGraphNodeGetDependentNodes,
    .arrays = {{"nodes", "count"}, {"edges", "count"}})

// Revisions with names of their own.
CUSEAM_OTHER_NAME(cudaGetDeviceProperties_v2, cudaGetDeviceProperties)
CUSEAM_OTHER_NAME(cudaEventElapsedTime_v2, cudaEventElapsedTime)
CUSEAM_OTHER_NAME(cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo)

#undef CUSEAM_CALLEE
#undef CUSEAM_OTHER_NAME
