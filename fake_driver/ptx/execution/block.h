// Resident blocks. One thread of the host runs a whole cluster, so nothing here needs a lock.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BLOCK_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BLOCK_H_

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/execution/device_memory.h"
#include "cuseam/fake_driver/ptx/execution/specials.h"
#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::ptx {

class Cluster;

class Block {
 public:
  static constexpr unsigned kBarriers = 16;

  Block(Cluster& cluster, const Place& place);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void Start(const Extent& index);

  Cluster& cluster() const { return cluster_; }
  const Place& place() const { return place_; }
  std::uint64_t thread_count() const { return thread_count_; }
  unsigned first_warp() const { return first_warp_; }  // Its place among the cluster's.
  unsigned live_warps() const { return live_warps_; }
  bool has_ended() const { return live_warps_ == 0; }
  std::byte* bank() { return BytesOf(bank_); }
  const std::vector<std::unique_ptr<Warp>>& warps() const { return warps_; }

  // Its shared memory has `shared_size` bytes, the first at the shared address `shared_base`.
  std::byte* shared() { return BytesOf(shared_); }
  std::uint32_t shared_base() const { return shared_base_; }
  std::uint32_t shared_size() const { return shared_size_; }

  // The start of that which holds garbage at first. Cooperative groups count on zeros in the rest.
  std::uint32_t fresh_shared_size() const {
    return shared_size_ - (place_.program.uses_reserved_shared ? kReservedShared : 0);
  }

  // A warp counts as 32 threads. If `expected` is 0, the barrier waits for all that have not ended.
  void Arrive(Warp& warp, unsigned barrier, unsigned expected, bool waits, const Tally& votes);
  void NoteExit(const Warp& warp, const Instruction& at, Mask lanes);

  // Before threads arrive at a barrier that the whole block must reach at one instruction.
  void NotePlace(unsigned barrier, const Line& line, int ending);

  // Whether a barrier has let warps go since this was last asked.
  bool TakeRelease() { return std::exchange(has_released_, false); }

  std::string DescribeBarrier(unsigned barrier) const;

 private:
  struct Barrier {
    unsigned arrived = 0;
    unsigned expected = 0;
    std::uint32_t waiting = 0;  // A bit for each warp.
    Tally votes;
    Line line;  // From NotePlace, as is the ending.
    int ending = 0;
  };

  Barrier& Use(unsigned barrier) {
    if (barrier >= barriers_.size()) [[unlikely]]
      barriers_.resize(barrier + 1);
    barriers_in_use_ |= 1U << barrier;
    return barriers_[barrier];
  }

  unsigned Awaited(const Barrier& barrier) const {
    return barrier.expected != 0 ? barrier.expected : live_warps_ * kLanes;
  }

  void ReleaseIfComplete(unsigned barrier) {
    if (barriers_[barrier].arrived >= Awaited(barriers_[barrier])) Release(barrier);
  }

  void Release(unsigned barrier);
  void ReportTwoPlaces(const Line& one, const Line& other);
  void ReportPartial(const Line& line, const std::string& of_the_others);

  Cluster& cluster_;
  Place place_;
  const std::uint64_t thread_count_;
  const unsigned first_warp_;
  const std::uint32_t shared_base_;
  const std::uint32_t shared_size_;
  BankStorage shared_;
  BankStorage bank_;
  std::vector<std::unique_ptr<Warp>> warps_;
  unsigned live_warps_ = 0;
  std::vector<Barrier> barriers_;  // Up to the highest that has been used, since most use one.
  std::uint32_t barriers_in_use_ = 0;
  std::uint64_t endings_ = 0;  // A bit for each that a thread has come to.
  bool has_released_ = false;
  bool has_reported_ = false;
};

// A launch without clusters has one block in each. It is used again for the next that starts.
class Cluster {
 public:
  Cluster(const Program& program, const Launch& launch, std::byte* launch_bank,
          DeviceMemory& memory);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // Clusters are numbered with x fastest.
  void Start(std::uint64_t number);

  bool has_ended() const { return live_threads_ == 0; }
  DeviceMemory& memory() const { return memory_; }
  std::byte* spare() { return spare_[0].bytes; }
  std::byte* launch_bank() const { return launch_bank_; }
  const std::vector<Warp*>& warps() const { return warps_; }
  const Observers& observers() const { return observers_; }

  // Null if there is none of that rank.
  Block* BlockAt(std::uint64_t rank) {
    return rank < blocks_.size() ? blocks_[rank].get() : nullptr;
  }

  // Its barrier counts threads, and its phase is true after an odd number of them.
  bool phase() const { return phase_; }
  void Arrive(unsigned threads);
  void NoteExit(Mask lanes, Mask phases);
  bool NoteExitIfSimple(Mask lanes) {
    return lanes == kAllLanes && arrived_ == 0 && (live_threads_ -= kLanes, true);
  }

 private:
  CacheLine spare_[RoomFor(Type::kB64) / sizeof(CacheLine)];
  const Launch& launch_;
  std::byte* const launch_bank_;
  DeviceMemory& memory_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Warp*> warps_;
  Observers observers_;
  std::uint64_t live_threads_ = 0;
  std::uint64_t arrived_ = 0;
  bool phase_ = false;
};

// The place in the grid of the block that has this rank in the cluster of this number.
Extent IndexOfBlock(const Extent& grid, const Extent& cluster, std::uint64_t number, unsigned rank);

// "thread (1,0,0) of block (2,0,0)"
std::string DescribeThread(const Extent& thread, const Extent& block);

inline void Block::NoteExit(const Warp& warp, const Instruction& at, Mask lanes) {
  endings_ |= std::uint64_t{1} << at.target;
  if (!cluster_.NoteExitIfSimple(lanes)) cluster_.NoteExit(lanes, warp.cluster_phases);
  if (warp.alive() != 0) return;
  --live_warps_;
  for (const int barrier : LanesOf(barriers_in_use_)) ReleaseIfComplete(barrier);
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BLOCK_H_
