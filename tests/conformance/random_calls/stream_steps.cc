// Streams and events.

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/random_calls/walk.h"

namespace cuseam::test {

CUstream Walk::PickStream() {
  const std::size_t index = Below(streams_.size() + 2);
  if (index < streams_.size()) return streams_[index];
  return index == streams_.size() ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
}

CUevent Walk::PickEvent() {
  return events_.empty() || OneIn(20) ? nullptr : events_[Below(events_.size())];
}

CUstream Walk::Ordered(CUstream stream) {
  if (busy_ != nullptr && busy_ != stream) {
    unsigned flags = CU_STREAM_NON_BLOCKING;
    if (stream == CU_STREAM_LEGACY) CUSEAM_CALL_OR_THROW(cu_, StreamGetFlags, busy_, &flags);
    if (flags == CU_STREAM_NON_BLOCKING) {
      CUSEAM_CALL_OR_THROW(cu_, EventRecord, link_, busy_);
      CUSEAM_CALL_OR_THROW(cu_, StreamWaitEvent, stream, link_, 0);
    } else {
      CUSEAM_CALL_OR_THROW(cu_, EventRecord, link_, stream);
    }
  }
  return busy_ = stream;
}

void Walk::Settle() {
  if (busy_ != nullptr) CUSEAM_CALL_OR_THROW(cu_, StreamSynchronize, busy_);
  busy_ = nullptr;
}

void Walk::CreateStream() {
  const auto flags = Mostly<unsigned>(Below(2), {2, 3});
  const int priority = Any({0, 0, -1, -5, -6, 1, 100});
  CUstream stream = nullptr;
  if (CUSEAM_STEP(StreamCreateWithPriority, (flags, priority), &stream, flags, priority)) {
    streams_.push_back(stream);
  }
}

void Walk::DestroyStream() {
  CUstream stream = PickStream();
  Settle();
  if (CUSEAM_STEP(StreamDestroy, (stream == CU_STREAM_LEGACY, stream == CU_STREAM_PER_THREAD),
                  stream)) {
    std::erase(streams_, stream);
  }
}

void Walk::QueryStream() {
  CUstream stream = Ordered(PickStream());
  unsigned flags = 0;
  int priority = 0;
  if (CUSEAM_STEP(StreamGetFlags, (stream == CU_STREAM_PER_THREAD), stream, &flags)) Observe(flags);
  if (CUSEAM_STEP(StreamGetPriority, (), stream, &priority)) Observe(-priority);
  CUSEAM_STEP(StreamSynchronize, (), stream);
  CUSEAM_STEP(StreamQuery, (), stream);
}

void Walk::CreateEvent() {
  const auto flags = Any<unsigned>({0, 0, 0, 1, 2, 3, 4, 6, 7, 8});
  CUevent event = nullptr;
  if (CUSEAM_STEP(EventCreate, (flags), &event, flags)) events_.push_back(event);
}

void Walk::DestroyEvent() {
  if (OneIn(2)) return;
  CUevent event = PickEvent();
  if (CUSEAM_STEP(EventDestroy, (event != nullptr), event)) std::erase(events_, event);
}

void Walk::UseEvent() {
  CUevent event = PickEvent();
  CUevent other = PickEvent();
  const bool given = event != nullptr;
  const auto flags = Mostly<unsigned>(0, {1, 2});
  const std::size_t way = Below(6);
  float milliseconds = 0;
  if (way >= 3) Settle();
  if (way <= 1)
    CUSEAM_STEP(EventRecordWithFlags, (given, flags), event, Ordered(PickStream()), flags);
  if (way == 2) CUSEAM_STEP(StreamWaitEvent, (given, flags), Ordered(PickStream()), event, flags);
  if (way == 3) CUSEAM_STEP(EventQuery, (given), event);
  if (way == 4) CUSEAM_STEP(EventSynchronize, (given), event);
  if (way == 5)
    CUSEAM_STEP(EventElapsedTime, (given, other != nullptr), &milliseconds, event, other);
}

}  // namespace cuseam::test
