// The modelled functions of NCCL that give an ncclResult_t. A row is
//
//   CUSEAM_NCCL_ROW(symbol, the function that models it, parameters, arguments)
//
// or the same with CUSEAM_NCCL_GROUPED_ROW, for one that is part of the thread's group, or else a
// group by itself. Define the first, or both, before including the table, which undefines them.

#ifndef CUSEAM_NCCL_GROUPED_ROW
#define CUSEAM_NCCL_GROUPED_ROW CUSEAM_NCCL_ROW
#endif

CUSEAM_NCCL_ROW(ncclGetVersion, GetVersion, (int* version), (version))
CUSEAM_NCCL_ROW(ncclGetUniqueId, GetUniqueId, (ncclUniqueId* id), (id))
CUSEAM_NCCL_ROW(ncclMemAlloc, MemAlloc, (void** pointer, size_t size), (pointer, size))
CUSEAM_NCCL_ROW(ncclMemFree, MemFree, (void* pointer), (pointer))

CUSEAM_NCCL_GROUPED_ROW(ncclCommInitRank, CommInitRank,
    (ncclComm_t* comm, int size, ncclUniqueId id, int rank), (comm, size, id, rank))
CUSEAM_NCCL_GROUPED_ROW(ncclCommInitRankConfig, CommInitRankConfig,
    (ncclComm_t* comm, int size, ncclUniqueId id, int rank, ncclConfig_t* config),
    (comm, size, id, rank, config))
CUSEAM_NCCL_GROUPED_ROW(ncclCommInitRankScalable, CommInitRankScalable,
    (ncclComm_t* comm, int size, int rank, int id_count, ncclUniqueId* ids, ncclConfig_t* config),
    (comm, size, rank, id_count, ids, config))
CUSEAM_NCCL_GROUPED_ROW(ncclCommInitAll, CommInitAll,
    (ncclComm_t* comms, int size, const int* devices), (comms, size, devices))
CUSEAM_NCCL_GROUPED_ROW(ncclCommSplit, CommSplit,
    (ncclComm_t comm, int color, int key, ncclComm_t* child, ncclConfig_t* config),
    (comm, color, key, child, config))
CUSEAM_NCCL_GROUPED_ROW(ncclCommShrink, CommShrink,
    (ncclComm_t comm, int* excluded, int count, ncclComm_t* child, ncclConfig_t* config, int flags),
    (comm, excluded, count, child, config, flags))
CUSEAM_NCCL_GROUPED_ROW(ncclCommFinalize, CommFinalize, (ncclComm_t comm), (comm))
CUSEAM_NCCL_GROUPED_ROW(ncclCommRevoke, CommRevoke, (ncclComm_t comm, int flags), (comm, flags))
CUSEAM_NCCL_GROUPED_ROW(ncclCommDestroy, CommDestroy, (ncclComm_t comm), (comm))
CUSEAM_NCCL_GROUPED_ROW(ncclCommAbort, CommAbort, (ncclComm_t comm), (comm))
CUSEAM_NCCL_ROW(ncclCommGetAsyncError, CommGetAsyncError,
    (ncclComm_t comm, ncclResult_t* state), (comm, state))
CUSEAM_NCCL_ROW(ncclCommCount, CommCount, (ncclComm_t comm, int* size), (comm, size))
CUSEAM_NCCL_ROW(ncclCommCuDevice, CommCuDevice, (ncclComm_t comm, int* device), (comm, device))
CUSEAM_NCCL_ROW(ncclCommUserRank, CommUserRank, (ncclComm_t comm, int* rank), (comm, rank))
CUSEAM_NCCL_ROW(ncclCommRegister, CommRegister,
    (ncclComm_t comm, void* buffer, size_t size, void** handle), (comm, buffer, size, handle))
CUSEAM_NCCL_ROW(ncclCommDeregister, CommDeregister, (ncclComm_t comm, void* handle), (comm, handle))
CUSEAM_NCCL_GROUPED_ROW(ncclCommWindowRegister, CommWindowRegister,
    (ncclComm_t comm, void* buffer, size_t size, ncclWindow_t* window, int flags),
    (comm, buffer, size, window, flags))
CUSEAM_NCCL_ROW(ncclCommWindowDeregister, CommWindowDeregister,
    (ncclComm_t comm, ncclWindow_t window), (comm, window))
CUSEAM_NCCL_ROW(ncclWinGetUserPtr, WinGetUserPtr,
    (ncclComm_t comm, ncclWindow_t window, void** buffer), (comm, window, buffer))
CUSEAM_NCCL_ROW(ncclRedOpCreatePreMulSum, RedOpCreatePreMulSum,
    (ncclRedOp_t* op, void* scalar, ncclDataType_t type, ncclScalarResidence_t residence,
     ncclComm_t comm),
    (op, scalar, type, residence, comm))
CUSEAM_NCCL_ROW(ncclRedOpDestroy, RedOpDestroy, (ncclRedOp_t op, ncclComm_t comm), (op, comm))

CUSEAM_NCCL_GROUPED_ROW(ncclAllReduce, AllReduce,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     ncclComm_t comm, CUstream stream),
    (input, output, elements, type, op, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclAllReduceConfig, AllReduceConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, op, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclReduce, Reduce,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     int root, ncclComm_t comm, CUstream stream),
    (input, output, elements, type, op, root, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclReduceConfig, ReduceConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     int root, ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, op, root, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclReduceScatter, ReduceScatter,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     ncclComm_t comm, CUstream stream),
    (input, output, elements, type, op, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclReduceScatterConfig, ReduceScatterConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclRedOp_t op,
     ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, op, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclBroadcast, Broadcast,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream),
    (input, output, elements, type, root, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclBroadcastConfig, BroadcastConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, root, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclAllGather, AllGather,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclComm_t comm,
     CUstream stream),
    (input, output, elements, type, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclAllGatherConfig, AllGatherConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclComm_t comm,
     CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclAlltoAll, AlltoAll,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclComm_t comm,
     CUstream stream),
    (input, output, elements, type, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclAlltoAllConfig, AlltoAllConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, ncclComm_t comm,
     CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclGather, Gather,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream),
    (input, output, elements, type, root, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclGatherConfig, GatherConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, root, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclScatter, Scatter,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream),
    (input, output, elements, type, root, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclScatterConfig, ScatterConfig,
    (const void* input, void* output, size_t elements, ncclDataType_t type, int root,
     ncclComm_t comm, CUstream stream, const ncclCollConfig_t* config),
    (input, output, elements, type, root, comm, stream, config))
CUSEAM_NCCL_GROUPED_ROW(ncclBcast, Bcast,
    (void* buffer, size_t elements, ncclDataType_t type, int root, ncclComm_t comm,
     CUstream stream),
    (buffer, elements, type, root, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclSend, Send,
    (const void* input, size_t elements, ncclDataType_t type, int peer, ncclComm_t comm,
     CUstream stream),
    (input, elements, type, peer, comm, stream))
CUSEAM_NCCL_GROUPED_ROW(ncclRecv, Recv,
    (void* output, size_t elements, ncclDataType_t type, int peer, ncclComm_t comm,
     CUstream stream),
    (output, elements, type, peer, comm, stream))

CUSEAM_NCCL_ROW(ncclGroupStart, GroupStart, (), ())
CUSEAM_NCCL_ROW(ncclGroupEnd, GroupEnd, (), ())
CUSEAM_NCCL_ROW(ncclGroupSimulateEnd, GroupSimulateEnd, (ncclSimInfo_t* estimate), (estimate))

#undef CUSEAM_NCCL_ROW
#undef CUSEAM_NCCL_GROUPED_ROW
