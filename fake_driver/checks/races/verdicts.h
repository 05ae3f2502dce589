// Turns one operation's conflicts into findings.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_VERDICTS_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_VERDICTS_H_

#include <cstddef>
#include <set>
#include <tuple>
#include <vector>

#include "cuseam/fake_driver/checks/races/access.h"
#include "cuseam/fake_driver/checks/reporter.h"

namespace cuseam::checks {

// Two accesses with no order, of which one writes.
struct Conflict {
  enum class Cause : std::uint8_t { kNoOrder, kNarrowScope, kNoAliasFence };

  Stamp earlier;
  Author author;
  Cause cause;
  ByteMask bytes;

  // Of the later one.
  Stamp later{};
  std::uint64_t warp = 0;
  ptx::Queue queue = ptx::Queue::kNone;
  bool is_shared = false;
  std::uint64_t address = 0;  // Of the sector.
};

class Verdicts {
 public:
  Verdicts(const Operation& operation, Reporter& reporter)
      : operation_(operation), reporter_(reporter) {}

  void Report(const Conflict& conflict);

  // For a write that is about to be made to those sectors. It is no race if it changes nothing.
  void ReportIfChanged(const Conflict& conflict, Bytes sectors);

  void ReportForgetting() const;

  // Once such writes have been made.
  void Settle() {
    if (!suspects_.empty()) [[unlikely]]
      SettleSome();
  }

 private:
  struct Suspect {
    Conflict conflict;
    Bytes sectors;
    std::size_t digest;
  };

  using Pair = std::tuple<const Operation*, unsigned, unsigned>;  // The other, and the two sites.

  static Pair PairOf(const Conflict& conflict);
  void SettleSome();

  const Operation& operation_;
  Reporter& reporter_;
  std::vector<Suspect> suspects_;
  std::set<Pair> reported_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_VERDICTS_H_
