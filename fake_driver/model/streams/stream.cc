// How work is ordered.

#include <algorithm>
#include <utility>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// Forgets the streams whose work nothing needs to be ordered after.
const std::vector<StreamPtr>& BusyStreams(Process& process, Context& context) {
  std::vector<StreamPtr>& streams = context.owner().busy_streams;
  std::erase_if(streams, [&](const StreamPtr& stream) {
    stream->listed_as_busy = !IsSettled(process, stream->last);
    return !stream->listed_as_busy;
  });
  return streams;
}

void AddImplicitOrder(Process& process, Stream& stream, std::vector<TaskPtr>& after) {
  Context& context = *stream.context;
  after.insert(after.end(), {stream.last, context.gate, context.owner().gate});
  if (stream.is_legacy()) {
    for (const StreamPtr& other : BusyStreams(process, context)) {
      if (other->is_blocking()) after.push_back(other->last);
    }
  } else if (stream.is_blocking()) {
    after.push_back(context.default_stream->last);
  }
}

// A finding names a kernel's line, and never a marker.
bool HasOwnLines(const Operation& operation) {
  const auto* launch = std::get_if<op::Launch>(&operation);
  return launch != nullptr ? launch->program != nullptr
                           : std::holds_alternative<op::Marker>(operation);
}

}  // namespace

StreamPtr NewStream(Process& process, const ContextPtr& context, unsigned flags, int priority) {
  return std::make_shared<Stream>(
      Stream{.context = context,
             .id = ++process.ids_given,
             .flags = context->is_green() ? unsigned{CU_STREAM_NON_BLOCKING} : flags,
             .hints = {.priority = ClampPriority(*context->device->model, priority)}});
}

StreamPtr FindStream(Call& call, CUstream handle) {
  if (handle == nullptr) {
    handle = call.mode() == StreamMode::kLegacy ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
  }
  if (handle == CU_STREAM_LEGACY) return CurrentContext(call)->default_stream;
  if (handle == CU_STREAM_PER_THREAD) {
    const ContextPtr context = CurrentContext(call);
    Require(!context->is_green(), CUDA_ERROR_INVALID_HANDLE,
            "a green context has no per-thread stream");
    StreamPtr& stream = call.thread().default_streams[context->id];
    if (stream == nullptr) stream = NewStream(call.process(), context, 0);
    return stream;
  }
  StreamPtr stream =
      call.Find(call.ProcessFromAnyThread().streams.by_handle, handle, CUDA_ERROR_INVALID_HANDLE);
  Require(stream->context->alive || !call.Has(behaviour::kStreamsOutliveTheirContextDetached),
          CUDA_ERROR_STREAM_DETACHED, "the stream's green context has been destroyed");
  RequireUsable(*stream->context);
  return stream;
}

TaskPtr Submit(Call& call, const StreamPtr& stream, Operation operation, std::vector<TaskPtr> after,
               Occasion occasion) {
  Process& process = call.process();
  const bool needs_line = process.checker != nullptr && !HasOwnLines(operation);
  WorkPtr work = NewWork(std::move(operation), call.facts().name,
                         needs_line ? call.instance().watcher.CaptureStack() : 0);
  if (stream->capture != nullptr) {
    CaptureNode(process, *stream, std::move(work));
    return nullptr;
  }
  ForbidLegacyStreamWhileCapturing(process, *stream);
  AddImplicitOrder(process, *stream, after);
  stream->last = Schedule(process, *stream, stream->context, std::move(work), occasion, after);
  if (!std::exchange(stream->listed_as_busy, true)) {
    // Destroyed streams would pile up in a program that never synchronises its context.
    std::vector<StreamPtr>& busy = stream->context->owner().busy_streams;
    if (busy.size() == busy.capacity())
      busy.reserve(2 * BusyStreams(process, *stream->context).size());
    busy.push_back(stream);
  }
  return stream->last;
}

void SubmitAndWait(Call& call, const StreamPtr& stream, Operation operation) {
  if (const TaskPtr task = Submit(call, stream, std::move(operation), {}, Occasion::kAwaited))
    WaitFor(call, stream->context, task);
}

std::vector<TaskPtr> OutstandingWork(Process& process, Context& context) {
  std::vector<TaskPtr> tasks;
  for (const StreamPtr& stream : BusyStreams(process, context)) {
    if (!context.is_green() || stream->context.get() == &context) tasks.push_back(stream->last);
  }
  return tasks;
}

void WaitFor(Call& call, const ContextPtr& context, const TaskPtr& task) {
  const ContextPtr owner = OwnerOf(context);
  Await(call, task);
  RequireNoFault(*owner);
}

}  // namespace cuseam::model
