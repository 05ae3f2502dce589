#include "cuseam/driver/mock_nvml.h"

namespace cuseam {

namespace internal {

template <class Interface>
MockedNvmlMethods<Interface>::MockedNvmlMethods() = default;

template <class Interface>
MockedNvmlMethods<Interface>::~MockedNvmlMethods() = default;

template class MockedNvmlMethods<INvml>;

}  // namespace internal

MockNvml::MockNvml() {
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments)       \
  ON_CALL(*this, method).WillByDefault([this] parameters {                         \
    if (IsHidden(NvmlEntryPoint::k##method)) return NVML_ERROR_FUNCTION_NOT_FOUND; \
    return target_ != nullptr ? target_->method arguments : NVML_SUCCESS;          \
  });
#include "cuseam/driver/nvml_entry_points.inc"
}

MockNvml::~MockNvml() = default;

void MockNvml::DelegateTo(INvml& target) { target_ = &target; }
void MockNvml::Hide(NvmlEntryPoint entry) { hidden_.set(static_cast<std::size_t>(entry)); }

Result<> MockNvml::Supports(NvmlEntryPoint entry) const {
  if (IsHidden(entry)) return tl::unexpected(UnavailableError(entry));
  return target_ != nullptr ? target_->Supports(entry) : Result<>();
}

const char* MockNvml::ErrorString(nvmlReturn_t code) const {
  return target_ != nullptr ? target_->ErrorString(code) : "an error from MockNvml";
}

}  // namespace cuseam
