#ifndef CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_

#include <cstdint>
#include <mutex>

#include "cuseam/fake_driver/checks/checker.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/model/allocations/memory_area.h"
#include "cuseam/fake_driver/model/arrays/array_area.h"
#include "cuseam/fake_driver/model/contexts/context_area.h"
#include "cuseam/fake_driver/model/graphs/graph_area.h"
#include "cuseam/fake_driver/model/kernels/kernel_area.h"
#include "cuseam/fake_driver/model/streams/stream_area.h"
#include "cuseam/fake_driver/scheduling/scheduler.h"

namespace cuseam::model {

class DriverInstance;

// All that the driver's one mutex guards, area by area. The only way to it is
// DriverInstance::Enter, so a function that is given a Process has the lock.
struct Process {
  Process(DriverInstance& of, std::mutex& mutex);
  ~Process();

  DriverInstance& instance;
  const MachineDescription& machine;
  Notices& notices;
  Ledger& ledger;

  std::uint64_t ids_given = 0;  // To streams, captures and allocations.
  ContextArea contexts{ledger};
  MemoryArea memory{ledger};
  ArrayArea arrays{ledger};
  StreamArea streams{ledger};
  GraphArea graphs{ledger};
  KernelArea kernels{ledger};
  const std::unique_ptr<checks::Checker> checker;  // Null unless the machine asks for checks.
  Scheduler scheduler;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_
