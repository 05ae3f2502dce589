// A GPU's memory, and its errors, of which there are none.

#include <bit>

#include "cuseam/fake_driver/nvml/board.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

void RequireEccCounter(const GpuModel& gpu, unsigned kind, unsigned period, const void* output) {
  RequireOutput(output);
  RequireBelow(kind, NVML_MEMORY_ERROR_TYPE_COUNT, "the kind of error is unknown");
  RequireBelow(period, NVML_ECC_COUNTER_TYPE_COUNT, "the kind of counter is unknown");
  Require(board::HasEcc(gpu), NVML_ERROR_NOT_SUPPORTED, "ECC is off");
}

void RequireEccMode(const GpuModel& gpu) {
  Require(board::CardOf(gpu).can_have_ecc, NVML_ERROR_NOT_SUPPORTED, "the GPU cannot have ECC");
}

void RequireRowRemapping(const GpuModel& gpu) {
  Require(board::RemapsRows(gpu), NVML_ERROR_NOT_SUPPORTED,
          "the GPU retires pages, and remaps no rows");
}

void RequirePageRetirement(const GpuModel& gpu, const unsigned* output) {
  RequireOutput(output);
  Require(!board::RemapsRows(gpu), NVML_ERROR_NOT_SUPPORTED,
          "the GPU remaps rows, and retires no pages");
}

}  // namespace

// The first revision counts what the driver reserves as used.
void DeviceGetMemoryInfo(Session& session, nvmlDevice_t device, nvmlMemory_t* memory) {
  nvmlMemory_v2_t info{.version = nvmlMemory_v2};
  DeviceGetMemoryInfoV2(session, device, &info);
  Write(memory, nvmlMemory_t{info.total, info.free, info.reserved + info.used});
}

void DeviceGetMemoryInfoV2(Session& session, nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(memory);
  Require(memory->version == nvmlMemory_v2, NVML_ERROR_FUNCTION_NOT_FOUND,
          "the structure's version is not nvmlMemory_v2");
  const std::uint64_t used = session.accounts->Used(session.IndexOf(device));
  *memory = {nvmlMemory_v2, gpu.memory + gpu.reserved_memory, gpu.reserved_memory,
             gpu.memory - used, used};
}

// The window is large enough for all of the memory.
void DeviceGetBAR1MemoryInfo(Session& session, nvmlDevice_t device, nvmlBAR1Memory_t* memory) {
  constexpr std::uint64_t kUsedByTheDriver = 1664 << 10;
  const GpuModel& gpu = session.ModelOf(device);
  const std::uint64_t total = std::bit_ceil(gpu.memory + gpu.reserved_memory + kUsedByTheDriver);
  Write(memory, nvmlBAR1Memory_t{total, total - kUsedByTheDriver, kUsedByTheDriver});
}

void DeviceGetEccMode(Session& session, nvmlDevice_t device, unsigned* current, unsigned* pending) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireEccMode(gpu);
  Write(current, board::HasEcc(gpu));
  Write(pending, board::HasEcc(gpu));
}

void DeviceGetDefaultEccMode(Session& session, nvmlDevice_t device, unsigned* mode) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireEccMode(gpu);
  Write(mode, !board::IsGeForce(gpu));
}

void DeviceGetTotalEccErrors(Session& session, nvmlDevice_t device, unsigned kind, unsigned period,
                             std::uint64_t* errors) {
  RequireEccCounter(session.ModelOf(device), kind, period, errors);
  *errors = 0;
}

void DeviceGetDetailedEccErrors(Session& session, nvmlDevice_t device, unsigned kind,
                                unsigned period, nvmlEccErrorCounts_t* errors) {
  RequireEccCounter(session.ModelOf(device), kind, period, errors);
  *errors = {};
}

void DeviceGetMemoryErrorCounter(Session& session, nvmlDevice_t device, unsigned kind,
                                 unsigned period, unsigned location, std::uint64_t* errors) {
  RequireEccCounter(session.ModelOf(device), kind, period, errors);
  RequireBelow(location, NVML_MEMORY_LOCATION_COUNT, "the location is unknown");
  Require(location == NVML_MEMORY_LOCATION_DRAM || location == NVML_MEMORY_LOCATION_SRAM,
          NVML_ERROR_NOT_SUPPORTED, "the GPU counts errors only for DRAM and SRAM");
  *errors = 0;
}

void DeviceGetRemappedRows(Session& session, nvmlDevice_t device, unsigned* correctable,
                           unsigned* uncorrectable, unsigned* is_pending, unsigned* has_failed) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireOutput(correctable, uncorrectable, is_pending, has_failed);
  RequireRowRemapping(gpu);
  *correctable = *uncorrectable = *is_pending = *has_failed = 0;
}

// Every bank has all of its spare rows.
void DeviceGetRowRemapperHistogram(Session& session, nvmlDevice_t device,
                                   nvmlRowRemapperHistogramValues_t* histogram) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireRowRemapping(gpu);
  const unsigned banks = gpu.Attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 2;
  Write(histogram, nvmlRowRemapperHistogramValues_t{.max = banks});
}

void DeviceGetRetiredPages(Session& session, nvmlDevice_t device, unsigned cause, unsigned* count,
                           std::uint64_t* /*addresses*/) {
  const GpuModel& gpu = session.ModelOf(device);
  RequireBelow(cause, NVML_PAGE_RETIREMENT_CAUSE_COUNT, "the cause is unknown");
  RequirePageRetirement(gpu, count);
  *count = 0;
}

void DeviceGetRetiredPagesV2(Session& session, nvmlDevice_t device, unsigned cause, unsigned* count,
                             std::uint64_t* addresses, std::uint64_t* /*times*/) {
  DeviceGetRetiredPages(session, device, cause, count, addresses);
}

void DeviceGetRetiredPagesPendingStatus(Session& session, nvmlDevice_t device,
                                        unsigned* is_pending) {
  RequirePageRetirement(session.ModelOf(device), is_pending);
  *is_pending = NVML_FEATURE_DISABLED;
}

}  // namespace cuseam::nvml
