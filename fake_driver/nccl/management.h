// Calls that every rank of a communicator makes on the host.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_MANAGEMENT_H_
#define CUSEAM_FAKE_DRIVER_NCCL_MANAGEMENT_H_

#include <vector>

#include "cuseam/fake_driver/nccl/communicator.h"

namespace cuseam::nccl {

// What one rank brings to such a call.
struct Proposal {
  enum Purpose { kSplit, kShrink, kWindow };

  Purpose purpose;
  int color = 0;
  int key = 0;
  RankSet excluded;  // They take no part.
  model::SharedId clique = 0;
};

const char* NameOf(Proposal::Purpose purpose);

// Waits for every rank's proposal, and fails if one has another purpose or excludes other ranks.
std::vector<Proposal> Propose(const Communicator& communicator, const Proposal& own);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_MANAGEMENT_H_
