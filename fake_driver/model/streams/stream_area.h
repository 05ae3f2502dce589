#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_AREA_H_

#include "cuseam/fake_driver/model/handle_table.h"
#include "cuseam/fake_driver/model/streams/event.h"
#include "cuseam/fake_driver/model/streams/stream.h"

namespace cuseam::model {

// A process's streams and events.
struct StreamArea {
  explicit StreamArea(Ledger& ledger) : by_handle(ledger, "stream"), events(ledger, "event") {}

  // A green context's streams stay, to report that it is gone.
  void TearDown(Context& context);

  HandleTable<CUstream, Stream> by_handle;
  HandleTable<CUevent, Event> events;
  Lane copy_engines{2};
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_STREAM_AREA_H_
