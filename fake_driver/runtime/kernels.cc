// Launches, and questions about kernels and variables.

#include "cuseam/fake_driver/runtime/kernels.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace cuseam::runtime {
namespace {

bool FitsDevice(Call& call, const Extent& extent, CUdevice_attribute first_limit) {
  int attribute = first_limit;
  return std::ranges::all_of(
      std::initializer_list{extent.x, extent.y, extent.z}, [&](unsigned length) {
        int limit = 0;
        call.Driver().DeviceGetAttribute(&limit, static_cast<CUdevice_attribute>(attribute++),
                                         call.CurrentDevice());
        return length > 0 && std::cmp_less_equal(length, limit);
      });
}

// CUDA 12 has an error of its own for a shape that no kernel could have on the device.
void CheckLaunch(Call& call, const Extent& grid, const Extent& block, CUresult result) {
  if (result == CUDA_ERROR_INVALID_VALUE && call.major() == 12) {
    int most_threads = 0;
    call.Driver().DeviceGetAttribute(&most_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                     call.CurrentDevice());
    Require(FitsDevice(call, grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), kInvalidConfiguration,
            "a dimension of the grid is 0, or more than the GPU allows");
    Require(FitsDevice(call, block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), kInvalidConfiguration,
            "a dimension of the block is 0, or more than the GPU allows");
    Require(std::cmp_less_equal(block.x * block.y * block.z, most_threads), kInvalidConfiguration,
            "the block has more threads than the GPU allows");
  }
  Check(result);
}

// A size that does not fit stays too large.
unsigned Narrow(size_t shared) { return std::min<size_t>(shared, UINT_MAX); }

CUfunction InCurrentContext(Call& call, CUkernel kernel) {
  CUfunction function = nullptr;
  Check(call.InContext().KernelGetFunction(&function, kernel));
  return function;
}

CUlaunchConfig ConfigForDriver(const LaunchConfig& config) {
  const auto& [grid, block, shared, stream, attributes, count] = config;
  return {grid.x,  grid.y,         grid.z, block.x,    block.y,
          block.z, Narrow(shared), stream, attributes, count};
}

const LaunchConfig& Configured(const LaunchConfig* config) {
  Require(config != nullptr, "the configuration is null");
  return *config;
}

}  // namespace

CUkernel FindKernel(Call& call, const void* kernel) {
  model::IAllEntryPoints& driver = call.InContext();
  Require(kernel != nullptr, kInvalidDeviceFunction, "the kernel is null");
  if (CUkernel registered = call.runtime().registry.FindKernel(driver, kernel)) return registered;
  return driver.IsKernel(kernel) ? static_cast<CUkernel>(const_cast<void*>(kernel)) : nullptr;
}

CUfunction FindFunction(Call& call, const void* kernel) {
  if (CUkernel found = FindKernel(call, kernel)) return InCurrentContext(call, found);
  Require(call.major() >= 13, CUDA_ERROR_INVALID_HANDLE,
          "the address is neither a registered kernel nor a CUkernel");
  return static_cast<CUfunction>(const_cast<void*>(kernel));
}

void LaunchKernel(Call& call, const void* kernel, Extent grid, Extent block, void** arguments,
                  size_t shared, CUstream stream) {
  CUfunction function = FindFunction(call, kernel);
  CheckLaunch(call, grid, block,
              call.Driver().LaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                         block.z, Narrow(shared), stream, arguments, nullptr));
}

void LaunchCooperativeKernel(Call& call, const void* kernel, Extent grid, Extent block,
                             void** arguments, size_t shared, CUstream stream) {
  CUfunction function = FindFunction(call, kernel);
  CheckLaunch(
      call, grid, block,
      call.Driver().LaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                            block.z, Narrow(shared), stream, arguments));
}

void LaunchKernelEx(Call& call, const LaunchConfig* config, const void* kernel, void** arguments) {
  const CUlaunchConfig same = ConfigForDriver(Configured(config));
  CUfunction function = FindFunction(call, kernel);
  CheckLaunch(call, config->grid, config->block,
              call.Driver().LaunchKernelEx(&same, function, arguments, nullptr));
}

void GetKernel(Call& call, CUkernel* found, const void* kernel) {
  RequireOutput(found);
  *found = call.runtime().registry.FindKernel(call.InContext(), kernel);
  Require(*found != nullptr, kInvalidDeviceFunction,
          "the address is not that of a registered kernel");
}

