// What a GPU's sensors and counters read, and who uses it.

// Memory and its errors.
CUSEAM_NVML_ROW(DeviceGetBAR1MemoryInfo, nvmlDeviceGetBAR1MemoryInfo, 11040,
    (nvmlDevice_t device, nvmlBAR1Memory_t* memory), (device, memory))
CUSEAM_NVML_ROW(DeviceGetEccMode, nvmlDeviceGetEccMode, 11040,
    (nvmlDevice_t device, unsigned* current, unsigned* pending), (device, current, pending))
CUSEAM_NVML_ROW(DeviceGetDefaultEccMode, nvmlDeviceGetDefaultEccMode, 11080,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetTotalEccErrors, nvmlDeviceGetTotalEccErrors, 11040,
    (nvmlDevice_t device, unsigned kind, unsigned period, std::uint64_t* errors),
    (device, kind, period, errors))
CUSEAM_NVML_ROW(DeviceGetDetailedEccErrors, nvmlDeviceGetDetailedEccErrors, 11040,
    (nvmlDevice_t device, unsigned kind, unsigned period, nvmlEccErrorCounts_t* errors),
    (device, kind, period, errors))
CUSEAM_NVML_ROW(DeviceGetMemoryErrorCounter, nvmlDeviceGetMemoryErrorCounter, 11040,
    (nvmlDevice_t device, unsigned kind, unsigned period, unsigned location, std::uint64_t* errors),
    (device, kind, period, location, errors))
CUSEAM_NVML_ROW(DeviceGetSramEccErrorStatus, nvmlDeviceGetSramEccErrorStatus, 12040,
    (nvmlDevice_t device, void* status), (device, status))
CUSEAM_NVML_ROW(DeviceGetSramUniqueUncorrectedEccErrorCounts,
    nvmlDeviceGetSramUniqueUncorrectedEccErrorCounts, 13000, (nvmlDevice_t device, void* errors),
    (device, errors))
CUSEAM_NVML_ROW(DeviceGetRetiredPages, nvmlDeviceGetRetiredPages, 11040,
    (nvmlDevice_t device, unsigned cause, unsigned* count, std::uint64_t* addresses),
    (device, cause, count, addresses))
CUSEAM_NVML_ROW(DeviceGetRetiredPagesV2, nvmlDeviceGetRetiredPages_v2, 11040,
    (nvmlDevice_t device, unsigned cause, unsigned* count,
        std::uint64_t* addresses, std::uint64_t* timestamps),
    (device, cause, count, addresses, timestamps))
CUSEAM_NVML_ROW(DeviceGetRetiredPagesPendingStatus, nvmlDeviceGetRetiredPagesPendingStatus, 11040,
    (nvmlDevice_t device, unsigned* is_pending), (device, is_pending))
CUSEAM_NVML_ROW(DeviceGetRemappedRows, nvmlDeviceGetRemappedRows, 11040,
    (nvmlDevice_t device, unsigned* correctable, unsigned* uncorrectable,
        unsigned* is_pending, unsigned* has_failed),
    (device, correctable, uncorrectable, is_pending, has_failed))
CUSEAM_NVML_ROW(DeviceGetRowRemapperHistogram, nvmlDeviceGetRowRemapperHistogram, 11040,
    (nvmlDevice_t device, nvmlRowRemapperHistogramValues_t* banks), (device, banks))
CUSEAM_NVML_ROW(DeviceGetRepairStatus, nvmlDeviceGetRepairStatus, 13000,
    (nvmlDevice_t device, void* status), (device, status))
CUSEAM_NVML_ROW(DeviceGetUnrepairableMemoryFlagV1, nvmlDeviceGetUnrepairableMemoryFlag_v1, 13000,
    (nvmlDevice_t device, void* status), (device, status))

// Clocks.
CUSEAM_NVML_ROW(DeviceGetClock, nvmlDeviceGetClock, 11040,
    (nvmlDevice_t device, unsigned type, unsigned id, unsigned* megahertz),
    (device, type, id, megahertz))
