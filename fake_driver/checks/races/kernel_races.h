// Follows a kernel's instructions under the PTX memory model.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_KERNEL_RACES_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_KERNEL_RACES_H_

#include <memory>

#include "cuseam/fake_driver/checks/races/race_finder.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"

namespace cuseam::checks {

// For one resident cluster.
std::unique_ptr<ptx::Observer> ObserveRaces(RaceFinder& finder);

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_KERNEL_RACES_H_
