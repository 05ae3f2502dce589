// Which grids, blocks and clusters a kernel can have, and how many clusters fit at once.

#include <algorithm>
#include <span>
#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/kernels/launch_request.h"

namespace cuseam::model {
namespace {

using images::Extent;

// Exact for any extent within the limits of a GPU.
double Volume(const Extent& extent) { return 1.0 * extent[0] * extent[1] * extent[2]; }

void RequireExtent(const char* of, int axis, const Extent& extent, int limit) {
  if (extent[axis] > 0 && std::cmp_less_equal(extent[axis], limit)) return;
  Fail(CUDA_ERROR_INVALID_VALUE, std::string("the ") + of + "'s " + "xyz"[axis] + " is " +
                                     std::to_string(extent[axis]) + ", and must be from 1 to " +
                                     std::to_string(limit));
}

void CheckShape(const op::Launch& launch, const FunctionTraits& traits) {
  for (int axis = 0; axis < 3; ++axis) {
    RequireExtent("grid", axis, launch.grid,
                  traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis));
    RequireExtent("block", axis, launch.block,
                  traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis));
  }
  const double threads = Volume(launch.block);
  Require(threads <= traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          "the block has more threads than the GPU allows");
  Require(threads <= traits.kernel.max_threads.value_or(UINT_MAX),
          "the block has more threads than the kernel's launch bounds allow");
  Require(traits.kernel.required_block.value_or(launch.block) == launch.block,
          "the block is not of the size that the kernel requires");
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
std::optional<Extent> CheckCluster(const op::Launch& launch, const FunctionTraits& traits,
                                   const SmResource& sms) {
  const auto require = [](bool holds, const char* reason) {
    Require(holds, CUDA_ERROR_INVALID_CLUSTER_SIZE, reason);
  };
  Extent required{};
  for (int axis = 0; axis < 3; ++axis)
    required[axis] = traits.Get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis);
  const bool is_required = required != Extent{};
  if (!launch.attributes.cluster && !is_required) {
    require(!traits.kernel.needs_cluster, "the kernel needs a cluster size");
    require(launch.attributes.preferred_cluster == Extent{},
            "a preferred cluster size needs a cluster size");
    return std::nullopt;
  }

  const Extent cluster = launch.attributes.cluster.value_or(required);
  const Extent preferred = launch.attributes.preferred_cluster != Extent{}
                               ? launch.attributes.preferred_cluster
                               : cluster;
  require(!is_required || cluster == required,
          "the cluster is not of the size that the kernel requires");
  require(
      Volume(cluster) <= LargestCluster(traits, sms),
      "the cluster has more blocks than the GPU, or the context's part of it, allows this kernel");
  for (int axis = 0; axis < 3; ++axis) {
    require(cluster[axis] > 0 && preferred[axis] > 0, "a cluster dimension is 0");
    require(preferred[axis] % cluster[axis] == 0,
            "the preferred cluster is not a multiple of the cluster");
    require(launch.grid[axis] % preferred[axis] == 0, "the grid is not a multiple of the cluster");
  }
  return cluster;
}

// What the two questions about clusters start from.
struct ClusterQuestion {
  ContextPtr context;
  op::Launch launch;  // Its cluster is empty if neither the kernel nor the caller has one.
  unsigned largest = 0;
};

ClusterQuestion AskAboutClusters(Call& call, const int* answer, CUfunction function,
                                 const CUlaunchConfig* config) {
  RequireOutput(answer);
  Require(function != nullptr && config != nullptr, "the function or the configuration is null");
  Require(config->numAttrs == 0 || config->attrs != nullptr, "the array of attributes is null");
  const ContextPtr context = FindStream(call, config->hStream)->context;
  op::Launch launch = {.function = FindForOccupancy(call, function, context),
                       .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                       .block = {config->blockDimX, config->blockDimY, config->blockDimZ}};
  for (const CUlaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      launch.attributes.cluster = MemberOf<Extent>(attribute.value);
  }
  const FunctionTraits traits = TraitsOf(*launch.function);
  Require(traits.gpu.Attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) != 0, CUDA_ERROR_NOT_SUPPORTED,
          "the GPU does not have clusters");
  launch.blocks_per_sm = traits.BlocksPerSm(
      static_cast<int>(std::min<double>(Volume(launch.block), INT_MAX)), config->sharedMemBytes);
  launch.cluster = CheckCluster(launch, traits, context->resources.sms);
  return {context, launch, LargestCluster(traits, context->resources.sms)};
}

}  // namespace

void CheckShapeOfLaunch(const Context& context, op::Launch& launch) {
  using enum LaunchAttributes::Portability;
  const LaunchAttributes& attributes = launch.attributes;
  const FunctionTraits own = TraitsOf(*launch.function);
  FunctionSettings settings = own.settings;
  if (attributes.shared_memory_mode != kAsTheFunctionSays) {
    settings[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
        own.gpu.Attribute(attributes.shared_memory_mode == kWaived
                              ? CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
                              : CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) -
        static_cast<int>(own.kernel.shared_size);
  }
  if (attributes.cluster_mode != kAsTheFunctionSays)
    settings[CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] =
        attributes.cluster_mode == kWaived;
  const FunctionTraits traits = {own.image, own.kernel, own.gpu, settings, own.cache_config};
  if (attributes.cooperative != 0) RequireFeature(own.gpu, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
  CheckShape(launch, traits);
  launch.cluster = CheckCluster(launch, traits, context.resources.sms);
  launch.blocks_per_sm =
      traits.BlocksPerSm(static_cast<int>(Volume(launch.block)), launch.dynamic_shared);
  Require(
      attributes.cooperative == 0 ||
          Volume(launch.grid) <= 1.0 * launch.blocks_per_sm * SmCountOf(context.resources.sms.tpcs),
      CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
      "the context's SMs cannot hold all blocks of the cooperative grid at once");
  Require(std::cmp_less_equal(launch.dynamic_shared,
                              traits.Get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)),
          "the dynamic shared memory is more than the function's "
          "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES");
}

void OccupancyMaxActiveClusters(Call& call, int* clusters, CUfunction function,
                                const CUlaunchConfig* config) {
  constexpr unsigned kMostBlocksOfClustersOnAnSm = 8;
  const auto [context, launch, largest] = AskAboutClusters(call, clusters, function, config);
  *clusters =
      !launch.cluster
          ? 0
          : static_cast<int>(
                Chip(*context->device->model)
                    .ClustersThatFit(context->resources.sms.tpcs,
                                     static_cast<unsigned>(Volume(*launch.cluster)),
                                     std::min(launch.blocks_per_sm, kMostBlocksOfClustersOnAnSm)));
}

void OccupancyMaxPotentialClusterSize(Call& call, int* size, CUfunction function,
                                      const CUlaunchConfig* config) {
  const auto [context, launch, largest] = AskAboutClusters(call, size, function, config);
  *size = launch.blocks_per_sm == 0 ? 0 : static_cast<int>(largest);
}

}  // namespace cuseam::model
