// A kernel or a call, as a finding names it.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_ACTOR_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_ACTOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cuseam/fake_driver/live_machine/finding_notes.h"
#include "cuseam/fake_driver/ptx/decoding/program.h"

namespace cuseam::checks {

struct Actor {
  // Warps are numbered through the launch: by cluster, then by the block's rank, then in the block.
  // With no lane, it names the warp.
  model::NotedAccess Describe(const char* kind, const ptx::Site* site = nullptr,
                              std::uint64_t warp = 0, std::optional<int> lane = {}) const;

  std::uint32_t warps_of_block() const;
  std::uint32_t warps_of_cluster() const;
  std::uint64_t warps() const;

  std::string name;
  std::string stream;
  std::uint64_t stream_id = 0;
  int gpu = 0;
  model::NoteId stack = 0;  // Of the call that queued it.

  // Of a kernel that runs from its PTX. Any other work counts as one thread.
  std::shared_ptr<const ptx::Program> program;
  ptx::Extent grid = {1, 1, 1};
  ptx::Extent block = {1, 1, 1};
  ptx::Extent cluster = {1, 1, 1};
};

// The warp's number within its cluster.
std::uint32_t NumberInCluster(const ptx::Warp& warp);

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_ACTOR_H_
