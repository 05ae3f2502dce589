// What `malloc` in a kernel draws on. Each context has one, of its CU_LIMIT_MALLOC_HEAP_SIZE.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_DEVICE_HEAP_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_DEVICE_HEAP_H_

#include <cstddef>

#include "cuseam/fake_driver/base/range_allocator.h"
#include "cuseam/fake_driver/memory/address_space.h"

namespace cuseam::model {

class DeviceHeap {
 public:
  struct Piece {
    CUdeviceptr base;
    std::size_t size;
  };

  DeviceHeap(CUdeviceptr base, std::size_t size) { free_.AddRegion(base, size); }

  // 0 if there is no room.
  CUdeviceptr Allocate(std::size_t size);

  // False unless a piece starts there.
  bool Free(CUdeviceptr base);

  bool Covers(CUdeviceptr address) const { return free_.Covers(address); }
  RangeMap<Piece>& pieces() { return pieces_; }

 private:
  RangeAllocator free_;
  RangeMap<Piece> pieces_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_DEVICE_HEAP_H_
