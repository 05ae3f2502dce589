#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// `body` gets the context's sticky error.
Work HostWork(std::function<void(CUresult)> body) {
  return {.type = CU_GRAPH_NODE_TYPE_HOST,
          .run =
              [body = std::move(body)](Execution& execution) {
                const CUresult status = execution.context.owner().sticky_error;
                RunHostFunction(execution.process, execution.lock, [&] { body(status); });
                return true;
              },
          .runs = Work::Runs::kAsHostFunction};
}

}  // namespace

void RunHostFunction(Process& process, Lock& lock, const std::function<void()>& function) {
  ThreadState& thread = ThisThread(process);
  const Unlocked unlocked(lock);
  thread.in_host_function = true;
  function();
  thread.in_host_function = false;
}

void LaunchHostFunc(Call& call, CUstream stream, CUhostFn function, void* data) {
  const StreamPtr found = FindStream(call, stream);
  if (function == nullptr)
    return Require(call.Has(behaviour::kNullHostFunctionIsIgnored), "the function is null");
  Submit(call, found, HostWork([function, data](CUresult /*status*/) { function(data); }));
}

// The mode only says whether the driver's thread sleeps or spins.
void LaunchHostFuncV2(Call& call, CUstream stream, CUhostFn function, void* data,
                      unsigned sync_mode) {
  Require(sync_mode <= 1, "the synchronisation mode is unknown");
  LaunchHostFunc(call, stream, function, data);
}

void StreamAddCallback(Call& call, CUstream stream, CUstreamCallback callback, void* data,
                       unsigned flags) {
  const StreamPtr found = FindStream(call, stream);
  Require(callback != nullptr, "the callback is null");
  RequireNoFlags(flags);
  Require(found->capture == nullptr || !call.Has(behaviour::kRefusedCallbackKeepsTheCapture),
          CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
          "the stream is capturing, and a callback cannot be captured");
  ForbidWhileCapturing(*found);
  Work work = HostWork([=](CUresult status) { callback(stream, status, data); });
  work.runs_after_fault = true;
  Submit(call, found, std::move(work));
}

}  // namespace cuseam::model
