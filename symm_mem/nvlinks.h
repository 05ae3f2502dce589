// Internal: NVLink topology, from NVML.

#ifndef CUSEAM_SYMM_MEM_NVLINKS_H_
#define CUSEAM_SYMM_MEM_NVLINKS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam {
class INvml;
}  // namespace cuseam

namespace cuseam::symm {

// GPUs are named by their PCI address, plus 1. All zeros means that NVML could not say.
struct Links {
  static constexpr std::uint64_t kSwitch = UINT64_MAX;

  std::uint64_t self = 0;
  std::array<std::uint64_t, 18> far_ends{};
};

Links FindLinks(INvml& nvml, const CUuuid& gpu);

std::optional<unsigned> LinksBetween(const Links& ours, const Links& theirs);

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_NVLINKS_H_
