#ifndef CUSEAM_FAKE_DRIVER_TESTING_RANKS_H_
#define CUSEAM_FAKE_DRIVER_TESTING_RANKS_H_

#include <chrono>
#include <functional>

#include "cuseam/fake_driver/fake_driver.h"

namespace cuseam {

enum class RanksAs { kThreads, kProcesses };

struct RankOptions {
  RanksAs as = RanksAs::kThreads;

  // A process that takes longer is killed. A thread cannot be.
  std::chrono::milliseconds timeout = std::chrono::minutes(2);
};

// Runs `body` on `count` ranks at once, and returns when all have ended. Each failed expectation,
// exception, crash and timeout fails the running test, with its rank.
//
// A process is a fork with RANK and WORLD_SIZE set, so it cannot use a driver that this one has
// initialised.
void RunRanks(int count, const std::function<void(int rank)>& body,
              const RankOptions& options = {});

// The same, and each rank has a driver of its own on the machine, which is not yet initialised.
void RunRanks(const FakeMachine& machine, int count,
              const std::function<void(int rank, FakeDriver& driver)>& body,
              const RankOptions& options = {});

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_TESTING_RANKS_H_
