#include <algorithm>

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/random_calls/walk.h"

namespace cuseam::test {

namespace {

CUmemLocation OnDevice(int device) {
  CUmemLocation location{};
  location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = device;
  return location;
}

}  // namespace

void Walk::Reserve() {
  if (reservations_.size() > 2) return;
  const std::size_t size = Mostly((4 + Below(6)) * kPage, {0, kPage / 2, 4 * kPage + 4096});
  const auto alignment = Any<std::size_t>({0, 0, 1, 3, 4096, kPage, 3 * kPage, 64 * kPage});
  const auto flags = Mostly<unsigned>(0, {1});
  CUdeviceptr base = 0;
  if (CUSEAM_STEP(MemAddressReserve, (size, alignment, flags), &base, size, alignment, 0, flags)) {
    Observe(base % std::max(alignment, kPage));
    reservations_.push_back({base, size / kPage});
  }
}

void Walk::Unreserve() {
  if (reservations_.empty() || OneIn(2)) return;
  const auto reservation = reservations_.begin() + Below(reservations_.size());
  const auto offset = Mostly<std::size_t>(0, {kPage});
  const std::size_t size = Mostly(reservation->pages * kPage, {0, kPage, 20 * kPage});
  if (CUSEAM_STEP(MemAddressFree, (reservation->pages, offset, size), reservation->base + offset,
                  size)) {
    reservations_.erase(reservation);
  }
}

void Walk::CreateHandle() {
  const std::size_t size = Mostly((1 + Below(2)) * kPage, {0, kPage / 2, std::size_t{1} << 40});
  CUmemAllocationProp properties{};
  properties.type = static_cast<CUmemAllocationType>(Mostly(1, {0, 7}));
  properties.requestedHandleTypes =
      static_cast<CUmemAllocationHandleType>(Any({0, 0, 0, 0, 1, 1, 1, 2}));
  properties.location = OnDevice(Mostly(0, {-1, 99}));
  const auto flags = Mostly<unsigned>(0, {1});
  CUmemGenericAllocationHandle handle = 0;
  if (!CUSEAM_STEP(
          MemCreate,
          (size, properties.type, properties.requestedHandleTypes, properties.location.id, flags),
          &handle, size, &properties, flags)) {
    return;
  }
  handles_.push_back({handle, size, ++storages_made_, 1});

  CUdeviceptr base = 0;
  const CUmemAccessDesc grant{OnDevice(0), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUSEAM_CALL_OR_THROW(cu_, MemAddressReserve, &base, size, 0, 0, 0);
  CUSEAM_CALL_OR_THROW(cu_, MemMap, base, size, 0, handle, 0);
  CUSEAM_CALL_OR_THROW(cu_, MemSetAccess, base, size, &grant, 1);
  CUSEAM_CALL_OR_THROW(cu_, MemsetD8Async, base, storages_made_, size, Ordered(CU_STREAM_LEGACY));
  Settle();
  CUSEAM_CALL_OR_THROW(cu_, MemUnmap, base, size);
  CUSEAM_CALL_OR_THROW(cu_, MemAddressFree, base, size);
}

void Walk::ForgetDeadHandles() {
  std::erase_if(handles_, [&](const Handle& handle) {
    return handle.references <= 0 &&
           std::ranges::count(blocks_, handle.storage, &Block::storage) == 0;
  });
}

void Walk::ReleaseHandle() {
  if (handles_.empty() || OneIn(2)) return;
  Handle& handle = handles_[Below(handles_.size())];
  if (CUSEAM_STEP(MemRelease, (handle.storage, handle.references), handle.value))
    --handle.references;
  ForgetDeadHandles();
}

void Walk::RetainHandle() {
  if (blocks_.empty()) return;
  const Block block = blocks_[Below(blocks_.size())];
  CUmemGenericAllocationHandle value = 0;
  void* pointer = reinterpret_cast<void*>(block.base + Below(block.size));
  if (!CUSEAM_STEP(MemRetainAllocationHandle, (block.name()), &value, pointer)) return;
  const auto handle = std::ranges::find(handles_, value, &Handle::value);
  Observe(handle != handles_.end() ? handle->storage : 0);
  if (handle != handles_.end()) ++handle->references;
}

// Mostly a mapping, and otherwise any pages of a reservation.
Walk::Range Walk::PickReservedRange() {
  const Reservation reservation = reservations_[Below(reservations_.size())];
  const Block whole{Block::kVirtual, reservation.base, reservation.pages * kPage, 0};
  const std::size_t first = Below(reservation.pages - 1);
  Range range{whole, first * kPage, (1 + Below(reservation.pages - 1 - first)) * kPage};
  for (const Block& block : blocks_) {
    if (block.base - whole.base >= whole.size) continue;
    if (OneIn(2)) range = {whole, block.base - whole.base, block.size};
  }
  range.offset += Mostly<std::size_t>(0, {4096});
  range.size = Mostly(range.size, {0, range.size - 4096});
  return range;
}

void Walk::Map() {
  if (handles_.empty() || reservations_.empty()) return;
  const Handle handle = handles_[Below(handles_.size())];
  const Reservation reservation = reservations_[Below(reservations_.size())];
  const std::size_t page = Below(reservation.pages - handle.size / kPage);
  const std::size_t at = page * kPage + Mostly<std::size_t>(0, {4096});
  const std::size_t size = Mostly(handle.size, {0, kPage, kPage / 2});
  const auto offset = Mostly<std::size_t>(0, {kPage});
  const auto flags = Mostly<unsigned>(0, {1});
  if (CUSEAM_STEP(MemMap,
                  (reservation.pages, at, size, offset, handle.storage, handle.size,
                   handle.references, flags),
                  reservation.base + at, size, offset, handle.value, flags)) {
    blocks_.push_back({Block::kVirtual, reservation.base + at, size, handle.storage,
                       CU_MEM_ACCESS_FLAGS_PROT_NONE});
  }
}

void Walk::Unmap() {
  if (reservations_.empty()) return;
  const Range range = PickReservedRange();
  Settle();
  if (!CUSEAM_STEP(MemUnmap, (range.name()), range.address(), range.size)) return;
  std::erase_if(blocks_,
                [&](const Block& block) { return block.base - range.address() < range.size; });
  ForgetDeadHandles();
}

// Then it asks what each mapping has, so that it never goes by a guess.
void Walk::SetAccess() {
  if (reservations_.empty()) return;
  const Range range = PickReservedRange();
  const int device = Mostly(0, {-1, 99});
  const CUmemAccessDesc grant{OnDevice(device),
                              static_cast<CUmemAccess_flags>(Any({3, 3, 3, 3, 3, 1, 0, 2}))};
  Settle();
  CUSEAM_STEP(MemSetAccess, (range.name(), device, grant.flags), range.address(), range.size,
              &grant, 1);
  for (Block& block : blocks_) {
    if (block.base - range.block.base >= range.block.size) continue;
    const CUmemLocation location = OnDevice(0);
    unsigned long long flags = 0;
    CUSEAM_STEP(MemGetAccess, (block.name(), block.base - range.block.base), &flags, &location,
                block.base);
    Observe(flags);
    block.access = static_cast<CUmemAccess_flags>(flags);
  }
}

}  // namespace cuseam::test
