#include "cuseam/fake_driver/scheduling/scheduler.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "cuseam/fake_driver/base/uninstrumented.h"

namespace cuseam::model {
namespace {

constexpr std::chrono::microseconds kShortestPoll{10};
constexpr std::chrono::microseconds kLongestPoll{1000};
constexpr std::chrono::microseconds kDoze{200};

}  // namespace

TaskPtr Scheduler::Add(std::span<const TaskPtr> after, Task::Step step, Lane* lane,
                       Activity&& activity) {
  auto task = std::make_shared<Task>(std::move(step), lane, std::move(activity));
  for (const TaskPtr& earlier : after) {
    if (earlier == nullptr) continue;
    if (earlier->done()) {
      task->activity_.past.Join(earlier->past());
      continue;
    }
    earlier->dependents_.push_back(task.get());
    task->predecessors_.push_back(earlier);
    ++task->blockers_;
  }
  task->place_ = unfinished_.insert(unfinished_.end(), task);
  if (!order_.is_eager() && task->step_ && task->activity_.stream_id != 0 && order_.OnQueued())
    Demand(task);
  if (task->blockers_ == 0) MakeReady(*task);
  return task;
}

void Scheduler::Postpone(Task& task, const TaskPtr& until) {
  if (until->done()) return task.activity_.past.Join(until->past());
  std::erase_if(task.predecessors_, IsDone);
  until->dependents_.push_back(&task);
  task.predecessors_.push_back(until);
  ++task.blockers_;
  if (task.demanded_) Demand(until);
}

void Scheduler::Demand(const TaskPtr& task) {
  if (order_.is_eager() || task == nullptr) return;
  for (std::vector<Task*> left = {task.get()}; !left.empty();) {
    Task& next = *left.back();
    left.pop_back();
    if (std::exchange(next.demanded_, true)) continue;
    order_.OnDemanded(next);
    for (const TaskPtr& earlier : next.predecessors_) left.push_back(earlier.get());
  }
}

void Scheduler::DemandAll() {
  for (const TaskPtr& task : unfinished_) task->demanded_ = true;
  order_.OnAllDemanded();
}

void Scheduler::Drain(Lock& lock) {
  for (Advance(lock); turn_ != nullptr && !stopping_; Advance(lock)) {
    task_finished_.wait_until(lock, Clock::time_point(turn_ends_));
  }
}

bool Scheduler::Wait(Lock& lock, const TaskPtr& task, Clock::time_point deadline) {
  Demand(task);
  for (Drain(lock); !IsDone(task) && !stopping_; Drain(lock)) {
    if (PollIfMany(lock)) continue;
    if (!for_workers_.empty() && for_workers_.front()->activity_.purpose.is_brief) {
      Finish(RunNextForWorkers(lock));
      continue;
    }
    // What it depends on is waiting for a flag, which any held work might set.
    if (Task* other = order_.TakeNext(false)) {
      StartTurn(*other);
    } else if (task_finished_.wait_until(lock, deadline) == std::cv_status::timeout) {
      return IsDone(task);
    }
  }
  return true;
}

void Scheduler::Yield(Lock& lock, const Activity& activity) {
  if (turn_ == nullptr || &turn_->activity_ != &activity) return;
  turn_ = nullptr;
  Advance(lock);
  task_finished_.notify_all();
}

void Scheduler::KeepTurn(const Activity& activity) {
  if (turn_ != nullptr && &turn_->activity_ == &activity)
    turn_ends_ = Clock::now() + std::chrono::years(1);
}

void Scheduler::Abandon(const TaskPtr& task) {
  if (polling_.Remove(*task)) Finish(*task);
}

void Scheduler::Stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  task_finished_.notify_all();
  worker_needed_.notify_all();
  poller_needed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  for (const TaskPtr& task : unfinished_) {
    task->step_ = nullptr;
    task->activity_ = {};
    task->predecessors_.clear();
  }
  unfinished_.clear();
}

void Scheduler::MakeReady(Task& task) {
  if (order_.is_eager() || !task.step_ || task.activity_.stream_id == 0) return Start(task);
  if (!order_.holds_any()) WakePoller();
  order_.Hold(task);
}

void Scheduler::Start(Task& task) {
  if (task.lane_ == nullptr) {
    ready_.push_back(&task);
  } else if (task.lane_->free_ == 0) {
    task.lane_->waiting_.push_back(&task);
  } else {
    --task.lane_->free_;
    HandToWorker(task);
  }
}

// A host function may block on the program itself, so a turn has a limit.
void Scheduler::StartTurn(Task& task) {
  Start(task);
  if (task.lane_ == nullptr) return;
  turn_ = &task;
  turn_ends_ = Clock::now() + order_.idle_period();
}

void Scheduler::HandToWorker(Task& task) {
  for_workers_.push_back(&task);
  if (for_workers_.size() > idle_workers_ && !stopping_) {
    ++idle_workers_;
    StartThread(&Scheduler::Work);
  }
  if (task.activity_.purpose.is_brief) ++brief_tasks_;
  const bool can_wait = task.activity_.purpose.is_brief && order_.is_eager() &&
                        dozing_workers_ >= for_workers_.size();
  if (!can_wait) worker_needed_.notify_one();
}

