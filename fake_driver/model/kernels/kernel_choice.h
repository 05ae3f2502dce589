// Whether a launch runs a stand-in, the kernel's PTX, or nothing.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_CHOICE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_CHOICE_H_

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

// Decodes the function's PTX if a launch would run it, and nobody has tried yet. Then it releases
// the lock meanwhile, and gives true.
bool DecodeIfNeeded(Call& call, Function& function);

// Says what the launch is to run. If it can run nothing and may not skip, says why and fails.
void ChooseWhatRuns(Process& process, op::Launch& launch);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_CHOICE_H_
