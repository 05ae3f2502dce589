// Internal: the device and context of this rank.

#ifndef CUSEAM_SYMM_MEM_PLACE_H_
#define CUSEAM_SYMM_MEM_PLACE_H_

#include <optional>

#include "cuseam/driver/owners.h"

namespace cuseam::symm {

struct Place {
  // Makes the context current until the result is destroyed, if it is not already.
  Result<std::optional<ScopedContext>> Enter() const;

  // Waits for all of the context's work. It is for tear-down, and so only warns.
  void Drain() const;

  IDriver* driver = nullptr;
  CUcontext context = nullptr;
  CUdevice device = 0;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_PLACE_H_
