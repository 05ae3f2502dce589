// A barrier in eight bytes of shared memory. Its bits are opaque to programs, and these are ours.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MBARRIER_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MBARRIER_H_

#include <cstdint>

#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::ptx {

// Each method faults if a count leaves its range.
class Mbarrier {
 public:
  Mbarrier(Warp& warp, int lane, Space space, std::uint64_t address);

  void Initialize(Bits count);
  void Invalidate() { Store({}); }

  // Gives the token that a wait takes.
  Bits Arrive(Bits count, bool drops);
  void ExpectArrival();

  // A copy that finishes takes its bytes off.
  void ExpectBytes(std::int64_t bytes);

  bool HasFinished(bool parity);

  static bool ParityOf(Bits token) { return (token & 1) != 0; }
  static Bits PendingOf(Bits token) { return token >> 1; }

 private:
  struct State {
    std::uint64_t phase : 1;
    std::uint64_t is_valid : 2;
    std::uint64_t expected : 20;
    std::uint64_t pending : 20;
    std::int64_t bytes : 21;
  };

  State Load() const;
  void Store(State state);
  void Require(bool holds, const char* what) const;

  Warp& warp_;
  int lane_;
  std::uint64_t address_;
  std::byte* bytes_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MBARRIER_H_
