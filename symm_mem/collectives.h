// Collectives over symmetric memory, for groups of 1 to 8 ranks.
//
// Every rank queues the same ones with the same arguments and in the same order, and those of one
// group must not run at the same time. Each is ordered in its stream, and can be captured and
// replayed. When one has run, no peer is still using this rank's memory. Sums are accumulated in
// fp32, and but for multimem, in the order of the ranks.

#ifndef CUSEAM_SYMM_MEM_COLLECTIVES_H_
#define CUSEAM_SYMM_MEM_COLLECTIVES_H_

#include "cuseam/symm_mem/memory.h"

namespace cuseam {

enum class DataType { kFloat32, kBFloat16, kFloat16 };

enum class Algorithm {
  kAutomatic,
  kOneShot,   // Each rank that gets a result reads all of the input.
  kTwoShot,   // For all-reduce: each rank sums a slice, and writes it to all.
  kMultimem,  // The switch sums and copies. It fails, with the reason, where it is unavailable.
};

// "one_shot"
const char* NameOf(Algorithm algorithm);

// The same place in every rank's buffer. The offset is in bytes, and a multiple of the element's
// size. It is fastest when the input's and the output's differ by a multiple of 16.
struct Region {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Region(const SymmetricMemory& of, std::size_t at = 0) : memory(of), offset(at) {}

  const SymmetricMemory& memory;
  std::size_t offset;
};

// An output may be in place, as each one says, and may not otherwise overlap its input. Those that
// can choose an algorithm give the one they used.

// In place when the regions are the same.
Result<Algorithm> AllReduce(Region input, Region output, std::size_t count, DataType type,
                            CUstream stream, Algorithm algorithm = Algorithm::kAutomatic);

// The same, but only the root's output is written.
Result<Algorithm> Reduce(Region input, Region output, std::size_t count, DataType type, int root,
                         CUstream stream, Algorithm algorithm = Algorithm::kAutomatic);

// The input has `count` elements for each rank, and rank r gets the sum of the rth part. In place
// when its output is that part.
Result<> ReduceScatter(Region input, Region output, std::size_t count, DataType type,
                       CUstream stream);

// The output gets `size` bytes of each rank. In place when rank r's input is the rth part.
Result<Algorithm> AllGather(Region input, Region output, std::size_t size, CUstream stream,
                            Algorithm algorithm = Algorithm::kAutomatic);

Result<> Broadcast(Region region, std::size_t size, int root, CUstream stream);

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_COLLECTIVES_H_
