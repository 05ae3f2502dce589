#include <algorithm>
#include <atomic>
#include <chrono>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

struct SharedCounts {
  std::atomic<std::uint64_t> recorded;
  std::atomic<std::uint64_t> reached;
};

bool HasBeenReached(const Event& event) {
  if (event.shared == nullptr) return IsDone(event.recorded);
  const auto& counts = event.shared->As<SharedCounts>();
  return counts.reached >= counts.recorded;
}

// An event that was last recorded in a capture stands for a node, and has no status.
void RequireUncaptured(const Event& event, bool invalidate) {
  if (event.capture == nullptr) return;
  Require(!event.capture->ended(), kCaptureHasEnded);
  static constexpr char kReason[] = "the event was last recorded in a capture, so it has no status";
  if (invalidate) FailCapture(*event.capture, CUDA_ERROR_CAPTURED_EVENT, kReason);
  Fail(CUDA_ERROR_CAPTURED_EVENT, kReason);
}

EventPtr FindEventToObserve(Call& call, CUevent handle) {
  EventPtr event = FindEvent(call, handle);
  RequireUncaptured(*event, true);
  ForbidUnsafeCall(call);
  return event;
}

void CaptureEventNode(Call& call, Stream& stream, Operation operation) {
  Require(stream.capture != nullptr, CUDA_ERROR_ILLEGAL_STATE,
          "the external flag is only for a stream that is capturing");
  CaptureNode(call.process(), stream, NewWork(std::move(operation), call.name()));
}

}  // namespace

EventPtr FindEvent(Call& call, CUevent handle) {
  Require(handle != nullptr, CUDA_ERROR_INVALID_HANDLE, "the event is null");
  EventPtr event =
      call.Find(call.ProcessFromAnyThread().streams.events, handle, CUDA_ERROR_INVALID_HANDLE);
  RequireUsable(*event->context);
  return event;
}

void MarkRecorded(Process& process, Event& event, const TaskPtr& task) {
  event.recorded = task;
  event.capture = nullptr;
  if (event.shared == nullptr) return;
  const std::uint64_t record = ++event.shared->As<SharedCounts>().recorded;
  process.scheduler.Add({&task, 1}, [shared = event.shared, record](Lock&, Activity&) {
    std::atomic<std::uint64_t>& reached = shared->As<SharedCounts>().reached;
    for (std::uint64_t seen = reached; seen < record;) reached.compare_exchange_weak(seen, record);
    return true;
  });
}

TaskPtr TaskOf(Process& process, const Event& event) {
  if (event.shared == nullptr) return event.recorded;
  const std::uint64_t record = event.shared->As<SharedCounts>().recorded;
  // Its own record is no other process's to reach, and may be held back.
  return process.scheduler.Add({&event.recorded, 1},
                               [shared = event.shared, record](Lock&, Activity&) {
                                 return shared->As<SharedCounts>().reached >= record;
                               });
}

void RecordContext(Call& call, const ContextPtr& context, CUevent handle) {
  Process& process = call.process();
  RequireUsable(*context);
  const EventPtr event = FindEvent(call, handle);
  Require(event->context == OwnerOf(context), CUDA_ERROR_INVALID_HANDLE,
          "the event belongs to another context");
  ForbidWhileCapturing(process, *context);
  std::vector<TaskPtr> earlier = OutstandingWork(process, *context);
  earlier.push_back(context->gate);
  MarkRecorded(process, *event, process.scheduler.Add(earlier));
}

void MakeContextWait(Call& call, const ContextPtr& context, CUevent handle) {
  Process& process = call.process();
  RequireUsable(*context);
  const EventPtr event = FindEvent(call, handle);
  if (event->capture != nullptr) {
    Require(!event->capture->ended(), kCaptureHasEnded);
    FailCapture(*event->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                "a context cannot wait for a captured event");
  }
  ForbidWhileCapturing(process, *context);
  context->gate = process.scheduler.Add(std::vector{context->gate, TaskOf(process, *event)});
}

void CtxRecordEvent(Call& call, CUcontext context, CUevent event) {
  Require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context is null");
  RecordContext(call, FindContext(call, context), event);
}

void CtxWaitEvent(Call& call, CUcontext context, CUevent event) {
  Require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context is null");
  MakeContextWait(call, FindContext(call, context), event);
}

void EventCreate(Call& call, CUevent* event, unsigned flags) {
  Process& process = call.process();
  const auto created =
      std::make_shared<Event>(Event{.context = OwnerOf(CurrentContext(call)), .flags = flags});
  RequireOutput(event);
  Require(flags < 2 * CU_EVENT_INTERPROCESS, "an event flag is unknown");
  if ((flags & CU_EVENT_INTERPROCESS) != 0) {
    Require((flags & CU_EVENT_DISABLE_TIMING) != 0,
            "an interprocess event needs CU_EVENT_DISABLE_TIMING");
    created->shared = std::make_shared<SharedStorage>(process.memory.arena, kRecordSize, kOnHost);
  }
  *event = call.Hand(process.streams.events.Add(created));
}

