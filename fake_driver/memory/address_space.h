// One process's unified address space: what a GPU finds at each address.
#ifndef CUSEAM_FAKE_DRIVER_MEMORY_ADDRESS_SPACE_H_
#define CUSEAM_FAKE_DRIVER_MEMORY_ADDRESS_SPACE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/base/range_allocator.h"
#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/memory/view.h"

namespace cuseam::model {

// Things with a `base` and a `size` that do not overlap.
template <class T>
class RangeMap {
 public:
  using Items = std::map<CUdeviceptr, T>;

  T& Add(T item) { return items_.emplace(item.base, std::move(item)).first->second; }
  T Remove(CUdeviceptr base) { return std::move(items_.extract(base).mapped()); }

  // The item that holds `address`, or null.
  T* Find(CUdeviceptr address) { return FindOverlap(address, 1); }

  // The item that starts at `base`, or null.
  T* FindBase(CUdeviceptr base) {
    const auto item = items_.find(base);
    return item != items_.end() ? &item->second : nullptr;
  }

  // The first item that has a byte in the range, or null.
  T* FindOverlap(CUdeviceptr base, std::size_t size) {
    auto next = items_.upper_bound(base);
    if (next != items_.begin()) {
      T& previous = std::prev(next)->second;
      if (base - previous.base < previous.size) return &previous;
    }
    return next != items_.end() && next->first - base < size ? &next->second : nullptr;
  }

  Items& items() { return items_; }

 private:
  Items items_;
};

struct Mapping {
  CUdeviceptr base;
  std::size_t size;
  std::shared_ptr<Storage> storage;
  std::uint64_t id;
  unsigned host_flags;  // Small allocations report those of the first one in their page.
};

// Device addresses are real addresses of the host that it may not touch, so they never collide
// with its own and fault as they would beside a GPU.
class AddressSpace {
 public:
  AddressSpace() = default;
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace();

  // Sizes and alignments are multiples of a device page. `hint` is granted if it is free.
  CUdeviceptr Reserve(std::size_t size, std::size_t alignment = 0, CUdeviceptr hint = 0);
  void Release(CUdeviceptr base, std::size_t size);

  // Whether the address is, or once was, one that Reserve gave.
  bool IsDeviceAddress(CUdeviceptr address) const { return free_.Covers(address); }

  void Map(CUdeviceptr base, std::shared_ptr<Storage> storage, unsigned host_flags = 0);
  void Unmap(CUdeviceptr base) { mappings_.Remove(base); }
  const Mapping* FindMapping(CUdeviceptr address) { return mappings_.Find(address); }
  bool IsAnyMapped(CUdeviceptr base, std::size_t size) {
    return mappings_.FindOverlap(base, size) != nullptr;
  }

  // Reserves and maps in one step, and the reverse.
  CUdeviceptr MapAnywhere(const std::shared_ptr<Storage>& storage);
  void UnmapAndRelease(CUdeviceptr base);

  // Fails with CUDA_ERROR_ILLEGAL_ADDRESS unless all of the range is mapped.
  View Resolve(CUdeviceptr address, std::size_t size);

 private:
  RangeAllocator free_;
  std::vector<std::pair<std::byte*, std::size_t>> host_ranges_;
  RangeMap<Mapping> mappings_;
  std::uint64_t mappings_made_ = 0;
};

// Whether an address is a device's, in any address space of this process. For a signal handler.
bool IsAnyDevicesAddress(const void* address);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MEMORY_ADDRESS_SPACE_H_
