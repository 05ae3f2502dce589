#ifndef CUSEAM_DRIVER_REAL_NVML_H_
#define CUSEAM_DRIVER_REAL_NVML_H_

#include <array>
#include <string>

#include "cuseam/driver/nvml_interface.h"

namespace cuseam {

// The machine's NVML. The library and each symbol are optional, so construction cannot fail.
class RealNvml : public INvml {
 public:
  // Does not call nvmlInit. The library is never unloaded.
  explicit RealNvml(const std::string& path = "libnvidia-ml.so.1");

  Result<> Supports(NvmlEntryPoint entry) const override;
  const char* ErrorString(nvmlReturn_t code) const override;

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  nvmlReturn_t method parameters override;
#include "cuseam/driver/nvml_entry_points.inc"

 private:
  Result<void*> library_;
  std::array<void*, kNvmlEntryPointCount> functions_{};
  const char* (*error_string_)(nvmlReturn_t) = nullptr;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_REAL_NVML_H_
