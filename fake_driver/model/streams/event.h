#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_EVENT_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_EVENT_H_

#include <memory>
#include <vector>

#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/model/streams/stream.h"

namespace cuseam::model {

struct Event {
  CUevent handle = nullptr;
  ContextPtr context;  // Never a green one.
  unsigned flags = 0;

  TaskPtr recorded;  // Null until the first record.

  // Set instead when the last record was on a capturing stream.
  std::shared_ptr<Capture> capture;
  std::vector<Edge> capture_frontier;

  // For an interprocess event, the counts of records made and reached.
  std::shared_ptr<SharedStorage> shared;
  bool imported = false;
};
using EventPtr = std::shared_ptr<Event>;

EventPtr FindEvent(Call& call, CUevent handle);

// Makes the event stand for the completion of `task`.
void MarkRecorded(Process& process, Event& event, const TaskPtr& task);

// A task that is done when the event's latest record, in any process, is. May be null.
TaskPtr TaskOf(Process& process, const Event& event);

// Records all of a context's work so far, and makes all of its later work wait.
void RecordContext(Call& call, const ContextPtr& context, CUevent handle);
void MakeContextWait(Call& call, const ContextPtr& context, CUevent handle);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_EVENT_H_
