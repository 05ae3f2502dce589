#ifndef CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_AREA_H_

#include <deque>

#include "cuseam/fake_driver/model/contexts/context.h"
#include "cuseam/fake_driver/model/handle_table.h"

namespace cuseam::model {

// A process's devices and contexts.
struct ContextArea {
  explicit ContextArea(Ledger& ledger)
      : by_handle(ledger, "context"), descriptions(ledger, "description") {}

  // Leaves a primary context as it was before it was first retained, and forgets any other.
  void TearDown(Context& context);

  HandleTable<CUcontext, Context> by_handle;
  HandleTable<CUdevResourceDesc, ResourceDescription> descriptions;
  std::deque<Device> devices;
  std::uint64_t ids_given = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_AREA_H_
