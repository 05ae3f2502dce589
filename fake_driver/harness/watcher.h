// Counts, fails and traces a process's calls into one library, and keeps their ledger. It knows
// nothing of the back end that answers them.

#ifndef CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_
#define CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cuseam/driver/fault_injector.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/live_machine/call_stacks.h"
#include "cuseam/fake_driver/live_machine/ledger.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/notices.h"

namespace cuseam::model {

class Watcher {
 public:
  using Clock = internal::TraceWriter::Clock;

  // The first two must outlive it. `rank` replaces a launcher's variable.
  Watcher(const LiveMachine& machine, Notices& notices, std::optional<int> rank);

  // Whether the machine has faults or a trace. If not, a call is only counted.
  bool is_busy() const { return is_busy_; }

  // Counts a call that does not start the library, unless it needs a WatchedCall. Inline, since
  // that is all that most calls cost a program on a real GPU.
  bool CountIfThatIsAll(Callee callee) {
    if (!only_counts_ || attached_in_ != ForkGeneration()) return false;
    if (lookups_ != nullptr && lookups_->has_missed()) return false;
    ledger_.CountCall(callee);
    return true;
  }

  // For an export that has no row in callees.inc. It is neither counted nor failed.
  void TraceUnlisted(internal::ApiLibrary library, const char* symbol, CUresult result,
                     std::string_view reason, Clock::time_point start) const;

  Ledger& ledger() { return ledger_; }

  // Null unless the machine is traced.
  internal::TraceWriter* trace() { return trace_ ? &*trace_ : nullptr; }

  // Journals who is making the running call.
  NoteId CaptureStack() {
    return stacks_->Capture(std::max(machine_.stack_depth, kThroughTheToolkitsWrappers));
  }

 private:
  friend class WatchedCall;

  Origin CountCall(Callee callee, bool starts_library);
  std::optional<Failure> FindFault(const internal::AnyCall& call,
                                   const internal::FaultInjector::CurrentDevice& current_device);
  void Attach(internal::ApiLibrary library);
  void FindRank();
  void NoteSite(Origin origin);

  const LiveMachine& machine_;
  Notices& notices_;
  const std::optional<int> given_rank_;
  const bool is_busy_;
  const bool only_counts_ = !is_busy_ && !machine_.notes_sites;
  const LookupTrail* const lookups_ = machine_.lookups.get();
  std::mutex attaching_;
  std::atomic<std::uint64_t> attached_in_ = 0;  // A fork generation.
  std::atomic<std::optional<int>> rank_;
  std::atomic<bool> has_injected_ = false;
  std::unique_ptr<CallStacks> stacks_;
  std::mutex visiting_;
  std::map<std::pair<Callee, NoteId>, std::uint64_t> visits_;  // Of each stack.
  Ledger ledger_;
  std::optional<internal::FaultInjector> faults_;
  std::optional<internal::TraceWriter> trace_;
};

// One call on its way through a watcher. A dispatcher makes it, asks it for a fault, goes to the
// back end only if there is none, and ends it.
class WatchedCall {
 public:
  // Counts the call. A child that was forked before it starts afresh. A call that starts its
  // library reads the rank again, since a program may set that variable itself.
  WatchedCall(Watcher& watcher, const internal::AnyCall& call, bool starts_library)
      : watcher_(watcher), call_(call), origin_(watcher.CountCall(call.callee(), starts_library)) {
    if (watcher.trace_) start_ = Watcher::Clock::now();
  }

  Origin origin() const { return origin_; }

  // What a rule fails the call with. `current_device` is asked only if a rule names a device and
  // the arguments hold no ordinal.
  template <class CurrentDevice>
  std::optional<Failure> FindFault(const CurrentDevice& current_device) {
    if (!watcher_.is_busy()) return std::nullopt;
    std::optional<Failure> fault = watcher_.FindFault(call_, current_device);
    is_injected_ = fault.has_value();
    return fault;
  }

  void End(CUresult result, std::string_view reason) const {
    if (watcher_.trace_) watcher_.trace_->OnThread(call_, result, start_, is_injected_, reason);
  }

 private:
  Watcher& watcher_;
  const internal::AnyCall& call_;
  Origin origin_;
  Watcher::Clock::time_point start_;
  bool is_injected_ = false;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARNESS_WATCHER_H_
