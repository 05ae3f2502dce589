#include "cuseam/fake_driver/model/thread_state.h"

#include <pthread.h>

#include <list>

#include "cuseam/fake_driver/model/driver_instance.h"

namespace cuseam::model {
namespace {

struct Entry {
  const DriverInstance* instance;
  std::weak_ptr<DriverInstance> alive;
  ThreadState state;
};

// Not a thread_local object: the main thread's would be destroyed before the exit handlers that
// still expect their context to be current.
thread_local std::list<Entry>* entries = nullptr;

std::list<Entry>& Entries() {
  static const pthread_key_t kKey = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* /*unused*/) { delete std::exchange(entries, nullptr); });
    return key;
  }();
  if (entries == nullptr) {
    entries = new std::list<Entry>;
    pthread_setspecific(kKey, entries);
  }
  return *entries;
}

}  // namespace

ThreadState& ThisThread(DriverInstance& instance) {
  std::list<Entry>& all = Entries();
  for (Entry& entry : all) {
    if (entry.instance == &instance && !entry.alive.expired()) return entry.state;
  }
  all.remove_if([](const Entry& entry) { return entry.alive.expired(); });
  return all.emplace_back(Entry{&instance, instance.weak_from_this(), {.id = NewHandle()}}).state;
}

}  // namespace cuseam::model
