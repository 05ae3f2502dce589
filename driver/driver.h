// IDriver: the CUDA driver API as an interface.
#ifndef CUSEAM_DRIVER_DRIVER_H_
#define CUSEAM_DRIVER_DRIVER_H_

#include <string>
#include <type_traits>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/driver/driver_function.h"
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

  // Any function, at the revision that `version` selects, as cuGetProcAddress gives it:
  //
  //   auto get_ctx = driver.LookUp<PFN_cuStreamGetCtx_v9020>("cuStreamGetCtx", 9020);
  //
  // `Signature` is a function's type, or a pointer to one. The fake and the mock refuse one that
  // does not suit the revision; a real driver cannot tell. Calls of the result go straight to the
  // driver, past any decorator.
  template <class Signature>
  Result<DriverFunction<std::remove_pointer_t<Signature>>> LookUp(const std::string& name,
                                                                  int version) const {
    using Function = std::remove_pointer_t<Signature>;
    Result<FoundFunction> found =
        FindOfShape(name, version, ShapeOf(static_cast<Function*>(nullptr)));
    if (!found) return tl::unexpected(std::move(found).error());
    return DriverFunction<Function>(*std::move(found));
  }

  // What LookUp asks. The address is null if there is no such function.
  virtual FoundFunction FindFunction(const std::string& name, int version) const;

#define CUSEAM_METHOD(method, parameters, arguments) virtual CUresult method parameters = 0;
#include "cuseam/driver/entry_points.inc"

 protected:
  IDriver() = default;

 private:
  Result<FoundFunction> FindOfShape(const std::string& name, int version,
                                    std::uint64_t shape) const;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_DRIVER_H_
