// What a GPU is, how it is set up, and what it is connected to.

// Identity.
CUSEAM_NVML_ROW(DeviceGetSerial, nvmlDeviceGetSerial, 11040,
    (nvmlDevice_t device, char* serial, unsigned length), (device, serial, length))
CUSEAM_NVML_ROW(DeviceGetBoardPartNumber, nvmlDeviceGetBoardPartNumber, 11040,
    (nvmlDevice_t device, char* part, unsigned length), (device, part, length))
CUSEAM_NVML_ROW(DeviceGetVbiosVersion, nvmlDeviceGetVbiosVersion, 11040,
    (nvmlDevice_t device, char* version, unsigned length), (device, version, length))
CUSEAM_NVML_ROW(DeviceGetInforomVersion, nvmlDeviceGetInforomVersion, 11040,
    (nvmlDevice_t device, unsigned object, char* version, unsigned length),
    (device, object, version, length))
CUSEAM_NVML_ROW(DeviceGetInforomImageVersion, nvmlDeviceGetInforomImageVersion, 11040,
    (nvmlDevice_t device, char* version, unsigned length), (device, version, length))
CUSEAM_NVML_ROW(DeviceGetInforomConfigurationChecksum,
    nvmlDeviceGetInforomConfigurationChecksum, 11040, (nvmlDevice_t device, unsigned* checksum),
    (device, checksum))
CUSEAM_NVML_ROW(DeviceValidateInforom, nvmlDeviceValidateInforom, 11040,
    (nvmlDevice_t device), (device))
CUSEAM_NVML_ROW(DeviceGetLastBBXFlushTime, nvmlDeviceGetLastBBXFlushTime, 12030,
    (nvmlDevice_t device, std::uint64_t* timestamp, std::uint64_t* duration),
    (device, timestamp, duration))
CUSEAM_NVML_ROW(DeviceGetGspFirmwareVersion, nvmlDeviceGetGspFirmwareVersion, 11080,
    (nvmlDevice_t device, char* version), (device, version))
CUSEAM_NVML_ROW(DeviceGetGspFirmwareMode, nvmlDeviceGetGspFirmwareMode, 11080,
    (nvmlDevice_t device, unsigned* is_enabled, unsigned* by_default),
    (device, is_enabled, by_default))
CUSEAM_NVML_ROW(DeviceGetModuleId, nvmlDeviceGetModuleId, 12020,
    (nvmlDevice_t device, unsigned* id), (device, id))
CUSEAM_NVML_ROW(DeviceGetBoardId, nvmlDeviceGetBoardId, 11040,
    (nvmlDevice_t device, unsigned* id), (device, id))
CUSEAM_NVML_ROW(DeviceGetMultiGpuBoard, nvmlDeviceGetMultiGpuBoard, 11040,
    (nvmlDevice_t device, unsigned* is_shared), (device, is_shared))
CUSEAM_NVML_ROW(DeviceOnSameBoard, nvmlDeviceOnSameBoard, 11040,
    (nvmlDevice_t device, nvmlDevice_t other, int* is_same), (device, other, is_same))
CUSEAM_NVML_ROW(DeviceGetPdi, nvmlDeviceGetPdi, 13000,
    (nvmlDevice_t device, void* id), (device, id))
CUSEAM_NVML_ROW(DeviceGetNumGpuCores, nvmlDeviceGetNumGpuCores, 11080,
    (nvmlDevice_t device, unsigned* cores), (device, cores))
CUSEAM_NVML_ROW(DeviceGetMemoryBusWidth, nvmlDeviceGetMemoryBusWidth, 11080,
    (nvmlDevice_t device, unsigned* bits), (device, bits))
CUSEAM_NVML_ROW(DeviceGetIrqNum, nvmlDeviceGetIrqNum, 11080,
    (nvmlDevice_t device, unsigned* interrupt), (device, interrupt))
CUSEAM_NVML_ROW(DeviceGetBusType, nvmlDeviceGetBusType, 11080,
    (nvmlDevice_t device, unsigned* type), (device, type))
