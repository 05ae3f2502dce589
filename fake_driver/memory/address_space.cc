#include "cuseam/fake_driver/memory/address_space.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {

namespace {

struct KnownRange {
  std::atomic<const std::byte*> start;
  std::atomic<std::size_t> size;
};

// Only a hint, so what does not fit is left out.
KnownRange known_ranges[256];

// Replaces the first range that starts at `old`, which is null for a free place.
void ReplaceKnownRange(const std::byte* old, const std::byte* start, std::size_t size) {
  for (KnownRange& range : known_ranges) {
    if (const std::byte* expected = old; range.start.compare_exchange_strong(expected, start)) {
      range.size = size;
      return;
    }
  }
}

// Addresses are free, unless 'ulimit -v' counts them.
std::size_t SmallestHostRange() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? 64 * kMiB
                                                                              : 16 * kGiB;
}

}  // namespace

bool IsAnyDevicesAddress(const void* address) {
  return std::ranges::any_of(known_ranges, [&](const KnownRange& range) {
    return range.start != nullptr && AddressOf(address) - AddressOf(range.start) < range.size;
  });
}

AddressSpace::~AddressSpace() {
  for (const auto& [start, size] : host_ranges_) {
    ReplaceKnownRange(start, nullptr, 0);
    munmap(start, size);
  }
}

CUdeviceptr AddressSpace::Reserve(std::size_t size, std::size_t alignment, CUdeviceptr hint) {
  Require(size < kImpossibleSize && alignment < kImpossibleSize, CUDA_ERROR_OUT_OF_MEMORY,
          "the size or the alignment is more than any machine has");
  alignment = std::max(alignment, kDevicePage);
  if (hint != 0 && hint % alignment == 0 && free_.AllocateAt(hint, size)) return hint;
  for (;;) {
    if (const auto base = free_.Allocate(size, alignment)) return *base;
    const std::size_t more = std::max(size + alignment, SmallestHostRange());
    std::byte* start = ReserveHostRange(more);
    if (start == nullptr) FailToMap();
    ReplaceKnownRange(nullptr, start, more);
    host_ranges_.emplace_back(start, more);
    free_.AddRegion(AddressOf(start), more);
  }
}

void AddressSpace::Release(CUdeviceptr base, std::size_t size) { free_.Free(base, size); }

void AddressSpace::Map(CUdeviceptr base, std::shared_ptr<Storage> storage, unsigned host_flags) {
  const std::size_t size = storage->size();
  mappings_.Add({base, size, std::move(storage), ++mappings_made_, host_flags});
}

CUdeviceptr AddressSpace::MapAnywhere(const std::shared_ptr<Storage>& storage) {
  const CUdeviceptr base = Reserve(storage->size());
  Map(base, storage);
  return base;
}

void AddressSpace::UnmapAndRelease(CUdeviceptr base) {
  const Mapping mapping = mappings_.Remove(base);
  if (IsDeviceAddress(base)) Release(base, mapping.size);
}

View AddressSpace::Resolve(CUdeviceptr address, std::size_t size) {
  View view;
  while (view.size() < size) {
    const Mapping* mapping = mappings_.Find(address + view.size());
    Require(mapping != nullptr, CUDA_ERROR_ILLEGAL_ADDRESS, "nothing is mapped at the address");
    const std::size_t offset = address + view.size() - mapping->base;
    mapping->storage->AppendTo(view, offset, std::min(size - view.size(), mapping->size - offset));
  }
  return view;
}

}  // namespace cuseam::model
