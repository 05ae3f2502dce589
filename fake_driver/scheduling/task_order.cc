#include "cuseam/fake_driver/scheduling/task_order.h"

#include <algorithm>
#include <iterator>

namespace cuseam::model {

TaskOrder::TaskOrder(const MachineDescription& machine, Now now)
    : now_(std::move(now)),
      schedule_(machine.schedule),
      idle_period_(Seconds(machine.flush_after_seconds)) {
  std::seed_seq spread{machine.seed};  // Or nearby seeds would start alike.
  random_.seed(spread);
}

bool TaskOrder::OnQueued() {
  last_queued_ = now_();
  return schedule_ == ScheduleKind::kRandom && random_() % 3 == 0;
}

void TaskOrder::Hold(Task& task) {
  const Rank rank(schedule_ == ScheduleKind::kRandom ? random_() : task.activity().stream_id,
                  ++ever_held_);
  held_since_.emplace_hint(held_since_.end(), rank.second, now_());
  Ranking& ranking = task.is_demanded() ? demanded_ : undemanded_;
  const auto place = ranking.emplace_hint(ranking.end(), rank, &task);
  if (!task.is_demanded()) places_.emplace(&task, place);
}

void TaskOrder::OnDemanded(const Task& task) {
  if (const auto place = places_.extract(&task))
    demanded_.insert(undemanded_.extract(place.mapped()));
}

void TaskOrder::OnAllDemanded() {
  demanded_.merge(undemanded_);
  places_.clear();
}

Task* TaskOrder::TakeNext(bool only_demanded) {
  Ranking& ranking = only_demanded || !demanded_.empty() ? demanded_ : undemanded_;
  if (ranking.empty()) return nullptr;
  const auto next = ranking.extract(std::prev(ranking.end()));
  places_.erase(next.mapped());
  held_since_.erase(next.key().second);
  return next.mapped();
}

// The second bound is for a program that polls by queueing work, and so is never idle.
TaskOrder::Clock::time_point TaskOrder::FlushTime() const {
  return std::min(last_queued_ + idle_period_, held_since_.begin()->second + 10 * idle_period_);
}

}  // namespace cuseam::model
