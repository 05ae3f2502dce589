#include "cuseam/fake_driver/model/contexts/context_area.h"

namespace cuseam::model {

void ContextArea::TearDown(Context& context) {
  if (!context.is_primary()) by_handle.Remove(context.handle);
  context.alive = false;
  context.flags = 0;
  context.cache_config = CU_FUNC_CACHE_PREFER_NONE;
  context.changed_limits.clear();
  context.peers.clear();
  context.peer_links.clear();
  for (const auto& [handle, other] : by_handle.all()) other->peer_links.erase(context.id);
  context.sticky_error = CUDA_SUCCESS;
}

}  // namespace cuseam::model
