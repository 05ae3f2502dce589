// Internal: what one thread of a kernel does. kernels.cu runs these on a GPU, and the stand-ins on
// the host. Each supplies a Machine, which has:
//
//   Load<T>(address), Store(address, value)
//   MulticastSum<Element>(address), MulticastStore(address, vector)
//   Acquire(address, on_one_gpu), Release(address, word, on_one_gpu), Relaxed(address, word)
//   Now(), in nanoseconds, and Pause(spins), which says whether to look at the host's words now

#ifndef CUSEAM_SYMM_MEM_KERNELS_STEPS_H_
#define CUSEAM_SYMM_MEM_KERNELS_STEPS_H_

#include <cstddef>
#include <type_traits>

#include "cuseam/symm_mem/kernels/elements.h"
#include "cuseam/symm_mem/kernels/parameters.h"

namespace cuseam::symm {

// False if the group is broken, as it is if the peer is gone or too late.
template <class Machine, class Predicate>
CUSEAM_SHARED bool Await(Machine& machine, const Waiting& waiting, int peer, std::uint64_t flag,
                         Predicate is_met) {
  const auto arrived = [&] { return is_met(machine.Acquire(flag, waiting.on_one_gpu)); };
  std::uint64_t deadline = 0;
  for (unsigned spins = 1; !arrived(); ++spins) {
    if (!machine.Pause(spins)) continue;
    if (deadline == 0) deadline = machine.Now() + waiting.timeout_ns;
    if (machine.Acquire(waiting.control + offsetof(Control, aborted), false) == 0) {
      const bool is_gone =
          machine.Acquire(waiting.control + offsetof(Control, is_gone) + 4 * peer, false) != 0;
      if (!is_gone && machine.Now() < deadline) continue;
      if (arrived()) return true;  // It may have done its part just before it left.
      machine.Release(waiting.control + offsetof(Control, waited_in_vain_for), peer + 1, false);
    }
    machine.Release(waiting.workspace + offsetof(Workspace, aborted), 1, false);
    return false;
  }
  return true;
}

template <class Machine>
CUSEAM_SHARED bool IsAborted(Machine& machine, const Waiting& waiting) {
  return machine.template Load<std::uint32_t>(waiting.workspace + offsetof(Workspace, aborted)) !=
         0;
}

// Each block meets the block of the same number on every peer, through one thread for each.
class BlockBarrier {
 public:
  template <class Machine>
  CUSEAM_SHARED BlockBarrier(Machine& machine, const Transfer& transfer, unsigned block, int peer)
      : waiting_(transfer.waiting),
        peer_(peer),
        counter_(waiting_.workspace + offsetof(Workspace, barriers_passed) + 4 * block),
        theirs_(transfer.workspaces[peer] + Arrival(block, waiting_.rank)),
        ours_(waiting_.workspace + Arrival(block, peer)),
        passed_(machine.template Load<std::uint32_t>(counter_)) {}

  // Earlier kernels have ended, so there is nothing of ours to publish yet.
  template <class Machine>
  CUSEAM_SHARED void ArriveBefore(Machine& machine) {
    machine.Relaxed(theirs_, ++passed_);
  }

  template <class Machine>
  CUSEAM_SHARED void ArriveAfter(Machine& machine) {
    machine.Release(theirs_, ++passed_, waiting_.on_one_gpu);
    if (peer_ == 0) machine.Store(counter_, passed_);
  }

  template <class Machine>
  CUSEAM_SHARED bool Wait(Machine& machine) const {
    return Await(machine, waiting_, peer_, ours_, [&](std::uint32_t seen) {
      return static_cast<std::int32_t>(seen - passed_) >= 0;
    });
  }

 private:
  static CUSEAM_SHARED std::uint64_t Arrival(unsigned block, int from) {
    return offsetof(Workspace, arrivals) + 4 * (block * kMostCollectiveRanks + from);
  }

