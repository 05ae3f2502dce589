#include "cuseam/fake_driver/model/kernels/kernel_area.h"

namespace cuseam::model {

void KernelArea::TearDown(const Context& context) {
  modules.RemoveIf([&](const Module& module) { return module.context.get() == &context; });
  functions.RemoveIf([&](const Function& function) { return function.context.get() == &context; });
  heaps.erase(context.id);
  linkers.RemoveIf([&](const Linker& linker) { return linker.context == &context; });
}

}  // namespace cuseam::model
