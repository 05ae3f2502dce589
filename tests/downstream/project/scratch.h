// The project's own code, which takes its driver from the caller.
#ifndef SCRATCH_H_
#define SCRATCH_H_

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"

inline cuseam::Result<cuseam::OwnedDeviceMemory> AllocateZeros(cuseam::IDriver& driver,
                                                               size_t size) {
  CUSEAM_ASSIGN_OR_RETURN(auto memory, cuseam::AllocateDeviceMemory(driver, size));
  CUSEAM_CALL_OR_RETURN(driver, MemsetD8, memory.get(), 0, size);
  return memory;
}

#endif  // SCRATCH_H_
