// The ways in which a communicator ends. Each takes a null one, and does nothing.

#include <thread>

#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/nccl/group.h"

namespace cuseam::nccl {
namespace {

// NCCL waits for its kernels, and then until every graph that has one has been destroyed.
void Quiesce(Communicator& communicator, const char* symbol) {
  communicator.timeline.Drain();
  const std::chrono::duration<double> patience(communicator.library.machine().hang_after_seconds);
  const auto start = std::chrono::steady_clock::now();
  while (communicator.timeline.IsInGraphs() && !model::HasShutDown()) {
    if (std::chrono::steady_clock::now() - start > patience) {
      const std::string reason =
          symbol + std::string(" cannot return: a graph still has the communicator's work");
      communicator.library.notices().Tell(model::NoteKind::kHang, reason,
                                          "(it gave up after --hang-after)");
      Refuse(ncclInvalidUsage, reason);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Unless it is aborted or finalized, it waits for the ranks of other processes to end theirs.
void End(const Call& call, const std::shared_ptr<Communicator>& communicator, const char* reason) {
  const auto end = [communicator, reason, symbol = call.symbol] {
    communicator->AwaitJobs();
    Quiesce(*communicator, symbol);
    const std::shared_ptr<const Clique> left = communicator->Close(reason);
    communicator->library.Remove(communicator->handle);
    if (left != nullptr && !communicator->is_aborted && !communicator->is_finalized)
      left->AwaitDepartures(communicator->HostWait(symbol), /*only_if_last=*/true);
  };
  Defer({.communicator = communicator, .body = end, .ends_communicator = true});
}

}  // namespace

void CommFinalize(Call& call, ncclComm_t comm) {
  if (comm == nullptr) return;
  const std::shared_ptr<Communicator> communicator = call.FindReady(comm);
  Require(!communicator->is_revoked, "the communicator has been revoked");
  Require(!communicator->is_finalized.exchange(true),
          "the communicator has been finalized already");
  Defer({communicator, [communicator, symbol = call.symbol] {
           Quiesce(*communicator, symbol);
           const std::shared_ptr<const Clique> clique = communicator->clique();
           clique->Leave("has finalized its communicator");
           clique->AwaitDepartures(communicator->HostWait(symbol), /*only_if_last=*/false);
         }});
}

void CommRevoke(Call& call, ncclComm_t comm, int flags) {
  if (comm == nullptr) return;
  Require(flags == 0, "the flags must be 0");
  const std::shared_ptr<Communicator> communicator = call.Find(comm);
  Require(!communicator->is_finalized, "the communicator has been finalized");
  Require(!communicator->is_revoked.exchange(true), "the communicator has been revoked already");
  communicator->StopWorking("has revoked its communicator");
  communicator->ClearError();
  Defer({communicator, [communicator] {
           communicator->timeline.Drain();
           communicator->ClearError();
         }});
}

void CommDestroy(Call& call, ncclComm_t comm) {
  if (comm != nullptr) End(call, call.FindReady(comm), "has destroyed its communicator");
}

void CommAbort(Call& call, ncclComm_t comm) {
  if (comm == nullptr) return;
  static constexpr char kReason[] = "has aborted its communicator";
  const std::shared_ptr<Communicator> communicator = call.Find(comm);
  communicator->is_aborted = true;
  communicator->StopWorking(kReason);
  End(call, communicator, kReason);
}

}  // namespace cuseam::nccl
