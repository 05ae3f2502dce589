// NCCL in one process, and one call of it.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_LIBRARY_H_
#define CUSEAM_FAKE_DRIVER_NCCL_LIBRARY_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "cuseam/fake_driver/live_machine/ledger.h"
#include "cuseam/fake_driver/nccl/clique.h"

namespace cuseam::nccl {

class Communicator;
class Library;

struct Call {
  Library& library;
  const char* symbol;
  model::Origin origin;
  std::optional<Refusal> injected;    // For the few functions that apply a fault rule themselves.
  ncclResult_t answer = ncclSuccess;  // Or ncclInProgress.
  bool hides_progress = false;        // It gives ncclSuccess even so.
  ncclComm_t* cleared_on_failure = nullptr;

  // Fails for a null handle, and reports one that is stale.
  std::shared_ptr<Communicator> Find(ncclComm_t comm) const;

  // The same, and fails unless it can take a call now.
  std::shared_ptr<Communicator> FindReady(ncclComm_t comm) const;

  // Reports what NCCL does not check.
  void TellMisuse(const std::string& what) const;
  [[noreturn]] void Misuse(ncclResult_t code, const std::string& what) const;

  [[noreturn]] void NotModelled(const std::string& feature = "") const;
};

// Thread-safe, and never destroyed. A forked child starts another.
class Library {
 public:
  Library(const model::LiveMachine& machine, model::Ledger& ledger);

  const MachineDescription& machine() const { return machine_.description; }
  model::Notices& notices() { return notices_; }
  std::uint64_t fork_generation() const { return fork_generation_; }
  const Presence& presence();

  // A new clique, which this process keeps until its ranks have come.
  model::SharedId Offer();

  // The primary context, as the runtime has it: it is retained once, and never released.
  CUcontext PrimaryContext(CUdevice device);

  // Never the same twice, and never an address that can be read.
  template <class Handle>
  Handle NewHandle() {
    return reinterpret_cast<Handle>(next_handle_ += 64);
  }

  // A communicator is a leak until it is settled, and can be found until it is removed.
  void Add(const std::shared_ptr<Communicator>& communicator, model::Origin origin);
  void Settle(ncclComm_t handle);
  void Remove(ncclComm_t handle);
  std::shared_ptr<Communicator> Find(ncclComm_t handle);

  // As in NCCL, the process has one text, which any thread may overwrite.
  void SetLastError(const std::string& reason);
  const char* last_error() const { return last_error_; }

 private:
  const model::LiveMachine& machine_;
  const std::uint64_t fork_generation_;
  model::Notices notices_;
  std::atomic<std::uintptr_t> next_handle_;

  std::mutex mutex_;  // Guards the rest.
  model::Ledger& ledger_;
  std::optional<Presence> presence_;
  std::vector<std::unique_ptr<Clique>> offered_;
  std::map<CUdevice, CUcontext> primary_contexts_;
  std::map<ncclComm_t, std::shared_ptr<Communicator>> communicators_;
  char last_error_[1024] = {};
};

#define CUSEAM_NCCL_WITH_CALL(...) (Call & call __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments) \
  void function CUSEAM_NCCL_WITH_CALL parameters;
#include "cuseam/fake_driver/nccl/entry_points.inc"

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_LIBRARY_H_
