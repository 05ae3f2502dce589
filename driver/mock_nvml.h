#ifndef CUSEAM_DRIVER_MOCK_NVML_H_
#define CUSEAM_DRIVER_MOCK_NVML_H_

#include <bitset>

#include <gmock/gmock.h>

#include "cuseam/driver/nvml_interface.h"

namespace cuseam {
namespace internal {

// A template, so that only mock_nvml.cc compiles the methods.
template <class Interface>
class MockedNvmlMethods : public Interface {
 public:
  MockedNvmlMethods();
  ~MockedNvmlMethods() override;

#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  MOCK_METHOD(nvmlReturn_t, method, parameters, (override));
#include "cuseam/driver/nvml_entry_points.inc"
};

extern template class MockedNvmlMethods<INvml>;

}  // namespace internal

// By default a call returns NVML_SUCCESS and writes nothing. Supports and ErrorString do not count
// as calls.
class MockNvml : public internal::MockedNvmlMethods<INvml> {
 public:
  MockNvml();
  ~MockNvml() override;

  // Makes `target`, which must outlive this object, the default action of every method.
  void DelegateTo(INvml& target);

  // Makes the method return NVML_ERROR_FUNCTION_NOT_FOUND by default.
  void Hide(NvmlEntryPoint entry);

  Result<> Supports(NvmlEntryPoint entry) const override;
  const char* ErrorString(nvmlReturn_t code) const override;

 private:
  bool IsHidden(NvmlEntryPoint entry) const { return hidden_[static_cast<std::size_t>(entry)]; }

  INvml* target_ = nullptr;
  std::bitset<kNvmlEntryPointCount> hidden_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_MOCK_NVML_H_