void Scheduler::Finish(Task& task) {
  if (Lane* lane = task.lane_; lane != nullptr && lane->waiting_.empty()) {
    ++lane->free_;
  } else if (lane != nullptr) {
    HandToWorker(*lane->waiting_.front());
    lane->waiting_.pop_front();
  }
  if (turn_ == &task) turn_ = nullptr;
  task.done_ = true;
  task.finished_at_ = Clock::now();
  task.step_ = nullptr;
  task.activity_.context = nullptr;
  task.activity_.purpose = {};
  task.predecessors_.clear();
  for (Task* dependent : std::exchange(task.dependents_, {})) {
    dependent->activity_.past.Join(task.past());
    if (--dependent->blockers_ == 0) MakeReady(*dependent);
  }
  unfinished_.erase(task.place_);
  task_finished_.notify_all();
}

// Whether any finished.
bool Scheduler::Poll(Lock& lock) {
  return !polling_.empty() && polling_.Poll([&](Task& task) {
    if (!task.step_(lock, task.activity_)) return false;
    Finish(task);
    return true;
  });
}

bool Scheduler::HasFewFlags() const {
  constexpr std::size_t kFew = 32;
  return polling_.group_count() <= kFew;
}

bool Scheduler::PollIfMany(Lock& lock) { return !stopping_ && !HasFewFlags() && Poll(lock); }

void Scheduler::RunReady(Lock& lock) {
  while (!stopping_ && (!ready_.empty() || (HasFewFlags() && Poll(lock)))) {
    if (ready_.empty()) continue;
    Task& task = *ready_.front();
    ready_.pop_front();
    if (!task.step_ || task.step_(lock, task.activity_)) {
      Finish(task);
      continue;
    }
    if (!polling_.Add(task) || !HasFewFlags()) continue;  // The poller is at work already.
    poll_interval_ = kShortestPoll;
    WakePoller();
  }
}

// As Drain, but it does not wait for a turn to end.
void Scheduler::Advance(Lock& lock) {
  for (RunReady(lock); !stopping_; RunReady(lock)) {
    if (turn_ != nullptr && Clock::now() < turn_ends_) return;
    turn_ = nullptr;
    Task* next = order_.TakeNext(true);
    if (next == nullptr) return;
    StartTurn(*next);
  }
}

void Scheduler::WakePoller() {
  if (!stopping_ && !std::exchange(has_poller_, true)) StartThread(&Scheduler::KeepPolling);
  poller_needed_.notify_one();
}

// The host's signals are not for our threads.
void Scheduler::StartThread(void (Scheduler::*body)()) {
  sigset_t asynchronous;
  sigset_t previous;
  sigfillset(&asynchronous);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&asynchronous, fault);
  pthread_sigmask(SIG_BLOCK, &asynchronous, &previous);
  const auto restore = [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restorer(&previous);
  threads_.emplace_back([this, body] { CUSEAM_UNINSTRUMENTED((this->*body)()); });
}

Task& Scheduler::RunNextForWorkers(Lock& lock) {
  Task& task = *for_workers_.front();
  for_workers_.pop_front();
  task.step_(lock, task.activity_);
  return task;
}

// While brief tasks keep coming, a worker dozes. They then cost no waking: it finds them by itself,
// unless a thread that waits for them has run them first.
void Scheduler::Work() {
  Lock lock(mutex_);
  const auto is_needed = [&] { return !for_workers_.empty() || stopping_; };
  for (std::uint64_t seen = 0; !stopping_;) {
    if (!for_workers_.empty()) {
      --idle_workers_;
      Task& task = RunNextForWorkers(lock);
      ++idle_workers_;
      Finish(task);
      Advance(lock);
    } else if (std::exchange(seen, brief_tasks_) != brief_tasks_) {
      ++dozing_workers_;
      worker_needed_.wait_for(lock, kDoze, is_needed);
      --dozing_workers_;
    } else {
      worker_needed_.wait(lock);
    }
  }
}

// The host and other processes write to flags without telling us, and may wait for held work so.
void Scheduler::KeepPolling() {
  Lock lock(mutex_);
  Clock::time_point next_full_poll;
  while (!stopping_) {
    if (polling_.empty() && !order_.holds_any()) {
      poller_needed_.wait(lock);
    } else {
      poller_needed_.wait_for(lock, polling_.empty() ? kLongestPoll : poll_interval_);
    }
    poll_interval_ = std::min(poll_interval_ * 2, kLongestPoll);
    if (order_.holds_any() && Clock::now() >= order_.FlushTime()) DemandAll();
    Advance(lock);

    // However many flags there are, looking at them in vain takes a twentieth of the time at most.
    for (Clock::time_point start = Clock::now(); start >= next_full_poll; start = Clock::now()) {
      if (!PollIfMany(lock)) {
        next_full_poll = start + 20 * (Clock::now() - start);
        break;
      }
      Advance(lock);
    }
  }
}

}  // namespace cuseam::model
