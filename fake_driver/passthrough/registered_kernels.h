// The kernels that nvcc's host code registers with the runtime, which loads their images unseen.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_REGISTERED_KERNELS_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_REGISTERED_KERNELS_H_

#include <memory>
#include <optional>
#include <unordered_map>

#include "cuseam/fake_driver/base/function_ref.h"
#include "cuseam/fake_driver/passthrough/image_limits.h"

namespace cuseam::passthrough {

// Thread-safe.
class RegisteredKernels {
 public:
  // `binary` is the runtime's handle for the image that `wrapper` wraps.
  void AddBinary(const void* binary, const void* wrapper);
  void AddKernel(const void* binary, const void* kernel, const char* name);
  void AddAlias(const void* kernel, const void* alias);
  void RemoveBinary(const void* binary);

  // Throws a Failure if the release could not load the call's kernel, whose image is read only
  // once. `start` is called before that, since it takes a running driver.
  void Admit(const void* kernel, const AnyCall& call, ImageLimits& limits,
             model::FunctionRef<void()> start);

 private:
  struct Binary {
    const void* wrapper;
    bool was_read = false;
    std::optional<model::Failure> refusal;
  };

  struct Kernel {
    std::weak_ptr<Binary> binary;
    const char* name;  // It lasts as long as the binary.
    bool is_known_to_load = false;
  };

  std::unordered_map<const void*, std::shared_ptr<Binary>> binaries_;
  std::unordered_map<const void*, Kernel> kernels_;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_REGISTERED_KERNELS_H_
