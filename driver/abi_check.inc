// Compares each row of a table with NVIDIA's typedef for that name and version. Define first:
//
//   CUSEAM_TABLE                           the table's file
//   CUSEAM_FIRST_DRIVER(method, version)   the first driver that has a row

#include <type_traits>

#include "cuseam/driver/cuda_compat.h"

#if __has_include(<cudaProfiler.h>)
#include <cudaProfiler.h>
#endif

namespace cuseam::abi_check {

struct NotInThisToolkit;

// Only a row that is newer than the toolkit may go without a typedef.
template <class Typedef, class Signature>
constexpr bool Agrees(int first_driver) {
  if (std::is_same_v<Typedef, NotInThisToolkit>) return first_driver > internal::kToolkitVersion;
  return std::is_same_v<Typedef, Signature*>;
}

#define CUSEAM_ROW(method, name, version, ...) using PFN_##name##_v##version = NotInThisToolkit;
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, ...) \
  using PFN_##name##_v##version = NotInThisToolkit;                                   \
  using PFN_##name##_v##thread_version##_##suffix = NotInThisToolkit;
#include CUSEAM_TABLE

// The typedefs that this toolkit has hide the placeholders above.
namespace toolkit {

#include <cudaTypedefs.h>
#if __has_include(<cudaProfiler.h>)
#include <cudaProfilerTypedefs.h>
#else
// cudaProfiler.h is a package of its own, which many installations leave out.
using PFN_cuProfilerStart_v4000 = CUresult (*)();
using PFN_cuProfilerStop_v4000 = CUresult (*)();
#endif

#define CUSEAM_CHECK(typedef_name, method, first_driver, parameters)     \
  static_assert(Agrees<typedef_name, CUresult parameters>(first_driver), \
                #method " does not match " #typedef_name);
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_CHECK(PFN_##name##_v##version, method, CUSEAM_FIRST_DRIVER(method, version), parameters)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  CUSEAM_CHECK(PFN_##name##_v##version, method, CUSEAM_FIRST_DRIVER(method, version), parameters) \
  CUSEAM_CHECK(PFN_##name##_v##thread_version##_##suffix, method,                                 \
               CUSEAM_FIRST_DRIVER(method, version), parameters)
#include CUSEAM_TABLE

}  // namespace toolkit
}  // namespace cuseam::abi_check