CUSEAM_NVML_ROW(DeviceGetCapabilities, nvmlDeviceGetCapabilities, 12050,
    (nvmlDevice_t device, void* capabilities), (device, capabilities))
CUSEAM_NVML_ROW(DeviceGetHostnameV1, nvmlDeviceGetHostname_v1, 13000,
    (nvmlDevice_t device, void* name), (device, name))

// Modes.
CUSEAM_NVML_ROW(DeviceGetPersistenceMode, nvmlDeviceGetPersistenceMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetDisplayMode, nvmlDeviceGetDisplayMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetDisplayActive, nvmlDeviceGetDisplayActive, 11040,
    (nvmlDevice_t device, unsigned* is_active), (device, is_active))
CUSEAM_NVML_ROW(DeviceGetDriverModel, nvmlDeviceGetDriverModel, 11040,
    (nvmlDevice_t device, unsigned* current, unsigned* pending), (device, current, pending))
CUSEAM_NVML_ROW(DeviceGetDriverModelV2, nvmlDeviceGetDriverModel_v2, 12050,
    (nvmlDevice_t device, unsigned* current, unsigned* pending), (device, current, pending))
CUSEAM_NVML_ROW(DeviceGetGpuOperationMode, nvmlDeviceGetGpuOperationMode, 11040,
    (nvmlDevice_t device, unsigned* current, unsigned* pending), (device, current, pending))
CUSEAM_NVML_ROW(DeviceGetAPIRestriction, nvmlDeviceGetAPIRestriction, 11040,
    (nvmlDevice_t device, unsigned api, unsigned* is_restricted), (device, api, is_restricted))
