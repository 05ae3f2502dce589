#include "cuseam/fake_driver/base/range_allocator.h"

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

template <class Ranges>
auto Containing(const Ranges& ranges, std::uint64_t address) {
  auto range = ranges.upper_bound(address);
  if (range == ranges.begin()) return ranges.end();
  --range;
  return address - range->first < range->second ? range : ranges.end();
}

}  // namespace

void RangeAllocator::AddRegion(std::uint64_t start, std::uint64_t size) {
  regions_.emplace(start, size);
  Insert(start, size);
}

std::optional<std::uint64_t> RangeAllocator::RemoveRegionIfFree(std::uint64_t address) {
  const auto region = RegionOf(address);
  const auto range = Containing(free_, address);
  if (range == free_.end() || *range != *region) return std::nullopt;
  const std::uint64_t start = region->first;
  Erase(range);
  regions_.erase(region);
  return start;
}

std::optional<std::uint64_t> RangeAllocator::Allocate(std::uint64_t size, std::uint64_t alignment) {
  // Failing the best fit, a range with room for any padding, so that there is no search.
  for (const std::uint64_t needed : {size, size + alignment - 1}) {
    const auto candidate = free_by_size_.lower_bound({needed, 0});
    if (candidate == free_by_size_.end()) break;
    const std::uint64_t start = RoundUp(candidate->second, alignment);
    if (AllocateAt(start, size)) return start;
  }
  return std::nullopt;
}

bool RangeAllocator::AllocateAt(std::uint64_t start, std::uint64_t size) {
  const auto range = Containing(free_, start);
  if (range == free_.end() || !Fits(start - range->first, size, range->second)) return false;
  const auto [free_start, free_size] = *range;
  Erase(range);
  Insert(free_start, start - free_start);
  Insert(start + size, free_start + free_size - start - size);
  return true;
}

void RangeAllocator::Free(std::uint64_t start, std::uint64_t size) {
  if (const auto next = free_.find(start + size);
      next != free_.end() && !regions_.contains(next->first)) {
    size += next->second;
    Erase(next);
  }
  if (const auto previous = Containing(free_, start - 1);
      previous != free_.end() && !regions_.contains(start)) {
    start = previous->first;
    size += previous->second;
    Erase(previous);
  }
  Insert(start, size);
}

RangeAllocator::Ranges::const_iterator RangeAllocator::RegionOf(std::uint64_t address) const {
  return Containing(regions_, address);
}

void RangeAllocator::Insert(std::uint64_t start, std::uint64_t size) {
  if (size == 0) return;
  free_.emplace(start, size);
  free_by_size_.emplace(size, start);
}

void RangeAllocator::Erase(Ranges::const_iterator range) {
  free_by_size_.erase({range->second, range->first});
  free_.erase(range);
}

}  // namespace cuseam::model
