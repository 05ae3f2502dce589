// Turns the CUresult of a call into a Result that names the cause.
#ifndef CUSEAM_DRIVER_CHECK_H_
#define CUSEAM_DRIVER_CHECK_H_

#include "cuseam/driver/driver.h"
#include "cuseam/driver/result.h"

namespace cuseam {

// Explains `code`, which `entry` returned. Makes no driver call.
Error Explain(const IDriver& driver, EntryPoint entry, CUresult code);

inline Result<> Check(const IDriver& driver, EntryPoint entry, CUresult code) {
  if (code == CUDA_SUCCESS) return {};
  return tl::unexpected(Explain(driver, entry, code));
}

// Calls cuInit, which may be called any number of times.
Result<> Initialize(IDriver& driver);

// Initialises the driver, and fails with the possible ordinals unless `device` is one.
Result<> CheckDevice(IDriver& driver, CUdevice device);

// For what has no entry point of its own: "<feature> needs driver 13.1 (590); this is 12.8".
Result<> RequireVersion(const IDriver& driver, int version, const std::string& feature);

}  // namespace cuseam

// Calls a method of an IDriver& and gives a Result<>. Evaluates each argument once.
//   Result<> allocated = CUSEAM_CALL(driver, MemAlloc, &address, size);
#define CUSEAM_CALL(driver, method, ...)                                   \
  [&](::cuseam::IDriver& cuseam_driver) {                                  \
    return ::cuseam::Check(cuseam_driver, ::cuseam::EntryPoint::k##method, \
                           cuseam_driver.method(__VA_ARGS__));             \
  }(driver)

// The same, and on failure returns the error from the enclosing function.
#define CUSEAM_CALL_OR_RETURN(driver, method, ...) \
  CUSEAM_RETURN_IF_ERROR(CUSEAM_CALL(driver, method, __VA_ARGS__))

// The same, and on failure throws a DriverException.
#define CUSEAM_CALL_OR_THROW(driver, method, ...) \
  ::cuseam::ValueOrThrow(CUSEAM_CALL(driver, method, __VA_ARGS__))

#endif  // CUSEAM_DRIVER_CHECK_H_
