// Finds out whether a feature works by using it, because attributes advertise what does not.
// An error says why not, and what to do.

#ifndef CUSEAM_TOOLS_INSPECT_TRIALS_H_
#define CUSEAM_TOOLS_INSPECT_TRIALS_H_

#include "cuseam/driver/driver.h"

namespace cuseam::inspect {

Result<> TryVirtualMemory(IDriver& driver, CUdevice device);
Result<> TryFabricHandles(IDriver& driver, CUdevice device);
Result<> TryMulticast(IDriver& driver, CUdevice device);
Result<> TryGreenContexts(IDriver& driver, CUdevice device);
Result<> TryWorkqueues(IDriver& driver, CUdevice device);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_TRIALS_H_
