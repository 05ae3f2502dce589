// Tells a warp that works from one that waits.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SIGNS_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SIGNS_H_

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include "cuseam/fake_driver/ptx/syntax/types.h"

namespace cuseam::ptx {

// What a warp's turn came to. Of several, the greatest counts.
enum class Outcome : std::uint8_t {
  kBlocked,  // It could not run.
  kUnknown,  // It ran to a barrier, and left no sign.
  kWaitsForMemory,
  kWaitsForTime,
  kProgress,
};

// A loop waits if it reads the same values from the same places as before, in a way that could see
// another thread's write, and itself writes nothing that others could see.
class Signs {
 public:
  struct Poll {
    std::uint64_t address = 0;
    Bits value = 0;
    Space space = Space::kGeneric;
    bool is_of_mbarrier = false;
  };

  void Reset() {
    if (has_polled_) seen_.fill(0);
    has_polled_ = false;
    flags_ = 0;
  }

  void NoteWrite() { flags_ |= kWrote; }
  void NoteClock() { flags_ |= kReadClock; }

  void NoteSleep(std::chrono::nanoseconds length) {
    flags_ |= kReadClock;
    sleep_ = length;
  }

  // Call it for each lane, and then EndPoll.
  void NotePoll(const Poll& poll) {
    last_poll_ = poll;
    digest_ = ((digest_ ^ poll.address) * kMixer ^ poll.value) * kMixer;
    digest_ ^= digest_ >> 32;
  }

  void EndPoll() {
    const std::uint64_t digest = std::exchange(digest_, 1) | 1;
    if (std::ranges::find(seen_, digest) == seen_.end()) {
      seen_[next_seen_++ % seen_.size()] = digest;
      flags_ |= kLearned;
    }
    flags_ |= kPolled;
    has_polled_ = true;
  }

  bool may_be_waiting() const { return (flags_ & (kPolled | kReadClock)) != 0; }
  bool has_polled() const { return has_polled_; }
  const Poll& last_poll() const { return last_poll_; }
  std::chrono::nanoseconds TakeSleep() { return std::exchange(sleep_, {}); }

  // Judges what has happened since it was last called.
  Outcome Judge() {
    const unsigned flags = std::exchange(flags_, 0);
    if ((flags & (kWrote | kLearned)) != 0) return Outcome::kProgress;
    if ((flags & kPolled) != 0) return Outcome::kWaitsForMemory;
    return flags != 0 ? Outcome::kWaitsForTime : Outcome::kUnknown;
  }

 private:
  static constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
  enum : unsigned { kWrote = 1, kPolled = 2, kLearned = 4, kReadClock = 8 };

  unsigned flags_ = 0;
  bool has_polled_ = false;
  unsigned next_seen_ = 0;
  std::uint64_t digest_ = 1;
  std::array<std::uint64_t, 32> seen_{};  // The latest polls that differed.
  Poll last_poll_;
  std::chrono::nanoseconds sleep_{};
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_SIGNS_H_
