// Follows undefined values through a kernel's registers, until one decides something.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_VALUES_KERNEL_VALUES_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_VALUES_KERNEL_VALUES_H_

#include <memory>
#include <set>

#include "cuseam/fake_driver/checks/actor.h"
#include "cuseam/fake_driver/checks/reporter.h"
#include "cuseam/fake_driver/checks/values/definedness.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"

namespace cuseam::checks {

// What the observers of one launch share.
struct ValueSearch {
  Definedness& memory;
  Reporter& reporter;
  const Actor& actor;
  std::set<const ptx::Site*> reported;
};

std::unique_ptr<ptx::Observer> ObserveValues(ValueSearch& search, ptx::Cluster& cluster);

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_VALUES_KERNEL_VALUES_H_
