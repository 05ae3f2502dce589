#include <algorithm>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// These are read-only, and older toolkits lack them.
constexpr int kLimitSharedMemorySize = 7;
constexpr int kLimitCigEnabled = 8;
constexpr int kLimitCigFallback = 9;

std::size_t MostPersistingL2(const Context& context) {
  return context.device->model->Attribute(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
}

// Fails for a limit that this device or release does not have.
std::size_t DefaultLimit(const Call& call, const Context& context, int limit) {
  const GpuModel& model = *context.device->model;
  switch (limit) {
    case CU_LIMIT_STACK_SIZE:
      return 1024;
    case CU_LIMIT_PRINTF_FIFO_SIZE:
      return 64 * kKiB * model.sm_count();
    case CU_LIMIT_MALLOC_HEAP_SIZE:
      return MallocHeapSize(context);
    case CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH:
      Require(model.compute_capability() < 90 || !call.Has(behaviour::kNoSyncDepthFromHopper),
              CUDA_ERROR_UNSUPPORTED_LIMIT,
              "GPUs of compute capability 9.0 and above do not have the limit");
      return 2;
    case CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT:
      return 2048;
    case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
      return 64;
    case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
      return MostPersistingL2(context) / 10 * 3;
    case kLimitSharedMemorySize:
      return model.Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    case kLimitCigEnabled:
      return 0;
    default:
      Require(limit != kLimitCigFallback, CUDA_ERROR_UNSUPPORTED_LIMIT,
              "the limit is only for CUDA in Graphics");
      Fail(CUDA_ERROR_INVALID_VALUE, "this driver does not know the limit");
  }
}

std::size_t GrantedLimit(const Context& context, int limit, std::size_t wanted) {
  switch (limit) {
    case CU_LIMIT_STACK_SIZE:
      Require(wanted < 512 * kKiB, "a thread's stack must be smaller than 512 KiB");
      return RoundUp(wanted, 16);
    case CU_LIMIT_PRINTF_FIFO_SIZE:
      return std::max(wanted, 512 * kKiB);
    case CU_LIMIT_MALLOC_HEAP_SIZE:
      return std::max(wanted, 4 * kMiB);
    case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
      Require(wanted <= 128, "the L2 fetch granularity is at most 128 bytes");
      return wanted;
    case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
      RequireFeature(*context.device->model, CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE,
                     CUDA_ERROR_UNSUPPORTED_LIMIT);
      Require(wanted <= MostPersistingL2(context), "the GPU cannot set that much L2 cache aside");
      return RoundUp(wanted, std::max<std::size_t>(MostPersistingL2(context) / 10, 1));
    default:
      Require(limit < kLimitSharedMemorySize, CUDA_ERROR_NOT_PERMITTED, "the limit is read-only");
      return wanted;
  }
}

}  // namespace

std::size_t MallocHeapSize(const Context& owner) {
  const auto changed = owner.changed_limits.find(CU_LIMIT_MALLOC_HEAP_SIZE);
  return changed != owner.changed_limits.end() ? changed->second : 8 * kMiB;
}

void RequireKnownBankSize(CUsharedconfig config) {
  Require(static_cast<unsigned>(config) <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE,
          "the size of a bank is unknown");
}

void CtxGetSharedMemConfig(Call& call, CUsharedconfig* config) {
  CurrentContext(call);
  RequireOutput(config);
  *config = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
}

void CtxSetSharedMemConfig(Call& call, CUsharedconfig config) {
  CurrentContext(call);
  RequireKnownBankSize(config);
}

