// Internal: owners of physical memory and of its mappings, and how a handle reaches a peer.

#ifndef CUSEAM_SYMM_MEM_VIRTUAL_MEMORY_H_
#define CUSEAM_SYMM_MEM_VIRTUAL_MEMORY_H_

#include <array>
#include <cstdint>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/owners.h"

namespace cuseam::symm {

// An address range with one handle mapped over it, open to one device.
class Mapping {
 public:
  static Result<Mapping> Create(IDriver& driver, CUdevice device,
                                CUmemGenericAllocationHandle handle, std::size_t size,
                                std::size_t alignment);

  Mapping() = default;
  Mapping(Mapping&& other) noexcept { Swap(other); }
  Mapping& operator=(Mapping other) noexcept {
    Swap(other);
    return *this;
  }
  ~Mapping();

  CUdeviceptr address() const { return address_; }

 private:
  void Swap(Mapping& other) noexcept;

  internal::Provenance provenance_;
  CUdeviceptr address_ = 0;
  std::size_t size_ = 0;
  bool is_mapped_ = false;
};

// This rank's own memory.
struct Physical {
  static Result<Physical> Create(IDriver& driver, CUdevice device, std::size_t size,
                                 std::size_t granularity, CUmemAllocationHandleType type);

  OwnedMemoryHandle handle;
  Mapping mapping;
  std::size_t size = 0;  // Rounded up.
  CUmemAllocationHandleType type{};
};

CUmemAllocationProp PropertiesOf(CUdevice device, CUmemAllocationHandleType type);

using FabricBytes = std::array<unsigned char, 64>;

// One of the two, by the type of the handle.
struct Exported {
  FabricBytes fabric{};
  internal::Descriptor descriptor;
};

Result<Exported> Export(IDriver& driver, CUmemGenericAllocationHandle handle,
                        CUmemAllocationHandleType type);
Result<OwnedMemoryHandle> Import(IDriver& driver, CUmemAllocationHandleType type,
                                 FabricBytes fabric, const internal::Descriptor& descriptor);

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_VIRTUAL_MEMORY_H_
