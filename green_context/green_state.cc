#include "cuseam/green_context/green_state.h"

#include "cuseam/driver/check.h"

namespace cuseam::internal {

void KeepFirstError(Result<>& first, Result<> next) {
  if (!first || next) return;
  const ErrorKind kind = next.error().kind;
  if (kind != ErrorKind::kUsedAfterFork && kind != ErrorKind::kProcessExiting)
    first = std::move(next);
}

Result<std::shared_ptr<GreenState>> GreenState::Create(IDriver& driver, const Shape& shape,
                                                       unsigned streams_per_priority) {
  auto state = std::make_shared<GreenState>(driver, shape);
  CUSEAM_ASSIGN_OR_RETURN(state->primary_, PrimaryContext::Retain(driver, shape.device));
  state->context_ = state->primary_.get();
  if (!shape.resources.empty()) {
    CUSEAM_ASSIGN_OR_RETURN(state->green_,
                            CreateGreenHandle(driver, shape.device, shape.resources));
    CUSEAM_CALL_OR_RETURN(driver, CtxFromGreenCtx, &state->context_, state->green_.get());
  }

  CUSEAM_ASSIGN_OR_RETURN(const ScopedContext current,
                          ScopedContext::Enter(driver, state->primary_.get()));
  int greatest = 0;
  CUSEAM_CALL_OR_RETURN(driver, CtxGetStreamPriorityRange, nullptr, &greatest);
  if (!state->green_) CUSEAM_RETURN_IF_ERROR(state->fallback_.emplace(driver).Open());
  for (int priority = 0; priority >= greatest; --priority)
    state->pools_.emplace_back(streams_per_priority);
  return state;
}

GreenState::GreenState(IDriver& driver, const Shape& shape)
    : driver_(driver),
      device_(shape.device),
      sm_count_(shape.sm_count),
      is_remainder_(shape.is_remainder) {}

GreenState::~GreenState() { WarnIfFailed(Close()); }

Result<> GreenState::Close() {
  Result<> result;
  if (!pools_.empty()) KeepFirstError(result, Synchronize());
  for (StreamPool& pool : pools_) {
    for (OwnedStream& stream : pool.streams()) KeepFirstError(result, stream.Reset());
  }
  pools_.clear();
  fallback_.reset();
  KeepFirstError(result, green_.Reset());
  KeepFirstError(result, primary_.Reset());
  return result;
}

Result<> GreenState::CheckPriority(int priority) const {
  if (priority <= 0 && priority >= greatest_priority()) return {};
  return BadArgument("asked for priority " + std::to_string(priority) + "; this device has 0 to " +
                     std::to_string(greatest_priority()) + ", which is the most urgent");
}

Result<CUstream> GreenState::NextStream(int priority) {
  CUSEAM_RETURN_IF_ERROR(CheckPriority(priority));
  return pools_[-priority].Next([&] { return CreateStream(priority); });
}

Result<OwnedStream> GreenState::CreateStream(int priority) {
  CUSEAM_RETURN_IF_ERROR(CheckPriority(priority));
  if (green_ && driver_.Supports(EntryPoint::kGreenCtxStreamCreate)) {
    CUstream stream = nullptr;
    CUSEAM_CALL_OR_RETURN(driver_, GreenCtxStreamCreate, &stream, green_.get(),
                          CU_STREAM_NON_BLOCKING, priority);
    return OwnedStream(driver_, stream);
  }
  CUSEAM_ASSIGN_OR_RETURN(const ScopedContext current, ScopedContext::Enter(driver_, context_));
  CUSEAM_ASSIGN_OR_RETURN(OwnedStream stream,
                          cuseam::CreateStream(driver_, CU_STREAM_NON_BLOCKING, priority));
  if (fallback_) CUSEAM_RETURN_IF_ERROR(fallback_->Add(stream.get()));
  return stream;
}

Result<> GreenState::DestroyStream(OwnedStream stream) {
  Result<> result;
  KeepFirstError(result, CUSEAM_CALL(driver_, StreamSynchronize, stream.get()));
  if (fallback_) fallback_->Remove(stream.get());
  KeepFirstError(result, stream.Reset());
  return result;
}

Result<> GreenState::RecordEvent(CUevent event) {
  return fallback_ ? fallback_->RecordEvent(event)
                   : CUSEAM_CALL(driver_, GreenCtxRecordEvent, green_.get(), event);
}

Result<> GreenState::WaitEvent(CUevent event) {
  return fallback_ ? fallback_->WaitEvent(event)
                   : CUSEAM_CALL(driver_, GreenCtxWaitEvent, green_.get(), event);
}

Result<> GreenState::Synchronize() {
  CUSEAM_ASSIGN_OR_RETURN(const ScopedContext current, ScopedContext::Enter(driver_, context_));
  return fallback_ ? fallback_->Synchronize() : CUSEAM_CALL(driver_, CtxSynchronize);
}

}  // namespace cuseam::internal
