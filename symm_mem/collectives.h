// Collectives over symmetric memory, for groups of 1 to 8 ranks.
//
// Every rank queues the same ones with the same arguments and in the same order, and those of one
// group must not run at the same time. Each is ordered in its stream, and can be captured and
// replayed. When one has run, no peer is still using this rank's memory. Ranks that disagree on
// anything but their addresses break the group, whose status says how.

#ifndef CUSEAM_SYMM_MEM_COLLECTIVES_H_
#define CUSEAM_SYMM_MEM_COLLECTIVES_H_

#include <optional>
#include <span>
#include <tuple>

#include "cuseam/symm_mem/memory.h"

namespace cuseam {

enum class DataType { kFloat32, kBFloat16, kFloat16, kInt32, kInt64 };

// Floats are combined in fp32 and integers in 64 bits, and but for multimem, in the order of the
// ranks. A NaN is both the greatest and the least. An average of integers is rounded toward zero.
enum class ReduceOp { kSum, kMax, kMin, kAverage };

enum class Algorithm {
  kAutomatic,
  kOneShot,   // Each rank that gets a result reads all of the input.
  kTwoShot,   // For all-reduce: each rank sums a slice, and writes it to all.
  kMultimem,  // The switch sums floats and copies. Where it cannot, it fails with the reason.
};

// "one_shot"
const char* NameOf(Algorithm algorithm);

// The same place in every rank's buffer. The offset is in bytes, and a multiple of the element's
// size. It is fastest when the input's and the output's differ by a multiple of 16.
struct Region {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Region(const SymmetricMemory& of, std::size_t at = 0) : memory(of), offset(at) {}

  // Memory of this rank's own, as from cuMemAlloc. What peers must reach goes through `staging`, a
  // piece at a time, and overwrites it. Input and output may share one, which is then neither.
  static Region Ordinary(CUdeviceptr address, const SymmetricMemory& staging) {
    Region region(staging);
    region.ordinary = address;
    return region;
  }

  // `auto [memory, offset] = region` takes those two, whatever else it holds.
  template <std::size_t kIndex>
  auto& get() & {
    return std::get<kIndex>(std::tie(memory, offset));
  }
  template <std::size_t kIndex>
  auto& get() const& {
    return std::get<kIndex>(std::tie(memory, offset));
  }
  template <std::size_t kIndex>
  std::conditional_t<kIndex == 0, const SymmetricMemory&, std::size_t&&> get() && {
    return std::move(get<kIndex>());
  }

  const SymmetricMemory& memory;
  std::size_t offset;
  std::optional<CUdeviceptr> ordinary;
};

// An output may be in place, as each one says, and may not otherwise overlap its input. Those that
// can choose an algorithm give the one they used. Those that take no ReduceOp sum.

// In place when the regions are the same.
Result<Algorithm> AllReduceWith(Region input, Region output, std::size_t count, DataType type,
                                ReduceOp op, CUstream stream,
                                Algorithm algorithm = Algorithm::kAutomatic);
Result<Algorithm> AllReduce(Region input, Region output, std::size_t count, DataType type,
                            CUstream stream, Algorithm algorithm = Algorithm::kAutomatic);

// The same, but only the root's output is written.
Result<Algorithm> ReduceWith(Region input, Region output, std::size_t count, DataType type,
                             ReduceOp op, int root, CUstream stream,
                             Algorithm algorithm = Algorithm::kAutomatic);
Result<Algorithm> Reduce(Region input, Region output, std::size_t count, DataType type, int root,
                         CUstream stream, Algorithm algorithm = Algorithm::kAutomatic);

// The input has `count` elements for each rank, and rank r gets the result of the rth part. In
// place when its output is that part.
Result<> ReduceScatterWith(Region input, Region output, std::size_t count, DataType type,
                           ReduceOp op, CUstream stream);
Result<> ReduceScatter(Region input, Region output, std::size_t count, DataType type,
                       CUstream stream);

// The output gets `size` bytes of each rank. In place when rank r's input is the rth part.
Result<Algorithm> AllGather(Region input, Region output, std::size_t size, CUstream stream,
                            Algorithm algorithm = Algorithm::kAutomatic);

Result<> Broadcast(Region region, std::size_t size, int root, CUstream stream);

// Each side has `size` bytes for each rank. Part p of rank r's input becomes part r of rank p's
// output. It is never in place.
Result<> AllToAll(Region input, Region output, std::size_t size, CUstream stream);

// Bytes of a region.
struct ByteRange {
  std::size_t offset = 0;
  std::size_t size = 0;
};

// The same, with a place and a size for each rank on each side. What rank r sends to rank p has the
// size that p expects from r. An ordinary input must fit in its staging memory.
Result<> AllToAllVarying(Region input, std::span<const ByteRange> sent, Region output,
                         std::span<const ByteRange> received, CUstream stream);

}  // namespace cuseam

template <>
struct std::tuple_size<cuseam::Region> : std::integral_constant<std::size_t, 2> {};

template <std::size_t kIndex>
struct std::tuple_element<kIndex, cuseam::Region> {
  using type = std::conditional_t<kIndex == 0, const cuseam::SymmetricMemory&, std::size_t>;
};

#endif  // CUSEAM_SYMM_MEM_COLLECTIVES_H_
