// What an instruction means to those that observe a kernel.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_MEANING_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_MEANING_H_

#include <cstdint>

#include "cuseam/fake_driver/ptx/syntax/types.h"

namespace cuseam::ptx {

class Spelling;

// Which instructions of a program are shown to observers.
enum class Shown : std::uint8_t { kNone, kThoseOfMemory, kAll };

enum class Scope : std::uint8_t { kBlock, kCluster, kGpu, kSystem };
inline constexpr int kScopes = 4;

// How a thread learns that an asynchronous access is over. Those of a queue end in their order.
enum class Queue : std::uint8_t { kCopies, kBulkReads, kBulkWrites, kProducts, kByMbarrier, kNone };

struct Meaning {
  // Its part in the memory model.
  enum class Order : std::uint8_t {
    kNone,
    kAccess,
    kAccessOfWarp,  // The lanes make it together.
    kMbarrierUse,
    kMbarrierArrival,
    kCopiesArrival,  // At an mbarrier, once the thread's copies are over.
    kFence,
    kAliasFence,
    kWarpBarrier,
    kBlockArrival,  // With no wait. Observer::PassBarrier tells of the others.
    kClusterArrival,
    kClusterWait,
    kCommit,
    kWaitForGroups,
    kWaitForAll,
  };

  // How its results follow from its sources.
  enum class Values : std::uint8_t {
    kMixes,  // From each of them, in the same lane.
    kPacks,  // Each gives a part.
    kAnds,
    kOrs,
    kSelects,
    kShuffles,
    kReducesLanes,
    kSpansLanes,
    kCopiesMemory,
    kAccumulates,  // Into memory.
    kCalls,
    kReturns,
    kDecides,  // No instruction of PTX: it stands before a branch, and has the guard as its
               // operand.
  };

  bool touches_memory() const { return order != Order::kNone && order <= Order::kCopiesArrival; }

  Order order = Order::kNone;
  Values values = Values::kMixes;
  Scope scope = Scope::kSystem;
  Queue queue = Queue::kNone;
  bool is_strong = false;
  bool only_skips_caches = false;  // As .cg does, which programs take for strong within a kernel.
  bool acquires = false;
  bool releases = false;
  bool modifies = false;  // It reads and writes as one step.
  bool polls = false;     // A load, or a compare-and-swap.
  bool is_multicast = false;

  // Of `ld` and `st`, whose operands are the elements and the address. Otherwise there are none.
  bool stores = false;
  Space space = Space::kGeneric;
  std::uint8_t elements = 0;
  std::uint8_t element_size = 0;
};

Meaning MeaningOf(const Spelling& spelling);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_MEANING_H_
