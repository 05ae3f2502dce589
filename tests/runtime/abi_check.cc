// Compares the fake runtime's signatures and layouts with the headers that this is compiled
// against.

#include <cstddef>
#include <type_traits>

#include <cuda.h>

#include "cuseam/fake_driver/runtime/types.h"

namespace cuseam::runtime::abi_check {

struct NotInTheseHeaders {};

// Whether two types are passed alike. An address is an integer to the driver.
template <class Ours, class Theirs>
constexpr bool kAlike =
    sizeof(Ours) == sizeof(Theirs) && std::is_class_v<Ours> == std::is_class_v<Theirs>;

template <class... Ours, class Error, class... Theirs>
constexpr bool Agree(CUresult (*)(Ours...), Error (*)(Theirs...)) {
  return (kAlike<Ours, Theirs> && ...);
}

constexpr bool Agree(auto /*ours*/, const NotInTheseHeaders* /*theirs*/) { return true; }

// NOLINTBEGIN: the names are NVIDIA's.
#define CUSEAM_RUNTIME_MAJOR (CUDA_VERSION / 1000)
#define CUSEAM_RUNTIME_ROW(symbol, ...) [[maybe_unused]] constexpr NotInTheseHeaders symbol;
#include "cuseam/fake_driver/runtime/entry_points.inc"
// NOLINTEND

// The declarations that this toolkit has hide the placeholders above.
namespace toolkit {

#define __CUDA_API_VERSION_INTERNAL  // NOLINT(bugprone-reserved-identifier): no macros rename then.
#define CUDA_ENABLE_DEPRECATED
#include <cuda_runtime_api.h>

#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments) \
  static_assert(Agree(static_cast<CUresult(*) parameters>(nullptr), \
                      static_cast<decltype(&symbol)>(nullptr)),     \
                #symbol);
#include "cuseam/fake_driver/runtime/entry_points.inc"

#define CUSEAM_SAME(Ours, ours, Theirs, theirs)                     \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) && \
                sizeof(Ours::ours) == sizeof(Theirs::theirs));

using Properties =
    std::conditional_t<CUSEAM_RUNTIME_MAJOR == 12, DeviceProperties12, DeviceProperties13>;
#define CUSEAM_PROPERTY(type, field, attribute) \
  CUSEAM_SAME(Properties, field, cudaDeviceProp, field)
#define CUSEAM_PROPERTIES(field, ...) CUSEAM_SAME(Properties, field, cudaDeviceProp, field)
#include "cuseam/fake_driver/runtime/device_properties.inc"

CUSEAM_SAME(DeviceIdentity, totalGlobalMem, cudaDeviceProp, totalGlobalMem)
CUSEAM_SAME(FunctionAttributes, max_threads, cudaFuncAttributes, maxThreadsPerBlock)
CUSEAM_SAME(FunctionAttributes, any_cluster_size, cudaFuncAttributes, nonPortableClusterSizeAllowed)
CUSEAM_SAME(PointerAttributes, on_host, cudaPointerAttributes, hostPointer)
CUSEAM_SAME(LaunchConfig, attribute_count, cudaLaunchConfig_t, numAttrs)
static_assert(offsetof(LaunchConfig, stream) == offsetof(cudaLaunchConfig_t, stream));

// Arrays, textures and their copies.
CUSEAM_SAME(ChannelFormat, kind, cudaChannelFormatDesc, f)
CUSEAM_SAME(Copy3D, to.memory, cudaMemcpy3DParms, dstPtr)
CUSEAM_SAME(Copy3D, direction, cudaMemcpy3DParms, kind)
CUSEAM_SAME(PeerCopy3D, to_device, cudaMemcpy3DPeerParms, dstDevice)
CUSEAM_SAME(PeerCopy3D, size, cudaMemcpy3DPeerParms, extent)
CUSEAM_SAME(Resource, linear, cudaResourceDesc, res.linear)
CUSEAM_SAME(Resource, pitched, cudaResourceDesc, res.pitch2D)
CUSEAM_SAME(Sampler, border, cudaTextureDesc, borderColor)
CUSEAM_SAME(Sampler, is_seamless, cudaTextureDesc, seamlessCubemap)
CUSEAM_SAME(ResourceView, last_layer, cudaResourceViewDesc, lastLayer)
static_assert(sizeof(CUDA_ARRAY_MEMORY_REQUIREMENTS) == sizeof(cudaArrayMemoryRequirements));
static_assert(sizeof(CUDA_ARRAY_SPARSE_PROPERTIES) == sizeof(cudaArraySparseProperties));

CUSEAM_SAME(KernelNode, block, cudaKernelNodeParams, blockDim)
CUSEAM_SAME(KernelNode, extra, cudaKernelNodeParams, extra)

// The structures that go through to the driver as they are.
static_assert(sizeof(CUipcEventHandle) == sizeof(cudaIpcEventHandle_t));
static_assert(sizeof(CUipcMemHandle) == sizeof(cudaIpcMemHandle_t));
static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
CUSEAM_SAME(CUlaunchAttribute, id, cudaLaunchAttribute, id)
CUSEAM_SAME(CUlaunchAttribute, value, cudaLaunchAttribute, val)
static_assert(sizeof(CUmemLocation) == sizeof(cudaMemLocation));
CUSEAM_SAME(CUmemLocation, type, cudaMemLocation, type)
CUSEAM_SAME(CUmemLocation, id, cudaMemLocation, id)
static_assert(sizeof(CUmemAccessDesc) == sizeof(cudaMemAccessDesc));
CUSEAM_SAME(CUmemAccessDesc, location, cudaMemAccessDesc, location)
CUSEAM_SAME(CUmemAccessDesc, flags, cudaMemAccessDesc, flags)
CUSEAM_SAME(CUDA_MEMSET_NODE_PARAMS, height, cudaMemsetParams, height)
CUSEAM_SAME(CUDA_HOST_NODE_PARAMS, userData, cudaHostNodeParams, userData)
CUSEAM_SAME(CUDA_MEM_ALLOC_NODE_PARAMS, dptr, cudaMemAllocNodeParams, dptr)
CUSEAM_SAME(CUDA_GRAPH_INSTANTIATE_PARAMS, result_out, cudaGraphInstantiateParams, result_out)
static_assert(offsetof(CUgraphExecUpdateResultInfo, errorFromNode) ==
              offsetof(cudaGraphExecUpdateResultInfo, errorFromNode));
static_assert(sizeof(CUmemPoolPtrExportData) == sizeof(cudaMemPoolPtrExportData));
static_assert(sizeof(CUmemPoolProps) == sizeof(cudaMemPoolProps));
CUSEAM_SAME(CUmemPoolProps, allocType, cudaMemPoolProps, allocType)
CUSEAM_SAME(CUmemPoolProps, handleTypes, cudaMemPoolProps, handleTypes)
CUSEAM_SAME(CUmemPoolProps, location, cudaMemPoolProps, location)

#if CUDART_VERSION >= 12080
CUSEAM_SAME(CUmemPoolProps, maxSize, cudaMemPoolProps, maxSize)
static_assert(sizeof(CUgraphEdgeData) == sizeof(cudaGraphEdgeData));
CUSEAM_SAME(CUgraphEdgeData, from_port, cudaGraphEdgeData, from_port)
CUSEAM_SAME(CUgraphEdgeData, to_port, cudaGraphEdgeData, to_port)
CUSEAM_SAME(CUgraphEdgeData, type, cudaGraphEdgeData, type)
static_assert(sizeof(CUmemcpyAttributes) == sizeof(cudaMemcpyAttributes));
CUSEAM_SAME(CUmemcpyAttributes, srcLocHint, cudaMemcpyAttributes, srcLocHint)
CUSEAM_SAME(CUmemcpyAttributes, dstLocHint, cudaMemcpyAttributes, dstLocHint)
CUSEAM_SAME(CUmemcpyAttributes, flags, cudaMemcpyAttributes, flags)
static_assert(sizeof(CUDA_MEMCPY3D_BATCH_OP) == sizeof(cudaMemcpy3DBatchOp));
CUSEAM_SAME(CUDA_MEMCPY3D_BATCH_OP, flags, cudaMemcpy3DBatchOp, flags)
#endif

}  // namespace toolkit
}  // namespace cuseam::runtime::abi_check
