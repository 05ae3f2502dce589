// The search for races in one operation, while it runs.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_FINDER_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_FINDER_H_

#include <memory>
#include <optional>
#include <vector>

#include "cuseam/fake_driver/checks/races/comparer.h"

namespace cuseam::checks {

class RaceFinder {
 public:
  RaceFinder(RaceState& state, Reporter& reporter, Actor actor, Clock start, bool may_signal);

  const Operation& operation() const { return operation_; }
  Verdicts& verdicts() { return verdicts_; }
  std::unordered_set<std::uint64_t>& residents() { return comparer_.residents(); }

  // Call it before an instruction's first access. Gives the segment of those, or 0 if the operation
  // is past a limit and goes unchecked.
  Segment StartInstruction(Strand& strand) {
    if (release_) [[unlikely]]
      release_.reset();
    const Epoch epoch = strand.EpochOfAccess();
    const std::size_t level = (std::bit_width(epoch | 1U) - 1) / Operation::kFirstEpochBits;
    if (level >= levels_.size() && !AddLevelsTo(level)) [[unlikely]]
      return 0;
    comparer_.StartInstruction(strand, levels_[level]);
    return levels_[level].At(strand.warp(), epoch);
  }

  // Checks an access, and if it is strong, makes its release and its acquire.
  void Check(Strand& strand, const Access& access) {
    comparer_.Compare(access);
    if (access.is_strong()) Synchronize(strand, access);
  }

  void CheckWeak(Access&& common, std::span<const ptx::Touch> touches) {
    comparer_.CompareEach(common, touches);
  }

  // Its end comes after the start of each operation that has joined the meeting by then.
  void Meet(std::uint64_t key);

  // What has happened once it is over.
  Clock End();

 private:
  // One instruction's.
  struct Release {
    Flag flag;
    bool is_empty = true;
    std::shared_ptr<const Flag> before;  // The latest that it was applied to, and the outcome.
    std::shared_ptr<const Flag> after;
  };

  bool AddLevelsTo(std::size_t level);
  std::uint64_t DomainOf(const Strand& strand, Scope scope) const;
  void Synchronize(Strand& strand, const Access& access);
  void Acquire(Strand& strand, const Access& access, Scope scope, const Clock& clock,
               bool is_foreign);
  void AcquireFlag(Strand& strand, const Access& access, const Flag& flag);
  Release ReleaseOf(Strand& strand, const Access& access) const;
  void Publish(const Access& access, const std::byte* word);

  RaceState& state_;
  Reporter& reporter_;
  Operation& operation_;
  Verdicts verdicts_;
  Comparer comparer_;
  std::vector<SegmentRange> levels_;  // Each has room for four times the epochs of the one before.
  bool is_past_limit_ = false;
  std::optional<Release> release_;
  Clock acquired_;  // By any of its threads, from other operations.
  std::vector<std::uint64_t> meetings_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_FINDER_H_
