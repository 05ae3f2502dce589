// IDriver: the CUDA driver API as an interface.
#ifndef CUSEAM_DRIVER_DRIVER_H_
#define CUSEAM_DRIVER_DRIVER_H_

#include <string>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/driver/entry_point.h"
#include "cuseam/driver/result.h"

namespace cuseam {

// A method for each row of entry_points.inc: cuMemAlloc is MemAlloc. Each behaves as the C function
// does at the row's ABI version, and returns CUDA_ERROR_NOT_SUPPORTED where the driver lacks it.
// Implementations are as thread-safe as the driver is.
//
// Releases add methods. To implement IDriver, derive from ForwardingDriver, MockDriver or
// FakeDriver, so that they do not break you.
class IDriver {
 public:
  IDriver(const IDriver&) = delete;
  IDriver& operator=(const IDriver&) = delete;
  virtual ~IDriver();

  // The five queries work before Init, after a fork and during exit.

  // 12040 for driver 12.4.
  virtual int Version() const = 0;

  // Succeeds if the driver has the entry point, and otherwise says why not. A GPU may still lack
  // the feature.
  virtual Result<> Supports(EntryPoint entry) const = 0;

  // Where the driver came from, for messages: the path of the library that was loaded.
  virtual std::string Origin() const = 0;

  // Whether the driver is known to have been initialised in a parent of this process.
  virtual bool InheritedByFork() const = 0;

  // Why this thread's last call, of `entry`, gave `code`: "the range is already mapped". Empty if
  // the driver does not say, and a real one never does.
  virtual std::string WhyRefused(EntryPoint entry, CUresult code) const;

#define CUSEAM_METHOD(method, parameters, arguments) virtual CUresult method parameters = 0;
#include "cuseam/driver/entry_points.inc"

 protected:
  IDriver() = default;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_DRIVER_H_
