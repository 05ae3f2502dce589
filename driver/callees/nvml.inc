// NVML.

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
