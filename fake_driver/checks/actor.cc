#include "cuseam/fake_driver/checks/actor.h"

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::checks {

std::uint32_t Actor::warps_of_block() const {
  return (ptx::VolumeOf(block) + ptx::kLanes - 1) / ptx::kLanes;
}

std::uint32_t Actor::warps_of_cluster() const { return warps_of_block() * ptx::VolumeOf(cluster); }

std::uint64_t Actor::warps() const { return warps_of_block() * ptx::VolumeOf(grid); }

model::NotedAccess Actor::Describe(const char* kind, const ptx::Site* site, std::uint64_t warp,
                                   std::optional<int> lane) const {
  MemoryAccess access{.kind = kind, .by = internal::Demangle(name), .stream = stream, .gpu = gpu};
  if (site == nullptr) return {std::move(access), stack};
  const unsigned thread = warp % warps_of_block() * ptx::kLanes + lane.value_or(0);
  access.thread =
      (lane ? "" : "the warp of ") +
      ptx::DescribeThread(
          {thread % block[0], thread / block[0] % block[1], thread / block[0] / block[1]},
          ptx::IndexOfBlock(grid, cluster, warp / warps_of_cluster(),
                            warp % warps_of_cluster() / warps_of_block()));
  access.line = site->line.ToString();
  return {std::move(access)};
}

std::uint32_t NumberInCluster(const ptx::Warp& warp) {
  return warp.block().first_warp() + warp.index();
}

}  // namespace cuseam::checks
