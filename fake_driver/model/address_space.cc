#include "cuseam/fake_driver/model/address_space.h"

#include <sys/mman.h>

#include <algorithm>

#include "cuseam/fake_driver/model/arithmetic.h"

namespace cuseam::model {

AddressSpace::~AddressSpace() {
  for (const auto& [start, size] : host_ranges_) munmap(start, size);
}

CUdeviceptr AddressSpace::Reserve(std::size_t size, std::size_t alignment, CUdeviceptr hint) {
  constexpr std::size_t kSmallestHostRange = 16 * kGiB;
  Require(size < kImpossibleSize && alignment < kImpossibleSize, CUDA_ERROR_OUT_OF_MEMORY);
  alignment = std::max(alignment, kDevicePage);
  if (hint != 0 && hint % alignment == 0 && free_.AllocateAt(hint, size)) return hint;
  for (;;) {
    if (const auto base = free_.Allocate(size, alignment)) return *base;
    const std::size_t more = std::max(size + alignment, kSmallestHostRange);
    std::byte* start = ReserveHostRange(more);
    Require(start != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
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
    Require(mapping != nullptr, CUDA_ERROR_ILLEGAL_ADDRESS);
    const std::size_t offset = address + view.size() - mapping->base;
    mapping->storage->AppendTo(view, offset, std::min(size - view.size(), mapping->size - offset));
  }
  return view;
}

}  // namespace cuseam::model
