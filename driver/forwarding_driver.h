#ifndef CUSEAM_DRIVER_FORWARDING_DRIVER_H_
#define CUSEAM_DRIVER_FORWARDING_DRIVER_H_

#include <string>

#include "cuseam/driver/driver.h"

namespace cuseam {

// Passes every call to another driver. Derive from it to change a few.
class ForwardingDriver : public IDriver {
 public:
  // `target` must outlive this object.
  explicit ForwardingDriver(IDriver& target) : target_(target) {}

  IDriver& target() const { return target_; }

  int Version() const override;
  Result<> Supports(EntryPoint entry) const override;
  std::string Origin() const override;
  bool InheritedByFork() const override;
  std::string WhyRefused(EntryPoint entry, CUresult code) const override;
  FoundFunction FindFunction(const std::string& name, int version) const override;

#define CUSEAM_METHOD(method, parameters, arguments) CUresult method parameters override;
#include "cuseam/driver/entry_points.inc"

 private:
  IDriver& target_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_FORWARDING_DRIVER_H_
