// Running a kernel's PTX.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_RUNNING_KERNEL_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_RUNNING_KERNEL_H_

#include "cuseam/fake_driver/model/work/work.h"

namespace cuseam::model {

// Releases the lock while the kernel runs, and then fails if it faulted.
void RunProgram(const op::Launch& launch, Execution& execution);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_RUNNING_KERNEL_H_
