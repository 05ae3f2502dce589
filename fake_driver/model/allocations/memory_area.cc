#include "cuseam/fake_driver/model/allocations/memory_area.h"

namespace cuseam::model {

void MemoryArea::TearDown(Process& process, Context& context) {
  std::vector<CUdeviceptr> owned;
  for (const auto& [base, allocation] : allocations.items()) {
    if (allocation.context.get() == &context) owned.push_back(base);
  }
  for (const CUdeviceptr base : owned) FreeRetired(process, Retire(process, base));
  context.opened_ipc.clear();
}

}  // namespace cuseam::model
