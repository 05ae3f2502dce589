// What a communicator's kernel does.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_KERNEL_H_
#define CUSEAM_FAKE_DRIVER_NCCL_KERNEL_H_

#include <span>

#include "cuseam/fake_driver/nccl/communicator.h"

namespace cuseam::nccl {

// Runs the collectives in order, and then all the sends and receives together.
//
// It never ends well with work undone, unless the communicator is told to stop. If the ranks
// disagree, it faults. If one is missing, it sets the asynchronous error and waits, as on a GPU.
void RunOperations(const KernelLaunch& launch, Communicator& communicator, const Clique& clique,
                   std::span<const Operation> operations);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_KERNEL_H_
