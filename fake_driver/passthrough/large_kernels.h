// The kernels with more parameters than a release can launch. Their cubins load all the same.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_LARGE_KERNELS_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_LARGE_KERNELS_H_

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "cuseam/fake_driver/passthrough/arguments.h"

namespace cuseam::passthrough {

// They are known by name, and their handles from the calls that take a name. Thread-safe.
class LargeKernels {
 public:
  void Add(const std::string& name);
  bool has_any() const { return has_any_.load(std::memory_order_relaxed); }

  // As Mask's. `name` is that of the kernel, where a runtime has registered it.
  void Admit(const AnyCall& call, const char* name = nullptr);
  void NoteSuccess(const AnyCall& call);

 private:
  std::atomic<bool> has_any_ = false;
  std::mutex mutex_;
  std::set<std::string, std::less<>> names_;
  std::set<const void*> handles_;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_LARGE_KERNELS_H_
