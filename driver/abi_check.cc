// Compares each row of the table with NVIDIA's typedef for that name and version.

#include <type_traits>

#include "cuseam/driver/entry_point.h"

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
#include "cuseam/driver/entry_points.inc"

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

#define CUSEAM_CHECK(typedef_name, method, parameters)                                             \
  static_assert(Agrees<typedef_name, CUresult parameters>(FirstDriverWith(EntryPoint::k##method)), \
                #method " does not match " #typedef_name);
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_CHECK(PFN_##name##_v##version, method, parameters)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  CUSEAM_CHECK(PFN_##name##_v##version, method, parameters)                                       \
  CUSEAM_CHECK(PFN_##name##_v##thread_version##_##suffix, method, parameters)
#include "cuseam/driver/entry_points.inc"

}  // namespace toolkit
}  // namespace cuseam::abi_check
