// The attributes of functions, and occupancy.

#include <algorithm>
#include <utility>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr int kWarp = 32;

// Each quarter of an SM has its own registers, and gives them to warps 256 at a time.
int WarpsThatRegistersAllow(const FunctionTraits& traits, int of_attribute) {
  const auto per_warp =
      static_cast<int>(RoundUp(std::max(traits.kernel.registers, 1) * kWarp, 256));
  return traits.gpu.Attribute(of_attribute) / 4 / per_warp * 4;
}

// An SM divides one store between shared memory and its cache, in steps. It takes the first step
// that has what the kernel prefers, and room for one block.
std::size_t SharedMemoryOfSm(const FunctionTraits& traits, std::size_t per_block) {
  constexpr int kPercentOfCacheConfig[] = {100, 100, 0, 50};
  const int carveout = traits.Get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  const int percent = carveout >= 0 ? carveout : kPercentOfCacheConfig[traits.cache_config];
  const std::size_t most =
      traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  const std::size_t least = traits.gpu.compute_capability() == 75 ? 32 * kKiB : 0;
  for (const std::size_t step : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (step * kKiB >= std::max({most * percent / 100, per_block, least}))
      return std::min(step * kKiB, most);
  }
  return most;
}

std::shared_ptr<Function> FindForOccupancy(Call& call, CUfunction handle, unsigned flags) {
  std::shared_ptr<Function> function = FindForOccupancy(call, handle, CurrentContext(call));
  Require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, "the flags are unknown");
  return function;
}

}  // namespace

int FunctionTraits::Get(int attribute) const {
  if (const auto set = settings.find(attribute); set != settings.end()) return set->second;
  const auto shared = static_cast<int>(kernel.shared_size);
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return static_cast<int>(std::min<std::int64_t>(
          {gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
           WarpsThatRegistersAllow(*this, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) *
               kWarp,
           WarpsThatRegistersAllow(*this, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK) * kWarp,
           kernel.max_threads.value_or(INT_MAX)}));
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return shared;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      return static_cast<int>(image.ConstantBytes());
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return static_cast<int>(kernel.local_size);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return kernel.registers;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return image.source_architecture;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return image.binary_architecture;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return std::max(gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) - shared, 0);
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
      return kernel.needs_cluster;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return static_cast<int>(kernel.required_cluster.value_or(
          images::Extent{})[attribute - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH]);
    default:
      Require(attribute >= 0 && attribute <= CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
              "the attribute is unknown");
      return 0;
  }
}

void FunctionTraits::Set(int attribute, int value) const {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      Require(value >= 0, "the size is negative");
      Require(
          std::cmp_less_equal(value + kernel.shared_size,
                              gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
          "with the kernel's static shared memory, the size is more than a block can opt in to");
      break;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      Require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
              "the carve-out is not from -1 to 100");
      break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      Require(!kernel.required_cluster, CUDA_ERROR_NOT_PERMITTED,
              "the kernel was compiled with a fixed cluster size");
      Require(value >= 0, "a cluster dimension is negative");
      break;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      break;
    default:
      Require(attribute == CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
              "the attribute is unknown or read-only");
      Require(value >= 0 && value <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING,
              "the scheduling policy is unknown");
  }
  settings[attribute] = value;
}

int FunctionTraits::BlocksPerSm(int block_size, std::size_t dynamic_shared) const {
  Require(block_size > 0, "the block size is not positive");
  if (block_size > gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) ||
      std::cmp_greater(dynamic_shared, Get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))) {
    return 0;
  }
  const int warps = (block_size - 1) / kWarp + 1;
  const std::size_t reserved =
      std::max(gpu.Attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK), 0);
  const std::size_t unit = gpu.compute_capability() >= 80 ? 128 : 256;
  const std::size_t shared =
      std::max(RoundUp(kernel.shared_size + dynamic_shared + reserved, unit), unit);
  return std::min(
      {gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
       gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / kWarp / warps,
       WarpsThatRegistersAllow(*this, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) / warps,
       static_cast<int>(SharedMemoryOfSm(*this, shared) / shared)});
}

void DescribeParameter(const images::Kernel& kernel, size_t index, size_t* offset, size_t* size) {
  RequireOutput(offset);
  Require(index < kernel.parameters.size(), "the kernel has no parameter of that index");
  *offset = kernel.parameters[index].offset;
  SetIfWanted(size, kernel.parameters[index].size);
}

void RequireHandle(Call& call, const void* handle) {
  call.process();
  Require(handle != nullptr, "the handle is null");
}

std::shared_ptr<Function> FindFunction(Call& call, CUfunction handle) {
  Process& process = call.process();
  Require(process.kernels.of_libraries.Find(reinterpret_cast<CUkernel>(handle)) == nullptr,
          CUDA_ERROR_INVALID_HANDLE, "the handle is a CUkernel, and the call needs a CUfunction");
  return call.Find(process.kernels.functions, handle, CUDA_ERROR_INVALID_HANDLE);
}

void FuncGetAttribute(Call& call, int* value, CUfunction_attribute attribute, CUfunction function) {
  if (call.Has(behaviour::kNullCodeIsAnInvalidValue)) RequireHandle(call, function);
  Function& found = *FindFunction(call, function);
  RequireOutput(value);
  *value = TraitsOf(found).Get(attribute);
}

