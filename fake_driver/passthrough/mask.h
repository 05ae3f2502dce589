// What makes a newer driver answer as a release would, once a call has passed the gate.
#ifndef CUSEAM_FAKE_DRIVER_PASSTHROUGH_MASK_H_
#define CUSEAM_FAKE_DRIVER_PASSTHROUGH_MASK_H_

#include "cuseam/driver/driver.h"
#include "cuseam/fake_driver/passthrough/arguments.h"
#include "cuseam/fake_driver/passthrough/dated_handles.h"
#include "cuseam/fake_driver/passthrough/image_limits.h"
#include "cuseam/fake_driver/profiles/releases.h"

namespace cuseam::passthrough {

// It takes calls of the driver, and those of the runtime under their twins' names. Thread-safe.
class Mask {
 public:
  // `real` must outlive it, and is asked only for what changes nothing.
  Mask(IDriver& real, const Release& release, bool any_runtime)
      : release_(release.version),
        handles_(release.version),
        images_(real, release.version, any_runtime) {}

  // Throws the Failure that the release gives, if the real driver would not.
  void Admit(const AnyCall& call);

  // After the real driver's success: takes what the release would not say out of the answer.
  void Amend(const AnyCall& call);

  ImageLimits& images() { return images_; }

 private:
  const int release_;
  DatedHandles handles_;
  ImageLimits images_;
};

// The same for NVML, which may be of another release than the driver. It may throw a Failure.
void AmendNvml(const Release& release, const AnyCall& call);

}  // namespace cuseam::passthrough

#endif  // CUSEAM_FAKE_DRIVER_PASSTHROUGH_MASK_H_
