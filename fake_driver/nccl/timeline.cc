#include "cuseam/fake_driver/nccl/timeline.h"

#include <tuple>
#include <utility>

#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/refusal.h"

namespace cuseam::nccl {
namespace {

using libraries::Check;
using libraries::Driver;

struct OwnedKernel {
  Timeline::Kernel body;
  std::shared_ptr<const void> graphs_hold;  // Null unless a graph owns it.
};

// A kernel's parameter. Unless a graph owns the kernel, its one run does.
struct KernelReference {
  const OwnedKernel* kernel;

  void Run(const KernelLaunch& launch) const {
    const std::unique_ptr<const OwnedKernel> owner(kernel->graphs_hold ? nullptr : kernel);
    kernel->body(launch);
  }
};

}  // namespace

ContextScope::ContextScope(CUcontext context) {
  Check(Driver().CtxPushCurrent(context));
  std::ignore = Driver().ThreadExchangeStreamCaptureMode(&mode_);
}

ContextScope::~ContextScope() {
  if (mode_ != CU_STREAM_CAPTURE_MODE_RELAXED)
    std::ignore = Driver().ThreadExchangeStreamCaptureMode(&mode_);
  std::ignore = Driver().CtxPopCurrent(nullptr);
}

Capture CaptureOf(CUstream stream) {
  CUstreamCaptureStatus status{};
  Capture capture;
  Check(Driver().StreamGetCaptureInfo(stream, &status, &capture.id, &capture.graph, nullptr,
                                      nullptr));
  return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? capture : Capture();
}

Timeline::Timeline(CUcontext context) : context_(context) {
  const ContextScope scope(context_);
  try {
    for (CUevent* event : {&last_, &last_captured_, &link_}) {
      Check(Driver().EventCreate(event, CU_EVENT_DISABLE_TIMING));
      Driver().Disown(*event);
    }
  } catch (...) {
    DestroyEvents();
    throw;
  }
}

void Timeline::Launch(const char* name, std::span<const CUstream> streams, Kernel kernel) {
  const std::lock_guard lock(mutex_);
  Require(last_ != nullptr, ncclInvalidUsage, "the communicator ended before its group did");
  const ContextScope scope(context_);
  CUstream first = streams.front();
  // This also refuses a stream of another context, before anything is queued.
  for (CUstream stream : streams) {
    Check(Driver().EventRecord(link_, stream));
    if (stream != first) Check(Driver().StreamWaitEvent(first, link_, 0));
  }
  const Capture capture = CaptureOf(first);
  const unsigned external = capture.id != 0 ? CU_EVENT_WAIT_EXTERNAL : 0;
  Check(capture.id != 0 && capture.id == last_capture_
            ? Driver().StreamWaitEvent(first, last_captured_, 0)
            : Driver().StreamWaitEvent(first, last_, external));
  Queue(name, first, capture, std::move(kernel));
  const std::optional<model::Failure> failure = model::Attempt([&] { MarkEnd(streams, capture); });
  // The kernel may have faulted the context already. That is for a later call to find.
  CUstreamCaptureStatus ignored{};
  if (failure && Driver().StreamIsCapturing(first, &ignored) != failure->code)
    model::Fail(failure->code, failure->reason);
}

void Timeline::MarkEnd(std::span<const CUstream> streams, const Capture& capture) {
  CUstream first = streams.front();
  Check(
      Driver().EventRecordWithFlags(last_, first, capture.id != 0 ? CU_EVENT_RECORD_EXTERNAL : 0));
  if (capture.id != 0) {
    Check(Driver().EventRecord(last_captured_, first));
    last_capture_ = capture.id;
  }
  for (CUstream stream : streams.subspan(1))
    Check(Driver().StreamWaitEvent(stream, capture.id != 0 ? last_captured_ : last_, 0));
}

void Timeline::Queue(const char* name, CUstream stream, const Capture& capture, Kernel kernel) {
  auto owned = std::make_unique<OwnedKernel>(OwnedKernel{std::move(kernel)});
  const KernelReference reference{owned.get()};
  if (capture.id != 0) {
    owned->graphs_hold = captured_kernels_;
    CUuserObject object = nullptr;
    Check(Driver().UserObjectCreate(
        &object, owned.get(), [](void* it) { delete static_cast<OwnedKernel*>(it); }, 1,
        CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    std::ignore = owned.release();
    const CUresult retained =
        Driver().GraphRetainUserObject(capture.graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (retained != CUDA_SUCCESS) std::ignore = Driver().UserObjectRelease(object, 1);
    Check(retained);
  }
  libraries::Launch(name, stream, reference);
  std::ignore = owned.release();
}

void Timeline::Drain() {
  const std::lock_guard lock(mutex_);
  if (last_ == nullptr) return;
  model::Attempt([&] {
    const ContextScope scope(context_);
    Check(Driver().EventSynchronize(last_));
  });
}

void Timeline::Close() {
  const std::lock_guard lock(mutex_);
  DestroyEvents();
}

void Timeline::DestroyEvents() {
  for (CUevent* event : {&last_, &last_captured_, &link_}) {
    if (*event != nullptr) std::ignore = Driver().EventDestroy(std::exchange(*event, nullptr));
  }
}

}  // namespace cuseam::nccl
