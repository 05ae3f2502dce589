// Internal: one thread's share of a collective's work. waits.h says what a Machine is.
#ifndef CUSEAM_SYMM_MEM_KERNELS_MOVES_H_
#define CUSEAM_SYMM_MEM_KERNELS_MOVES_H_

#include <type_traits>

#include "cuseam/symm_mem/kernels/elements.h"
#include "cuseam/symm_mem/kernels/parameters.h"

namespace cuseam::symm {

template <class Element>
inline constexpr bool kHasMulticastSum =
    std::is_same_v<Element, Float32> || std::is_same_v<Element, BFloat16> ||
    std::is_same_v<Element, Float16>;

// All loads are issued before the first is used. The sum is in the order of the ranks, so that
// each gets the same bits.
template <class Element, Combination kCombination, int kLanes, class Machine>
CUSEAM_SHARED Pack<Element, kLanes> Gather(Machine& machine, const Transfer& transfer,
                                           std::uint64_t offset) {
  using Value = Pack<Element, kLanes>;
  if constexpr (std::is_same_v<Element, Byte>) {
    return machine.template Load<Value>(transfer.sources[0] + offset);
  } else {
    // In whole words until it is used, or each narrow lane would take a register.
    using Loaded = std::conditional_t<sizeof(Value) == 16, Pack<Float32, 4>, Value>;
    Loaded values[kMostCollectiveRanks];
    CUSEAM_UNROLL
    for (int i = 0; i < kMostCollectiveRanks; ++i) {
      if (i == 0 || i < transfer.source_count)
        values[i] = machine.template Load<Loaded>(transfer.sources[i] + offset);
    }
    Totals<Element, kLanes> totals(BitCast<Value>(values[0]));
    CUSEAM_UNROLL
    for (int i = 1; i < kMostCollectiveRanks; ++i) {
      if (i < transfer.source_count) totals.template Take<kCombination>(BitCast<Value>(values[i]));
    }
    if (kCombination == Combination::kSum && transfer.combination == Combination::kAverage)
      totals.Divide(transfer.source_count);
    return totals.Result();
  }
}

template <class Machine, class Value>
CUSEAM_SHARED void Scatter(Machine& machine, const Transfer& transfer, std::uint64_t offset,
                           const Value& value) {
  CUSEAM_UNROLL
  for (int i = 0; i < kMostCollectiveRanks; ++i) {
    if (i < transfer.destination_count) machine.Store(transfer.destinations[i] + offset, value);
  }
}

template <class Element, Combination kCombination, class Machine>
CUSEAM_SHARED void MoveVector(Machine& machine, const Transfer& transfer, std::uint64_t offset) {
  const auto gather = [&] {
    if constexpr (kHasMulticastSum<Element> && kCombination == Combination::kSum) {
      if (transfer.multicast_source != 0)
        return machine.template MulticastSum<Element>(transfer.multicast_source + offset);
    }
    return Gather<Element, kCombination, kLanesOfAVector<Element>>(machine, transfer, offset);
  };
  if (transfer.multicast_destination != 0)
    return machine.MulticastStore(transfer.multicast_destination + offset, gather());
  Scatter(machine, transfer, offset, gather());
}

// Vectors where both sides are aligned for them, and single elements before and after. Every
// rank's copy of a range is aligned alike.
template <class Element, Combination kCombination, class Machine>
CUSEAM_SHARED void CombineShare(Machine& machine, const Transfer& transfer, std::uint64_t thread,
                                std::uint64_t threads) {
  constexpr std::uint64_t kSize = sizeof(typename Element::Bits);
  const std::uint64_t bytes = transfer.count * kSize;
  const bool aligned_alike = (transfer.sources[0] - transfer.destinations[0]) % 16 == 0;
  const std::uint64_t to_boundary = -transfer.sources[0] % 16;
  const std::uint64_t head = aligned_alike && to_boundary < bytes ? to_boundary : bytes;
  const std::uint64_t body = (bytes - head) / 16 * 16;

  for (std::uint64_t at = thread * 16; at < body; at += threads * 16)
    MoveVector<Element, kCombination>(machine, transfer, head + at);
  for (std::uint64_t at = thread * kSize; at < bytes - body; at += threads * kSize) {
    const std::uint64_t offset = at < head ? at : at + body;
    Scatter(machine, transfer, offset, Gather<Element, kCombination, 1>(machine, transfer, offset));
  }
}

// The choice is outside the loops, which have no registers to spare.
template <class Element, class Machine>
CUSEAM_SHARED void MoveShare(Machine& machine, const Transfer& transfer, std::uint64_t thread,
                             std::uint64_t threads) {
  if constexpr (!std::is_same_v<Element, Byte>) {
    if (transfer.combination == Combination::kMax)
      return CombineShare<Element, Combination::kMax>(machine, transfer, thread, threads);
    if (transfer.combination == Combination::kMin)
      return CombineShare<Element, Combination::kMin>(machine, transfer, thread, threads);
  }
  CombineShare<Element, Combination::kSum>(machine, transfer, thread, threads);
}

// Words of `kSize` bytes from the first aligned one, several in flight, and bytes before and after.
template <int kSize, class Machine>
CUSEAM_SHARED void CopyInWords(Machine& machine, std::uint64_t to, std::uint64_t from,
                               std::uint64_t bytes, std::uint64_t thread, std::uint64_t threads) {
  using Word = Pack<Byte, kSize>;
  constexpr int kInFlight = 4;
  const std::uint64_t head = -from % kSize < bytes ? -from % kSize : bytes;
  const std::uint64_t body = (bytes - head) / kSize * kSize;
  const std::uint64_t step = threads * kSize;
  for (std::uint64_t at = thread * kSize; at < body; at += kInFlight * step) {
    Word words[kInFlight];
    CUSEAM_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (at + i * step < body) words[i] = machine.template Load<Word>(from + head + at + i * step);
    }
    CUSEAM_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (at + i * step < body) machine.Store(to + head + at + i * step, words[i]);
    }
  }
  if (thread >= bytes - body) return;
  const std::uint64_t offset = thread < head ? thread : thread + body;
  machine.Store(to + offset, machine.template Load<Pack<Byte, 1>>(from + offset));
}

// There are at least 32 threads.
template <class Machine>
CUSEAM_SHARED void CopyShare(Machine& machine, std::uint64_t to, std::uint64_t from,
                             std::uint64_t bytes, std::uint64_t thread, std::uint64_t threads) {
  if ((to - from) % 16 == 0) return CopyInWords<16>(machine, to, from, bytes, thread, threads);
  if ((to - from) % 4 == 0) return CopyInWords<4>(machine, to, from, bytes, thread, threads);
  CopyInWords<1>(machine, to, from, bytes, thread, threads);
}

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_MOVES_H_