CUSEAM_NVML_ROW(DeviceGetAddressingMode, nvmlDeviceGetAddressingMode, 13000,
    (nvmlDevice_t device, void* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetC2cModeInfoV, nvmlDeviceGetC2cModeInfoV, 12030,
    (nvmlDevice_t device, void* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetDramEncryptionMode, nvmlDeviceGetDramEncryptionMode, 12080,
    (nvmlDevice_t device, void* current, void* pending), (device, current, pending))
CUSEAM_NVML_ROW(DeviceGetConfComputeMemSizeInfo, nvmlDeviceGetConfComputeMemSizeInfo, 12020,
    (nvmlDevice_t device, void* sizes), (device, sizes))
CUSEAM_NVML_ROW(DeviceGetConfComputeProtectedMemoryUsage,
    nvmlDeviceGetConfComputeProtectedMemoryUsage, 12020,
    (nvmlDevice_t device, nvmlMemory_t* memory), (device, memory))
CUSEAM_NVML_ROW(DeviceGetConfComputeGpuCertificate, nvmlDeviceGetConfComputeGpuCertificate, 12020,
    (nvmlDevice_t device, void* certificate), (device, certificate))
CUSEAM_NVML_ROW(GpmQueryDeviceSupport, nvmlGpmQueryDeviceSupport, 11080,
    (nvmlDevice_t device, void* support), (device, support))
CUSEAM_NVML_ROW(GpmQueryIfStreamingEnabled, nvmlGpmQueryIfStreamingEnabled, 12020,
    (nvmlDevice_t device, unsigned* is_enabled), (device, is_enabled))

// MIG.
CUSEAM_NVML_ROW(DeviceIsMigDeviceHandle, nvmlDeviceIsMigDeviceHandle, 11040,
    (nvmlDevice_t device, unsigned* is_instance), (device, is_instance))
CUSEAM_NVML_ROW(DeviceGetMaxMigDeviceCount, nvmlDeviceGetMaxMigDeviceCount, 11040,
    (nvmlDevice_t device, unsigned* count), (device, count))
CUSEAM_NVML_ROW(DeviceGetMigDeviceHandleByIndex, nvmlDeviceGetMigDeviceHandleByIndex, 11040,
    (nvmlDevice_t device, unsigned index, nvmlDevice_t* instance), (device, index, instance))
CUSEAM_NVML_ROW(DeviceGetDeviceHandleFromMigDeviceHandle,
    nvmlDeviceGetDeviceHandleFromMigDeviceHandle, 11040,
    (nvmlDevice_t device, nvmlDevice_t* parent), (device, parent))
CUSEAM_NVML_ROW(DeviceGetGpuInstanceId, nvmlDeviceGetGpuInstanceId, 11040,
    (nvmlDevice_t device, unsigned* id), (device, id))
CUSEAM_NVML_ROW(DeviceGetComputeInstanceId, nvmlDeviceGetComputeInstanceId, 11040,
    (nvmlDevice_t device, unsigned* id), (device, id))
CUSEAM_NVML_ROW(DeviceGetAttributes, nvmlDeviceGetAttributes, 11040,
    (nvmlDevice_t device, void* attributes), (device, attributes))
CUSEAM_NVML_ROW(DeviceGetAttributesV2, nvmlDeviceGetAttributes_v2, 11040,
    (nvmlDevice_t device, void* attributes), (device, attributes))

// Virtual GPUs.
CUSEAM_NVML_ROW(DeviceGetVirtualizationMode, nvmlDeviceGetVirtualizationMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetHostVgpuMode, nvmlDeviceGetHostVgpuMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetVgpuHeterogeneousMode, nvmlDeviceGetVgpuHeterogeneousMode, 12040,
    (nvmlDevice_t device, void* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetVgpuCapabilities, nvmlDeviceGetVgpuCapabilities, 12000,
    (nvmlDevice_t device, unsigned capability, unsigned* has), (device, capability, has))
CUSEAM_NVML_ROW(DeviceGetSupportedVgpus, nvmlDeviceGetSupportedVgpus, 11040,
    (nvmlDevice_t device, unsigned* count, unsigned* types), (device, count, types))
CUSEAM_NVML_ROW(DeviceGetCreatableVgpus, nvmlDeviceGetCreatableVgpus, 11040,
    (nvmlDevice_t device, unsigned* count, unsigned* types), (device, count, types))
CUSEAM_NVML_ROW(DeviceGetActiveVgpus, nvmlDeviceGetActiveVgpus, 11040,
    (nvmlDevice_t device, unsigned* count, unsigned* instances), (device, count, instances))
CUSEAM_NVML_ROW(DeviceGetVgpuMetadata, nvmlDeviceGetVgpuMetadata, 11040,
    (nvmlDevice_t device, void* metadata, unsigned* size), (device, metadata, size))
CUSEAM_NVML_ROW(DeviceGetPgpuMetadataString, nvmlDeviceGetPgpuMetadataString, 11040,
    (nvmlDevice_t device, char* metadata, unsigned* size), (device, metadata, size))
CUSEAM_NVML_ROW(DeviceGetVgpuSchedulerLog, nvmlDeviceGetVgpuSchedulerLog, 12000,
    (nvmlDevice_t device, void* log), (device, log))
CUSEAM_NVML_ROW(DeviceGetVgpuSchedulerState, nvmlDeviceGetVgpuSchedulerState, 12000,
    (nvmlDevice_t device, void* state), (device, state))
CUSEAM_NVML_ROW(DeviceGetVgpuSchedulerCapabilities, nvmlDeviceGetVgpuSchedulerCapabilities, 12000,
    (nvmlDevice_t device, void* capabilities), (device, capabilities))
CUSEAM_NVML_ROW(DeviceGetVgpuUtilization, nvmlDeviceGetVgpuUtilization, 11040,
    (nvmlDevice_t device, std::uint64_t since, unsigned* value_type,
        unsigned* count, void* samples), (device, since, value_type, count, samples))
CUSEAM_NVML_ROW(DeviceGetVgpuProcessUtilization, nvmlDeviceGetVgpuProcessUtilization, 11040,
    (nvmlDevice_t device, std::uint64_t since, unsigned* count, void* samples),
    (device, since, count, samples))
CUSEAM_NVML_ROW(DeviceGetGridLicensableFeatures, nvmlDeviceGetGridLicensableFeatures, 11040,
    (nvmlDevice_t device, void* features), (device, features))
CUSEAM_NVML_ROW(DeviceGetGridLicensableFeaturesV2, nvmlDeviceGetGridLicensableFeatures_v2, 11040,
    (nvmlDevice_t device, void* features), (device, features))
CUSEAM_NVML_ROW(DeviceGetGridLicensableFeaturesV3, nvmlDeviceGetGridLicensableFeatures_v3, 11040,
    (nvmlDevice_t device, void* features), (device, features))
CUSEAM_NVML_ROW(DeviceGetGridLicensableFeaturesV4, nvmlDeviceGetGridLicensableFeatures_v4, 11040,
    (nvmlDevice_t device, void* features), (device, features))

// PCI and the host.
CUSEAM_NVML_ROW(DeviceGetGpuMaxPcieLinkGeneration, nvmlDeviceGetGpuMaxPcieLinkGeneration, 12000,
    (nvmlDevice_t device, unsigned* generation), (device, generation))
CUSEAM_NVML_ROW(DeviceGetPcieSpeed, nvmlDeviceGetPcieSpeed, 11080,
    (nvmlDevice_t device, unsigned* megabits), (device, megabits))
CUSEAM_NVML_ROW(DeviceGetBridgeChipInfo, nvmlDeviceGetBridgeChipInfo, 11040,
    (nvmlDevice_t device, nvmlBridgeChipHierarchy_t* bridges), (device, bridges))
CUSEAM_NVML_ROW(DeviceGetNumaNodeId, nvmlDeviceGetNumaNodeId, 12040,
    (nvmlDevice_t device, unsigned* node), (device, node))
CUSEAM_NVML_ROW(DeviceGetCpuAffinity, nvmlDeviceGetCpuAffinity, 11040,
    (nvmlDevice_t device, unsigned words, unsigned long* mask), (device, words, mask))
CUSEAM_NVML_ROW(DeviceGetCpuAffinityWithinScope, nvmlDeviceGetCpuAffinityWithinScope, 11040,
    (nvmlDevice_t device, unsigned words, unsigned long* mask, unsigned scope),
    (device, words, mask, scope))
CUSEAM_NVML_ROW(DeviceGetMemoryAffinity, nvmlDeviceGetMemoryAffinity, 11040,
    (nvmlDevice_t device, unsigned words, unsigned long* mask, unsigned scope),
    (device, words, mask, scope))
CUSEAM_NVML_ROW(DeviceGetTopologyCommonAncestor, nvmlDeviceGetTopologyCommonAncestor, 11040,
    (nvmlDevice_t device, nvmlDevice_t other, unsigned* level), (device, other, level))
CUSEAM_NVML_ROW(DeviceGetTopologyNearestGpus, nvmlDeviceGetTopologyNearestGpus, 11040,
    (nvmlDevice_t device, unsigned level, unsigned* count, nvmlDevice_t* devices),
    (device, level, count, devices))

// NVLink.
CUSEAM_NVML_ROW(DeviceGetNvLinkErrorCounter, nvmlDeviceGetNvLinkErrorCounter, 11040,
    (nvmlDevice_t device, unsigned link, unsigned counter, std::uint64_t* errors),
    (device, link, counter, errors))
CUSEAM_NVML_ROW(DeviceGetNvLinkUtilizationControl, nvmlDeviceGetNvLinkUtilizationControl, 11040,
    (nvmlDevice_t device, unsigned link, unsigned counter, nvmlNvLinkUtilizationControl_t* control),
    (device, link, counter, control))
CUSEAM_NVML_ROW(DeviceGetNvLinkUtilizationCounter, nvmlDeviceGetNvLinkUtilizationCounter, 11040,
    (nvmlDevice_t device, unsigned link, unsigned counter,
        std::uint64_t* received, std::uint64_t* sent), (device, link, counter, received, sent))
CUSEAM_NVML_ROW(DeviceGetNvLinkInfo, nvmlDeviceGetNvLinkInfo, 13000,
    (nvmlDevice_t device, void* info), (device, info))
CUSEAM_NVML_ROW(DeviceGetNvlinkBwMode, nvmlDeviceGetNvlinkBwMode, 12080,
    (nvmlDevice_t device, void* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetNvlinkSupportedBwModes, nvmlDeviceGetNvlinkSupportedBwModes, 12080,
    (nvmlDevice_t device, void* modes), (device, modes))
