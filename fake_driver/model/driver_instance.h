#ifndef CUSEAM_FAKE_DRIVER_MODEL_DRIVER_INSTANCE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_DRIVER_INSTANCE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/model/error_log.h"
#include "cuseam/fake_driver/model/process.h"

namespace cuseam::model {

// The driver in one process: one loaded libcuda.so.1, or one FakeDriver. What is public here needs
// no lock.
class DriverInstance : public std::enable_shared_from_this<DriverInstance> {
 public:
  DriverInstance(std::shared_ptr<const LiveMachine> of_machine, std::optional<std::string> visible,
                 std::optional<int> rank)
      : live_machine(std::move(of_machine)),
        visible_devices(std::move(visible)),
        watcher(*live_machine, notices, rank) {}

  // Makes `lock` hold the mutex, unless it does already. The result is good for as long as it does.
  Process& Enter(Lock& lock) {
    if (!lock) lock = Lock(mutex_);
    return process_;
  }

  // Then it must not be entered, since a thread that no longer exists may hold the mutex.
  bool InheritedByFork() const {
    const std::uint64_t generation = initialized_in;
    return generation != 0 && generation != ForkGeneration();
  }

  const std::shared_ptr<const LiveMachine> live_machine;
  const MachineDescription& machine = live_machine->description;
  const std::optional<std::string> visible_devices;  // In place of CUDA_VISIBLE_DEVICES.
  Notices notices{live_machine->journal, live_machine->explains};
  ErrorLog error_log;
  Watcher watcher;

  // The fork generation that cuInit succeeded in, or 0.
  std::atomic<std::uint64_t> initialized_in = 0;

 private:
  std::mutex mutex_;
  Process process_{*this, mutex_};  // Guarded by mutex_, with all that it points to.
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_DRIVER_INSTANCE_H_
