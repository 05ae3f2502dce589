#include "cuseam/fake_driver/model/allocations/surroundings.h"

#include "cuseam/fake_driver/model/process.h"

namespace cuseam::model {

std::string DescribeSurroundings(Process& process, CUdeviceptr address) {
  if (const Allocation* own = process.memory.allocations.Find(address);
      own != nullptr && !own->is_backed())
    return "in a graph's memory that had been freed or was not yet allocated";

  // The host may have freed its buffers already, and be waiting for a kernel to let go of
  // them.
  struct Sized {
    std::size_t size;
  };
  std::map<CUdeviceptr, Sized> near;
  for (const auto& [id, retired] : process.memory.retired) near[retired.base] = {retired.size};
  auto& live = process.memory.allocations.items();
  const auto after = live.upper_bound(address);
  if (after != live.end()) near[after->first] = {after->second.size};
  if (after != live.begin()) near[std::prev(after)->first] = {std::prev(after)->second.size};
  return DescribeNearest(near, address);
}

}  // namespace cuseam::model
