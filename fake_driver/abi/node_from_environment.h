#ifndef CUSEAM_FAKE_DRIVER_ABI_NODE_FROM_ENVIRONMENT_H_
#define CUSEAM_FAKE_DRIVER_ABI_NODE_FROM_ENVIRONMENT_H_

#include <memory>

#include "cuseam/fake_driver/model/node.h"

namespace cuseam::abi {

// The machine that the launcher described, with the driver of a given release. With no launcher, a
// default machine that this process shares with the children it forks.
std::shared_ptr<const model::Node> NodeFromEnvironment(int release);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_NODE_FROM_ENVIRONMENT_H_