CUSEAM_NVML_ROW(DeviceGetApplicationsClock, nvmlDeviceGetApplicationsClock, 11040,
    (nvmlDevice_t device, unsigned type, unsigned* megahertz), (device, type, megahertz))
CUSEAM_NVML_ROW(DeviceGetDefaultApplicationsClock, nvmlDeviceGetDefaultApplicationsClock, 11040,
    (nvmlDevice_t device, unsigned type, unsigned* megahertz), (device, type, megahertz))
CUSEAM_NVML_ROW(DeviceGetMaxCustomerBoostClock, nvmlDeviceGetMaxCustomerBoostClock, 11040,
    (nvmlDevice_t device, unsigned type, unsigned* megahertz), (device, type, megahertz))
CUSEAM_NVML_ROW(DeviceGetSupportedMemoryClocks, nvmlDeviceGetSupportedMemoryClocks, 11040,
    (nvmlDevice_t device, unsigned* count, unsigned* clocks), (device, count, clocks))
CUSEAM_NVML_ROW(DeviceGetSupportedGraphicsClocks, nvmlDeviceGetSupportedGraphicsClocks, 11040,
    (nvmlDevice_t device, unsigned memory_clock, unsigned* count, unsigned* clocks),
    (device, memory_clock, count, clocks))
CUSEAM_NVML_ROW(DeviceGetAutoBoostedClocksEnabled, nvmlDeviceGetAutoBoostedClocksEnabled, 11040,
    (nvmlDevice_t device, unsigned* is_enabled, unsigned* by_default),
    (device, is_enabled, by_default))
CUSEAM_NVML_ROW(DeviceGetAdaptiveClockInfoStatus, nvmlDeviceGetAdaptiveClockInfoStatus, 11080,
    (nvmlDevice_t device, unsigned* status), (device, status))
CUSEAM_NVML_ROW(DeviceGetClkMonStatus, nvmlDeviceGetClkMonStatus, 11040,
    (nvmlDevice_t device, void* status), (device, status))
CUSEAM_NVML_ROW(DeviceGetPerformanceState, nvmlDeviceGetPerformanceState, 11040,
    (nvmlDevice_t device, unsigned* state), (device, state))
CUSEAM_NVML_ROW(DeviceGetPowerState, nvmlDeviceGetPowerState, 11040,
    (nvmlDevice_t device, unsigned* state), (device, state))
CUSEAM_NVML_ROW(DeviceGetSupportedPerformanceStates, nvmlDeviceGetSupportedPerformanceStates, 11080,
    (nvmlDevice_t device, unsigned* states, unsigned size), (device, states, size))
CUSEAM_NVML_ROW(DeviceGetMinMaxClockOfPState, nvmlDeviceGetMinMaxClockOfPState, 11080,
    (nvmlDevice_t device, unsigned type, unsigned state, unsigned* least, unsigned* most),
    (device, type, state, least, most))
CUSEAM_NVML_ROW(DeviceGetDynamicPstatesInfo, nvmlDeviceGetDynamicPstatesInfo, 11080,
    (nvmlDevice_t device, void* info), (device, info))
CUSEAM_NVML_ROW(DeviceGetGpcClkVfOffset, nvmlDeviceGetGpcClkVfOffset, 11080,
    (nvmlDevice_t device, int* offset), (device, offset))
CUSEAM_NVML_ROW(DeviceGetMemClkVfOffset, nvmlDeviceGetMemClkVfOffset, 11080,
    (nvmlDevice_t device, int* offset), (device, offset))
CUSEAM_NVML_ROW(DeviceGetGpcClkMinMaxVfOffset, nvmlDeviceGetGpcClkMinMaxVfOffset, 11080,
    (nvmlDevice_t device, int* least, int* most), (device, least, most))
CUSEAM_NVML_ROW(DeviceGetMemClkMinMaxVfOffset, nvmlDeviceGetMemClkMinMaxVfOffset, 11080,
    (nvmlDevice_t device, int* least, int* most), (device, least, most))
