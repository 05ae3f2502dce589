// The system, and what is not about one GPU.

// Versions and modes.
CUSEAM_NVML_ROW(SystemGetDriverBranch, nvmlSystemGetDriverBranch, 12060,
    (void* branch, unsigned length), (branch, length))
CUSEAM_NVML_ROW(SystemGetProcessName, nvmlSystemGetProcessName, 11040,
    (unsigned process, char* name, unsigned length), (process, name, length))
CUSEAM_NVML_ROW(SystemGetConfComputeCapabilities, nvmlSystemGetConfComputeCapabilities, 12020,
    (void* capabilities), (capabilities))
CUSEAM_NVML_ROW(SystemGetConfComputeGpusReadyState, nvmlSystemGetConfComputeGpusReadyState, 12020,
    (unsigned* is_ready), (is_ready))
CUSEAM_NVML_ROW(SystemGetConfComputeKeyRotationThresholdInfo,
    nvmlSystemGetConfComputeKeyRotationThresholdInfo, 12040, (void* threshold), (threshold))
CUSEAM_NVML_ROW(SystemGetNvlinkBwMode, nvmlSystemGetNvlinkBwMode, 12020, (unsigned* mode), (mode))
CUSEAM_NVML_ROW(GetVgpuDriverCapabilities, nvmlGetVgpuDriverCapabilities, 12000,
    (unsigned capability, unsigned* has), (capability, has))

// Finding devices.
CUSEAM_NVML_ROW(DeviceGetHandleBySerial, nvmlDeviceGetHandleBySerial, 11040,
    (const char* serial, nvmlDevice_t* device), (serial, device))
CUSEAM_NVML_ROW(DeviceGetHandleByUUIDV, nvmlDeviceGetHandleByUUIDV, 12090,
    (const void* uuid, nvmlDevice_t* device), (uuid, device))
CUSEAM_NVML_ROW(SystemGetTopologyGpuSet, nvmlSystemGetTopologyGpuSet, 11040,
    (unsigned cpu, unsigned* count, nvmlDevice_t* devices), (cpu, count, devices))
CUSEAM_NVML_ROW(SystemGetHicVersion, nvmlSystemGetHicVersion, 11040,
    (unsigned* count, nvmlHwbcEntry_t* cards), (count, cards))
CUSEAM_NVML_ROW(UnitGetCount, nvmlUnitGetCount, 11040, (unsigned* count), (count))
CUSEAM_NVML_ROW(UnitGetHandleByIndex, nvmlUnitGetHandleByIndex, 11040,
    (unsigned index, nvmlUnit_t* unit), (index, unit))
CUSEAM_NVML_ROW(GetExcludedDeviceCount, nvmlGetExcludedDeviceCount, 11040,
    (unsigned* count), (count))
CUSEAM_NVML_ROW(GetExcludedDeviceInfoByIndex, nvmlGetExcludedDeviceInfoByIndex, 11040,
    (unsigned index, nvmlExcludedDeviceInfo_t* info), (index, info))

// Events.
CUSEAM_NVML_ROW(EventSetCreate, nvmlEventSetCreate, 11040, (nvmlEventSet_t* set), (set))
CUSEAM_NVML_ROW(EventSetFree, nvmlEventSetFree, 11040, (nvmlEventSet_t set), (set))
CUSEAM_NVML_ROW(EventSetWait, nvmlEventSetWait, 11040,
    (nvmlEventSet_t set, nvmlEventData_t* event, unsigned milliseconds), (set, event, milliseconds))
CUSEAM_NVML_ROW(EventSetWaitV2, nvmlEventSetWait_v2, 11040,
    (nvmlEventSet_t set, nvmlEventData_t* event, unsigned milliseconds), (set, event, milliseconds))
CUSEAM_NVML_ROW(DeviceGetSupportedEventTypes, nvmlDeviceGetSupportedEventTypes, 11040,
    (nvmlDevice_t device, std::uint64_t* types), (device, types))
CUSEAM_NVML_ROW(DeviceRegisterEvents, nvmlDeviceRegisterEvents, 11040,
    (nvmlDevice_t device, std::uint64_t types, nvmlEventSet_t set), (device, types, set))
CUSEAM_NVML_ROW(SystemEventSetCreate, nvmlSystemEventSetCreate, 12090, (void* request), (request))
CUSEAM_NVML_ROW(SystemEventSetFree, nvmlSystemEventSetFree, 12090, (void* request), (request))
CUSEAM_NVML_ROW(SystemEventSetWait, nvmlSystemEventSetWait, 12090, (void* request), (request))
CUSEAM_NVML_ROW(SystemRegisterEvents, nvmlSystemRegisterEvents, 12090, (void* request), (request))
