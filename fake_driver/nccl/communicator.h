// One rank of a communicator.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_COMMUNICATOR_H_
#define CUSEAM_FAKE_DRIVER_NCCL_COMMUNICATOR_H_

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "cuseam/fake_driver/nccl/library.h"
#include "cuseam/fake_driver/nccl/operation.h"
#include "cuseam/fake_driver/nccl/timeline.h"

namespace cuseam::nccl {

// Thread-safe. Its kernels and jobs keep it, so it may outlive its handle.
class Communicator {
 public:
  struct Operator {
    ncclDataType_t type;
    Factor factor;
  };

  // What the program has made on it.
  struct Holdings {
    std::map<ncclRedOp_t, Operator> operators;
    std::set<void*> registrations;
    std::map<ncclWindow_t, void*> windows;
  };

  // One that has yet to join a clique.
  static std::shared_ptr<Communicator> Create(const Call& call, CUdevice device, bool is_blocking);
  Communicator(Library& of, CUdevice on, bool blocks);

  void Join(model::SharedId clique, int rank, int size, const Wait& wait);

  // Fails before it has joined, and once it has been closed.
  std::shared_ptr<const Clique> clique() const;

  // For a wait of the host, which aborting ends.
  Wait HostWait(std::string what) const;

  // What ncclCommGetAsyncError gives.
  ncclResult_t Poll();

  // Fails with an earlier error, or if the last call is still in progress.
  void RequireReady() const;

  // The first error stands until it is cleared.
  void SetError(const Refusal& error);
  void ClearError();

  // A communicator that does not block is in progress while it has a job, and after a launch until
  // it has been polled.
  void BeginJob();
  void EndJob();
  void AwaitJobs();
  void ExpectPoll();

  // Ends the kernels that it has, and those to come. The reason is as for Clique::StopWorking.
  void StopWorking(const std::string& reason);

  // Releases what it has of the driver's. Leaves its clique, if it has one, and gives that.
  std::shared_ptr<const Clique> Close(const std::string& reason);

  template <class Body>
  auto WithHoldings(Body body) {
    const std::lock_guard lock(mutex_);
    return body(holdings_);
  }

  Library& library;
  const ncclComm_t handle = library.NewHandle<ncclComm_t>();  // NOLINT(misc-misplaced-const)
  const CUdevice device;
  const CUcontext context;  // NOLINT(misc-misplaced-const)
  const int architecture;   // The major one.
  const std::string bus_id;
  const bool is_blocking;
  Timeline timeline{context};

  std::atomic<bool> has_stopped = false;
  std::atomic<bool> is_aborted = false;
  std::atomic<bool> is_revoked = false;
  std::atomic<bool> is_finalized = false;

 private:
  mutable std::mutex mutex_;  // Guards the rest.
  std::condition_variable job_ended_;
  std::shared_ptr<const Clique> clique_;
  std::optional<Refusal> error_;
  int jobs_ = 0;
  bool expects_poll_ = false;
  Holdings holdings_;
};

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_COMMUNICATOR_H_
