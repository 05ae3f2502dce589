#include "cuseam/fake_driver/model/task_order.h"

#include <algorithm>

namespace cuseam::model {

TaskOrder::TaskOrder(const MachineDescription& machine)
    : schedule_(machine.schedule), idle_period_(Seconds(machine.flush_after_seconds)) {
  std::seed_seq spread{machine.seed};  // Or nearby seeds would start alike.
  random_.seed(spread);
}

bool TaskOrder::OnQueued() {
  last_queued_ = Clock::now();
  return schedule_ == ScheduleKind::kRandom && random_() % 3 == 0;
}

void TaskOrder::Hold(Task& task) { held_.push_back({&task, Clock::now()}); }

Task* TaskOrder::TakeNext(bool only_demanded) {
  std::vector<std::size_t> candidates;
  for (std::size_t i = held_.size(); i-- > 0;) {
    if (!only_demanded || held_[i].task->is_demanded()) candidates.push_back(i);
  }
  if (candidates.empty()) return nullptr;
  const std::size_t chosen = schedule_ == ScheduleKind::kRandom
                                 ? candidates[random_() % candidates.size()]
                                 : std::ranges::max(candidates, {}, [&](std::size_t i) {
                                     return held_[i].task->activity().stream_id;
                                   });
  Task* task = held_[chosen].task;
  held_.erase(held_.begin() + chosen);
  return task;
}

// The second bound is for a program that polls by queueing work, and so is never idle.
TaskOrder::Clock::time_point TaskOrder::FlushTime() const {
  return std::min(last_queued_ + idle_period_, held_.front().since + 10 * idle_period_);
}

}  // namespace cuseam::model
