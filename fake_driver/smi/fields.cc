#include "cuseam/fake_driver/smi/fields.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <iomanip>
#include <sstream>
#include <utility>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/smi/dates.h"

namespace cuseam::smi {
namespace {

template <class Query, class... Arguments>
std::string Number(Query query, Arguments... arguments) {
  return std::to_string(Ask<unsigned>(query, arguments...));
}

template <class T = unsigned, class Query>
std::pair<T, T> AskForTwo(Query query, nvmlDevice_t gpu) {
  std::pair<T, T> answers{};
  query(gpu, &answers.first, &answers.second);
  return answers;
}

std::string Hex(unsigned long long value, int digits) {
  std::ostringstream text;
  text << "0x" << std::uppercase << std::hex << std::setfill('0') << std::setw(digits) << value;
  return text.str();
}

std::string Watts(unsigned milliwatts) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << milliwatts / 1000.0;
  return text.str();
}

std::string OnOrOff(unsigned state) { return state != 0 ? "Enabled" : "Disabled"; }

std::string Timestamp() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::string after_a_one = std::to_string(1000 + now / std::chrono::milliseconds(1) % 1000);
  return Now("%Y/%m/%d %H:%M:%S.") + after_a_one.substr(1);
}

std::string Capability(nvmlDevice_t gpu) {
  const auto [major, minor] = AskForTwo<int>(CUSEAM_NVML(nvmlDeviceGetCudaComputeCapability), gpu);
  return std::to_string(major) + "." + std::to_string(minor);
}

nvmlPciInfo_t PciOf(nvmlDevice_t gpu) {
  return Ask<nvmlPciInfo_t>(CUSEAM_NVML(nvmlDeviceGetPciInfo_v3), gpu);
}

std::string ComputeMode(nvmlDevice_t gpu) {
  constexpr const char* kModes[] = {"Default", "Exclusive_Thread", "Prohibited",
                                    "Exclusive_Process"};
  const unsigned mode = Ask<nvmlComputeMode_t>(CUSEAM_NVML(nvmlDeviceGetComputeMode), gpu);
  if (mode >= std::size(kModes)) throw NvmlError{NVML_ERROR_UNKNOWN};
  return kModes[mode];
}

// Until it showed what the driver reserves, it counted that as used.
nvmlMemory_v2_t MemoryOf(nvmlDevice_t gpu) {
  nvmlMemory_v2_t memory{.version = nvmlMemory_v2};
  if (OwnBranch() >= branch::kCapabilityAndReserved) {
    CUSEAM_NVML(nvmlDeviceGetMemoryInfo_v2)(gpu, &memory);
    return memory;
  }
  const auto first = Ask<nvmlMemory_t>(CUSEAM_NVML(nvmlDeviceGetMemoryInfo), gpu);
  return {.total = first.total, .free = first.free, .used = first.used};
}

std::string EccErrors(nvmlDevice_t gpu, nvmlMemoryErrorType_t kind, nvmlEccCounterType_t period) {
  return std::to_string(
      Ask<unsigned long long>(CUSEAM_NVML(nvmlDeviceGetTotalEccErrors), gpu, kind, period));
}

std::string RetiredPages(nvmlDevice_t gpu, nvmlPageRetirementCause_t cause) {
  unsigned count = 0;
  const nvmlReturn_t code = CUSEAM_NVML(nvmlDeviceGetRetiredPages).Try(gpu, cause, &count, nullptr);
  if (code != NVML_SUCCESS && code != NVML_ERROR_INSUFFICIENT_SIZE) throw NvmlError{code};
  return std::to_string(count);
}

nvmlUtilization_t UtilizationOf(nvmlDevice_t gpu) {
  return Ask<nvmlUtilization_t>(CUSEAM_NVML(nvmlDeviceGetUtilizationRates), gpu);
}

unsigned FieldValue(nvmlDevice_t gpu, unsigned id) {
  nvmlFieldValue_t field{.fieldId = id};
  CUSEAM_NVML(nvmlDeviceGetFieldValues)(gpu, 1, &field);
  if (field.nvmlReturn != NVML_SUCCESS) throw NvmlError{field.nvmlReturn};
  return field.value.uiVal;
}

std::pair<unsigned, unsigned> PowerLimits(nvmlDevice_t gpu) {
  return AskForTwo(CUSEAM_NVML(nvmlDeviceGetPowerManagementLimitConstraints), gpu);
}

