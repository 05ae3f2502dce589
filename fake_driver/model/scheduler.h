// Runs the work of all of a process's streams, as a graph of tasks. A stream costs no thread.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_SCHEDULER_H_
#define CUSEAM_FAKE_DRIVER_MODEL_SCHEDULER_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <unordered_map>
#include <vector>

namespace cuseam::model {

using Lock = std::unique_lock<std::mutex>;

// Releases a lock until the end of the scope.
class Unlocked {
 public:
  explicit Unlocked(Lock& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  Lock& lock_;
};

class Task;
using TaskPtr = std::shared_ptr<Task>;

// Limits how many of a kind of task run at once, each on a worker thread.
class Lane {
 public:
  explicit Lane(int width) : free_(width) {}

 private:
  friend class Scheduler;
  int free_;
  std::deque<Task*> waiting_;
};

class Task {
 public:
  // Called with the lock held, and must not throw. One that returns false is waiting for memory
  // to change, and is called again until it returns true; it must have no lane.
  using Step = std::function<bool(Lock&)>;

  bool done() const { return done_; }
  std::chrono::steady_clock::time_point finished_at() const { return finished_at_; }

 private:
  friend class Scheduler;
  Step step_;
  Lane* lane_ = nullptr;
  int blockers_ = 0;
  std::vector<Task*> dependents_;
  bool done_ = false;
  std::chrono::steady_clock::time_point finished_at_;
};

inline bool IsDone(const TaskPtr& task) { return task == nullptr || task->done(); }

// Every method but Stop needs the lock on `mutex`. Those that take it may release it meanwhile.
class Scheduler {
 public:
  explicit Scheduler(std::mutex& mutex) : mutex_(mutex) {}

  // Runs nothing yet. With no lane, the task runs on whichever thread next calls Drain.
  // With no step, it only marks that all of `after`, where null is allowed, are done.
  TaskPtr Add(std::span<const TaskPtr> after, Task::Step step = nullptr, Lane* lane = nullptr);

  // Runs what can run now without a lane.
  void Drain(Lock& lock);

  void Wait(Lock& lock, const TaskPtr& task);

  // Long tasks should give up when this is set.
  bool stopping() const { return stopping_; }

  // Waits for running tasks and drops the rest.
  void Stop();

 private:
  void MakeReady(Task& task);
  void HandToWorker(Task& task);
  void Finish(Task& task);
  bool Poll(Lock& lock);
  void StartThread(void (Scheduler::*body)());
  void Work();
  void KeepPolling();

  std::mutex& mutex_;
  std::unordered_map<Task*, TaskPtr> unfinished_;
  std::deque<Task*> ready_;
  std::deque<Task*> for_workers_;
  std::vector<Task*> polling_;
  std::condition_variable task_finished_;
  std::condition_variable worker_needed_;
  std::condition_variable poller_needed_;
  std::vector<std::thread> threads_;
  std::size_t idle_workers_ = 0;
  std::chrono::microseconds poll_interval_{};
  bool has_poller_ = false;
  bool stopping_ = false;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_SCHEDULER_H_
