#include "cuseam/fake_driver/passthrough/large_kernels.h"

#include "cuseam/fake_driver/base/failure.h"

namespace cuseam::passthrough {

void LargeKernels::Add(const std::string& name) {
  const std::lock_guard lock(mutex_);
  names_.insert(name);
  has_any_ = true;
}

void LargeKernels::Admit(const AnyCall& call, const char* name) {
  if (!has_any()) return;
  const Callee callee = call.callee();
  if (callee != Callee::k_cuLaunchKernel && callee != Callee::k_cuLaunchKernelEx &&
      callee != Callee::k_cuLaunchCooperativeKernel) {
    return;
  }
  const std::lock_guard lock(mutex_);
  const bool is_large = (name != nullptr && names_.contains(name)) ||
                        handles_.contains(ValueOf<const void*>(call, "function")) ||
                        handles_.contains(ValueOf<const void*>(call, "kernel"));
  model::Require(!is_large, CUDA_ERROR_NOT_SUPPORTED,
                 "more than 4,352 bytes of parameters need driver 12.1");
}

void LargeKernels::NoteSuccess(const AnyCall& call) {
  if (!has_any()) return;
  const Callee callee = call.callee();
  if (callee != Callee::k_cuModuleGetFunction && callee != Callee::k_cuLibraryGetKernel &&
      callee != Callee::k_cuKernelGetFunction) {
    return;
  }
  const auto* function = call.Find<void**>("CUfunction* function");
  const auto* found = function != nullptr ? function : call.Find<void**>("CUkernel* kernel");
  if (found == nullptr) return;
  const auto* name = ValueOf<const char*>(call, "name");
  const std::lock_guard lock(mutex_);
  if (name != nullptr ? names_.contains(name)
                      : handles_.contains(ValueOf<const void*>(call, "kernel"))) {
    handles_.insert(**found);
  } else {
    handles_.erase(**found);  // It may have been that of a kernel which has gone.
  }
}

}  // namespace cuseam::passthrough
