#include "cuseam/fake_driver/testing/matchers.h"

#include <algorithm>

namespace cuseam {
namespace {

// NOLINTBEGIN: what GoogleMock's macros expand to.

MATCHER_P(HasInOrder, expected, "") {
  auto next = arg.begin();
  for (const EntryPoint entry : expected) {
    next = std::find(next, arg.end(), entry);
    if (next == arg.end()) {
      *result_listener << "which has no " << InfoOf(entry).name << " in its turn";
      return false;
    }
    ++next;
  }
  return true;
}

MATCHER_P2(HasAllBefore, first, second, "") {
  const auto turn = std::ranges::find(arg, second);
  return turn != arg.end() && std::find(arg.begin(), turn, first) != turn &&
         std::find(turn, arg.end(), first) == arg.end();
}

// NOLINTEND

}  // namespace

Calls RecordingDriver::TakeCalls() {
  const std::lock_guard lock(mutex_);
  return std::exchange(calls_, {});
}

CUresult RecordingDriver::Intercept(const Invocation& call, const Proceed& proceed) {
  {
    const std::lock_guard lock(mutex_);
    calls_.push_back(call.entry());
  }
  return proceed();
}

::testing::Matcher<const Calls&> CallsAre(const Calls& expected) {
  return ::testing::ElementsAreArray(expected);
}
::testing::Matcher<const Calls&> HasCallsInOrder(const Calls& expected) {
  return HasInOrder(expected);
}

::testing::Matcher<const Calls&> CallsAllBefore(EntryPoint first, EntryPoint second) {
  return HasAllBefore(first, second);
}

}  // namespace cuseam
