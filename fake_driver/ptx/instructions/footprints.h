// Checking the accesses of a whole warp at once, with vectors. Each check passes only what is
// certainly valid, and all in the block's shared memory or in one region. Locate judges the rest.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FOOTPRINTS_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FOOTPRINTS_H_

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"

namespace cuseam::ptx {

struct Transfer {
  Access access;
  unsigned count;  // Of operands that hold the data.
  unsigned element_size;
};

// Of an access whose address FoldAddresses may have taken apart.
inline const Operand& IndexOf(const Instruction& instruction) {
  return instruction.operands[instruction.operand_count - 1];
}

inline u64 AddressOfLane(Warp& warp, const Instruction& instruction, const Operand& address,
                         int lane) {
  return warp.ReadAddress(address, lane) +
         (instruction.target != 0 ? warp.Read(IndexOf(instruction), lane) * instruction.target : 0);
}

// The memory that an access at that address would be in. It may be empty.
inline DeviceMemory::Extent ExtentFor(Warp& warp, const Instruction& instruction,
                                      const Access& access, u64 address) {
  const bool is_generic = access.space == Space::kGeneric;
  if (access.space == Space::kShared || access.space == Space::kCluster ||
      (is_generic && address >= kSharedWindow))
    return {(is_generic ? kSharedWindow : 0) + warp.block().shared_base(),
            warp.block().shared_size(), warp.block().shared(), true};
  if (access.space == Space::kLocal || access.space == Space::kParameter ||
      (is_generic && address >= kLocalWindow)) {
    // Of local memory, lanes have only the kernel's parameters in common.
    if (access.kind != Access::Kind::kRead) return {};
    const std::span<const std::byte> arguments = warp.block().place().launch.arguments;
    return {(is_generic ? kLocalWindow : 0) + kKernelParameters, arguments.size(),
            const_cast<std::byte*>(arguments.data())};
  }
  const DeviceMemory::Extent& extent = warp.memory().ExtentAt(instruction, address);
  if (access.kind == Access::Kind::kRead) return extent;
  warp.signs().NoteWrite();
  return extent.is_writable ? extent : DeviceMemory::Extent();
}

// Whether each is `kStep` more than the one before.
template <unsigned kStep, class Word>
bool Ascend(const Word* words) {
  static constexpr std::array<Word, kLanes> kSteps = [] {
    std::array<Word, kLanes> steps{};
    for (int lane = 0; lane < kLanes; ++lane) steps[lane] = lane * kStep;
    return steps;
  }();
  const Word first = words[0];
  if (words[kLanes - 1] - first != kSteps.back()) return false;
  Word differences = 0;
  CUSEAM_FOR_ALL_LANES(lane) differences |= (words[lane] - kSteps[lane]) ^ first;
  return differences == 0;
}

// The bytes, if all lanes take one element each, side by side. Otherwise null.
template <unsigned kSize>
std::byte* FindRun(Warp& warp, const Instruction& instruction, const Transfer& transfer,
                   const Operand& address, Mask lanes) {
  if (lanes != kAllLanes || transfer.count != 1) return nullptr;
  u64 first = address.displacement;
  if (instruction.target != 0) {
    const u32* indices = warp.Storage<u32>(IndexOf(instruction));
    if (instruction.target != kSize || indices[0] > INT32_MAX - kLanes || !Ascend<1>(indices))
      return nullptr;
    first += *warp.Storage<u64>(address) + u64{indices[0]} * kSize;
  } else if (address.type == Type::kU64 && Ascend<kSize>(warp.Storage<u64>(address))) {
    first += *warp.Storage<u64>(address);
  } else if (address.type == Type::kU32 && Ascend<kSize>(warp.Storage<u32>(address))) {
    first = static_cast<u32>(first + *warp.Storage<u32>(address));
  } else {
    return nullptr;
  }
  const DeviceMemory::Extent extent = ExtentFor(warp, instruction, transfer.access, first);
  const u64 start = first - extent.base;
  if (start >= extent.size || extent.size - start < kLanes * kSize || first % kSize != 0)
    return nullptr;
  // Later warps mostly go on from here, too slowly for the host to see a stream.
  for (unsigned line = 0; line < kLanes * kSize; line += sizeof(CacheLine))
    __builtin_prefetch(reinterpret_cast<const void*>(
        reinterpret_cast<std::uintptr_t>(extent.bytes + start) + 1024 + line));
  return extent.bytes + start;
}

// Where a warp's lanes go, as offsets from `bytes`. Those that are off go where the first does.
template <class Address>
struct Footprint {
  std::byte* bytes;
  alignas(32) Address offsets[kLanes];
};

template <class Address>
bool FindFootprint(Warp& warp, const Instruction& instruction, const Transfer& transfer,
                   const Operand& operand, Mask lanes, Footprint<Address>& footprint) {
  const Access& access = transfer.access;
  const Address* addresses = warp.Storage<Address>(operand);
  if (sizeof(Address) == 8 && instruction.target != 0) {
    const u32* indices = warp.Storage<u32>(IndexOf(instruction));
    const u32 bias = IsSigned(IndexOf(instruction).type) ? u32{1} << 31 : 0;
    const u32 scale = instruction.target;
    const u64 base = addresses[0] - u64{bias} * scale;
    CUSEAM_FOR_ALL_LANES(lane) footprint.offsets[lane] = base + u64{indices[lane] ^ bias} * scale;
    addresses = footprint.offsets;
  }
  const Address leader = addresses[FirstLane(lanes)];
  const Address first = leader + operand.displacement;
  const DeviceMemory::Extent extent = ExtentFor(warp, instruction, access, first);
  const u64 start = first - extent.base;
  if (extent.size < access.size || start > extent.size - access.size ||
      (first & (access.size - 1)) != 0)
    return false;

  // An offset is in range if neither it nor what is left after it is negative.
  const Address last = extent.size - access.size;
  Address signs = 0;
  Address distances = 0;
  const auto add = [&](int lane, Address distance) {
    const Address offset = static_cast<Address>(start) + distance;
    footprint.offsets[lane] = offset;
    signs |= offset | (last - offset);
    distances |= distance;
  };
  if (lanes == kAllLanes) {
    CUSEAM_FOR_ALL_LANES(lane) add(lane, addresses[lane] - leader);
  } else {
    CUSEAM_FOR_ALL_LANES(lane)
    add(lane, (addresses[lane] - leader) & -Address{(lanes & kLaneBits<Address>[lane]) != 0});
  }
  footprint.bytes = extent.bytes;
  return (signs >> (8 * sizeof(Address) - 1) | (distances & (access.size - 1))) == 0;
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FOOTPRINTS_H_
