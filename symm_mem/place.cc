#include "cuseam/symm_mem/place.h"

#include "cuseam/driver/check.h"

namespace cuseam::symm {

Result<std::optional<ScopedContext>> Place::Enter() const {
  if (CUcontext current = nullptr;
      driver->CtxGetCurrent(&current) == CUDA_SUCCESS && current == context)
    return std::nullopt;
  CUSEAM_ASSIGN_OR_RETURN(ScopedContext scope, ScopedContext::Enter(*driver, context));
  return scope;
}

void Place::Drain() const {
  const Result<> drained =
      Enter().and_then([&](auto&& /*scope*/) { return CUSEAM_CALL(*driver, CtxSynchronize); });
  if (drained || drained.error().kind == ErrorKind::kUsedAfterFork ||
      drained.error().kind == ErrorKind::kProcessExiting)
    return;
  internal::WarnIfFailed(drained);
}

}  // namespace cuseam::symm