CUSEAM_NVML_ROW(DeviceGetClockOffsets, nvmlDeviceGetClockOffsets, 12050,
    (nvmlDevice_t device, void* offsets), (device, offsets))
CUSEAM_NVML_ROW(DeviceGetPerformanceModes, nvmlDeviceGetPerformanceModes, 12080,
    (nvmlDevice_t device, void* modes), (device, modes))
CUSEAM_NVML_ROW(DeviceGetCurrentClockFreqs, nvmlDeviceGetCurrentClockFreqs, 12080,
    (nvmlDevice_t device, void* clocks), (device, clocks))
CUSEAM_NVML_ROW(DeviceGetCurrentClocksEventReasons, nvmlDeviceGetCurrentClocksEventReasons, 12020,
    (nvmlDevice_t device, std::uint64_t* reasons), (device, reasons))
CUSEAM_NVML_ROW(DeviceGetCurrentClocksThrottleReasons,
    nvmlDeviceGetCurrentClocksThrottleReasons, 11040, (nvmlDevice_t device, std::uint64_t* reasons),
    (device, reasons))
CUSEAM_NVML_ROW(DeviceGetSupportedClocksEventReasons,
    nvmlDeviceGetSupportedClocksEventReasons, 12020, (nvmlDevice_t device, std::uint64_t* reasons),
    (device, reasons))
CUSEAM_NVML_ROW(DeviceGetSupportedClocksThrottleReasons,
    nvmlDeviceGetSupportedClocksThrottleReasons, 11040,
    (nvmlDevice_t device, std::uint64_t* reasons), (device, reasons))
CUSEAM_NVML_ROW(DeviceGetViolationStatus, nvmlDeviceGetViolationStatus, 11040,
    (nvmlDevice_t device, unsigned policy, nvmlViolationTime_t* time), (device, policy, time))

// Power and cooling.
CUSEAM_NVML_ROW(DeviceGetTotalEnergyConsumption, nvmlDeviceGetTotalEnergyConsumption, 11040,
    (nvmlDevice_t device, std::uint64_t* millijoules), (device, millijoules))
CUSEAM_NVML_ROW(DeviceGetPowerManagementMode, nvmlDeviceGetPowerManagementMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetPowerManagementDefaultLimit,
    nvmlDeviceGetPowerManagementDefaultLimit, 11040, (nvmlDevice_t device, unsigned* milliwatts),
    (device, milliwatts))
CUSEAM_NVML_ROW(DeviceGetPowerManagementLimitConstraints,
    nvmlDeviceGetPowerManagementLimitConstraints, 11040,
    (nvmlDevice_t device, unsigned* least, unsigned* most), (device, least, most))
CUSEAM_NVML_ROW(DeviceGetEnforcedPowerLimit, nvmlDeviceGetEnforcedPowerLimit, 11040,
    (nvmlDevice_t device, unsigned* milliwatts), (device, milliwatts))
CUSEAM_NVML_ROW(DeviceGetPowerSource, nvmlDeviceGetPowerSource, 11080,
    (nvmlDevice_t device, unsigned* source), (device, source))
CUSEAM_NVML_ROW(DeviceGetPowerMizerModeV1, nvmlDeviceGetPowerMizerMode_v1, 13000,
    (nvmlDevice_t device, void* modes), (device, modes))
CUSEAM_NVML_ROW(DeviceWorkloadPowerProfileGetProfilesInfo,
    nvmlDeviceWorkloadPowerProfileGetProfilesInfo, 12080, (nvmlDevice_t device, void* profiles),
    (device, profiles))
CUSEAM_NVML_ROW(DeviceWorkloadPowerProfileGetCurrentProfiles,
    nvmlDeviceWorkloadPowerProfileGetCurrentProfiles, 12080, (nvmlDevice_t device, void* profiles),
    (device, profiles))
