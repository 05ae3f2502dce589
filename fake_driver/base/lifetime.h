// Forks and exit, which end the driver's life in a process.
#ifndef CUSEAM_FAKE_DRIVER_BASE_LIFETIME_H_
#define CUSEAM_FAKE_DRIVER_BASE_LIFETIME_H_

#include <atomic>
#include <cstdint>
#include <optional>

namespace cuseam::model {

void WatchForks();

// As with the real driver, exit handlers that were registered before the
// first cuInit find the driver shut down, and later ones can still use it.
void WatchExit();

// 1 at first, and one more in each forked child.
inline std::uint64_t ForkGeneration() {
  [[gnu::visibility("hidden")]] extern std::atomic<std::uint64_t> fork_generation;
  return fork_generation;
}

// In a forked child, how many its parent had forked before it, as far as we saw.
std::optional<int> PlaceAmongSiblings();

bool HasShutDown();

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_LIFETIME_H_
