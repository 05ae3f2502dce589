// NCCL.

CUSEAM_CALLEE(kNccl, ncclGetVersion)
CUSEAM_CALLEE(kNccl, ncclGetUniqueId, .sweep_error = ncclSystemError)
CUSEAM_CALLEE(kNccl, ncclMemAlloc)
CUSEAM_CALLEE(kNccl, ncclMemFree)

// Communicators.
CUSEAM_CALLEE(kNccl, ncclCommInitRank, .sweep_error = ncclSystemError, .creates = kCommunicator)
CUSEAM_OTHER_NAME(ncclCommInitRankConfig, ncclCommInitRank)
CUSEAM_OTHER_NAME(ncclCommInitRankScalable, ncclCommInitRank)
CUSEAM_CALLEE(kNccl, ncclCommInitAll, .sweep_error = ncclSystemError, .creates = kCommunicator,
    .arrays = {{"comms", "size"}, {"devices", "size"}})
CUSEAM_CALLEE(kNccl, ncclCommSplit, .sweep_error = ncclSystemError, .creates = kCommunicator)
CUSEAM_CALLEE(kNccl, ncclCommShrink, .sweep_error = ncclSystemError, .creates = kCommunicator,
    .arrays = {{"excluded", "count"}})
CUSEAM_CALLEE(kNccl, ncclCommFinalize)
CUSEAM_CALLEE(kNccl, ncclCommRevoke)
CUSEAM_CALLEE(kNccl, ncclCommDestroy, .releases = kCommunicator)
CUSEAM_CALLEE(kNccl, ncclCommAbort, .releases = kCommunicator)
CUSEAM_CALLEE(kNccl, ncclCommGetAsyncError)
CUSEAM_CALLEE(kNccl, ncclCommCount)
CUSEAM_CALLEE(kNccl, ncclCommCuDevice)
CUSEAM_CALLEE(kNccl, ncclCommUserRank)
CUSEAM_CALLEE(kNccl, ncclCommRegister)
CUSEAM_CALLEE(kNccl, ncclCommDeregister)
CUSEAM_CALLEE(kNccl, ncclCommWindowRegister)
CUSEAM_CALLEE(kNccl, ncclCommWindowDeregister)
CUSEAM_CALLEE(kNccl, ncclWinGetUserPtr)
CUSEAM_CALLEE(kNccl, ncclRedOpCreatePreMulSum)
CUSEAM_CALLEE(kNccl, ncclRedOpDestroy)

// Operations. The first of a kind connects the ranks, which can fail.
#define CUSEAM_COLLECTIVE(name)                              \
  CUSEAM_CALLEE(kNccl, name, .sweep_error = ncclSystemError) \
  CUSEAM_OTHER_NAME(name##Config, name)
CUSEAM_COLLECTIVE(ncclAllReduce)
CUSEAM_COLLECTIVE(ncclReduce)
CUSEAM_COLLECTIVE(ncclReduceScatter)
CUSEAM_COLLECTIVE(ncclBroadcast)
CUSEAM_COLLECTIVE(ncclAllGather)
CUSEAM_COLLECTIVE(ncclAlltoAll)
CUSEAM_COLLECTIVE(ncclGather)
CUSEAM_COLLECTIVE(ncclScatter)
#undef CUSEAM_COLLECTIVE
CUSEAM_OTHER_NAME(ncclBcast, ncclBroadcast)
CUSEAM_CALLEE(kNccl, ncclSend, .sweep_error = ncclSystemError)
CUSEAM_CALLEE(kNccl, ncclRecv, .sweep_error = ncclSystemError)
CUSEAM_CALLEE(kNccl, ncclGroupStart)
CUSEAM_CALLEE(kNccl, ncclGroupEnd, .sweep_error = ncclSystemError)
CUSEAM_CALLEE(kNccl, ncclGroupSimulateEnd)
