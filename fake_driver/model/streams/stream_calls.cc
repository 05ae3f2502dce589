// Creating, describing and synchronising streams.

#include <algorithm>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"

namespace cuseam::model {
namespace {

// What querying or synchronising a stream looks at. The legacy stream also waits for the blocking
// streams; they do not wait for it until they are given work.
std::vector<TaskPtr> WorkToObserve(Call& call, const Stream& stream) {
  Process& process = call.ProcessFromAnyThread();
  ForbidWhileCapturing(stream);
  ForbidLegacyStreamWhileCapturing(process, stream);
  ForbidUnsafeCall(call);
  std::vector<TaskPtr> tasks = {stream.last};
  if (stream.is_legacy()) {
    for (const StreamPtr& other : stream.context->busy_streams) {
      if (other->is_blocking()) tasks.push_back(other->last);
    }
  }
  return tasks;
}

StreamPtr FindStreamToDescribe(Call& call, CUstream handle, const void* output) {
  call.process();
  RequireOutput(output);
  return FindStream(call, handle);
}

// The driver refuses some queries of a capturing stream, and not others.
StreamPtr FindUncapturedStream(Call& call, CUstream handle, const void* output) {
  StreamPtr stream = FindStreamToDescribe(call, handle, output);
  ForbidWhileCapturing(*stream);
  return stream;
}

}  // namespace

void StreamCreate(Call& call, CUstream* stream, unsigned flags) {
  StreamCreateWithPriority(call, stream, flags, 0);
}

void StreamCreateWithPriority(Call& call, CUstream* stream, unsigned flags, int priority) {
  Process& process = call.process();
  RequireOutput(stream);
  Require(flags <= CU_STREAM_NON_BLOCKING, "the flags are unknown");
  *stream =
      process.streams.by_handle.Add(NewStream(process, CurrentContext(call), flags, priority));
  call.Hand(*stream);
}

// Queued work still runs.
void StreamDestroy(Call& call, CUstream stream) {
  Process& process = call.process();
  Require(stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD, CUDA_ERROR_INVALID_HANDLE,
          "a default stream cannot be destroyed");
  const StreamPtr found = call.Find(process.streams.by_handle, stream, CUDA_ERROR_INVALID_HANDLE);
  Require(found->context->alive || call.Has(behaviour::kStreamsOutliveTheirContextDetached),
          CUDA_ERROR_CONTEXT_IS_DESTROYED, "the stream's green context has been destroyed");
  if (const auto capture = found->capture;
      capture != nullptr && capture->streams.front() == found) {
    AbandonCapture(process, capture);
  }
  process.streams.by_handle.Remove(stream);
}

void StreamDestroyV1(Call& call, CUstream stream) { StreamDestroy(call, stream); }

void StreamQuery(Call& call, CUstream stream) {
  const StreamPtr found = FindStream(call, stream);
  bool finished = true;
  for (const TaskPtr& task : WorkToObserve(call, *found)) finished &= HasFinished(call, task);
  RequireUsable(*found->context);
  if (!finished) call.Return(CUDA_ERROR_NOT_READY);
}

void StreamSynchronize(Call& call, CUstream stream) {
  Process& process = call.process();
  const StreamPtr found = FindStream(call, stream);
  WaitFor(call, found->context, process.scheduler.Add(WorkToObserve(call, *found)));
  TrimPools(process);
}

void CtxSynchronize(Call& call) { CtxSynchronizeV2(call, nullptr); }

void CtxSynchronizeV2(Call& call, CUcontext context) {
  Process& process = call.process();
  const ContextPtr found = FindContext(call, context);
  RequireUsable(*found);
  ForbidWhileCapturing(process, *found);
  WaitFor(call, found, process.scheduler.Add(OutstandingWork(process, *found)));
  TrimPools(process);
}

void StreamGetFlags(Call& call, CUstream stream, unsigned* flags) {
  *flags = FindUncapturedStream(call, stream, flags)->flags;
}

void StreamGetId(Call& call, CUstream stream, unsigned long long* id) {
  *id = FindUncapturedStream(call, stream, id)->id;
}

void StreamGetDevice(Call& call, CUstream stream, CUdevice* device) {
  *device = FindUncapturedStream(call, stream, device)->context->device->ordinal;
}

void StreamGetPriority(Call& call, CUstream stream, int* priority) {
  *priority = FindStreamToDescribe(call, stream, priority)->hints.priority;
}

void StreamGetCtx(Call& call, CUstream stream, CUcontext* context) {
  const StreamPtr found = FindStreamToDescribe(call, stream, context);
  if (found->is_from_green_call)
    call.Needs(behaviour::kFirstStreamGetCtxTakesGreenStreams, CUDA_ERROR_NOT_SUPPORTED);
  found->context->converted = true;
  *context = found->context->handle;
}

void StreamGetCtxV2(Call& call, CUstream stream, CUcontext* context, CUgreenCtx* green) {
  const void* either = context != nullptr ? static_cast<void*>(context) : static_cast<void*>(green);
  SetIfWanted(context, FindStreamToDescribe(call, stream, either)->context->owner().handle);
  if (green != nullptr) StreamGetGreenCtx(call, stream, green);
}

void StreamGetGreenCtx(Call& call, CUstream stream, CUgreenCtx* green) {
  const Context& context = *FindStreamToDescribe(call, stream, green)->context;
  *green = context.is_green() ? reinterpret_cast<CUgreenCtx>(context.handle) : nullptr;
}

}  // namespace cuseam::model
