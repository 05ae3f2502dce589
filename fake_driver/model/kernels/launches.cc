#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/kernels/kernel_choice.h"
#include "cuseam/fake_driver/model/kernels/running_kernel.h"

namespace cuseam::model {
namespace {

using images::Extent;

struct Request {
  CUfunction function;
  Extent grid;
  Extent block;
  unsigned dynamic_shared;
  CUstream stream;
  void** arguments;
  void** extra;
  bool cooperative = false;
  std::optional<Extent> cluster;
  Extent preferred_cluster{};

  // In place of the function's own settings.
  std::optional<bool> any_cluster_size;
  std::optional<CUdevice_attribute> shared_limit;
};

// Exact for any extent within the limits of a GPU.
double Volume(const Extent& extent) { return 1.0 * extent[0] * extent[1] * extent[2]; }

void RequireExtent(const char* of, int axis, const Extent& extent, int limit) {
  if (extent[axis] > 0 && std::cmp_less_equal(extent[axis], limit)) return;
  Fail(CUDA_ERROR_INVALID_VALUE, std::string("the ") + of + "'s " + "xyz"[axis] + " is " +
                                     std::to_string(extent[axis]) + ", and must be from 1 to " +
                                     std::to_string(limit));
}

void CheckShape(const Request& request, const FunctionTraits& traits) {
  for (int axis = 0; axis < 3; ++axis) {
    RequireExtent("grid", axis, request.grid,
                  traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis));
    RequireExtent("block", axis, request.block,
                  traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis));
  }
  const double threads = Volume(request.block);
  Require(threads <= traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          "the block has more threads than the GPU allows");
  Require(threads <= traits.kernel.max_threads.value_or(UINT_MAX),
          "the block has more threads than the kernel's launch bounds allow");
  Require(traits.kernel.required_block.value_or(request.block) == request.block,
          "the block is not of the size that the kernel requires");
  Require(std::cmp_less_equal(request.dynamic_shared,
                              traits.Get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)),
          "the dynamic shared memory is more than the function's "
          "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES");
  Require(threads <= traits.Get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the block needs more registers than an SM has");
}

// A part of a GPU promises only as many SMs together as its split was aligned to.
unsigned LargestCluster(const FunctionTraits& traits, const SmResource& sms) {
  if (traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) == 0) return 1;
  const unsigned of_gpu =
      traits.Get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) != 0 ? 16 : 8;
  const bool is_whole = std::cmp_equal(
      SmCountOf(sms.tpcs), traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
  return is_whole || sms.for_large_clusters ? of_gpu : std::clamp(sms.alignment, 2U, of_gpu);
}

// Gives the cluster, if there is one.
std::optional<Extent> CheckCluster(const Request& request, const FunctionTraits& traits,
                                   const SmResource& sms) {
  const auto require = [](bool holds, const char* reason) {
    Require(holds, CUDA_ERROR_INVALID_CLUSTER_SIZE, reason);
  };
  Extent required{};
  for (int axis = 0; axis < 3; ++axis)
    required[axis] = traits.Get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis);
  const bool is_required = required != Extent{};
  if (!request.cluster && !is_required) {
    require(!traits.kernel.needs_cluster, "the kernel needs a cluster size");
    require(request.preferred_cluster == Extent{}, "a preferred cluster size needs a cluster size");
    return std::nullopt;
  }

  const Extent cluster = request.cluster.value_or(required);
  const Extent preferred =
      request.preferred_cluster != Extent{} ? request.preferred_cluster : cluster;
  require(!is_required || cluster == required,
          "the cluster is not of the size that the kernel requires");
  require(
      Volume(cluster) <= LargestCluster(traits, sms),
      "the cluster has more blocks than the GPU, or the context's part of it, allows this kernel");
  for (int axis = 0; axis < 3; ++axis) {
    require(cluster[axis] > 0 && preferred[axis] > 0, "a cluster dimension is 0");
    require(preferred[axis] % cluster[axis] == 0,
            "the preferred cluster is not a multiple of the cluster");
    require(request.grid[axis] % preferred[axis] == 0, "the grid is not a multiple of the cluster");
  }
  return cluster;
}

