// The queries that take a GPU and can only succeed, as a table.

#include <array>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr unsigned kOn = NVML_FEATURE_ENABLED;
constexpr unsigned kOff = NVML_FEATURE_DISABLED;
constexpr unsigned kEveryClockEventReason = 0x1ff;
constexpr unsigned kEnginePeriodMicroseconds = 100'000;
constexpr unsigned kFirstInterrupt = 41;
constexpr unsigned kAccountingSlots = 4000;
constexpr layout::PowerMizer kAdaptivePowerMizer{.supported = 0b111};

// Graphics, memory, video and the bus.
constexpr layout::DomainLoads kIdleDomains{.domains = {{true}, {true}, {true}, {true}}};

// No licence is needed, and there are no features.
constexpr std::array<unsigned, 2> kNoGridFeatures{};

unsigned CoresOf(const GpuModel& gpu) {
  return gpu.sm_count() * (gpu.compute_capability() <= 80 ? 64 : 128);
}

unsigned BusWidthOf(const GpuModel& gpu) {
  return gpu.Attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
}

}  // namespace

// A value may use `gpu`, which is the model, and `index`.
#define CUSEAM_QUERY(function, statement, ...)                            \
  void function(Session& session, nvmlDevice_t device, __VA_ARGS__) {     \
    const int index = session.IndexOf(device);                            \
    [[maybe_unused]] const GpuModel& gpu = session.machine().gpus[index]; \
    statement;                                                            \
  }
#define CUSEAM_ONE(function, Type, ...) \
  CUSEAM_QUERY(function, Write(result, __VA_ARGS__), Type* result)
#define CUSEAM_TWO(function, Type, one, two) \
  CUSEAM_QUERY(function, (Write(first, one), Write(second, two)), Type* first, Type* second)
#define CUSEAM_LAYOUT(function, ...) \
  CUSEAM_QUERY(function, WriteAs(result, __VA_ARGS__), void* result)
#define CUSEAM_VERSIONED(function, ...) \
  CUSEAM_QUERY(function, WriteVersioned(result, __VA_ARGS__), void* result)

// Identity.
CUSEAM_ONE(DeviceGetBrand, nvmlBrandType_t, board::CardOf(gpu).brand)
CUSEAM_ONE(DeviceGetModuleId, unsigned, index + 1)
CUSEAM_ONE(DeviceGetBoardId, unsigned, model::PciAddressOf(index).bus << 8)
CUSEAM_ONE(DeviceGetMultiGpuBoard, unsigned, false)
CUSEAM_ONE(DeviceGetNumGpuCores, unsigned, CoresOf(gpu))
CUSEAM_ONE(DeviceGetMemoryBusWidth, unsigned, BusWidthOf(gpu))
CUSEAM_ONE(DeviceGetIrqNum, unsigned, kFirstInterrupt + index)
CUSEAM_ONE(DeviceGetInforomConfigurationChecksum, unsigned, 0)
CUSEAM_VERSIONED(DeviceGetCapabilities, layout::Number{})

// Modes.
CUSEAM_ONE(DeviceGetPersistenceMode, unsigned, kOn)
CUSEAM_ONE(DeviceGetDisplayMode, unsigned, kOn)
CUSEAM_ONE(DeviceGetDisplayActive, unsigned, kOff)
CUSEAM_TWO(DeviceGetGspFirmwareMode, unsigned, board::HasGsp(gpu), board::HasGsp(gpu))
CUSEAM_VERSIONED(DeviceGetAddressingMode, layout::Number{})
CUSEAM_LAYOUT(DeviceGetC2cModeInfoV, kOff)
CUSEAM_ONE(DeviceGetAccountingMode, unsigned, kOff)
CUSEAM_ONE(DeviceGetAccountingBufferSize, unsigned, kAccountingSlots)
CUSEAM_ONE(GpmQueryIfStreamingEnabled, unsigned, kOff)
CUSEAM_ONE(DeviceIsMigDeviceHandle, unsigned, false)
CUSEAM_ONE(DeviceGetMaxMigDeviceCount, unsigned, board::MostInstances(gpu))
CUSEAM_ONE(DeviceGetVirtualizationMode, unsigned, NVML_GPU_VIRTUALIZATION_MODE_NONE)
CUSEAM_LAYOUT(DeviceGetGridLicensableFeatures, kNoGridFeatures)
CUSEAM_LAYOUT(DeviceGetGridLicensableFeaturesV2, kNoGridFeatures)
CUSEAM_LAYOUT(DeviceGetGridLicensableFeaturesV3, kNoGridFeatures)
CUSEAM_LAYOUT(DeviceGetGridLicensableFeaturesV4, kNoGridFeatures)

// Memory.
CUSEAM_VERSIONED(DeviceGetSramEccErrorStatus, layout::SramErrors{})
CUSEAM_VERSIONED(DeviceGetRepairStatus, layout::Repairs{})
CUSEAM_LAYOUT(DeviceGetUnrepairableMemoryFlagV1, kOff)
CUSEAM_LAYOUT(DeviceGetConfComputeMemSizeInfo, layout::ConfidentialMemory{0, gpu.memory / 1024})
CUSEAM_ONE(DeviceGetConfComputeProtectedMemoryUsage, nvmlMemory_t, nvmlMemory_t{})

