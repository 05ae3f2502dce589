#include "cuseam/fake_driver/model/contexts/lost_gpus.h"

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

void CountTowardsLoss(Process& process, Call& call) {
  const Device* device = call.thread().CurrentDevice();
  for (const LostGpu& lost : process.machine.lost_gpus) {
    if (device == nullptr || device->gpu != lost.gpu ||
        process.ledger.CountCallOnGpu(lost.gpu) < lost.call)
      continue;
    for (const auto& [handle, context] : call.ProcessFromAnyThread().contexts.all()) {
      if (context->device == device) context->Fault(kGpuIsLost, "a fault rule lost its GPU");
    }
  }
}

}  // namespace cuseam::model
