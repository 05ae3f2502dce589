#include "cuseam/fake_driver/model/streams/waiting.h"

#include <algorithm>
#include <unordered_set>

#include "cuseam/driver/text.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

using internal::Hex;

// The task and all that it waits for, nearest first.
std::vector<TaskPtr> UnfinishedBehind(const TaskPtr& task) {
  std::vector<TaskPtr> tasks = {task};
  std::unordered_set<Task*> seen;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    for (const TaskPtr& earlier : std::vector(tasks[i]->predecessors())) {
      if (!earlier->done() && seen.insert(earlier.get()).second) tasks.push_back(earlier);
    }
  }
  return tasks;
}

// Empty for a task that is only waiting its turn.
std::string Describe(const Task& task) {
  const Activity& activity = task.activity();
  const std::string stream = internal::NameOfStream(activity.stream);
  if (activity.stream_id == 0)
    return task.is_blocked() ? "" : "another process has not reached the event";
  if (activity.purpose.awaited_event != nullptr) {
    return stream + " waits for event " + Hex(AddressOf(activity.purpose.awaited_event));
  }
  if (task.is_blocked()) return "";
  const std::string work = internal::Demangle(activity.purpose.name);
  if (!activity.kernel_wait.empty())
    return stream + " is stuck in " + work + ": " + activity.kernel_wait;
  if (!activity.flag) return stream + " is still running " + work;
  const auto& [address, condition, wanted, actual, width] = *activity.flag;
  return stream + " waits in " + work + " for the word at " + Hex(address) +
         (condition != nullptr ? " to be " + (condition + (" " + std::to_string(wanted)))
                               : " to change") +
         ", and it is " + std::to_string(actual);
}

[[noreturn]] void GiveUp(Call& call, const std::vector<TaskPtr>& stuck) {
  constexpr std::size_t kMostReasons = 8;
  std::vector<std::string> reasons;
  for (const TaskPtr& task : stuck) {
    if (std::string reason = Describe(*task); !reason.empty()) reasons.push_back(std::move(reason));
    if (const ContextPtr& context = task->activity().context) {
      context->owner().Fault(CUDA_ERROR_LAUNCH_TIMEOUT, "its work hung");
    }
  }
  // The last are the causes.
  reasons.erase(reasons.begin(), reasons.end() - std::min(reasons.size(), kMostReasons));
  const std::string causes = internal::Join(reasons, "; ");
  ReportHang(call, causes);
  for (const TaskPtr& task : stuck) call.process().scheduler.Abandon(task);
  Fail(CUDA_ERROR_LAUNCH_TIMEOUT, "the work that it waits for hangs: " + causes);
}

}  // namespace

void Await(Call& call, const TaskPtr& task) {
  // Another thread may replace the caller's pointer while this one waits.
  const TaskPtr awaited = task;  // NOLINT(performance-unnecessary-copy-initialization)
  Scheduler& scheduler = call.process().scheduler;
  if (HasShutDown()) return;
  scheduler.Demand(awaited);
  scheduler.Drain(call.lock());
  const Task::Clock::duration patience = Seconds(call.machine().hang_after_seconds);
  for (Task::Clock::time_point since; !IsDone(awaited);) {
    std::vector<TaskPtr> running = UnfinishedBehind(awaited);
    std::erase_if(running, [](const TaskPtr& it) { return it->is_blocked(); });
    if (since == Task::Clock::time_point()) since = Task::Clock::now();
    if (scheduler.Wait(call.lock(), awaited, since + patience)) break;
    since = std::ranges::any_of(running, IsDone) ? Task::Clock::now() : scheduler.progressed_at();
    if (since + patience <= Task::Clock::now()) GiveUp(call, UnfinishedBehind(awaited));
  }
  NoteSeenByHost(call.process(), awaited);
  call.process().kernels.output.Flush();
}

bool HasFinished(Call& call, const TaskPtr& task) {
  const TaskPtr asked = task;  // NOLINT(performance-unnecessary-copy-initialization): as in Await.
  Scheduler& scheduler = call.ProcessFromAnyThread().scheduler;
  scheduler.Demand(asked);
  scheduler.Drain(call.lock());
  while (!IsDone(asked) && scheduler.PollIfMany(call.lock())) scheduler.Drain(call.lock());
  NoteSeenByHost(call.ProcessFromAnyThread(), asked);
  return IsDone(asked);
}

void ReportHang(Call& call, const std::string& reason) {
  call.process().notices.Tell(NoteKind::kHang, call.name() + (" cannot return: " + reason),
                              "(it gave up after --hang-after)");
}

}  // namespace cuseam::model
