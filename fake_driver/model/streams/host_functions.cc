#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// The function may tell any thread of the host how far its stream has come.
void RunInStream(Execution& execution, const std::function<void()>& function) {
  Process& process = execution.process;
  if (process.checker != nullptr) process.checker->TellHost(execution.activity.past, false);
  RunHostFunction(process, execution.lock, function);
}

}  // namespace

void RunHostFunction(Process& process, Lock& lock, const std::function<void()>& function) {
  ThreadState& thread = ThisThread(process.instance);
  process.kernels.output.Flush();
  const Unlocked unlocked(lock);
  thread.in_host_function = true;
  function();
  thread.in_host_function = false;
}

void Run(const op::HostFunction& host, Execution& execution) {
  RunInStream(execution, [&] { host.function(host.data); });
}

void Run(const op::Callback& callback, Execution& execution) {
  const CUresult status = execution.context.owner().sticky_error;
  RunInStream(execution, [&] { callback.function(callback.stream, status, callback.data); });
}

void LaunchHostFunc(Call& call, CUstream stream, CUhostFn function, void* data) {
  LaunchHostFuncV2(call, stream, function, data, 0);
}

void LaunchHostFuncV2(Call& call, CUstream stream, CUhostFn function, void* data,
                      unsigned sync_mode) {
  Require(sync_mode <= 1, "the synchronisation mode is unknown");
  const StreamPtr found = FindStream(call, stream);
  if (function == nullptr)
    return Require(call.Has(behaviour::kNullHostFunctionIsIgnored), "the function is null");
  Submit(call, found, op::HostFunction{function, data, sync_mode});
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
  Submit(call, found, op::Callback{callback, stream, data});
}

}  // namespace cuseam::model