unsigned long long ThrottleReasons(nvmlDevice_t gpu) {
  return Ask<unsigned long long>(CUSEAM_NVML(nvmlDeviceGetCurrentClocksThrottleReasons), gpu);
}

std::string ThrottleState(nvmlDevice_t gpu, unsigned reason) {
  return (ThrottleReasons(gpu) & reason) != 0 ? "Active" : "Not Active";
}

// clang-format off
#define CUSEAM_READ(...) []([[maybe_unused]] nvmlDevice_t gpu) -> std::string { return __VA_ARGS__; }
constexpr GpuField kGpuFields[] = {
    {"timestamp", "", CUSEAM_READ(Timestamp())},
    {"driver_version", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlSystemGetDriverVersion)))},
    {"count", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetCount_v2)))},
    {"name gpu_name", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetName), gpu))},
    {"serial gpu_serial", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetSerial), gpu))},
    {"uuid gpu_uuid", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetUUID), gpu))},
    {"index", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetIndex), gpu))},
    {"vbios_version", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetVbiosVersion), gpu))},
    {"inforom.img inforom.image", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetInforomImageVersion), gpu))},
    {"inforom.oem", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetInforomVersion), gpu, NVML_INFOROM_OEM))},
    {"inforom.ecc", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetInforomVersion), gpu, NVML_INFOROM_ECC))},
    {"compute_cap", "", CUSEAM_READ(Capability(gpu)), branch::kCapabilityAndReserved},

    {"pci.bus_id gpu_bus_id", "", CUSEAM_READ(PciOf(gpu).busId)},
    {"pci.domain", "", CUSEAM_READ(Hex(PciOf(gpu).domain, 4))},
    {"pci.bus", "", CUSEAM_READ(Hex(PciOf(gpu).bus, 2))},
    {"pci.device", "", CUSEAM_READ(Hex(PciOf(gpu).device, 2))},
    {"pci.device_id", "", CUSEAM_READ(Hex(PciOf(gpu).pciDeviceId, 8))},
    {"pci.sub_device_id", "", CUSEAM_READ(Hex(PciOf(gpu).pciSubSystemId, 8))},
    {"pcie.link.gen.current", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetCurrPcieLinkGeneration), gpu))},
    {"pcie.link.gen.max", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetMaxPcieLinkGeneration), gpu))},
    {"pcie.link.gen.gpucurrent", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetCurrPcieLinkGeneration), gpu)), branch::kPcieEnds},
    {"pcie.link.gen.gpumax", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetGpuMaxPcieLinkGeneration), gpu)), branch::kPcieEnds},
    {"pcie.link.width.current", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetCurrPcieLinkWidth), gpu))},
    {"pcie.link.width.max", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetMaxPcieLinkWidth), gpu))},

    {"display_active", "", CUSEAM_READ(OnOrOff(Ask<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetDisplayActive), gpu)))},
    {"persistence_mode", "", CUSEAM_READ(OnOrOff(Ask<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetPersistenceMode), gpu)))},
    {"accounting.mode", "", CUSEAM_READ(OnOrOff(Ask<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetAccountingMode), gpu)))},
    {"accounting.buffer_size", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetAccountingBufferSize), gpu))},
    {"compute_mode", "", CUSEAM_READ(ComputeMode(gpu))},
    {"ecc.mode.current", "", CUSEAM_READ(OnOrOff(AskForTwo<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetEccMode), gpu).first))},
    {"ecc.mode.pending", "", CUSEAM_READ(OnOrOff(AskForTwo<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetEccMode), gpu).second))},
    {"mig.mode.current", "", CUSEAM_READ(OnOrOff(AskForTwo(CUSEAM_NVML(nvmlDeviceGetMigMode), gpu).first))},
    {"mig.mode.pending", "", CUSEAM_READ(OnOrOff(AskForTwo(CUSEAM_NVML(nvmlDeviceGetMigMode), gpu).second))},

    {"memory.total", "MiB", CUSEAM_READ(Mebibytes(MemoryOf(gpu).total))},
    {"memory.reserved", "MiB", CUSEAM_READ(Mebibytes(MemoryOf(gpu).reserved)), branch::kCapabilityAndReserved},
    {"memory.used", "MiB", CUSEAM_READ(Mebibytes(MemoryOf(gpu).used))},
    {"memory.free", "MiB", CUSEAM_READ(Mebibytes(MemoryOf(gpu).free))},
    {"ecc.errors.corrected.volatile.total", "", CUSEAM_READ(EccErrors(gpu, NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_VOLATILE_ECC))},
    {"ecc.errors.corrected.aggregate.total", "", CUSEAM_READ(EccErrors(gpu, NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_AGGREGATE_ECC))},
    {"ecc.errors.uncorrected.volatile.total", "", CUSEAM_READ(EccErrors(gpu, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC))},
    {"ecc.errors.uncorrected.aggregate.total", "", CUSEAM_READ(EccErrors(gpu, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_AGGREGATE_ECC))},
    {"retired_pages.single_bit_ecc.count retired_pages.sbe", "", CUSEAM_READ(RetiredPages(gpu, NVML_PAGE_RETIREMENT_CAUSE_MULTIPLE_SINGLE_BIT_ECC_ERRORS))},
    {"retired_pages.double_bit.count retired_pages.dbe", "", CUSEAM_READ(RetiredPages(gpu, NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR))},
    {"retired_pages.pending", "", CUSEAM_READ(Ask<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetRetiredPagesPendingStatus), gpu) != 0 ? "Yes" : "No")},

    {"utilization.gpu", "%", CUSEAM_READ(std::to_string(UtilizationOf(gpu).gpu))},
    {"utilization.memory", "%", CUSEAM_READ(std::to_string(UtilizationOf(gpu).memory))},
    {"utilization.encoder", "%", CUSEAM_READ(std::to_string(AskForTwo(CUSEAM_NVML(nvmlDeviceGetEncoderUtilization), gpu).first)), branch::kEngineUtilization},
    {"utilization.decoder", "%", CUSEAM_READ(std::to_string(AskForTwo(CUSEAM_NVML(nvmlDeviceGetDecoderUtilization), gpu).first)), branch::kEngineUtilization},
    {"fan.speed", "%", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetFanSpeed), gpu))},
    {"pstate", "", CUSEAM_READ("P" + std::to_string(Ask<nvmlPstates_t>(CUSEAM_NVML(nvmlDeviceGetPerformanceState), gpu)))},
    {"temperature.gpu", "", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetTemperature), gpu, NVML_TEMPERATURE_GPU))},
    {"temperature.memory", "", CUSEAM_READ(std::to_string(FieldValue(gpu, NVML_FI_DEV_MEMORY_TEMP)))},

    {"power.management", "", CUSEAM_READ(OnOrOff(Ask<nvmlEnableState_t>(CUSEAM_NVML(nvmlDeviceGetPowerManagementMode), gpu)))},
    {"power.draw", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetPowerUsage), gpu)))},
    {"power.draw.average", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetPowerUsage), gpu))), branch::kPowerAverages},
    {"power.draw.instant", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetPowerUsage), gpu))), branch::kPowerAverages},
    {"power.limit", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetPowerManagementLimit), gpu)))},
    {"enforced.power.limit", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetEnforcedPowerLimit), gpu)))},
    {"power.default_limit", "W", CUSEAM_READ(Watts(Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetPowerManagementDefaultLimit), gpu)))},
    {"power.min_limit", "W", CUSEAM_READ(Watts(PowerLimits(gpu).first))},
    {"power.max_limit", "W", CUSEAM_READ(Watts(PowerLimits(gpu).second))},

    {"clocks.current.graphics clocks.gr", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetClockInfo), gpu, NVML_CLOCK_GRAPHICS))},
    {"clocks.current.sm clocks.sm", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetClockInfo), gpu, NVML_CLOCK_SM))},
    {"clocks.current.memory clocks.mem", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetClockInfo), gpu, NVML_CLOCK_MEM))},
    {"clocks.current.video clocks.video", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetClockInfo), gpu, NVML_CLOCK_VIDEO))},
    {"clocks.applications.graphics clocks.applications.gr", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetApplicationsClock), gpu, NVML_CLOCK_GRAPHICS))},
    {"clocks.applications.memory clocks.applications.mem", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetApplicationsClock), gpu, NVML_CLOCK_MEM))},
    {"clocks.default_applications.graphics clocks.default_applications.gr", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetDefaultApplicationsClock), gpu, NVML_CLOCK_GRAPHICS))},
    {"clocks.default_applications.memory clocks.default_applications.mem", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetDefaultApplicationsClock), gpu, NVML_CLOCK_MEM))},
    {"clocks.max.graphics clocks.max.gr", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetMaxClockInfo), gpu, NVML_CLOCK_GRAPHICS))},
    {"clocks.max.sm", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetMaxClockInfo), gpu, NVML_CLOCK_SM))},
    {"clocks.max.memory clocks.max.mem", "MHz", CUSEAM_READ(Number(CUSEAM_NVML(nvmlDeviceGetMaxClockInfo), gpu, NVML_CLOCK_MEM))},

    {"clocks_throttle_reasons.supported", "", CUSEAM_READ(Hex(Ask<unsigned long long>(CUSEAM_NVML(nvmlDeviceGetSupportedClocksThrottleReasons), gpu), 16))},
    {"clocks_throttle_reasons.active", "", CUSEAM_READ(Hex(ThrottleReasons(gpu), 16))},
    {"clocks_throttle_reasons.gpu_idle", "", CUSEAM_READ(ThrottleState(gpu, 0x1))},
    {"clocks_throttle_reasons.applications_clocks_setting", "", CUSEAM_READ(ThrottleState(gpu, 0x2))},
    {"clocks_throttle_reasons.sw_power_cap", "", CUSEAM_READ(ThrottleState(gpu, 0x4))},
    {"clocks_throttle_reasons.hw_slowdown", "", CUSEAM_READ(ThrottleState(gpu, 0x8))},
    {"clocks_throttle_reasons.sync_boost", "", CUSEAM_READ(ThrottleState(gpu, 0x10))},
    {"clocks_throttle_reasons.sw_thermal_slowdown", "", CUSEAM_READ(ThrottleState(gpu, 0x20))},
    {"clocks_throttle_reasons.hw_thermal_slowdown", "", CUSEAM_READ(ThrottleState(gpu, 0x40))},
    {"clocks_throttle_reasons.hw_power_brake_slowdown", "", CUSEAM_READ(ThrottleState(gpu, 0x80))},
};
#undef CUSEAM_READ

