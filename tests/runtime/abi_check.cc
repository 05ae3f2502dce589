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
static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
static_assert(sizeof(CUmemPoolProps) == sizeof(cudaMemPoolProps));
#if CUDART_VERSION >= 12080
static_assert(sizeof(CopyAttributes) == sizeof(cudaMemcpyAttributes));
#endif

}  // namespace toolkit
}  // namespace cuseam::runtime::abi_check
