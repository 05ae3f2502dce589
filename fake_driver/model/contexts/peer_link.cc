#include "cuseam/fake_driver/model/contexts/peer_link.h"

#include <utility>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

PeerLink LinkPeers(Process& process, int gpu, int peer) {
  constexpr std::size_t kMostPeers = 8;
  const MachineDescription& machine = process.machine;
  if (machine.gpus.size() <= kMostPeers + 1 || gpu == peer || gpu == kOnHost || peer == kOnHost ||
      (IsOnNvSwitch(machine, gpu) && IsOnNvSwitch(machine, peer)))
    return nullptr;
  const std::shared_ptr<Arena>& arena = process.memory.arena;
  Require(arena->accounts().Connect(gpu, peer, kMostPeers), CUDA_ERROR_TOO_MANY_PEERS,
          "without a switch a GPU has at most eight peers, in all processes together");
  return {arena.get(),
          [arena, gpu, peer](const void*) { arena->accounts().Disconnect(gpu, peer); }};
}

void PeerLinks::Set(Process& process, int gpu, int owner, CUmemAccess_flags access) {
  if (access == CU_MEM_ACCESS_FLAGS_PROT_NONE) {
    by_gpu_.erase(gpu);
  } else if (PeerLink link = LinkPeers(process, gpu, owner)) {
    by_gpu_[gpu] = std::move(link);
  }
}

}  // namespace cuseam::model
