// A driver that needs no GPU, inside your process.
#ifndef CUSEAM_FAKE_DRIVER_FAKE_DRIVER_H_
#define CUSEAM_FAKE_DRIVER_FAKE_DRIVER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cuseam/driver/forwarding_driver.h"
#include "cuseam/fake_driver/profiles/machine.h"
#include "cuseam/fake_driver/report.h"
#include "cuseam/fake_driver/stand_in.h"

namespace cuseam {
namespace model {
class DriverInstance;
struct LiveMachine;
}  // namespace model

namespace internal {
class Sweeper;
}  // namespace internal

// A running machine. Its copies are the same machine, and so it is in children forked later.
// Drivers on one machine share its GPUs as processes do.
class FakeMachine {
 public:
  explicit FakeMachine(MachineDescription description = {});

  const MachineDescription& description() const;

  // What all of its drivers have done so far, in any process. Every live handle counts as a leak,
  // and so does each that a driver had when it was destroyed.
  Report Inspect() const;

 private:
  friend class FakeDriver;
  friend class FakeNvml;
  friend class internal::Sweeper;

  std::shared_ptr<model::LiveMachine> live_machine_;
};

struct FakeDriverOptions {
  StreamMode stream_mode = StreamMode::kLegacy;

  // Used in place of CUDA_VISIBLE_DEVICES, which is otherwise read by Init.
  std::optional<std::string> visible_devices;

  // For fault rules and reports. By default, what the launcher's variables say.
  std::optional<int> rank;
};

// The driver as one process sees it. It is the model behind the fake libcuda.so.1, and like a real
// driver it needs Init first. Any number may coexist, each with its own handles and contexts.
//
// Destroying it drops queued work and frees everything. Derive from it to change a few calls.
class FakeDriver : public ForwardingDriver {
 public:
  // FakeDriver::Create("12.2", "8xH100"). A stub or absent driver fails as RealDriver::Open does.
  static Result<std::unique_ptr<FakeDriver>> Create(std::string_view driver,
                                                    std::string_view gpus = "1xH100");

  // On a machine of its own.
  explicit FakeDriver(MachineDescription description = {}, const FakeDriverOptions& options = {});

  explicit FakeDriver(const FakeMachine& machine, const FakeDriverOptions& options = {});

  // From now on, launches of the kernel of that name call `stand_in` on a thread of the fake's.
  void AddStandIn(const std::string& kernel, std::function<void(const KernelLaunch&)> stand_in);

  // Calls of the result go to the model, past any method that a derived class overrides.
  FoundFunction FindFunction(const std::string& name, int version) const override;

  const FakeMachine& machine() const { return machine_; }

 private:
  FakeDriver(const FakeMachine& machine, const std::shared_ptr<model::DriverInstance>& instance,
             StreamMode mode);
  FakeDriver(FakeMachine machine, std::shared_ptr<model::DriverInstance> instance,
             std::unique_ptr<IDriver> model);

  FakeMachine machine_;

  std::shared_ptr<model::DriverInstance> instance_;

  std::unique_ptr<IDriver> model_;
};

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_FAKE_DRIVER_H_
