#include "cuseam/driver/forwarding_driver.h"

namespace cuseam {

int ForwardingDriver::Version() const { return target_.Version(); }
Result<> ForwardingDriver::Supports(EntryPoint entry) const { return target_.Supports(entry); }
std::string ForwardingDriver::Origin() const { return target_.Origin(); }
bool ForwardingDriver::InheritedByFork() const { return target_.InheritedByFork(); }
std::string ForwardingDriver::WhyRefused(EntryPoint entry, CUresult code) const {
  return target_.WhyRefused(entry, code);
}

FoundFunction ForwardingDriver::FindFunction(const std::string& name, int version) const {
  return target_.FindFunction(name, version);
}

#define CUSEAM_METHOD(method, parameters, arguments) \
  CUresult ForwardingDriver::method parameters { return target_.method arguments; }
#include "cuseam/driver/entry_points.inc"

}  // namespace cuseam
