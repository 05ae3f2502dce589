// Internal: what the host hands to the kernels. Addresses are those of the device.

#ifndef CUSEAM_SYMM_MEM_KERNELS_PARAMETERS_H_
#define CUSEAM_SYMM_MEM_KERNELS_PARAMETERS_H_

#include <cstdint>

#ifdef __CUDACC__
#define CUSEAM_SHARED __device__ __forceinline__
#define CUSEAM_UNROLL _Pragma("unroll")
#else
#define CUSEAM_SHARED inline
#define CUSEAM_UNROLL
#endif

namespace cuseam::symm {

inline constexpr int kMostRanks = 72;
inline constexpr int kMostCollectiveRanks = 8;
inline constexpr unsigned kMostBlocks = 320;
inline constexpr unsigned kThreads = 512;

// In pinned memory, where the host and a rank's kernels both see it.
struct Control {
  std::uint32_t aborted;
  std::uint32_t waited_in_vain_for;  // A rank, plus 1.
  std::uint32_t is_gone[kMostRanks];
  std::uint64_t disagreements[kMostCollectiveRanks][2];  // This rank's signature, and a peer's.
};

// What a rank has for a peer in an all-to-all of varying sizes, in bytes.
struct alignas(16) Part {
  std::uint64_t offset;
  std::uint64_t size;
};

// An arrival is the collective's signature, and below that the low bits of a count of barriers.
inline constexpr unsigned kCountBits = 8;

// The start of each rank's workspace. Counters only grow, so a graph can be replayed.
struct Workspace {
  std::uint32_t aborted;  // As in Control, but quick for a kernel to read.
  std::uint32_t stream_flags[2][kMostCollectiveRanks];
  std::uint32_t barriers_passed[kMostBlocks];
  std::uint64_t arrivals[kMostBlocks][kMostCollectiveRanks];
  Part parts[kMostBlocks][kMostCollectiveRanks];
};

// How a kernel waits for peers.
struct Waiting {
  std::uint64_t control;
  std::uint64_t workspace;
  std::uint64_t timeout_ns;
  int rank;
  int ranks;
  bool on_one_gpu;  // Ordering within a GPU is cheaper than within the system.
};

// How the ranks of a collective meet, before its work and after it.
struct Meeting {
  Waiting waiting;
  bool has_barriers;        // If not, the stream has them, and fills the first block's places.
  std::uint64_t signature;  // What all must agree on. It is never 0.
  std::uint64_t workspaces[kMostCollectiveRanks];
};

enum class Combination : int { kSum, kMax, kMin, kAverage };

// Most collectives are this on each rank: combine some sources, and store to some destinations.
struct Transfer {
  Meeting meeting;
  Combination combination;
  std::uint64_t count;  // Of elements.
  int source_count;
  int destination_count;
  std::uint64_t sources[kMostCollectiveRanks];
  std::uint64_t destinations[kMostCollectiveRanks];
  std::uint64_t multicast_source;  // If not 0, it stands for all of the sources.
  std::uint64_t multicast_destination;
};

// The others are a copy for each peer.
struct Exchange {
  Meeting meeting;
  std::uint64_t sources[kMostCollectiveRanks];
  std::uint64_t destinations[kMostCollectiveRanks];
  std::uint64_t sizes[kMostCollectiveRanks];

  // Then each rank tells each peer where its part is, as an offset from that source.
  bool has_parts;
  Part parts[kMostCollectiveRanks];
};

// A put, a wait, or both, on one channel. A flag is 1 from a put until the wait that takes it.
struct Signal {
  static constexpr int kNobody = -1;
  static constexpr int kEverybody = -2;

  CUSEAM_SHARED bool Includes(int whom, int peer) const {
    return whom == peer || (whom == kEverybody && peer != waiting.rank);
  }

  // In the receiver's pad.
  CUSEAM_SHARED std::uint64_t OffsetOfFlag(int sender) const {
    return 4 * (std::uint64_t{channel} * waiting.ranks + sender);
  }

  Waiting waiting;
  std::uint64_t pads;  // An array of addresses.
  unsigned channel;
  int put_to;
  int wait_for;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_KERNELS_PARAMETERS_H_
