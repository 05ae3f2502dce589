// The special registers, such as %tid.x.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SPECIALS_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SPECIALS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/launch.h"

namespace cuseam::ptx {

// A thread of a launch. A special register depends on no more of it than its bank allows.
struct Place {
  const Launch& launch;
  const Program& program;
  Extent block{};
  unsigned thread = 0;  // In its block.

  Extent ThreadIndex() const;
  unsigned RankInCluster() const;
};

struct Special {
  std::string_view name;
  Type type;
  Bank bank;  // kFrame for a clock, which is read anew each time.
  Bits (*value)(const Place& place, int axis);
  int axis = 0;
};

std::optional<std::uint32_t> FindSpecial(std::string_view name);
const Special& SpecialAt(std::uint32_t index);

// The instruction's target says which.
void ReadClock(Warp& warp, const Instruction& instruction, Mask lanes);

inline constexpr int kReservedShared = 1024;  // The driver's, which a kernel that uses it has last.

// Where a block's own shared memory starts, and how much it has.
std::uint32_t FirstSharedAddress(const Launch& launch);
std::size_t SharedBytesOf(const Program& program, const Launch& launch);

constexpr std::uint64_t VolumeOf(const Extent& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}
inline Extent ClusterOf(const Launch& launch) { return launch.cluster.value_or(Extent{1, 1, 1}); }

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SPECIALS_H_
