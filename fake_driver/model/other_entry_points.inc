// What the fake's libcuda has and IDriver lacks, in the columns of rows_begin.inc.
// The 32-bit first revisions need no row: see UnlistedExport.

#include "cuseam/driver/rows_begin.inc"

#include "cuseam/fake_driver/model/arrays/entry_points.inc"
#include "cuseam/fake_driver/model/graphs/entry_points.inc"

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
