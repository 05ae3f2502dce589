// The operations that have run, and the names of their parts.
//
// Operations lie on chains, in which each is ordered after the one before, so a clock needs one
// time for each chain to say which are over. A warp's life is cut into epochs wherever it tells
// others what it has done. One epoch of one warp is a segment, and each has a number.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_HISTORY_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_HISTORY_H_

#include <cstdint>
#include <deque>
#include <vector>

#include "cuseam/fake_driver/checks/actor.h"
#include "cuseam/fake_driver/checks/clock.h"

namespace cuseam::checks {

using Segment = std::uint64_t;
using Epoch = Clock::Time;

// What a key says is known of a warp, beside its lanes, which are 0 to 31.
enum class Part : std::uint8_t {
  kWarp = 32,
  kBlock,    // Under its first warp.
  kSignals,  // Under a segment: its strong writes, one of which has been read.
  kQueues,   // And on from there, each ptx::Queue. That of an mbarrier is under a segment.
};

// The keys below it are chains.
inline constexpr Clock::Key kFirstKeyOfAPart = Clock::Key{1} << 63;

inline Clock::Key KeyOf(Segment segment, Part part, int more = 0) {
  return kFirstKeyOfAPart | segment << 6 | (static_cast<int>(part) + more);
}

inline Clock::Key KeyOfLane(Segment warp, int lane) { return KeyOf(warp, Part{}, lane); }

struct Operation {
  static constexpr unsigned kFirstEpochBits = 2;

  // A warp goes by its first segment.
  Segment NameOfWarp(std::uint64_t warp) const { return first_segment + (warp << kFirstEpochBits); }

  bool IsOverAt(const Clock& clock) const { return clock.At(chain) >= place; }

  // Its start, and itself.
  Clock Whole() const;

  Actor actor;
  Clock start;
  Clock::Key chain = 0;
  Clock::Time place = 0;  // In its chain, from 1.
  Segment first_segment = 0;
  bool may_signal = false;  // A copy or a memset so small that kernels may poll what it writes.
};

// The segments of each warp of an operation, for its epochs below 2^epoch_bits.
struct SegmentRange {
  bool Has(Segment segment) const { return segment - first < size; }
  std::uint64_t WarpOf(Segment segment) const { return (segment - first) >> epoch_bits; }
  Epoch EpochOf(Segment segment) const { return (segment - first) & ((1ULL << epoch_bits) - 1); }
  Segment At(std::uint64_t warp, Epoch epoch) const { return first + (warp << epoch_bits) + epoch; }

  Segment first = 0;
  std::uint64_t size = 0;
  unsigned epoch_bits = 0;
  const Operation* operation = nullptr;
};

class History {
 public:
  // Segments below it came before all that can still happen, and have been forgotten.
  Segment horizon() const { return horizon_; }

  // It has no segments yet.
  Operation& Begin(Actor actor, Clock start);

  // Empty once there are no numbers left.
  SegmentRange AddSegments(const Operation& operation, unsigned epoch_bits);

  // Of one that is not forgotten.
  const SegmentRange& RangeOf(Segment segment) const;

  // Drops the parts of operations that the clock knows to be over.
  void Simplify(Clock& clock) const;

  // Forgets every operation, if the clock knows that all are over. None may be running.
  bool ForgetIfOverAt(const Clock& clock);

 private:
  std::deque<Operation> operations_;
  std::vector<SegmentRange> ranges_;
  std::vector<Clock::Time> chain_lengths_;
  Segment next_ = 1;
  Segment horizon_ = 1;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_HISTORY_H_
