// How checks watch a kernel. They see the instructions that its program shows.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_OBSERVER_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_OBSERVER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cuseam/fake_driver/ptx/decoding/program.h"

namespace cuseam::ptx {

class Block;
class Cluster;

enum class AccessKind : std::uint8_t { kRead, kWrite, kAtomic };

// What some neighbouring lanes are about to do to shared or global memory. It has been checked.
struct Touch {
  std::size_t extent() const { return is_broadcast ? size : std::size_t{size} * lanes; }

  std::byte* bytes;
  std::uint64_t address;  // In its state space.
  std::uint32_t size;     // For each lane.
  AccessKind kind;
  bool is_shared;
  std::uint8_t first_lane;
  std::uint8_t lanes;
  bool is_broadcast;  // All take the same bytes, and store one value. Else each the next.
};

// Watches one resident cluster, and each that takes its place.
class Observer {
 public:
  virtual ~Observer() = default;

  // Clusters are numbered with x fastest.
  virtual void Start(std::uint64_t cluster) = 0;

  // Around an instruction, and between those, for its accesses, which are all of one kind and size.
  virtual void Before(Warp& warp, const Instruction& instruction, const Site& site, Mask lanes) = 0;
  virtual void Observe(std::span<const Touch> touches) = 0;
  virtual void After() = 0;

  // A barrier opens. `waiting` has a bit for each warp that it lets go.
  virtual void PassBarrier(Block& /*block*/, unsigned /*barrier*/, std::uint32_t /*waiting*/) {}

  // A phase ends, and the running instruction finds that it has. `barrier` is an mbarrier's bytes,
  // or null for the cluster's barrier.
  virtual void EndPhase(const std::byte* /*barrier*/) {}
  virtual void SeePhase(const std::byte* /*barrier*/) {}
};

using Observers = std::vector<std::unique_ptr<Observer>>;

// The handler of each instruction that is shown.
void RunShown(Warp& warp, const Instruction& instruction, Mask lanes);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_OBSERVER_H_
