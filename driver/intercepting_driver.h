#ifndef CUSEAM_DRIVER_INTERCEPTING_DRIVER_H_
#define CUSEAM_DRIVER_INTERCEPTING_DRIVER_H_

#include <atomic>
#include <functional>

#include "cuseam/driver/forwarding_driver.h"
#include "cuseam/driver/invocation.h"

namespace cuseam {

// Sends every call through one method. Derive from it to treat them all alike.
class InterceptingDriver : public ForwardingDriver {
 public:
  // Makes the call on the target.
  using Proceed = std::function<CUresult()>;

  using ForwardingDriver::ForwardingDriver;

  // While it is off, calls go straight to the target. It starts on.
  void SetEnabled(bool enabled) { enabled_ = enabled; }

#define CUSEAM_METHOD(method, parameters, arguments) CUresult method parameters override;
#include "cuseam/driver/entry_points.inc"

 protected:
  virtual CUresult Intercept(const Invocation& call, const Proceed& proceed) = 0;

 private:
  std::atomic<bool> enabled_ = true;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_INTERCEPTING_DRIVER_H_