void FuncSetAttribute(Call& call, CUfunction function, CUfunction_attribute attribute, int value) {
  Function& found = *FindFunction(call, function);
  TraitsOf(found).Set(attribute, value);
  found.set_directly.insert(attribute);
}

void FuncSetCacheConfig(Call& call, CUfunction function, CUfunc_cache config) {
  Function& found = *FindFunction(call, function);
  Require(static_cast<unsigned>(config) <= CU_FUNC_CACHE_PREFER_EQUAL,
          "the cache configuration is unknown");
  found.cache_config = config;
}

void FuncGetModule(Call& call, CUmodule* module, CUfunction function) {
  RequireHandle(call, function);
  RequireOutput(module);
  *module = FindFunction(call, function)->module;
}

void FuncGetName(Call& call, const char** name, CUfunction function) {
  RequireOutput(name);
  Require(function != nullptr, "the function is null");
  *name = FindFunction(call, function)->kernel->name.c_str();
}

void FuncGetParamInfo(Call& call, CUfunction function, size_t index, size_t* offset, size_t* size) {
  RequireHandle(call, function);
  DescribeParameter(*FindFunction(call, function)->kernel, index, offset, size);
}

void FuncGetParamCount(Call& call, CUfunction function, size_t* parameters) {
  RequireHandle(call, function);
  RequireOutput(parameters);
  *parameters = FindFunction(call, function)->kernel->parameters.size();
}

void FuncIsLoaded(Call& call, CUfunctionLoadingState* state, CUfunction function) {
  if (call.Has(behaviour::kNullCodeIsAnInvalidValue)) RequireHandle(call, function);
  const Function& found = *FindFunction(call, function);
  RequireOutput(state);
  CUmoduleLoadingMode mode{};
  ModuleGetLoadingMode(call, &mode);
  *state = static_cast<CUfunctionLoadingState>(found.is_loaded || mode == CU_MODULE_EAGER_LOADING);
}

void FuncLoad(Call& call, CUfunction function) {
  if (call.Has(behaviour::kNullCodeIsAnInvalidValue)) RequireHandle(call, function);
  FindFunction(call, function)->is_loaded = true;
}

void FuncSetSharedMemConfig(Call& call, CUfunction function, CUsharedconfig config) {
  FindFunction(call, function);
  RequireKnownBankSize(config);
}

void OccupancyMaxActiveBlocksPerMultiprocessor(Call& call, int* blocks, CUfunction function,
                                               int block_size, size_t dynamic_shared) {
  OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(call, blocks, function, block_size,
                                                     dynamic_shared, 0);
}

void OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Call& call, int* blocks,
                                                        CUfunction function, int block_size,
                                                        size_t dynamic_shared, unsigned flags) {
  Function& found = *FindForOccupancy(call, function, flags);
  RequireOutput(blocks);
  *blocks = TraitsOf(found).BlocksPerSm(block_size, dynamic_shared);
}

void OccupancyMaxPotentialBlockSize(Call& call, int* grid_size, int* block_size,
                                    CUfunction function, CUoccupancyB2DSize shared_of,
                                    size_t dynamic_shared, int limit) {
  OccupancyMaxPotentialBlockSizeWithFlags(call, grid_size, block_size, function, shared_of,
                                          dynamic_shared, limit, 0);
}

// The largest of the block sizes that keep the most threads resident.
void OccupancyMaxPotentialBlockSizeWithFlags(Call& call, int* grid_size, int* block_size,
                                             CUfunction function, CUoccupancyB2DSize shared_of,
                                             size_t dynamic_shared, int limit, unsigned flags) {
  const std::shared_ptr<Function> found = FindForOccupancy(call, function, flags);
  const auto sms = static_cast<int>(SmCountOf(CurrentContext(call)->resources.sms.tpcs));
  RequireOutput(grid_size);
  RequireOutput(block_size);
  Require(limit >= 0, "the limit on the block size is negative");
  const FunctionTraits traits = TraitsOf(*found);
  const int largest =
      std::min(limit != 0 ? limit : INT_MAX, traits.Get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  *grid_size = *block_size = 0;
  std::int64_t most_threads = 0;
  for (int size = largest; size > 0; size = (size - 1) / kWarp * kWarp) {
    if (shared_of != nullptr) {
      const Unlocked unlocked(call.lock());
      dynamic_shared = shared_of(size);
    }
    const std::int64_t blocks = traits.BlocksPerSm(size, dynamic_shared);
    if (blocks * size <= most_threads) continue;
    most_threads = blocks * size;
    *block_size = size;
    *grid_size = static_cast<int>(blocks * sms);
  }
}

// Like the driver, it forgets the kilobyte that each block has reserved.
void OccupancyAvailableDynamicSMemPerBlock(Call& call, size_t* size, CUfunction function,
                                           int blocks, int block_size) {
  const FunctionTraits traits = TraitsOf(*FindForOccupancy(call, function, 0));
  RequireOutput(size);
  Require(blocks > 0, "the number of blocks is not positive");
  Require(blocks <= traits.BlocksPerSm(block_size, 0),
          "an SM cannot hold that many blocks of that size");
  const std::size_t share =
      traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / blocks;
  *size = std::min<std::size_t>(share - traits.kernel.shared_size,
                                traits.Get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
}

}  // namespace cuseam::model