// The arguments come one by one, or packed in a buffer that `extra` names.
std::vector<std::byte> CopyArguments(const Request& request, const images::Kernel& kernel) {
  std::vector<std::byte> packed(kernel.ParameterBytes());
  const void* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (void** item = request.extra; item != nullptr && *item != CU_LAUNCH_PARAM_END; item += 2) {
    Require(*item == CU_LAUNCH_PARAM_BUFFER_POINTER || *item == CU_LAUNCH_PARAM_BUFFER_SIZE,
            "a key in `extra` is unknown");
    if (*item == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = item[1];
    if (*item == CU_LAUNCH_PARAM_BUFFER_SIZE) size = static_cast<const std::size_t*>(item[1]);
  }
  if (buffer != nullptr) {
    Require(request.arguments == nullptr,
            "the arguments are given both one by one and in a buffer");
    Require(size != nullptr, "the buffer of arguments has no size");
    Require(*size <= packed.size(), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
            "the buffer of arguments is larger than the kernel's parameters");
    std::copy_n(static_cast<const std::byte*>(buffer), *size, packed.begin());
    return packed;
  }
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    Require(request.arguments != nullptr, "the kernel has parameters, and no arguments are given");
    Require(request.arguments[i] != nullptr, "the pointer to an argument is null");
    std::memcpy(packed.data() + kernel.parameters[i].offset, request.arguments[i],
                kernel.parameters[i].size);
  }
  return packed;
}

op::Launch CheckLaunch(Call& call, const ContextPtr& context, const Request& request) {
  const std::shared_ptr<Function> function = FindFunctionOrKernel(call, request.function, context);
  Require(function->context == OwnerOf(context), CUDA_ERROR_INVALID_HANDLE,
          "the function was loaded in another context than the stream's");
  const FunctionTraits own = TraitsOf(*function);
  FunctionSettings settings = own.settings;
  if (request.shared_limit) {
    settings[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
        own.gpu.Attribute(*request.shared_limit) - static_cast<int>(own.kernel.shared_size);
  }
  if (request.any_cluster_size)
    settings[CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] = *request.any_cluster_size;
  const FunctionTraits traits = {own.image, own.kernel, own.gpu, settings, own.cache_config};
  CheckShape(request, traits);
  const std::optional<Extent> cluster = CheckCluster(request, traits, context->resources.sms);
  const unsigned blocks_per_sm =
      traits.BlocksPerSm(static_cast<int>(Volume(request.block)), request.dynamic_shared);
  Require(!request.cooperative ||
              Volume(request.grid) <= 1.0 * blocks_per_sm * SmCountOf(context->resources.sms.tpcs),
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
          "the context's SMs cannot hold all blocks of the cooperative grid at once");
  return {.function = function,
          .grid = request.grid,
          .block = request.block,
          .cluster = cluster,
          .is_cooperative = request.cooperative,
          .dynamic_shared = request.dynamic_shared,
          .blocks_per_sm = blocks_per_sm,
          .arguments = CopyArguments(request, traits.kernel)};
}

void CheckAndSubmit(Call& call, const Request& request) {
  const StreamPtr stream = FindStream(call, request.stream);
  op::Launch launch = CheckLaunch(call, stream->context, request);
  // Another thread may have changed anything while the lock was released.
  if (DecodeIfNeeded(call, *launch.function)) return CheckAndSubmit(call, request);
  ChooseWhatRuns(call.process(), launch);
  call.process().kernels.output.Flush();
  Submit(call, stream, std::move(launch));
}

// The ids of launch attributes, some of which older toolkits lack.
enum : unsigned {
  kSynchronizationPolicy = 3,
  kSyncDomainMap = 9,
  kSyncDomain,
  kPreferredCluster,
  kCompletionEvent,
  kUpdatableNode,
  kCarveout,
  kNvlinkScheduling = 16,
  kClusterMode,
  kSharedMemoryMode
};

bool TakesAttribute(const Call& call, unsigned id) {
  switch (id) {
    case kSyncDomainMap:
    case kSyncDomain:
      return call.Has(behaviour::kLaunchMemorySyncDomains);
    case kPreferredCluster:
      return call.Has(behaviour::kLaunchPreferredCluster);
    case kCompletionEvent:
      return call.Has(behaviour::kLaunchCompletionEvent);
    case kUpdatableNode:
      return call.Has(behaviour::kLaunchUpdatableNode);
    case kCarveout:
      return call.Has(behaviour::kLaunchCarveout);
    case kNvlinkScheduling:
      return call.Has(behaviour::kLaunchNvlinkScheduling);
    case kClusterMode:
    case kSharedMemoryMode:
      return call.Has(behaviour::kLaunchPortabilityModes);
    default:
      return id < kSyncDomainMap && id != kSynchronizationPolicy;  // That is for streams alone.
  }
}

// The attributes left out are hints, or allow an overlap that a stream need not make use of.
void Apply(Call& call, const CUlaunchAttribute& attribute, Request& request) {
  const auto id = static_cast<unsigned>(attribute.id);
  Require(TakesAttribute(call, id), "an attribute is not one that this driver takes for a launch");
  Extent words{};
  std::memcpy(words.data(), &attribute.value, sizeof words);
  if (id == kUpdatableNode) {
    Require(FindStream(call, request.stream)->capture != nullptr, CUDA_ERROR_NOT_SUPPORTED,
            "only a captured launch can be a node that the device updates");
    if (words[0] != 0) call.NotModelled("a node that the device can update");
  }
  if (id == kPreferredCluster) request.preferred_cluster = words;
  if (id == kClusterMode || id == kSharedMemoryMode) {
    constexpr unsigned kAllowNonPortable = 2;
    Require(words[0] <= kAllowNonPortable, "the mode of an attribute is unknown");
    if (words[0] == 0) return;
    const bool allows = words[0] == kAllowNonPortable;
    if (id == kClusterMode) request.any_cluster_size = allows;
    if (id == kSharedMemoryMode)
      request.shared_limit = allows ? CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
                                    : CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK;
  }
  if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT || id == kCompletionEvent) {
    call.NotModelled("events among its attributes");
  }
  if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    request.cooperative = attribute.value.cooperative != 0;
  if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) request.cluster = words;
}

}  // namespace

