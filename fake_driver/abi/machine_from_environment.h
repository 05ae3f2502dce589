#ifndef CUSEAM_FAKE_DRIVER_ABI_MACHINE_FROM_ENVIRONMENT_H_
#define CUSEAM_FAKE_DRIVER_ABI_MACHINE_FROM_ENVIRONMENT_H_

#include "cuseam/fake_driver/live_machine/live_machine.h"

namespace cuseam::abi {

// How the names of this library's variables end. The core and the mask each define it.
const char* VariableSuffix();

// The machine that the launcher described. With no launcher, a default machine that this process
// shares with the children it forks.
model::LiveMachine MachineFromEnvironment();

model::LookupTrail& LookupsOfProcess();

Release ReleaseOfShell(int version);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_MACHINE_FROM_ENVIRONMENT_H_