#define CUSEAM_READ(...) []([[maybe_unused]] const GpuProcess& it) -> std::string { return __VA_ARGS__; }
constexpr ProcessField kProcessFields[] = {
    {"timestamp", "", CUSEAM_READ(Timestamp())},
    {"gpu_name", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetName), it.gpu))},
    {"gpu_bus_id", "", CUSEAM_READ(PciOf(it.gpu).busId)},
    {"gpu_serial", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetSerial), it.gpu))},
    {"gpu_uuid", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlDeviceGetUUID), it.gpu))},
    {"pid", "", CUSEAM_READ(std::to_string(it.id))},
    {"process_name name", "", CUSEAM_READ(AskForText(CUSEAM_NVML(nvmlSystemGetProcessName), it.id))},
    {"used_gpu_memory used_memory", "MiB", CUSEAM_READ(Mebibytes(it.used_memory))},
};
#undef CUSEAM_READ
// clang-format on

}  // namespace

std::span<const GpuField> GpuFields() { return kGpuFields; }
std::span<const ProcessField> ProcessFields() { return kProcessFields; }

bool IsUnmodelledField(std::string_view name) {
  constexpr std::string_view kBeginnings =
      "kmd_version vgpu_driver_capability. vgpu_device_capability. pci.baseClass pci.subClass "
      "pcie.link.gen.hostmax display_mode display_attached addressing_mode driver_model. "
      "inforom.pwr inforom.power inforom.checksum_validation gpu_recovery_action reset_status. "
      "gom. "
      "gpu_operation_mode. clocks_event_reasons_counters. clocks_throttle_reasons_counters. "
      "utilization.jpeg utilization.ofa encoder.stats. dramEncryption. ecc.errors. remapped_rows. "
      "temperature.gpu.tlimit module. edpp_multipl gsp.mode. c2c.mode protected_memory. fabric. "
      "platform. hostname power_smoothing. gpu.power.";
  return std::ranges::any_of(internal::Split(kBeginnings, ' '),
                             [&](const std::string& it) { return name.starts_with(it); });
}

std::string Now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::ostringstream text;
  text << std::put_time(localtime_r(&now, &parts), format);
  return text.str();
}

std::string Mebibytes(unsigned long long bytes) {
  return std::to_string((bytes + (1 << 20) - 1) >> 20);
}

}  // namespace cuseam::smi
