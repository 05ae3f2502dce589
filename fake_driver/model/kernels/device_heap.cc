#include "cuseam/fake_driver/model/kernels/device_heap.h"

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kHeapAlignment = 16;

// With a gap after it, so that an overrun does not land in the next.
std::size_t RoomOnHeap(std::size_t size) { return RoundUp(size, kHeapAlignment) + kHeapAlignment; }

}  // namespace

CUdeviceptr DeviceHeap::Allocate(std::size_t size) {
  const std::optional<std::uint64_t> base =
      size < kImpossibleSize ? free_.Allocate(RoomOnHeap(size)) : std::nullopt;
  return base ? pieces_.Add({*base, size}).base : 0;
}

bool DeviceHeap::Free(CUdeviceptr base) {
  if (pieces_.FindBase(base) == nullptr) return false;
  free_.Free(base, RoomOnHeap(pieces_.Remove(base).size));
  return true;
}

}  // namespace cuseam::model
