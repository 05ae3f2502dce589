#include "cuseam/fake_driver/model/graphs/graph_area.h"

#include <algorithm>

#include "cuseam/fake_driver/model/process.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::model {

void GraphArea::TearDown(Process& process, const Context& context) {
  const auto is_ours = [&](const StreamPtr& stream) { return stream->context.get() == &context; };
  for (const auto& capture : std::vector(captures)) {
    if (capture->ended()) continue;  // With a graph that its own was within.
    if (is_ours(capture->streams.front())) {
      AbandonCapture(process, capture);
    } else if (behaviour::kStreamsOutliveTheirContextDetached.IsIn(
                   process.machine.release.version) &&
               std::ranges::any_of(capture->streams, is_ours)) {
      capture->Invalidate("the context of one of its streams was destroyed");
    }
  }
}

void GraphArea::AddCondition(const std::shared_ptr<Condition>& condition) {
  if (conditions.size() + 1 >= conditions.bucket_count()) {
    std::erase_if(conditions, [](const auto& entry) { return entry.second.expired(); });
    conditions.reserve(2 * conditions.size());
  }
  conditions.emplace(condition->handle, condition);
}

std::shared_ptr<Condition> GraphArea::FindCondition(cuuint64_t handle) const {
  const auto found = conditions.find(handle);
  return found != conditions.end() ? found->second.lock() : nullptr;
}

}  // namespace cuseam::model
