// Counts, fails and traces a process's calls, and keeps its ledger. It knows nothing of the back
// end that answers them.

#ifndef CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cuseam/driver/fault_injector.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/live_machine/call_stacks.h"
#include "cuseam/fake_driver/live_machine/ledger.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/notices.h"

namespace cuseam::model {

class Watcher {
 public:
  // The ordinal of the calling thread's context's device, for rules that name one.
  using CurrentDevice = internal::FaultInjector::CurrentDevice;

  // The first two must outlive it. `rank` replaces a launcher's variable.
  Watcher(const LiveMachine& machine, Notices& notices, std::optional<int> rank,
          CurrentDevice current_device);

  // Call it first in each call. A child that was forked before cuInit starts afresh.
  Origin CountCall(EntryPoint entry);

  // Whether the machine has faults or a trace. If not, CountCall is all that a call needs.
  bool is_busy() const { return is_busy_; }

  // Counts the call against the fault rules, and gives what it is to fail with.
  std::optional<Failure> FindFault(const Invocation& invocation);

  Ledger& ledger() { return ledger_; }

  // Null unless the machine is traced.
  internal::TraceWriter* trace() { return trace_ ? &*trace_ : nullptr; }

 private:
  void Attach();
  void FindRank();
  void NoteSite(Origin origin);

  const LiveMachine& machine_;
  Notices& notices_;
  const std::optional<int> given_rank_;
  const CurrentDevice current_device_;
  const bool is_busy_;
  std::mutex attaching_;
  std::atomic<std::uint64_t> attached_in_ = 0;  // A fork generation.
  std::atomic<std::optional<int>> rank_;
  std::atomic<bool> has_injected_ = false;
  std::unique_ptr<CallStacks> stacks_;
  std::mutex visiting_;
  std::map<std::pair<EntryPoint, NoteId>, std::uint64_t> visits_;  // Of each stack.
  Ledger ledger_;
  std::optional<internal::FaultInjector> faults_;
  std::optional<internal::TraceWriter> trace_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_
