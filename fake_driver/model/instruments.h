// What watches and disturbs a process's calls: the ledger, the faults and the trace.

#ifndef CUSEAM_FAKE_DRIVER_MODEL_INSTRUMENTS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_INSTRUMENTS_H_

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

namespace cuseam::model {

class Call;
struct Process;

class Instruments {
 public:
  Instruments(Process& process, std::optional<int> rank);

  // Call it first in each call. A child that was forked before cuInit starts afresh.
  Origin CountCall(EntryPoint entry);

  // Whether Disturb and trace have anything to do.
  bool are_on() const { return are_on_; }

  // Fails the call if a rule says so, or loses its GPU. Sets `injected` for the first.
  void Disturb(Call& call, const Invocation& invocation, bool& injected);

  Ledger& ledger() { return ledger_; }

  // Null unless the machine is traced.
  internal::TraceWriter* trace() { return trace_ ? &*trace_ : nullptr; }

 private:
  void Attach();
  void FindRank();
  void NoteSite(Origin origin);
  void CountTowardsLoss(Call& call);

  Process& process_;
  const std::optional<int> given_rank_;
  const bool are_on_;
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

// What every call on a lost GPU gives, as when one falls off the bus.
inline constexpr CUresult kGpuIsLost = CUDA_ERROR_LAUNCH_FAILED;

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_INSTRUMENTS_H_
