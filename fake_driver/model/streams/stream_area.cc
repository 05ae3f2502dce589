#include "cuseam/fake_driver/model/streams/stream_area.h"

namespace cuseam::model {

void StreamArea::TearDown(Context& context) {
  context.default_stream = nullptr;
  context.gate = nullptr;
  context.busy_streams.clear();
  if (context.is_green()) return;
  by_handle.RemoveIf([&](Stream& stream) { return &stream.context->owner() == &context; });
  events.RemoveIf([&](const Event& event) { return event.context.get() == &context; });
}

}  // namespace cuseam::model
