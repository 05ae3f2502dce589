#include "cuseam/fake_driver/profiles/gpus.h"

#include <utility>

namespace cuseam {
namespace {

using internal::kAttributePciDeviceId;
using internal::kAttributePciSubsystemId;

constexpr std::uint64_t kMiB = 1 << 20;

constexpr int NvidiaPciId(int device) { return device << 16 | 0x10de; }

GpuModel H100() {
  return {.key = "H100",
          .name = "NVIDIA H100 80GB HBM3",
          .recorded = true,
          .memory = 85017493504,
          .reserved_memory = 480 * kMiB,
          .gpcs = {8, 18, 18, 16, 16, 16, 16, 16},
          .nvlinks = 18,
          .power_limit_watts = 700};
}

GpuModel H200() {
  GpuModel gpu = H100();
  gpu.key = "H200";
  gpu.name = "NVIDIA H200";
  gpu.memory = 150109880320;
  gpu.reserved_memory = 644939776;
  gpu.attributes = {{CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 3201000},
                    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 6016},
                    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 62914560},
                    {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 39321600},
                    {kAttributePciDeviceId, NvidiaPciId(0x2335)},
                    {kAttributePciSubsystemId, NvidiaPciId(0x18bf)}};
  return gpu;
}

// Takes away what arrived with compute capability 9.0.
GpuModel BeforeHopper(GpuModel gpu) {
  gpu.attributes.insert({{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 8},
                         {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 0},
                         {CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT, 1},
                         {CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, 1},
                         {CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS, 0},
                         {internal::kAttributeAtomicReduction, 0}});
  return gpu;
}

GpuModel A100() {
  return BeforeHopper(
      {.key = "A100",
       .name = "NVIDIA A100-SXM4-80GB",
       .memory = 81152 * kMiB,
       .reserved_memory = 768 * kMiB,
       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 108},
                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1410000},
                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 1593000},
                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 41943040},
                      {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 26214400},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 167936},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 166912},
                      {kAttributePciDeviceId, NvidiaPciId(0x20b2)},
                      {kAttributePciSubsystemId, NvidiaPciId(0x1463)}},
       .gpcs = {16, 16, 16, 16, 16, 14, 14},
       .nvlinks = 12,
       .power_limit_watts = 400});
}

GpuModel L4() {
  return BeforeHopper(
      {.key = "L4",
       .name = "NVIDIA L4",
       .memory = 22478 * kMiB,
       .reserved_memory = 556 * kMiB,
       .attributes = {{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 9},
                      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 58},
                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2040000},
                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 6251000},
                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 192},
                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50331648},
                      {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 34603008},
                      {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
                      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1536},
                      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 24},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 102400},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 101376},
                      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 64},
                      {kAttributePciDeviceId, NvidiaPciId(0x27b8)},
                      {kAttributePciSubsystemId, NvidiaPciId(0x16ca)}},
       .gpcs = {12, 12, 12, 12, 10},
       .power_limit_watts = 72});
}

GpuModel B200() {
  return {.key = "B200",
          .name = "NVIDIA B200",
          .memory = 182632 * kMiB,
          .reserved_memory = 727 * kMiB,
          .attributes = {{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 10},
                         {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 148},
                         {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1965000},
                         {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 3996000},
                         {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 7680},
                         {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 132644864},
                         {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 82903040},
                         {internal::kAttributeDecompressAlgorithms, 7},
                         {internal::kAttributeDecompressLength, 4194304},
                         {kAttributePciDeviceId, NvidiaPciId(0x2901)},
                         {kAttributePciSubsystemId, NvidiaPciId(0x1999)}},
          .gpcs = {20, 20, 18, 18, 18, 18, 18, 18},
          .nvlinks = 18,
          .power_limit_watts = 1000};
}

}  // namespace

int GpuModel::Attribute(int attribute) const {
  if (const auto own = attributes.find(attribute); own != attributes.end()) return own->second;
  const internal::DeviceAttribute* known = internal::FindDeviceAttribute(attribute);
  return known != nullptr ? known->on_h100 : 0;
}

int GpuModel::compute_capability() const {
  return Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
         Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

void GpuModel::SetSmCount(int count) {
  constexpr int kLargestGpc = 18;
  attributes[CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = count;
  gpcs.assign((count + kLargestGpc - 1) / kLargestGpc, 0);
  for (int pair = 0; pair < count / 2; ++pair) gpcs[pair % gpcs.size()] += 2;
}

const std::vector<GpuModel>& BuiltInGpus() {
  // Never destroyed: the fake is called from exit handlers.
  static const auto* const kGpus = [] {
    auto* gpus = new std::vector{H100(), H200(), A100(), L4(), B200()};
    for (GpuModel& gpu : *gpus) gpu.base = gpu.key;
    return gpus;
  }();
  return *kGpus;
}

namespace internal {

std::span<const DeviceAttribute> DeviceAttributes() {
  static constexpr DeviceAttribute kAttributes[] = {
#include "cuseam/fake_driver/profiles/device_attributes.inc"
  };
  return kAttributes;
}

const DeviceAttribute* FindDeviceAttribute(int id) {
  const std::span<const DeviceAttribute> all = DeviceAttributes();
  return id >= 1 && std::cmp_less_equal(id, all.size()) ? &all[id - 1] : nullptr;
}

}  // namespace internal
}  // namespace cuseam
