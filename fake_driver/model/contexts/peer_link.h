// Without a switch, a GPU has at most eight peers, in all of the machine's processes together.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_PEER_LINK_H_
#define CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_PEER_LINK_H_

#include <map>
#include <memory>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

struct Process;

// Keeps two GPUs connected for as long as a copy of it lives. Null where no limit can be reached.
using PeerLink = std::shared_ptr<const void>;

// Fails with CUDA_ERROR_TOO_MANY_PEERS. Either may be kOnHost.
PeerLink LinkPeers(Process& process, int gpu, int peer);

// Those that other GPUs need in order to reach some memory.
class PeerLinks {
 public:
  // Follows a change in the access of `gpu` to the memory of `owner`.
  void Set(Process& process, int gpu, int owner, CUmemAccess_flags access);

 private:
  std::map<int, PeerLink> by_gpu_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_PEER_LINK_H_
