#include "cuseam/fake_driver/model/lifetime.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace cuseam::model {
namespace {

std::atomic<std::uint64_t> fork_generation = 1;
std::atomic<bool> shut_down = false;
std::atomic<bool> watching = false;

}  // namespace

void WatchForksAndExit() {
  if (watching.exchange(true)) return;
  pthread_atfork(nullptr, nullptr, [] { ++fork_generation; });
  std::atexit([] { shut_down = true; });
}

std::uint64_t ForkGeneration() { return fork_generation; }
bool HasShutDown() { return shut_down; }

}  // namespace cuseam::model
