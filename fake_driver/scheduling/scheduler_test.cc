#include "cuseam/fake_driver/scheduling/scheduler.h"

#include <string>

#include <gmock/gmock.h>

namespace cuseam::model {
namespace {

// Each task appends its letter to `ran`.
class Letters {
 public:
  explicit Letters(ScheduleKind schedule)
      : scheduler(mutex, {.schedule = schedule, .flush_after_seconds = 3600}) {}
  Letters(const Letters&) = delete;
  Letters& operator=(const Letters&) = delete;

  ~Letters() {
    lock.unlock();
    scheduler.Stop();
  }

  TaskPtr Add(char letter, std::uint64_t stream, const TaskPtr& after = nullptr) {
    const auto step = [this, letter](Lock&, Activity&) {
      if (letter == blocked) return false;
      ran += letter;
      return true;
    };
    return scheduler.Add({&after, 1}, step, nullptr, {.stream_id = stream});
  }

  std::mutex mutex;
  Lock lock{mutex};
  Scheduler scheduler;
  std::string ran;
  char blocked = 0;
};

TEST(Scheduler, ATaskThatWaitsHoldsUpOnlyWhatFollowsIt) {
  Letters work(ScheduleKind::kEager);
  work.blocked = 'a';
  work.Add('b', 1, work.Add('a', 1));
  work.Add('c', 2);
  work.scheduler.Drain(work.lock);
  EXPECT_EQ(work.ran, "c");
  work.blocked = 0;
  work.scheduler.Drain(work.lock);
  EXPECT_EQ(work.ran, "cab");
}

TEST(Scheduler, ALazyOneRunsOnlyWhatIsWaitedFor) {
  Letters work(ScheduleKind::kLazy);
  const TaskPtr last = work.Add('b', 1, work.Add('a', 1));
  work.Add('c', 2);
  work.scheduler.Drain(work.lock);
  EXPECT_EQ(work.ran, "");
  EXPECT_TRUE(work.scheduler.Wait(work.lock, last, Task::Clock::time_point::max()));
  EXPECT_EQ(work.ran, "ab");
}

}  // namespace
}  // namespace cuseam::model
