#include "cuseam/green_context/scope.h"

#include "cuseam/driver/check.h"
#include "cuseam/green_context/green_state.h"

namespace cuseam {
namespace {

thread_local CUstream current_stream = nullptr;

// Null for a default stream when no context is current.
Result<CUcontext> ContextOf(IDriver& driver, CUstream stream) {
  CUcontext context = nullptr;
  if (stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) {
    CUSEAM_CALL_OR_RETURN(driver, CtxGetCurrent, &context);
    return context;
  }
  // Drivers 12.5 to 12.9 refuse StreamGetCtx for a green context's stream.
  CUgreenCtx green = nullptr;
  if (driver.Supports(EntryPoint::kStreamGetGreenCtx))
    CUSEAM_CALL_OR_RETURN(driver, StreamGetGreenCtx, stream, &green);
  CUSEAM_RETURN_IF_ERROR(green != nullptr ? CUSEAM_CALL(driver, CtxFromGreenCtx, &context, green)
                                          : CUSEAM_CALL(driver, StreamGetCtx, stream, &context));
  return context;
}

// An event can be recorded only on a stream of its own context.
Result<OwnedEvent> CreateEventIn(IDriver& driver, CUcontext context) {
  CUSEAM_ASSIGN_OR_RETURN(const ScopedContext current, ScopedContext::Enter(driver, context));
  return CreateEvent(driver);
}

}  // namespace

Result<GreenScope> GreenScope::Enter(const GreenContext& context, CUstream caller, int priority) {
  CUSEAM_ASSIGN_OR_RETURN(auto state, internal::GreenAccess::StateOf(context));
  IDriver& driver = state->driver();
  GreenScope scope;
  CUSEAM_ASSIGN_OR_RETURN(scope.stream_, state->NextStream(priority));
  CUSEAM_ASSIGN_OR_RETURN(CUcontext callers_context, ContextOf(driver, caller));
  if (callers_context != nullptr) {
    CUSEAM_ASSIGN_OR_RETURN(const OwnedEvent started, CreateEventIn(driver, callers_context));
    CUSEAM_ASSIGN_OR_RETURN(scope.finished_, CreateEventIn(driver, state->context()));
    CUSEAM_CALL_OR_RETURN(driver, EventRecord, started.get(), caller);
    CUSEAM_CALL_OR_RETURN(driver, StreamWaitEvent, scope.stream_, started.get(), 0);
  }
  CUSEAM_CALL_OR_RETURN(driver, CtxPushCurrent, state->context());
  scope.state_ = std::move(state);
  scope.caller_ = caller;
  scope.outer_ = std::exchange(current_stream, scope.stream_);
  return scope;
}

CUstream GreenScope::CurrentStream() { return current_stream; }

GreenScope::GreenScope(GreenScope&& other) noexcept = default;

GreenScope::~GreenScope() { internal::WarnIfFailed(Exit()); }

Result<> GreenScope::Exit() {
  if (state_ == nullptr) return {};
  const auto state = std::move(state_);
  IDriver& driver = state->driver();
  current_stream = outer_;

  // First, so that a default stream is the caller's again.
  Result<> result;
  internal::KeepFirstError(result, CUSEAM_CALL(driver, CtxPopCurrent, nullptr));
  if (!finished_) return result;
  internal::KeepFirstError(result, CUSEAM_CALL(driver, EventRecord, finished_.get(), stream_));
  internal::KeepFirstError(result,
                           CUSEAM_CALL(driver, StreamWaitEvent, caller_, finished_.get(), 0));
  internal::KeepFirstError(result, finished_.Reset());
  return result;
}

}  // namespace cuseam
