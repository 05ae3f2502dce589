#include "cuseam/driver/mock_driver.h"

#include <algorithm>

namespace cuseam {
namespace {

constexpr int NewestVersionInTable() {
  int newest = 0;
  for (const EntryPointInfo& info : kEntryPoints) newest = std::max(newest, info.version);
  return newest;
}

}  // namespace

namespace internal {

template <class Interface>
MockedDriverMethods<Interface>::MockedDriverMethods() = default;

template <class Interface>
MockedDriverMethods<Interface>::~MockedDriverMethods() = default;

template class MockedDriverMethods<IDriver>;

}  // namespace internal

MockDriver::MockDriver() {
#define CUSEAM_METHOD(method, parameters, arguments)                       \
  ON_CALL(*this, method).WillByDefault([this] parameters {                 \
    if (!Supports(EntryPoint::k##method)) return CUDA_ERROR_NOT_SUPPORTED; \
    return target_ != nullptr ? target_->method arguments : CUDA_SUCCESS;  \
  });
#include "cuseam/driver/entry_points.inc"
}

MockDriver::~MockDriver() = default;

void MockDriver::DelegateTo(IDriver& target) { target_ = &target; }
void MockDriver::SetVersion(int version) { version_ = version; }
void MockDriver::Hide(EntryPoint entry) { hidden_.set(static_cast<std::size_t>(entry)); }

int MockDriver::Version() const {
  return version_.value_or(target_ != nullptr ? target_->Version() : NewestVersionInTable());
}

Result<> MockDriver::Supports(EntryPoint entry) const {
  if (hidden_[static_cast<std::size_t>(entry)] || Version() < FirstDriverWith(entry)) {
    return tl::unexpected(UnavailableError(entry, Version()));
  }
  return target_ != nullptr ? target_->Supports(entry) : Result<>();
}

std::string MockDriver::Origin() const {
  return target_ != nullptr ? target_->Origin() : "MockDriver";
}

bool MockDriver::InheritedByFork() const {
  return target_ != nullptr && target_->InheritedByFork();
}

std::string MockDriver::WhyRefused(EntryPoint entry, CUresult code) const {
  return target_ != nullptr ? target_->WhyRefused(entry, code) : "";
}

}  // namespace cuseam
