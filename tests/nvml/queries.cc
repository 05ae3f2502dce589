#include "cuseam/tests/nvml/queries.h"

#include "cuseam/tests/nvml/library.h"

namespace cuseam::test {
namespace {

using Kind = Parameter::Kind;

constexpr Parameter kGpu{Kind::kGpu};
constexpr Parameter kResult{Kind::kResult};
constexpr Parameter kBuffer{Kind::kBuffer};
constexpr Parameter kLength{Kind::kLength, 256};
constexpr Parameter kCount{Kind::kCount, 256};

constexpr Parameter Number(unsigned valid, unsigned limit = 0) {
  return {Kind::kNumber, valid, limit};
}

constexpr Parameter Versioned(unsigned size, unsigned revision, unsigned limit = 0) {
  return {Kind::kVersioned, VersionOf(size, revision), limit};
}

constexpr Parameter Stable(Parameter parameter) {
  parameter.is_stable = true;
  return parameter;
}

constexpr Parameter Unchecked(Parameter parameter) {
  parameter.crashes_if_null = true;
  return parameter;
}

constexpr Parameter kUncheckedGpu = Unchecked(kGpu);

}  // namespace

// These run on real GPUs: nothing that changes a card or its host belongs here.
const std::vector<Query>& Queries() {
  static const std::vector<Query> queries = {
      // The system.
      {"nvmlSystemGetDriverVersion", {kBuffer, kLength}},
      {"nvmlSystemGetNVMLVersion", {kBuffer, kLength}},
      {"nvmlSystemGetCudaDriverVersion", {Stable(kResult)}},
      {"nvmlSystemGetCudaDriverVersion_v2", {Stable(kResult)}},
      {"nvmlSystemGetDriverBranch", {Versioned(84, 1), kLength}},
      {"nvmlSystemGetHicVersion", {kCount, kBuffer}},
      {"nvmlSystemGetTopologyGpuSet", {Number(0), Unchecked(kCount), kBuffer}},
      {"nvmlSystemGetConfComputeCapabilities", {kResult}},
      {"nvmlSystemGetConfComputeState", {Stable(kResult)}},
      {"nvmlSystemGetConfComputeSettings", {Stable(Versioned(20, 1))}},
      {"nvmlSystemGetConfComputeGpusReadyState", {Stable(kResult)}},
      {"nvmlSystemGetConfComputeKeyRotationThresholdInfo", {Stable(Versioned(16, 1))}},
      {"nvmlSystemGetNvlinkBwMode", {Stable(kResult)}},
      {"nvmlUnitGetCount", {Stable(kResult)}},
      {"nvmlUnitGetHandleByIndex", {Number(0, 2), kResult}},
      {"nvmlGetExcludedDeviceCount", {Stable(kResult)}},
      {"nvmlGetExcludedDeviceInfoByIndex", {Number(0, 2), kResult}},
      {"nvmlGetVgpuDriverCapabilities", {Number(0, 4), Stable(kResult)}},
      {"nvmlDeviceGetCount_v2", {kResult}},
      {"nvmlDeviceGetHandleByIndex_v2", {Number(0, 1), kResult}},
      // Identity.
      {"nvmlDeviceGetName", {kGpu, kBuffer, kLength}},
      {"nvmlDeviceGetUUID", {kGpu, kBuffer, kLength}},
      {"nvmlDeviceGetSerial", {kGpu, kBuffer, kLength}},
      {"nvmlDeviceGetBoardPartNumber", {kGpu, kBuffer, kLength}},
      {"nvmlDeviceGetVbiosVersion", {kGpu, kBuffer, kLength}},
      {"nvmlDeviceGetInforomVersion", {kUncheckedGpu, Number(0, 6), kBuffer, kLength}},
      {"nvmlDeviceGetInforomImageVersion", {kUncheckedGpu, kBuffer, kLength}},
      {"nvmlDeviceGetInforomConfigurationChecksum", {kUncheckedGpu, kResult}},
      // An H200 said "not supported" where the recorded H100 said "not ready".
      {"nvmlDeviceGetLastBBXFlushTime", {kUncheckedGpu, kResult, kResult}, {3, 27}},
      {"nvmlDeviceGetGspFirmwareVersion", {kGpu, kBuffer}},
      {"nvmlDeviceGetGspFirmwareMode", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetIndex", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetMinorNumber", {kGpu, kResult}},
      {"nvmlDeviceGetBrand", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetArchitecture", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetCudaComputeCapability", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetModuleId", {kGpu, kResult}},
      {"nvmlDeviceGetBoardId", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetMultiGpuBoard", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceOnSameBoard", {kGpu, kGpu, Stable(kResult)}},
      {"nvmlDeviceGetPdi", {kGpu, Versioned(16, 1)}},
      {"nvmlDeviceGetPlatformInfo", {kGpu, Versioned(44, 2)}},
      {"nvmlDeviceGetNumGpuCores", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetMemoryBusWidth", {kGpu, kResult}},
      {"nvmlDeviceGetIrqNum", {kGpu, kResult}},
      {"nvmlDeviceGetBusType", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetAttributes", {kGpu, kResult}},
      {"nvmlDeviceGetAttributes_v2", {kGpu, kResult}},
      {"nvmlDeviceGetCapabilities", {kUncheckedGpu, Stable(Versioned(8, 1))}},
      {"nvmlDeviceGetHostname_v1", {kGpu, kBuffer}},
      // Modes.
      {"nvmlDeviceGetComputeMode", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetPersistenceMode", {kGpu, kResult}},
      {"nvmlDeviceGetDisplayMode", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetDisplayActive", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetDriverModel", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetDriverModel_v2", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetGpuOperationMode", {kUncheckedGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetAPIRestriction", {kGpu, Number(0, 4), Stable(kResult)}},
      {"nvmlDeviceGetAddressingMode", {kGpu, Versioned(8, 1)}},
      {"nvmlDeviceGetC2cModeInfoV", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetDramEncryptionMode",
       {kUncheckedGpu, Stable(Versioned(8, 1)), Stable(Versioned(8, 1))}},
      {"nvmlDeviceGetAccountingMode", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetAccountingBufferSize", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetAccountingPids", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetAccountingStats", {kUncheckedGpu, Number(1), kResult}},
      {"nvmlDeviceGetConfComputeMemSizeInfo", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetConfComputeProtectedMemoryUsage", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetConfComputeGpuCertificate", {kGpu, kResult}},
      {"nvmlDeviceGetSupportedEventTypes", {kGpu, Stable(kResult)}},
      {"nvmlGpmQueryDeviceSupport", {kGpu, Versioned(1, 0)}},
      {"nvmlGpmQueryIfStreamingEnabled", {kGpu, Stable(kResult)}},
      // Virtual GPUs.
      {"nvmlDeviceGetVirtualizationMode", {kGpu, kResult}},
      {"nvmlDeviceGetHostVgpuMode", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetVgpuHeterogeneousMode", {kUncheckedGpu, Stable(Versioned(8, 1))}},
      {"nvmlDeviceGetVgpuCapabilities", {kUncheckedGpu, Number(0, 14), Stable(kResult)}},
      {"nvmlDeviceGetSupportedVgpus", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetCreatableVgpus", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetActiveVgpus", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetVgpuMetadata", {kGpu, kBuffer, kCount}},
      {"nvmlDeviceGetPgpuMetadataString", {kGpu, kBuffer, kCount}},
      {"nvmlDeviceGetVgpuSchedulerLog", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetVgpuSchedulerState", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetVgpuSchedulerCapabilities", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetVgpuUtilization", {kUncheckedGpu, Number(0), kResult, kCount, kBuffer}},
      {"nvmlDeviceGetVgpuProcessUtilization", {kUncheckedGpu, Number(0), kCount, kBuffer}},
      {"nvmlDeviceGetGridLicensableFeatures", {kGpu, kResult}},
      {"nvmlDeviceGetGridLicensableFeatures_v2", {kGpu, kResult}},
      {"nvmlDeviceGetGridLicensableFeatures_v3", {kGpu, kResult}},
      {"nvmlDeviceGetGridLicensableFeatures_v4", {kGpu, kResult}},
      // Memory and its errors.
      {"nvmlDeviceGetMemoryInfo", {kGpu, kResult}},
      {"nvmlDeviceGetMemoryInfo_v2", {kGpu, Versioned(40, 2)}},
      {"nvmlDeviceGetBAR1MemoryInfo", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetEccMode", {kUncheckedGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetDefaultEccMode", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetTotalEccErrors", {kUncheckedGpu, Number(0, 4), Number(0, 4), kResult}},
      {"nvmlDeviceGetDetailedEccErrors", {kGpu, Number(0, 4), Number(0, 4), kResult}},
      {"nvmlDeviceGetMemoryErrorCounter",
       {kUncheckedGpu, Number(1, 4), Number(0, 4), Number(2, 10), kResult}},
      {"nvmlDeviceGetSramEccErrorStatus", {kUncheckedGpu, Versioned(104, 1)}},
      {"nvmlDeviceGetRetiredPages", {kUncheckedGpu, Number(0, 4), kCount, kBuffer}},
      {"nvmlDeviceGetRetiredPages_v2", {kUncheckedGpu, Number(0, 4), kCount, kBuffer, kBuffer}},
      {"nvmlDeviceGetRetiredPagesPendingStatus", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetRemappedRows",
       {kUncheckedGpu, kResult, kResult, Stable(kResult), Unchecked(Stable(kResult))}},
      {"nvmlDeviceGetRowRemapperHistogram", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetRepairStatus", {kGpu, Stable(Versioned(12, 1))}},
      // Clocks.
      {"nvmlDeviceGetClockInfo", {kUncheckedGpu, Number(0, 6), kResult}},
      {"nvmlDeviceGetMaxClockInfo", {kUncheckedGpu, Number(0, 6), kResult}},
      {"nvmlDeviceGetApplicationsClock", {kGpu, Number(0, 6), kResult}},
      {"nvmlDeviceGetDefaultApplicationsClock", {kGpu, Number(0, 6), kResult}},
      {"nvmlDeviceGetMaxCustomerBoostClock", {kGpu, Number(0, 6), kResult}},
      {"nvmlDeviceGetClock", {kGpu, Number(0, 6), Number(0, 6), kResult}},
      {"nvmlDeviceGetSupportedMemoryClocks", {kGpu, kCount, kBuffer}},
      {"nvmlDeviceGetAutoBoostedClocksEnabled", {kUncheckedGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetAdaptiveClockInfoStatus", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetClkMonStatus", {kGpu, kResult}},
      {"nvmlDeviceGetPerformanceState", {kGpu, kResult}},
      {"nvmlDeviceGetPowerState", {kGpu, kResult}},
      {"nvmlDeviceGetSupportedPerformanceStates", {kGpu, Stable(kResult), kLength}},
      {"nvmlDeviceGetMinMaxClockOfPState", {kGpu, Number(0, 6), Number(0, 18), kResult, kResult}},
      {"nvmlDeviceGetDynamicPstatesInfo", {kGpu, kResult}},
      {"nvmlDeviceGetGpcClkVfOffset", {kGpu, Unchecked(Stable(kResult))}},
      {"nvmlDeviceGetMemClkVfOffset", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetGpcClkMinMaxVfOffset",
       {kGpu, Unchecked(Stable(kResult)), Unchecked(Stable(kResult))}},
      {"nvmlDeviceGetMemClkMinMaxVfOffset", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetClockOffsets", {kGpu, Stable(Versioned(24, 1, 6))}},
      {"nvmlDeviceGetPerformanceModes", {kUncheckedGpu, Versioned(2052, 1)}},
      {"nvmlDeviceGetCurrentClockFreqs", {kUncheckedGpu, Versioned(2052, 1)}},
      {"nvmlDeviceGetCurrentClocksEventReasons", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetCurrentClocksThrottleReasons", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetSupportedClocksEventReasons", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetSupportedClocksThrottleReasons", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetViolationStatus", {kGpu, Number(0, 14), kResult}},
      // Power and cooling.
      {"nvmlDeviceGetPowerUsage", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetTotalEnergyConsumption", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetPowerManagementMode", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetPowerManagementLimit", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetPowerManagementDefaultLimit", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetPowerManagementLimitConstraints",
       {kUncheckedGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetEnforcedPowerLimit", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetPowerSource", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetPowerMizerMode_v1", {kUncheckedGpu, Unchecked(Stable(kResult))}},
      {"nvmlDeviceWorkloadPowerProfileGetProfilesInfo", {kGpu, Versioned(11256, 1)}},
      {"nvmlDeviceWorkloadPowerProfileGetCurrentProfiles", {kGpu, Versioned(100, 1)}},
      {"nvmlDeviceGetTemperature", {kGpu, Number(0, 3), kResult}},
      {"nvmlDeviceGetTemperatureV", {kGpu, Versioned(12, 1, 3)}},
      {"nvmlDeviceGetTemperatureThreshold", {kUncheckedGpu, Number(0, 10), kResult}},
      {"nvmlDeviceGetMarginTemperature", {kGpu, Unchecked(Versioned(8, 1))}},
      {"nvmlDeviceGetThermalSettings", {kGpu, Number(0, 17), kResult}},
      {"nvmlDeviceGetNumFans", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetFanSpeed", {kGpu, kResult}},
      {"nvmlDeviceGetFanSpeed_v2", {kGpu, Number(0, 3), kResult}},
      {"nvmlDeviceGetFanSpeedRPM", {kUncheckedGpu, Versioned(12, 1, 3)}},
      {"nvmlDeviceGetTargetFanSpeed", {kGpu, Number(0, 3), kResult}},
      {"nvmlDeviceGetMinMaxFanSpeed", {kGpu, kResult, kResult}},
      {"nvmlDeviceGetFanControlPolicy_v2", {kGpu, Number(0, 3), kResult}},
      {"nvmlDeviceGetCoolerInfo", {kUncheckedGpu, Versioned(16, 1, 3)}},
      // Activity.
      {"nvmlDeviceGetUtilizationRates", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetEncoderUtilization", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetDecoderUtilization", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetJpgUtilization", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetOfaUtilization", {kGpu, Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetEncoderCapacity", {kGpu, Number(0, 4), Stable(kResult)}},
      {"nvmlDeviceGetEncoderStats", {kGpu, Stable(kResult), Stable(kResult), Stable(kResult)}},
      {"nvmlDeviceGetEncoderSessions", {kGpu, kCount, kBuffer}},
      {"nvmlDeviceGetFBCStats", {kGpu, Stable(kResult)}},
      {"nvmlDeviceGetFBCSessions", {kGpu, kCount, kBuffer}},
      {"nvmlDeviceGetSamples",
       {kGpu, Number(1, 13), Number(0), Unchecked(Stable(kResult)), kCount, kBuffer}},
      {"nvmlDeviceGetProcessUtilization", {kUncheckedGpu, kBuffer, kCount, Number(0)}},
      {"nvmlDeviceGetComputeRunningProcesses", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetComputeRunningProcesses_v2", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetComputeRunningProcesses_v3", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetGraphicsRunningProcesses", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetGraphicsRunningProcesses_v2", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetGraphicsRunningProcesses_v3", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetMPSComputeRunningProcesses", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetMPSComputeRunningProcesses_v2", {kUncheckedGpu, kCount, kBuffer}},
      {"nvmlDeviceGetMPSComputeRunningProcesses_v3", {kUncheckedGpu, kCount, kBuffer}},
      // PCI and the host.
      {"nvmlDeviceGetPciInfo_v3", {kGpu, kBuffer}},
      {"nvmlDeviceGetPciInfoExt", {kGpu, Versioned(64, 1)}},
      {"nvmlDeviceGetMaxPcieLinkGeneration", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetGpuMaxPcieLinkGeneration", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetCurrPcieLinkGeneration", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetMaxPcieLinkWidth", {kUncheckedGpu, Stable(kResult)}},
      {"nvmlDeviceGetCurrPcieLinkWidth", {kUncheckedGpu, kResult}},
      {"nvmlDeviceGetPcieLinkMaxSpeed", {kGpu, kResult}},
      {"nvmlDeviceGetPcieSpeed", {kGpu, kResult}},
      {"nvmlDeviceGetPcieThroughput", {kGpu, Number(0, 4), kResult}},
      {"nvmlDeviceGetPcieReplayCounter", {kGpu, kResult}},
      {"nvmlDeviceGetBridgeChipInfo", {kGpu, kResult}},
      {"nvmlDeviceGetNumaNodeId", {kGpu, kResult}},
      {"nvmlDeviceGetCpuAffinity", {kGpu, kLength, kBuffer}},
      {"nvmlDeviceGetCpuAffinityWithinScope", {kGpu, kLength, kBuffer, Number(0, 4)}},
      {"nvmlDeviceGetMemoryAffinity", {kGpu, kLength, kBuffer, Number(0, 4)}},
      {"nvmlDeviceGetTopologyCommonAncestor", {kGpu, kGpu, Stable(kResult)}},
      {"nvmlDeviceGetTopologyNearestGpus", {kGpu, Number(50, 12), kCount, kBuffer}},
      {"nvmlDeviceGetP2PStatus", {kGpu, kGpu, Number(0, 8), Stable(kResult)}},
      // NVLink.
      {"nvmlDeviceGetNvLinkState", {kGpu, Number(0, 20), Stable(kResult)}},
      {"nvmlDeviceGetNvLinkVersion", {kGpu, Number(0, 20), Stable(kResult)}},
      {"nvmlDeviceGetNvLinkCapability", {kGpu, Number(0, 20), Number(0, 8), Stable(kResult)}},
      {"nvmlDeviceGetNvLinkRemotePciInfo_v2", {kGpu, Number(0, 20), kBuffer}},
      {"nvmlDeviceGetNvLinkRemoteDeviceType", {kGpu, Number(0, 20), Stable(kResult)}},
      {"nvmlDeviceGetNvLinkErrorCounter", {kGpu, Number(0, 20), Number(0, 8), kResult}},
      {"nvmlDeviceGetNvLinkUtilizationControl", {kGpu, Number(0, 20), Number(0, 4), kResult}},
      {"nvmlDeviceGetNvLinkUtilizationCounter",
       {kGpu, Number(0, 20), Number(0, 4), kResult, kResult}},
      {"nvmlDeviceGetNvLinkInfo", {kGpu, Versioned(8, 1)}},
      {"nvmlDeviceGetNvlinkBwMode", {kGpu, Versioned(12, 1)}},
      {"nvmlDeviceGetNvlinkSupportedBwModes", {kGpu, Versioned(28, 1)}},
      {"nvmlDeviceGetGpuFabricInfo", {kGpu, kResult}},
      {"nvmlDeviceGetGpuFabricInfoV", {kGpu, Versioned(40, 3)}},
  };
  return queries;
}

}  // namespace cuseam::test
