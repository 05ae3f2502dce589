#include "cuseam/fake_driver/nccl/management.h"

#include "cuseam/fake_driver/nccl/exchange.h"

namespace cuseam::nccl {

const char* NameOf(Proposal::Purpose purpose) {
  constexpr const char* kNames[] = {"ncclCommSplit", "ncclCommShrink", "ncclCommWindowRegister"};
  return kNames[purpose];
}

std::vector<Proposal> Propose(const Communicator& communicator, const Proposal& own) {
  const std::shared_ptr<const Clique> clique = communicator.clique();
  std::vector<Proposal> all = Compare(*clique, Channel::kManagement, own,
                                      communicator.HostWait(NameOf(own.purpose)), own.excluded);
  for (int rank = 0; rank < clique->size(); ++rank) {
    const Proposal& other = all[rank];
    if (other.purpose == own.purpose && other.excluded == own.excluded) continue;
    const std::string reason = NameOfRank(clique->rank()) + " called " + NameOf(own.purpose) +
                               ", and " + NameOfRank(rank) + " called " + NameOf(other.purpose) +
                               (other.purpose == own.purpose ? " with other ranks to exclude" : "");
    communicator.library.notices().Tell(model::NoteKind::kMisuse, "NCCL: " + reason, "");
    Refuse(ncclInvalidUsage, reason);
  }
  return all;
}

}  // namespace cuseam::nccl