CUSEAM_NVML_ROW(DeviceGetTemperatureV, nvmlDeviceGetTemperatureV, 12080,
    (nvmlDevice_t device, void* temperature), (device, temperature))
CUSEAM_NVML_ROW(DeviceGetTemperatureThreshold, nvmlDeviceGetTemperatureThreshold, 11040,
    (nvmlDevice_t device, unsigned threshold, unsigned* celsius), (device, threshold, celsius))
CUSEAM_NVML_ROW(DeviceGetMarginTemperature, nvmlDeviceGetMarginTemperature, 12080,
    (nvmlDevice_t device, void* margin), (device, margin))
CUSEAM_NVML_ROW(DeviceGetThermalSettings, nvmlDeviceGetThermalSettings, 11080,
    (nvmlDevice_t device, unsigned sensor, void* settings), (device, sensor, settings))
CUSEAM_NVML_ROW(DeviceGetNumFans, nvmlDeviceGetNumFans, 11080,
    (nvmlDevice_t device, unsigned* count), (device, count))
CUSEAM_NVML_ROW(DeviceGetFanSpeed, nvmlDeviceGetFanSpeed, 11040,
    (nvmlDevice_t device, unsigned* percent), (device, percent))
CUSEAM_NVML_ROW(DeviceGetFanSpeedV2, nvmlDeviceGetFanSpeed_v2, 11040,
    (nvmlDevice_t device, unsigned fan, unsigned* percent), (device, fan, percent))
CUSEAM_NVML_ROW(DeviceGetFanSpeedRPM, nvmlDeviceGetFanSpeedRPM, 12080,
    (nvmlDevice_t device, void* speed), (device, speed))
CUSEAM_NVML_ROW(DeviceGetTargetFanSpeed, nvmlDeviceGetTargetFanSpeed, 11080,
    (nvmlDevice_t device, unsigned fan, unsigned* percent), (device, fan, percent))
CUSEAM_NVML_ROW(DeviceGetMinMaxFanSpeed, nvmlDeviceGetMinMaxFanSpeed, 11080,
    (nvmlDevice_t device, unsigned* least, unsigned* most), (device, least, most))
CUSEAM_NVML_ROW(DeviceGetFanControlPolicyV2, nvmlDeviceGetFanControlPolicy_v2, 12000,
    (nvmlDevice_t device, unsigned fan, unsigned* policy), (device, fan, policy))
CUSEAM_NVML_ROW(DeviceGetCoolerInfo, nvmlDeviceGetCoolerInfo, 12080,
    (nvmlDevice_t device, void* cooler), (device, cooler))

// Activity.
CUSEAM_NVML_ROW(DeviceGetEncoderUtilization, nvmlDeviceGetEncoderUtilization, 11040,
    (nvmlDevice_t device, unsigned* percent, unsigned* period), (device, percent, period))
CUSEAM_NVML_ROW(DeviceGetDecoderUtilization, nvmlDeviceGetDecoderUtilization, 11040,
    (nvmlDevice_t device, unsigned* percent, unsigned* period), (device, percent, period))
CUSEAM_NVML_ROW(DeviceGetJpgUtilization, nvmlDeviceGetJpgUtilization, 12020,
    (nvmlDevice_t device, unsigned* percent, unsigned* period), (device, percent, period))
CUSEAM_NVML_ROW(DeviceGetOfaUtilization, nvmlDeviceGetOfaUtilization, 12020,
    (nvmlDevice_t device, unsigned* percent, unsigned* period), (device, percent, period))
CUSEAM_NVML_ROW(DeviceGetEncoderCapacity, nvmlDeviceGetEncoderCapacity, 11040,
    (nvmlDevice_t device, unsigned codec, unsigned* percent), (device, codec, percent))
CUSEAM_NVML_ROW(DeviceGetEncoderStats, nvmlDeviceGetEncoderStats, 11040,
    (nvmlDevice_t device, unsigned* sessions, unsigned* frame_rate, unsigned* latency),
    (device, sessions, frame_rate, latency))