void EventDestroy(Call& call, CUevent event) {
  Process& process = call.process();
  call.Find(process.streams.events, event, CUDA_ERROR_INVALID_HANDLE);
  process.streams.events.Remove(event);
}

void EventDestroyV1(Call& call, CUevent event) { EventDestroy(call, event); }

void EventRecord(Call& call, CUevent event, CUstream stream) {
  EventRecordWithFlags(call, event, stream, 0);
}

void EventRecordWithFlags(Call& call, CUevent event, CUstream stream, unsigned flags) {
  const StreamPtr on = FindStream(call, stream);
  const EventPtr found = FindEvent(call, event);
  Require(flags <= CU_EVENT_RECORD_EXTERNAL, "the flags are unknown");
  Require(found->context == OwnerOf(on->context), CUDA_ERROR_INVALID_HANDLE,
          "the event and the stream belong to different contexts");
  if (flags == CU_EVENT_RECORD_EXTERNAL) {
    CaptureEventNode(call, *on, op::RecordEvent{found});
  } else if (on->capture != nullptr) {
    RequireValidCapture(*on);
    found->capture = on->capture;
    found->capture_frontier = on->capture_frontier;
  } else {
    MarkRecorded(call.process(), *found, Submit(call, on, op::Marker{}));
  }
}

void StreamWaitEvent(Call& call, CUstream stream, CUevent event, unsigned flags) {
  const StreamPtr waiter = FindStream(call, stream);
  Require(flags <= CU_EVENT_WAIT_EXTERNAL, "the flags are unknown");
  const EventPtr found = FindEvent(call, event);
  if (flags == CU_EVENT_WAIT_EXTERNAL) {
    CaptureEventNode(call, *waiter, op::AwaitEvent{found});
  } else if (found->capture != nullptr) {
    JoinCapture(waiter, *found);
  } else if (waiter->capture == nullptr) {
    Submit(call, waiter, op::Marker{event}, {TaskOf(call.process(), *found)});
  } else {
    RequireValidCapture(*waiter);
    if (found->recorded)
      FailCapture(*waiter->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION,
                  "the stream is capturing, and the event was recorded outside the capture");
  }
}

void EventQuery(Call& call, CUevent event) {
  const EventPtr found = FindEventToObserve(call, event);
  HasFinished(call, found->recorded);
  RequireUsable(*found->context);
  if (!HasBeenReached(*found)) call.Return(CUDA_ERROR_NOT_READY);
}

void EventSynchronize(Call& call, CUevent event) {
  const EventPtr found = FindEventToObserve(call, event);
  WaitFor(call, found->context, TaskOf(call.process(), *found));
  TrimPools(call.process());
}

void EventElapsedTime(Call& call, float* milliseconds, CUevent start, CUevent end) {
  Require(milliseconds != nullptr,
          call.Has(behaviour::kNullElapsedTimeIsAnInvalidValue) ? CUDA_ERROR_INVALID_VALUE
                                                                : CUDA_ERROR_INVALID_HANDLE,
          "the pointer for a result is null");
  const EventPtr events[] = {FindEvent(call, start), FindEvent(call, end)};
  for (const EventPtr& event : events) RequireUncaptured(*event, false);
  for (const EventPtr& event : events) {
    Require(event->recorded != nullptr, CUDA_ERROR_INVALID_HANDLE,
            "an event has not been recorded");
    Require((event->flags & CU_EVENT_DISABLE_TIMING) == 0, CUDA_ERROR_INVALID_HANDLE,
            "an event was created with CU_EVENT_DISABLE_TIMING");
    Require(event->context == events[0]->context, CUDA_ERROR_INVALID_HANDLE,
            "the events belong to different contexts");
  }
  if (!HasBeenReached(*events[0]) || !HasBeenReached(*events[1])) {
    return call.Return(CUDA_ERROR_NOT_READY);
  }
  for (const EventPtr& event : events) NoteSeenByHost(call.process(), event->recorded);
  *milliseconds = std::chrono::duration<float, std::milli>(events[1]->recorded->finished_at() -
                                                           events[0]->recorded->finished_at())
                      .count();
}

void EventElapsedTimeV2(Call& call, float* milliseconds, CUevent start, CUevent end) {
  EventElapsedTime(call, milliseconds, start, end);
}

}  // namespace cuseam::model
