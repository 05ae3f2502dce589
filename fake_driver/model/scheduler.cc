#include "cuseam/fake_driver/model/scheduler.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace cuseam::model {
namespace {

constexpr std::chrono::microseconds kShortestPoll{10};
constexpr std::chrono::microseconds kLongestPoll{1000};

}  // namespace

TaskPtr Scheduler::Add(std::span<const TaskPtr> after, Task::Step step, Lane* lane) {
  auto task = std::make_shared<Task>();
  task->step_ = std::move(step);
  task->lane_ = lane;
  for (const TaskPtr& earlier : after) {
    if (IsDone(earlier)) continue;
    earlier->dependents_.push_back(task.get());
    ++task->blockers_;
  }
  unfinished_.emplace(task.get(), task);
  if (task->blockers_ == 0) MakeReady(*task);
  return task;
}

void Scheduler::Drain(Lock& lock) {
  while (!stopping_ && (!ready_.empty() || Poll(lock))) {
    if (ready_.empty()) continue;
    Task& task = *ready_.front();
    ready_.pop_front();
    if (!task.step_ || task.step_(lock)) {
      Finish(task);
      continue;
    }
    polling_.push_back(&task);
    poll_interval_ = kShortestPoll;
    if (!std::exchange(has_poller_, true)) StartThread(&Scheduler::KeepPolling);
    poller_needed_.notify_one();
  }
}

void Scheduler::Wait(Lock& lock, const TaskPtr& task) {
  // Another thread may replace the caller's pointer while this one waits.
  const TaskPtr awaited = task;  // NOLINT(performance-unnecessary-copy-initialization)
  Drain(lock);
  task_finished_.wait(lock, [&] { return IsDone(awaited) || stopping_; });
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
  for (const auto& [task, owner] : unfinished_) task->step_ = nullptr;
  unfinished_.clear();
}

void Scheduler::MakeReady(Task& task) {
  if (task.lane_ == nullptr) {
    ready_.push_back(&task);
  } else if (task.lane_->free_ == 0) {
    task.lane_->waiting_.push_back(&task);
  } else {
    --task.lane_->free_;
    HandToWorker(task);
  }
}

void Scheduler::HandToWorker(Task& task) {
  for_workers_.push_back(&task);
  if (for_workers_.size() > idle_workers_ && !stopping_) {
    ++idle_workers_;
    StartThread(&Scheduler::Work);
  }
  worker_needed_.notify_one();
}

void Scheduler::Finish(Task& task) {
  if (Lane* lane = task.lane_; lane != nullptr && lane->waiting_.empty()) {
    ++lane->free_;
  } else if (lane != nullptr) {
    HandToWorker(*lane->waiting_.front());
    lane->waiting_.pop_front();
  }
  task.done_ = true;
  task.finished_at_ = std::chrono::steady_clock::now();
  task.step_ = nullptr;
  for (Task* dependent : std::exchange(task.dependents_, {})) {
    if (--dependent->blockers_ == 0) MakeReady(*dependent);
  }
  unfinished_.erase(&task);
  task_finished_.notify_all();
}

// Whether any finished.
bool Scheduler::Poll(Lock& lock) {
  return std::erase_if(polling_, [&](Task* task) {
           if (!task->step_(lock)) return false;
           Finish(*task);
           return true;
         }) > 0;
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
  threads_.emplace_back(body, this);
}

void Scheduler::Work() {
  Lock lock(mutex_);
  for (;;) {
    worker_needed_.wait(lock, [&] { return !for_workers_.empty() || stopping_; });
    if (stopping_) return;
    Task& task = *for_workers_.front();
    for_workers_.pop_front();
    --idle_workers_;
    task.step_(lock);
    ++idle_workers_;
    Finish(task);
    Drain(lock);
  }
}

// The host and other processes write to flags without telling us.
void Scheduler::KeepPolling() {
  Lock lock(mutex_);
  while (!stopping_) {
    if (polling_.empty()) {
      poller_needed_.wait(lock);
    } else {
      poller_needed_.wait_for(lock, poll_interval_);
    }
    poll_interval_ = std::min(poll_interval_ * 2, kLongestPoll);
    Drain(lock);
  }
}

}  // namespace cuseam::model
