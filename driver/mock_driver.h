#ifndef CUSEAM_DRIVER_MOCK_DRIVER_H_
#define CUSEAM_DRIVER_MOCK_DRIVER_H_

#include <bitset>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "cuseam/driver/driver.h"

namespace cuseam {
namespace internal {

// A template, so that only mock_driver.cc compiles the methods. As a plain class they would add
// most of a minute to every file that includes this one.
template <class Interface>
class MockedDriverMethods : public Interface {
 public:
  MockedDriverMethods();
  ~MockedDriverMethods() override;

#define CUSEAM_METHOD(method, parameters, arguments) \
  MOCK_METHOD(CUresult, method, parameters, (override));
#include "cuseam/driver/entry_points.inc"
};

extern template class MockedDriverMethods<IDriver>;

}  // namespace internal

// By default a call returns CUDA_SUCCESS and writes nothing, and the driver is the newest.
//
// The five queries are answered without counting as calls, so that a StrictMock can be given to
// code that explains its errors. SetVersion, Hide and DelegateTo change their answers.
class MockDriver : public internal::MockedDriverMethods<IDriver> {
 public:
  MockDriver();
  ~MockDriver() override;

  // Makes `target`, which must outlive this object, the default action of every method.
  // EXPECT_CALL and ON_CALL still apply.
  void DelegateTo(IDriver& target);

  // Makes this an older driver, and its newer methods return CUDA_ERROR_NOT_SUPPORTED by default.
  void SetVersion(int version);

  // Does the same for one entry point.
  void Hide(EntryPoint entry);

  int Version() const override;
  Result<> Supports(EntryPoint entry) const override;
  std::string Origin() const override;
  bool InheritedByFork() const override;
  std::string WhyRefused(EntryPoint entry, CUresult code) const override;

 private:
  IDriver* target_ = nullptr;
  std::optional<int> version_;
  std::bitset<kEntryPointCount> hidden_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_MOCK_DRIVER_H_
