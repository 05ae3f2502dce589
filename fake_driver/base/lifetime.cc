#include "cuseam/fake_driver/base/lifetime.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace cuseam::model {
namespace {

std::atomic<std::uint64_t> fork_generation = 1;
std::atomic<bool> shut_down = false;
std::atomic<int> children = 0;
std::optional<int> place_among_siblings;

}  // namespace

void WatchForks() {
  static std::atomic_flag watching;
  if (watching.test_and_set()) return;
  pthread_atfork(
      nullptr, [] { ++children; },
      [] {
        ++fork_generation;
        place_among_siblings = children.exchange(0);
      });
}

void WatchExit() {
  static std::atomic_flag watching;
  if (!watching.test_and_set()) std::atexit([] { shut_down = true; });
}

std::optional<int> PlaceAmongSiblings() { return place_among_siblings; }

std::uint64_t ForkGeneration() { return fork_generation; }
bool HasShutDown() { return shut_down; }

}  // namespace cuseam::model