void Run(const op::Launch& launch, Execution& execution) {
  if (launch.stand_in != nullptr) return RunStandIn(launch, execution);
  if (launch.program != nullptr) return RunProgram(launch, execution);
  execution.process.notices.journal().Append(NoteKind::kKernelSkipped,
                                             launch.function->kernel->name);
}

void LaunchKernel(Call& call, CUfunction function, unsigned grid_x, unsigned grid_y,
                  unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                  unsigned dynamic_shared, CUstream stream, void** arguments, void** extra) {
  CheckAndSubmit(call, {function,
                        {grid_x, grid_y, grid_z},
                        {block_x, block_y, block_z},
                        dynamic_shared,
                        stream,
                        arguments,
                        extra});
}

void LaunchCooperativeKernel(Call& call, CUfunction function, unsigned grid_x, unsigned grid_y,
                             unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned dynamic_shared, CUstream stream, void** arguments) {
  CheckAndSubmit(call, {function,
                        {grid_x, grid_y, grid_z},
                        {block_x, block_y, block_z},
                        dynamic_shared,
                        stream,
                        arguments,
                        nullptr,
                        true});
}

void LaunchKernelEx(Call& call, const CUlaunchConfig* config, CUfunction function, void** arguments,
                    void** extra) {
  Require(config != nullptr, "the configuration is null");
  Require(config->numAttrs == 0 || config->attrs != nullptr, "the array of attributes is null");
  Request request{function,
                  {config->gridDimX, config->gridDimY, config->gridDimZ},
                  {config->blockDimX, config->blockDimY, config->blockDimZ},
                  config->sharedMemBytes,
                  config->hStream,
                  arguments,
                  extra};
  for (const CUlaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    Apply(call, attribute, request);
  }
  CheckAndSubmit(call, request);
}

}  // namespace cuseam::model
