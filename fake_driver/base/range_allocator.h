#ifndef CUSEAM_FAKE_DRIVER_BASE_RANGE_ALLOCATOR_H_
#define CUSEAM_FAKE_DRIVER_BASE_RANGE_ALLOCATOR_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace cuseam::model {

// Hands out parts of ranges of numbers, best fit first, in logarithmic time.
// Free parts merge only within a region, so that no allocation spans two.
class RangeAllocator {
 public:
  void AddRegion(std::uint64_t start, std::uint64_t size);

  // Removes the region that holds `address` if all of it is free, and gives its start.
  std::optional<std::uint64_t> RemoveRegionIfFree(std::uint64_t address);

  bool Covers(std::uint64_t address) const { return RegionOf(address) != regions_.end(); }

  std::optional<std::uint64_t> Allocate(std::uint64_t size, std::uint64_t alignment = 1);

  // Takes exactly this range, if it is free.
  bool AllocateAt(std::uint64_t start, std::uint64_t size);

  void Free(std::uint64_t start, std::uint64_t size);

 private:
  using Ranges = std::map<std::uint64_t, std::uint64_t>;  // Sizes by start.

  Ranges::const_iterator RegionOf(std::uint64_t address) const;
  void Insert(std::uint64_t start, std::uint64_t size);
  void Erase(Ranges::const_iterator range);

  Ranges regions_;
  Ranges free_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> free_by_size_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_RANGE_ALLOCATOR_H_
