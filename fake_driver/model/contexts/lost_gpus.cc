#include "cuseam/fake_driver/model/contexts/lost_gpus.h"

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

void CountTowardsLoss(Call& call) {
  const Device* device = call.thread().CurrentDevice();
  for (const LostGpu& lost : call.machine().lost_gpus) {
    if (device == nullptr || device->gpu != lost.gpu ||
        call.instance().watcher.ledger().CountCallOnGpu(lost.gpu) < lost.call)
      continue;
    for (const auto& [handle, context] : call.ProcessFromAnyThread().contexts.by_handle.all()) {
      if (context->device == device) context->Fault(kGpuIsLost, "a fault rule lost its GPU");
    }
  }
}

}  // namespace cuseam::model
