#include "cuseam/fake_driver/ptx/execution/access.h"

#include <algorithm>
#include <atomic>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {
namespace {

[[noreturn, gnu::noinline, gnu::cold]] void FaultAt(Warp& warp, int lane, const Access& access,
                                                    Location at, const std::string& why,
                                                    CUresult code = CUDA_ERROR_ILLEGAL_ADDRESS) {
  const char* kind = access.kind == Access::Kind::kRead    ? "a read"
                     : access.kind == Access::Kind::kWrite ? "a write"
                                                           : "an atomic access";
  const char* space = at.space == Space::kGlobal  ? ""
                      : at.space == Space::kLocal ? "local address "
                                                  : "shared address ";
  Fault(lane, code,
        kind + (" of " + internal::Counted(access.size, "byte")) + " at " + space +
            internal::Hex(at.address) + " " + why,
        at.space == Space::kGlobal ? warp.memory().machine().DescribeSurroundings(at.address) : "");
}

bool FitsIn(std::uint64_t offset, std::uint64_t size, std::uint64_t room) {
  return offset <= room && size <= room - offset;
}

// A compiler may widen an aligned read of what it laid out itself, and so run past its end.
std::uint64_t CheckedSizeOf(const Access& access) {
  return access.kind == Access::Kind::kRead && access.size == access.alignment && access.size <= 16
             ? 1
             : access.size;
}

const Region& RegionAt(Warp& warp, int lane, const Access& access, std::uint64_t address,
                       bool is_multicast) {
  const Location at{Space::kGlobal, address};
  const Region* region = warp.memory().Find(address);
  if (region == nullptr) FaultAt(warp, lane, access, at, "is outside every allocation");
  if (!region->is_readable)
    FaultAt(warp, lane, access, at, "is of memory that this GPU has no access to");
  if (!region->is_writable && access.kind != Access::Kind::kRead)
    FaultAt(warp, lane, access, at, "is of read-only memory");
  if (region->replicas.empty() == is_multicast)
    FaultAt(warp, lane, access, at,
            is_multicast ? "is not of multicast memory"
                         : "is of multicast memory, which needs multimem");
  return *region;
}

std::uint64_t OffsetIn(const Region& region, Warp& warp, int lane, const Access& access,
                       std::uint64_t address) {
  if (!FitsIn(address - region.base, access.size, region.size))
    FaultAt(warp, lane, access, {Space::kGlobal, address}, "goes past the end of its allocation");
  return address - region.base;
}

std::byte* LocateShared(Warp& warp, int lane, const Access& access, Location at) {
  Block* block = &warp.block();
  if (at.space == Space::kCluster) block = block->cluster().BlockAt(at.address >> kRankShift);
  if (block == nullptr) FaultAt(warp, lane, access, at, "is outside the cluster");
  if (block->has_ended())
    FaultAt(warp, lane, access, at, "is in a block that has ended", CUDA_ERROR_LAUNCH_FAILED);
  // For a block's own memory, a GPU ignores the rank.
  const std::uint64_t offset =
      (at.address & LowBits(kRankShift)) - (block->shared_base() & LowBits(kRankShift));
  const bool has_rank = block->cluster().BlockAt(at.address >> kRankShift) != nullptr;
  if (!has_rank || !FitsIn(offset, CheckedSizeOf(access), block->shared_size())) {
    FaultAt(warp, lane, access, at,
            "is outside the block's " + internal::Counted(block->shared_size(), "byte") +
                " of shared memory, which start at " + internal::Hex(block->shared_base()));
  }
  return block->shared() + offset;
}

std::byte* LocateLocal(Warp& warp, int lane, const Access& access, Location at) {
  if (access.kind == Access::Kind::kAtomic)
    FaultAt(warp, lane, access, at, "is in a space that has no atomics",
            CUDA_ERROR_INVALID_ADDRESS_SPACE);
  if (FitsIn(at.address, CheckedSizeOf(access), warp.frame().stack_top))
    return warp.StackOf(lane) + at.address;
  const std::span<const std::byte> arguments = warp.block().place().launch.arguments;
  if (!FitsIn(at.address - kKernelParameters, access.size, arguments.size()))
    FaultAt(warp, lane, access, at,
            "is outside the thread's " + internal::Counted(warp.frame().stack_top, "byte") +
                " of stack");
  if (access.kind != Access::Kind::kRead)
    FaultAt(warp, lane, access, at, "is of the kernel's parameters, which are read-only");
  return const_cast<std::byte*>(arguments.data()) + (at.address - kKernelParameters);
}

Location AlignedLocation(Warp& warp, int lane, const Access& access, std::uint64_t address) {
  const Location at = LocationOf(access.space, address);
  if ((address & (access.alignment - 1)) != 0)
    FaultAt(warp, lane, access, at, "is not aligned to " + std::to_string(access.alignment),
            CUDA_ERROR_MISALIGNED_ADDRESS);
  return at;
}

std::byte* Show(Warp& warp, int lane, AccessKind kind, Location at, std::span<std::byte> bytes) {
  for (const auto& observer : warp.observers) {
    const Touch touch{bytes.data(),
                      at.address,
                      static_cast<std::uint32_t>(bytes.size()),
                      kind,
                      at.space != Space::kGlobal,
                      static_cast<std::uint8_t>(lane),
                      1};
    observer->Observe({&touch, 1});
  }
  return bytes.data();
}

template <class Body>
auto WithWordOfSize(unsigned size, Body body) {
  if (size == 4) return body(std::uint32_t{});
  if (size == 8) return body(std::uint64_t{});
  return size == 2 ? body(std::uint16_t{}) : body(std::uint8_t{});
}

}  // namespace

