// What the threads of a kernel know to have happened. Nearly all of it is what their own barriers
// tell them, which takes two numbers and no clock.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_STRAND_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_STRAND_H_

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "cuseam/fake_driver/checks/races/history.h"

namespace cuseam::checks {

using ptx::Mask;
using ptx::Scope;

// A clock for each scope.
using ByScope = std::array<Clock, ptx::kScopes>;

// The halves of releases and acquires that are made with fences. A barrier shares them in its
// block, since on a GPU a fence's work is done whichever thread then sets or has read the flag.
struct Fences {
  ByScope released;  // For the next strong write.
  ByScope seen;      // By relaxed reads, for the next fence.
};

// A block.
struct Team {
  void Start(std::uint64_t first, std::uint64_t first_of_its_cluster, const Clock& start);

  std::uint64_t first_warp = 0;
  std::uint64_t first_warp_of_cluster = 0;
  Epoch synced = 0;  // All of its warps know all of its epochs below this.
  Clock known;
  std::unique_ptr<Fences> fences;  // Null while there are none.
};

// A warp. Lanes that run an instruction together learn and tell the same.
class Strand {
 public:
  void Start(const Operation& operation, Team& team, std::uint64_t warp);

  std::uint64_t warp() const { return warp_; }
  const Team& team() const { return *team_; }
  Epoch synced() const { return synced_; }  // All of its lanes know its epochs below this.

  // The epoch of an access that it is making.
  Epoch EpochOfAccess() {
    has_accessed_ = true;
    return epoch_;
  }

  // Starts a new epoch, unless this one is empty. Gives the first that has nothing yet.
  Epoch EndEpoch() { return epoch_ += std::exchange(has_accessed_, false) ? 1 : 0; }

  bool KnowsParts() const { return !lore_.empty() || team_->known.HasKeysFrom(kFirstKeyOfAPart); }

  // The time that all of those lanes know of.
  Clock::Time Knows(Mask lanes, Clock::Key key, bool across_aliases) const;
  void Learn(Mask lanes, const Clock& clock);
  void Learn(Mask lanes, Clock::Key key, Clock::Time time) { LoreOf(lanes).Raise(key, time); }

  // All that those lanes know and have done. `alive` are the warp's lanes that have not ended.
  Clock Tell(Mask lanes, Mask alive);

  void SyncLanes(Mask lanes, Mask alive);
  static void SyncBlock(Team& team, std::span<Strand> warps);

  void Release(Scope scope, const Clock& told);
  Clock Released(Scope scope) const;
  void See(Scope scope, const Clock& clock);
  void AcquireSeen(Scope scope, Mask lanes);

  // Groups of asynchronous accesses.
  void Commit(ptx::Queue queue);
  void WaitForGroups(ptx::Queue queue, std::size_t left_pending, Mask lanes);
  Clock::Key KeyOfQueue(ptx::Queue queue) const;

 private:
  // What some lanes know beyond their block.
  struct Lore {
    Mask lanes;
    Clock clock;
  };

  Clock& LoreOf(Mask lanes);
  Clock LoreAmong(Mask lanes) const;
  std::vector<Epoch>& GroupsOf(ptx::Queue queue);

  const Operation* operation_ = nullptr;
  Team* team_ = nullptr;
  std::uint64_t warp_ = 0;
  Epoch epoch_ = 0;
  Epoch synced_ = 0;
  bool has_accessed_ = false;
  std::vector<Lore> lore_;
  std::unique_ptr<Fences> fences_;
  std::array<std::vector<Epoch>, 3> groups_;  // The epoch after each that is pending.
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_STRAND_H_
