#include "cuseam/fake_driver/nvml/crashes.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cuseam/driver/callees.h"

namespace cuseam::nvml {
namespace {

using enum internal::Callee;

// Each crashed driver 580's NVML when its device was null.
constexpr internal::Callee kTrustTheirDevice[] = {
    k_nvmlDeviceGetAccountingBufferSize,
    k_nvmlDeviceGetAccountingMode,
    k_nvmlDeviceGetAccountingPids,
    k_nvmlDeviceGetAccountingStats,
    k_nvmlDeviceGetActiveVgpus,
    k_nvmlDeviceGetAutoBoostedClocksEnabled,
    k_nvmlDeviceGetBAR1MemoryInfo,
    k_nvmlDeviceGetBoardId,
    k_nvmlDeviceGetCapabilities,
    k_nvmlDeviceGetClockInfo,
    k_nvmlDeviceGetComputeRunningProcesses,
    k_nvmlDeviceGetConfComputeMemSizeInfo,
    k_nvmlDeviceGetCoolerInfo,
    k_nvmlDeviceGetCreatableVgpus,
    k_nvmlDeviceGetCurrPcieLinkGeneration,
    k_nvmlDeviceGetCurrPcieLinkWidth,
    k_nvmlDeviceGetCurrentClockFreqs,
    k_nvmlDeviceGetCurrentClocksEventReasons,
    k_nvmlDeviceGetCurrentClocksThrottleReasons,
    k_nvmlDeviceGetDefaultEccMode,
    k_nvmlDeviceGetDisplayActive,
    k_nvmlDeviceGetDisplayMode,
    k_nvmlDeviceGetDramEncryptionMode,
    k_nvmlDeviceGetEccMode,
    k_nvmlDeviceGetEnforcedPowerLimit,
    k_nvmlDeviceGetFanSpeedRPM,
    k_nvmlDeviceGetGpuMaxPcieLinkGeneration,
    k_nvmlDeviceGetGpuOperationMode,
    k_nvmlDeviceGetGraphicsRunningProcesses,
    k_nvmlDeviceGetInforomConfigurationChecksum,
    k_nvmlDeviceGetInforomImageVersion,
    k_nvmlDeviceGetInforomVersion,
    k_nvmlDeviceGetLastBBXFlushTime,
    k_nvmlDeviceGetMPSComputeRunningProcesses,
    k_nvmlDeviceGetMaxClockInfo,
    k_nvmlDeviceGetMaxPcieLinkGeneration,
    k_nvmlDeviceGetMaxPcieLinkWidth,
    k_nvmlDeviceGetMemoryErrorCounter,
    k_nvmlDeviceGetMultiGpuBoard,
    k_nvmlDeviceGetPerformanceModes,
    k_nvmlDeviceGetPowerManagementDefaultLimit,
    k_nvmlDeviceGetPowerManagementLimit,
    k_nvmlDeviceGetPowerManagementLimitConstraints,
    k_nvmlDeviceGetPowerManagementMode,
    k_nvmlDeviceGetPowerMizerMode,
    k_nvmlDeviceGetPowerUsage,
    k_nvmlDeviceGetProcessUtilization,
    k_nvmlDeviceGetProcessesUtilizationInfo,
    k_nvmlDeviceGetRemappedRows,
    k_nvmlDeviceGetRetiredPages,
    k_nvmlDeviceGetRetiredPagesPendingStatus,
    k_nvmlDeviceGetRowRemapperHistogram,
    k_nvmlDeviceGetRunningProcessDetailList,
    k_nvmlDeviceGetSramEccErrorStatus,
    k_nvmlDeviceGetSramUniqueUncorrectedEccErrorCounts,
    k_nvmlDeviceGetSupportedClocksEventReasons,
    k_nvmlDeviceGetSupportedClocksThrottleReasons,
    k_nvmlDeviceGetSupportedVgpus,
    k_nvmlDeviceGetTemperatureThreshold,
    k_nvmlDeviceGetTotalEccErrors,
    k_nvmlDeviceGetTotalEnergyConsumption,
    k_nvmlDeviceGetUtilizationRates,
    k_nvmlDeviceGetVgpuCapabilities,
    k_nvmlDeviceGetVgpuHeterogeneousMode,
    k_nvmlDeviceGetVgpuProcessUtilization,
    k_nvmlDeviceGetVgpuSchedulerCapabilities,
    k_nvmlDeviceGetVgpuSchedulerLog,
    k_nvmlDeviceGetVgpuSchedulerState,
    k_nvmlDeviceGetVgpuUtilization,
};

// And each of these when that pointer was.
constexpr std::pair<internal::Callee, std::string_view> kTrustAPointer[] = {
    {k_nvmlDeviceGetGpcClkMinMaxVfOffset, "least"}, {k_nvmlDeviceGetGpcClkMinMaxVfOffset, "most"},
    {k_nvmlDeviceGetGpcClkVfOffset, "offset"},      {k_nvmlDeviceGetMarginTemperature, "margin"},
    {k_nvmlDeviceGetPowerMizerMode, "modes"},       {k_nvmlDeviceGetRemappedRows, "has_failed"},
    {k_nvmlDeviceGetSamples, "value_type"},         {k_nvmlSystemGetTopologyGpuSet, "count"},
};

bool IsNull(const internal::Argument& pointer) {
  const void* address = nullptr;
  std::memcpy(static_cast<void*>(&address), pointer.value, sizeof address);
  return address == nullptr;
}

}  // namespace

std::optional<std::string_view> FindFatalArgument(const internal::AnyCall& call, bool names_a_gpu) {
  if (!names_a_gpu && std::ranges::count(kTrustTheirDevice, call.callee()) > 0) return "device";
  for (const auto& [callee, name] : kTrustAPointer) {
    if (callee == call.callee() && IsNull(*call.ArgumentNamed(name))) return name;
  }
  return std::nullopt;
}

}  // namespace cuseam::nvml
