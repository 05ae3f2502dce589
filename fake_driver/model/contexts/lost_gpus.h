// GPUs that a fault rule makes fall off the bus.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_LOST_GPUS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_LOST_GPUS_H_

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

class Call;

// What every call on a lost GPU gives.
inline constexpr CUresult kGpuIsLost = CUDA_ERROR_LAUNCH_FAILED;

// Counts a call on the current context's GPU, and faults that GPU's contexts once it is lost.
void CountTowardsLoss(Call& call);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_LOST_GPUS_H_
