#include "cuseam/fake_driver/model/graphs/graph_area.h"

#include <algorithm>

#include "cuseam/fake_driver/model/process.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::model {

void GraphArea::TearDown(Process& process, const Context& context) {
  const auto is_ours = [&](const StreamPtr& stream) { return stream->context.get() == &context; };
  for (const auto& capture : std::vector(captures)) {
    if (is_ours(capture->streams.front())) {
      AbandonCapture(process, capture);
    } else if (behaviour::kStreamsOutliveTheirContextDetached.IsIn(
                   process.machine.release.version) &&
               std::ranges::any_of(capture->streams, is_ours)) {
      capture->Invalidate("the context of one of its streams was destroyed");
    }
  }
}

}  // namespace cuseam::model