// No program can see what is in the cache.
void CtxResetPersistingL2Cache(Call& call) {
  RequireFeature(*CurrentContext(call)->device->model,
                 CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
}

void CtxGetExecAffinity(Call& call, CUexecAffinityParam* affinity, CUexecAffinityType type) {
  const ContextPtr context = CurrentContext(call);
  RequireOutput(affinity);
  Require(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY,
          "the type of affinity is unknown");
  *affinity = {type, {{SmCountOf(context->resources.sms.tpcs)}}};
}

// No network card writes to the fake's memory.
void FlushGPUDirectRDMAWrites(Call& call, CUflushGPUDirectRDMAWritesTarget target,
                              CUflushGPUDirectRDMAWritesScope scope) {
  const GpuModel& gpu = *CurrentContext(call)->device->model;
  Require(target == CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TARGET_CURRENT_CTX, "the target is unknown");
  Require(scope == CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_OWNER ||
              scope == CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_ALL_DEVICES,
          "the scope is unknown");
  Require((gpu.Attribute(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS) &
           CU_FLUSH_GPU_DIRECT_RDMA_WRITES_OPTION_HOST) != 0,
          CUDA_ERROR_NOT_SUPPORTED, "the GPU cannot flush remote writes");
}

void CtxGetDevice(Call& call, CUdevice* device) { CtxGetDeviceV2(call, device, nullptr); }

void CtxGetDeviceV2(Call& call, CUdevice* device, CUcontext context) {
  call.process();
  RequireOutput(device);
  *device = FindContext(call, context)->device->ordinal;
}

void CtxGetId(Call& call, CUcontext context, unsigned long long* id) {
  const ContextPtr found = FindContext(call, context);
  RequireOutput(id);
  Require(found->alive, CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been destroyed or reset");
  *id = found->id;
}

void CtxGetApiVersion(Call& call, CUcontext context, unsigned* version) {
  const ContextPtr found = FindContext(call, context);
  RequireOutput(version);
  Require(found->alive, CUDA_ERROR_INVALID_CONTEXT, "the context has been destroyed or reset");
  *version = found->api_version;
}

void CtxGetFlags(Call& call, unsigned* flags) {
  call.process();
  RequireOutput(flags);
  const Context& context = FindContext(call, nullptr)->owner();
  *flags = context.flags | (context.is_primary() ? unsigned{CU_CTX_MAP_HOST} : 0);
}

void CtxSetFlags(Call& call, unsigned flags) {
  Context& context = CurrentContext(call)->owner();
  RequireValidContextFlags(flags);
  context.flags = context.is_primary() ? flags & ~CU_CTX_MAP_HOST : flags;
}

void CtxGetLimit(Call& call, size_t* value, CUlimit limit) {
  const Context& context = CurrentContext(call)->owner();
  RequireOutput(value);
  const auto changed = context.changed_limits.find(limit);
  *value = changed != context.changed_limits.end() ? changed->second
                                                   : DefaultLimit(call, context, limit);
}

void CtxSetLimit(Call& call, CUlimit limit, size_t value) {
  Context& context = CurrentContext(call)->owner();
  DefaultLimit(call, context, limit);
  Require(limit != CU_LIMIT_MALLOC_HEAP_SIZE || !call.process().kernels.heaps.contains(context.id),
          "the heap's size is fixed once a kernel has called malloc");
  context.changed_limits[limit] = GrantedLimit(context, limit, value);
}

void CtxGetCacheConfig(Call& call, CUfunc_cache* config) {
  const Context& context = CurrentContext(call)->owner();
  RequireOutput(config);
  *config = context.cache_config;
}

void CtxSetCacheConfig(Call& call, CUfunc_cache config) {
  Context& context = CurrentContext(call)->owner();
  Require(static_cast<unsigned>(config) <= CU_FUNC_CACHE_PREFER_EQUAL,
          "the cache configuration is unknown");
  context.cache_config = config;
}

void CtxGetStreamPriorityRange(Call& call, int* least, int* greatest) {
  const GpuModel& gpu = *CurrentContext(call)->device->model;
  SetIfWanted(least, 0);
  SetIfWanted(greatest, ClampPriority(gpu, kGreatestPriority));
}

// With no profiler attached, the driver too only checks for a context.
void ProfilerStart(Call& call) { CurrentContext(call); }
void ProfilerStop(Call& call) { CurrentContext(call); }

}  // namespace cuseam::model
