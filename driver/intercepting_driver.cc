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

// Interception is out of line, so that a call that is passed on is one jump, with no stack frame.
#define CUSEAM_SPREAD(...) __VA_OPT__(, ) __VA_ARGS__
#define CUSEAM_METHOD(method, parameters, arguments)                                       \
  CUresult InterceptingDriver::method parameters {                                         \
    if (!enabled_.load(std::memory_order_relaxed)) return target().method arguments;       \
    constexpr auto kIntercept = [](InterceptingDriver* self,                               \
                                   auto... passed) __attribute__((noinline)) {             \
      const auto proceed = [&] { return self->target().method(passed...); };               \
      return self->Intercept({EntryPoint::k##method, InfoOf(EntryPoint::k##method).symbol, \
                              #parameters, internal::PackArguments(passed...)},            \
                             Thunk(&proceed));                                             \
    };                                                                                     \
    return kIntercept(this CUSEAM_SPREAD arguments);                                       \
  }
#include "cuseam/driver/entry_points.inc"

}  // namespace cuseam
