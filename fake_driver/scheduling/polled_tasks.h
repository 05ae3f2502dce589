// The tasks that are waiting for memory to change.
#ifndef CUSEAM_FAKE_DRIVER_SCHEDULING_POLLED_TASKS_H_
#define CUSEAM_FAKE_DRIVER_SCHEDULING_POLLED_TASKS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <tuple>
#include <vector>

#include "cuseam/fake_driver/scheduling/task.h"

namespace cuseam::model {

// Those that last saw one value in one word form a group. While the first of a group sees that
// value still, the rest need not look.
class PolledTasks {
 public:
  bool empty() const { return groups_.empty(); }
  std::size_t group_count() const { return groups_.size(); }

  // Whether it starts a group.
  bool Add(Task& task);

  // Whether it was one of them.
  bool Remove(Task& task);

  // `retry` runs a task's step, and says whether that finished it. The result is whether any did.
  bool Poll(const std::function<bool(Task&)>& retry);

 private:
  // The context, since a fault ends its waits; then the word's address, width and value.
  using Key = std::tuple<const void*, CUdeviceptr, std::size_t, std::uint64_t>;

  struct Group {
    Key key;
    std::vector<Task*> tasks;
  };

  static Key KeyOf(const Task& task);

  std::list<Group> groups_;
  std::map<Key, std::list<Group>::iterator> by_key_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_SCHEDULING_POLLED_TASKS_H_
