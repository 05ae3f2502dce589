#ifndef CUSEAM_DRIVER_REAL_DRIVER_H_
#define CUSEAM_DRIVER_REAL_DRIVER_H_

#include <memory>
#include <string>

#include "cuseam/driver/driver.h"

namespace cuseam {

// The machine's libcuda. Each entry point is resolved once, through cuGetProcAddress, at its own
// row's version, so no upgrade of driver or toolkit changes an ABI.
//
// Opening does not call cuInit: see Initialize in check.h. The library is never unloaded.
class RealDriver : public IDriver {
 public:
  static constexpr char kDefaultLibrary[] = "libcuda.so.1";

  static Result<std::unique_ptr<RealDriver>> Open(const std::string& path = kDefaultLibrary,
                                                  StreamMode mode = StreamMode::kLegacy);
  static Result<std::unique_ptr<RealDriver>> Open(StreamMode mode);

  // Uses the driver of the shared CUDA runtime that this process has already loaded.
  static Result<std::unique_ptr<RealDriver>> FromRuntime(StreamMode mode = StreamMode::kLegacy);

 protected:
  RealDriver() = default;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_REAL_DRIVER_H_
