// The calls and live handles of each library in each process. They are kept in the shared file as
// they happen, so they can be read however the process ends.

#ifndef CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LEDGER_H_
#define CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LEDGER_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cuseam/driver/callees.h"
#include "cuseam/fake_driver/live_machine/journal.h"
#include "cuseam/fake_driver/live_machine/shared_file.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {

class CallStacks;

using internal::Callee;
using internal::HandleKind;

const char* NameOfKind(HandleKind kind);

// A call, and which of the process's calls of that function it is, from 1.
struct Origin {
  Callee callee;
  std::uint64_t occurrence;
};

struct LiveHandle {
  HandleKind kind;
  Origin origin;
  std::uint64_t handle;
  std::uint64_t size;
  NoteId stack = 0;
};

struct ProcessRecord {
  static constexpr int kNoRank = -1;

  std::optional<int> KnownRank() const {
    return rank != kNoRank ? std::optional(rank) : std::nullopt;
  }

  int process;
  int rank;
  std::array<std::uint64_t, internal::kCalleeCount> calls;
  std::array<std::uint64_t, kMaxFaultRules> firings;
  std::uint64_t unlisted;      // Handles that there was no room for.
  std::uint64_t handle_count;  // The handles follow it, with gaps.
};

struct ProcessLedger {
  ProcessRecord record;
  std::vector<LiveHandle> handles;
};

// In the order that they were opened. What they lack, if anything, is added to `gaps`.
std::vector<ProcessLedger> ReadLedgers(const SharedFile& file, std::vector<std::string>& gaps);

// The calls that all processes have made on a GPU which is to be lost.
std::uint64_t ReadCallsOnGpu(const SharedFile& file, int gpu);

// Records nothing until it is opened. Counting is thread-safe; the rest needs the process's lock.
class Ledger {
 public:
  Ledger() = default;
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger() { Close(); }

  // Starts a new record. An earlier one stays as it is, as it does after Close.
  void Open(const SharedFile& file);
  void Close();

  // Its place among the machine's ledgers.
  std::uint64_t index() const { return index_; }

  // From now on, each handle has this many frames of the stack that made it.
  void KeepStacks(CallStacks& stacks, std::size_t depth);

  void SetRank(std::optional<int> rank);

  Origin CountCall(Callee callee) {
    return {callee,
            record_ != nullptr ? Increment(record_->calls[static_cast<std::size_t>(callee)]) : 0};
  }

  void CountFiring(std::size_t rule);
  std::uint64_t CountCallOnGpu(int gpu);

  // A handle that has several references is added once for each.
  void Add(const LiveHandle& live);
  void RemoveOne(std::uint64_t handle);
  void RemoveAll(std::uint64_t handle);
  void RemoveReservation(std::uint64_t base) { RemoveOne(KeyOf(HandleKind::kReservation, base)); }

 private:
  static std::uint64_t Increment(std::uint64_t& counter) {
    return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed) + 1;
  }

  // A reservation and a mapping may start at one address.
  static std::uint64_t KeyOf(HandleKind kind, std::uint64_t handle) {
    return kind == HandleKind::kReservation ? ~handle : handle;
  }

  std::uint64_t* machine_counters_ = nullptr;
  ProcessRecord* record_ = nullptr;
  std::uint64_t index_ = 0;
  CallStacks* stacks_ = nullptr;
  std::size_t stack_depth_ = 0;
  std::unordered_multimap<std::uint64_t, LiveHandle*> live_;
  std::vector<LiveHandle*> gaps_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_LIVE_MACHINE_LEDGER_H_
