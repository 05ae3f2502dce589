#include "cuseam/fake_driver/scheduling/polled_tasks.h"

#include <span>
#include <utility>

namespace cuseam::model {

// One that waits for no word is a group by itself.
PolledTasks::Key PolledTasks::KeyOf(const Task& task) {
  const Activity& activity = task.activity();
  if (!activity.flag) return {&task, 0, 0, 0};
  return {activity.context.get(), activity.flag->address, activity.flag->width,
          activity.flag->actual};
}

bool PolledTasks::Add(Task& task) {
  const auto [entry, is_new] = by_key_.try_emplace(KeyOf(task));
  if (is_new) entry->second = groups_.insert(groups_.end(), {entry->first});
  entry->second->tasks.push_back(&task);
  return is_new;
}

bool PolledTasks::Remove(Task& task) {
  const auto entry = by_key_.find(KeyOf(task));
  if (entry == by_key_.end() || std::erase(entry->second->tasks, &task) == 0) return false;
  if (entry->second->tasks.empty()) groups_.erase(by_key_.extract(entry).mapped());
  return true;
}

bool PolledTasks::Poll(const std::function<bool(Task&)>& retry) {
  bool any_finished = false;
  for (std::size_t left = groups_.size(); left > 0; --left) {
    Task& first = *groups_.front().tasks.front();
    const bool first_finished = retry(first);
    if (!first_finished && KeyOf(first) == groups_.front().key) {
      groups_.splice(groups_.end(), groups_, groups_.begin());
      continue;
    }
    const Group changed = std::move(groups_.front());
    groups_.pop_front();
    by_key_.erase(changed.key);
    any_finished |= first_finished;
    if (!first_finished) Add(first);
    for (Task* task : std::span(changed.tasks).subspan(1)) {
      if (retry(*task)) {
        any_finished = true;
      } else {
        Add(*task);
      }
    }
  }
  return any_finished;
}

}  // namespace cuseam::model
