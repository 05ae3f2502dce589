// The fake's runtime calls the fake's driver, where its work is seen. NVIDIA's does so out of
// sight, so each of its functions stands for the driver's function that does the same.
#ifndef CUSEAM_FAKE_DRIVER_HARNESS_RUNTIME_TWINS_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_RUNTIME_TWINS_H_

#include "cuseam/driver/callees.h"

namespace cuseam::model {

// A function of another library, or one with no twin, is its own.
internal::Callee TwinOf(internal::Callee callee);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_RUNTIME_TWINS_H_
