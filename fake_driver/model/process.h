// The state of the driver in one process.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_

#include <atomic>
#include <climits>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/harness/watcher.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/memory/address_space.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"
#include "cuseam/fake_driver/model/allocations/pool.h"
#include "cuseam/fake_driver/model/contexts/context.h"
#include "cuseam/fake_driver/model/error_log.h"
#include "cuseam/fake_driver/model/graphs/graph.h"
#include "cuseam/fake_driver/model/handle_table.h"
#include "cuseam/fake_driver/model/kernels/module.h"
#include "cuseam/fake_driver/model/kernels/stand_ins.h"
#include "cuseam/fake_driver/model/streams/event.h"
#include "cuseam/fake_driver/model/streams/stream.h"
#include "cuseam/fake_driver/scheduling/scheduler.h"

namespace cuseam::model {

struct Reservation {
  CUdeviceptr base;
  std::size_t size;
};

struct Process : std::enable_shared_from_this<Process> {
  Process(std::shared_ptr<const LiveMachine> of_machine, std::optional<std::string> visible,
          std::optional<int> rank);
  ~Process();

  bool InheritedByFork() const;

  const std::shared_ptr<const LiveMachine> live_machine;
  const MachineDescription& machine;
  const std::optional<std::string> visible_devices;  // In place of CUDA_VISIBLE_DEVICES.
  Notices notices;
  ErrorLog error_log;
  Watcher watcher;
  Ledger& ledger = watcher.ledger();

  // The fork generation that cuInit succeeded in, or 0.
  std::atomic<std::uint64_t> initialized_in = 0;

  // Guards all that follows, and all that it points to.
  std::mutex mutex;

  std::shared_ptr<Arena> arena;
  std::deque<Device> devices;
  std::uint64_t ids_given = 0;
  std::uint64_t context_ids_given = 0;

  AddressSpace addresses;
  RangeMap<Allocation> allocations;
  std::map<std::uint64_t, Allocation> retired;  // By id. Freed, but not yet for queued work.
  RangeMap<Reservation> reservations;
  std::shared_ptr<const void> poison_budget = std::make_shared<char>();

  HandleTable<CUcontext, Context> contexts{ledger, "context"};
  HandleTable<CUstream, Stream> streams{ledger, "stream"};
  HandleTable<CUevent, Event> events{ledger, "event"};
  HandleTable<CUmemGenericAllocationHandle, MemoryHandle> memory_handles{ledger, "memory handle"};
  HandleTable<CUmemoryPool, Pool> pools{ledger, "pool"};
  HandleTable<CUdevResourceDesc, ResourceDescription> descriptions{ledger, "description"};
  HandleTable<CUgraph, Graph> graphs{ledger, "graph"};
  HandleTable<CUgraphNode, GraphNode> graph_nodes{ledger, "node"};
  HandleTable<CUgraphExec, GraphExecutable> executables{ledger, "executable graph"};
  HandleTable<CUuserObject, UserObject> user_objects{ledger, "user object"};
  std::vector<std::shared_ptr<Capture>> captures;

  HandleTable<CUmodule, Module> modules{ledger, "module"};
  HandleTable<CUfunction, Function> functions{ledger, "function"};
  HandleTable<CUlibrary, Library> libraries{ledger, "library"};
  HandleTable<CUkernel, LibraryKernel> library_kernels{ledger, "kernel"};
  HandleTable<CUlinkState, Linker> linkers{ledger, "linker"};
  StandIns stand_ins;

  Lane copy_engines{2};
  Lane destructors{1};           // Of user objects.
  Lane kernel_threads{INT_MAX};  // One each, since a kernel may wait for other work.
  Scheduler scheduler{mutex, machine};
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_PROCESS_H_
