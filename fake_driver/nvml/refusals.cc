// The queries that a datacentre GPU on a bare Linux host refuses, as a table. That is the real
// answer, so there is no notice.

#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr nvmlReturn_t kUnsupported = NVML_ERROR_NOT_SUPPORTED;
constexpr auto kNotReady = static_cast<nvmlReturn_t>(27);  // Older toolkits lack its name.

constexpr Failure kNoVgpus{kUnsupported, "the driver is not a vGPU manager"};
constexpr Failure kNoInstance{kUnsupported, "the handle is not that of a MIG instance"};
constexpr Failure kNoParent{NVML_ERROR_INVALID_ARGUMENT, kNoInstance.reason};
constexpr Failure kOnlyWindows{kUnsupported, "only Windows has driver models"};
constexpr Failure kNoFeature{kUnsupported, "the GPU does not have the feature"};
constexpr Failure kNotANode{kUnsupported, "the GPU's memory is not a NUMA node"};
constexpr Failure kNoAccounts{NVML_ERROR_NOT_FOUND, "accounting is off"};
constexpr Failure kNeverFlushed{kNotReady, "the black box has not been flushed yet"};
constexpr Failure kNotConfidential{NVML_ERROR_UNKNOWN, "confidential computing is off"};
constexpr Failure kWithdrawn{kUnsupported, "NVML no longer has these counters: ask for fields"};

}  // namespace

// The checks come after that of the device. They are all that the real library makes.
#define CUSEAM_REFUSE(function, failure, checks, ...)                 \
  void function(Session& session, nvmlDevice_t device, __VA_ARGS__) { \
    session.IndexOf(device);                                          \
    checks;                                                           \
    throw Failure(failure);                                           \
  }

// Blackwell may have these, so there the refusal is the fake's own.
#define CUSEAM_REFUSE_BEFORE_BLACKWELL(function, checks, ...)            \
  void function(Session& session, nvmlDevice_t device, __VA_ARGS__) {    \
    const int capability = session.ModelOf(device).compute_capability(); \
    checks;                                                              \
    if (capability >= 100) session.NotModelled("nvml" #function);        \
    throw Failure(kNoFeature);                                           \
  }

// clang-format off

// Virtual GPUs.
CUSEAM_REFUSE(DeviceGetHostVgpuMode, kNoVgpus, RequireOutput(mode), unsigned* mode)
CUSEAM_REFUSE(DeviceGetVgpuHeterogeneousMode, kNoVgpus, , void*)
CUSEAM_REFUSE(DeviceGetVgpuCapabilities, kNoVgpus, RequireOutput(has), unsigned, unsigned* has)
CUSEAM_REFUSE(DeviceGetSupportedVgpus, kNoVgpus, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetCreatableVgpus, kNoVgpus, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetActiveVgpus, kNoVgpus, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetVgpuMetadata, kNoVgpus, RequireOutput(size), void*, unsigned* size)
CUSEAM_REFUSE(DeviceGetPgpuMetadataString, kNoVgpus, RequireOutput(size), char*, unsigned* size)
CUSEAM_REFUSE(DeviceGetVgpuSchedulerLog, kNoVgpus, RequireOutput(log), void* log)
CUSEAM_REFUSE(DeviceGetVgpuSchedulerState, kNoVgpus, RequireOutput(state), void* state)
CUSEAM_REFUSE(DeviceGetVgpuSchedulerCapabilities, kNoVgpus, RequireOutput(capabilities),
    void* capabilities)
CUSEAM_REFUSE(DeviceGetVgpuUtilization, kNoVgpus, , std::uint64_t, unsigned*, unsigned*, void*)
CUSEAM_REFUSE(DeviceGetVgpuProcessUtilization, kNoVgpus, , std::uint64_t, unsigned*, void*)

// MIG instances.
CUSEAM_REFUSE(DeviceGetAttributes, kNoInstance, RequireOutput(attributes), void* attributes)
CUSEAM_REFUSE(DeviceGetAttributesV2, kNoInstance, RequireOutput(attributes), void* attributes)
CUSEAM_REFUSE(DeviceGetGpuInstanceId, kNoInstance, RequireOutput(id), unsigned* id)
CUSEAM_REFUSE(DeviceGetComputeInstanceId, kNoInstance, RequireOutput(id), unsigned* id)
CUSEAM_REFUSE(DeviceGetDeviceHandleFromMigDeviceHandle, kNoParent, , nvmlDevice_t*)

// Memory.
CUSEAM_REFUSE(DeviceGetNumaNodeId, kNotANode, RequireOutput(node), unsigned* node)

// The rest.
CUSEAM_REFUSE(DeviceGetDriverModel, kOnlyWindows, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetDriverModelV2, kOnlyWindows, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetGpuOperationMode, kNoFeature, , unsigned*, unsigned*)
CUSEAM_REFUSE(DeviceGetAutoBoostedClocksEnabled, kNoFeature, RequireOutput(is_enabled),
    unsigned* is_enabled, unsigned*)
CUSEAM_REFUSE(DeviceGetHostnameV1, kNoFeature, RequireOutput(name), void* name)
CUSEAM_REFUSE(DeviceGetClkMonStatus, kNoFeature, RequireOutput(status), void* status)
CUSEAM_REFUSE(DeviceGetBridgeChipInfo, kNoFeature, RequireOutput(bridges),
    nvmlBridgeChipHierarchy_t* bridges)
CUSEAM_REFUSE(DeviceGetAccountingStats, kNoAccounts, RequireOutput(statistics),
    unsigned, nvmlAccountingStats_t* statistics)
CUSEAM_REFUSE(DeviceGetLastBBXFlushTime, kNeverFlushed, , std::uint64_t*, std::uint64_t*)
CUSEAM_REFUSE(DeviceGetConfComputeGpuCertificate, kNotConfidential, RequireOutput(certificate),
    void* certificate)

CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceGetDramEncryptionMode, RequireOutput(current, pending),
    void* current, void* pending)
CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceGetSramUniqueUncorrectedEccErrorCounts,
    RequireVersion(errors, layout::kUniqueSramErrors), void* errors)
CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceGetNvlinkBwMode, RequireOutput(mode), void* mode)
CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceGetNvlinkSupportedBwModes, RequireOutput(modes), void* modes)
CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceWorkloadPowerProfileGetProfilesInfo,
    RequireVersion(profiles, layout::kPowerProfiles), void* profiles)
CUSEAM_REFUSE_BEFORE_BLACKWELL(DeviceWorkloadPowerProfileGetCurrentProfiles,
    RequireVersion(profiles, layout::kCurrentPowerProfiles), void* profiles)

// clang-format on

#undef CUSEAM_REFUSE
#undef CUSEAM_REFUSE_BEFORE_BLACKWELL

// These two do not even look at the device.
void DeviceGetNvLinkUtilizationControl(Session& session, nvmlDevice_t, unsigned, unsigned,
                                       nvmlNvLinkUtilizationControl_t*) {
  session.RequireInitialized();
  throw Failure(kWithdrawn);
}

void DeviceGetNvLinkUtilizationCounter(Session& session, nvmlDevice_t, unsigned, unsigned,
                                       std::uint64_t*, std::uint64_t*) {
  session.RequireInitialized();
  throw Failure(kWithdrawn);
}

}  // namespace cuseam::nvml
