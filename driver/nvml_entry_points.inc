// The entry points of INvml. Define this macro before including the table, which undefines it:
//   CUSEAM_NVML_ROW(method, export, first release read that has it, (parameters), (arguments))
// NVML has no lookup by version: the export's suffix pins the ABI.

// The library and the system.
CUSEAM_NVML_ROW(Init, nvmlInit_v2, 11040, (), ())
CUSEAM_NVML_ROW(InitWithFlags, nvmlInitWithFlags, 11040, (unsigned flags), (flags))
CUSEAM_NVML_ROW(Shutdown, nvmlShutdown, 11040, (), ())
CUSEAM_NVML_ROW(SystemGetDriverVersion, nvmlSystemGetDriverVersion, 11040,
    (char* version, unsigned length), (version, length))
CUSEAM_NVML_ROW(SystemGetNVMLVersion, nvmlSystemGetNVMLVersion, 11040,
    (char* version, unsigned length), (version, length))
CUSEAM_NVML_ROW(SystemGetCudaDriverVersion, nvmlSystemGetCudaDriverVersion_v2, 11040,
    (int* version), (version))
CUSEAM_NVML_ROW(SystemGetConfComputeState, nvmlSystemGetConfComputeState, 12020,
    (nvmlConfComputeSystemState_t* state), (state))
CUSEAM_NVML_ROW(SystemGetConfComputeSettings, nvmlSystemGetConfComputeSettings, 12040,
    (nvmlSystemConfComputeSettings_t* settings), (settings))

// Finding devices.
CUSEAM_NVML_ROW(DeviceGetCount, nvmlDeviceGetCount_v2, 11040, (unsigned* count), (count))
CUSEAM_NVML_ROW(DeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2, 11040,
    (unsigned index, nvmlDevice_t* device), (index, device))
CUSEAM_NVML_ROW(DeviceGetHandleByPciBusId, nvmlDeviceGetHandleByPciBusId_v2, 11040,
    (const char* bus_id, nvmlDevice_t* device), (bus_id, device))
CUSEAM_NVML_ROW(DeviceGetHandleByUUID, nvmlDeviceGetHandleByUUID, 11040,
    (const char* uuid, nvmlDevice_t* device), (uuid, device))

// Identity.
CUSEAM_NVML_ROW(DeviceGetIndex, nvmlDeviceGetIndex, 11040,
    (nvmlDevice_t device, unsigned* index), (device, index))
CUSEAM_NVML_ROW(DeviceGetMinorNumber, nvmlDeviceGetMinorNumber, 11040,
    (nvmlDevice_t device, unsigned* minor), (device, minor))
CUSEAM_NVML_ROW(DeviceGetName, nvmlDeviceGetName, 11040,
    (nvmlDevice_t device, char* name, unsigned length), (device, name, length))
CUSEAM_NVML_ROW(DeviceGetUUID, nvmlDeviceGetUUID, 11040,
    (nvmlDevice_t device, char* uuid, unsigned length), (device, uuid, length))
CUSEAM_NVML_ROW(DeviceGetArchitecture, nvmlDeviceGetArchitecture, 11040,
    (nvmlDevice_t device, nvmlDeviceArchitecture_t* architecture), (device, architecture))
CUSEAM_NVML_ROW(DeviceGetBrand, nvmlDeviceGetBrand, 11040,
    (nvmlDevice_t device, nvmlBrandType_t* brand), (device, brand))
CUSEAM_NVML_ROW(DeviceGetCudaComputeCapability, nvmlDeviceGetCudaComputeCapability, 11040,
    (nvmlDevice_t device, int* major, int* minor), (device, major, minor))
