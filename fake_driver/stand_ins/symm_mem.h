// The stand-ins for symm_mem's kernels. `cuseam run` always has them, as a plug-in.

#ifndef CUSEAM_FAKE_DRIVER_STAND_INS_SYMM_MEM_H_
#define CUSEAM_FAKE_DRIVER_STAND_INS_SYMM_MEM_H_

#include <span>
#include <utility>

#include "cuseam/fake_driver/stand_in.h"

namespace cuseam {

using NamedStandIn = std::pair<const char*, void (*)(const KernelLaunch&)>;

std::span<const NamedStandIn> SymmMemStandIns();

// For a FakeDriver.
template <class Driver>
void AddSymmMemStandIns(Driver& driver) {
  for (const auto& [kernel, stand_in] : SymmMemStandIns()) driver.AddStandIn(kernel, stand_in);
}

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_STAND_INS_SYMM_MEM_H_
