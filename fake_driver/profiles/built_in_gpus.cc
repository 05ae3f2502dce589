// The GPUs that need no machine file. All but the H100 and the H200 are from public specifications,
// and their GPCs are the likeliest spread of their SMs.

#include <utility>

#include "cuseam/fake_driver/profiles/gpus.h"

namespace cuseam {
namespace {

using internal::kAttributePciDeviceId;
using internal::kAttributePciSubsystemId;

constexpr std::uint64_t kMiB = 1 << 20;

constexpr int NvidiaPciId(int device) { return device << 16 | 0x10de; }

// Each of these gives a GPU the attributes of its kind, unless it has its own.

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

// And what arrived with 8.0.
GpuModel BeforeAmpere(GpuModel gpu) {
  gpu.attributes.insert({{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 7},
                         {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 0},
                         {CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE, 0},
                         {CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, 0}});
  return BeforeHopper(std::move(gpu));
}

// The smaller SMs of the chips that also draw, from compute capability 8.6 on.
GpuModel WithGraphicsSms(GpuModel gpu) {
  gpu.attributes.insert({{CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
                         {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1536},
                         {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 24},
                         {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 102400},
                         {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 101376},
                         {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 64}});
  return gpu;
}

GpuModel GeForce(GpuModel gpu) {
  gpu.peer_access = false;
  gpu.attributes.insert({{CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 0},
                         {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING, 0},
                         {CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED, 0},
                         {CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, 1}});
  return WithGraphicsSms(std::move(gpu));
}

GpuModel H100() {
  return {.key = "H100",
          .name = "NVIDIA H100 80GB HBM3",
          .recorded = true,
          .memory = 85017493504,
          .reserved_memory = 480 * kMiB,
          .gpcs = {8, 18, 18, 16, 16, 16, 16, 16},
          .nvlinks = 18,
          .power_limit_watts = 700,
          // A real one needs 11.8. The default machine is to run on every release.
          .first_driver = 11040};
}

GpuModel H200() {
  GpuModel gpu = H100();
  gpu.key = "H200";
  gpu.name = "NVIDIA H200";
  gpu.first_driver = 12020;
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
      WithGraphicsSms({.key = "L4",
                       .name = "NVIDIA L4",
                       .memory = 22478 * kMiB,
                       .reserved_memory = 556 * kMiB,
                       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 58},
                                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2040000},
                                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 6251000},
                                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 192},
                                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50331648},
                                      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 9},
                                      {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 34603008},
                                      {kAttributePciDeviceId, NvidiaPciId(0x27b8)},
                                      {kAttributePciSubsystemId, NvidiaPciId(0x16ca)}},
                       .gpcs = {12, 12, 12, 12, 10},
                       .power_limit_watts = 72,
                       .first_driver = 12000}));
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

GpuModel T4() {
  return BeforeAmpere(
      {.key = "T4",
       .name = "Tesla T4",
       .memory = 14913 * kMiB,
       .reserved_memory = 447 * kMiB,
       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 40},
                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1590000},
                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 5001000},
                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 256},
                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 4194304},
                      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 5},
                      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
                      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 16},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 65536},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 65536},
                      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 32},
                      {kAttributePciDeviceId, NvidiaPciId(0x1eb8)},
                      {kAttributePciSubsystemId, NvidiaPciId(0x12a2)}},
       .gpcs = {8, 8, 8, 8, 8},
       .power_limit_watts = 70});
}

GpuModel V100() {
  return BeforeAmpere(
      {.key = "V100",
       .name = "Tesla V100-SXM2-16GB",
       .memory = 16145 * kMiB,
       .reserved_memory = 239 * kMiB,
       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 80},
                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1530000},
                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 877000},
                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 4096},
                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 6291456},
                      {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 6},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 98304},
                      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 98304},
                      {CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, 0},
                      {kAttributePciDeviceId, NvidiaPciId(0x1db1)},
                      {kAttributePciSubsystemId, NvidiaPciId(0x1212)}},
       .gpcs = {14, 14, 14, 14, 12, 12},
       .nvlinks = 6,
       .power_limit_watts = 300});
}

