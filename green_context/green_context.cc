#include "cuseam/green_context/green_context.h"

#include "cuseam/green_context/green_state.h"

namespace cuseam {
namespace {

tl::unexpected<Error> Empty() {
  return BadArgument("the green context is empty: it was moved from, reset or never created");
}

// Whoever lets go last closes it, and hears of any error.
Result<> LetGo(std::shared_ptr<internal::GreenState>& state) {
  const std::shared_ptr<internal::GreenState> held = std::move(state);
  if (held.use_count() != 1) return {};
  std::shared_ptr(held).reset();  // Unlike use_count, this sees all that other threads did with it.
  return held->Close();
}

}  // namespace

Result<std::shared_ptr<internal::GreenState>> internal::GreenAccess::StateOf(
    const GreenContext& context) {
  if (!context) return Empty();
  return context.state_;
}

GreenContext internal::GreenAccess::Wrap(std::shared_ptr<GreenState> state) {
  GreenContext context;
  context.state_ = std::move(state);
  return context;
}

GreenStream& GreenStream::operator=(GreenStream&& other) noexcept {
  GreenStream taken(std::move(other));
  std::swap(state_, taken.state_);
  std::swap(stream_, taken.stream_);
  return *this;
}

GreenStream::~GreenStream() { internal::WarnIfFailed(Reset()); }

Result<> GreenStream::Reset() {
  if (state_ == nullptr) return {};
  Result<> result = state_->DestroyStream(std::move(stream_));
  internal::KeepFirstError(result, LetGo(state_));
  return result;
}

unsigned GreenContext::sm_count() const { return state_ ? state_->sm_count() : 0; }
bool GreenContext::is_isolated() const { return handle() != nullptr; }
CUdevice GreenContext::device() const { return state_ ? state_->device() : CU_DEVICE_INVALID; }
CUgreenCtx GreenContext::handle() const { return state_ ? state_->handle() : nullptr; }
CUcontext GreenContext::context() const { return state_ ? state_->context() : nullptr; }
int GreenContext::greatest_priority() const { return state_ ? state_->greatest_priority() : 0; }

Result<CUstream> GreenContext::NextStream(int priority) const {
  return state_ ? state_->NextStream(priority) : Empty();
}

Result<GreenStream> GreenContext::CreateStream(int priority) const {
  if (!state_) return Empty();
  GreenStream stream;
  CUSEAM_ASSIGN_OR_RETURN(stream.stream_, state_->CreateStream(priority));
  stream.state_ = state_;
  return stream;
}

Result<> GreenContext::RecordEvent(CUevent event) const {
  return state_ ? state_->RecordEvent(event) : Empty();
}
Result<> GreenContext::WaitEvent(CUevent event) const {
  return state_ ? state_->WaitEvent(event) : Empty();
}
Result<> GreenContext::Synchronize() const { return state_ ? state_->Synchronize() : Empty(); }
Result<> GreenContext::Reset() { return LetGo(state_); }

}  // namespace cuseam
