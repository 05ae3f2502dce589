// From a lane's address to the host's bytes, with every check. A bad access faults.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_ACCESS_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_ACCESS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuseam/fake_driver/ptx/execution/warp.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {

struct Access {
  using Kind = AccessKind;

  Space space;
  Kind kind;
  std::uint32_t size;
  std::uint32_t alignment = size;
};

// The state space that a generic address is in, and the address in that space.
struct Location {
  Space space;
  std::uint64_t address;
};
inline Location LocationOf(Space space, std::uint64_t address) {
  switch (space) {
    case Space::kGeneric:
      if (IsInWindow(address, kSharedWindow)) return {Space::kCluster, address - kSharedWindow};
      if (IsInWindow(address, kLocalWindow)) return {Space::kLocal, address - kLocalWindow};
      return {Space::kGlobal, address};
    case Space::kGlobal:
    case Space::kConstant:
      return {Space::kGlobal, address};
    default:  // These spaces have addresses of 32 bits.
      return {space == Space::kParameter ? Space::kLocal : space, address & LowBits(32)};
  }
}

std::byte* Locate(Warp& warp, int lane, const Access& access, std::uint64_t address);

// Each member's bytes at a multicast address.
std::vector<std::byte*> LocateReplicas(Warp& warp, int lane, const Access& access,
                                       std::uint64_t address);

// For a range of global memory, which may span mappings: the bytes at its start, as many as are
// side by side. `alignment` applies to its address.
std::span<std::byte> LocateRun(Warp& warp, int lane, const Access& access, std::uint64_t address);

// Values of 1, 2, 4 or 8 bytes, in memory that other threads may be using.
Bits LoadAtomically(const std::byte* at, unsigned size);
void StoreAtomically(std::byte* at, unsigned size, Bits value);
bool CompareAndSwap(std::byte* at, unsigned size, Bits& expected, Bits value);
bool CompareAndSwap128(std::byte* at, unsigned __int128& expected, unsigned __int128 value);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_ACCESS_H_
