// Internal: how one thread of a kernel waits for peers. A GPU runs these, and the stand-ins run
// them on the host. Each supplies a Machine, which has:
//
//   Load<T>(address), Store(address, value)
//   MulticastSum<Element>(address), MulticastStore(address, vector)
//   Acquire<Word>(address, on_one_gpu), Release(address, word, on_one_gpu), Relaxed(address, word)
//   ReadStatus(address) and WriteStatus(address, word), for the words that tell of a failure
//   IsSet(address), for a quick look at one of those
//   Now(), in nanoseconds, and Pause(spins), which says whether to look at the host's words now
#ifndef CUSEAM_SYMM_MEM_KERNELS_WAITS_H_
#define CUSEAM_SYMM_MEM_KERNELS_WAITS_H_

#include <cstddef>

#include "cuseam/symm_mem/kernels/parameters.h"

namespace cuseam::symm {

template <class Machine>
CUSEAM_SHARED bool IsAborted(Machine& machine, const Waiting& waiting) {
  return machine.IsSet(waiting.workspace + offsetof(Workspace, aborted));
}

template <class Machine>
CUSEAM_SHARED void Abort(Machine& machine, const Waiting& waiting) {
  machine.WriteStatus(waiting.workspace + offsetof(Workspace, aborted), std::uint32_t{1});
}

// False if the group is broken, as it is if the peer is gone or too late.
template <class Word, class Machine, class Predicate>
CUSEAM_SHARED bool Await(Machine& machine, const Waiting& waiting, int peer, std::uint64_t flag,
                         Predicate is_met) {
  const auto arrived = [&] {
    return is_met(machine.template Acquire<Word>(flag, waiting.on_one_gpu));
  };
  std::uint64_t deadline = 0;
  for (unsigned spins = 1; !arrived(); ++spins) {
    if (!machine.Pause(spins)) continue;
    if (deadline == 0) deadline = machine.Now() + waiting.timeout_ns;
    if (machine.ReadStatus(waiting.control + offsetof(Control, aborted)) == 0) {
      const bool is_gone =
          machine.ReadStatus(waiting.control + offsetof(Control, is_gone) + 4 * peer) != 0;
      if (!is_gone && machine.Now() < deadline) continue;
      if (arrived()) return true;  // It may have done its part just before it left.
      machine.WriteStatus(waiting.control + offsetof(Control, waited_in_vain_for),
                          static_cast<std::uint32_t>(peer + 1));
    }
    Abort(machine, waiting);
    return false;
  }
  return true;
}

// Where a block finds what a peer's has told it, in the workspace.
CUSEAM_SHARED std::uint64_t OffsetOfArrival(unsigned block, int from) {
  return offsetof(Workspace, arrivals) +
         sizeof(std::uint64_t) * (block * kMostCollectiveRanks + from);
}

CUSEAM_SHARED std::uint64_t OffsetOfPart(unsigned block, int from) {
  return offsetof(Workspace, parts) + sizeof(Part) * (block * kMostCollectiveRanks + from);
}

template <class Machine>
CUSEAM_SHARED Part PartFrom(Machine& machine, const Meeting& meeting, unsigned block, int peer) {
  return machine.template Load<Part>(meeting.waiting.workspace +
                                     OffsetOfPart(meeting.has_barriers ? block : 0, peer));
}

// Each block meets the block of the same number on every peer, through one thread for each.
class BlockMeeting {
 public:
  template <class Machine>
  CUSEAM_SHARED BlockMeeting(Machine& machine, const Meeting& meeting, unsigned block, int peer)
      : meeting_(meeting),
        block_(block),
        peer_(peer),
        passed_(machine.template Load<std::uint32_t>(counter())) {}

  // Earlier kernels have ended, so there is nothing of ours to publish but the part, if any.
  template <class Machine>
  CUSEAM_SHARED void ArriveBefore(Machine& machine, const Part* part) {
    if (!meeting_.has_barriers) return;
    if (part == nullptr) return machine.Relaxed(theirs(), NextArrival());
    machine.Store(meeting_.workspaces[peer_] + OffsetOfPart(block_, waiting().rank), *part);
    machine.Release(theirs(), NextArrival(), waiting().on_one_gpu);
  }

