// What the scheduler runs.

#ifndef CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_H_
#define CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_H_

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/checks/clock.h"

namespace cuseam::model {

struct Context;
class Task;
using TaskPtr = std::shared_ptr<Task>;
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

// Limits how many of a kind of task run at once, each on a worker thread.
class Lane {
 public:
  explicit Lane(int width) : free_(width) {}

 private:
  friend class Scheduler;

  int free_;
  std::deque<Task*> waiting_;
};

struct AddressRange {
  CUdeviceptr base;
  std::size_t size;
};

// What work is, for schedules and for messages.
struct Purpose {
  const char* name = nullptr;  // The entry point, or the kernel. It lives as long as the work.
  CUevent awaited_event = nullptr;
  bool is_brief = false;           // It never waits, and takes less time than waking a thread may.
  std::vector<AddressRange> uses;  // As far as is known before it runs.
};

struct FlagWait {
  CUdeviceptr address;
  const char* condition;  // Null for a kernel, which does not say.
  std::uint64_t wanted;
  std::uint64_t actual;
  std::size_t width;
};

// A stream's task. The driver's own bookkeeping has no stream.
struct Activity {
  std::uint64_t stream_id = 0;
  CUstream stream = nullptr;
  std::shared_ptr<Context> context;
  Purpose purpose;
  std::optional<FlagWait> flag;  // As it was last seen.
  std::string kernel_wait;       // Likewise, of a kernel that runs from PTX.
  checks::Clock past;  // What is ordered before it, to which its step adds itself. Only for races.
};

class Task {
 public:
  using Clock = std::chrono::steady_clock;

  // Called with the lock held, and must not throw. One that returns false is waiting for memory
  // to change, and is called again until it returns true; it must have no lane.
  using Step = std::function<bool(Lock&, Activity&)>;

  Task() = default;
  Task(Step step, Lane* lane, Activity&& activity)
      : step_(std::move(step)), lane_(lane), activity_(std::move(activity)) {}

  bool done() const { return done_; }
  Clock::time_point finished_at() const { return finished_at_; }

  // Of one that is done: all that is ordered before its end, if races are checked.
  const checks::Clock& past() const { return activity_.past; }

  // These are of a task that is not done. Some of its predecessors may be.
  const Activity& activity() const { return activity_; }
  const std::vector<TaskPtr>& predecessors() const { return predecessors_; }
  bool is_blocked() const { return blockers_ > 0; }
  bool is_demanded() const { return demanded_; }

 private:
  friend class Scheduler;

  std::list<TaskPtr>::iterator place_;  // Among the unfinished.
  Step step_;
  Lane* lane_ = nullptr;
  Activity activity_;
  int blockers_ = 0;
  std::vector<TaskPtr> predecessors_;
  std::vector<Task*> dependents_;
  bool demanded_ = false;
  bool done_ = false;
  Clock::time_point finished_at_;
};

inline bool IsDone(const TaskPtr& task) { return task == nullptr || task->done(); }

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_SCHEDULING_TASK_H_
