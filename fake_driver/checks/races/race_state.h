// What the search for races keeps for a whole process.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_STATE_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_STATE_H_

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "cuseam/fake_driver/checks/races/marks.h"
#include "cuseam/fake_driver/checks/races/strand.h"

namespace cuseam::checks {

// What has been released through a word. It never changes, so words that one instruction writes
// share it.
struct Flag {
  ByScope clocks;
  std::array<std::uint64_t, ptx::kScopes>
      domains{};                           // The block, cluster and GPU that each is for.
  const Operation* sole_writer = nullptr;  // Null if there are several.
};

struct RaceState {
  // The range is a new allocation's, and has no past.
  void Forget(Bytes range);

  // The host has seen that work end. `is_idle` if no work is queued or running.
  void TellHost(const Clock& clock, bool is_idle);

  History history;
  Marks marks;
  Clock host;  // Its threads count as one, since what orders them is out of sight.

  // By the word. One counts only while its word has the mark of a strong write.
  std::unordered_map<const std::byte*, std::shared_ptr<const Flag>> flags;

  std::unordered_map<std::uint64_t, Clock> meetings;  // What came before all that have joined each.
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_RACE_STATE_H_
