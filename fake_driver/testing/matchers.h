// Matchers for a Result or a CUresult, and for sequences of calls.

#ifndef CUSEAM_FAKE_DRIVER_TESTING_MATCHERS_H_
#define CUSEAM_FAKE_DRIVER_TESTING_MATCHERS_H_

#include <initializer_list>
#include <mutex>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "cuseam/driver/intercepting_driver.h"
#include "cuseam/fake_driver/testing/printers.h"

namespace cuseam {
namespace internal {

inline CUresult CodeOf(CUresult code) { return code; }

template <class T>
CUresult CodeOf(const Result<T>& result) {
  return result ? CUDA_SUCCESS : result.error().code;
}

}  // namespace internal

// NOLINTBEGIN: what GoogleMock's macros expand to.

MATCHER(Succeeds, negation ? "fails" : "succeeds") { return internal::CodeOf(arg) == CUDA_SUCCESS; }

MATCHER_P(SucceedsWith, value, "") {
  return arg.has_value() && ::testing::ExplainMatchResult(value, *arg, result_listener);
}

// FailsWith(CUDA_ERROR_OUT_OF_MEMORY) or, for a Result, FailsWith(ErrorKind::kDriverTooOld).
MATCHER_P(FailsWith, cause, "") {
  if constexpr (std::is_same_v<std::decay_t<decltype(cause)>, ErrorKind>) {
    if (!arg) *result_listener << "whose kind is " << ::testing::PrintToString(arg.error().kind);
    return !arg && arg.error().kind == cause;
  } else {
    return internal::CodeOf(arg) == cause;
  }
}

// The message has this part.
MATCHER_P(FailsSaying, part, "") {
  return !arg && arg.error().message.find(part) != std::string::npos;
}

// NOLINTEND

using Calls = std::vector<EntryPoint>;

// Notes each call on its way to another driver. Thread-safe.
class RecordingDriver : public InterceptingDriver {
 public:
  using InterceptingDriver::InterceptingDriver;

  // Those since it was last asked.
  Calls TakeCalls();

 protected:
  CUresult Intercept(const Invocation& call, const Proceed& proceed) override;

 private:
  std::mutex mutex_;
  Calls calls_;
};

// These calls and no others.
::testing::Matcher<const Calls&> CallsAre(const Calls& expected);

// These calls in this order, with any others among them.
::testing::Matcher<const Calls&> HasCallsInOrder(const Calls& expected);

// Both are called, and `first` never after `second`.
::testing::Matcher<const Calls&> CallsAllBefore(EntryPoint first, EntryPoint second);

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_TESTING_MATCHERS_H_
