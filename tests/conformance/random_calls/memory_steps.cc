// Allocating, freeing and describing memory.

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/random_calls/walk.h"

namespace cuseam::test {

void Walk::Adopt(Block::Kind kind, CUdeviceptr base, std::size_t size) {
  if (size == 0) return;
  blocks_.push_back({kind, base, size, ++storages_made_});
  CUSEAM_CALL_OR_THROW(cu_, MemsetD8Async, base, storages_made_, size, Ordered(CU_STREAM_LEGACY));
}

void Walk::Allocate() {
  constexpr std::size_t kTooMuch = std::size_t{1} << 40;
  const std::size_t size = 1 + Below(Any<std::size_t>({64, 4096, 100'000, kLargest}));
  const std::size_t wanted = Mostly(size, {0, kTooMuch, SIZE_MAX});
  CUdeviceptr base = 0;
  switch (Below(5)) {
    case 0: {
      const std::size_t width = Mostly(1 + size % 3000, {0, kTooMuch});
      const auto height = Mostly<std::size_t>(1 + size % 50, {0});
      const unsigned element = Any({4, 4, 8, 16, 2});
      std::size_t pitch = 0;
      if (CUSEAM_STEP(MemAllocPitch, (width, height, element), &base, &pitch, width, height,
                      element)) {
        Observe(pitch);
        Adopt(Block::kDevice, base, pitch * height);
      }
      return;
    }
    case 1: {
      // Never too much: managed memory that a GPU cannot hold may hang it.
      const std::size_t managed = Mostly(size, {0});
      const auto flags = Mostly<unsigned>(CU_MEM_ATTACH_GLOBAL, {0, 2, 3, 4});
      if (CUSEAM_STEP(MemAllocManaged, (managed, flags), &base, managed, flags))
        Adopt(Block::kManaged, base, managed);
      return;
    }
    case 2:
      if (CUSEAM_STEP(MemAllocAsync, (wanted), &base, wanted, Ordered(PickStream())))
        Adopt(Block::kPooled, base, wanted);
      return;
    default:
      if (CUSEAM_STEP(MemAlloc, (wanted), &base, wanted)) Adopt(Block::kDevice, base, wanted);
  }
}

void Walk::AllocateOnHost() {
  const std::size_t size = Mostly(1 + Below(Any<std::size_t>({4096, 100'000, kPage})), {0});
  const auto flags = Any<unsigned>({0, 0, 1, 2, 3, 4, 7, 8});
  void* pointer = nullptr;
  if (CUSEAM_STEP(MemHostAlloc, (size, flags), &pointer, size, flags)) {
    Adopt(Block::kPinned, reinterpret_cast<CUdeviceptr>(pointer), size);
  }
}

void Walk::Register() {
  constexpr std::size_t kHostPage = 4096;
  const auto unit = Any<std::size_t>({kHostPage, kHostPage, 512});
  const std::size_t offset = Below(24) * unit;
  const std::size_t size = Below(8) * unit;
  const auto flags = Any<unsigned>({0, 0, 1, 2, 3, 16});
  const CUdeviceptr base =
      (reinterpret_cast<CUdeviceptr>(registrable_.data()) / kHostPage + 1) * kHostPage + offset;
  if (CUSEAM_STEP(MemHostRegister, (offset, size, flags), reinterpret_cast<void*>(base), size,
                  flags)) {
    Adopt(Block::kRegistered, base, size);
  }
}

// Mostly in the way that suits the block, and now and then twice.
void Walk::Free() {
  if (blocks_.empty()) return;
  const std::size_t index = Below(blocks_.size());
  const Block block = blocks_[index];
  if (block.kind == Block::kVirtual) return;
  constexpr int kSuitedWay[] = {0, 0, 1, 2, 3};
  const int way = Mostly(kSuitedWay[block.kind], {0, 1, 2, 3});
  const auto offset = Mostly<std::size_t>(0, {block.size / 2});
  const auto free = [&](const char* again) {
    const CUdeviceptr address = block.base + offset;
    void* pointer = reinterpret_cast<void*>(address);
    const std::string what = block.name() + Words(offset) + again;
    Settle();
    if (way == 0) return CUSEAM_STEP(MemFree, (what), address);
    if (way == 1) return CUSEAM_STEP(MemFreeHost, (what), pointer);
    if (way == 2) return CUSEAM_STEP(MemHostUnregister, (what), pointer);
    return CUSEAM_STEP(MemFreeAsync, (what), address, Ordered(PickStream()));
  };
  if (!free("")) return;
  blocks_.erase(blocks_.begin() + index);
  if (OneIn(10)) free(" again");
}

void Walk::DescribePointer() {
  if (blocks_.empty()) return;
  const Block block = blocks_[Below(blocks_.size())];
  const CUdeviceptr address = block.base + Below(block.size);
  void* pointer = reinterpret_cast<void*>(address);
  const std::string what = block.name() + Words(block.access);
  std::uint64_t value = 0;
  CUdeviceptr base = 0;
  unsigned flags = 0;
  switch (Below(8)) {
    case 0:
      if (!CUSEAM_STEP(MemGetAddressRange, (what), &base, &value, address)) return;
      Observe(base - block.base);
      return Observe(value);
    case 1:
      if (!CUSEAM_STEP(MemHostGetFlags, (what), &flags, pointer)) return;
      // Whether pinned memory is portable depends on the page that the driver put it in.
      return Observe(block.kind == Block::kPinned ? flags & ~CU_MEMHOSTALLOC_PORTABLE : flags);
    case 2:
      if (CUSEAM_STEP(MemHostGetDevicePointer, (what), &base, pointer, 0)) Observe(base == address);
      return;
    default:
      // Not those whose values are the driver's own choice: ids, and the blocks behind a heap.
      const auto attribute = static_cast<CUpointer_attribute>(
          Any({0, 1, 2, 3, 4, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 99}));
      if (!CUSEAM_STEP(PointerGetAttribute, (what, attribute), &value, attribute, address)) return;
      if (attribute == CU_POINTER_ATTRIBUTE_CONTEXT ||
          attribute == CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE) {
        return Observe(value != 0);
      }
      const bool is_address = attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER ||
                              attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER ||
                              attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
      Observe(is_address ? address - value : value);
  }
}

}  // namespace cuseam::test
