// The first link of a call's chain: whether the machine's libcuda has the function at all.
#ifndef CUSEAM_FAKE_DRIVER_HARNESS_GATE_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_GATE_H_

#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

inline bool IsHidden(const MachineDescription& machine, std::string_view lookup_name) {
  return machine.hidden.contains(lookup_name);
}

inline bool PassesGate(const MachineDescription& machine, const internal::Export& function) {
  return function.IsIn(machine.release.version) && !IsHidden(machine, function.name);
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_GATE_H_
