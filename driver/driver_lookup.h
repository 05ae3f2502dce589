// Internal: gets hold of cuGetProcAddress, from libcuda or through a runtime.
#ifndef CUSEAM_DRIVER_DRIVER_LOOKUP_H_
#define CUSEAM_DRIVER_DRIVER_LOOKUP_H_

#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::internal {

class DriverLookup {
 public:
  static Result<DriverLookup> FromLibrary(const std::string& path);
  static Result<DriverLookup> FromRuntime();

  int version() const { return version_; }
  const std::string& path() const { return path_; }

  // The revision of `name` that `abi_version` selects, or null.
  void* Find(const char* name, int abi_version, cuuint64_t flags) const;

 private:
  using FirstRevision = CUresult(const char*, void**, int, cuuint64_t);
  using SecondRevision = CUresult(const char*, void**, int, cuuint64_t,
                                  CUdriverProcAddressQueryResult*);

  DriverLookup() = default;

  // One of the two is set.
  FirstRevision* first_ = nullptr;
  SecondRevision* second_ = nullptr;
  int version_ = 0;
  std::string path_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_DRIVER_LOOKUP_H_
