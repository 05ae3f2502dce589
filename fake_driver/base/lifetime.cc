#include "cuseam/fake_driver/base/lifetime.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace cuseam::model {

std::atomic<std::uint64_t> fork_generation = 1;

namespace {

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

bool HasShutDown() { return shut_down; }

}  // namespace cuseam::model