  // False also if the peer is in another collective, or with `size`, if its part has another.
  template <class Machine>
  CUSEAM_SHARED bool WaitBefore(Machine& machine, const std::uint64_t* size) const {
    std::uint64_t arrival = meeting_.signature << kCountBits;
    if (meeting_.has_barriers) {
      if (!Wait(machine, arrival)) return false;
    } else if (peer_ != waiting().rank) {
      arrival =
          machine.template Load<std::uint64_t>(waiting().workspace + OffsetOfArrival(0, peer_));
    }
    const std::uint64_t ours = meeting_.signature;
    return Agree(machine, ours, arrival >> kCountBits) &&
           (size == nullptr ||
            Agree(machine, ours + *size, ours + PartFrom(machine, meeting_, block_, peer_).size));
  }

  template <class Machine>
  CUSEAM_SHARED void ArriveAfter(Machine& machine) {
    if (!meeting_.has_barriers) return;
    machine.Release(theirs(), NextArrival(), waiting().on_one_gpu);
    if (peer_ == 0) machine.Store(counter(), passed_);
  }

  template <class Machine>
  CUSEAM_SHARED bool WaitAfter(Machine& machine) const {
    std::uint64_t arrival = 0;
    return !meeting_.has_barriers || Wait(machine, arrival);
  }

 private:
  CUSEAM_SHARED const Waiting& waiting() const { return meeting_.waiting; }

  CUSEAM_SHARED std::uint64_t counter() const {
    return waiting().workspace + offsetof(Workspace, barriers_passed) + 4 * block_;
  }

  CUSEAM_SHARED std::uint64_t theirs() const {
    return meeting_.workspaces[peer_] + OffsetOfArrival(block_, waiting().rank);
  }

  CUSEAM_SHARED std::uint64_t NextArrival() {
    return meeting_.signature << kCountBits | static_cast<std::uint8_t>(++passed_);
  }

  // A peer is never more than one barrier ahead or behind.
  template <class Machine>
  CUSEAM_SHARED bool Wait(Machine& machine, std::uint64_t& arrival) const {
    return Await<std::uint64_t>(machine, waiting(), peer_,
                                waiting().workspace + OffsetOfArrival(block_, peer_),
                                [&](std::uint64_t seen) {
                                  arrival = seen;
                                  return static_cast<std::int8_t>(seen - passed_) >= 0;
                                });
  }

  template <class Machine>
  CUSEAM_SHARED bool Agree(Machine& machine, std::uint64_t ours, std::uint64_t its) const {
    if (ours == its) return true;
    const std::uint64_t record = waiting().control + offsetof(Control, disagreements) + 16 * peer_;
    machine.WriteStatus(record, ours);
    machine.WriteStatus(record + 8, its);
    Abort(machine, waiting());
    return false;
  }

  const Meeting& meeting_;
  unsigned block_;
  int peer_;
  std::uint32_t passed_;
};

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
  if (!Await<std::uint32_t>(machine, signal.waiting, peer, flag,
                            [](std::uint32_t seen) { return seen == 0; }))
    return false;
  machine.Release(flag, std::uint32_t{1}, signal.waiting.on_one_gpu);
  return true;
}

template <class Machine>
CUSEAM_SHARED bool TakeSignal(Machine& machine, const Signal& signal, int peer) {
  if (!signal.Includes(signal.wait_for, peer)) return true;
  const std::uint64_t flag = FlagOf(machine, signal, signal.waiting.rank, peer);
  if (!Await<std::uint32_t>(machine, signal.waiting, peer, flag,
                            [](std::uint32_t seen) { return seen == 1; }))
    return false;
  machine.Relaxed(flag, std::uint32_t{0});
  return true;
}

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_WAITS_H_
