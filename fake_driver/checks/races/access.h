// An access, as the search for races takes it.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_ACCESS_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_ACCESS_H_

#include <cstdint>

#include "cuseam/fake_driver/checks/races/marks.h"
#include "cuseam/fake_driver/checks/races/strand.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"

namespace cuseam::checks {

struct Access {
  bool is_strong() const { return stamp.is_strong(); }
  bool writes() const { return stamp.writes(); }

  // Takes a touch's bytes and lanes, and gives the stamp that it then has.
  Stamp Take(Stamp common, const ptx::Touch& touch) {
    const bool is_run = touch.lanes > 1 && !touch.is_broadcast;
    bytes = {touch.bytes, touch.extent()};
    address = touch.address;
    lanes = ~Mask{0} >> (ptx::kLanes - touch.lanes) << touch.first_lane;
    return stamp = common.With(Stamp::kHasTwins, touch.is_broadcast)
                       .WithLanes(touch.first_lane,
                                  is_run ? std::countr_zero(touch.size) : kSectorShift);
  }

  Bytes bytes;
  std::uint64_t address;  // For a finding.
  Stamp stamp;            // Its lane is that of the first byte, and it is never asynchronous.
  Mask lanes = 1;         // That make this access, of those that run the instruction.
  Mask running = 1;
  Mask alive = 1;
  const ptx::Meaning* meaning;
  ptx::Queue queue = ptx::Queue::kNone;
  bool is_shared = false;
  bool is_seen_by_host = false;
  bool observes = false;      // A strong access that reads a value, which is used.
  bool has_no_value = false;  // An allocation or a free, which counts as a write.
};

// How far apart two threads are.
enum class Distance : std::uint8_t { kWarp, kBlock, kCluster, kLaunch, kOperations };

// Who left a mark, as one who finds it sees them.
struct Author {
  // The least that takes in both.
  Scope ScopeWith(const Operation& finder) const {
    if (distance <= Distance::kCluster)
      return distance == Distance::kCluster ? Scope::kCluster : Scope::kBlock;
    return operation->actor.gpu == finder.actor.gpu ? Scope::kGpu : Scope::kSystem;
  }

  const Operation* operation;
  std::uint64_t warp;
  Epoch epoch;
  Distance distance;
};

// Null for work that is not a kernel's.
inline const ptx::Site* SiteOf(const Operation& operation, Stamp stamp) {
  const ptx::Program* program = operation.actor.program.get();
  return program != nullptr ? &program->sites[program->accesses[stamp.site()]] : nullptr;
}

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_ACCESS_H_
