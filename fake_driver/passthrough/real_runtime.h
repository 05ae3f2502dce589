// One loaded libcudart of NVIDIA's. It sees the real driver, so what it would say on the release
// is said here, before it is called.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_REAL_RUNTIME_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_REAL_RUNTIME_H_

#include <optional>

#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/passthrough/registered_kernels.h"

namespace cuseam::passthrough {

inline constexpr auto kInsufficientDriver = static_cast<CUresult>(35);

// Thread-safe.
class RealRuntime {
 public:
  // The library's own, which the mask calls on its own account.
  struct Functions {
    CUresult (*get_version)(int* version);
    CUresult (*get_device_count)(int* count);
    CUresult (*get_device)(int* device);
    CUresult (*peek_at_last_error)();
    CUresult (*get_last_error)();
  };

  // `machine` must outlive it.
  RealRuntime(const model::LiveMachine& machine, bool any_runtime, int major, Functions functions);

  // Whether it is of a newer major version than the release, and that is not lifted.
  bool is_too_new() const { return is_newer_ && !any_runtime_; }

  // Null where no limit on images applies to them.
  RegisteredKernels* kernels() { return is_newer_ ? nullptr : &kernels_; }

  int Release() const;
  CUresult Start() const;
  std::optional<CUdevice> CurrentDevice() const;

  // Error 35 or 36, if the function gives that on the release. `needs` is the driver's export
  // behind it, or null for any revision of its twin.
  std::optional<model::Failure> WhyUnavailable(Callee callee, const char* needs) const;

  // The runtime's own last error lacks those that the mask gave in its place.
  void NoteResult(CUresult result, bool is_the_masks) const;
  CUresult PeekAtLastError() const;
  CUresult GetLastError() const;

 private:
  CUresult& MasksError() const;

  const model::LiveMachine& machine_;
  const bool any_runtime_;
  const int major_;
  const bool is_newer_;
  const Functions functions_;
  RegisteredKernels kernels_;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_REAL_RUNTIME_H_
