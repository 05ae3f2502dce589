// The arguments that the real NVML follows without a check. The fake refuses them as it does any
// other, so it has to say that a program which copes with the error would not have got one.
#ifndef CUSEAM_FAKE_DRIVER_NVML_CRASHES_H_
#define CUSEAM_FAKE_DRIVER_NVML_CRASHES_H_

#include <optional>
#include <string_view>

#include "cuseam/driver/invocation.h"

namespace cuseam::nvml {

// The name of one that is invalid in this call, if any is.
std::optional<std::string_view> FindFatalArgument(const internal::AnyCall& call, bool names_a_gpu);

}  // namespace cuseam::nvml

#endif  // CUSEAM_FAKE_DRIVER_NVML_CRASHES_H_