void GetFuncBySymbol(Call& call, CUfunction* found, const void* kernel) {
  if (call.major() < 13) RequireOutput(found);
  CUkernel registered = nullptr;
  GetKernel(call, &registered, kernel);
  model::SetIfWanted(found, InCurrentContext(call, registered));
}

void FuncGetAttributes(Call& call, FunctionAttributes* attributes, const void* kernel) {
  RequireOutput(attributes);
  CUfunction function = FindFunction(call, kernel);
  const auto get = [&](int attribute) {
    int value = 0;
    Check(call.Driver().FuncGetAttribute(&value, static_cast<CUfunction_attribute>(attribute),
                                         function));
    return value;
  };
  attributes->shared = get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  attributes->constant = get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  attributes->local = get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  attributes->max_threads = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  int attribute = CU_FUNC_ATTRIBUTE_NUM_REGS;
  for (int& value : attributes->in_the_drivers_order) value = get(attribute++);
  attributes->cluster_policy = get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  attributes->any_cluster_size = get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
}

void FuncSetAttribute(Call& call, const void* kernel, CUfunction_attribute attribute, int value) {
  Check(call.Driver().FuncSetAttribute(FindFunction(call, kernel), attribute, value));
}

void FuncSetCacheConfig(Call& call, const void* kernel, CUfunc_cache config) {
  Check(call.Driver().FuncSetCacheConfig(FindFunction(call, kernel), config));
}

void FuncSetSharedMemConfig(Call& call, const void* kernel, CUsharedconfig config) {
  Check(call.Driver().FuncSetSharedMemConfig(FindFunction(call, kernel), config));
}

void FuncGetName(Call& call, const char** name, const void* kernel) {
  Check(call.Driver().FuncGetName(name, FindFunction(call, kernel)));
}

void FuncGetParamInfo(Call& call, const void* kernel, size_t index, size_t* offset, size_t* size) {
  Check(call.Driver().FuncGetParamInfo(FindFunction(call, kernel), index, offset, size));
}

void FuncGetParamCount(Call& call, const void* kernel, size_t* parameters) {
  Check(call.Driver().FuncGetParamCount(FindFunction(call, kernel), parameters));
}

void KernelSetAttributeForDevice(Call& call, CUkernel kernel, CUfunction_attribute attribute,
                                 int value, int device) {
  Check(call.Driver().KernelSetAttribute(attribute, value, kernel, device));
}

void MaxActiveClusters(Call& call, int* clusters, const void* kernel, const LaunchConfig* config) {
  const CUlaunchConfig same = ConfigForDriver(Configured(config));
  Check(call.Driver().OccupancyMaxActiveClusters(clusters, FindFunction(call, kernel), &same));
}

void MaxClusterSize(Call& call, int* size, const void* kernel, const LaunchConfig* config) {
  const CUlaunchConfig same = ConfigForDriver(Configured(config));
  Check(call.Driver().OccupancyMaxPotentialClusterSize(size, FindFunction(call, kernel), &same));
}

void MaxActiveBlocks(Call& call, int* blocks, const void* kernel, int block_size, size_t shared) {
  MaxActiveBlocksWithFlags(call, blocks, kernel, block_size, shared, 0);
}

void MaxActiveBlocksWithFlags(Call& call, int* blocks, const void* kernel, int block_size,
                              size_t shared, unsigned flags) {
  Check(call.Driver().OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, FindFunction(call, kernel), block_size, shared, flags));
}

void AvailableSharedMemory(Call& call, size_t* size, const void* kernel, int blocks,
                           int block_size) {
  Check(call.Driver().OccupancyAvailableDynamicSMemPerBlock(size, FindFunction(call, kernel),
                                                            blocks, block_size));
}

void GetSymbolAddress(Call& call, CUdeviceptr* address, const void* symbol) {
  RequireOutput(address);
  *address = call.runtime().registry.FindVariable(call.InContext(), symbol).address;
}

void GetSymbolSize(Call& call, size_t* size, const void* symbol) {
  RequireOutput(size);
  *size = call.runtime().registry.FindVariable(call.InContext(), symbol).size;
}

}  // namespace cuseam::runtime
