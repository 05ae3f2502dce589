#ifndef CUSEAM_DRIVER_MOCK_DRIVER_H_
#define CUSEAM_DRIVER_MOCK_DRIVER_H_

#include <bitset>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>

#include "cuseam/driver/driver.h"

namespace cuseam {
namespace internal {

// A template, so that only mock_driver.cc compiles the methods. As a plain class they would add
// most of a minute to every file that includes this one.
template <class Interface>
class MockedDriverMethods : public Interface {
  // CUresult, but dependent, so that a method's body is not even checked where it is not used.
  using Status = std::enable_if_t<std::is_class_v<Interface>, CUresult>;

 public:
  MockedDriverMethods();
  ~MockedDriverMethods() override;

#define CUSEAM_METHOD(method, parameters, arguments) \
  MOCK_METHOD(Status, method, parameters, (override));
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
  // DriverGetVersion gives it too. Throws std::invalid_argument unless it is a release, as 12040
  // is.
  void SetVersion(int version);

  // Gives LookUp a revision of `name`, which versions from `version` on select until a later one:
  //
  //   testing::MockFunction<CUresult(CUstream, CUcontext*)> get_ctx;
  //   driver.Provide("cuStreamGetCtx", 9020, get_ctx.AsStdFunction());
  //
  // For a name that has none, LookUp asks the target of DelegateTo.
  template <class Signature>
  void Provide(const std::string& name, int version, std::function<Signature> function) {
    AddRevision(name, version,
                FunctionThatCalls(std::move(function), static_cast<Signature*>(nullptr)));
  }

  // Does the same for one entry point.
  void Hide(EntryPoint entry);

  int Version() const override;
  Result<> Supports(EntryPoint entry) const override;
  std::string Origin() const override;
  bool InheritedByFork() const override;
  std::string WhyRefused(EntryPoint entry, CUresult code) const override;
  FoundFunction FindFunction(const std::string& name, int version) const override;

 private:
  struct Revision {
    std::string name;
    int version;
    FoundFunction function;
  };

  void AddRevision(const std::string& name, int version, FoundFunction function);

  std::vector<Revision> revisions_;
  IDriver* target_ = nullptr;
  std::optional<int> version_;
  std::bitset<kEntryPointCount> hidden_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_MOCK_DRIVER_H_
