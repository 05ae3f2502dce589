// Fails each driver call of a scenario in turn, once and then persistently.

#ifndef CUSEAM_FAKE_DRIVER_TESTING_SWEEP_H_
#define CUSEAM_FAKE_DRIVER_TESTING_SWEEP_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "cuseam/fake_driver/fake_driver.h"

namespace cuseam {

struct SweepOptions {
  // Unless it sets hang_after, a wait inside the fake counts as a hang after two seconds.
  MachineDescription machine;

  // Only this many calls of each entry point are failed.
  std::uint64_t limit = UINT64_MAX;

  // Forks for each run, so that a crash, or a hang outside the fake, is a finding and not the end
  // of the test. Expectations and side effects of those runs are then lost.
  bool isolate = false;
  std::chrono::milliseconds timeout = std::chrono::seconds(10);  // Of an isolated run.
};

struct SweepFinding {
  FaultRule rule;
  std::string what;  // It starts with its kind, such as "crash", "hang", "race" or "leak".
};

struct SweepResult {
  std::size_t runs = 0;
  std::vector<SweepFinding> findings;
  Report without_faults;  // What is here is not among the findings.
};

// Each run has a new machine. The scenario may return early or throw a DriverException. The first
// run has no faults, and what it throws is passed on. A run that leaks is repeated, to name the
// caller.
//
// If the environment variable CUSEAM_SWEEP_RULE has a rule, only that one is tried.
SweepResult Sweep(const std::function<void(FakeDriver&)>& scenario,
                  const SweepOptions& options = {});

// For a scenario that makes its own drivers, as RunRanks does.
SweepResult SweepMachine(const std::function<void(const FakeMachine&)>& scenario,
                         const SweepOptions& options = {});

// EXPECT_TRUE(FoundNothing(Sweep(...))). It also fails if nothing ran, or if the run without faults
// was not clean.
::testing::AssertionResult FoundNothing(const SweepResult& result);

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_TESTING_SWEEP_H_
