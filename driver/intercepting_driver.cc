#include "cuseam/driver/intercepting_driver.h"

namespace cuseam {
namespace {

// Hides the type of a callable, so that std::function is instantiated once and never allocates.
struct Thunk {
  template <class Body>
  explicit Thunk(const Body* callable)
      : body(callable), invoke([](const void* it) { return (*static_cast<const Body*>(it))(); }) {}

  CUresult operator()() const { return invoke(body); }

  const void* body;
  CUresult (*invoke)(const void*);
};

}  // namespace

#define CUSEAM_METHOD(method, parameters, arguments)                                            \
  CUresult InterceptingDriver::method parameters {                                              \
    if (!enabled_.load(std::memory_order_relaxed)) return target().method arguments;            \
    const auto proceed = [&] { return target().method arguments; };                             \
    return Intercept({EntryPoint::k##method, InfoOf(EntryPoint::k##method).symbol, #parameters, \
                      internal::PackArguments arguments},                                       \
                     Thunk(&proceed));                                                          \
  }
#include "cuseam/driver/entry_points.inc"

}  // namespace cuseam
