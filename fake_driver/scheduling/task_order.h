// The schedules: which work that could run does, and when.

#ifndef CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_ORDER_H_
#define CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_ORDER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <unordered_map>
#include <utility>

#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/fake_driver/scheduling/task.h"

namespace cuseam::model {

class TaskOrder {
 public:
  using Clock = Task::Clock;

  using Now = std::function<Clock::time_point()>;

  explicit TaskOrder(const MachineDescription& machine, Now now = Clock::now);

  bool is_eager() const { return schedule_ == ScheduleKind::kEager; }
  bool holds_any() const { return !held_since_.empty(); }
  Clock::duration idle_period() const { return idle_period_; }

  // Notes that a stream was given work. True if that is to be demanded at once.
  bool OnQueued();

  // Holds a task that could run.
  void Hold(Task& task);

  // Note that a task, held or not, or every task has been demanded.
  void OnDemanded(const Task& task);
  void OnAllDemanded();

  // The next to run, which is then no longer held. Null if there is none.
  Task* TakeNext(bool only_demanded);

  // When no work has been queued for the idle period, or some has been held for ten times that.
  Clock::time_point FlushTime() const;

 private:
  // The greatest runs first. The second number counts the tasks that have been held.
  using Rank = std::pair<std::uint64_t, std::uint64_t>;
  using Ranking = std::map<Rank, Task*>;

  Now now_;
  ScheduleKind schedule_;
  Clock::duration idle_period_;
  std::minstd_rand random_;
  std::uint64_t ever_held_ = 0;
  std::map<std::uint64_t, Clock::time_point> held_since_;  // By that count.
  Ranking demanded_;
  Ranking undemanded_;
  std::unordered_map<const Task*, Ranking::iterator> places_;  // In undemanded_.
  Clock::time_point last_queued_;
};

inline Task::Clock::duration Seconds(double seconds) {
  return std::chrono::ceil<Task::Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_ORDER_H_
