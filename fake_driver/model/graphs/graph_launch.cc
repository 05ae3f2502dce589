// Turning an executable's steps into tasks.

#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

void RequireUsableContexts(Call& call, const Plan& plan) {
  for (const Plan::Step& step : plan.steps) {
    for (const Plan& child : step.children) RequireUsableContexts(call, child);
    if (step.context == nullptr) continue;
    RequireUsable(*step.context);
    if (step.context->id != step.context_id)
      call.Misuse(CUDA_ERROR_CONTEXT_IS_DESTROYED,
                  "was given a graph of a context that has been reset");
  }
}

// Gives the tasks that end it.
std::vector<TaskPtr> LaunchPlan(Process& process, const StreamPtr& stream, const Plan& plan,
                                const TaskPtr& start);

// A conditional node of one launch. Which body runs is known only once all before it is done.
struct Branching {
  StreamPtr stream;
  Plan::Step step;          // A copy, which updates do not reach.
  std::weak_ptr<Task> end;  // It waits for each choice, and each body that is chosen.
  std::optional<std::uint64_t> kernels_run;  // As of the last choice.
};

TaskPtr ChooseAfter(Process& process, const std::shared_ptr<Branching>& branching,
                    const std::vector<TaskPtr>& after);

// Only a kernel that runs from its PTX can set a condition.
void EndEndlessLoop(Process& process, Context& context) {
  static constexpr char kEndless[] =
      "a graph's while node cannot end, since no kernel of its body ran from PTX to clear the "
      "condition";
  process.notices.Tell(NoteKind::kHang, kEndless, "(this faults the context)");
  context.Fault(CUDA_ERROR_LAUNCH_TIMEOUT, kEndless);
}

// `past` is that of the choice, which is not done yet.
void Choose(Process& process, const std::shared_ptr<Branching>& branching,
            const checks::Clock& past) {
  using enum op::Conditional::Type;
  const Plan::Step& step = branching->step;
  const auto& [condition, type] = std::get<op::Conditional>(step.work->operation);
  const std::size_t body = type == kSwitch ? condition->value : condition->value == 0 ? 1 : 0;
  Context& context = step.context->owner();
  if (body >= step.children.size() || context.sticky_error != CUDA_SUCCESS || HasShutDown()) return;
  if (std::exchange(branching->kernels_run, process.kernels.launches) == process.kernels.launches)
    return EndEndlessLoop(process, context);
  const std::vector<TaskPtr> ends =
      LaunchPlan(process, branching->stream, step.children[body],
                 process.scheduler.Add({}, nullptr, nullptr, {.past = past}));
  process.scheduler.Postpone(*branching->end.lock(), type == kWhile
                                                         ? ChooseAfter(process, branching, ends)
                                                         : process.scheduler.Add(ends));
}

TaskPtr ChooseAfter(Process& process, const std::shared_ptr<Branching>& branching,
                    const std::vector<TaskPtr>& after) {
  return process.scheduler.Add(after, [&process, branching](Lock&, Activity& activity) {
    if (const auto failure = Attempt([&] { Choose(process, branching, activity.past); }))
      branching->step.context->owner().Fault(failure->code, failure->reason);
    return true;
  });
}

TaskPtr LaunchStep(Process& process, const StreamPtr& stream, const Plan::Step& step,
                   std::vector<TaskPtr>& after) {
  const Operation& operation = step.work->operation;
  if (!step.is_enabled) return process.scheduler.Add(after);
  if (std::holds_alternative<op::ChildGraph>(operation))
    return process.scheduler.Add(
        LaunchPlan(process, stream, step.children.front(), process.scheduler.Add(after)));
  if (std::holds_alternative<op::Conditional>(operation)) {
    const auto branching = std::make_shared<Branching>(Branching{stream, step});
    TaskPtr end = process.scheduler.Add(std::vector{ChooseAfter(process, branching, after)});
    branching->end = end;
    return end;
  }
  if (const auto* wait = std::get_if<op::AwaitEvent>(&operation))
    after.push_back(TaskOf(process, *wait->event));
  TaskPtr task = Schedule(process, *stream, step.context ? step.context : stream->context,
                          step.work, Occasion::kReplayed, after);
  if (const auto* record = std::get_if<op::RecordEvent>(&operation))
    MarkRecorded(process, *record->event, task);
  return task;
}

std::vector<TaskPtr> LaunchPlan(Process& process, const StreamPtr& stream, const Plan& plan,
                                const TaskPtr& start) {
  std::vector<TaskPtr> tasks(plan.steps.size());
  std::vector<TaskPtr> after;
  for (const std::size_t index : plan.order) {
    const Plan::Step& step = plan.steps[index];
    after.clear();
    for (const Plan::Link& link : step.after) after.push_back(tasks[link.step]);
    if (after.empty()) after.push_back(start);
    tasks[index] = LaunchStep(process, stream, step, after);
  }
  std::vector<TaskPtr> ends = {start};
  for (const std::size_t leaf : plan.leaves) ends.push_back(tasks[leaf]);
  return ends;
}

TaskPtr ResetConditions(Process& process, const std::vector<std::shared_ptr<Condition>>& conditions,
                        const TaskPtr& start) {
  if (conditions.empty()) return start;
  return process.scheduler.Add({&start, 1}, [conditions](Lock&, Activity&) {
    for (const std::shared_ptr<Condition>& condition : conditions)
      condition->value = condition->value_at_launch.value_or(condition->value);
    return true;
  });
}

}  // namespace

void GraphUpload(Call& call, CUgraphExec executable, CUstream stream) {
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const StreamPtr on = FindStream(call, stream);
  ForbidWhileCapturing(*on);
  found->last_launch = Submit(call, on, op::Marker{}, {found->last_launch});
  ReserveGraphMemory(call.process(), found->holdings.memories);
}

// Branches run side by side, and launches of one executable one after another.
void GraphLaunch(Call& call, CUgraphExec executable, CUstream stream) {
  Process& process = call.process();
  const std::shared_ptr<GraphExecutable> found = FindExecutable(call, executable);
  const Holdings& holdings = found->holdings;
  const StreamPtr on = FindStream(call, stream);
  ForbidWhileCapturing(*on);
  ForbidLegacyStreamWhileCapturing(process, *on);
  RequireUsableContexts(call, found->plan);
  AllocateForLaunch(call, holdings.memories,
                    (found->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0);

  const TaskPtr start = ResetConditions(process, holdings.conditions,
                                        Submit(call, on, op::Marker{}, {found->last_launch}));
  found->last_launch = Submit(call, on, op::Marker{}, LaunchPlan(process, on, found->plan, start));
  FreeBorrowed(process, holdings.memories, found->last_launch);
  // A kernel may set a condition after its node has ended, and its graph is gone.
  if (!holdings.conditions.empty())
    process.scheduler.Add({&found->last_launch, 1},
                          [kept = holdings.conditions](Lock&, Activity&) { return true; });
}

}  // namespace cuseam::model