CUSEAM_NVML_ROW(DeviceGetEncoderSessions, nvmlDeviceGetEncoderSessions, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlEncoderSessionInfo_t* sessions),
    (device, count, sessions))
CUSEAM_NVML_ROW(DeviceGetFBCStats, nvmlDeviceGetFBCStats, 11040,
    (nvmlDevice_t device, nvmlFBCStats_t* statistics), (device, statistics))
CUSEAM_NVML_ROW(DeviceGetFBCSessions, nvmlDeviceGetFBCSessions, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlFBCSessionInfo_t* sessions),
    (device, count, sessions))
CUSEAM_NVML_ROW(DeviceGetSamples, nvmlDeviceGetSamples, 11040,
    (nvmlDevice_t device, unsigned type, std::uint64_t since,
        unsigned* value_type, unsigned* count, nvmlSample_t* samples),
    (device, type, since, value_type, count, samples))
CUSEAM_NVML_ROW(DeviceGetPcieThroughput, nvmlDeviceGetPcieThroughput, 11040,
    (nvmlDevice_t device, unsigned direction, unsigned* kilobytes), (device, direction, kilobytes))
CUSEAM_NVML_ROW(DeviceGetPcieReplayCounter, nvmlDeviceGetPcieReplayCounter, 11040,
    (nvmlDevice_t device, unsigned* replays), (device, replays))

// Processes.
CUSEAM_NVML_ROW(DeviceGetGraphicsRunningProcesses, nvmlDeviceGetGraphicsRunningProcesses, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_v1_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetGraphicsRunningProcessesV2,
    nvmlDeviceGetGraphicsRunningProcesses_v2, 11040,
    (nvmlDevice_t device, unsigned* count, void* processes), (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetGraphicsRunningProcessesV3,
    nvmlDeviceGetGraphicsRunningProcesses_v3, 11080,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetMPSComputeRunningProcesses, nvmlDeviceGetMPSComputeRunningProcesses, 11040,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_v1_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetMPSComputeRunningProcessesV2,
    nvmlDeviceGetMPSComputeRunningProcesses_v2, 11040,
    (nvmlDevice_t device, unsigned* count, void* processes), (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetMPSComputeRunningProcessesV3,
    nvmlDeviceGetMPSComputeRunningProcesses_v3, 11080,
    (nvmlDevice_t device, unsigned* count, nvmlProcessInfo_t* processes),
    (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetRunningProcessDetailList, nvmlDeviceGetRunningProcessDetailList, 12020,
    (nvmlDevice_t device, void* list), (device, list))
CUSEAM_NVML_ROW(DeviceGetProcessUtilization, nvmlDeviceGetProcessUtilization, 11040,
    (nvmlDevice_t device, nvmlProcessUtilizationSample_t* samples, unsigned* count,
        std::uint64_t since), (device, samples, count, since))
CUSEAM_NVML_ROW(DeviceGetProcessesUtilizationInfo, nvmlDeviceGetProcessesUtilizationInfo, 12040,
    (nvmlDevice_t device, void* list), (device, list))
CUSEAM_NVML_ROW(DeviceGetAccountingMode, nvmlDeviceGetAccountingMode, 11040,
    (nvmlDevice_t device, unsigned* mode), (device, mode))
CUSEAM_NVML_ROW(DeviceGetAccountingBufferSize, nvmlDeviceGetAccountingBufferSize, 11040,
    (nvmlDevice_t device, unsigned* size), (device, size))
CUSEAM_NVML_ROW(DeviceGetAccountingPids, nvmlDeviceGetAccountingPids, 11040,
    (nvmlDevice_t device, unsigned* count, unsigned* processes), (device, count, processes))
CUSEAM_NVML_ROW(DeviceGetAccountingStats, nvmlDeviceGetAccountingStats, 11040,
    (nvmlDevice_t device, unsigned process, nvmlAccountingStats_t* statistics),
    (device, process, statistics))
