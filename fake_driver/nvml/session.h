// The state of NVML in one process, and the model's function for each entry point.
#ifndef CUSEAM_FAKE_DRIVER_NVML_SESSION_H_
#define CUSEAM_FAKE_DRIVER_NVML_SESSION_H_

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuseam/driver/nvml_interface.h"
#include "cuseam/fake_driver/live_machine/accounts.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/nvml/arguments.h"

namespace cuseam::nvml {

struct EventSet {
  bool is_of_system = false;
  std::set<int> awaiting_xid;  // GPUs whose loss is still to be reported.
};

// It sees every GPU of the machine, whatever CUDA_VISIBLE_DEVICES says.
struct Session {
  explicit Session(std::shared_ptr<const model::LiveMachine> running);

  const std::shared_ptr<const model::LiveMachine> live_machine;
  model::Notices notices;
  const std::vector<int> gpus;  // By NVML's index: those of the machine that its driver drives.

  std::mutex mutex;  // Held while a function of the model runs. It guards what follows.
  std::optional<model::Accounts> accounts;
  int init_count = 0;
  pid_t initialized_by = 0;  // A forked child starts again.
  std::set<int> opened;      // The GPUs whose handles were given out since NVML was last shut down.
  std::map<std::uintptr_t, EventSet> event_sets;  // By handle.
  std::uintptr_t event_sets_made = 0;

  const MachineDescription& machine() const { return live_machine->description; }
  Release release() const { return machine().nvml.value_or(machine().release); }
  bool IsAtLeast(int version) const { return release().version >= version; }

  // Says so, and fails the call.
  [[noreturn]] void NotModelled(const std::string& subject);

  // Lets other threads call meanwhile.
  void SleepUnlocked(std::chrono::steady_clock::duration duration);

  void RequireInitialized() const;
  static nvmlDevice_t HandleAt(int gpu);
  nvmlDevice_t HandleOf(int gpu);  // Also makes it valid. Fails for a GPU that is lost.
  std::optional<int> FindGpu(nvmlDevice_t device) const;
  int IndexOf(nvmlDevice_t device) const;  // In the machine.
  const GpuModel& ModelOf(nvmlDevice_t device) const { return machine().gpus[IndexOf(device)]; }
  unsigned ActiveLinksOf(nvmlDevice_t device) const;
};

#define CUSEAM_PREPEND_SESSION(...) (Session & session __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  void method CUSEAM_PREPEND_SESSION parameters;
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
#undef CUSEAM_PREPEND_SESSION

}  // namespace cuseam::nvml

#endif  // CUSEAM_FAKE_DRIVER_NVML_SESSION_H_
