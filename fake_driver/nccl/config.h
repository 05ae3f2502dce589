// The settings of a communicator, and of one collective. Most only tune NCCL, and are just checked.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_CONFIG_H_
#define CUSEAM_FAKE_DRIVER_NCCL_CONFIG_H_

#include "cuseam/fake_driver/nccl/library.h"

namespace cuseam::nccl {

// Checks the configuration, and says whether the communicator blocks. `otherwise` is for a null
// one.
bool ReadBlocking(const ncclConfig_t* config, bool otherwise = true);

void CheckCollectiveConfig(const Call& call, const ncclCollConfig_t* config);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_CONFIG_H_
