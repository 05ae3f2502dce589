// What the driver's compiler would find in PTX as it loads.
#ifndef CUSEAM_FAKE_DRIVER_PTX_CHECK_H_
#define CUSEAM_FAKE_DRIVER_PTX_CHECK_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

struct KernelNeeds {
  const Function* kernel;
  std::size_t shared_bytes;  // With those of the functions that it calls.
  std::size_t local_bytes;
};

struct Findings {
  std::vector<KernelNeeds> kernels;
  std::vector<std::string> imports;  // What it uses, and only another unit could define.
  std::vector<std::string> exports;
};

// Checks every instruction, and decodes none. Fails with CUDA_ERROR_INVALID_PTX.
Findings Check(const Unit& unit);

// Whether the unit has a definition of that name for other units.
bool Exports(const Unit& unit, const std::string& name);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_CHECK_H_