  const Waiting& waiting_;
  int peer_;
  std::uint64_t counter_;
  std::uint64_t theirs_;
  std::uint64_t ours_;
  std::uint32_t passed_;
};

// All loads are issued before the first is used. The sum is in the order of the ranks, so that
// each gets the same bits.
template <class Element, int kLanes, class Machine>
CUSEAM_SHARED Pack<Element, kLanes> Gather(Machine& machine, const Transfer& transfer,
                                           std::uint64_t offset) {
  using Value = Pack<Element, kLanes>;
  if constexpr (std::is_same_v<Element, Byte>) {
    return machine.template Load<Value>(transfer.sources[0] + offset);
  } else {
    Value values[kMostCollectiveRanks];
    CUSEAM_UNROLL
    for (int i = 0; i < kMostCollectiveRanks; ++i) {
      if (i == 0 || i < transfer.source_count)
        values[i] = machine.template Load<Value>(transfer.sources[i] + offset);
    }
    Sum<Element, kLanes> sum(values[0]);
    CUSEAM_UNROLL
    for (int i = 1; i < kMostCollectiveRanks; ++i) {
      if (i < transfer.source_count) sum.Add(values[i]);
    }
    return sum.Result();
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

template <class Element, class Machine>
CUSEAM_SHARED void MoveVector(Machine& machine, const Transfer& transfer, std::uint64_t offset) {
  const auto gather = [&] {
    if constexpr (!std::is_same_v<Element, Byte>) {
      if (transfer.multicast_source != 0)
        return machine.template MulticastSum<Element>(transfer.multicast_source + offset);
    }
    return Gather<Element, kLanesOfAVector<Element>>(machine, transfer, offset);
  };
  if (transfer.multicast_destination != 0)
    return machine.MulticastStore(transfer.multicast_destination + offset, gather());
  Scatter(machine, transfer, offset, gather());
}

// Vectors where both sides are aligned for them, and single elements before and after. Every
// rank's copy of a range is aligned alike.
template <class Element, class Machine>
CUSEAM_SHARED void MoveShare(Machine& machine, const Transfer& transfer, std::uint64_t thread,
                             std::uint64_t threads) {
  constexpr std::uint64_t kSize = sizeof(typename Element::Bits);
  const std::uint64_t bytes = transfer.count * kSize;
  const bool aligned_alike = (transfer.sources[0] - transfer.destinations[0]) % 16 == 0;
  const std::uint64_t to_boundary = -transfer.sources[0] % 16;
  const std::uint64_t head = aligned_alike && to_boundary < bytes ? to_boundary : bytes;
  const std::uint64_t body = (bytes - head) / 16 * 16;

  for (std::uint64_t at = thread * 16; at < body; at += threads * 16)
    MoveVector<Element>(machine, transfer, head + at);
  for (std::uint64_t at = thread * kSize; at < bytes - body; at += threads * kSize) {
    const std::uint64_t offset = at < head ? at : at + body;
    Scatter(machine, transfer, offset, Gather<Element, 1>(machine, transfer, offset));
  }
}

// The flag in `owner`'s pad that `sender` sets.
template <class Machine>
CUSEAM_SHARED std::uint64_t FlagOf(Machine& machine, const Signal& signal, int owner, int sender) {
  return machine.template Load<std::uint64_t>(signal.pads + 8 * owner) +
         signal.OffsetOfFlag(sender);
}

template <class Machine>
CUSEAM_SHARED bool PutSignal(Machine& machine, const Signal& signal, int peer) {
  if (!signal.Includes(signal.put_to, peer)) return true;
  const std::uint64_t flag = FlagOf(machine, signal, peer, signal.waiting.rank);
  if (!Await(machine, signal.waiting, peer, flag, [](std::uint32_t seen) { return seen == 0; }))
    return false;
  machine.Release(flag, 1, signal.waiting.on_one_gpu);
  return true;
}

template <class Machine>
CUSEAM_SHARED bool TakeSignal(Machine& machine, const Signal& signal, int peer) {
  if (!signal.Includes(signal.wait_for, peer)) return true;
  const std::uint64_t flag = FlagOf(machine, signal, signal.waiting.rank, peer);
  if (!Await(machine, signal.waiting, peer, flag, [](std::uint32_t seen) { return seen == 1; }))
    return false;
  machine.Relaxed(flag, 0);
  return true;
}

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_STEPS_H_
