// A function of the driver that IDriver has no method for. See IDriver::LookUp.
#ifndef CUSEAM_DRIVER_DRIVER_FUNCTION_H_
#define CUSEAM_DRIVER_DRIVER_FUNCTION_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam {

// What an implementation of IDriver finds for a name and a version.
struct FoundFunction {
  void* address = nullptr;

  // If set, the function takes this before its own arguments.
  std::shared_ptr<void> receiver;

  // Where the implementation knows them: the export, its parameters, and ShapeOf those.
  std::string symbol;
  std::string parameters;
  std::uint64_t shape = 0;
};

// Equal for two signatures whose arguments are as many, and of the same sizes. Never 0.
template <class... Parameters>
constexpr std::uint64_t ShapeOf(CUresult (* /*signature*/)(Parameters...)) {
  std::uint64_t shape = 1;
  ((shape = shape * 131 + sizeof(Parameters)), ...);
  return shape;
}

template <class Signature>
class DriverFunction;

// It may be copied, and must not outlive the driver that gave it.
template <class... Parameters>
class DriverFunction<CUresult(Parameters...)> {
 public:
  explicit DriverFunction(FoundFunction found)
      : address_(found.address), receiver_(std::move(found.receiver)) {}

  CUresult operator()(Parameters... arguments) const {
    if (receiver_ == nullptr)
      return reinterpret_cast<CUresult (*)(Parameters...)>(address_)(arguments...);
    return reinterpret_cast<CUresult (*)(void*, Parameters...)>(address_)(receiver_.get(),
                                                                          arguments...);
  }

 private:
  void* address_;
  std::shared_ptr<void> receiver_;
};

// For implementations: a function that calls `callable`, such as a lambda.
template <class Callable, class... Parameters>
FoundFunction FunctionThatCalls(Callable callable, CUresult (*signature)(Parameters...)) {
  CUresult (*const call)(void*, Parameters...) = [](void* receiver,
                                                    Parameters... arguments) -> CUresult {
    return (*static_cast<Callable*>(receiver))(arguments...);
  };
  return {reinterpret_cast<void*>(call), std::make_shared<Callable>(std::move(callable)), "", "",
          ShapeOf(signature)};
}

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_DRIVER_FUNCTION_H_
