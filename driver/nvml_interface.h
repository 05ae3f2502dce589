// INvml: the NVIDIA Management Library as an interface.
#ifndef CUSEAM_DRIVER_NVML_INTERFACE_H_
#define CUSEAM_DRIVER_NVML_INTERFACE_H_

#include <cstddef>
#include <iterator>

#include "cuseam/driver/nvml_compat.h"
#include "cuseam/driver/result.h"

namespace cuseam {

// One for each method of INvml. The numbers change between releases: do not store them.
enum class NvmlEntryPoint {
#define CUSEAM_NVML_ROW(method, ...) k##method,
#include "cuseam/driver/nvml_entry_points.inc"
};

struct NvmlEntryPointInfo {
  const char* symbol;
  int first_driver;
};

// In the order of NvmlEntryPoint.
inline constexpr NvmlEntryPointInfo kNvmlEntryPoints[] = {
#define CUSEAM_NVML_ROW(method, symbol, first_driver, ...) {#symbol, first_driver},
#include "cuseam/driver/nvml_entry_points.inc"
};

inline constexpr std::size_t kNvmlEntryPointCount = std::size(kNvmlEntryPoints);

constexpr const NvmlEntryPointInfo& InfoOf(NvmlEntryPoint entry) {
  return kNvmlEntryPoints[static_cast<std::size_t>(entry)];
}

// The error for an NVML that lacks the entry point.
Error UnavailableError(NvmlEntryPoint entry);

// A method for each row of nvml_entry_points.inc. Without the library each returns
// NVML_ERROR_LIBRARY_NOT_FOUND, and without its own symbol NVML_ERROR_FUNCTION_NOT_FOUND.
//
// Releases add methods. To implement INvml, derive from ForwardingNvml, MockNvml or FakeNvml.
class INvml {
 public:
  INvml(const INvml&) = delete;
  INvml& operator=(const INvml&) = delete;
  virtual ~INvml();

  // Succeeds if the entry point can be called, and otherwise says why not.
  virtual Result<> Supports(NvmlEntryPoint entry) const = 0;

  // Never null.
  virtual const char* ErrorString(nvmlReturn_t code) const = 0;

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  virtual nvmlReturn_t method parameters = 0;
#include "cuseam/driver/nvml_entry_points.inc"

 protected:
  INvml() = default;
};

// Passes every call to another INvml, which must outlive it. Derive from it to change a few.
class ForwardingNvml : public INvml {
 public:
  explicit ForwardingNvml(INvml& target) : target_(target) {}

  INvml& target() const { return target_; }

  Result<> Supports(NvmlEntryPoint entry) const override;
  const char* ErrorString(nvmlReturn_t code) const override;

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  nvmlReturn_t method parameters override;
#include "cuseam/driver/nvml_entry_points.inc"

 private:
  INvml& target_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_NVML_INTERFACE_H_
