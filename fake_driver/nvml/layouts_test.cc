// The fake's rows and layouts, against the pinned toolkit's nvml.h.

#define NVML_NO_UNVERSIONED_FUNC_DEFS

#include "cuseam/fake_driver/nvml/layouts.h"

#include <algorithm>
#include <type_traits>

#include <gtest/gtest.h>

#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::nvml::layout {
namespace {

// A row's `void` stands for any structure, and its numbers for any that are as wide.
template <class Ours, class Theirs>
constexpr bool StandsFor() {
  if constexpr (std::is_same_v<Ours, Theirs>) {
    return true;
  } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    return StandsFor<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
  } else if constexpr (std::is_void_v<Ours>) {
    return std::is_class_v<Theirs>;
  } else {
    return std::is_unsigned_v<Ours> && (std::is_unsigned_v<Theirs> || std::is_enum_v<Theirs>) &&
           sizeof(Ours) == sizeof(Theirs);
  }
}

template <class... Ours, class... Theirs>
constexpr bool Matches(void (*)(Ours...), nvmlReturn_t (*)(Theirs...)) {
  return (StandsFor<Ours, Theirs>() && ...);
}

int FirstReleaseOf(std::string_view symbol) {
  const auto exports = internal::NvmlExports();
  const auto found = std::ranges::find(exports, symbol, &internal::PlainExport::symbol);
  return found != exports.end() ? found->first_release : 0;
}

TEST(NvmlRows, HaveNvidiasSignaturesAndTheDatesOfTheirExports) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)          \
  static_assert(Matches(static_cast<void(*) parameters>(nullptr), &symbol), #symbol); \
  EXPECT_EQ(FirstReleaseOf(#symbol), first_driver) << #symbol;
#include "cuseam/fake_driver/nvml/other_entry_points.inc"
#pragma GCC diagnostic pop
}

// Each names a late member, so that those before it are checked too.
#define CUSEAM_SAME(Ours, our_member, Theirs, their_member) \
  static_assert(sizeof(Ours) == sizeof(Theirs) &&           \
                offsetof(Ours, our_member) == offsetof(Theirs, their_member))

CUSEAM_SAME(ClockOffsets, state, nvmlClockOffset_v1_t, pstate);
CUSEAM_SAME(ConfidentialMemory, unprotected_kibibytes, nvmlConfComputeMemSizeInfo_t,
            unprotectedMemSizeKib);
CUSEAM_SAME(ConfidentialSettings, multi_gpu_mode, nvmlSystemConfComputeSettings_v1_t, multiGpuMode);
CUSEAM_SAME(DomainLoads, domains, nvmlGpuDynamicPstatesInfo_t, utilization);
CUSEAM_SAME(ExtendedPci, bus_id, nvmlPciInfoExt_v1_t, busId);
CUSEAM_SAME(Number, value, nvmlDeviceAddressingMode_v1_t, value);
CUSEAM_SAME(Number, value, nvmlDeviceCapabilities_v1_t, capMask);
CUSEAM_SAME(Number, value, nvmlGpmSupport_t, isSupportedDevice);
CUSEAM_SAME(Number, value, nvmlMarginTemperature_v1_t, marginTemperature);
CUSEAM_SAME(Platform, host, nvmlPlatformInfo_v2_t, hostId);
CUSEAM_SAME(PowerMizer, supported, nvmlDevicePowerMizerModes_v1_t, supportedPowerMizerModes);
CUSEAM_SAME(ProcessDetail, compute_instance, nvmlProcessDetail_v1_t, computeInstanceId);
CUSEAM_SAME(ProcessDetails, count, nvmlProcessDetailList_v1_t, numProcArrayEntries);
CUSEAM_SAME(ProcessSamples, samples, nvmlProcessesUtilizationInfo_v1_t, procUtilArray);
CUSEAM_SAME(Repairs, is_tpc_pending, nvmlRepairStatus_v1_t, bTpcRepairPending);
CUSEAM_SAME(SramErrors, is_over_threshold, nvmlEccSramErrorStatus_v1_t, bThresholdExceeded);
CUSEAM_SAME(SystemEventRegistration, set, nvmlSystemRegisterEventRequest_v1_t, set);
CUSEAM_SAME(SystemEventSet, set, nvmlSystemEventSetCreateRequest_v1_t, set);
CUSEAM_SAME(SystemEventSet, set, nvmlSystemEventSetFreeRequest_v1_t, set);
CUSEAM_SAME(SystemEventWait, room, nvmlSystemEventSetWaitRequest_v1_t, dataSize);
CUSEAM_SAME(Temperature, celsius, nvmlTemperature_v1_t, temperature);
CUSEAM_SAME(Text<80>, text, nvmlSystemDriverBranchInfo_v1_t, branch);
CUSEAM_SAME(Text<2048>, text, nvmlDeviceCurrentClockFreqs_v1_t, str);
CUSEAM_SAME(Text<2048>, text, nvmlDevicePerfModes_v1_t, str);
CUSEAM_SAME(ThermalSensors, sensors, nvmlGpuThermalSettings_t, sensor);
CUSEAM_SAME(Uuid, value, nvmlUUID_v1_t, value);
CUSEAM_SAME(WideNumber, value, nvmlConfComputeGetKeyRotationThresholdInfo_v1_t, attackerAdvantage);
CUSEAM_SAME(WideNumber, value, nvmlPdi_v1_t, value);

static_assert(kCooler == nvmlCoolerInfo_v1);
static_assert(kCurrentPowerProfiles == nvmlWorkloadPowerProfileCurrentProfiles_v1);
static_assert(kFabric2 == nvmlGpuFabricInfo_v2 && kFabric3 == nvmlGpuFabricInfo_v3);
static_assert(kFanSpeed == nvmlFanSpeedInfo_v1);
static_assert(kGpmSupport == NVML_GPM_SUPPORT_VERSION);
static_assert(kNvLinkInfo1 == nvmlNvLinkInfo_v1 && kNvLinkInfo2 == nvmlNvLinkInfo_v2);
static_assert(kPowerProfiles == nvmlWorkloadPowerProfileProfilesInfo_v1);
static_assert(kUniqueSramErrors == nvmlEccSramUniqueUncorrectedErrorCounts_v1);

}  // namespace
}  // namespace cuseam::nvml::layout
