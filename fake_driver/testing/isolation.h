// Internal: keeping a test apart from its environment, and from its own crashes.

#ifndef CUSEAM_FAKE_DRIVER_TESTING_ISOLATION_H_
#define CUSEAM_FAKE_DRIVER_TESTING_ISOLATION_H_

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "cuseam/driver/descriptor.h"
#include "cuseam/fake_driver/fake_driver.h"

namespace cuseam::internal {

// Whatever CUDA_VISIBLE_DEVICES says of the real ones.
FakeDriverOptions SeeingEveryGpu(const FakeMachine& machine,
                                 std::optional<int> rank = std::nullopt);

// A function that runs in a forked child, which dies with this process.
class ForkedTask {
 public:
  using Clock = std::chrono::steady_clock;

  struct Ending {
    enum class Kind { kReturned, kDied, kTimedOut };

    Kind kind;
    std::string text;  // What it returned, or how it died.
  };

  explicit ForkedTask(const std::function<std::string()>& body);

  // Call it once. At the deadline, it kills the child.
  Ending Join(Clock::time_point deadline);

 private:
  internal::Descriptor result_;
  pid_t process_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_FAKE_DRIVER_TESTING_ISOLATION_H_