// Clocks.
CUSEAM_ONE(DeviceGetPerformanceState, unsigned, NVML_PSTATE_0)
CUSEAM_ONE(DeviceGetPowerState, unsigned, NVML_PSTATE_0)
CUSEAM_ONE(DeviceGetAdaptiveClockInfoStatus, unsigned, kOn)
CUSEAM_ONE(DeviceGetGpcClkVfOffset, int, 0)
CUSEAM_ONE(DeviceGetMemClkVfOffset, int, 0)
CUSEAM_TWO(DeviceGetGpcClkMinMaxVfOffset, int, 0, 0)
CUSEAM_TWO(DeviceGetMemClkMinMaxVfOffset, int, 0, 0)
CUSEAM_ONE(DeviceGetCurrentClocksEventReasons, std::uint64_t, 0)
CUSEAM_ONE(DeviceGetCurrentClocksThrottleReasons, std::uint64_t, 0)
CUSEAM_ONE(DeviceGetSupportedClocksEventReasons, std::uint64_t, kEveryClockEventReason)
CUSEAM_ONE(DeviceGetSupportedClocksThrottleReasons, std::uint64_t, kEveryClockEventReason)

// Power and cooling.
CUSEAM_ONE(DeviceGetPowerUsage, unsigned, board::PowerDraw(gpu))
CUSEAM_ONE(DeviceGetTotalEnergyConsumption, std::uint64_t, board::Millijoules(gpu))
CUSEAM_ONE(DeviceGetPowerManagementMode, unsigned, kOn)
CUSEAM_ONE(DeviceGetPowerManagementLimit, unsigned, board::PowerLimit(gpu))
CUSEAM_ONE(DeviceGetPowerManagementDefaultLimit, unsigned, board::PowerLimit(gpu))
CUSEAM_ONE(DeviceGetEnforcedPowerLimit, unsigned, board::PowerLimit(gpu))
CUSEAM_TWO(DeviceGetPowerManagementLimitConstraints, unsigned, board::LeastPowerLimit(gpu),
           board::PowerLimit(gpu))
CUSEAM_ONE(DeviceGetPowerSource, unsigned, NVML_POWER_SOURCE_AC)
CUSEAM_LAYOUT(DeviceGetPowerMizerModeV1, kAdaptivePowerMizer)
CUSEAM_VERSIONED(DeviceGetMarginTemperature,
                 layout::Number{.value = board::kGpuLimitCelsius - board::kCelsius})
CUSEAM_ONE(DeviceGetNumFans, unsigned, board::CardOf(gpu).fans)

// Activity.
CUSEAM_ONE(DeviceGetUtilizationRates, nvmlUtilization_t, nvmlUtilization_t{})
CUSEAM_LAYOUT(DeviceGetDynamicPstatesInfo, kIdleDomains)
CUSEAM_TWO(DeviceGetEncoderUtilization, unsigned, 0, kEnginePeriodMicroseconds)
CUSEAM_TWO(DeviceGetDecoderUtilization, unsigned, 0, kEnginePeriodMicroseconds)
CUSEAM_TWO(DeviceGetJpgUtilization, unsigned, 0, kEnginePeriodMicroseconds)
CUSEAM_TWO(DeviceGetOfaUtilization, unsigned, 0, kEnginePeriodMicroseconds)
CUSEAM_ONE(DeviceGetFBCStats, nvmlFBCStats_t, nvmlFBCStats_t{})

// PCI. NVML numbers a link's greatest speed as it does generations.
CUSEAM_ONE(DeviceGetBusType, unsigned, NVML_BUS_TYPE_PCIE)
CUSEAM_ONE(DeviceGetMaxPcieLinkGeneration, unsigned, board::PcieGeneration(gpu))
CUSEAM_ONE(DeviceGetGpuMaxPcieLinkGeneration, unsigned, board::PcieGeneration(gpu))
CUSEAM_ONE(DeviceGetCurrPcieLinkGeneration, unsigned, board::PcieGeneration(gpu))
CUSEAM_ONE(DeviceGetPcieLinkMaxSpeed, unsigned, board::PcieGeneration(gpu))
CUSEAM_ONE(DeviceGetPcieSpeed, unsigned, 1000 << board::PcieGeneration(gpu))
CUSEAM_ONE(DeviceGetMaxPcieLinkWidth, unsigned, board::kPcieLanes)
CUSEAM_ONE(DeviceGetCurrPcieLinkWidth, unsigned, board::kPcieLanes)
CUSEAM_ONE(DeviceGetPcieReplayCounter, unsigned, 0)

#undef CUSEAM_QUERY
#undef CUSEAM_ONE
#undef CUSEAM_TWO
#undef CUSEAM_LAYOUT
#undef CUSEAM_VERSIONED

}  // namespace cuseam::nvml
