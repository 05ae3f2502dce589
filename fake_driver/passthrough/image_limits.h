// Refuses the PTX, cubins and fatbins that a release could not load and a newer driver can.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_IMAGE_LIMITS_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_IMAGE_LIMITS_H_

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "cuseam/driver/driver.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/passthrough/arguments.h"
#include "cuseam/fake_driver/passthrough/large_kernels.h"

namespace cuseam::passthrough {

// An image that is bad on any release is left for the real driver to refuse. Thread-safe.
class ImageLimits {
 public:
  // With `lifts_major`, what only a newer major version can load is let through.
  ImageLimits(IDriver& real, int release, bool lifts_major)
      : real_(real), release_(release), lifts_major_(lifts_major) {}

  // Whether the real driver takes anything that the release does not.
  bool are_tighter() const { return release_ < real_.Version(); }

  // `image` may be nvcc's wrapper of a fatbin.
  std::optional<model::Failure> WhyRefused(const void* image);

  LargeKernels& large_kernels() { return large_kernels_; }

  // As Mask's.
  void Admit(const AnyCall& call);
  void NoteSuccess(const AnyCall& call);

 private:
  std::optional<model::Failure> WhyRefusedBytes(const std::string& bytes);
  std::optional<model::Failure> WhyRefusedInput(const AnyCall& call);
  std::optional<int> ComputeCapability() const;

  IDriver& real_;
  const int release_;
  const bool lifts_major_;
  LargeKernels large_kernels_;
  std::mutex mutex_;
  std::set<std::size_t> linked_;  // Hashes of what the real linker made, which bears its version.
  std::map<CUlibrary, model::Failure> refused_libraries_;  // One fails when it is first used.
  std::atomic<bool> has_refused_library_ = false;
};

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_IMAGE_LIMITS_H_
