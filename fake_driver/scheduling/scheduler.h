// Runs the work of all of a process's streams, as a graph of tasks. A stream costs no thread.

#ifndef CUSEAM_FAKE_DRIVER_SCHEDULING_SCHEDULER_H_
#define CUSEAM_FAKE_DRIVER_SCHEDULING_SCHEDULER_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "cuseam/fake_driver/scheduling/polled_tasks.h"
#include "cuseam/fake_driver/scheduling/task.h"
#include "cuseam/fake_driver/scheduling/task_order.h"

namespace cuseam::model {

// Every method but Stop needs the lock on `mutex`. Those that take it may release it meanwhile.
//
// Unless the order is eager, a stream's work is held back until something demands it. Held work
// then runs one piece at a time, each in its turn, so that a run can be repeated.
class Scheduler {
 public:
  using Clock = Task::Clock;

  Scheduler(std::mutex& mutex, const MachineDescription& machine)
      : mutex_(mutex), order_(machine) {}

  // Runs nothing yet. With no lane, the task runs on whichever thread next calls Drain.
  // With no step, it only marks that all of `after`, where null is allowed, are done.
  TaskPtr Add(std::span<const TaskPtr> after, Task::Step step = nullptr, Lane* lane = nullptr,
              Activity&& activity = {});

  // Makes a task that is still blocked wait for another too.
  void Postpone(Task& task, const TaskPtr& until);

  // Lets the task run, and all that it waits for.
  void Demand(const TaskPtr& task);
  void DemandAll();

  // Runs what can run now without a lane, and held work that has been demanded.
  void Drain(Lock& lock);

  // So that a call costs little, Drain looks at the flags that tasks wait for only if they are few.
  // This looks if they are many, and says whether any task finished.
  bool PollIfMany(Lock& lock);

  // Demands the task. False if it is not done by the deadline.
  bool Wait(Lock& lock, const TaskPtr& task, Clock::time_point deadline);

  // For a task on a worker that is waiting for other work: ends its turn.
  void Yield(Lock& lock, const Activity& activity);

  // For one that counts its own steps, and will yield: lifts the limit of time on its turn.
  void KeepTurn(const Activity& activity);

  // A long task says that it is getting somewhere, so that a wait for it is not taken for a hang.
  void NoteProgress() { progressed_at_ = Clock::now(); }
  Clock::time_point progressed_at() const { return progressed_at_; }

  // Counts a task that is waiting for memory to change as done.
  void Abandon(const TaskPtr& task);

  const std::list<TaskPtr>& unfinished() const { return unfinished_; }

  // Long tasks should give up when this is set.
  bool stopping() const { return stopping_; }

  // Waits for running tasks and drops the rest.
  void Stop();

 private:
  void MakeReady(Task& task);
  void Start(Task& task);
  void StartTurn(Task& task);
  void HandToWorker(Task& task);
  void Finish(Task& task);
  bool HasFewFlags() const;
  bool Poll(Lock& lock);
  void RunReady(Lock& lock);
  void Advance(Lock& lock);
  void WakePoller();
  void StartThread(void (Scheduler::*body)());
  Task& RunNextForWorkers(Lock& lock);
  void Work();
  void KeepPolling();

  std::mutex& mutex_;
  TaskOrder order_;
  std::list<TaskPtr> unfinished_;
  std::deque<Task*> ready_;
  std::deque<Task*> for_workers_;
  PolledTasks polling_;
  Task* turn_ = nullptr;  // Held work that is on a worker.
  Clock::time_point turn_ends_;
  Clock::time_point progressed_at_;
  std::condition_variable task_finished_;
  std::condition_variable worker_needed_;
  std::condition_variable poller_needed_;
  std::vector<std::thread> threads_;
  std::size_t idle_workers_ = 0;
  std::size_t dozing_workers_ = 0;  // Of those, the ones that will soon look for work unasked.
  std::uint64_t brief_tasks_ = 0;
  std::chrono::microseconds poll_interval_{};
  bool has_poller_ = false;
  bool stopping_ = false;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_SCHEDULING_SCHEDULER_H_