CUSEAM_NVML_ROW(DeviceGetComputeMode, nvmlDeviceGetComputeMode, 11040,
    (nvmlDevice_t device, nvmlComputeMode_t* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetMigMode, nvmlDeviceGetMigMode, 11040,
    (nvmlDevice_t device, unsigned* current, unsigned* pending), (device, current, pending))

// Memory, processes and sensors.
CUSEAM_NVML_ROW(DeviceGetMemoryInfo, nvmlDeviceGetMemoryInfo, 11040,
    (nvmlDevice_t device, nvmlMemory_t* memory), (device, memory))
CUSEAM_NVML_ROW(DeviceGetMemoryInfoV2, nvmlDeviceGetMemoryInfo_v2, 11080,
    (nvmlDevice_t device, nvmlMemory_v2_t* memory), (device, memory))
CUSEAM_NVML_ROW(DeviceGetComputeRunningProcesses, nvmlDeviceGetComputeRunningProcesses_v3, 11080,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetUtilizationRates, nvmlDeviceGetUtilizationRates, 11040,
    (nvmlDevice_t device, nvmlUtilization_t* utilization), (device, utilization))
CUSEAM_NVML_ROW(DeviceGetClockInfo, nvmlDeviceGetClockInfo, 11040,
    (nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz), (device, type, megahertz))
CUSEAM_NVML_ROW(DeviceGetMaxClockInfo, nvmlDeviceGetMaxClockInfo, 11040,
    (nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz), (device, type, megahertz))
CUSEAM_NVML_ROW(DeviceGetPowerUsage, nvmlDeviceGetPowerUsage, 11040,
    (nvmlDevice_t device, unsigned* milliwatts), (device, milliwatts))
CUSEAM_NVML_ROW(DeviceGetPowerManagementLimit, nvmlDeviceGetPowerManagementLimit, 11040,
    (nvmlDevice_t device, unsigned* milliwatts), (device, milliwatts))
CUSEAM_NVML_ROW(DeviceGetTemperature, nvmlDeviceGetTemperature, 11040,
    (nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned* celsius),
    (device, sensor, celsius))
CUSEAM_NVML_ROW(DeviceGetFieldValues, nvmlDeviceGetFieldValues, 11040,
    (nvmlDevice_t device, int count, nvmlFieldValue_t* values), (device, count, values))

// PCI.
CUSEAM_NVML_ROW(DeviceGetPciInfo, nvmlDeviceGetPciInfo_v3, 11040,
    (nvmlDevice_t device, nvmlPciInfo_t* pci), (device, pci))
CUSEAM_NVML_ROW(DeviceGetPciInfoExt, nvmlDeviceGetPciInfoExt, 12040,
    (nvmlDevice_t device, nvmlPciInfoExt_t* pci), (device, pci))
CUSEAM_NVML_ROW(DeviceGetCurrPcieLinkGeneration, nvmlDeviceGetCurrPcieLinkGeneration, 11040,
    (nvmlDevice_t device, unsigned* generation), (device, generation))
CUSEAM_NVML_ROW(DeviceGetMaxPcieLinkGeneration, nvmlDeviceGetMaxPcieLinkGeneration, 11040,
    (nvmlDevice_t device, unsigned* generation), (device, generation))
CUSEAM_NVML_ROW(DeviceGetCurrPcieLinkWidth, nvmlDeviceGetCurrPcieLinkWidth, 11040,
    (nvmlDevice_t device, unsigned* lanes), (device, lanes))
CUSEAM_NVML_ROW(DeviceGetMaxPcieLinkWidth, nvmlDeviceGetMaxPcieLinkWidth, 11040,
    (nvmlDevice_t device, unsigned* lanes), (device, lanes))
CUSEAM_NVML_ROW(DeviceGetPcieLinkMaxSpeed, nvmlDeviceGetPcieLinkMaxSpeed, 11080,
    (nvmlDevice_t device, unsigned* speed), (device, speed))

// NVLink and the fabric.
CUSEAM_NVML_ROW(DeviceGetP2PStatus, nvmlDeviceGetP2PStatus, 11040,
    (nvmlDevice_t device, nvmlDevice_t peer, nvmlGpuP2PCapsIndex_t capability,
     nvmlGpuP2PStatus_t* status),
    (device, peer, capability, status))
CUSEAM_NVML_ROW(DeviceGetNvLinkState, nvmlDeviceGetNvLinkState, 11040,
    (nvmlDevice_t device, unsigned link, nvmlEnableState_t* state), (device, link, state))
CUSEAM_NVML_ROW(DeviceGetNvLinkVersion, nvmlDeviceGetNvLinkVersion, 11040,
    (nvmlDevice_t device, unsigned link, unsigned* version), (device, link, version))
CUSEAM_NVML_ROW(DeviceGetNvLinkCapability, nvmlDeviceGetNvLinkCapability, 11040,
    (nvmlDevice_t device, unsigned link, nvmlNvLinkCapability_t capability, unsigned* has),
    (device, link, capability, has))
CUSEAM_NVML_ROW(DeviceGetNvLinkRemoteDeviceType, nvmlDeviceGetNvLinkRemoteDeviceType, 11040,
    (nvmlDevice_t device, unsigned link, nvmlIntNvLinkDeviceType_t* type), (device, link, type))
CUSEAM_NVML_ROW(DeviceGetNvLinkRemotePciInfo, nvmlDeviceGetNvLinkRemotePciInfo_v2, 11040,
    (nvmlDevice_t device, unsigned link, nvmlPciInfo_t* pci), (device, link, pci))
CUSEAM_NVML_ROW(DeviceGetGpuFabricInfo, nvmlDeviceGetGpuFabricInfo, 12000,
    (nvmlDevice_t device, nvmlGpuFabricInfo_t* fabric), (device, fabric))
CUSEAM_NVML_ROW(DeviceGetGpuFabricInfoV, nvmlDeviceGetGpuFabricInfoV, 12040,
    (nvmlDevice_t device, nvmlGpuFabricInfoV_t* fabric), (device, fabric))
CUSEAM_NVML_ROW(DeviceGetPlatformInfo, nvmlDeviceGetPlatformInfo, 12080,
    (nvmlDevice_t device, nvmlPlatformInfo_t* platform), (device, platform))

#undef CUSEAM_NVML_ROW