GpuModel A10G() {
  return BeforeHopper(
      WithGraphicsSms({.key = "A10G",
                       .name = "NVIDIA A10G",
                       .memory = 22589 * kMiB,
                       .reserved_memory = 439 * kMiB,
                       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 80},
                                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1710000},
                                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 6251000},
                                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 384},
                                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 6291456},
                                      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 6},
                                      {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 4325376},
                                      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 16},
                                      {kAttributePciDeviceId, NvidiaPciId(0x2237)},
                                      {kAttributePciSubsystemId, NvidiaPciId(0x152f)}},
                       .gpcs = {12, 12, 12, 12, 12, 10, 10},
                       .power_limit_watts = 300,
                       .first_driver = 11040}));
}

GpuModel L40S() {
  return BeforeHopper(
      WithGraphicsSms({.key = "L40S",
                       .name = "NVIDIA L40S",
                       .memory = 45589 * kMiB,
                       .reserved_memory = 479 * kMiB,
                       .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 142},
                                      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2520000},
                                      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 9001000},
                                      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 384},
                                      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 100663296},
                                      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 9},
                                      {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 69206016},
                                      {kAttributePciDeviceId, NvidiaPciId(0x26b9)},
                                      {kAttributePciSubsystemId, NvidiaPciId(0x1851)}},
                       .gpcs = {12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 10},
                       .power_limit_watts = 350,
                       .first_driver = 12020}));
}

GpuModel RTX4090() {
  return BeforeHopper(
      GeForce({.key = "RTX4090",
               .name = "NVIDIA GeForce RTX 4090",
               .memory = 24217 * kMiB,
               .reserved_memory = 347 * kMiB,
               .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 128},
                              {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2520000},
                              {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 10501000},
                              {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 384},
                              {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 75497472},
                              {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 9},
                              {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 51904512},
                              {kAttributePciDeviceId, NvidiaPciId(0x2684)},
                              {kAttributePciSubsystemId, NvidiaPciId(0x167c)}},
               .gpcs = {12, 12, 12, 12, 12, 12, 12, 12, 12, 10, 10},
               .power_limit_watts = 450}));
}

GpuModel RTX5090() {
  return GeForce({.key = "RTX5090",
                  .name = "NVIDIA GeForce RTX 5090",
                  .memory = 32120 * kMiB,
                  .reserved_memory = 487 * kMiB,
                  .attributes = {{CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 170},
                                 {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2407000},
                                 {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 14001000},
                                 {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 512},
                                 {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 100663296},
                                 {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 12},
                                 {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, 62914560},
                                 {kAttributePciDeviceId, NvidiaPciId(0x2b85)},
                                 {kAttributePciSubsystemId, NvidiaPciId(0x2057)}},
                  .gpcs = {16, 16, 16, 16, 16, 16, 16, 16, 14, 14, 14},
                  .power_limit_watts = 575});
}

GpuModel B300() {
  GpuModel gpu = B200();
  gpu.key = "B300";
  gpu.name = "NVIDIA B300 SXM6 AC";
  gpu.first_driver = 13000;
  gpu.memory = 274114 * kMiB;
  gpu.reserved_memory = 926 * kMiB;
  gpu.power_limit_watts = 1100;
  gpu.attributes[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = 3;
  gpu.attributes[CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 2032000;
  gpu.attributes[CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO] = 64;
  gpu.attributes[kAttributePciDeviceId] = NvidiaPciId(0x3182);
  gpu.attributes[kAttributePciSubsystemId] = NvidiaPciId(0x20e6);
  return gpu;
}

}  // namespace

const std::vector<GpuModel>& BuiltInGpus() {
  // Never destroyed: the fake is called from exit handlers.
  static const auto* const kGpus = [] {
    auto* gpus = new std::vector{H100(), H200(), A100(), L4(),      B200(),    T4(),
                                 V100(), A10G(), L40S(), RTX4090(), RTX5090(), B300()};
    for (GpuModel& gpu : *gpus) gpu.base = gpu.key;
    return gpus;
  }();
  return *kGpus;
}

}  // namespace cuseam
