// Where an address is, for messages.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_SURROUNDINGS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_SURROUNDINGS_H_

#include <string>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"

namespace cuseam::model {

// Of things with a base and a size.
template <class Items>
std::string DescribeNearest(const Items& items, CUdeviceptr address) {
  const auto after = items.upper_bound(address);
  std::uint64_t distance = after != items.end() ? after->first - address : UINT64_MAX;
  auto nearest = after;
  const char* relation = " before";
  if (after != items.begin()) {
    const auto before = std::prev(after);
    const std::uint64_t offset = address - before->first;
    const bool is_inside = offset < before->second.size;
    if (is_inside || offset - before->second.size <= distance) {
      nearest = before;
      distance = is_inside ? offset : offset - before->second.size;
      relation = is_inside ? " into" : " past the end of";
    }
  }
  if (nearest == items.end()) return "not near any allocation";
  return internal::Counted(distance, "byte") + relation + " the allocation of " +
         internal::Counted(nearest->second.size, "byte") + " at " + internal::Hex(nearest->first);
}

// "4 bytes past the end of the allocation of 64 bytes at 0x..."
std::string DescribeSurroundings(Process& process, CUdeviceptr address);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_SURROUNDINGS_H_
