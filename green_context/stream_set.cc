#include "cuseam/green_context/stream_set.h"

#include "cuseam/driver/check.h"

namespace cuseam::internal {

Result<> StreamSet::Open() {
  CUSEAM_ASSIGN_OR_RETURN(link_, CreateEvent(driver_));
  CUSEAM_ASSIGN_OR_RETURN(gate_, CreateStream(driver_));
  CUSEAM_ASSIGN_OR_RETURN(join_, CreateStream(driver_));
  return {};
}

Result<> StreamSet::Add(CUstream stream) {
  const std::lock_guard lock(mutex_);
  CUSEAM_RETURN_IF_ERROR(Order(gate_.get(), stream));
  streams_.push_back(stream);
  return {};
}

void StreamSet::Remove(CUstream stream) {
  const std::lock_guard lock(mutex_);
  std::erase(streams_, stream);
}

Result<> StreamSet::RecordEvent(CUevent event) {
  const std::lock_guard lock(mutex_);
  for (CUstream stream : streams_) CUSEAM_RETURN_IF_ERROR(Order(stream, join_.get()));
  return CUSEAM_CALL(driver_, EventRecord, event, join_.get());
}

Result<> StreamSet::WaitEvent(CUevent event) {
  const std::lock_guard lock(mutex_);
  for (CUstream stream : streams_)
    CUSEAM_CALL_OR_RETURN(driver_, StreamWaitEvent, stream, event, 0);
  return CUSEAM_CALL(driver_, StreamWaitEvent, gate_.get(), event, 0);
}

// It waits without the lock, so that other threads can still take streams.
Result<> StreamSet::Synchronize() {
  CUSEAM_ASSIGN_OR_RETURN(const OwnedEvent finished, CreateEvent(driver_));
  CUSEAM_RETURN_IF_ERROR(RecordEvent(finished.get()));
  return CUSEAM_CALL(driver_, EventSynchronize, finished.get());
}

Result<> StreamSet::Order(CUstream earlier, CUstream later) {
  CUSEAM_CALL_OR_RETURN(driver_, EventRecord, link_.get(), earlier);
  return CUSEAM_CALL(driver_, StreamWaitEvent, later, link_.get(), 0);
}

}  // namespace cuseam::internal
