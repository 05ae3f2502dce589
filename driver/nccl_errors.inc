// The values of ncclResult_t, each as CUSEAM_NCCL_ERROR(code, name, what ncclGetErrorString gives).
// Define the macro before including the table, which undefines it.

CUSEAM_NCCL_ERROR(0, ncclSuccess, "no error")
CUSEAM_NCCL_ERROR(1, ncclUnhandledCudaError,
    "unhandled cuda error (run with NCCL_DEBUG=INFO for details)")
CUSEAM_NCCL_ERROR(2, ncclSystemError,
    "unhandled system error (run with NCCL_DEBUG=INFO for details)")
CUSEAM_NCCL_ERROR(3, ncclInternalError,
    "internal error - please report this issue to the NCCL developers")
CUSEAM_NCCL_ERROR(4, ncclInvalidArgument, "invalid argument (run with NCCL_DEBUG=WARN for details)")
CUSEAM_NCCL_ERROR(5, ncclInvalidUsage, "invalid usage (run with NCCL_DEBUG=WARN for details)")
CUSEAM_NCCL_ERROR(6, ncclRemoteError, "remote process exited or there was a network error")
CUSEAM_NCCL_ERROR(7, ncclInProgress, "NCCL operation in progress")
CUSEAM_NCCL_ERROR(8, ncclTimeout, "timeout")

#undef CUSEAM_NCCL_ERROR
