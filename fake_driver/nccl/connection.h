// NCCL connects ranks when an operation first needs it, and the host waits for that. So one thread
// that drives several ranks without a group hangs.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_CONNECTION_H_
#define CUSEAM_FAKE_DRIVER_NCCL_CONNECTION_H_

#include <span>

#include "cuseam/fake_driver/nccl/clique.h"
#include "cuseam/fake_driver/nccl/operation.h"

namespace cuseam::nccl {

// Opens this rank's ends of the pipes that the operations use.
void OfferConnections(const Clique& clique, std::span<const Operation> operations);

// Waits until the other ends are open.
void AwaitConnections(const Clique& clique, std::span<const Operation> operations,
                      const std::function<void()>& on_idle);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_CONNECTION_H_
