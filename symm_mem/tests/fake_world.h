// Ranks that each have a FakeDriver of one machine.

#ifndef CUSEAM_SYMM_MEM_TESTS_FAKE_WORLD_H_
#define CUSEAM_SYMM_MEM_TESTS_FAKE_WORLD_H_

#include <unistd.h>

#include "cuseam/symm_mem/tests/world.h"

namespace cuseam::test {

// Settings as a machine file names them.
inline MachineDescription Machine(
    std::initializer_list<std::pair<const char*, const char*>> settings) {
  MachineDescription machine;
  for (const auto& [key, value] : settings) ValueOrThrow(machine.Set(key, value));
  return machine;
}

// Makes the primary context of GPU `rank`, modulo the GPU count, current.
struct OnItsGpu {
  OnItsGpu(IDriver& driver, int rank, int gpus)
      : primary(ValueOrThrow(Initialize(driver).and_then(
            [&] { return PrimaryContext::Retain(driver, rank % gpus); }))),
        scope(ValueOrThrow(ScopedContext::Enter(driver, primary.get()))) {}

  PrimaryContext primary;
  ScopedContext scope;
};

// The ranks are threads.
inline void RunOnFakes(const FakeMachine& machine, int ranks,
                       const std::function<void(Rank&)>& body, const GroupOptions& options = {}) {
  auto bootstraps = MakeInProcessBootstraps(ranks);
  RunRanks(machine, ranks, [&](int rank, FakeDriver& driver) {
    const OnItsGpu current(driver, rank, static_cast<int>(machine.description().gpus.size()));
    Rank self(driver, std::move(bootstraps[rank]), options);
    body(self);
  });
}

}  // namespace cuseam::test

#endif  // CUSEAM_SYMM_MEM_TESTS_FAKE_WORLD_H_