[[gnu::noinline]] std::byte* Locate(Warp& warp, int lane, const Access& access,
                                    std::uint64_t address) {
  const Location at = AlignedLocation(warp, lane, access, address);
  if (at.space == Space::kLocal) return LocateLocal(warp, lane, access, at);
  if (at.space != Space::kGlobal)
    return Show(warp, lane, access.kind, at, {LocateShared(warp, lane, access, at), access.size});
  const Region& region = RegionAt(warp, lane, access, address, false);
  return Show(warp, lane, access.kind, at,
              {region.bytes + OffsetIn(region, warp, lane, access, address), access.size});
}

std::vector<std::byte*> LocateReplicas(Warp& warp, int lane, const Access& access,
                                       std::uint64_t address) {
  AlignedLocation(warp, lane, access, address);
  const Region& region = RegionAt(warp, lane, access, address, true);
  const std::uint64_t offset = OffsetIn(region, warp, lane, access, address);
  std::vector<std::byte*> replicas = region.replicas;
  for (std::byte*& replica : replicas)
    replica =
        Show(warp, lane, access.kind, {Space::kGlobal, address}, {replica + offset, access.size});
  return replicas;
}

std::span<std::byte> LocateRun(Warp& warp, int lane, const Access& access, std::uint64_t address) {
  AlignedLocation(warp, lane, access, address);
  const Region& region = RegionAt(warp, lane, access, address, false);
  const std::uint64_t offset = address - region.base;
  const std::uint64_t size = std::min<std::uint64_t>(access.size, region.size - offset);
  if (size % access.alignment != 0 && size < access.size)
    OffsetIn(region, warp, lane, access, address);
  return {Show(warp, lane, access.kind, {Space::kGlobal, address}, {region.bytes + offset, size}),
          size};
}

Bits LoadAtomically(const std::byte* at, unsigned size) {
  return WithWordOfSize(size, [&]<class Word>(Word) -> Bits {
    return std::atomic_ref(*reinterpret_cast<Word*>(const_cast<std::byte*>(at))).load();
  });
}

void StoreAtomically(std::byte* at, unsigned size, Bits value) {
  WithWordOfSize(size, [&]<class Word>(Word) {
    std::atomic_ref(*reinterpret_cast<Word*>(at))
        .store(static_cast<Word>(value), std::memory_order_release);
  });
}

bool CompareAndSwap(std::byte* at, unsigned size, Bits& expected, Bits value) {
  return WithWordOfSize(size, [&]<class Word>(Word seen) {
    seen = static_cast<Word>(expected);
    const bool swapped = std::atomic_ref(*reinterpret_cast<Word*>(at))
                             .compare_exchange_strong(seen, static_cast<Word>(value));
    expected = seen;
    return swapped;
  });
}

// std::atomic_ref would need libatomic, whose fallback is a lock that other processes cannot see.
#ifdef __x86_64__
[[gnu::target("cx16")]]
#endif
bool CompareAndSwap128(std::byte* at, unsigned __int128& expected, unsigned __int128 value) {
  const unsigned __int128 seen =
      __sync_val_compare_and_swap(reinterpret_cast<unsigned __int128*>(at), expected, value);
  return std::exchange(expected, seen) == seen;
}

}  // namespace cuseam::ptx
