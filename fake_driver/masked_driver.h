// Makes any IDriver look like an older release. docs/on-gpu.md says what that cannot show.
#ifndef CUSEAM_FAKE_DRIVER_MASKED_DRIVER_H_
#define CUSEAM_FAKE_DRIVER_MASKED_DRIVER_H_

#include <memory>
#include <string_view>

#include "cuseam/driver/intercepting_driver.h"

namespace cuseam {

// It has the release's version, entry points, flags, attributes and limits on images. What the
// release would refuse never reaches the target, which answers the rest.
//
//   auto real = ValueOrThrow(RealDriver::Open());
//   auto old = ValueOrThrow(MaskedDriver::Create(*real, "12.2"));
class MaskedDriver : public InterceptingDriver {
 public:
  // `release` is as --driver takes it. Fails if that is unknown, or newer than the target, which
  // must outlive the result.
  static Result<std::unique_ptr<MaskedDriver>> Create(IDriver& target, std::string_view release);

 protected:
  using InterceptingDriver::InterceptingDriver;
};

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_MASKED_DRIVER_H_
